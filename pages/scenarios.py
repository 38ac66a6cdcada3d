from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from adlab.charts import basic
from adlab.charts.timeline import timeline
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment, choose
from adlab.studies import objectives, scenarios
from adlab.studies.compare import contenders
from adlab.studies.objectives import OBJECTIVES
from adlab.studies.windows import windowed
from adlab.ui import runs, state, widgets
from adlab.ui.views import several
from adlab.ui.widgets import say
from adlab.ui.work import ORDINARY, remember

CURRENT = "current"


def judge(base: Experiment, data: Dataset, keys: Sequence[str], detectors: list[str]) -> dict[str, Result]:
    """The first objective is the scenario's own."""
    results = several.results(contenders(base, data, detectors, base.rule), data)
    if not objectives.has_both_classes(first := next(iter(results.values()))) or (
        first.why_no_test and len(first.fit.split.test)
    ):
        say.answer("The test rows do not hold both labelled events and normal rows, so no objective can be measured.")
        return results
    table = several.measured(results, ["roc-auc", *keys])
    say.answer(objectives.against_roc_auc(table, keys[0]))
    widgets.table(objectives.titled(table), "Each detector on each objective")
    say.aside(" ".join(f"{OBJECTIVES.title(key)}: {OBJECTIVES[key].summary}" for key in keys))
    return results


def one_of(results: dict[str, Result]) -> Result:
    usual = "kNN" if "kNN" in results else next(iter(results))
    return results[widgets.kept(st.selectbox, "Show", usual, "scenario-shown", options=list(results), width=240)]


def sequences(detectors: list[str]) -> None:
    titles = {key: DATASETS.title(key) for key in ("sensor-stream", "blood-pressure")} | {
        CURRENT: "The sidebar's dataset"
    }
    own_sequence = state.experiment().file and not state.awaits_file() and state.dataset().time is not None
    with controls:
        key = widgets.kept(
            st.selectbox,
            "Sequence",
            CURRENT if own_sequence else "sensor-stream",
            "sequence",
            options=titles,
            format_func=titles.get,
            width=240,
        )
        width = widgets.kept(st.selectbox, "Window", 32, "window", options=[8, 16, 32, 64, 128, 256], width=100)
    source = state.dataset() if key == CURRENT else runs.dataset(choose(DATASETS, key))
    data = remember(("windows", source.digest, width), lambda: windowed(source, width), "Cutting windows", ORDINARY)
    results = judge(scenarios.sequence(data), data, ["severity", "events", "delay"], detectors)
    with st.container(horizontal=True):
        result, signals = one_of(results), list(source.features.select_dtypes("number"))
        signal = widgets.kept(st.selectbox, "Signal", signals[0], "signal", options=signals, width=240)
    widgets.chart(
        timeline(source.features[signal].iloc[source.order], result),
        "The signal, the scores and the labelled stretches",
        "timeline",
    )
    positions = np.asarray(data.time)
    say.aside(
        f"{source.title}. {source.credit} {source.label_situation}",
        f"Here a row is a window of {width} samples, and windows start {positions[1] - positions[0]} apart. "
        "The first third "
        "trains and the last half tests; no window crosses from one part to the next."
        + (source.severity is None)
        * " This data states no severity, so a longer event counts as more severe.",
    )


def quality_control(detectors: list[str]) -> None:
    base = scenarios.QUALITY_CONTROL
    data = runs.dataset(choose(DATASETS, base.dataset))
    results = judge(base, data, ["causes"], detectors)
    covered = pd.DataFrame({name: objectives.cause_curve(result)[:100] for name, result in results.items()})
    covered.index = pd.RangeIndex(1, 101, name="Records reviewed, from the top")
    figure = basic.curves(
        {name: (covered.index, covered[name]) for name in covered}, str(covered.index.name), "Root causes found"
    )
    widgets.chart(figure, "Root causes among the top records", "causes", covered.reset_index())
    sizes = pd.Series(data.causes)[data.labels == 1].value_counts()
    say.aside(
        f"{data.credit} {len(data):,} patient records are checked as one batch, without labels. The errors: "
        + ", ".join(f"{cause} ({size})" for cause, size in sizes.items())
        + ". Fixing a cause mends all of its records, so a second example adds little."
    )


def fraud(detectors: list[str]) -> None:
    data = runs.dataset(choose(DATASETS, scenarios.FRAUD.dataset))
    results = judge(scenarios.FRAUD, data, ["risk", "drift", "disguise", "latency"], detectors)
    result = one_of(results)
    over_time = runs.of_fit(result, "over time", lambda: scenarios.false_alarms_over_time(result), "Refitting")
    disguised = runs.of_fit(
        result, "disguise", lambda: scenarios.recall_in_disguise(result), "Disguising fraud"
    ).to_frame("Recall")
    risk, (left, middle, right), shares = scenarios.calibration(result), st.columns(3), {"tickformat": ".0%"}
    with left:
        widgets.chart(
            basic.lines(over_time, "False alarm rate", yaxis=shares),
            "False alarms over time",
            "drift",
            over_time.reset_index(),
        )
    with middle:
        widgets.chart(
            basic.lines(disguised, "Recall", xaxis=shares, yaxis=shares),
            "Recall in disguise",
            "disguise",
            disguised.reset_index(),
        )
    with right:
        lines = {"Measured": (risk["Stated risk"], risk["Share that was fraud"]), "Ideal": ([0, 1], [0, 1])}
        figure = basic.curves(lines, "Stated risk", "Share that was fraud", dots=True, xaxis=shares, yaxis=shares)
        widgets.chart(figure, "Stated risk against what happened", "risk", risk)
    say.aside(
        f"{data.credit} Fraud is a payment that would be ordinary at another kind of shop. From day 60, "
        "people travel and "
        "spend more. The first 30 days train, and the next 24 calibrate the risk, "
        "which the drift then puts out of date."
    )


say.heading("Scenarios", "Does the job's own objective pick another detector than ROC-AUC?")
views = {
    "Sequences, by severity": sequences,
    "Medical quality control, by diversity": quality_control,
    "Fraud, by risk and robustness": fraud,
}
view = views[widgets.switch("Scenario", list(views), "scenario")]
controls = st.container(horizontal=True)
with controls:
    chosen = widgets.detectors(scenarios.DETECTORS, "scenario-detectors")
view(chosen)
