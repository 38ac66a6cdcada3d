"""A move of the threshold in each live view, and of the point in a failure case."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.frames import POINT, SLIDE, at_both_speeds, move_times
from benchmarks.harness import baseline, chromium, new_page, serving, settle
from benchmarks.in_browser import TIME_UNTIL

LONG_SERIES = 1_000_000
SIZES = {131: "dataset.rows=625&dataset.anomalies=30", 200_000: "dataset.rows=950000&dataset.anomalies=50000"}
SLIDER_PLACES = range(100, 900, 10)
_TITLES = "[...document.querySelectorAll('.gtitle')].map((title) => title.textContent)"


def _plain_move(page: Any, offset: int) -> float:
    before, box = page.evaluate(_TITLES)[0], page.get_by_test_id("stSliderThumbValue").bounding_box()
    page.evaluate(TIME_UNTIL, f"{_TITLES}.filter((text) => text !== '{before}').length === 3")
    page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] + 6)
    page.mouse.down()
    page.mouse.move(x + offset, y)
    page.mouse.up()
    elapsed = page.evaluate("timed")
    settle(page)
    return elapsed


def drag() -> Iterator[str]:
    with chromium() as browser, serving() as ours, serving(baseline("plain_slider")) as plain:
        for rows, query in SIZES.items():
            page = new_page(browser)
            page.goto(f"{ours.url}/?dataset=blob&{query}")
            page.get_by_text(f"of {rows:,} validation rows").wait_for()
            settle(page)
            live = median(move_times(page.get_by_test_id("adlab-threshold"), SLIDE, SLIDER_PLACES))
            page.goto(f"{plain.url}/?rows={rows}")
            page.wait_for_function(f"{_TITLES}.length === 3")
            settle(page)
            slow = median(_plain_move(page, offset) for offset in [30, -30] * 4)
            page.close()
            yield f"Threshold move, {rows:,} rows: {live:.1f} ms against {slow:.0f} ms, {slow / live:.0f}× faster"


def _slider_moves(page: Any) -> str:
    slider = page.get_by_test_id("adlab-threshold")
    slider.wait_for()
    settle(page)
    return at_both_speeds(slider, SLIDE, SLIDER_PLACES)


def views() -> Iterator[str]:
    million_rows = f"dataset=blob&{SIZES[200_000]}&split=normal-only&split.train=0.01&split.validation=1"
    with chromium() as browser, serving() as server:
        for name, query in {"the curves": "", "the map": "view=map", "plain words": "plain=1"}.items():
            page = new_page(browser)
            page.goto(f"{server.url}/?{million_rows}&{query}")
            yield f"Threshold move with {name}, 1,000,000 rows: {_slider_moves(page)}"
            page.close()


def timeline() -> Iterator[str]:
    steps = np.arange(LONG_SERIES)
    flow = np.sin(steps / 229) + np.random.default_rng(0).normal(0, 0.1, LONG_SERIES)
    table = pd.DataFrame({"Time": pd.date_range("2023-01-01", periods=LONG_SERIES, freq="min"), "Flow": flow.round(3)})
    with chromium() as browser, serving() as server, TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "long.csv"), index=False)
        page = new_page(browser)
        page.set_default_timeout(600_000)
        page.goto(server.url)
        page.get_by_text("Upload your own file").click()
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_url("**/data?*")
        page.goto(page.url.replace("/data?", "/?"))
        page.get_by_test_id("adlab-timeline").wait_for()
        yield f"Threshold move with the timeline, {LONG_SERIES:,} rows: {_slider_moves(page)}"


def playground() -> Iterator[str]:
    with chromium() as browser, serving() as server:
        page = new_page(browser)
        page.goto(f"{server.url}/failures")
        page.locator(".large image").wait_for()
        settle(page)
        box = page.locator(".large image").bounding_box()
        diagonal = [
            {"clientX": box["x"] + share * box["width"], "clientY": box["y"] + share * box["height"]}
            for share in np.linspace(0.05, 0.95, 80).tolist()
        ]
        page.mouse.move(*diagonal[0].values())
        page.mouse.down()
        times = at_both_speeds(page.locator(".pad"), POINT, diagonal[::-1])
        first_reading = page.get_by_test_id("adlab-reading").inner_text()
        move_times(page.locator(".pad"), POINT, diagonal[20:21])
        assert page.get_by_test_id("adlab-reading").inner_text() != first_reading, "The point must follow the moves."
        yield f"Move of the point in a failure case: {times}"
