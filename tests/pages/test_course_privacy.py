"""A student sees their own work alone, and no answer before its time. They cannot change a grade."""

import asyncio
import io
import json
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from adlab.core.hosting import PASSPHRASE
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge.store import Store
from adlab.teaching.course.assignments import Assignments, Terms
from adlab.teaching.course.gradebook import Gradebook
from adlab.teaching.course.homework import Homework
from adlab.teaching.course.record import Record
from adlab.teaching.course.store import Courses
from adlab.teaching.room.store import Room
from adlab.teaching.student import Student
from adlab.ui import cookie, routes, widgets
from adlab.workspace import host

QUIZ = (Path(__file__).parents[1] / "samples" / "quiz.toml").read_text("utf-8")
# What the quiz tells once its answers are open.
GIVEAWAYS = (
    "The answer:",
    "more negative",
    "is highest",
    "0.242",
    "Put 1 into",
    "mostly counts",
    "It is wrong",
)
TABS = ("now", "homework", "challenge", "results", "grades", "members", "lessons")
HOSTILE = '=HYPERLINK("x")<img src=x onerror=alert(1)> **bold** $x$ :red[y]'


@pytest.fixture
def files(monkeypatch):
    """By label, what makes each file that the last page offered."""
    offered = {}
    monkeypatch.setattr(widgets, "download", lambda label, make, *_, **__: offered.update({label: make}))
    return offered


@pytest.fixture
def school(visit, files, tmp_path, monkeypatch):
    """Ada and Ben are in one course, and Cyrus in another. Each course has the quiz, with its answers held back."""
    (tmp_path / "quiz.toml").write_text(QUIZ, "utf-8")
    monkeypatch.setenv("ADLAB_LESSONS", str(tmp_path))
    database = host().database
    courses, assignments = Courses(database), Assignments(database)
    for name in ("Morning", "Evening"):
        terms = Terms(f"{name} quiz", time.time() + 86400, holds_answers=True)
        assignments.add_lesson(courses.create(name), terms, "quiz")

    def joined(name, course):
        page = visit("class", join=courses.get(course).code)
        page.widget("Your name").set_value(name)
        page.widget("Student ID").set_value(f"id-of-{name}")
        return page.click("Join")

    def everything(page):
        """All that the browser was sent, and the files that it could ask for."""
        files.clear()
        elements = [str(each.proto) for each in page.run().app._tree if getattr(each, "proto", None) is not None]
        return "\n".join([page.text, *elements, *(str(make()) for make in files.values())])

    pages = {"ada": joined("Ada", 1), "ben": joined("Benedict", 1), "cyrus": joined("Cyrus", 2)}
    return SimpleNamespace(database=database, courses=courses, assignments=assignments, seen=everything, **pages)


@pytest.fixture
def lecturer(visit, school):
    page = visit("class").unfold("lecturer")
    page.widget("Passphrase").set_value(PASSPHRASE)
    return page.click("Sign in")


def student(page):
    return Student(host().workspace(page.cookie), host().database)


def work_of(page):
    member = student(page).member
    return Homework(host().database, Assignments(host().database).of(member.course)[member.course], member)


def type_answer(page, number, text):
    page.open("class", tab="homework", assignment="1", step=str(number))
    [field] = [each for each in (*page.app.text_input, *page.app.text_area) if each.label == "Your answer"]
    field.set_value(text)
    return page.click("Send my answer")


def do_the_quiz(page, text="Most rows are normal."):
    page.open("class", tab="homework", assignment="1").click("It rises")
    type_answer(page, 2, "0.9")
    type_answer(page, 3, text)


def giveaways(said):
    return [words for words in GIVEAWAYS if words in said]


def ask_route(token, sent=None, query=""):
    """The status and the body that the seat's route answers with."""
    replies = []

    async def receive():
        return {"type": "http.request", "body": json.dumps(sent).encode()}

    async def send(message):
        replies.append(message)

    headers = [(b"content-type", b"application/json"), (b"cookie", f"{cookie.NAME}={token}".encode())]
    scope = {"type": "http", "method": "POST" if sent else "GET", "headers": headers, "query_string": query.encode()}
    asyncio.run(routes.ROUTES[0].app(scope, receive, send))
    return replies[0]["status"], replies[1]["body"].decode()


def go_live(course, place):
    room = Room(host().database, course)
    room.open()
    room.move_to(place)
    return room


def assign_rows(course, title, has_board):
    terms = Terms(title, time.time() + 86400, holds_answers=not has_board)
    Assignments(host().database).add_round(course, terms, choose(DATASETS, "blob"), 3, has_board)


