"""Three jobs, each with its own goal. A scenario opens on its story, what its goal changes, and a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from adlab.charts import basic
from adlab.charts.style import SHARES
from adlab.core.arrays import sample_rows
from adlab.core.wording import count
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import dataset
from adlab.experiment.parts import PartName
from adlab.experiment.queue import queue_for
from adlab.experiment.result import Result
from adlab.experiment.value import Experiment, choose
from adlab.studies import scenarios
from adlab.studies.compare import contenders
from adlab.studies.objectives import OBJECTIVES, TOP, has_both_classes, measure, winners
from adlab.ui import state, widgets
from adlab.ui.state.settings import Option
from adlab.ui.views.compare import comparing, use_this
from adlab.ui.widgets import say

Results = dict[str, Result]
CURRENT = "current"
MOST_DOTS = 3000
SCENARIO = Option(
    "scenario",
    "Scenario",
    options={"sequences": "Events in a series", "quality": "Errors in patient records", "fraud": "Card fraud"},
)
COMPARED = comparing.DETECTORS.but(default=scenarios.DETECTORS)
SERIES_STORIES = {
    "sensor-stream": "A car's sensors record a drive, with events from a rough road to a skid.",
    "water-flow": "A water company reads a meter every hour, and looks for leaks and closed valves.",
    "blood-pressure": "A monitor follows one patient's blood pressure.",
}
SEQUENCE = Option(
    "sequence",
    "Series",
    options={key: DATASETS.title(key) for key in SERIES_STORIES} | {CURRENT: "Your current dataset"},
)
WINDOW = Option("window", "Longest window, in rows", 24, options=[6, 24, 96])
SHOWN = Option("shown", "Detector in the pictures", "kNN")


@dataclass(frozen=True)
class Scenario:
    """One job, with its story, its data, its experiment and its picture.

    `goals` are keys of objectives, and the first is the job's own. `form` is the number format of that goal's bars.
    """

    story: str
    experiment: Experiment
    data: Dataset
    goals: Sequence[str]
    form: str
    picture: Callable[[Results, PartName], None]
    method: str


def _sequence() -> Option:
    own = state.dataset_if_any() if state.experiment().file else None
    return SEQUENCE.but(default=CURRENT) if own and own.is_series else SEQUENCE


def uses_current_data() -> bool:
    return SCENARIO.value == "sequences" and _sequence().value == CURRENT


def _series() -> Scenario:
    key = _sequence().value
    choice = state.experiment().dataset if key == CURRENT else choose(DATASETS, key)
    data = state.dataset() if key == CURRENT else dataset(choose(DATASETS, key))
    story = SERIES_STORIES.get(key, f"In “{data.title}”, an anomaly is an event that can last for many rows.")
    if data.severity is None:
        goals, form, aim = ["events", "delay"], ".0%", "One flag in each event is enough"
    else:
        goals, form, aim = ["severity", "events", "delay"], ".3f", "The most severe events should come first"
    return Scenario(
        f"{story} {aim}, and “{OBJECTIVES.title(goals[0])}” measures that.",
        scenarios.sequence(data, choice, WINDOW.value),
        data,
        goals,
        form,
        _signal,
        f"{data.title}. {data.credit} {data.label_situation} Each row is seen with trailing windows. The first third "
        "of the rows is used for training, and the last half for testing. “Use this” opens the timeline.",
    )


def _quality_control() -> Scenario:
    data = dataset(choose(DATASETS, scenarios.QUALITY_CONTROL.dataset))
    errors = ", ".join(f"{cause} ({size})" for cause, size in scenarios.cause_sizes(data).items())
    return Scenario(
        f"A hospital looks for errors in {len(data):,} patient records, and has time to read {TOP} of them. "
        "Fixing a cause corrects all of its records, so the goal is to find many different causes.",
        scenarios.QUALITY_CONTROL,
        data,
        ["causes"],
        ".0f",
        _causes,
        f"{data.credit} The records are checked as one batch, without labels. The errors: {errors}.",
    )


def _fraud() -> Scenario:
    data = dataset(choose(DATASETS, scenarios.FRAUD.dataset))
    return Scenario(
        "A bank checks card payments, where fraud is a payment that would be ordinary at another kind of shop. "
        "It acts on each payment's stated risk, so the goal is a risk that matches what really happens.",
        scenarios.FRAUD,
        data,
        ["risk", "drift", "disguise", "latency"],
        ".4f",
        _stated_risk,
        f"{data.credit} The first 30 days are used for training, and the next 24 for validation and to calibrate the "
        "risk. From day 60, people travel and spend more. "
        "Check on the test rows to see how this change makes the stated risk wrong.",
    )


def _signal(results: Results, part: PartName) -> None:
    result = next(iter(results.values()))
    if (signal := scenarios.telling_signal(result, part)) is None:
        return
    places = sample_rows(np.arange(len(signal)), MOST_DOTS)
    rows = signal.index.to_numpy()[places]
    dots = basic.class_points(places.astype(float) + 1, signal.to_numpy()[places], result.data.labels[rows], rows, 4)
    axis = f"The {result.fit.parts[part].noun}s, in order of time"
    widgets.chart(basic.scatter(dots, axis, str(signal.name)), "The series and its events", "signal")


def _causes(results: Results, part: PartName) -> None:
    found = scenarios.causes_found(results)
    curves = {name: (found.index, found[name]) for name in found}
    figure = basic.curves(curves, str(found.index.name), "Root causes found")
    widgets.chart(figure, "Root causes among the top records", "causes", found.reset_index())


def _stated_risk(results: Results, part: PartName) -> None:
    name = SHOWN.but(options=list(results)).value
    risk = scenarios.calibration(results[name], part)
    lines = {name: (risk["Stated risk"], risk["Share that was fraud"]), "Ideal": ([0, 1], [0, 1])}
    figure = basic.curves(lines, "Stated risk", "Share that was fraud", dots=True, xaxis=SHARES, yaxis=SHARES)
    widgets.chart(figure, "The stated risk, compared with what happened", "risk", risk)


def _robustness(result: Result, part: PartName) -> None:
    queue = queue_for([result.experiment], result.data)
    over_time = remember(scenarios.false_alarms_over_time, result, part, title="Refitting", queue=queue)
    disguised = remember(scenarios.recall_in_disguise, result, part, title="Disguising fraud", queue=queue)
    left, right = st.columns(2)
    with left:
        figure = basic.lines(over_time, "False alarm rate", yaxis=SHARES)
        widgets.chart(figure, "False alarms over time", "drift", over_time.reset_index())
    with right:
        figure = basic.lines(disguised, "Recall", xaxis=SHARES, yaxis=SHARES)
        widgets.chart(figure, "Recall in disguise", "disguise", disguised.reset_index())


def _say_what_changes(results: Results, goals: Sequence[str]) -> None:
    if has_both_classes(next(iter(results.values())), "validation"):
        say.answer(scenarios.what_changes(measure(results, ["roc-auc", *goals], "validation"), goals))
    else:
        say.answer(comparing.NOTHING_TO_CHOOSE_ON)


def _pictures(scenario: Scenario, results: Results, part: PartName) -> None:
    """Draws the job's own picture, and beside it the detectors by ROC-AUC and by the job's goal."""
    left, right = st.columns([3, 2])
    with left:
        scenario.picture(results, part)
    first, goal = next(iter(results.values())), OBJECTIVES[scenario.goals[0]]
    if has_both_classes(first, part):
        table = measure(results, ["roc-auc", *scenario.goals], part)
        size = count(len(first.fit.parts[part].rows), first.fit.parts[part].noun)
        better = "lower" if goal.lower_is_better else "higher"
        with right:
            usual = basic.bars(table["roc-auc"], f"ROC-AUC on {size}", ".3f")
            widgets.chart(usual, "Each detector by ROC-AUC", "by-roc-auc")
            own = basic.bars(table[goal.key], f"{goal.title} ({better} is better)", scenario.form)
            widgets.chart(own, "Each detector by the job's goal", "by-goal")


def _offer_winners(results: Results, goal: str, part: PartName) -> None:
    """Offers “Use this” for the detectors that win by the job's goal or by ROC-AUC.

    If the validation rows lack a class, there is no winner, so it offers every detector.
    """
    if not has_both_classes(next(iter(results.values())), "validation"):
        use_this.buttons(results, part)
        return
    table = measure(results, [goal, "roc-auc"], "validation")
    use_this.winners({name: results[name] for name in [*winners(table, goal), *winners(table, "roc-auc")]}, part)


def show() -> None:
    top_row, opening = st.container(horizontal=True, vertical_alignment="center"), st.container()
    with top_row:
        key = widgets.tabs(SCENARIO)
        if key == "sequences":
            widgets.select(_sequence(), width=260, label_visibility="collapsed")
    # The controls are drawn before the work, so that they stay on screen if it is refused.
    with widgets.folded("Change the detectors", "scenario-settings"):
        controls = st.container(horizontal=True)
    with controls:
        detectors = widgets.multiselect(COMPARED)
        if key == "sequences":
            widgets.select(WINDOW, width=190)
    scenario = {"sequences": _series, "quality": _quality_control, "fraud": _fraud}[key]()
    base, data, goals = scenario.experiment, scenario.data, scenario.goals
    with opening:
        say.text(scenario.story)
        results = comparing.results(contenders(base, data, detectors, base.rule), data)
        with top_row:
            part = comparing.choose_part(next(iter(results.values())).fit.prepared)
        _say_what_changes(results, goals)
        _pictures(scenario, results, part)
        _offer_winners(results, goals[0], part)
    if key == "fraud":
        with controls:
            name = widgets.select(SHOWN.but(options=list(results)), width=240)
        if (fold := widgets.folded(f"How {say.literal(name)} stands up to change and disguise", "robustness")).open:
            with fold:
                _robustness(results[name], part)
    if (fold := widgets.folded("Every detector on every goal", "goals")).open:
        with fold:
            comparing.objective_table(results, goals, part)
            say.aside(*(f"{OBJECTIVES.title(goal)}: {OBJECTIVES[goal].summary}" for goal in goals))
    with widgets.folded("The data and the method", "method"):
        say.aside(scenario.method)
