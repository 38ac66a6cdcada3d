import re

import pytest
from playwright.sync_api import expect

import adlab
from benchmarks.harness import settle
from tests.browser.steps import choose, press

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["inside", "explain"])
def test_the_first_row_stays_through_another_detector_a_reload_and_back(open_page, server, name):
    tops = [adlab.run("wine", detector=detector).scores.argmax() + 1 for detector in ("gaussian", "ecod")]
    assert tops[0] != tops[1]
    page = open_page(f"{server.url}/{name}?dataset=wine")
    row, entries = page.get_by_label("Any row, by number"), page.evaluate("history.length")
    expect(page).to_have_url(re.compile(f"row={tops[0]}&"))
    press(page, "Share")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    choose(page, "Detector", "ECOD")
    assert "detector=ecod" in page.url and page.evaluate("history.length") == entries + 1
    for step in (lambda: None, page.reload, page.go_back):
        step()
        settle(page)
        expect(row).to_have_value(str(tops[0]))
    assert "detector=gaussian" in page.url
