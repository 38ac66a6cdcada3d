"""A lesson step's run: its figures, and the real control that shows it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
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
from adlab.experiment.presets import portable
from adlab.experiment.value import Experiment, detector_title, steps_title
from adlab.preprocessing import STEPS
from adlab.studies.features import Profile, best_first, column_profiles
from adlab.studies.repeats import Repeats
from adlab.teaching.lessons import facts
from adlab.teaching.lessons.files import Lesson, Step, lesson_files, read_lessons
from adlab.ui import runs, widgets
from adlab.ui.views import ranks, several, surfaces
from adlab.ui.widgets import say
from adlab.ui.widgets.control import threshold_control
from adlab.ui.work import remember

_FEATURES = {"standard": "standardised", "none": "raw"}


def lessons() -> tuple[dict[str, Lesson], list[str]]:
    """Read again whenever a file changes."""
    own = os.environ.get("ADLAB_LESSONS")
    paths = lesson_files(Path(own) if own else None)
    return remember(("lessons", *((path, path.stat().st_mtime_ns) for path in paths)), lambda: read_lessons(paths))


@dataclass(frozen=True)
class Stage:
    """`step` is the file's step, with whatever the student has changed."""

    step: Step

    def but(self, **changes: Any) -> "Stage":
        return replace(self, step=self.step.model_copy(update=changes))

    @property
    def data(self) -> Dataset:
        assert self.step.experiment.dataset
        return runs.dataset(self.step.experiment.dataset)

    def facts(self) -> facts.Facts:
        step = self.step
        if step.show == "ranking":
            return facts.of_ranking(self._ranking(), detector_title(step.detectors[0]))
        if step.show == "surface":
            return facts.of_outcome(surfaces.outcome(step.experiment))
        if step.show == "compare":
            repeats, names = self._repeats()
            return facts.of_repeats(repeats.table[names[0]], repeats.table[names[1]], repeats.verdict)
        known = facts.of_result(runs.result(step.experiment, self.data))
        if step.show == "histograms":
            known |= {"best_feature": self._profiles()[0].name, "best_overlap": self._profiles()[0].overlap}
        return known

    def draw(self, keep: Callable[["Stage"], None], key: str) -> None:
        step = self.step
        if step.controls:
            with st.container(horizontal=True):
                self._controls(keep, key)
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
            threshold_control(
                runs.result(step.experiment, self.data), lambda new: keep(self.but(experiment=new)), key, bare=True
            )

    def _controls(self, keep: Callable[["Stage"], None], key: str) -> None:
        step, field = self.step, "other" if self.step.show == "compare" else "experiment"
        experiment: Experiment = getattr(step, field)
        titles = {name: DETECTORS.title(name) for name in [experiment.detector.key, *CLASSIC]}
        offered: dict[str, tuple[Any, str, Any, dict[str, str]]] = {
            "steps": (
                st.multiselect,
                "Steps, in order",
                [chosen.key for chosen in experiment.steps],
                {entry.key: entry.title for entry in STEPS},
            ),
            "detector": (st.selectbox, "Detector", experiment.detector.key, titles),
            "anomaly_type": (
                st.selectbox,
                "Anomaly type",
                step.anomaly_type,
                {kind: kind for kind in slices.ALL_TYPES},
            ),
            "features": (st.selectbox, "Features", step.features, _FEATURES),
        }
        for name in dict.fromkeys(step.controls):

            def apply(value: Any, name: str = name) -> None:
                in_experiment = name in Experiment.model_fields
                keep(
                    self.but(
                        **{field: portable(experiment, self.data).but(**{name: value})}
                        if in_experiment
                        else {name: value}
                    )
                )

            widget, label, value, options = offered[name]
            widgets.bound(
                widget, label, value, apply, f"{key}-{name}", options=options, format_func=options.get, width=420
            )

    def _profiles(self) -> list[Profile]:
        experiment, data = self.step.experiment, self.data
        key = ("profiles", (data.digest, experiment.preparation_key, True))
        return remember(key, lambda: best_first(column_profiles(runs.prepared(experiment, data), after_steps=True)))

    def _repeats(self) -> tuple[Repeats, list[str]]:
        pair = [self.step.experiment, self.step.other or self.step.experiment]
        names = [DETECTORS.title(experiment.detector.key) for experiment in pair]
        if names[0] == names[1]:
            names = [f"{letter}: {steps_title(one.steps_text)}" for letter, one in zip("AB", pair, strict=True)]
        return several.repeats(dict(zip(names, pair, strict=True)), self.data, self.step.seeds, "f1"), names

    def _ranking(self) -> Ranking:
        step, table = self.step, ranks.stored()
        names = list(map(detector_title, step.detectors))
        if unknown := set(names) - set(table["name"]):
            raise AdlabError(f"This step's field “detectors” names {min(unknown)}, which the stored benchmark lacks.")
        key = ("lesson ranking", step.features, step.anomaly_type, *names)
        return remember(
            key,
            lambda: slices.ranking(
                table[table["steps"] == step.features], names, "roc_auc", "Anomaly type", step.anomaly_type
            ),
        )
