"""What a student can and cannot do in a room."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import adlab
from adlab import AdlabError
from adlab.core.hosting import PASSPHRASE
from adlab.core.spreadsheet import csv_bytes
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.sharing.writing import excel_bytes
from adlab.teaching.challenge.store import Store
from adlab.teaching.course.gradebook import Gradebook
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import Courses
from adlab.teaching.lessons import library
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.lessons.files import BUNDLED
from adlab.teaching.room.store import Room
from adlab.teaching.room.thresholds import class_thresholds
from adlab.teaching.room.work import Attempt
from adlab.teaching.student import Student
from adlab.ui.seat import Seat, state_of
from adlab.workspace import host

PLACE = ["2-gaussian", 2]
RIGHT, WRONG = "At the very top", "Near the low end"


@pytest.fixture
def lecturer(visit):
    page = visit("class")
    assert "Join your course" in page.text
    page.unfold("lecturer").widget("Passphrase").set_value(PASSPHRASE)
    page.click("Sign in").widget("Name of the course").set_value("Section A")
    page.click("Make the course").click("Open the room")
    Room(host().database, 1).move_to(tuple(PLACE))
    return page.run()


@pytest.fixture
def join(visit, lecturer):
    def joined(name):
        page = visit("class", join=course().code)
        page.widget("Your name").set_value(name)
        return page.click("Join")

    return joined


def vote(student, choice):
    return Seat(student.cookie).vote({"place": PLACE, "choice": choice})


def seen_by(student):
    return Seat(student.cookie).state()["step"]


def course():
    return Courses(host().database).get(1)


def grades(number=1):
    return Gradebook(host().database, number).whole()


def test_the_tally_and_the_answer_wait_for_the_lecturer(visit, lecturer, join):
    first, second = join("One"), join("Two")
    vote(first, WRONG)
    assert vote(first, RIGHT)["step"]["vote"] == WRONG
    assert [seen_by(second)[part] for part in ("vote", "tallies", "answer")] == [None, [], None]
    assert "One" not in json.dumps(Seat(second.cookie).state()) and "1 of 2 has voted" in lecturer.run().text
    for page in (second, visit("lessons")):
        page.open("lessons", lesson=PLACE[0], step="2")
        assert "A class is working on this step" in page.text and "sweep picked" not in page.text
    with pytest.raises(AdlabError, match="control opens"):
        Seat(first.cookie).threshold({"place": PLACE})

    lecturer.click("Show the votes").click("Vote again")
    vote(first, RIGHT)
    assert seen_by(second)["tallies"] == [[1, 0, 0]]
    lecturer.click("Reveal the answer")
    assert seen_by(second)["tallies"] == [[1, 0, 0], [0, 0, 1]] and seen_by(second)["answer"]["right"] == RIGHT
    with pytest.raises(AdlabError, match="vote is closed"):
        vote(second, RIGHT)
    assert grades()["Step 2.2: first prediction"][0] == WRONG and grades()["Right predictions"].tolist() == [0, 0]
    assert grades()["Step 2.2: right"].tolist() == [False, None]


def test_only_the_lecturer_steers(visit, lecturer, join):
    student = join("One")
    steering = {"Next step", "Show the votes", "Reveal the answer", "Send to the room", "Yes, close it"}
    for page in ("class", "threshold", "failures"):
        assert not steering & {button.label for button in student.open(page).unfold("lecturer").app.button}
    with pytest.raises(AdlabError, match="moved on"):
        Seat(student.cookie).vote({"place": ["1-accuracy", 1], "choice": "Over 90%"})
    with pytest.raises(AdlabError, match="not in the course"):
        vote(visit("class"), RIGHT)
    lecturer.reloaded().click("Sign out")
    assert "signed out" in lecturer.click("Next step").refusal and list(course().place) == PLACE


def test_a_name_has_one_owner_and_the_lecturer_can_change_it(lecturer, join):
    student = join("Team one")
    assert "taken" in join(" ＴEAM  one").refusal
    vote(student, RIGHT)
    lecturer.open("class", tab="members").set("New name", "Team two")
    assert Seat(student.cookie).state()["name"] == "Team two" and grades()["Right predictions"].tolist() == [1]
    lecturer.click("Yes, delete Team two")
    assert state_of(student.cookie) == {"name": None} and not host().database.rows("SELECT * FROM answers")


def test_a_name_stays_text(lecturer, join):
    name = "=1+<b>1</b>"
    assert "<b>" not in join(name).unfold("device").markup
    assert pd.read_csv(io.BytesIO(csv_bytes(grades())))["Name"].tolist() == [f"'{name}"]
    cell = openpyxl.load_workbook(io.BytesIO(excel_bytes(grades()))).active["A2"]
    assert (cell.value, cell.data_type) == (name, "s")


def test_a_goal_once_met_stays_met_and_a_reset_keeps_the_first_prediction(lecturer, join):
    student = join("One")
    student.open("lessons", lesson="1-accuracy").click("Under 50%").click("Reset").click("Over 90%")
    lecturer.click("Let them try it")
    assert not seen_by(student)["stage"] and vote(student, WRONG)["step"]["stage"]
    stops = json.loads(Seat(student.cookie).threshold({"place": PLACE})["payload"]["fixed"])["stops"]
    errors = [false - true + max(stops["tp"]) for true, false in zip(stops["tp"], stops["fp"], strict=True)]
    for wanted, is_met in ((min, True), (max, False)):
        setting = stops["text"][errors.index(wanted(errors))]
        assert Seat(student.cookie).threshold({"place": PLACE, "setting": setting})["isMet"] == is_met
    assert "1 of 1 has met the goal" in lecturer.run().text
    assert grades().loc[0, ["Goals met", "Step 1.1: first prediction"]].tolist() == [1, "Under 50%"]


def test_a_view_of_bundled_data_can_be_sent_and_a_file_cannot(lecturer, join, hostile_file):
    student = join("One")
    lecturer.open("compare", dataset="wine").click("Send to the room")
    assert Seat(student.cookie).state()["view"].startswith("compare?") and seen_by(student) is None
    lecturer.upload("mine.csv", hostile_file.read_bytes()).click("Send to the room")
    assert "Only bundled data" in lecturer.refusal and "wine" in Seat(student.cookie).state()["view"]


def test_a_closed_room_keeps_its_gradebook_until_the_course_is_deleted(lecturer, join):
    vote(join("One"), RIGHT)
    assert "One" in lecturer.click("Yes, close it").open("class", tab="grades").text
    assert grades()["Right predictions"].tolist() == [1]
    lecturer.open("class", tab="members").unfold("course").click("Yes, delete its members")
    assert "Make a course" in lecturer.text
    assert not host().database.rows("SELECT id FROM members UNION SELECT id FROM answers")


def test_the_classes_figures_equal_those_of_a_run():
    texts = ["0.6", "0.996", "1.3"]
    table = class_thresholds(adlab.run("wisconsin").fit, [Attempt("One", text, False) for text in texts])
    for text, row in zip(texts, table.itertuples(), strict=True):
        result = adlab.run("wisconsin", rule=f"manual:value={text}")
        assert [row.precision, row.test_f1] == pytest.approx([result.validation.precision, result.test.f1])


OWN_LESSON = (BUNDLED / "2-gaussian.toml").read_text("utf-8")


def test_the_grades_stand_when_a_lesson_is_reworded_or_gone(lecturer, join, tmp_path, monkeypatch):
    monkeypatch.setenv("ADLAB_LESSONS", str(tmp_path))
    (path := tmp_path / "own.toml").write_text(OWN_LESSON, "utf-8")
    Room(host().database, 1).move_to(("own", 2))
    Seat(join("One").cookie).vote({"place": ["own", 2], "choice": RIGHT})
    lecturer.run().click("Yes, close it")

    def check_the_grades():
        assert "not graded" not in lecturer.open("class", tab="grades").text
        assert grades().loc[0, ["Right predictions", "own step 2: first prediction"]].tolist() == [1, RIGHT]

    path.write_text(OWN_LESSON.replace(RIGHT, "Right at the top"), "utf-8")
    assert RIGHT not in library.every_step()["own", 2].choices
    check_the_grades()
    monkeypatch.delenv("ADLAB_LESSONS")
    check_the_grades()


BROKEN_LESSON = """
title = "Broken"

