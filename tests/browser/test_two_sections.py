"""Two sections on one server. One has a live lesson, and the other has it as homework."""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser.steps import PHONE, choose, press, saved_by

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[1] / "samples"
WRITTEN = "=1+1 <img src=x> **most** rows are normal"
# What each student answers to steps 2, 3 and 5 of the lesson. "It falls" and 0.242 are right.
ANSWERS = {
    "Live one": ("It falls", "0.24", WRITTEN),
    "Live two": ("It rises", "0,242", "No idea."),
    "Home one": ("It falls", "0.3", WRITTEN),
    "Home two": ("It falls", "0.242", "It is late."),
    "Home three": ("It rises", "0.245", "With an extension."),
}
WRITTEN_POINTS = {"Live one": 0.75, "Live two": 0, "Home one": 0.5, "Home two": 1, "Home three": 0.25}


def points_of(name):
    choice, number, _ = ANSWERS[name]
    return (choice == "It falls") + (abs(float(number.replace(",", ".")) - 0.242) <= 0.005) + WRITTEN_POINTS[name]


def tab(page, title):
    page.get_by_role("radio", name=title, exact=True).click()
    settle(page)


def make_course(lecturer, name):
    lecturer.get_by_label("Name of the course").fill(name)
    press(lecturer, "Make the course")
    expect(lecturer.get_by_text(f"joined {name}.")).to_be_visible()
    return lecturer.locator(".adlab-join p").inner_text().split()[-1]


def join(page, name, code=None):
    if code:
        page.get_by_label("Join code").fill(code.upper())
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Student ID").fill(f"id {name}")
    press(page, "Join")
    expect(page.get_by_role("radio", name="My results")).to_be_visible()
    return page


def send(page, text):
    page.get_by_role("textbox", name="Your answer").fill(text)
    press(page, "Send my answer")


def go_to_step(page, number):
    press(page, "Next")
    expect(page.get_by_text(f"Step {number} of 6")).to_be_visible()
    settle(page)


def begin_homework(page, name):
    press(page, "Start")
    expect(page.locator("math").first).to_be_visible()
    go_to_step(page, 2)
    press(page, ANSWERS[name][0])
    expect(page.get_by_text("You said:")).to_be_visible()
    go_to_step(page, 3)


def end_homework(page, name):
    """Gives the points that the student should have. With some seeds, the goal of step 4 is met from its start."""
    send(page, ANSWERS[name][1])
    expect(page.get_by_text("You said:")).to_be_visible()
    go_to_step(page, 4)
    expect(page.get_by_text("Catch every anomaly.")).to_be_visible()
    goals = page.get_by_text("Goal met").count()
    go_to_step(page, 5)
    send(page, ANSWERS[name][2])
    expect(page.get_by_text(f"You said: {ANSWERS[name][2]}")).to_be_visible()
    return points_of(name) + goals


def grade_the_written_answers(lecturer, names):
    tab(lecturer, "Grades")
    tab(lecturer, "Written answers")
    for name in names:
        expect(lecturer.locator(".lesson-given")).to_have_text(ANSWERS[name][2])
        settle(lecturer)
        lecturer.get_by_label("Points").fill(str(WRITTEN_POINTS[name]))
        press(lecturer, "Save the grade")
    expect(lecturer.get_by_text("All written answers are graded")).to_be_visible()


def gradebooks(lecturer, url):
    books = []
    for course in (1, 2):
        lecturer.goto(f"{url}/class?tab=grades&course={course}")
        book = pd.read_excel(saved_by(lecturer, "Gradebook, Excel"), engine="openpyxl")
        books.append(book.set_index("Name"))
    return books


def let_the_due_date_pass(home):
    """The page's field takes whole minutes, and the test should not wait for one."""
    with closing(sqlite3.connect(home / "workspace.sqlite", timeout=30)) as database, database:
        database.execute("UPDATE assignments SET due = ?", [time.time() + 1])
    time.sleep(2)


