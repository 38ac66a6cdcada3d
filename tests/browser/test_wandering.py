"""Off the happy path: every picker, a random walk, and a neural detector."""

import random
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import adlab
from adlab.ui.app.navigation import TITLES
from benchmarks.harness import settle
from tests.browser.steps import choose, go, on_screen, same_as, upload

pytestmark = pytest.mark.slow
FAULTS = ".stAlert, .stException"
VIEWS = [
    *("?dataset=wine&view=map", "data?dataset=digits", "data?dataset=cards"),
    *("explain?dataset=hypothyroid", "inside", "compare?dataset=wine&view=seeds&seeds=3", "components?dataset=wine"),
    *("scenarios", "failures", "benchmark?view=slices&facet=Domain", "lessons?lesson=1-accuracy"),
]


def pickers(page):
    return page.get_by_test_id("stMain").get_by_test_id("stSelectbox").get_by_role("combobox", disabled=False)


def pick_another(page, picker):
    """Gives the label that was chosen, if there is a choice."""
    before = picker.input_value()
    # A menu closes when the page scrolls, as it does when a picker at the window's edge gets the focus.
    picker.evaluate("(picker) => picker.scrollIntoView({ block: 'center' })")
    page.wait_for_timeout(200)
    picker.click()
    options = page.get_by_role("option")
    options.first.wait_for()
    label = next((text for text in options.all_inner_texts() if text != before), None)
    if label is None:
        page.keyboard.press("Escape")
    else:
        page.get_by_role("option", name=label, exact=True).click()
    settle(page)
    return label


def test_a_reload_keeps_the_signals_that_were_chosen_for_a_timeline(open_page, server):
    page = open_page(f"{server.url}/?dataset=sensor-stream")
    page.get_by_role("button", name="Signals").click()
    remove = page.get_by_role("button", name=re.compile("^Remove "))
    left_out = remove.first.get_attribute("aria-label").removeprefix("Remove ")
    expect(page.locator(".series .layers")).to_contain_text(left_out)
    remove.first.click()
    expect(page.locator(".series .layers")).not_to_contain_text(left_out)
    page.reload()
    expect(page.get_by_test_id("adlab-signals")).to_be_visible()
    expect(page.locator(".series .layers")).not_to_contain_text(left_out)
    assert not page.console_errors


@pytest.mark.parametrize("view", VIEWS)
def test_every_picker_changes_the_view_and_a_reload_keeps_it(open_page, server, view):
    page, changed = open_page(f"{server.url}/{view}"), 0
    for place in reversed(range(pickers(page).count())):
        address = page.url
        if place < pickers(page).count() and pick_another(page, pickers(page).nth(place)):
            expect(page).not_to_have_url(address)
            changed += 1
        assert not page.locator(FAULTS).count()
    shown = on_screen(page)
    page.reload()
    same_as(page, shown)
    assert changed and not page.console_errors


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_with_reloads_and_back(open_page, server, seed):
    chance, page = random.Random(seed), open_page(server.url)
    upload(page, Path(__file__).parents[1] / "samples" / "pumps.csv")
    for name in chance.sample([name for name in TITLES if name != "data"], len(TITLES) - 1):
        before = on_screen(page)
        go(page, name)
        if chance.random() < 0.5:
            page.go_back()
            same_as(page, before)
            page.go_forward()
            expect(page.locator("h1")).to_have_text(TITLES[name])
            settle(page)
        if page.get_by_role("combobox", name="Detector", exact=True).count():
            choose(page, "Dataset", chance.choice(["Wine", "pumps.csv", "Annulus"]))
        shown = on_screen(page)
        if chance.random() < 0.5:
            page.reload()
            same_as(page, shown)
        assert not page.locator(FAULTS).count(), name
        assert not page.console_errors, name


def test_a_neural_detector_is_chosen_fitted_explained_and_compared(open_page, server):
    pytest.importorskip("torch")
    page, result = open_page(f"{server.url}/?dataset=wine"), adlab.run("wine", detector="goad")
    choose(page, "Detector", "GOAD")
    expect(page.get_by_test_id("adlab-recall")).to_have_attribute("data-value", f"{result.validation.recall:.16g}")
    expect(page.get_by_test_id("adlab-typed")).to_have_value(result.line.text)
    go(page, "explain")
    expect(page.locator(".adlab-answer").first).to_contain_text("is flagged.")
    assert adlab.explain(result, int(result.scores.argmax())) in page.inner_text("body")
    go(page, "compare")
    expect(page.get_by_test_id("stMain").locator(".adlab-table").first).to_contain_text("GOAD", timeout=120_000)
    assert not page.locator(f"{FAULTS}, .adlab-error").count()
