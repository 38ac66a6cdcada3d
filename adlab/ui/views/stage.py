"""A lesson step's run: its figures, and the real control that shows it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from adlab.benchmarking import slices
from adlab.benchmarking.ranking import Ranking
from adlab.benchmarking.runner import CLASSIC
from adlab.charts import basic
from adlab.charts.histograms import histograms
from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.detectors import DETECTORS
from adlab.evaluation.rules import RULES
from adlab.experiment.cache import remember
from adlab.experiment.evaluate import dataset, evaluate, prepare
from adlab.experiment.presets import portable
from adlab.experiment.value import Choice, Experiment, choose, detector_title, steps_title
from adlab.preprocessing import STEPS
from adlab.studies.features import Profile, ranked_profiles
from adlab.studies.repeats import Repeats
from adlab.teaching.lessons import facts
from adlab.teaching.lessons.files import Lesson, Step, lesson_files, read_lessons
from adlab.ui import widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Option, Options, Setting
from adlab.ui.views import ranks, several, surfaces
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


def as_tried(step: Step) -> "Stage":
    stage = Stage(step)
    for name, setting in _controls(step).items():
        if setting.value != setting.usual:
            stage = stage.with_control(name, setting.value)
    if RULE.value and step.show == "threshold":
        stage = stage.but(experiment=stage.step.experiment.but(rule=RULE.value))
    return stage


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


@dataclass(frozen=True)
class Stage:
    """`step` is the file's step, with whatever the student has changed."""

    step: Step

    def but(self, **changes: Any) -> "Stage":
        return replace(self, step=self.step.model_copy(update=changes))

    def with_control(self, name: str, value: Any) -> "Stage":
        if name not in Experiment.model_fields:
            return self.but(**{name: value})
        experiment = portable(getattr(self.step, self.step.controlled), self.data)
        return self.but(**{self.step.controlled: experiment.but(**{name: value})})

    @property
    def data(self) -> Dataset:
        assert self.step.experiment.dataset
        return dataset(self.step.experiment.dataset)

    def facts(self) -> facts.Facts:
        step = self.step
        if step.show == "ranking":
            return facts.of_ranking(self._ranking(), detector_title(step.detectors[0]))
        if step.show == "surface":
            return facts.of_outcome(surfaces.outcome(step.experiment))
        if step.show == "compare":
            repeats, names = self._repeats()
            return facts.of_repeats(repeats.table[names[0]], repeats.table[names[1]], repeats.verdict)
        known = facts.of_result(evaluate(step.experiment, self.data).result)
        if step.show == "histograms":
            known |= {"best_feature": self._profiles()[0].name, "best_overlap": self._profiles()[0].overlap}
        return known

    def draw(self, changed: Callable[[], None], key: str) -> None:
        step = self.step

        def keep_threshold(moved: Experiment) -> None:
            RULE.set(moved.rule)
            changed()

        if step.show == "ranking":
            ranks.diagram(self._ranking(), "lesson-ranking", plain=True)
        elif step.show == "surface":
            surfaces.panels([step.experiment])
            say.aside(surfaces.LEGEND)
        elif step.show == "compare":
            repeats, names = self._repeats()
            figure = basic.spreads(
                repeats.table[names].to_dict("series"),
                "F1 on the test rows: a dot for each seed, a square for the mean",
            )
            widgets.chart(figure, "Each one's F1 over the seeds", "lesson-spread")
        elif step.show == "histograms":
            widgets.chart(
                histograms(self._profiles()[:6], row_height=140), "The six best features", "lesson-histograms"
            )
        else:
            threshold_control(evaluate(step.experiment, self.data).result, keep_threshold, key, bare=True)

    def _profiles(self) -> list[Profile]:
        return remember(ranked_profiles, prepare(self.step.experiment, self.data), True)

    def _repeats(self) -> tuple[Repeats, list[str]]:
        pair = [self.step.experiment, self.step.other or self.step.experiment]
        names = [DETECTORS.title(experiment.detector.key) for experiment in pair]
        if names[0] == names[1]:
            names = [f"{letter}: {steps_title(one.steps_text)}" for letter, one in zip("AB", pair, strict=True)]
        return several.repeats(dict(zip(names, pair, strict=True)), self.data, self.step.seeds, "f1"), names

    def _ranking(self) -> Ranking:
        return remember(_ranking, self.step.detectors, self.step.features, self.step.anomaly_type)


def _ranking(detectors: Sequence[str], features: str, anomaly_type: str) -> Ranking:
    table, names = ranks.stored(), list(map(detector_title, detectors))
    if unknown := set(names) - set(table["name"]):
        raise AdlabError(f"This step's field “detectors” names {min(unknown)}, which the stored benchmark lacks.")
    return slices.ranking(table[table["steps"] == features], names, "roc_auc", "Anomaly type", anomaly_type)