def enter(page, round_):
    who, scores = student(page), np.random.default_rng(len(student(page).name)).random(315)
    Store(host().database).enter(round_, who.name, who.code, f"The method of {who.name}", scores, who.member)


def test_no_address_shows_another_students_work_or_another_course(school, lecturer):
    assign_rows(1, "Morning round", True)
    assign_rows(2, "Evening round", True)
    for page, round_ in ((school.ben, 1), (school.cyrus, 2)):
        work_of(page).answer(3, f"The words of {student(page).name}")
        Record(school.database).grade(work_of(page).answers[3].id, 0.25, "A private remark")
        enter(page, round_)
    secrets = ["Benedict", "Cyrus", "A private remark", "Evening", school.courses.get(2).code]
    lecturers = [school.seen(lecturer.open("class", tab=tab, part="written", course="2")) for tab in TABS]
    assert all(secret in "".join(lecturers) for secret in secrets[1:])  # so the search below can find them

    def check_every_tab():
        for tab in TABS:
            for other in ("1", "2"):
                typed = dict.fromkeys(("course", "assignment", "round", "answer"), other)
                said = school.seen(school.ada.open("class", tab=tab, student="2", part="written", step="3", **typed))
                assert [secret for secret in secrets if secret in said] == [], (tab, other)

    check_every_tab()
    school.assignments.move_due_date(1, time.time())
    for round_ in (1, 2):
        Store(school.database).close(round_)
    check_every_tab()
    assert "Player 1" in school.ada.open("class", tab="challenge", round="1").text


def test_a_visitor_sees_no_course(visit, school):
    assign_rows(1, "Morning round", True)
    enter(school.ada, 1)
    page = visit("class")
    for tab in TABS:
        said = school.seen(page.open("class", tab=tab, course="1", assignment="1", round="1", join="wrong"))
        assert "Morning" not in said
        assert "id-of-" not in said


def test_held_back_answers_show_nowhere_before_the_due_date(visit, school):
    do_the_quiz(school.ada)

    def homework():
        addresses = [{"tab": "homework", "assignment": "1", "step": step} for step in "123"]
        addresses += [{"tab": tab} for tab in ("now", "homework", "results")]
        return "".join(school.seen(school.ada.open("class", **address)) for address in addresses)

    assert giveaways(before := homework()) == []
    assert "of 3 points" not in before
    for page in (school.ada, visit("lessons")):
        for step in "123":
            assert "its answers are held back" in page.open("lessons", lesson="quiz", step=step).text
            assert giveaways(school.seen(page)) == []
    school.assignments.move_due_date(1, time.time())
    assert set(giveaways(after := homework())) >= {"more negative", "0.242", "mostly counts"}
    assert "0 of 3 points" in after
    assert giveaways(school.seen(school.ben.open("class", tab="homework", assignment="1"))) == []  # he has not answered


def test_a_lessons_page_that_was_open_already_does_not_reveal_a_held_back_answer(school, files):
    for number in (1, 2):
        school.assignments.move_due_date(number, time.time())
    school.ada.open("lessons", lesson="quiz", step="2").widget("Your answer").set_value("0.9")
    school.assignments.move_due_date(1, time.time() + 86400)
    assert giveaways(school.seen(school.ada.click("Send my answer"))) == []
    assert b"0.9" in files["My answers"]()


def test_a_file_of_scores_shows_no_figure_and_no_board_before_the_due_date(school):
    assign_rows(1, "Scores", False)
    scores = "\n".join(["score", *map(str, np.random.default_rng(0).random(315))]).encode()
    school.ada.open("class", tab="homework", assignment="3").upload("scores.csv", scores, "A CSV")
    assert "Your file is handed in" in school.ada.text
    [entry] = Store(school.database).entries_by(student(school.ada).member.id, 1)
    for tab in ("homework", "challenge", "results"):
        school.ada.open("class", tab=tab, assignment="3", round="1")
        assert f"{entry.public:.4f}" not in school.ada.text
        assert f"{entry.private:.4f}" not in school.ada.text
    school.assignments.move_due_date(3, time.time())
    assert f"{entry.private:.4f}" in school.ada.run().text
    school.ada.open("class", tab="homework", assignment="3")
    assert "is final" in school.ada.upload("again.csv", scores, "A CSV").refusal


