import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import adlab
from adlab.live.row_map import map_panel
from benchmarks.harness import settle
from tests.browser.steps import saved_by
from tests.browser.test_control import type_threshold

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("dataset", ["annulus", "shuttle"])
def test_the_map_follows_a_drag_and_equals_pythons(open_page, server, dataset):
    page, fit = (
        open_page(f"{server.url}/?dataset={dataset}&detector=knn&view=map"),
        adlab.run(dataset, detector="knn").fit,
    )
    scores = fit.scores[json.loads(map_panel(fit, None))["rows"]]
    the_map, box = page.get_by_test_id("adlab-map"), page.get_by_test_id("adlab-threshold").bounding_box()
    before, counts, boundaries = len(page.sent), set(), set()
    page.mouse.move(box["x"] + 20, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in np.linspace(0.05, 0.95, 14):
        page.mouse.move(box["x"] + share * box["width"], y)
        counts.add(flagged := int(the_map.get_attribute("data-flagged")))
        boundaries.add(the_map.locator("path.boundary").get_attribute("d"))
        assert flagged == np.sum(scores > float(page.get_by_test_id("adlab-typed").input_value()))
        assert flagged == the_map.locator(".caught, .flagged").count()
    assert len(counts) >= 6 and len(page.sent) == before and (len(boundaries) > 6) == (dataset == "annulus")


def test_a_sampled_map_draws_the_mistakes_or_says_how_many_it_leaves_out(open_page, server):
    page, fit = open_page(f"{server.url}/?dataset=shuttle&view=map"), adlab.run("shuttle").fit
    scores, is_anomaly = fit.scores[fit.tuning_rows], fit.data.labels[fit.tuning_rows] == 1
    the_map, highest_normal = page.get_by_test_id("adlab-map"), np.sort(scores[~is_anomaly])[::-1]
    for false_alarms in (16, 400, 3000):
        text = fit.scale.text(highest_normal[false_alarms : false_alarms + 2].mean(), 12)
        type_threshold(page, text)
        expect(page.get_by_test_id("adlab-typed")).to_have_value(text)
        settle(page)
        mistakes = np.sum((scores > fit.scale.parse(text)) != is_anomaly)
        drawn = the_map.locator(".flagged, .missed").count()
        assert (drawn == mistakes) == (false_alarms <= 400)
        part = "every mistake" if drawn == mistakes else f"{drawn:,} of the {mistakes:,} mistakes"
        expect(the_map).to_contain_text(f"{the_map.locator('g path').count():,} of {len(scores):,} rows, with {part}.")


def test_a_click_on_the_map_explains_the_row_under_the_pointer(open_page, server):
    page = open_page(f"{server.url}/?view=map")
    page.get_by_test_id("adlab-map").locator(".caught").last.hover(force=True)
    name = page.locator(".map .caption").inner_text().partition(":")[0]
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text(f"{name} is flagged")).to_be_visible()


def test_dragging_the_point_changes_the_formula(open_page, server):
    page = open_page(f"{server.url}/inside?dataset=blob&detector=iforest")
    before, box = page.locator(".adlab-formula").inner_text(), page.locator(".plane .grid").bounding_box()
    page.get_by_test_id("adlab-probe").hover()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    expect(page.get_by_text("so this one passes")).to_be_visible()
    assert page.locator(".adlab-formula").inner_text() != before and "point=" in page.url


@pytest.mark.parametrize("detector", ["gaussian", "knn"])
def test_in_plain_words_the_left_end_has_more_alerts(open_page, server, detector):
    page, flagged = open_page(f"{server.url}/?detector={detector}&plain=1"), []
    for key in ("Home", "End"):
        page.get_by_test_id("adlab-threshold").press(key)
        flagged.append(re.match(r"Of 136 samples, (\d+)", page.get_by_test_id("adlab-plain").inner_text())[1])
    assert flagged == ["136", "0"]


@pytest.mark.parametrize(
    "path, chart, text",
    [("/", ".chart.main", "46 anomalies"), ("/data", ".stPlotlyChart", "overlap"), ("/failures", ".case", "Misses it")],
)
def test_a_chart_is_saved_as_svg_and_png(open_page, server, path, chart, text):
    page = open_page(server.url + path)
    box = page.locator(chart).first
    box.hover()
    assert text in "".join(ElementTree.parse(saved_by(page, "Save this chart as SVG", box)).getroot().itertext())
    picture = Image.open(saved_by(page, "Save this chart as PNG", box))
    assert picture.width > 700 and len(picture.convert("RGB").getcolors(1_000_000)) > 20
