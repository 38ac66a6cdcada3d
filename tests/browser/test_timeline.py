import numpy as np
import pytest
from playwright.sync_api import expect

import adlab
from benchmarks.harness import settle
from tests.browser.steps import go, upload


@pytest.mark.parametrize("is_upload", [False, True])
def test_events_follow_a_drag_and_equal_pythons(open_page, server, is_upload, tmp_path):
    page, data = open_page(f"{server.url}/?dataset=sensor-stream"), "sensor-stream"
    if is_upload:
        data = tmp_path / "meter.csv"
        adlab.load("water-flow").table.drop(columns="Cause").to_csv(data, index=False)
        upload(page, data)
        go(page, "threshold")
    timeline, box = page.get_by_test_id("adlab-timeline"), page.get_by_test_id("adlab-threshold").bounding_box()
    before, seen = len(page.sent), set()
    page.mouse.move(box["x"] + 20, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in np.linspace(0.9, 0.3, 14):
        page.mouse.move(box["x"] + share * box["width"], y)
        seen.add(during := timeline.get_attribute("data-events"))
    assert len(seen) >= 6 and len(page.sent) == before
    page.mouse.up()
    settle(page)
    rule = f"manual:value={page.get_by_test_id('adlab-typed').input_value()}"
    expected = len(adlab.events(adlab.run(data, preset="auto" if is_upload else None, rule=rule)))
    expect(timeline).to_have_attribute("data-events", str(expected))
    assert during == str(expected)
