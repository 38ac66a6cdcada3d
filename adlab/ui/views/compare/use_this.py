"""The button that makes a study's experiment the current one, and opens Threshold."""

from collections.abc import Mapping

import streamlit as st

from adlab.core.wording import count, decimal
from adlab.datasets import Dataset
from adlab.evaluation.rules import RULES
from adlab.experiment.evaluate import evaluate_all
from adlab.experiment.parts import PartName
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment
from adlab.studies.compare import threshold_text
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option
from adlab.ui.widgets import say

HELP = "This makes it your current experiment and opens Threshold. Your browser's Back button undoes it."


def _adopt(experiment: Experiment, part: PartName) -> None:
    state.put(experiment.but(own=[*experiment.own, "compared"]))
    state.go("threshold", **({"show-test-rows": 1} if part == "test" else {}))


def _button(label: str, experiment: Experiment, part: PartName, name: str) -> None:
    widgets.button(label, _adopt, experiment, part, key=f"use-{name}", help=HELP, icon=":material/arrow_forward:")


def in_words(result: Result, part: PartName) -> str:
    opening = (
        f"With seed {result.experiment.seed}, “{RULES.title(result.rule.key)}” gives "
        f"{threshold_text(result)} and flags {len(result.alerts):,} of all {count(len(result.data), 'row')}."
    )
    judged = result.evaluate(result.fit.parts[part].rows)
    if not judged.rows:
        return opening
    return (
        f"{opening} On {count(judged.rows, result.fit.parts[part].noun)}: {judged.tp:,} caught, "
        f"{judged.fn:,} missed and {count(judged.fp, 'false alarm')}. "
        f"F1 is {decimal(judged.f1)} and ROC-AUC is {decimal(judged.roc_auc, 3)}."
    )


def buttons(results: Mapping[str, Result], part: PartName) -> None:
    """Draws a “Use this” button for each result. It adds no figures, because the page shows them already."""
    with st.container(horizontal=True):
        for name, result in results.items():
            _button(f"Use this: {say.literal(name)}", result.experiment, part, name)


def winners(results: Mapping[str, Result], part: PartName) -> None:
    for name, result in results.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            _button(f"Use this: {say.literal(name)}", result.experiment, part, name)
            say.text(in_words(result, part))


def picker(experiments: Mapping[str, Experiment], best: str, data: Dataset, part: PartName) -> None:
    """Lets the visitor pick one experiment of a study, and shows its figures with a “Use this” button.

    A study shows a mean or a sample, so the chosen experiment runs once on the whole data, as Threshold will run it.
    """
    start = best if best in experiments else next(iter(experiments))
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = widgets.select(Option("use", "Go on with", start, options=list(experiments)), width=360)
            [run] = evaluate_all([experiments[name]], data)
            if run.ok:
                _button("Use this", run.experiment, part, "chosen")
        if run.ok:
            say.text(in_words(run.result, part))
        else:
            say.warnings([run.message])
