"""A reviewer's marks and comments.

The experiment holds them by row, and the workspace by record, which no way of reading moves. Comments would make the
address long, so the experiment on screen has none: `commented` adds them to what leaves the page.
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
    """The data, and the sheet of a file or the settings of a generated table."""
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
    """Before other rows are shown. Marks that came with a link become the visitor's too."""
    _save(experiment, experiment.marks)
    # A record that this way of reading leaves out stays in use, for when it is back.
    used: dict[int, Mark | None] = dict.fromkeys(last_used(experiment))
    used.update(experiment.knowledge.marks)
    workspace().set_used_marks(*_place(experiment), _by_record(experiment, used))


def restored(experiment: Experiment) -> Experiment:
    """With the marks that the visitor has made on these records."""
    return experiment.but(marks=_by_row(experiment, workspace().marks(*_place(experiment))))


def last_used(experiment: Experiment) -> dict[int, Mark]:
    """The marks that were in use when the visitor last left these records, by this experiment's rows."""
    return _by_row(experiment, workspace().used_marks(*_place(experiment)))


def with_last_used(experiment: Experiment) -> Experiment:
    """For an experiment whose rows have just changed, so that its own used marks would point at other records."""
    return experiment.but(knowledge=experiment.knowledge.but(marks=last_used(experiment)))


def mark(row: int, verdict: Mark | None) -> None:
    """None takes the mark back."""
    _save(current.experiment(), {row: verdict})
    marks = current.experiment().marks | {row: verdict}
    current.change(marks={row: mark for row, mark in marks.items() if mark})


def undo() -> None:
    if marks := current.experiment().marks:
        mark(next(reversed(marks)), None)


def elsewhere() -> dict[int, Mark]:
    """Marks that the URL lacks, as they were made in another tab or before Back was pressed."""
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
    """From a saved experiment. Without its file their records are not known, so they wait for the upload."""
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
    """Once the file of a saved experiment has arrived."""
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
    """Only for as long as nothing else has changed."""
    latest = st.session_state.get("use_of_marks")
    return latest if latest and (latest.experiment, latest.words) == (current.experiment(), wording.words()) else None
