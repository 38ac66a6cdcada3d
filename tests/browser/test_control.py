import re
from decimal import Decimal

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn import metrics

import adlab
from benchmarks.harness import serving, settle
from tests.browser.steps import go, set_threshold, upload

pytestmark = pytest.mark.slow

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
    page.get_by_test_id("adlab-threshold").press("ArrowLeft")
    expect(page.get_by_test_id("adlab-alerts")).to_have_text("40")
    type_threshold(page, "1e-18")
    expect(page.get_by_test_id("adlab-precision")).to_have_text("undefined")
    expect(page).to_have_url(re.compile("rule.value=1e-18"))
    set_threshold(page, "for the best balance")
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


def test_the_budget_button_is_the_cheapest_unless_there_are_no_labels_or_a_link_asks(open_page, server, tmp_path):
    page = open_page(f"{server.url}/?dataset=hypothyroid&rule=within-budget")
    most_caught = page.get_by_role("button", name="Within budget", exact=True)
    expect(most_caught).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Cheapest within budget").click()
    expect(page).to_have_url(re.compile("rule=cheapest-within-budget"))
    work = adlab.run("hypothyroid").evidence.workload
    expect(page.get_by_test_id("adlab-workload")).to_contain_text(f"cost {work.cost[work.alerts <= 50].min():.0f}")
    expect(most_caught).to_be_hidden()

    np.savetxt(tmp_path / "plain.csv", np.random.default_rng(0).normal(size=(200, 3)), delimiter=",")
    upload(page, tmp_path / "plain.csv")
    go(page, "threshold")
    expect(page.get_by_text("how many are real is unknown")).to_be_visible()
    page.locator("details.costs").evaluate("(fold) => (fold.open = true)")
    expect(most_caught).to_be_visible()
    expect(page.get_by_role("button", name="Cheapest within budget")).to_be_hidden()


def test_the_report_is_live_from_a_file_and_keeps_text_as_text(open_page, hostile_file, tmp_path):
    result = adlab.run(hostile_file)
    (tmp_path / "report.html").write_text(adlab.report(result), "utf-8")
    page = open_page((tmp_path / "report.html").as_uri())
    assert len(drag(page, result, page.get_by_test_id("adlab-threshold"))) >= 3
    page.mouse.up()
    assert page.locator("img, u").count() == 0 and "<img src=x> is" in page.inner_text("main")
    assert "passed" not in page.locator("[data-score]").first.inner_text()


def threshold(page):
    return page.get_by_test_id("adlab-typed")


def messages_and_entries(page):
    return np.array([len(page.sent), page.evaluate("history.length")])


def commit(page, change):
    """Checks that the change is one message and one history entry, and gives the threshold after it."""
    before, address = messages_and_entries(page), page.url
    change()
    expect(page).not_to_have_url(address)
    settle(page)
    assert list(messages_and_entries(page) - before) == [1, 1]
    return threshold(page).input_value()


def drag_line(page, share):
    box = page.locator(".distribution").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + 60, steps=5)
    page.mouse.up()


def press_keys(page, field, keys):
    """The first key is held for as long as a keyboard waits before it repeats."""
    field.focus()
    page.keyboard.down(keys[0])
    page.wait_for_timeout(500)
    for key in keys:
        page.keyboard.press(key)


def test_each_change_is_one_step_for_back_and_forward(open_page, server):
    page = open_page(server.url)
    slider = page.get_by_test_id("adlab-threshold")
    thresholds = [
        threshold(page).input_value(),
        commit(page, lambda: drag_line(page, 0.3)),
        commit(page, lambda: press_keys(page, slider, ["ArrowRight", "PageUp", "ArrowRight"])),
        commit(page, lambda: type_threshold(page, "1e-5")),
        commit(page, lambda: set_threshold(page, "for the best balance")),
    ]
    for earlier in reversed(thresholds[:-1]):
        page.go_back()
        expect(threshold(page)).to_have_value(earlier)
    for later in thresholds[1:]:
        page.go_forward()
        expect(threshold(page)).to_have_value(later)
    assert shown(page) == by_scikit_learn(adlab.run("wisconsin"), page)


def test_back_restores_a_cost_while_its_field_has_the_focus(open_page, server):
    page = open_page(server.url)
    page.get_by_text("Costs and capacity").click()
    field = page.get_by_label("A miss costs")
    first = field.input_value()
    commit(page, lambda: press_keys(page, field, ["ArrowUp", "ArrowUp"]))
    page.go_back()
    expect(field).to_have_value(first)


def test_back_and_forward_work_after_the_server_restarts(open_page, tmp_path):
    with serving(ADLAB_HOME=str(tmp_path)) as first:
        page = open_page(first.url)
        earlier = commit(page, lambda: drag_line(page, 0.3))
        later = commit(page, lambda: drag_line(page, 0.7))
    expect(page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    with serving(port=int(first.url.rpartition(":")[2]), ADLAB_HOME=str(tmp_path)):
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        settle(page)
        expect(threshold(page)).to_have_value(later)
        page.go_back()
        expect(threshold(page)).to_have_value(earlier)
        page.go_forward()
        expect(threshold(page)).to_have_value(later)
        settle(page)
        commit(page, lambda: drag_line(page, 0.5))
        page.go_back()
        expect(threshold(page)).to_have_value(later)


def swipe(page, target, across, down):
    box, touch = target.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2
    for share in np.linspace(0, 1, 12):
        point = {"x": x + share * across, "y": y + share * down}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if share else "touchStart", "touchPoints": [point]})
    page.wait_for_timeout(200)  # a finger that has come to rest does not fling the page
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("selector", [".distribution", ".slider"])
def test_a_finger_scrolls_the_page_and_only_a_sideways_drag_moves_the_line(open_page, server, selector):
    page = open_page(server.url, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 800})
    target, first = page.locator(selector), threshold(page).input_value()
    target.scroll_into_view_if_needed()
    top, before = target.bounding_box()["y"], messages_and_entries(page)
    swipe(page, target, across=-15, down=-150)
    settle(page)
    assert target.bounding_box()["y"] < top - 80
    assert threshold(page).input_value() == first and list(messages_and_entries(page)) == list(before)
    assert commit(page, lambda: swipe(page, target, across=-120, down=10)) != first
    assert shown(page) == by_scikit_learn(adlab.run("wisconsin"), page)