@pytest.mark.parametrize(("number", "wrong"), [(1, "It rises"), (2, "0.9"), (3, "No idea")])
def test_a_seat_and_my_results_wait_for_the_lecturer(school, number, wrong):
    room = go_live(1, ("quiz", number))
    go_live(2, ("quiz", number)).advance(("quiz", number), is_revealed=True)  # the other course is ahead
    status, body = ask_route(school.ada.cookie, {"place": ["quiz", number], "choice": wrong})
    assert (status, json.loads(body)["step"]["vote"]) == (200, wrong)
    pages = [school.seen(school.ada.open("class", tab=tab)) for tab in ("now", "results")]
    pages.append(school.seen(school.ada.open("lessons", lesson="quiz", step=str(number))))
    assert giveaways("".join([body, ask_route(school.ada.cookie, query="course=2")[1], *pages])) == []
    room.advance(("quiz", number), is_revealed=True, tallies_shown=1)
    assert giveaways(ask_route(school.ada.cookie)[1])
    assert "No idea" not in ask_route(school.ben.cookie)[1]


def test_the_route_takes_a_vote_and_nothing_else(school):
    go_live(1, ("quiz", 1))
    vote = {"place": ["quiz", 1], "choice": "It rises"}
    extras = {"points": 1, "member": 2, "course": 1, "counts": True, "ballot": 2, "assignment": 1, "right": "It rises"}
    assert ask_route(school.ada.cookie, vote | extras)[0] == 200
    ask_route(school.ada.cookie, vote | {"choice": "It falls"})
    for token in (school.cyrus.cookie, "a" * 43, ""):
        assert ask_route(token, vote | extras)[0] == 400
    for choice in ("It sinks", None, ["It falls"]):
        assert ask_route(school.ben.cookie, vote | {"choice": choice})[0] == 400
    stored = school.database.rows("SELECT member, assignment, ballot, answer, points FROM answers")
    assert stored == [(1, 0, 1, "It rises", 0)]
    assert json.loads(ask_route("a" * 43)[1]) == {"name": None}


def test_a_second_tab_cannot_replace_an_answer(school):
    second = school.ada.open("class", tab="homework", assignment="1").reloaded()
    school.ada.click("It rises")
    assert "You said: It rises" in second.click("It falls").text
    assert work_of(school.ada).grade == 0


def test_only_a_lecturer_who_is_signed_in_can_grade(school, lecturer):
    do_the_quiz(school.ada)
    address = {"tab": "grades", "course": "1", "part": "written"}
    assert "Save the grade" not in school.seen(school.ada.open("class", **address))
    lecturer.open("class", **address).widget("Points").set_value(0.5)
    assert "All written answers are graded" in lecturer.click("Save the grade").text
    lecturer.reloaded().click("Sign out")
    lecturer.widget("Points").set_value(1.0)
    assert "signed out" in lecturer.click("Save the grade").refusal
    assert Gradebook(school.database, 1).totals()["Morning quiz: points"][0] == 0.5


def test_free_text_stays_text_on_every_page_and_in_every_file(school, lecturer, files):
    go_live(1, ("quiz", 3))
    ask_route(school.ada.cookie, {"place": ["quiz", 3], "choice": HOSTILE})
    do_the_quiz(school.ada, HOSTILE)
    member = student(school.ada).member
    school.courses.set_student_id(member, HOSTILE)
    school.courses.rename(member, "=1+<img src=x>")
    school.courses.describe(1, HOSTILE, "UTC")
    school.assignments.add_lesson(1, Terms(HOSTILE, time.time() + 86400), "quiz")
    Record(school.database).grade(work_of(school.ada).answers[3].id, 1, HOSTILE)
    school.assignments.move_due_date(1, time.time())
    views = [(school.ada, {"tab": tab}) for tab in ("homework", "results")]
    views += [(school.ada, {"tab": "homework", "assignment": "1", "step": "3"})]
    views += [(lecturer, {"tab": "homework", "assignment": "1"}), (lecturer, {"tab": "members"})]
    views += [(lecturer, {"tab": "grades", "part": part}) for part in ("written", "totals")]
    for page, address in views:
        page.open("class", course="1", **address)
        assert "&lt;img src=x" in page.markup, address
        assert "<img src=x" not in page.markup, address
        assert not page.app.markdown, address

    def csv(label):
        return pd.read_csv(io.BytesIO(files[label]()))

    assert csv("Gradebook, CSV").loc[0, ["Student ID", "quiz step 3: first prediction"]].tolist() == [f"'{HOSTILE}"] * 2
    assert f"'{HOSTILE}: points" in csv("Gradebook, CSV")
    assert csv("Every answer, CSV").loc[3, ["Answer", "Comment"]].tolist() == [f"'{HOSTILE}"] * 2
    sheet = openpyxl.load_workbook(io.BytesIO(files["Gradebook, Excel"]())).active
    cells = [cell for row in sheet.rows for cell in row if str(cell.value).startswith("=")]
    assert [cell.data_type for cell in cells] == ["s"] * 5
    assert HOSTILE in [cell.value for cell in cells]
