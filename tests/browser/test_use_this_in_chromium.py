import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle

pytestmark = pytest.mark.slow
QUICK = "detectors=gaussian|knn&candidates=gaussian|knn&members=gaussian|knn&preprocessing=standard&seeds=3"
STUDIES = [("compare", "side-by-side"), ("components", "grid"), ("scenarios", "fraud"), ("compare", "seeds")]
STUDIES += [("components", view) for view in ("parameter", "ensemble", "without-labels")]
COUNTS = r"([\d,]+)\s+caught,?\s+([\d,]+)\s+missed(?: and)?\s+([\d,]+)\s+false alarm"


@pytest.mark.parametrize("study, view", STUDIES)
def test_threshold_gives_the_figures_that_the_study_showed(open_page, server, study, view):
    page = open_page(f"{server.url}/{study}?view={view}&test=1&{QUICK}")
    button = page.get_by_role("button", name="Use this").first
    button.wait_for(timeout=90_000)
    settle(page)
    caught, missed, alarms = re.search(COUNTS, page.get_by_test_id("stMain").inner_text()).groups()
    address, entries = page.url, page.evaluate("history.length")
    heading = page.inner_text("h1")
    button.click()
    expect(page.locator("h1")).to_have_text("Threshold", timeout=30_000)
    figures = f"test rows: {caught} caught, {missed} missed and {alarms} false alarm"
    expect(page.get_by_test_id("stMain")).to_contain_text(figures, timeout=30_000)
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(page.locator("h1")).to_have_text(heading, timeout=30_000)
    assert page.url == address
