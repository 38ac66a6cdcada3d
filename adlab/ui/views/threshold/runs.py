"""Several runs on the Threshold page: the result for each."""

from adlab.core.spreadsheet import csv_bytes
from adlab.experiment.by_run import titled_runs
from adlab.experiment.result import Result
from adlab.ui import widgets
from adlab.ui.state import wording
from adlab.ui.state.settings import PLAIN, Flag
from adlab.ui.widgets import say

WITH_TEST = Flag("test-runs", "Also judge the held-out test rows")


def show(result: Result) -> None:
    if result.data.runs is None or not (fold := widgets.folded("The result for each run", "runs")).open:
        return
    with fold:
        can_check = result.fit.parts.test.has_labels and not PLAIN.value
        table = titled_runs(result, with_test=can_check and widgets.toggle(WITH_TEST), words=wording.words())
        widgets.table(table, "The result for each run", None)
        widgets.download("This table", lambda: csv_bytes(table), "runs.csv")
        if "Recall" in table:
            say.aside("The shares leave out the rows that trained the detector.")
