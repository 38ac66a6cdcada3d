import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import press, saved_by

# Everything that can be clicked or typed in, and every word, that is drawn in the window.
ABOVE_THE_FOLD = r"""() => {
  const inside = (root) => [...root.querySelectorAll("*")].flatMap((each) =>
    [each, ...(each.shadowRoot ? inside(each.shadowRoot) : [])]);
  const isSeen = (each, box = each.getBoundingClientRect()) =>
    each.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    && box.width > 1 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
  const all = inside(document.body);
  const controls = all.filter((each) => each.matches("a[href], button, select, summary, input, textarea")
    && isSeen(each.matches("[type=checkbox]") ? each.closest("label") : each));
  const written = all.filter((each) => !each.matches("style, option, [data-testid=stIconMaterial]") && isSeen(each))
    .flatMap((each) => [...each.childNodes].filter((node) => node instanceof Text).map((node) => node.data));
  const chosen = controls.map((each) => each.selectedOptions?.[0].text ?? (each.role === "combobox" ? each.value : ""));
  const words = [...written, ...chosen].join(" ").split(/\s+/).filter((word) => /\p{L}/u.test(word));
  return [controls.length, words.length];
}"""
CONTROLS_BEFORE, WORDS_BEFORE = 39, 225  # counted in the same way at the release 76cde14


def test_the_first_page_is_calm_and_its_caveats_wait_for_a_move(open_page, server):
    page = open_page(server.url)
    expect(page.get_by_test_id("adlab-f1")).to_have_text("0.82")
    controls, words = page.evaluate(ABOVE_THE_FOLD)
    assert controls <= CONTROLS_BEFORE * 2 / 3
    assert words <= WORDS_BEFORE * 2 / 3
    chart = page.locator("svg.distribution").bounding_box()
    assert chart["y"] + chart["height"] < 768
    expect(page.locator(".adlab-verdict")).to_be_hidden()

    page.get_by_test_id("adlab-threshold").press("ArrowLeft")
    expect(page.locator(".adlab-verdict")).to_be_visible()
    expect(page.get_by_role("radio", name="Map")).to_be_visible()
    expect(page.get_by_role("button", name="Projector")).to_be_visible()
    expect(page.get_by_text("My files", exact=True)).to_be_visible()
    assert page.locator("svg.distribution").bounding_box() == chart

    press(page, "Dismiss")
    expect(page.get_by_role("button", name="Learn it")).to_be_hidden()
    page.goto(server.url)
    expect(page.get_by_role("radio", name="Map")).to_be_visible()
    expect(page.get_by_role("button", name="Learn it")).to_be_hidden()


@pytest.mark.slow
def test_each_way_on_is_one_click_and_back_returns(open_page, server, tmp_path):
    page = open_page(server.url)
    press(page, "Learn it")
    expect(page.locator("h1")).to_have_text("Lessons")
    page.go_back()
    press(page, "Show an expert")
    expect(page.get_by_test_id("adlab-plain")).to_contain_text("malignant")
    page.go_back()
    press(page, "Try your own file")
    (file := tmp_path / "own.csv").write_text("a,b\n" + "".join(f"{n % 7},{n * n % 11}\n" for n in range(60)))
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(page).to_have_url(re.compile("file.name=own.csv"))


@pytest.mark.slow
@pytest.mark.parametrize("query", ["detector=gaussian", "detector=lof", "detector=gaussian&plain=1"])
def test_the_flagged_side_is_always_the_right_one(open_page, server, query):
    page = open_page(f"{server.url}/?dataset=wisconsin&{query}")
    slider = page.get_by_test_id("adlab-threshold")
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", re.compile(r"\b0 flagged"))


@pytest.mark.slow
def test_escape_closes_share_after_a_download(open_page, server):
    page = open_page(server.url)
    press(page, "Share")
    saved_by(page, "Python script")
    settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
