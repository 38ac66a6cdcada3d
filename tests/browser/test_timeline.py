import numpy as np
import pytest
from playwright.sync_api import expect

import adlab
from benchmarks.harness import settle
from tests.browser.steps import choose, go, press, upload

pytestmark = pytest.mark.slow


def drag(page, box, shares):
    """Through points of a box, each as shares of its width and height. Yields at each, and releases at the end."""
    for step, (across, down) in enumerate(shares):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        if not step:
            page.mouse.down()
        yield
    page.mouse.up()


def select(page, start, end):
    list(drag(page, page.get_by_test_id("adlab-signals").bounding_box(), [(start, 0.5), (end, 0.5)]))


def events_during_a_drag(page, lowest):
    timeline, box = page.get_by_test_id("adlab-timeline"), page.get_by_test_id("adlab-scores").bounding_box()
    before, seen = len(page.sent), []
    for _ in drag(page, box, [(0.5, down) for down in np.linspace(0.1, lowest, 14)]):
        seen.append(int(timeline.get_attribute("data-events")))
        assert len(page.sent) == before
    settle(page)
    return seen


@pytest.mark.parametrize("is_upload", [False, True])
def test_events_follow_a_drag_and_equal_pythons(open_page, server, is_upload, tmp_path):
    page, data = open_page(f"{server.url}/?dataset=sensor-stream"), "sensor-stream"
    if is_upload:
        data = tmp_path / "meter.csv"
        adlab.load("water-flow").table.drop(columns="Cause").to_csv(data, index=False)
        upload(page, data)
        go(page, "threshold")
    seen = events_during_a_drag(page, 0.75)
    rule = f"manual:value={page.get_by_test_id('adlab-typed').input_value()}"
    expected = len(adlab.events(adlab.run(data, preset="auto" if is_upload else None, rule=rule)))
    expect(page.get_by_test_id("adlab-timeline")).to_have_attribute("data-events", str(expected))
    assert len(set(seen)) >= 5 and seen[-1] == expected


def test_an_event_opens_with_its_reason_and_survives_reload_and_back(open_page, server):
    page = open_page(f"{server.url}/?dataset=sensor-stream")
    events, reason = adlab.events(adlab.run("sensor-stream")), page.get_by_test_id("adlab-reason")
    top = int(events["peak_score"].to_numpy().argmax())
    press(page, "Open the top event")
    expect(reason).to_contain_text(f"Event {top + 1} of {len(events)}")
    expect(reason).to_contain_text(events["reason"].iloc[top])
    expect(page.get_by_text("Most similar normal stretch")).to_be_visible()
    page.keyboard.press("Enter")  # the focus has gone on to “Next event”
    expect(reason).to_contain_text(f"Event {top + 2} of")
    page.reload()
    expect(reason).to_contain_text(f"Event {top + 2} of")
    press(page, "Show all")
    expect(reason).to_be_hidden()
    page.go_back()
    expect(reason).to_be_visible()


def test_the_keys_select_a_stretch_and_zoom_to_it(open_page, server):
    page = open_page(f"{server.url}/?dataset=sensor-stream")
    page.get_by_test_id("adlab-signals").focus()
    for key in ["ArrowLeft", *["Shift+ArrowRight"] * 4, "Enter", "Enter"]:
        page.keyboard.press(key)
    page.wait_for_url("**zoom=*")
    expect(page.get_by_role("button", name="Show all")).to_be_visible()


def test_a_series_chosen_in_the_sidebar_starts_on_auto(open_page, server):
    page = open_page(server.url)
    choose(page, "Dataset", "Sensor stream")
    expect(page.get_by_test_id("adlab-signals")).to_be_visible()
    assert "preset=auto" in page.url and "detector=patterns" in page.url


def test_a_report_zooms_without_a_server(open_page, server, tmp_path):
    (path := tmp_path / "report.html").write_text(adlab.report(adlab.run("sensor-stream", preset="auto")), "utf-8")
    page = open_page(server.url)
    page.goto(path.as_uri())
    page.get_by_test_id("adlab-signals").scroll_into_view_if_needed()
    lines = page.locator(".series .signal").first
    whole = lines.get_attribute("d")
    select(page, 0.3, 0.4)
    expect(page.get_by_role("button", name="This was healthy")).to_be_hidden()
    press(page, "Zoom in")
    assert len(lines.get_attribute("d")) < len(whole) / 5
    press(page, "Show all")
    assert lines.get_attribute("d") == whole
