import re

import pytest
from playwright.sync_api import expect

import adlab
from benchmarks.harness import settle
from tests.browser.steps import set_threshold

pytestmark = pytest.mark.slow


def test_an_expert_asks_in_percent_and_a_drag_ends_the_promise(open_page, server):
    page = open_page(f"{server.url}/?dataset=page-blocks&plain=1")
    promise = page.get_by_test_id("adlab-promise")
    set_threshold(page, "for few false alarms")
    expect(promise).to_contain_text("At most 1% of new text blocks")
    page.get_by_label("False alarms for at most").fill("0.1")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"rule.rate=0.001&"))
    expect(promise).to_contain_text("needs 2,995 text blocks")
    page.get_by_test_id("adlab-threshold").press("ArrowRight")
    expect(promise).to_be_hidden()


def test_a_late_answer_of_the_server_leaves_alone_what_is_being_typed(open_page, server):
    page = open_page(f"{server.url}/?dataset=page-blocks&plain=1")
    # Both happen in one turn of the browser, so the answer to the choice is sure to come after the typing.
    page.get_by_test_id("adlab-method").evaluate("""(method) => {
      method.value = "false-alarm-rate";
      method.dispatchEvent(new Event("change"));
      method.getRootNode().querySelector(".setting input").value = "0.1";
    }""")
    expect(page).to_have_url(re.compile("rule=false-alarm-rate"))
    settle(page)
    expect(page.get_by_label("False alarms for at most")).to_have_value("0.1")


def test_the_causes_move_with_the_threshold_in_a_report(open_page, tmp_path):
    result = adlab.run("page-blocks")
    (path := tmp_path / "report.html").write_text(adlab.report(result, plain=True), "utf-8")
    page = open_page(path.as_uri())
    set_threshold(page, "to catch enough")
    expect(page.get_by_label("Catch at least")).to_have_value("90")
    expect(page.get_by_label("Catch at least")).not_to_be_editable()
    rows, asked = result.fit.tuning_rows, adlab.run("page-blocks", rule="target-recall")
    pictures = asked.flagged[rows][asked.data.causes.iloc[rows] == "picture"]
    bar = page.get_by_test_id("adlab-causes").get_by_role("listitem").filter(has_text="picture")
    expect(bar).to_have_text(f"picture{pictures.sum()} of {len(pictures)}")


def test_the_field_of_a_method_does_not_push_the_slider_down(open_page, server):
    page = open_page(server.url)
    before = page.get_by_test_id("adlab-threshold").bounding_box()
    set_threshold(page, "so that most alerts are real")
    expect(page.get_by_role("spinbutton", name="Precision")).to_be_visible()
    assert page.get_by_test_id("adlab-threshold").bounding_box() == before
