"""What a visitor waits for: the first screen, and a page seen before."""

import re
import time
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from adlab.ui.app.navigation import TITLES
from benchmarks.harness import ADLAB, IDLE, baseline, chromium, new_page, serving, settle

TIME_UNTIL = """(condition) => { window.timed = new Promise((done) => addEventListener("pointerup", () => {
  const started = performance.now(), holds = new Function(`return ${condition}`);
  const look = () => (holds() ? done(performance.now() - started) : requestAnimationFrame(look));
  requestAnimationFrame(look);
}, { once: true, capture: true })); }"""
_LIVE = (
    "[...document.querySelectorAll('.stBidiComponent, .stBidiComponent *')].some((node) => "
    "node.shadowRoot?.querySelector('[data-testid=adlab-f1]')?.textContent)"
)
_CHARTS = f"document.querySelectorAll('.js-plotly-plot .cartesianlayer .subplot, .stDataFrame canvas').length + {_LIVE}"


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
    page.evaluate(TIME_UNTIL, f"{is_there} && {_CHARTS} >= {charts}")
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
