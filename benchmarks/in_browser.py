"""What a visitor waits for: a threshold move, the first screen, and a page seen before."""

import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from adlab.ui.app.navigation import TITLES
from benchmarks.harness import ADLAB, IDLE, baseline, chromium, new_page, serving, settle

LONG_SERIES = 1_000_000
SIZES = {131: "dataset.rows=625&dataset.anomalies=30", 200_000: "dataset.rows=950000&dataset.anomalies=50000"}

# A message posted during a frame arrives once that frame is laid out and painted.
_OUR_MOVE = """(slider, value) => new Promise((done) => requestAnimationFrame(() => {
  const started = performance.now(), channel = new MessageChannel();
  slider.value = value;
  slider.dispatchEvent(new Event("input"));
  channel.port1.onmessage = () => done(performance.now() - started);
  channel.port2.postMessage(0);
}))"""
_TIME_UNTIL = """(condition) => { window.timed = new Promise((done) => addEventListener("pointerup", () => {
  const started = performance.now(), holds = new Function(`return ${condition}`);
  const look = () => (holds() ? done(performance.now() - started) : requestAnimationFrame(look));
  requestAnimationFrame(look);
}, { once: true, capture: true })); }"""
_TITLES = "[...document.querySelectorAll('.gtitle')].map((title) => title.textContent)"
_LIVE = (
    "[...document.querySelectorAll('.stBidiComponent, .stBidiComponent *')].some((node) => "
    "node.shadowRoot?.querySelector('[data-testid=adlab-f1]')?.textContent)"
)
_CHARTS = f"document.querySelectorAll('.js-plotly-plot .cartesianlayer .subplot, .stDataFrame canvas').length + {_LIVE}"


def _plain_move(page: Any, offset: int) -> float:
    before, box = page.evaluate(_TITLES)[0], page.get_by_test_id("stSliderThumbValue").bounding_box()
    page.evaluate(_TIME_UNTIL, f"{_TITLES}.filter((text) => text !== '{before}').length === 3")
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
            live = _median_move(page)
            page.goto(f"{plain.url}/?rows={rows}")
            page.wait_for_function(f"{_TITLES}.length === 3")
            settle(page)
            slow = median(_plain_move(page, offset) for offset in [30, -30] * 4)
            page.close()
            yield f"Threshold move, {rows:,} rows: {live:.1f} ms against {slow:.0f} ms, {slow / live:.0f}× faster"


def _median_move(page: Any) -> float:
    slider = page.get_by_test_id("adlab-threshold")
    return median(slider.evaluate(_OUR_MOVE, value) for value in range(100, 900, 10))


def views() -> Iterator[str]:
    with chromium() as browser, serving() as server:
        for name, query in {"the curves": "", "the map": "view=map", "plain words": "plain=1"}.items():
            page = new_page(browser)
            page.goto(
                f"{server.url}/?dataset=blob&{SIZES[200_000]}&split=normal-only&split.train=0.01&split.validation=1&{query}"
            )
            page.get_by_test_id("adlab-threshold").wait_for()
            settle(page)
            yield f"Threshold move with {name}, 1,000,000 rows: {_median_move(page):.1f} ms"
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
        settle(page)
        yield f"Threshold move with the timeline, {LONG_SERIES:,} rows: {_median_move(page):.1f} ms"


def _first_metric(browser: Any, command: Sequence[str], selector: str) -> float:
    page, started = new_page(browser), time.perf_counter()
    with serving(command) as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function(f"() => {selector}")
        elapsed = time.perf_counter() - started
    page.close()
    return elapsed


def start() -> Iterator[str]:
    apps = [(ADLAB, _LIVE), (baseline("one_line"), "document.querySelector('[data-testid=stMetricValue]')")]
    with chromium() as browser:
        runs = [[_first_metric(browser, *app) for app in apps] for _ in range(5)]
    first, second = map(median, zip(*runs, strict=True))
    yield f"Start to first metric: {first:.2f} s against {second:.2f} s, {first / second:.1f}×"


def link_to(page: Any, name: str) -> Any:
    return page.get_by_test_id("stTopNavLink").filter(has_text=re.compile(f"^{TITLES.get(name, name)}$")).last


def _switch(page: Any, name: str, charts: int = 0) -> float:
    link, title = link_to(page, name), TITLES.get(name, name)
    link.hover()
    is_there = f"document.querySelector('h1')?.textContent === '{title}' && document.querySelector('{IDLE}')"
    page.evaluate(_TIME_UNTIL, f"{is_there} && {_CHARTS} >= {charts}")
    link.click()
    elapsed = page.evaluate("timed")
    settle(page)
    page.wait_for_timeout(500)
    return elapsed


def pages() -> Iterator[str]:
    with chromium() as browser, serving() as ours, serving(baseline("empty_pages")) as plain:
        page = new_page(browser)
        page.goto(plain.url)
        empty = median(_switch(page, title) for title in ["Second", "First"] * 6)
        page.goto(ours.url)
        for name, title in TITLES.items():
            other = "class" if name != "class" else "threshold"
            _switch(page, other)
            _switch(page, name)
            page.wait_for_timeout(1500)
            charts, times = page.evaluate(_CHARTS), []
            for _ in range(5):
                _switch(page, other)
                times.append(_switch(page, name, charts))
            yield f"Return to {title}: {median(times):.0f} ms against {empty:.0f} ms, {median(times) / empty:.1f}×"
