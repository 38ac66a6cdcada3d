"""A reviewer's marks and comments.

The experiment holds them by row. The workspace holds them by record, whose number stays the same however the file is
read. Comments would make the address long, so the experiment on screen has none: `commented` adds them for downloads.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import pandas as pd
import streamlit as st

from adlab.choosing import marking
from adlab.core.errors import AdlabError
from adlab.datasets.words import Words
from adlab.experiment.evaluate import evaluate
from adlab.experiment.result import Result
from adlab.experiment.value import LONGEST_COMMENT, Experiment, Mark
from adlab.ui.state import current, wording
from adlab.ui.state.visitor import workspace

T = TypeVar("T")
_AWAITED = "awaited comments"


def _place(experiment: Experiment) -> tuple[str, str]:
    """Gives the two keys under which the workspace keeps this experiment's marks.

    The first names the data. The second is the sheet of a file, or the settings of a generated table.
    """
    part = current.uninformed_data_of(experiment).sheet if experiment.file else str(experiment.dataset)
    return current.subject_of(experiment), part


def _by_record(experiment: Experiment, by_row: Mapping[int, T]) -> dict[int, T]:
    records = current.uninformed_data_of(experiment).record_numbers
    return {int(records[row]): value for row, value in by_row.items() if row < len(records)}


def _by_row(experiment: Experiment, by_record: Mapping[int, T]) -> dict[int, T]:
    rows = current.uninformed_data_of(experiment).record_numbers.get_indexer(list(by_record))
    return {int(row): value for row, value in zip(rows, by_record.values(), strict=True) if row >= 0}


def _save(experiment: Experiment, marks: Mapping[int, Mark | None]) -> None:
    workspace().set_marks(*_place(experiment), _by_record(experiment, marks))


def keep(experiment: Experiment) -> None:
    """Saves the experiment's marks in the workspace. Call it before other rows are shown.

    Marks that came with a link become the visitor's too.
    """
    _save(experiment, experiment.marks)
    # If this way of reading leaves a record out, its mark stays in use, in case the record comes back.
    used: dict[int, Mark | None] = dict.fromkeys(last_used(experiment))
    used.update(experiment.knowledge.marks)
    workspace().set_used_marks(*_place(experiment), _by_record(experiment, used))


def restored(experiment: Experiment) -> Experiment:
    """Gives the experiment with the marks that the visitor has made on its records."""
    return experiment.but(marks=_by_row(experiment, workspace().marks(*_place(experiment))))


def last_used(experiment: Experiment) -> dict[int, Mark]:
    """The marks that were in use when the visitor last left these records, by this experiment's rows."""
    return _by_row(experiment, workspace().used_marks(*_place(experiment)))


def with_last_used(experiment: Experiment) -> Experiment:
    """Gives the experiment with the marks that were last in use on its records.

    Call it when the rows have just changed, because the experiment's own used marks would then point at other records.
    """
    return experiment.but(knowledge=experiment.knowledge.but(marks=last_used(experiment)))


def mark(row: int, verdict: Mark | None) -> None:
    """Marks a row, in the experiment and in the workspace. None takes the mark back."""
    _save(current.experiment(), {row: verdict})
    marks = current.experiment().marks | {row: verdict}
    current.change(marks={row: mark for row, mark in marks.items() if mark})


def undo() -> None:
    if marks := current.experiment().marks:
        mark(next(reversed(marks)), None)


def elsewhere() -> dict[int, Mark]:
    """Gives the saved marks that the URL lacks, because they were made in another tab or before Back was pressed."""
    experiment = current.experiment()
    return {row: mark for row, mark in restored(experiment).marks.items() if row not in experiment.marks}


def comments() -> dict[int, str]:
    experiment = current.experiment()
    return _by_row(experiment, workspace().comments(*_place(experiment)))


def comment(row: int, text: str) -> None:
    if len(text) > LONGEST_COMMENT:
        raise AdlabError(f"A comment may have at most {LONGEST_COMMENT} characters, and this one has {len(text):,}.")
    _save_comments(current.experiment(), {row: text.strip()})


def _save_comments(experiment: Experiment, by_row: Mapping[int, str]) -> None:
    workspace().set_comments(*_place(experiment), _by_record(experiment, by_row))


def commented_experiment() -> Experiment:
    experiment = current.experiment()
    if current.awaits_file():
        return experiment.but(comments=_awaited_comments(experiment))
    return experiment if current.dataset_if_any() is None else experiment.but(comments=comments())


def commented(result: Result) -> Result:
    return replace(result, experiment=result.experiment.but(comments=comments()))


def take_comments(experiment: Experiment) -> None:
    """Stores the comments of a saved experiment in the workspace.

    If its file is missing, their records are not known yet, so they wait for the upload.
    """
    if not experiment.comments:
        return
    if experiment.file and not workspace().has_file(experiment.file.digest):
        workspace().put(_AWAITED, {"file": experiment.file.model_dump_json(), "comments": experiment.comments})
    else:
        _save_comments(experiment, experiment.comments)


def _awaited_comments(experiment: Experiment) -> dict[int, str]:
    awaited = workspace().get(_AWAITED)
    if not (awaited and experiment.file and awaited["file"] == experiment.file.model_dump_json()):
        return {}
    return {int(row): text for row, text in awaited["comments"].items()}


def take_awaited_comments(experiment: Experiment) -> None:
    """Stores the comments that waited for the file of a saved experiment, now that it has arrived."""
    if awaited := _awaited_comments(experiment):
        _save_comments(experiment, awaited)
        workspace().put(_AWAITED, None)


@dataclass(frozen=True)
class Use:
    """What “Use my marks” did, in order to arrive at this experiment."""

    experiment: Experiment
    words: Words
    sentences: list[str]
    counts: pd.DataFrame


def use() -> None:
    before, words = current.result(), wording.words()
    new = marking.with_marks_in_use(before)
    after = evaluate(new, current.data_of(new)).result
    current.put(new)
    st.session_state.use_of_marks = Use(
        new, words, marking.what_marks_did(before, after, words), marking.before_and_after(before, after, words)
    )


def latest_use() -> Use | None:
    """Gives what “Use my marks” last did, or None if the experiment or the wording has changed since then."""
    latest = st.session_state.get("use_of_marks")
    return latest if latest and (latest.experiment, latest.words) == (current.experiment(), wording.words()) else None
