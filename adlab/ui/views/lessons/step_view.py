"""A lesson step on screen: its controls, and the view that it shows."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from adlab.benchmarking import slices
from adlab.benchmarking.runner import CLASSIC
from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.charts.lesson_pictures import picture_of
from adlab.core.errors import AdlabError
from adlab.detectors import DETECTORS
from adlab.evaluation.rules import RULES
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import evaluate
from adlab.experiment.value import Choice, Experiment, choose
from adlab.preprocessing import STEPS
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.step_run import StepRun
from adlab.ui import widgets
from adlab.ui.state import screen, url
from adlab.ui.state.settings import Option, Options, Setting, Text
from adlab.ui.views.benchmark import ranks
from adlab.ui.views.explain import inside
from adlab.ui.views.failures import surfaces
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
FLAG_WHEN = Text("try-flag-when", "The rule with its limits moved")


def tried() -> dict[str, str]:
    """The student's changes to this step, as the URL has them."""
    return {key: text for key, text in url.view().settings.items() if key.startswith(_TRIED)}


def restore(settings: Mapping[str, str | None]) -> None:
    """Takes away the changes of the step on screen, and puts these settings in the URL."""
    url.show(url.view().with_settings(dict.fromkeys([*tried(), inside.POINT.key]) | dict(settings)))


def _controls(step: LessonStep) -> dict[str, Any]:
    """The step's controls, each starting at the step's own value."""
    experiment = getattr(step, step.controlled)
    starts: dict[str, dict[str, Any]] = {
        "steps": {"default": [chosen.key for chosen in experiment.steps]},
        "detector": {"options": {key: DETECTORS.title(key) for key in [experiment.detector.key, *CLASSIC]}},
        "anomaly_type": {"default": step.anomaly_type},
        "features": {"default": step.features},
    }
    return {name: CONTROLS[name].but(**starts[name]) for name in step.controls}


def as_tried(step: LessonStep) -> StepRun:
    run = StepRun(step)
    for name, setting in _controls(step).items():
        if setting.value != setting.usual:
            run = run.with_control(name, setting.value)
    if RULE.value and step.show == "threshold":
        run = run.but(experiment=run.step.experiment.but(rule=RULE.value))
    if FLAG_WHEN.value and run.step.experiment.is_rule:
        with suppress(AdlabError):  # a damaged setting gives way to the default
            run = run.with_rule(FLAG_WHEN.value)
    return run


def controls(step: LessonStep, changed: Callable[[], None], key: str) -> None:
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
    if not step.has_view:
        return

    def keep_threshold(moved: Experiment) -> None:
        if moved.is_rule:
            FLAG_WHEN.set(moved.flag_when)
        else:
            RULE.set(moved.rule)
        changed()

    if step.show == "ranking":
        ranks.diagram(run.ranking(), "lesson-ranking", plain=True)
    elif step.show == "surface":
        surfaces.panels([step.experiment], least_across=1)
        say.aside(surfaces.LEGEND)
    elif step.show == "inside":
        result = evaluate(step.experiment, run.data).result
        inside.show(result, int(result.scores.argmax()))
    elif step.show == "compare":
        repeats, names = run.repeats()
        title = "F1 on the test rows: a dot for each seed, a square for the mean"
        figure = basic.spreads(repeats.table[names].to_dict("series"), title)
        widgets.chart(figure, "Each detector's F1 over the seeds", "lesson-spread")
    elif step.show == "histograms":
        widgets.chart(
            histograms(run.profiles()[:6], (), min(2, screen.charts_across()), row_height=140),
            "The six best features",
            "lesson-histograms",
        )
    else:
        threshold_control(evaluate(step.experiment, run.data).result, keep_threshold, key, bare=True)


def play(step: LessonStep, changed: Callable[[], None], key: str) -> bool:
    """Draws the goal, the controls and the view. Gives whether the goal is met."""
    if not step.has_view:
        return False
    above = st.container()
    controls(step, changed, key)
    run = as_tried(step)
    draw(run, changed, key)
    is_met = run.meets_goal()
    with above:
        if step.goal:
            say.verdict(is_met or None, step.goal.in_words(is_met))
    if run.step != step:
        say.aside(run.now())
    return is_met


def in_the_room(step: LessonStep, place: tuple[str, int], record: Callable[[bool], None] = lambda is_met: None) -> None:
    """Draws a step in the live room, and tells `record` whether its goal is met.

    The lecturer can move on at any time, so the URL names the step that its changes belong to. Another step drops them.
    """
    name = "{}-{}".format(*place)
    if url.view().settings.get("at") != name:
        restore({"at": name})
    record(play(step, lambda: None, f"stage-{name}"))


def picture(step: LessonStep, key: str) -> None:
    """Draws the picture that a step shows before its question is answered. It gives no answer away."""
    if not step.has_view:
        return
    try:
        chart, caption = remember(picture_of, step, min(2, screen.charts_across()))
    except AdlabError as error:
        say.warnings([str(error)])
        return
    widgets.chart(chart, caption, f"picture-{key}")
    say.aside(caption)
