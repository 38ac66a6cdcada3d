"""The parts shared by the views that compare detectors. If one detector fails, it says why, and the others finish."""

from collections.abc import Mapping, Sequence

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import decimal, listing
from adlab.datasets import Dataset
from adlab.experiment.evaluate import evaluate_all
from adlab.experiment.fit import Prepared
from adlab.experiment.parts import PartName
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.studies import compare, objectives
from adlab.studies.trials import is_supervised
from adlab.ui import widgets
from adlab.ui.state.settings import Flag, Options
from adlab.ui.widgets import say

DETECTORS = Options(
    "detectors",
    "Detectors",
    options={key: title for key, title in widgets.detector_titles(with_rules=False).items() if not is_supervised(key)},
)
CHECK = Flag("test", "Check on the test rows")
NOTHING_TO_CHOOSE_ON = "Naming the best needs labelled anomalies and normal rows among the validation rows."


def choose_part(prepared: Prepared) -> PartName:
    """Draws the switch to the test rows, if they have labels, and gives the part whose figures are shown.

    What a page names best always comes from the validation rows.
    """
    if prepared.parts.test.has_labels and widgets.toggle(
        CHECK, help="This shows the test figures. It never changes what is named best."
    ):
        return "test"
    return "validation"


def footing(results: Mapping[str, Result]) -> str:
    """Gives a warning if the rivals' thresholds are chosen in different ways, and otherwise an empty text."""
    return compare.unequal_footing({name: result.experiment for name, result in compare.ranked(results).items()})


def report_test(metric: str, figures: Mapping[str, float | None], decimals: int = 3) -> None:
    each = [f"{decimal(None if pd.isna(value) else value, decimals)} for {name}" for name, value in figures.items()]
    say.text(f"On the test rows, which are shown below, {metric} is {listing(each, 20)}.")


def results(experiments: Mapping[str, Experiment], data: Dataset) -> dict[str, Result]:
    runs = dict(zip(experiments, evaluate_all(list(experiments.values()), data), strict=True))
    reasons = dict.fromkeys(run.message for run in runs.values() if not run.ok)
    finished = {name: run.result for name, run in runs.items() if run.ok}
    if not finished:
        raise AdlabError(" ".join(reasons))
    say.warnings(reasons)
    return finished


def objective_table(results: Mapping[str, Result], keys: Sequence[str], part: PartName) -> None:
    first = next(iter(results.values()))
    if objectives.has_both_classes(first, part):
        table = objectives.measure(results, ["roc-auc", *keys], part)
        widgets.table(objectives.titled(table), "Each detector on each objective")
        arrow = " ↓ means that lower is better." * any(objectives.OBJECTIVES[key].lower_is_better for key in keys)
        say.aside(f"The table shows the {first.fit.parts[part].noun}s.{arrow}")
    else:
        say.text(
            f"The {first.fit.parts[part].noun}s do not hold both labelled anomalies and normal rows, "
            "so no objective can be measured."
        )
