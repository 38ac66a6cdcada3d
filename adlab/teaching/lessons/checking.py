"""Finds the mistakes in a lesson file by running it."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from adlab.benchmarking.runner import CLASSIC
from adlab.benchmarking.slices import ALL_TYPES
from adlab.core.errors import AdlabError
from adlab.experiment.evaluate import evaluate
from adlab.experiment.result import Result
from adlab.language.columns import Columns
from adlab.language.tree import Comparison, Number, tests_in
from adlab.language.values import Calculator
from adlab.language.writing import with_numbers
from adlab.preprocessing import STEPS
from adlab.teaching.lessons.doubts import doubts
from adlab.teaching.lessons.files import LessonStep, problems_in, read_lesson
from adlab.teaching.lessons.step_run import StepRun

MOST_THRESHOLDS = 400
_CONTROL_VALUES: dict[str, list[Any]] = {
    "anomaly_type": list(ALL_TYPES),
    "features": ["standard", "none"],
    "detector": list(CLASSIC),
    "steps": [[], *([key] for key in STEPS.keys()), *([key, "standard"] for key in STEPS.keys())],  # noqa: SIM118
}


def reachable(step: LessonStep) -> Iterator[StepRun]:
    """What a student can get to with the step's controls. Of the many lists of steps, only short ones are tried."""
    for values in product(*([None, *_CONTROL_VALUES[name]] for name in step.controls)):
        run = StepRun(step)
        for name, value in zip(step.controls, values, strict=True):
            run = run if value is None else run.with_control(name, value)
        yield run
        if step.show == "threshold" and (fitted := evaluate(run.step.experiment, run.data)).ok:
            yield from _dragged(run, fitted.result)


def _dragged(run: StepRun, result: Result) -> Iterator[StepRun]:
    """With the threshold moved, or with one limit of a rule."""
    if (rule := result.fit.condition) is None:
        cuts = np.unique(np.geomspace(1, len(result.fit.sweep.scores), MOST_THRESHOLDS).astype(int))
        yield from (run.with_threshold(result.evidence.cut(cut).text) for cut in [0, *cuts])
        return
    calculator = Calculator(Columns(result.data), len(result.data))
    for test in tests_in(rule.tree):
        if isinstance(test, Comparison) and isinstance(test.right, Number):
            for limit in np.nanquantile(calculator.numbers(test.left), np.linspace(0, 1, MOST_THRESHOLDS)):
                yield run.with_rule(with_numbers(rule, {test.right.span: limit}))


def _meets_goal(run: StepRun) -> bool:
    with suppress(AdlabError):
        return run.meets_goal()
    return False


def _mistakes_in_step(fields: Any) -> Iterator[str]:
    try:
        step = LessonStep.model_validate(fields)
    except ValidationError as error:
        yield from problems_in(error)
        return
    yield from doubts(step)
    field = "detectors" if step.show == "ranking" else "experiment"
    try:
        known, field = StepRun(step).facts(), "measure"
        step.right_choice(known)
    except AdlabError as error:
        yield f"{field}: {error}"
        return
    if step.goal and not any(map(_meets_goal, reachable(step))):
        yield "goal: No threshold, and no setting of the step's controls, meets it."


def mistakes_in(path: Path) -> list[str]:
    try:
        fields = tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, OSError):
        fields = {}
    steps = fields["steps"] if isinstance(fields.get("steps"), list) else []
    found = [
        f"{path.name}, steps {number} {each}"
        for number, step in enumerate(steps, 1)
        for each in _mistakes_in_step(step)
    ]
    try:
        read_lesson(path)
    except AdlabError as error:
        found = [
            line for line in str(error).splitlines() if not (steps and line.startswith(f"{path.name}, steps "))
        ] + found
    return found
