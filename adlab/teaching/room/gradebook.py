"""One row for each student: first predictions, goals met and challenge results."""

from collections.abc import Mapping, Sequence

import pandas as pd

from adlab.teaching.challenge.store import Store
from adlab.teaching.lessons.files import Lesson
from adlab.teaching.room.asked import record
from adlab.teaching.room.store import Member, Rooms
from adlab.teaching.room.work import StepWork, places_with_work
from adlab.workspace import Database

Columns = dict[str, list[object]]


def gradebook(database: Database, room: int, lessons: Mapping[str, Lesson]) -> pd.DataFrame:
    """Only steps and rounds in which someone took part get columns."""
    members, columns = Rooms(database).members(room), Columns()
    for place in places_with_work(database, room):
        its_columns = _of_step(StepWork(database, room, place), members, lessons)
        # Two steps share a number if the lessons were put in another order meanwhile.
        twin = f" ({place[0]})" if its_columns.keys() & columns.keys() else ""
        columns |= {name.replace(":", f"{twin}:", 1): cells for name, cells in its_columns.items()}
    table = pd.DataFrame(columns | _of_rounds(Store(database), room, members), pd.RangeIndex(len(members)))
    totals = {
        "Name": [member.name for member in members],
        "Right predictions": table.filter(regex=": right$").sum(axis=1).astype(int),
        "Goals met": table.filter(regex=": goal met$").sum(axis=1).astype(int),
    }
    return pd.concat([pd.DataFrame(totals), table], axis=1)


def _of_step(work: StepWork, members: Sequence[Member], lessons: Mapping[str, Lesson]) -> Columns:
    asked, predictions, columns = record(work, lessons), work.predictions(), Columns()
    if predictions:
        firsts = [predictions.get(member.id) for member in members]
        columns[f"{asked.title}: first prediction"] = list(firsts)
        if asked.mistake:
            columns[f"{asked.title}: not graded"] = [asked.mistake] * len(members)
        else:
            columns[f"{asked.title}: right"] = [first == asked.right_choice if first else None for first in firsts]
    met = {attempt.name for attempt in work.attempts() if attempt.goal_met}
    if asked.has_goal or met:
        columns[f"{asked.title}: goal met"] = [member.name in met for member in members]
    return columns


def _of_rounds(store: Store, room: int, members: Sequence[Member]) -> Columns:
    columns = Columns()
    for round_ in reversed(store.rounds().values()):
        best = [store.entries_of(round_.id, member.code_digest, room).nlargest(1, "Public") for member in members]
        if any(map(len, best)):
            for board in ("Public", "Private") if round_.closed else ("Public",):
                figures: list[object] = [round(entry[board].iloc[0], 4) if len(entry) else None for entry in best]
                columns[f"Round {round_.id}: {board.lower()} ROC-AUC"] = figures
    return columns
