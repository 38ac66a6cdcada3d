"""Assignments: their dates, each student's own version, and what the work is worth."""

import time
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import adlab
from adlab import AdlabError
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge import task
from adlab.teaching.challenge.store import Store
from adlab.teaching.course.assignments import Assignments, Terms
from adlab.teaching.course.gradebook import Gradebook
from adlab.teaching.course.homework import Homework
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.record import Record
from adlab.teaching.course.store import Courses
from adlab.teaching.room.work import StepWork
from adlab.teaching.student import Student
from adlab.workspace import Host

QUIZ = (Path(__file__).parents[1] / "samples" / "quiz.toml").read_text("utf-8")
FOREST = """
version = 2
title = "Forest"

[[steps]]
kind = "number"
title = "Read it off"
experiment = { dataset = "hypothyroid", detector = "iforest" }
question = "What is the forest's precision?"
measure = "precision"
tolerance = 0.001
goal = { text = "Catch every anomaly.", at_least = { recall = 1 } }
"""
DAY = 86400


class Section:
    """A course in Berlin with two members."""

    def __init__(self, home):
        self.host = Host(home, 7)
        self.database = self.host.database
        self.courses, self.assignments = Courses(self.database), Assignments(self.database)
        self.course = self.courses.get(self.courses.create("Section A", "Europe/Berlin"))
        for seed, name in enumerate(("Ada", "Ben"), 1):
            self.student(name).join(self.course.code, name, f"id-of-{name}")
            self.database.rows("UPDATE members SET seed = ? WHERE name = ?", seed, name)

    def student(self, name):
        return Student(self.host.workspace(name), self.database)

    def assign(self, source=QUIZ, title="Quiz", **terms):
        key = CourseLessons(self.database, 1).add("quiz", source)
        return self.assignments.add_lesson(1, Terms(title, time.time() + DAY, **terms), key)

    def assign_rows(self, has_board, **terms):
        terms = Terms("Rows", time.time() + DAY, **terms)
        return self.assignments.add_round(1, terms, choose(DATASETS, "blob"), 3, has_board)

    def work(self, name, assignment=1):
        return Homework(self.database, self.assignments.of(1)[assignment], self.student(name).member)

    def finish(self, name, choice="It falls", number="0.24", text="Most rows are normal."):
        for step, answer in enumerate((choice, number, text), 1):
            self.work(name).answer(step, answer)

    def enter(self, name, scores, round_=1):
        student = self.student(name)
        return Store(self.database).enter(round_, name, student.code, "", scores, student.member)[0]

    def rows(self, name):
        return Store(self.database).rows(1, self.student(name).member).test

    def make_it_due(self, seconds_ago=0):
        self.assignments.move_due_date(1, time.time() - seconds_ago)

    def column(self, title):
        return Gradebook(self.database, 1).whole()[title].tolist()


@pytest.fixture
def section(tmp_path):
    return Section(tmp_path)


def distance(rows):
    return np.hypot(rows["x"] - rows["x"].median(), rows["y"] - rows["y"].median()).to_numpy()


def private_area(section, scores):
    Store(section.database).close(1)
    rows = Store(section.database).revealed(1)[1]
    is_private = rows["Board"] == "private"
    return round(roc_auc_score(rows[task.LABEL][is_private], scores[is_private]), 4)


@pytest.mark.parametrize(
    ("zone", "on_the_clock", "in_utc"),
    [
        ("Europe/Berlin", "2027-03-27 23:59", "2027-03-27 22:59"),
        ("Europe/Berlin", "2027-03-28 23:59", "2027-03-28 21:59"),  # the clocks went forward that morning
        ("America/New_York", "2027-11-06 23:59", "2027-11-07 03:59"),
        ("America/New_York", "2027-11-07 23:59", "2027-11-08 04:59"),  # and here they went back
        ("Asia/Kathmandu", "2027-01-15 00:00", "2027-01-14 18:15"),
    ],
)
def test_a_due_date_is_on_the_lecturers_clock(section, zone, on_the_clock, in_utc):
    course = section.courses.get(section.courses.create("Elsewhere", zone))
    due = course.seconds(datetime.fromisoformat(on_the_clock))
    assert f"{datetime.fromtimestamp(due, UTC):%Y-%m-%d %H:%M}" == in_utc
    assert course.clock(due) == datetime.fromisoformat(on_the_clock)
    assert course.when(due).endswith(f"at {on_the_clock[-5:]} ({zone} time)")


def test_an_hour_that_the_clock_skips_is_shown_as_the_real_one(section):
    assert "28 March 2027 at 03:30" in section.course.when(section.course.seconds(datetime(2027, 3, 28, 2, 30)))


