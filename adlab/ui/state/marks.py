"""A reviewer's marks. The experiment holds them by row; the workspace by record, which no way of reading moves."""

from collections.abc import Mapping

from adlab.experiment.value import Experiment, Mark
from adlab.ui.state import current
from adlab.ui.state.visitor import workspace


def _place(experiment: Experiment) -> tuple[str, str]:
    """The data, and the sheet of a file or the settings of a generated table."""
    part = current.data_of(experiment).sheet if experiment.file else str(experiment.dataset)
    return current.subject_of(experiment), part


def _save(experiment: Experiment, marks: Mapping[int, Mark | None]) -> None:
    records = current.data_of(experiment).record_numbers
    by_record = {int(records[row]): mark for row, mark in marks.items() if row < len(records)}
    workspace().set_marks(*_place(experiment), by_record)


def keep(experiment: Experiment) -> None:
    """Before other rows are shown. Marks that came with a link become the visitor's too."""
    if experiment.marks:
        _save(experiment, experiment.marks)


def restored(experiment: Experiment) -> Experiment:
    """With the marks that the visitor has made on these records."""
    by_record = workspace().marks(*_place(experiment))
    rows = current.data_of(experiment).record_numbers.get_indexer(list(by_record))
    return experiment.but(
        marks={int(row): mark for row, mark in zip(rows, by_record.values(), strict=True) if row >= 0}
    )


def mark(row: int, verdict: Mark) -> None:
    _save(current.experiment(), {row: verdict})
    current.change(marks=current.experiment().marks | {row: verdict})


def undo() -> None:
    marks = dict(current.experiment().marks)
    if marks:
        row, _ = marks.popitem()
        _save(current.experiment(), {row: None})
        current.change(marks=marks)


def elsewhere() -> dict[int, Mark]:
    """Marks that the URL lacks, as they were made in another tab or before Back was pressed."""
    experiment = current.experiment()
    return {row: mark for row, mark in restored(experiment).marks.items() if row not in experiment.marks}
