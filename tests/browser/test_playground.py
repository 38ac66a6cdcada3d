import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import open_tab, press, swipe

pytestmark = pytest.mark.slow


def middle_of_the_plot(page):
    box = page.locator(".large image").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_drag_paint_reload_and_open_on_threshold(open_page, server):
    page, errors = open_page(f"{server.url}/failures"), []
    # Streamlit looks for its server under the page's own path first, which the console reports.
    page.on(
        "console", lambda said: said.type == "error" and "_stcore" not in said.location["url"] and errors.append(said)
    )
    reading, verdict = page.get_by_test_id("adlab-reading"), page.locator(".large .verdict")
    page.get_by_role("button", name="kNN").click()
    expect(page.get_by_text("How kNN scores the point")).to_be_visible()
    settle(page)
    plot = page.locator(".pad").bounding_box()
    assert plot["y"] + plot["height"] < 768

    (x, y), sent = middle_of_the_plot(page), len(page.sent)
    page.mouse.move(x, y)
    page.mouse.down()
    expect(reading).to_contain_text("is flagged: score ≈ 1.")
    page.mouse.move(x + page.locator(".large image").bounding_box()["width"] * 3 / 12.9, y, steps=4)
    expect(reading).to_contain_text("passes: score ≈ 0.")
    assert len(page.sent) == sent
    page.mouse.up()
    expect(reading).to_contain_text("passes: score = 0.")
    page.keyboard.press("Shift+ArrowRight")
    expect(reading).to_contain_text("is flagged: score = 0.")

    open_tab(page, "Paint anomalies")
    for across in (-30, 0, 30):  # faster than the server answers
        page.mouse.click(x + across, y + 20)
    expect(verdict).to_contain_text("Catches 4 of 4")
    open_tab(page, "Paint normal rows")
    page.mouse.move(x - 50, y + 20)
    page.mouse.down()
    for across, down in [(50, 20), (50, 0), (-50, 0), (-50, 20)] * 6:  # so thick that the spray leaves no gap
        page.mouse.move(x + across, y + down, steps=5)
    page.mouse.up()
    expect(verdict).to_contain_text("Catches 0 of 4")
    settle(page)
    painted = verdict.inner_text()

    page.reload()
    expect(verdict).to_have_text(painted)
    settle(page)
    press(page, "Open this case on the other pages")
    expect(page.locator("h1")).to_have_text("Threshold")
    expect(page.locator(".chart.main")).to_contain_text("4 anomalies")
    assert "dataset.painted=" in page.url and not errors


def test_a_finger_drags_the_point_on_a_phone(open_page, server):
    page = open_page(f"{server.url}/failures", viewport={"width": 390, "height": 844}, has_touch=True)
    x, y = middle_of_the_plot(page)
    swipe(page, (x, y + 80), (x, y))
    expect(page.get_by_test_id("adlab-reading")).to_contain_text(re.compile(r"passes: p\(x\) = "))
    assert "annulus-probe=" in page.url
