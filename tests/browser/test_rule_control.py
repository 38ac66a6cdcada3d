"""A rule's limits, dragged in Chromium."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sklearn import metrics

import adlab
from benchmarks.harness import settle
from tests.browser.steps import PHONE, press, swipe
from tests.browser.test_busy_server import ask_for_plain_words, open_explain, server_paused, wait_for_query
from tests.browser.test_control import shown
from tests.browser.test_journeys import OURS

pytestmark = pytest.mark.slow


def address(server, rule="TSH above 6", dataset="hypothyroid", **more):
    return f"{server.url}/?{urlencode({'dataset': dataset, 'flag_when': rule} | more)}"


def limit(page, index=0):
    return page.get_by_test_id("adlab-limit").nth(index)


def middle_of_handle(page, index=0):
    handle = page.get_by_test_id("adlab-handle").nth(index)
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, pixels=90, index=0):
    x, y = middle_of_handle(page, index)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + pixels, y, steps=3)
    page.mouse.up()


def type_without_enter(page):
    limit(page).fill("7.25")


def press_a_key(page):
    page.get_by_test_id("adlab-handle").press("ArrowRight")


def by_scikit_learn(result, page, rows):
    flags = result.data.features["TSH"].to_numpy()[rows] > float(limit(page).input_value())
    scorers = (metrics.precision_score, metrics.recall_score, metrics.f1_score)
    return pytest.approx([scorer(result.data.labels[rows], flags) for scorer in scorers])


@pytest.fixture(scope="module")
def result():
    return adlab.run("hypothyroid", flag_when="TSH above 6")


def test_the_figures_follow_a_drag_without_the_server_and_back_undoes_it(open_page, server, result):
    page = open_page(address(server))
    x, y = middle_of_handle(page)
    settle(page)
    sent, seen = len(page.sent), set()
    page.mouse.move(x, y)
    page.mouse.down()
    for pixels in range(-200, 300, 60):
        page.mouse.move(x + pixels, y)
        assert shown(page) == by_scikit_learn(result, page, result.fit.split.validation)
        seen.add(page.locator("path.caught").get_attribute("d") + page.locator("path.flagged").get_attribute("d"))
    assert len(seen) == 9
    assert len(page.sent) == sent

    page.mouse.up()
    text = f"TSH above {limit(page).input_value()}"
    wait_for_query(page, {"flag_when": text})
    expect(page.get_by_test_id("stSidebar").get_by_label("Flag a row when")).to_have_value(text)
    expect(page.get_by_test_id("adlab-on-all-rows")).to_have_text(adlab.run("hypothyroid", flag_when=text).on_all_rows)
    settle(page)
    page.go_back()
    expect(limit(page)).to_have_value("6")


def test_a_limit_can_be_typed_and_stepped_and_all_rows_counted(open_page, server, result):
    page = open_page(address(server))
    limit(page).fill("six")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").filter(has_text="“six” is not a number")).to_be_visible()
    expect(limit(page)).to_have_value("6")
    limit(page).fill("10,37")
    page.keyboard.press("Enter")
    wait_for_query(page, {"flag_when": "TSH above 10.37"})
    page.get_by_test_id("adlab-handle").click()
    expect(limit(page)).to_have_value("10.37")
    page.keyboard.press("ArrowLeft")
    wait_for_query(page, {"flag_when": "TSH above 10"})

    page.get_by_label("Count them all").check()
    wait_for_query(page, {"counts_all_rows": "true", "flag_when": "TSH above 10"})
    page.reload()
    expect(page.get_by_test_id("adlab-counted")).to_contain_text("no independent check")
    assert shown(page) == by_scikit_learn(result, page, np.arange(len(result.data)))


@pytest.mark.parametrize(
    "change, go_on",
    [
        (drag, open_explain),
        (type_without_enter, open_explain),
        (press_a_key, ask_for_plain_words),
    ],
)
def test_a_move_survives_a_busy_server(open_page, server, change, go_on):
    page = open_page(address(server))
    limit(page).wait_for()
    settle(page)
    with server_paused(page, server):
        change(page)
        moved = limit(page).input_value()
        next_view = go_on(page)
    expect(next_view).to_be_visible()
    assert moved != "6"
    wait_for_query(page, {"flag_when": f"TSH above {moved}"})
    settle(page)
    page.go_back()
    expect(next_view).to_be_hidden()
    expect(limit(page)).to_have_value(moved)


def test_a_learnt_rule_becomes_the_users_own_and_keeps_two_quick_moves(open_page, server):
    page = open_page(f"{server.url}/?dataset=hypothyroid&detector=short-rule&plain=1")
    limit(page).wait_for()
    before = [limit(page, index).input_value() for index in (0, 1)]
    drag(page, 40, 0)
    drag(page, 40, 1)
    after = [limit(page, index).input_value() for index in (0, 1)]
    assert not set(before) & set(after)
    page.wait_for_url(lambda url: set(after) <= set(dict(parse_qsl(urlsplit(url).query)).get("flag_when", "").split()))
    wait_for_query(page, {"detector": "rule"})


def test_a_lesson_step_with_a_rule_is_solved_by_its_limit(open_page, server):
    page = open_page(f"{server.url}/lessons?lesson=9-what-an-expert-knows&step=2")
    press(page, "Under 30%")
    expect(limit(page)).to_have_value("25")
    expect(page.get_by_test_id("adlab-on-all-rows")).to_be_hidden()
    limit(page).fill("37")
    page.keyboard.press("Enter")
    wait_for_query(page, {"try-flag-when": "BMI above 37"})
    expect(page.get_by_test_id("adlab-false-alarms")).to_have_text("0")


def test_a_finger_drags_sideways_and_scrolls_downwards(open_page, server):
    page = open_page(address(server), **PHONE)
    x, y = middle_of_handle(page)
    swipe(page, (x - 80, y + 120), (x - 80, y + 20))
    expect(limit(page)).to_have_value("6")
    page.wait_for_timeout(600)  # until the page has stopped rolling
    x, y = middle_of_handle(page)
    swipe(page, (x, y), (x + 60, y))
    assert float(limit(page).input_value()) > 6
    wait_for_query(page, {"flag_when": f"TSH above {limit(page).input_value()}"})


def test_a_large_table_gets_exact_counts_for_a_typed_limit(open_page, server):
    rows = {"dataset.rows": 20_000, "counts_all_rows": "true"}
    page = open_page(address(server, "x above 1", "blob", **rows))
    limit(page).fill("0.1234")
    page.keyboard.press("Enter")
    wait_for_query(page, {"flag_when": "x above 0.1234"})
    result = adlab.run("blob:rows=20000", flag_when="x above 0.1234")
    false_alarms = np.sum((result.data.features["x"] > 0.1234) & (result.data.labels == 0))
    expect(page.get_by_test_id("adlab-false-alarms")).to_have_text(f"{false_alarms:,}")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(open_page, server, scheme):
    page = open_page(address(server, "Flow not between 20 and 90", "water-flow"), color_scheme=scheme)
    limit(page).wait_for()
    violations = Axe().run(page, context=OURS).response["violations"]
    assert not [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ]


def test_the_report_works_offline_without_labels_and_keeps_text_as_text(open_page, tmp_path):
    name = "</script><img src=x>"
    frame = pd.DataFrame({name: np.arange(100.0) % 50, "Kind": ["<b>", "x"] * 50})
    result = adlab.run(frame, flag_when=f'`{name}` between 10 and 19 and Kind is "<b>"')
    (path := tmp_path / "report.html").write_text(adlab.report(result), "utf-8")
    page = open_page(path.as_uri())
    expect(page.get_by_test_id("adlab-rule-sentence")).to_contain_text(f"{name} is between")
    expect(page.get_by_test_id("adlab-alerts")).to_have_text("10")
    drag(page, 200, 1)
    upper = float(limit(page, 1).input_value())
    assert upper > 19
    flagged = frame[name].between(10, upper) & (frame["Kind"] == "<b>")
    expect(page.get_by_test_id("adlab-alerts")).to_have_text(str(flagged.sum()))


def test_the_report_of_a_large_table_moves_a_typed_limit_to_one_that_it_can_count(open_page, tmp_path):
    values = np.random.default_rng(0).uniform(0, 100, 13_000)
    result = adlab.run(pd.DataFrame({"Size": values}), flag_when="Size above 90")
    (path := tmp_path / "report.html").write_text(adlab.report(result), "utf-8")
    page = open_page(path.as_uri())
    limit(page).fill("70.123")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The nearest is 70.")
    expect(limit(page)).to_have_value("70")
    expect(page.get_by_test_id("adlab-alerts")).to_have_text(f"{np.sum(values > 70):,}")
