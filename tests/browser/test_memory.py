"""Nothing is forgotten: a restart, a pasted URL, and Back."""

import re
import shutil
import time
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from adlab.ui.app.navigation import TITLES
from benchmarks.harness import settle
from tests.browser.steps import choose, go, on_screen, same_as, set_threshold, upload

pytestmark = pytest.mark.slow

PUMPS = Path(__file__).parents[1] / "samples" / "pumps.csv"


def tab(name):
    return lambda page: page.get_by_role("radio", name=name).click()


def button(name):
    return lambda page: page.get_by_role("button", name=name, exact=True).click()


CHANGES = {
    "threshold": lambda page: set_threshold(page, "for the best balance"),
    "data": tab("After preprocessing"),
    "explain": lambda page: choose(page, "An unusual row", "no. 3 most"),
    "new-data": button("Try unchanged rows"),
    "compare": lambda page: choose(page, "Detectors", "kNN"),
    "failures": lambda page: choose(page, "Case", "local anomaly"),
    "compare?view=seeds&seeds=3": lambda page: page.get_by_text("Where does the luck come from?").click(),
    "benchmark?view=scenarios": tab("Errors in patient records"),
    "benchmark": tab("Slice the results"),
    "explain?view=inside": lambda page: choose(page, "Detector", "kNN"),
    "lessons": lambda page: page.get_by_role("button", name="Start").first.click(),
    "class": tab("Challenge"),
    "class?tab=challenge": lambda page: choose(page, "Detector", "kNN"),
}


@pytest.mark.parametrize("name", dict.fromkeys([*TITLES, *CHANGES]))
def test_a_pasted_url_shows_the_same_view_and_back_undoes_the_last_change(open_page, server, name):
    page = open_page(f"{server.url}/{name}".removesuffix("threshold"))
    before, address = on_screen(page), page.url
    CHANGES[name](page)
    expect(page).not_to_have_url(address)
    after = on_screen(page)
    assert after != before
    same_as(open_page(page.url), after)
    page.go_back()
    same_as(page, before)
    page.go_forward()
    same_as(page, after)


def test_back_leaves_a_page_in_one_step(open_page, server):
    page = open_page(f"{server.url}/?dataset=wine")
    before = on_screen(page)
    go(page, "data")
    expect(page).to_have_url(re.compile("/data.*dataset=wine"))
    page.go_back()
    same_as(page, before)


def test_an_upload_survives_a_slow_end_of_its_run(open_page, server):
    """The browser then leaves for the Data page while the old sidebar is still there, and sends its values again."""

    def hold_the_end(socket):
        real, held, is_holding = socket.connect_to_server(), [], False

        def from_server(message):
            nonlocal is_holding
            if is_holding:
                held.append(message)
            else:
                socket.send(message)
                is_holding = b'"destination"' in message

        def from_browser(message):
            nonlocal is_holding
            is_holding = False
            while held:
                socket.send(held.pop(0))
            real.send(message)

        real.on_message(from_server)
        socket.on_message(from_browser)

    page = open_page(server.url)
    page.route_web_socket(re.compile("stream"), hold_the_end)
    page.reload()
    on_screen(page)
    upload(page, PUMPS)
    expect(page.get_by_text("pumps.csv: 60 rows")).to_be_visible()


def traces(folder):
    return [path for path in folder.rglob("*") if path.is_file() and b"Pressure" in path.read_bytes()]


def ignore_the_third_column(page):
    grid = page.get_by_test_id("stDataFrame").first.locator(".dvn-scroller")
    position = {"x": grid.bounding_box()["width"] * 0.3, "y": 35 * 3 + 18}
    grid.click(position=position, delay=100)
    grid.click(position=position, delay=100)
    page.get_by_role("option", name="ignored").click()
    expect(page.get_by_text("60 rows, 1 feature,")).to_be_visible()


