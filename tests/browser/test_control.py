import re
from decimal import Decimal

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn import metrics

import adlab
from benchmarks.harness import settle

expect.set_options(timeout=30_000)


def shown(page):
    return [
        float(page.get_by_test_id(f"adlab-{name}").get_attribute("data-value") or "nan")
        for name in ("precision", "recall", "f1")
    ]


def by_scikit_learn(result, page):
    rows, text = result.fit.split.validation, page.get_by_test_id("adlab-typed").input_value()
    flags = result.scores[rows] > float(-Decimal(text).ln() if result.fit.scale.density else text)
    scorers = (metrics.precision_score, metrics.recall_score, metrics.f1_score)
    return pytest.approx(
        [scorer(result.data.labels[rows], flags, zero_division=np.nan) for scorer in scorers], nan_ok=True
    )


def drag(page, result, target):
    """Leaves the mouse down, and gives the distinct F1 values seen on the way."""
    box, seen = target.bounding_box(), set()
    page.mouse.move(box["x"] + 20, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in np.linspace(0.05, 0.95, 14):
        page.mouse.move(box["x"] + share * box["width"], y)
        assert shown(page) == by_scikit_learn(result, page)
        seen.add(shown(page)[2])
    return seen


def type_threshold(page, text):
    page.get_by_test_id("adlab-typed").fill(text)
    page.keyboard.press("Enter")


@pytest.mark.parametrize(
    "dataset, detector, target",
    [("wisconsin", "gaussian", ".slider"), ("wisconsin", "quantiles", ".distribution"), ("shuttle", "ecod", ".slider")],
)
def test_metrics_follow_a_drag_and_the_server_hears_only_the_release(open_page, server, dataset, detector, target):
    page, result = (
        open_page(f"{server.url}/?dataset={dataset}&detector={detector}"),
        adlab.run(dataset, detector=detector),
    )
    page.get_by_test_id("adlab-f1").wait_for()
    before = len(page.sent)
    assert len(drag(page, result, page.locator(target))) >= 4 and len(page.sent) == before
    text = page.get_by_test_id("adlab-typed").input_value()
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"rule.value={re.escape(text)}&"))
    assert len(page.sent) == before + 1
    page.reload()
    expect(page.get_by_test_id("adlab-typed")).to_have_value(text)


def test_keys_typing_and_rules(open_page, server):
    page, result = open_page(server.url), adlab.run("wisconsin")
    page.get_by_test_id("adlab-threshold").press("ArrowRight")
    expect(page.get_by_test_id("adlab-alerts")).to_have_text("40")
    type_threshold(page, "1e-18")
    expect(page.get_by_test_id("adlab-precision")).to_have_text("undefined")
    expect(page).to_have_url(re.compile("rule.value=1e-18"))
    page.get_by_role("button", name="Best F1").press("Enter")
    expect(page).to_have_url(re.compile("rule=best-f1"))
    assert shown(page) == by_scikit_learn(result, page) and shown(page)[2] == pytest.approx(result.fit.sweep.f1.max())
    box = page.locator(".distribution").bounding_box()
    assert box["y"] + box["height"] < 768


def test_a_typed_threshold_that_ties_with_rows_passes_them(open_page, server):
    page = open_page(f"{server.url}/?dataset=blob&detector=quantiles")
    type_threshold(page, "0.5")
    assert shown(page) == by_scikit_learn(adlab.run("blob", detector="quantiles"), page)


def test_costs_are_live_and_agree_with_python(open_page, server):
    page = open_page(server.url)
    page.get_by_text("Costs and capacity").click()
    page.get_by_label("Anomalies in real use").fill("1")
    page.get_by_role("button", name="Lowest cost").click()
    result = adlab.run("wisconsin", rule="lowest-cost", costs={"prevalence": 0.01})
    expect(page.get_by_test_id("adlab-workload")).to_contain_text(f"cost {result.evidence.workload.cost.min():.1f}")
    expect(page).to_have_url(re.compile("prevalence=0.01.*rule=lowest-cost"))
    settle(page)
    assert shown(page)[2] == pytest.approx(result.validation.f1)


def test_the_report_is_live_from_a_file_and_keeps_text_as_text(open_page, hostile_file, tmp_path):
    result = adlab.run(hostile_file)
    (tmp_path / "report.html").write_text(adlab.report(result), "utf-8")
    page = open_page((tmp_path / "report.html").as_uri())
    assert len(drag(page, result, page.get_by_test_id("adlab-threshold"))) >= 3
    page.mouse.up()
    assert page.locator("img, u").count() == 0 and "<img src=x> is" in page.inner_text("main")
    assert "passed" not in page.locator("[data-score]").first.inner_text()
