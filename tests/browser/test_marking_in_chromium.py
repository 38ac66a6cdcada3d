"""A table's cells are drawn on a canvas, so only a browser can press “Mark…”."""

import csv
import json

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import press, saved_by

pytestmark = pytest.mark.slow

ROW_HEIGHT, MARK_COLUMN = 35, 110  # in pixels


def test_a_row_is_marked_in_a_table_used_and_exported(open_page, server):
    page = open_page(f"{server.url}/explain?dataset=wisconsin&view=kinds")
    table, dialog = page.get_by_test_id("stDataFrame"), page.get_by_role("dialog")
    cell = {"x": MARK_COLUMN, "y": 1.5 * ROW_HEIGHT}
    expect(table.locator("td").first).to_be_attached()
    table.hover(position=cell)
    table.click(position=cell, delay=100)
    dialog.get_by_label("Comment").fill("=1+1")
    press(page, "Normal")
    press(page, "Use my marks")
    expect(page.get_by_text("The 1 row marked as normal")).to_be_visible()

    press(page, "Share")
    experiment = json.loads(saved_by(page, "Experiment", dialog).read_text())
    ((row, comment),) = experiment["comments"].items()
    assert comment == "=1+1" and experiment["knowledge"]["marks"] == {row: "normal"}
    exported = list(csv.DictReader(saved_by(page, "Rows, CSV").read_text("utf-8-sig").splitlines()))[int(row)]
    assert (exported["review"], exported["review_comment"]) == ("normal", "'=1+1")

    dialog.get_by_role("button", name="Close").click()
    page.go_back()
    settle(page)
    expect(page.get_by_role("button", name="Use my marks")).to_be_visible()