def test_both_gradebooks_equal_what_the_students_did(open_page, start, tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    shutil.copy(SAMPLES / "pumps.csv", folder)
    lesson = Path(shutil.copy(SAMPLES / "lesson-2.toml", folder / "pumps.toml"))
    with start(f"--lessons={folder}") as server:
        lecturer = open_page(f"{server.url}/class", timezone_id="Asia/Tokyo")
        lecturer.get_by_text("For the lecturer").click()
        lecturer.get_by_label("Passphrase, from").fill("open")
        press(lecturer, "Sign in")
        live_code = make_course(lecturer, "Section A")
        choose(lecturer, "Course", "New course")
        home_code = make_course(lecturer, "Section B")
        tab(lecturer, "Lessons")
        lecturer.locator("input[type=file]").set_input_files([shutil.copy(lesson, tmp_path), folder / "pumps.csv"])
        expect(lecturer.get_by_text("no mistake was found")).to_be_visible()
        tab(lecturer, "Homework")
        choose(lecturer, "Lesson", "13. Pumps")
        press(lecturer, "Assign it")
        expect(lecturer.get_by_text("at 23:59 (Asia/Tokyo time)")).to_be_visible()

        live = {
            "Live one": join(open_page(f"{server.url}/class"), "Live one", live_code),
            "Live two": join(open_page(f"{server.url}/class?join={live_code}", **PHONE), "Live two"),
        }
        home = {name: join(open_page(f"{server.url}/class?join={home_code}"), name) for name in list(ANSWERS)[2:]}
        lecturer.get_by_text("Change the due date").click()
        choose(lecturer, "For", "Home three")
        lecturer.get_by_role("spinbutton", name="year").press("ArrowUp")
        press(lecturer, "Set the due date")
        expect(lecturer.get_by_text("For Home three, it is now due")).to_be_visible()

        choose(lecturer, "Course", "Section A")
        tab(lecturer, "Room")
        press(lecturer, "Open the room")
        choose(lecturer, "Where the room is", "12.2 Far")
        for name, page in live.items():
            press(page, ANSWERS[name][0])
            expect(page.get_by_text("Your vote is recorded")).to_be_visible()
        for name, page in home.items():
            begin_homework(page, name)
        press(lecturer, "Next step")
        expect(live["Live two"].get_by_text("By hand")).to_be_visible()

    with start(f"--lessons={folder}") as server:
        for page in (lecturer, *home.values()):
            page.reload()
        for name, page in live.items():
            send(page, ANSWERS[name][1])
        expect(lecturer.get_by_text("2 of 2 have voted")).to_be_visible()
        press(lecturer, "Reveal the answer")
        expect(live["Live two"].get_by_text("✓ Your answer is recorded: 0.242")).to_be_visible()
        choose(lecturer, "Where the room is", "12.5 In your")
        for name, page in live.items():
            expect(page.get_by_text("Why can accuracy mislead?")).to_be_visible()
            send(page, ANSWERS[name][2])
            expect(page.get_by_text(f"Your answer is recorded: {ANSWERS[name][2]}")).to_be_visible()

        earned = {"Home one": end_homework(in_time := home["Home one"], "Home one")}
        assert "One good answer" not in in_time.inner_text("body")
        let_the_due_date_pass(tmp_path / "home")
        in_time.reload()
        expect(in_time.get_by_text("One good answer")).to_be_visible()
        for name in ("Home two", "Home three"):
            earned[name] = end_homework(home[name], name)
        assert "One good answer" not in home["Home three"].inner_text("body")

        grade_the_written_answers(lecturer, live)
        choose(lecturer, "Course", "Section B")
        grade_the_written_answers(lecturer, home)
        tab(in_time, "My results")
        expect(in_time.get_by_role("cell", name=f"{earned['Home one']} of 6 points")).to_be_visible()
        in_class, at_home = before = gradebooks(lecturer, server.url)
        assert in_class["Right predictions"].to_dict() == {name: points_of(name) for name in live}
        assert in_class["pumps step 5: first prediction"].to_dict() == {name: ANSWERS[name][2] for name in live}
        assert at_home["Pumps: points"].to_dict() == earned
        assert at_home["Student ID"].to_dict() == {name: f"id {name}" for name in home}
        assert [name for name in home if at_home["Pumps: status"][name].endswith("late")] == ["Home two"]
        for page in (*live.values(), *home.values()):
            assert not page.locator("img[src=x]").count()
            page.goto("about:blank")

        lesson.write_text(lesson.read_text().replace('answer = "It falls"', 'answer = "It rises"'))
        lecturer.goto(f"{server.url}/class?tab=lessons&course=2&lesson=own/pumps")
        press(lecturer, "Remove this lesson")
        press(lecturer, "Yes, remove it. Homework and grades stay")
        expect(lecturer.get_by_role("button", name="Remove this lesson")).to_be_hidden()
        assert all(map(pd.DataFrame.equals, gradebooks(lecturer, server.url), before))

    with start() as server:
        assert all(map(pd.DataFrame.equals, gradebooks(lecturer, server.url), before))
        lecturer.goto("about:blank")
