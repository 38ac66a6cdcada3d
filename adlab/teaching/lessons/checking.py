"""Finds the mistakes in a lesson file by running it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from adlab.benchmarking.runner import CLASSIC
from adlab.benchmarking.slices import ALL_TYPES
from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.experiment.evaluate import evaluate
from adlab.experiment.result import Result
from adlab.language.columns import Columns
from adlab.language.tree import Comparison, Constant, tests_in
from adlab.language.values import Calculator
from adlab.language.writing import with_numbers
from adlab.preprocessing import STEPS
from adlab.teaching.lessons.doubts import doubts
from adlab.teaching.lessons.files import draft_of, source_of
from adlab.teaching.lessons.questions import question_of, with_seed
from adlab.teaching.lessons.step import LessonStep
from adlab.teaching.lessons.step_run import StepRun, at_the_start, worded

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
    """The runs that a student gets by moving the threshold, or one limit of a rule."""
    if (rule := result.fit.condition) is None:
        cuts = np.unique(np.geomspace(1, len(result.fit.sweep.scores), MOST_THRESHOLDS).astype(int))
        yield from (run.with_threshold(result.evidence.cut(cut).text) for cut in [0, *cuts])
        return
    calculator = Calculator(Columns(result.data), len(result.data))
    for test in tests_in(rule.tree):
        if isinstance(test, Comparison) and isinstance(test.right, Constant):
            for limit in np.nanquantile(calculator.numbers(test.left), np.linspace(0, 1, MOST_THRESHOLDS)):
                yield run.with_rule(with_numbers(rule, {test.right.span: limit}))


def _meets_goal(run: StepRun) -> bool:
    with suppress(AdlabError):
        return run.meets_goal()
    return False


def _mistakes_in_a_run(step: LessonStep) -> Iterator[str]:
    field = "detectors" if step.show == "ranking" else "experiment"
    try:
        if step.has_view or step.measure:
            StepRun(step).facts()
        for _, text in step.texts:
            worded(step, text)
        field = "measure"
        at_the_start(step)
    except AdlabError as error:
        yield f"{field}: {error}"
        return
    if step.goal and not any(map(_meets_goal, reachable(step))):
        yield "goal: No threshold, and no setting of the step's controls, meets it."


def _mistakes_with_own_seeds(step: LessonStep, seeds: int) -> Iterator[str]:
    versions = [with_seed(step, seed) for seed in range(1, seeds + 1)]
    found = Counter(mistake for version in versions for mistake in _mistakes_in_a_run(version))
    yield from (f"{mistake} This holds for {times} of {count(seeds, 'seed')}." for mistake, times in found.items())
    if step.kind == "number" and step.measure and seeds > 1 and not found:
        questions = [question_of(version) for version in versions]
        if all(question.is_right(questions[0].right) for question in questions):
            yield f"measure: One answer is right for all {seeds} seeds, so a copied number would be right too."


def _mistakes_in_step(step: LessonStep, seeds: int) -> list[str]:
    return [*doubts(step), *(list(_mistakes_in_a_run(step)) or _mistakes_with_own_seeds(step, seeds))]


def mistakes_in_source(name: str, source: str, seeds: int = 0) -> list[str]:
    """Runs a lesson's text, and lists its mistakes. `seeds` is the number of students' own seeds to try as well."""
    try:
        draft = draft_of(name, source)
    except AdlabError as error:
        return [str(error)]
    found = draft.problems + [
        f"steps {number} {mistake}"
        for number, step in draft.steps.items()
        for mistake in _mistakes_in_step(step, seeds)
    ]
    return [f"{name}, {mistake}" for mistake in sorted(found, key=_step_number)]


def _step_number(mistake: str) -> int:
    found = re.match(r"steps (\d+)", mistake)
    return int(found[1]) if found else 0


def mistakes_in(path: Path, seeds: int = 0) -> list[str]:
    try:
        source = source_of(path)
    except AdlabError as error:
        return str(error).splitlines()
    return mistakes_in_source(path.name, source, seeds)