def test_an_assignment_needs_a_name_of_its_own_a_future_date_and_a_question(section):
    section.assign()
    with pytest.raises(AdlabError, match="with this name already"):
        section.assign()
    with pytest.raises(AdlabError, match="has passed"):
        section.assignments.add_round(1, Terms("Rows", time.time() - 1), choose(DATASETS, "blob"), 3, True)
    with pytest.raises(AdlabError, match="only slides"):
        section.assign('version = 2\ntitle = "S"\n[[steps]]\nkind = "slide"\ntitle = "S"\ntext = "Look."', "Slides")
    assert len(section.assignments.of(1)) == 1
    assert not Store(section.database).rounds()


def test_late_work_is_graded_and_marked_late(section):
    section.assign()
    assert section.column("Quiz: status") == ["Not started", "Not started"]
    section.finish("Ada")
    section.make_it_due()
    assert section.column("Quiz: status") == ["Finished", "Missing"]
    section.work("Ben").answer(1, "It falls")
    assert section.column("Quiz: status") == ["Finished", "1 of 3 answered, late"]
    assert section.column("Quiz: points") == [2, 1]


def test_an_extension_is_for_one_student_and_holds_their_answers_back(section):
    section.assign(holds_answers=True)
    section.make_it_due(60)
    ada = section.work("Ada")
    with pytest.raises(AdlabError, match="must end after"):
        section.assignments.extend(ada.assignment, ada.member, ada.due - 1)
    section.assignments.extend(ada.assignment, ada.member, time.time() + DAY)
    section.finish("Ada")
    section.finish("Ben")
    assert section.column("Quiz: status") == ["Finished", "Finished, late"]
    assert [section.work(name).shows_answers for name in ("Ada", "Ben")] == [False, True]
    assert section.assignments.holds_back("own/quiz")
    section.assignments.extend(ada.assignment, ada.member, None)
    assert section.column("Quiz: status") == ["Finished, late"] * 2
    assert not section.assignments.holds_back("own/quiz")


def test_the_first_answer_stays_and_a_new_file_changes_no_grade(section):
    section.assign()
    section.finish("Ada", "It rises")
    section.finish("Ada", "It falls")
    lessons = CourseLessons(section.database, 1)
    lessons.add("quiz", QUIZ.replace("0.242", "0.5"))
    section.finish("Ben")
    lessons.remove("own/quiz")
    assert section.column("Quiz: points") == [1, 2]
    hardest = Gradebook(section.database, 1).hardest(1)
    assert hardest.iloc[0].tolist() == ["own/quiz step 1: Far from the mean", "1 of 2", "It rises (1)"]


def test_with_own_seeds_a_copied_number_is_wrong(section):
    section.assign(FOREST, has_own_seeds=True)
    ada, ben = (adlab.run("hypothyroid", detector="iforest", seed=seed).validation.precision for seed in (1, 2))
    assert float(section.work("Ben").question(1).right) == pytest.approx(ben)
    for name in ("Ada", "Ben"):
        section.work(name).answer(1, f"{ada:.4f}")
    assert section.column("Quiz: points") == [1, 0]


def test_members_get_different_seeds(section):
    for number in range(5):
        section.student(f"New {number}").join(section.course.code, f"New {number}")
    assert len({member.seed for member in section.courses.members(1)}) > 5


def test_a_goal_that_is_met_after_the_due_date_adds_nothing_to_work_that_was_in_time(section):
    section.assign(FOREST)
    for name in ("Ada", "Ben"):
        section.work(name).answer(1, "0")
    section.work("Ada").meet_goal(1)
    section.make_it_due()
    for name in ("Ada", "Ben"):
        section.work(name).meet_goal(1)
    assert section.column("Quiz: points") == [1, 0]
    assert section.column("Goals met") == [0, 0]


def test_a_written_answer_waits_for_the_lecturers_grade(section):
    section.assign()
    section.finish("Ada")
    assert section.work("Ada").grade_text == "2 of 3 points, 1 not graded yet"
    written, record = section.work("Ada").answers[3], Record(section.database)
    for points in (-0.5, 1.5, float("nan")):
        with pytest.raises(AdlabError, match="between 0 and 1"):
            record.grade(written.id, points, "")
    record.grade(written.id, 0.75, " Give an example. ")
    assert section.work("Ada").grade_text == "2.75 of 3 points"
    assert section.work("Ada").answers[3].marking == "You got 0.75 of 1 point. Give an example."


def test_a_vote_after_the_same_question_as_homework_is_no_prediction(section):
    section.assign()
    ada = section.work("Ada")
    ada.answer(1, "It rises")
    for name in ("Ada", "Ben"):
        StepWork(section.database, 1, ("own/quiz", 1)).vote(section.student(name).member, ada.question(1), "It falls")
    assert section.column("Right predictions") == [0, 1]


