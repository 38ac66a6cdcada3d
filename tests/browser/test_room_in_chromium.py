"""A lecturer and three students, of whom one has a phone."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from adlab.datasets import DATASETS
from adlab.experiment import value
from adlab.teaching.challenge.store import USUAL_SET, Store
from adlab.workspace import Host
from benchmarks.harness import settle
from tests.browser.steps import PHONE, choose, go, open_a_room, open_tab, press, saved_by, sign_in, swipe

pytestmark = pytest.mark.slow

NAMES = ["<img src=x>", "=Team two", "Team three"]


def drag_the_threshold(page, share):
    slider = page.get_by_test_id("adlab-threshold")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    start, end = ((box["x"] + box["width"] * part, box["y"] + box["height"] / 2) for part in (0.5, share))
    if page.viewport_size == PHONE["viewport"]:
        swipe(page, start, end)
        return
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def lose_the_first_threshold():
    lost = []

    def handle(route):
        if '"setting"' in (route.request.post_data or "") and not lost:
            lost.append(route.request)
            route.abort()
        else:
            route.continue_()

    return handle


def test_a_class_loses_nothing_when_the_server_is_killed(open_page, start):
    with start() as server:
        lecturer = open_page(f"{server.url}/class")
        sign_in(lecturer)
        code = open_a_room(lecturer)
        expect(lecturer.get_by_alt_text("QR code")).to_be_visible()
        students = first, second, phone = [open_page(f"{server.url}/class", **options) for options in ({}, {}, PHONE)]
        for student, name in zip(students, NAMES, strict=True):
            student.get_by_label("Join code").fill(code)
            student.get_by_label("Your name").fill(name)
            press(student, "Join")
            expect(student.get_by_text(f"You are in the room as {name}.")).to_be_visible()
        expect(lecturer.get_by_text("3 students have joined")).to_be_visible()

        open_tab(lecturer, "Challenge")
        press(lecturer, "Open the round")
        expect(lecturer.get_by_text("1. Get the rows")).to_be_visible()
        press(lecturer, "Send to the room")
        expect(phone.get_by_text("1. Get the rows")).to_be_visible()
        expect(phone.get_by_label("Passphrase")).to_have_count(0)
        press(first, "Submit the sidebar's detector and steps")
        expect(first.get_by_text("4 entries left")).to_be_visible()
        go(second, "data")

        open_tab(lecturer, "Room")
        choose(lecturer, "Where the room is", "2.2 The chapter")
        press(first, "Near the low end")
        phone.get_by_role("button", name="At the very top").tap()
        expect(second.locator("h1")).to_have_text("Data")
        press(second, "Back to the class")
        press(second, "At the very top")
        for student in students:
            expect(student.get_by_text("Your vote is recorded")).to_be_visible()
            assert not student.get_by_text(re.compile("Votes:|The answer")).count()

    with start():
        expect(lecturer.get_by_text("3 of 3 have voted")).to_be_visible()
        lecturer.reload()
        lecturer.get_by_role("button", name="Let them try it").dblclick(delay=400)
        expect(lecturer.get_by_role("button", name="Let them try it")).to_be_disabled()
        press(lecturer, "Reveal the answer")
        phone.route("**/adlab-room", lose_the_first_threshold())
        for student, share in zip(students, (0.2, 0.7, 0.85), strict=True):
            expect(student.get_by_role("button", name="At the very top")).to_contain_text("Votes: 2")
            expect(student.get_by_text("The answer: At the very top")).to_be_visible()
            drag_the_threshold(student, share)
        expect(lecturer.get_by_text("3 thresholds placed")).to_be_visible()
        expect(phone.locator(".refusal")).to_be_hidden()
        assert NAMES[2] not in lecturer.inner_text("body")
        press(lecturer, "Reveal the test rows")
        expect(lecturer.get_by_text("Their median F1")).to_be_visible()
        lecturer.get_by_text("Show names").click()
        expect(lecturer.locator(".js-plotly-plot").first).to_contain_text(NAMES[0])
        plot = "document.querySelector('.st-key-class-curve .nsewdrag')"  # it is gone for a moment at each redraw
        lecturer.wait_for_function(f"{plot}?.getBoundingClientRect().height > 300")

        open_tab(lecturer, "Grades")
        grades = pd.read_excel(saved_by(lecturer, "Gradebook, Excel"), engine="openpyxl").set_index("Name").loc[NAMES]
        assert grades["Step 2.2: right"].tolist() == [False, True, True]
        assert grades["Round 1: public ROC-AUC"].notna().tolist() == [True, False, False]
        as_csv = pd.read_csv(saved_by(lecturer, "Gradebook, CSV"))
        assert list(as_csv)[1:] == list(grades) and "'=Team two" in set(as_csv["Name"])
        for page in (lecturer, *students):
            assert not page.locator("img[src=x]").count()
            page.goto("about:blank")


def test_the_released_paths_open_their_tab_and_back_leaves_them(open_page, start, tmp_path):
    rounds = Store(Host(tmp_path / "home", 7).database)
    for title in ("Older", "Newer"):
        rounds.open_round(title, value.choose(DATASETS, USUAL_SET), 5)
    with start() as server:
        page = open_page(f"{server.url}/lessons")
        chosen_round, name = page.get_by_role("combobox", name="Round"), page.get_by_label("Your name")
        visits = [("challenge?round=1", "Challenge", chosen_round, "1. Older (open)"), ("room", "Join", name, "")]
        for path, tab, field, text in visits:
            page.goto(f"{server.url}/{path}")
            expect(page.get_by_role("radio", name=tab)).to_be_checked()
            expect(page).to_have_url(re.compile(r"/class\b"))
            settle(page)
            expect(field).to_have_value(text)
            page.go_back()
            expect(page.locator("h1")).to_have_text("Lessons")
            settle(page)
            expect(page).to_have_url(re.compile(r"/lessons\b"))
        page.goto("about:blank")


def test_a_nickname_that_is_typed_on_a_phone_stays_after_a_tap_on_submit(open_page, server):
    phone = open_page(f"{server.url}/challenge", **PHONE)
    phone.get_by_role("button", name="Play a practice round").tap()
    phone.get_by_label("Nickname").fill("Team one")
    phone.get_by_role("button", name="Submit the sidebar's detector and steps").tap()
    expect(phone.get_by_text("4 entries left")).to_be_visible()
    expect(phone.get_by_text("Your nickname is Team one.")).to_be_visible()
