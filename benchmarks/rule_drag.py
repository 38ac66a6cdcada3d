"""A move of a rule's limit, with the browser applying the rule to every row."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pandas as pd

import adlab
from adlab.live.rule_payload import rule_payload
from benchmarks.frames import POINT, at_both_speeds
from benchmarks.harness import chromium, new_page, serving, settle

ROWS = 200_000
RULES = {
    "one limit": "a above 2",
    "seven limits on four columns": (
        "a < -3 or a > 3 or (b < -1 and c < 0.2) or d > 3 or (d > 2.5 and Type is M) or (d > 2 and Type is L)"
    ),
}


def _table() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(ROWS, 4)), columns=list("abcd"))
    table["c"] = np.exp(table["c"])
    table["Type"] = rng.choice(list("LMH"), ROWS)
    return table.round(6).assign(Label=(table["a"] + table["d"] + rng.normal(size=ROWS) > 3.5).astype(int))


def _counts(page: Any) -> tuple[int, ...]:
    shown = (page.get_by_test_id(f"adlab-{name}") for name in ("caught", "false-alarms"))
    return tuple(int(each.get_attribute("data-value")) for each in shown)


def _sweep(page: Any) -> str:
    """Takes a limit across the whole of the first chart and most of the way back, and keeps hold of it."""
    area = page.locator(".area").first
    box = area.bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    shares = np.append(np.linspace(0.98, 0.02, 60), np.linspace(0.03, 0.7, 40))
    return at_both_speeds(area, POINT, [{"clientX": box["x"] + share * box["width"]} for share in shares.tolist()])


def _query(page: Any) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(page.url).query))


def rule_drag() -> Iterator[str]:
    with chromium() as browser, serving() as server, TemporaryDirectory() as folder:
        _table().to_csv(path := Path(folder, "large.csv"), index=False)
        data, page = adlab.load(path), new_page(browser)
        page.set_default_timeout(600_000)
        page.goto(server.url)
        page.get_by_text("Upload your own file").click()
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_url("**/data?*")
        of_the_file = {key: text for key, text in _query(page).items() if not key.startswith(("detector", "auto"))}
        for name, rule in RULES.items():
            query = of_the_file | {"flag_when": rule, "counts_all_rows": "true", "detector": "rule"}
            page.goto(f"{server.url}/?{urlencode(query)}")
            page.get_by_text(f"all {ROWS:,} labelled rows").wait_for()
            settle(page)
            times, live = _sweep(page), _counts(page)
            page.mouse.up()
            while _query(page)["flag_when"] == rule:
                settle(page)
            result = adlab.run(data, flag_when=_query(page)["flag_when"])
            exact, megabytes = result.evaluate(np.arange(ROWS)), len(json.dumps(rule_payload(result))) / 1e6
            verdict = "exact" if live == (exact.tp, exact.fp) else "WRONG"
            yield f"Move of a rule, {name}, {ROWS:,} rows: {times}, {megabytes:.2f} MB sent, {verdict} counts"
