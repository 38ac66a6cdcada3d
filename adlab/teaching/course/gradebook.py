"""A course's grades as tables. They are made from the record alone, and never from a lesson's file."""

from collections import Counter, defaultdict
from functools import cached_property

import pandas as pd

from adlab.teaching.challenge.store import Store
from adlab.teaching.course.assignments import Assignment, Assignments
from adlab.teaching.course.homework import Homework
from adlab.teaching.course.record import IN_CLASS, Answer, MetGoal, Record
from adlab.teaching.course.store import Courses, Place
from adlab.teaching.lessons.files import BUNDLED
from adlab.workspace import Database

Columns = dict[str, list[object]]
IN_CLASS_TITLE = "In class or alone"


def step_title(place: Place) -> str:
    key, number = place
    is_bundled = (BUNDLED / f"{key}.toml").is_file()
    return f"Step {key.split('-')[0]}.{number}" if is_bundled else f"{key} step {number}"


def grade_title(assignment: Assignment) -> str:
    return f"{assignment.title}: {'ROC-AUC' if assignment.round else 'points'}"


class Gradebook:
    def __init__(self, database: Database, course: int) -> None:
        self._database, self.course = database, Courses(database).get(course)
        self.members = Courses(database).members(course)
        self.assignments = Assignments(database).of(course)

    @cached_property
    def answers(self) -> list[Answer]:
        return Record(self._database).answers(self.course.id)

    def homework(self, assignment: Assignment) -> list[Homework]:
        return [Homework(self._database, assignment, member) for member in self.members]

    def totals(self) -> pd.DataFrame:
        """A row for each member: their work in class, each assignment, and each round that is no assignment."""
        points: defaultdict[int, float] = defaultdict(float)
        for answer in self._predictions():
            points[answer.member] += answer.points or 0
        goals = Counter(goal.member for goal in self._goals_in_class())
        columns: Columns = {
            "Name": [member.name for member in self.members],
            "Student ID": [member.student_id for member in self.members],
            "Right predictions": [points[member.id] for member in self.members],
            "Goals met": [goals[member.id] for member in self.members],
        }
        for assignment in self.assignments.values():
            work = self.homework(assignment)
            columns[grade_title(assignment)] = [_or_missing(each.grade) for each in work]
            columns[f"{assignment.title}: status"] = [each.status for each in work]
        return pd.DataFrame(columns | self._of_rounds())

    def whole(self) -> pd.DataFrame:
        """The totals, and columns for each step that someone has answered in the room or alone."""
        first: defaultdict[Place, dict[int, Answer]] = defaultdict(dict)
        for answer in self._predictions():
            first[answer.place][answer.member] = answer
        met = {(goal.place, goal.member) for goal in self._goals_in_class()}
        columns = Columns()
        for place in sorted(first.keys() | {place for place, _ in met}):
            title, questions = step_title(place), [answer.question for answer in first[place].values()]
            theirs = [first[place].get(member.id) for member in self.members]
            if questions:
                columns[f"{title}: first prediction"] = [answer and answer.text for answer in theirs]
                columns[f"{title}: right"] = [answer and _is_right(answer) for answer in theirs]
            if any(question.mistake for question in questions):
                columns[f"{title}: not graded"] = [answer and answer.question.mistake for answer in theirs]
            if not questions or any(question.goal for question in questions):
                columns[f"{title}: goal met"] = [(place, member.id) in met for member in self.members]
        return pd.concat([self.totals(), pd.DataFrame(columns, pd.RangeIndex(len(self.members)))], axis=1)

    def every_answer(self) -> pd.DataFrame:
        """A row for each answer, with the question as it was asked."""
        members = {member.id: member for member in self.members}
        rows = [
            {
                "Name": members[answer.member].name,
                "Student ID": members[answer.member].student_id,
                "Part": self.part_of(answer),
                "Done": answer.setting,
                "Step": step_title(answer.place),
                "Question": answer.question.wording,
                "Answer": answer.text,
                "Right answer": answer.question.right,
                "Points": _or_missing(answer.points),
                "Counts": answer.counts,
                "Comment": answer.comment or answer.question.mistake,
                f"Time ({self.course.zone})": answer.at and f"{self.course.clock(answer.at):%Y-%m-%d %H:%M:%S}",
            }
            for answer in self.answers
        ]
        return pd.DataFrame(rows)

    def part_of(self, answer: Answer) -> str:
        return self.assignments[answer.assignment].title if answer.assignment else IN_CLASS_TITLE

    def hardest(self, assignment: int) -> pd.DataFrame:
        """A row for each question. The one with the fewest right answers comes first."""
        by_step: defaultdict[Place, list[Answer]] = defaultdict(list)
        for answer in self.answers:
            if answer.assignment == assignment and answer.counts and answer.points is not None:
                by_step[answer.place].append(answer)
        rows = []
        for place, answers in sorted(by_step.items(), key=lambda item: _share_right(item[1])):
            wrong = Counter(each.text for each in answers if each.points == 0 and each.question.kind != "text")
            commonest = "".join(f"{text} ({times})" for text, times in wrong.most_common(1))
            right = f"{sum(each.points == 1 for each in answers)} of {len(answers)}"
            rows.append([f"{step_title(place)}: {answers[0].question.title}", right, commonest])
        return pd.DataFrame(rows, columns=["Question", "Right answers", "Most common wrong answer"])

    def _predictions(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.assignment == IN_CLASS and answer.counts]

    def _goals_in_class(self) -> list[MetGoal]:
        return [goal for goal in Record(self._database).goals(self.course.id) if goal.assignment == IN_CLASS]

    def _of_rounds(self) -> Columns:
        store, columns = Store(self._database), Columns()
        assigned = {assignment.round for assignment in self.assignments.values()}
        for round_ in reversed(store.rounds().values()):
            if round_.id in assigned or round_.course not in (None, self.course.id):
                continue
            theirs = [store.entries_by(member.id, round_.id) for member in self.members]
            best = [max(entries, key=lambda entry: entry.public, default=None) for entries in theirs]
            if not any(best):
                continue
            for board in ("public", "private") if round_.closed else ("public",):
                figures = [entry and round(getattr(entry, board), 4) for entry in best]
                columns[f"Round {round_.id}: {board} ROC-AUC"] = list(map(_or_missing, figures))
        return columns


def _or_missing(figure: float | None) -> float:
    """Turns None into NaN, so that a column without any figure is still one of numbers."""
    return float("nan") if figure is None else figure


def _is_right(answer: Answer) -> bool | None:
    return None if answer.points is None else answer.points == 1


def _share_right(answers: list[Answer]) -> float:
    return sum(answer.points or 0 for answer in answers) / len(answers)