def test_a_visitors_work_outlives_the_server_and_is_theirs_alone(open_page, start, tmp_path):
    with start() as server:
        page = open_page(server.url)
        upload(page, PUMPS)
        ignore_the_third_column(page)
        go(page, "threshold")
        page.get_by_role("textbox", name="Flag a row when").fill("0.123")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile("rule.value=0.123"))
        go(page, "explain")
        tab("Review")(page)
        page.get_by_role("button", name="Anomaly", exact=True).dblclick(delay=200)
        expect(page.get_by_text("1 row marked")).to_be_visible()
        link = page.url
        go(page, "lessons")
        CHANGES["lessons"](page)
        button("Under 50%")(page)
        expect(page.get_by_text("You said: Under 50%")).to_be_visible()
        page.goto("about:blank")

    with start() as server:
        page.goto(f"{server.url}/lessons?lesson=1-accuracy")
        expect(page.get_by_text("You said: Under 50%")).to_be_visible()
        page.goto(server.url)
        button("pumps.csv")(page)
        expect(page.get_by_role("textbox", name="Flag a row when")).to_have_value("0.123")
        go(page, "data")
        expect(page.get_by_text("60 rows, 1 feature,")).to_be_visible()
        go(page, "explain")
        tab("Review")(page)
        expect(page.get_by_text("1 row marked")).to_be_visible()

        stranger = open_page(link)
        expect(stranger.get_by_role("alert")).to_contain_text("not among your files")
        go(stranger, "lessons")
        assert "You said" not in stranger.inner_text("body")

        assert traces(tmp_path / "home")
        page.get_by_role("button", name="Remove my data").click()
        button("Yes, remove it all")(page)
        expect(page.get_by_text("have been removed")).to_be_visible()
        assert not traces(tmp_path / "home")
        for each in (page, stranger):
            each.goto("about:blank")


def test_a_file_leaves_the_disk_after_its_period(open_page, start, tmp_path):
    with start("--keep-days=0.0001") as server:
        page = open_page(server.url)
        upload(page, PUMPS)
        assert traces(tmp_path / "home")
        page.goto("about:blank")
        deadline = time.monotonic() + 60
        while traces(tmp_path / "home") and time.monotonic() < deadline:
            time.sleep(0.5)
        assert not traces(tmp_path / "home")


def test_pickers_whose_labels_change(open_page, server, tmp_path):
    """The browser answers with a label, so AppTest cannot show these faults."""
    page = open_page(f"{server.url}/explain")
    choose(page, "An unusual row", "no. 3 most")
    row = re.search(r"row=(\d+)", page.url)[1]
    choose(page, "Detector", "kNN")
    expect(page.locator(".adlab-answer").first).to_contain_text(f"Row {row} ")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog").locator("code")).to_contain_text(f"row={row}")
    page.keyboard.press("Escape")

    table = pd.read_csv(PUMPS, sep=";", decimal=",")
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        table.to_excel(book, sheet_name="March", index=False)
        table.head(40).to_excel(book, sheet_name="April", index=False)
    upload(page, Path(shutil.copy(PUMPS, tmp_path / "first.csv")))
    upload(page, tmp_path / "book.xlsx")
    expect(page.get_by_text("book.xlsx: 60 rows")).to_be_visible()
    choose(page, "Sheet", "April")
    expect(page.get_by_text("book.xlsx: 40 rows")).to_be_visible()
    assert not page.locator(".adlab-error, .stAlert").count()


def test_the_recipes_name_follows_the_threshold_and_choosing_it_resets(open_page, server):
    page = open_page(server.url)
    page.get_by_text("Recipe and settings").click()
    settle(page)
    set_threshold(page, "for the best balance")
    expect(page.get_by_role("combobox", name="Recipe")).to_have_value("Chapter, changed")
    expect(page).to_have_url(re.compile("rule=best-f1"))
    page.get_by_role("combobox", name="Recipe").click()
    page.get_by_role("option", name="Chapter", exact=True).click()
    expect(page.get_by_test_id("adlab-typed")).to_have_value("0.996")


def test_a_mark_that_back_undid_can_be_had_again(open_page, server):
    page = open_page(f"{server.url}/explain?view=review")
    button("Anomaly")(page)
    expect(page.get_by_text("1 row marked")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("This view leaves out 1 mark")).to_be_visible()
    button("Add them")(page)
    expect(page.get_by_text("1 row marked")).to_be_visible()
