"""One row for each student: first predictions, goals met and challenge results."""

from collections.abc import Mapping

import pandas as pd

from adlab.teaching.challenge.store import Store
from adlab.teaching.lessons.files import Lesson
from adlab.teaching.lessons.step_run import StepRun
from adlab.teaching.room.store import Rooms
from adlab.teaching.room.work import StepWork
from adlab.workspace import Database


def gradebook(database: Database, room: int, lessons: Mapping[str, Lesson]) -> pd.DataFrame:
    """Only steps and rounds in which someone took part get columns."""
    members = Rooms(database).members(room)
    columns: dict[str, list[object]] = {}
    for place, (key, lesson) in enumerate(lessons.items(), 1):
        for number, step in enumerate(lesson.steps, 1):
            work, title = StepWork(database, room, (key, number)), f"Step {place}.{number}"
            firsts = [next(iter(work.votes_of(member).values()), None) for member in members]
            if any(firsts):
                right = step.right_choice(StepRun(step).facts())
                columns[f"{title}: first prediction"] = list(firsts)
                columns[f"{title}: right"] = [first == right if first else None for first in firsts]
            if step.goal and (any(firsts) or work.attempts()):
                met = {attempt.name for attempt in work.attempts() if attempt.goal_met}
                columns[f"{title}: goal met"] = [member.name in met for member in members]
    store = Store(database)
    for round_ in reversed(store.rounds().values()):
        best = [store.entries_of(round_.id, member.code_digest).nlargest(1, "Public") for member in members]
        if any(map(len, best)):
            for board in ("Public", "Private") if round_.closed else ("Public",):
                figures: list[object] = [round(entry[board].iloc[0], 4) if len(entry) else None for entry in best]
                columns[f"Round {round_.id}: {board.lower()} ROC-AUC"] = figures
    table = pd.DataFrame(columns, pd.RangeIndex(len(members)))
    totals = {
        "Name": [member.name for member in members],
        "Right predictions": table.filter(like=": right").sum(axis=1).astype(int),
        "Goals met": table.filter(like=": goal met").sum(axis=1).astype(int),
    }
    return pd.concat([pd.DataFrame(totals), table], axis=1)
