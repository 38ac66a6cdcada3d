"""Labels as Chromium lays them out: on a phone, and on a projector."""

from itertools import combinations

import pandas as pd
import pytest

from adlab.charts import basic
from benchmarks.harness import settle

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
BOXES = "nodes => nodes.map((node) => node.getBoundingClientRect().toJSON()).filter((box) => box.width)"


def boxes(page, selector):
    return page.locator(selector).evaluate_all(BOXES)


def overlap(one, other):
    sides = (("left", "right"), ("top", "bottom"))
    return all(one[start] < other[end] and other[start] < one[end] for start, end in sides)


@pytest.mark.parametrize("view", ["?dataset=hypothyroid&detector=gaussian", "inside?detector=iforest"])
def test_on_a_phone_no_label_is_cut_off_or_covered(open_page, server, view):
    page = open_page(f"{server.url}/{view}", **PHONE)
    page.locator(".tick, .xtick").first.wait_for()
    settle(page)
    labels, buttons = boxes(page, "text.tick, .xtick text, .xtitle"), boxes(page, ".adlab-save")
    assert labels and buttons
    assert not [pair for pair in combinations(labels + buttons, 2) if overlap(*pair)]
    assert all(box["left"] >= 16 and box["right"] <= 390 - 16 for box in labels)


def test_small_percentages_on_an_axis_differ(open_page, server):
    page = open_page(f"{server.url}/inside?detector=iforest")
    page.locator(".xtick").first.wait_for()
    chart = basic.bars(pd.Series([0.004, 0.021]), "Share", ".0%")
    page.locator(".js-plotly-plot").first.evaluate(
        "(plot, chart) => Plotly.react(plot, JSON.parse(chart))", chart.to_json()
    )
    ticks = page.locator(".js-plotly-plot").first.locator(".xtick").all_text_contents()
    assert ticks[:3] == ["0%", "0.5%", "1%"]


@pytest.mark.parametrize(
    "view", ["data?projector=1", "inside?detector=iforest&projector=1", "?dataset=sensor-stream&projector=1"]
)
def test_on_a_projector_no_label_is_tiny(open_page, server, view):
    labels = open_page(f"{server.url}/{view}").get_by_test_id("stMain").locator("svg :is(text, tspan)")
    labels.first.wait_for()
    assert min(labels.evaluate_all("nodes => nodes.map((node) => parseFloat(getComputedStyle(node).fontSize))")) >= 16
