from collections.abc import Sequence

import streamlit as st

from adlab.charts import basic
from adlab.charts.style import SHARES
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import dataset
from adlab.experiment.parts import PartName
from adlab.experiment.queue import queue_for
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment, choose
from adlab.studies import scenarios
from adlab.studies.compare import contenders
from adlab.studies.objectives import OBJECTIVES, has_both_classes, measure, winners
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option
from adlab.ui.views.compare import comparing, use_this
from adlab.ui.widgets import say

CURRENT = "current"
SCENARIO = Option(
    "view",
    "Scenario",
    options={
        "sequences": "Sequences, by severity",
        "quality": "Medical quality control, by diversity",
        "fraud": "Fraud, by risk and robustness",
    },
)
COMPARED = comparing.DETECTORS.but(default=scenarios.DETECTORS)
EXAMPLES = {key: DATASETS.title(key) for key in ("sensor-stream", "water-flow", "blood-pressure")}
SEQUENCE = Option("sequence", "Sequence", options=EXAMPLES | {CURRENT: "The sidebar's dataset"})
WINDOW = Option("window", "Longest window", 24, options=[6, 24, 96])
SHOWN = Option("shown", "Show", "kNN")


def judge(
    base: Experiment, data: Dataset, keys: Sequence[str], detectors: list[str]
) -> tuple[dict[str, Result], PartName]:
    """The first objective is the scenario's own."""
    results = comparing.results(contenders(base, data, detectors, base.rule), data)
    with heading_row:
        part = comparing.choose_part(next(iter(results.values())).fit.prepared)
    comparing.objective_table(results, keys[0], keys, part)
    say.aside(" ".join(f"{OBJECTIVES.title(key)}: {OBJECTIVES[key].summary}" for key in keys))
    return results, part


def offer_winners(results: dict[str, Result], key: str, part: PartName) -> None:
    """Those that the scenario's own objective and ROC-AUC pick."""
    if not has_both_classes(next(iter(results.values())), "validation"):
        use_this.buttons(results, part)
        return
    table = measure(results, [key, "roc-auc"], "validation")
    use_this.winners({name: results[name] for name in [*winners(table, key), *winners(table, "roc-auc")]}, part)


def one_of(results: dict[str, Result]) -> Result:
    return results[widgets.select(SHOWN.but(options=list(results)), width=240)]


def sequences(detectors: list[str]) -> None:
    own = state.dataset_if_any() if state.experiment().file else None
    with controls:
        key = widgets.select(SEQUENCE.but(default=CURRENT) if own and own.is_series else SEQUENCE, width=240)
        longest = widgets.select(WINDOW, width=150)
    choice = state.experiment().dataset if key == CURRENT else choose(DATASETS, key)
    data = state.dataset() if key == CURRENT else dataset(choose(DATASETS, key))
    keys = ["events", "delay"] if data.severity is None else ["severity", "events", "delay"]
    results, part = judge(scenarios.sequence(data, choice, longest), data, keys, detectors)
    offer_winners(results, keys[0], part)
    say.aside(
        f"{data.title}. {data.credit} {data.label_situation}",
        "Each row is seen with trailing windows. "
        "The first third of the rows is used for training, and the last half for testing. "
        "“Use this” opens the timeline.",
    )


def quality_control(detectors: list[str]) -> None:
    data = dataset(choose(DATASETS, scenarios.QUALITY_CONTROL.dataset))
    results, part = judge(scenarios.QUALITY_CONTROL, data, ["causes"], detectors)
    offer_winners(results, "causes", part)
    found = scenarios.causes_found(results)
    curves = {name: (found.index, found[name]) for name in found}
    figure = basic.curves(curves, str(found.index.name), "Root causes found")
    widgets.chart(figure, "Root causes among the top records", "causes", found.reset_index())
    errors = ", ".join(f"{cause} ({size})" for cause, size in scenarios.cause_sizes(data).items())
    say.aside(
        f"{data.credit} {len(data):,} patient records are checked as one batch, without labels. The errors: {errors}. "
        "When a cause is fixed, all of its records are corrected. So a second example of it adds little."
    )


def fraud(detectors: list[str]) -> None:
    data = dataset(choose(DATASETS, scenarios.FRAUD.dataset))
    results, part = judge(scenarios.FRAUD, data, ["risk", "drift", "disguise", "latency"], detectors)
    offer_winners(results, "risk", part)
    result = one_of(results)
    queue = queue_for([result.experiment], data)
    over_time = remember(scenarios.false_alarms_over_time, result, part, title="Refitting", queue=queue)
    disguised = remember(scenarios.recall_in_disguise, result, part, title="Disguising fraud", queue=queue)
    risk = scenarios.calibration(result, part)

    left, middle, right = st.columns(3)
    with left:
        figure = basic.lines(over_time, "False alarm rate", yaxis=SHARES)
        widgets.chart(figure, "False alarms over time", "drift", over_time.reset_index())
    with middle:
        figure = basic.lines(disguised, "Recall", xaxis=SHARES, yaxis=SHARES)
        widgets.chart(figure, "Recall in disguise", "disguise", disguised.reset_index())
    with right:
        lines = {"Measured": (risk["Stated risk"], risk["Share that was fraud"]), "Ideal": ([0, 1], [0, 1])}
        figure = basic.curves(lines, "Stated risk", "Share that was fraud", dots=True, xaxis=SHARES, yaxis=SHARES)
        widgets.chart(figure, "The stated risk, compared with what happened", "risk", risk)
    say.aside(
        f"{data.credit} Fraud is a payment that would be ordinary at another kind of shop. The first 30 days are "
        f"used for training, and the next 24 for validation and to calibrate the risk. "
        f"From day 60, people travel and spend more. "
        "Check on the test rows to see how this change makes the stated risk wrong."
    )


say.heading("Scenarios", "Does the best detector change when the goal of the job changes?")
views = {"sequences": sequences, "quality": quality_control, "fraud": fraud}
heading_row = st.container(horizontal=True, vertical_alignment="center")
with heading_row:
    view = views[widgets.tabs(SCENARIO)]
controls = st.container(horizontal=True)
with controls:
    chosen = widgets.multiselect(COMPARED)
view(chosen)
