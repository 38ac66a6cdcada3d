"""An engineer's whole errand: three runs of a pump, from the upload to the exported events."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import go, press, saved_by
from tests.browser.test_timeline import events_during_a_drag, select

pytestmark = pytest.mark.slow

RUNS = ["valve1-0.csv.gz", "valve1-10.csv.gz", "other-6.csv.gz"]


def test_three_runs_are_marked_tuned_and_exported(open_page, server, shared):
    page = open_page(server.url)
    page.get_by_text("Upload your own file").click()
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(
        [shared / "series" / "skab" / name for name in RUNS]
    )
    page.wait_for_url("**/data?*")
    settle(page)
    go(page, "threshold")
    timeline, signals = page.get_by_test_id("adlab-timeline"), page.get_by_test_id("adlab-signals")
    height = page.viewport_size["height"]
    assert height == 768 and signals.bounding_box()["height"] >= height / 2
    for part in ("adlab-signals", "adlab-scores", "adlab-alerts"):
        expect(page.get_by_test_id(part)).to_be_in_viewport(ratio=1)

    runs = timeline.get_by_role("group", name="Series").get_by_role("button")
    expect(runs).to_have_count(3)
    (first_run := runs.filter(has_text="valve1-0")).click()
    expect(first_run).to_have_attribute("aria-pressed", "true")
    settle(page)
    select(page, 0.06, 0.35)
    press(page, "This was healthy")
    expect(page.get_by_text(re.compile(r"in valve1-0\S* was healthy"))).to_be_visible()
    expect(timeline.get_by_text("You said healthy")).to_be_visible()
    settle(page)

    seen = events_during_a_drag(page, 0.55)
    assert len(set(seen)) >= 3 and seen[-1] > 0

    box, lit = signals.bounding_box(), timeline.locator(".lit").bounding_box()
    page.mouse.click(lit["x"] + 1, box["y"] + 100)
    reason = page.get_by_test_id("adlab-reason")
    expect(reason).to_contain_text(f"of {seen[-1]},")
    number = int(re.search(r"Event (\d+)", reason.inner_text())[1])

    page.get_by_text("The events, with their dates and reasons").click()
    exported = pd.read_csv(saved_by(page, f"All {seen[-1]} events"))
    assert len(exported) == seen[-1]
    expect(reason).to_contain_text(exported["reason"].iloc[number - 1])
