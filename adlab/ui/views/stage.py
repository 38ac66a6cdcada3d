"""A lesson step on screen: its controls, and the view that it shows."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from adlab.benchmarking import slices
from adlab.benchmarking.runner import CLASSIC
from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.core.errors import AdlabError
from adlab.detectors import DETECTORS
from adlab.evaluation.rules import RULES
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate
from adlab.experiment.value import Choice, Experiment, choose
from adlab.preprocessing import STEPS
from adlab.teaching.lessons.files import Lesson, Step, lesson_files, read_lessons
from adlab.teaching.lessons.step_run import StepRun
from adlab.ui import widgets
from adlab.ui.state import screen, url
from adlab.ui.state.settings import Option, Options, Setting
from adlab.ui.views import inside, ranks, surfaces
from adlab.ui.widgets import say
from adlab.ui.widgets.control import threshold_control

_TRIED = "try-"
CONTROLS: dict[str, Option | Options] = {
    "steps": Options("try-steps", "Steps, in order", options={entry.key: entry.title for entry in STEPS}),
    "detector": Option("try-detector", "Detector"),
    "anomaly_type": Option("try-anomaly-type", "Anomaly type", options=slices.ALL_TYPES),
    "features": Option("try-features", "Features", options={"standard": "standardised", "none": "raw"}),
}


class _Rule(Setting[Choice]):
    def parse(self, text: str) -> Choice:
        try:
            return choose(RULES, text)
        except AdlabError as error:
            raise ValueError(text) from error


RULE = _Rule("try-rule", "Threshold")


def _read(paths: list[Path], times_changed: list[int]) -> tuple[dict[str, Lesson], list[str]]:
    return read_lessons(paths)


def lessons() -> tuple[dict[str, Lesson], list[str]]:
    """Read again whenever a file changes."""
    own = os.environ.get("ADLAB_LESSONS")
    paths = lesson_files(Path(own) if own else None)
    return remember(_read, paths, [path.stat().st_mtime_ns for path in paths])


def tried() -> dict[str, str]:
    """The student's changes to this step, as the URL has them."""
    return {key: text for key, text in url.view().settings.items() if key.startswith(_TRIED)}


def _controls(step: Step) -> dict[str, Any]:
    """The step's controls, each starting at the step's own value."""
    experiment = getattr(step, step.controlled)
    starts: dict[str, dict[str, Any]] = {
        "steps": {"default": [chosen.key for chosen in experiment.steps]},
        "detector": {"options": {key: DETECTORS.title(key) for key in [experiment.detector.key, *CLASSIC]}},
        "anomaly_type": {"default": step.anomaly_type},
        "features": {"default": step.features},
    }
    return {name: CONTROLS[name].but(**starts[name]) for name in step.controls}


def as_tried(step: Step) -> StepRun:
    run = StepRun(step)
    for name, setting in _controls(step).items():
        if setting.value != setting.usual:
            run = run.with_control(name, setting.value)
    if RULE.value and step.show == "threshold":
        run = run.but(experiment=run.step.experiment.but(rule=RULE.value))
    return run


def controls(step: Step, changed: Callable[[], None], key: str) -> None:
    def apply(setting: Setting[Any], value: Any) -> None:
        setting.set(value)
        RULE.set(RULE.usual)  # a threshold set by hand means nothing on other scores
        changed()

    with st.container(horizontal=True):
        for name, setting in _controls(step).items():
            widgets.pick(
                setting.title, setting.value, setting.labels, partial(apply, setting), f"{key}-{name}", width=420
            )


def draw(run: StepRun, changed: Callable[[], None], key: str) -> None:
    step = run.step

    def keep_threshold(moved: Experiment) -> None:
        RULE.set(moved.rule)
        changed()

    if step.show == "ranking":
        ranks.diagram(run.ranking(), "lesson-ranking", plain=True)
    elif step.show == "surface":
        surfaces.panels([step.experiment])
        say.aside(surfaces.LEGEND)
    elif step.show == "inside":
        result = evaluate(step.experiment, run.data).result
        inside.show(result, int(result.scores.argmax()))
    elif step.show == "compare":
        repeats, names = run.repeats()
        title = "F1 on the test rows: a dot for each seed, a square for the mean"
        figure = basic.spreads(repeats.table[names].to_dict("series"), title)
        widgets.chart(figure, "Each one's F1 over the seeds", "lesson-spread")
    elif step.show == "histograms":
        widgets.chart(
            histograms(run.profiles()[:6], (), screen.charts_across(), 140),
            "The six best features",
            "lesson-histograms",
        )
    else:
        threshold_control(evaluate(step.experiment, run.data).result, keep_threshold, key, bare=True)