[[steps]]
title = "No time"
text = "These rows have no time."
experiment = { steps = "usual-for-time" }
question = "Is the accuracy over one half?"
choices = ["No", "Yes"]
measure = "accuracy"
limits = [0.5]
reveal = "It was $accuracy."
"""


def test_a_vote_on_a_step_that_cannot_run_leaves_a_gradebook_that_names_the_mistake(lecturer, join):
    student = join("One")
    vote(student, RIGHT)
    key = CourseLessons(host().database, 1).add("broken", BROKEN_LESSON)
    Room(host().database, 1).move_to((key, 1))
    Seat(student.cookie).vote({"place": [key, 1], "choice": "Yes"})
    assert "needs a time column" in lecturer.run().text
    assert "needs a time column" in lecturer.open("class", tab="grades").text
    assert "needs a time column" in grades()[f"{key} step 1: not graded"][0]
    assert grades()["Right predictions"].tolist() == [1]


def test_a_vote_after_the_tally_or_the_answer_is_no_prediction(visit, lecturer, join):
    early, late, reader = join("Early"), join("Late"), join("Reader")
    Answers(host().workspace(reader.cookie)).update(*PLACE, {"answer": RIGHT})
    Answers(host().workspace(reader.cookie)).clear(*PLACE)
    vote(early, RIGHT)
    vote(reader, RIGHT)
    lecturer.click("Show the votes")
    vote(late, RIGHT)
    assert grades().set_index("Name")["Right predictions"].to_dict() == {"Early": 1, "Late": 0, "Reader": 0}


def test_the_buttons_keep_their_places(lecturer):
    def steering():
        return [button.label for button in lecturer.app.main.button]

    before = steering()
    assert lecturer.click("Let them try it").widget("Let them try it").disabled
    assert steering() == before


def test_a_round_counts_for_its_own_player_in_its_own_course(lecturer, join):
    store, past, other = Store(host().database), join("Past"), join("Other")
    round_ = store.open_round("First", choose(DATASETS, "blob"), 3)
    scores = np.random.default_rng(0).random((2, len(store.rows(round_).test)))
    students = [Student(host().workspace(each.cookie), host().database) for each in (past, other)]
    areas = [
        store.enter(round_, each.name, each.code, "", its, each.member)[0]
        for each, its in zip(students, scores, strict=True)
    ]
    store.close(round_)
    courses = Courses(host().database)
    courses.rename(students[0].member, "Gone")
    courses.rename(students[1].member, "Past")
    assert grades()["Round 1: public ROC-AUC"].tolist() == [round(area, 4) for area in areas]
    courses.remove(students[0].member)
    assert grades()["Round 1: public ROC-AUC"].tolist() == [round(areas[1], 4)]
    students[1].join(courses.get(courses.create("Section B")).code, "Other")
    assert list(grades(2)) == ["Name", "Student ID", "Right predictions", "Goals met"]


def test_a_member_is_still_one_after_eight_days_but_not_after_removing_their_data(lecturer, join):
    student = join("One")
    host().database.rows("UPDATE visitors SET used = used - 8 * 86400")
    host().remove_expired()
    assert not host().database.rows("SELECT * FROM visitors")
    assert Seat(student.cookie).state()["name"] == "One"
    host().workspace(student.cookie).remove_all()
    assert state_of(student.cookie) == {"name": None}


def test_students_get_their_own_view_of_the_challenge(lecturer, join):
    student = join("One")
    lecturer.open("challenge").unfold("lecturer").click("Send to the room")
    assert Seat(student.cookie).state()["view"] == "class?tab=challenge"
    assert "Passphrase" not in " ".join(field.label for field in student.open("class", tab="challenge").app.text_input)


@pytest.mark.parametrize(("path", "tab"), [("room", "now"), ("challenge", "challenge")])
def test_a_released_path_opens_its_tab_with_its_settings(visit, path, tab):
    page = visit(path, dataset="wine")
    assert (page.page, page.query.get("tab", "now")) == ("class", tab)
    assert page.query["dataset"] == "wine"
