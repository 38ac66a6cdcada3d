import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import go

pytestmark = pytest.mark.slow

NINE = ["Data", "Threshold", "Compare", "Explain", "New data", "Failure cases", "Lessons", "Class", "Benchmark"]
IS_ON_TOP = """(link) => {
  const { left, right, top, height } = link.getBoundingClientRect();
  return [left + 2, right - 2].every((x) => link.contains(document.elementFromPoint(x, top + height / 2)));
}"""


def test_nine_links_and_no_menu_fit_beside_the_sidebar_and_the_corner_buttons(open_page, server):
    page = open_page(f"{server.url}/compare?dataset=wine", viewport={"width": 1366, "height": 768})
    expect(page.get_by_test_id("stSidebar").get_by_role("combobox", name="Dataset")).to_be_visible()
    expect(page.get_by_role("button", name="Projector")).to_be_visible()
    links = [link for link in page.get_by_test_id("stTopNavLink").all() if link.evaluate(IS_ON_TOP)]
    assert [link.inner_text() for link in links] == NINE
    expect(page.get_by_test_id("stTopNavSection").filter(visible=True)).to_have_count(0)


def test_an_old_path_opens_its_fold_and_one_question_is_open_at_a_time(open_page, server):
    page = open_page(f"{server.url}/components?dataset=wine&detector=knn&view=parameter")
    expect(page).to_have_url(re.compile("/compare.*view=parameter"))
    expect(page.get_by_text("ROC-AUC runs from")).to_be_in_viewport()
    page.get_by_text("How much does a parameter matter?").click()
    expect(page.get_by_text("Best on validation rows")).to_be_in_viewport()
    settle(page)
    page.get_by_text("Do several detectors do better together?").click()
    expect(page.get_by_text("the best ensemble reaches")).to_be_in_viewport()
    settle(page)
    go(page, "data")
    page.go_back()
    expect(page.get_by_text("the best ensemble reaches")).to_be_visible()