def test_with_an_own_order_of_rows_a_copied_file_is_wrong(section):
    section.assign_rows(has_board=False, has_own_seeds=True)
    ada, ben = section.rows("Ada"), section.rows("Ben")
    assert sorted(ada["x"]) == sorted(ben["x"])
    assert ada[task.ROW].tolist() == ben[task.ROW].tolist()
    for name in ("Ada", "Ben"):
        section.enter(name, distance(ada))
    own, copied = section.column("Rows: ROC-AUC")
    assert own == private_area(section, distance(Store(section.database).rows(1).test))
    assert own > 0.9
    assert abs(copied - 0.5) < 0.4


@pytest.mark.parametrize(("has_board", "counted"), [(True, 0), (False, 1)])
def test_a_round_counts_the_best_entry_and_a_file_of_scores_the_last(section, has_board, counted):
    section.assign_rows(has_board)
    entries = [distance(section.rows("Ada")), -distance(section.rows("Ada"))]
    for scores in entries:
        section.enter("Ada", scores)
    assert not section.work("Ada").shows_grade
    section.make_it_due()
    assert section.work("Ada").shows_grade != has_board
    assert section.column("Rows: ROC-AUC")[0] == private_area(section, entries[counted])
    assert section.work("Ada").shows_grade


def test_after_the_due_date_only_a_first_entry_is_taken(section):
    section.assign_rows(has_board=False)
    section.make_it_due(60)
    section.work("Ada").check_entry()
    section.enter("Ada", distance(section.rows("Ada")))
    assert section.column("Rows: status") == ["Finished, late", "Missing"]
    with pytest.raises(AdlabError, match="is final"):
        section.work("Ada").check_entry()


def test_a_closed_round_is_no_longer_left_to_do(section):
    section.assign_rows(has_board=False)
    assert section.work("Ada").is_left_to_do
    Store(section.database).close(1)
    assert not section.work("Ada").is_left_to_do
    assert section.column("Rows: status") == ["Missing", "Missing"]


def test_only_its_members_can_enter_a_courses_round(section):
    section.assign_rows(has_board=True)
    section.student("Cy").join(section.courses.get(section.courses.create("Section B")).code, "Cy")
    for name in ("Cy", "Visitor"):
        with pytest.raises(AdlabError, match="Only the members"):
            section.enter(name, distance(section.rows("Ada")))


def with_all_kinds_of_work(section):
    section.assign()
    section.assign_rows(has_board=True)
    for name in ("Ada", "Ben"):
        section.finish(name, text=f"The words of {name}")
        work = section.work(name)
        work.meet_goal(1)
        section.assignments.extend(work.assignment, work.member, work.due + DAY)
        section.enter(name, distance(section.rows(name)))


def rows_in(section):
    tables = ("members", "answers", "attempts", "extensions", "entries", "players", "name_codes")
    return [section.database.value(f"SELECT count(*) FROM {table}") for table in tables]


def test_a_deleted_member_leaves_nothing_and_the_others_keep_their_grades(section, tmp_path):
    with_all_kinds_of_work(section)
    before, grades = rows_in(section), Gradebook(section.database, 1).whole()
    open_page = section.work("Ada")
    section.courses.remove(open_page.member)
    assert rows_in(section) == [rows / 2 for rows in before]
    assert Gradebook(section.database, 1).whole().equals(grades[1:].reset_index(drop=True))
    on_disk = b"".join(path.read_bytes() for path in tmp_path.glob("workspace.sqlite*"))
    assert b"The words of Ben" in on_disk
    assert b"The words of Ada" not in on_disk
    assert b"id-of-Ada" not in on_disk
    with pytest.raises(AdlabError, match="no longer in this course"):
        open_page.answer(1, "It falls")


def test_a_deleted_course_or_assignment_leaves_nothing(section):
    with_all_kinds_of_work(section)
    open_page = section.work("Ada")
    section.assignments.delete(open_page.assignment)
    with pytest.raises(AdlabError, match="no longer here"):
        open_page.answer(1, "It falls")
    assert rows_in(section) == [2, 0, 0, 0, 2, 2, 2]
    section.courses.delete(1)
    assert not any(rows_in(section))
    assert not section.database.rows("SELECT id FROM rounds UNION SELECT id FROM assignments")


def test_after_eight_days_a_member_has_their_work_and_their_code(section):
    section.assign()
    section.finish("Ada")
    member, code = section.student("Ada").member, section.student("Ada").code
    section.database.rows("UPDATE visitors SET used = used - ?", 8 * DAY)
    section.host.remove_expired()
    assert not section.database.rows("SELECT * FROM visitors")
    assert section.student("Ada").code == code
    section.student("Ada").join(section.course.code, "Ada")
    section.student("Her phone").move_here("Ada", code)
    assert section.student("Her phone").member == member
    assert section.work("Ada").status == "Finished"
