"""Mistakes with which a lesson step still runs. They are named, and the lesson stays on offer."""

import re
from collections.abc import Iterator

from adlab.teaching.lessons import facts, figures
from adlab.teaching.lessons.markup import broken_formulas
from adlab.teaching.lessons.step import LessonStep

ROUNDING = 0.005  # of a share on screen
# What TOML makes of the start of \beta, \frac, \rho or \times between double quotes. A tab may also indent a line.
_LOST_BACKSLASH = re.compile(r"[\b\f]|\r(?!\n)|\$[^$\n]*\t[a-z][^$\n]*\$")


def doubts(step: LessonStep) -> Iterator[str]:
    """The mistakes that do not stop a step from running. Each one begins with the name of its field."""
    for field, text in step.texts:
        if step.version > 1 or field != "reveal":  # in version 1, a mistake there stops the step from being read
            yield from (f"{field}: {doubt}" for doubt in _about_a_text(step, text))
    if step.kind == "number" and step.measure:
        yield from _about_a_measured_number(step)
    if step.kind != "slide" and not step.question.strip():
        yield "question: It is empty."
    if step.version > 1:
        plain = [("title", step.title), ("goal", step.goal.text if step.goal else "")]
        for field, text in [*plain, ("choices", " ".join(step.choices))]:
            if figures.named_in(text, step.version):
                yield f"{field}: This is plain text, so a figure is not filled in here."
    choices = [choice.strip().casefold() for choice in step.choices]
    if not all(choices):
        yield "choices: One of them is empty."
    elif len(set(choices)) < len(choices):
        yield "choices: Two of them are the same."
    if len(set(step.limits)) < len(step.limits):
        yield "limits: Two of them are equal, so the choice between them can never be right."
    bounds = [("limits", step.measure, limit) for limit in step.limits]
    if goal := step.goal:
        bounds += [("goal", *pair) for pair in (*goal.at_least.items(), *goal.at_most.items())]
        if not (goal.at_least or goal.at_most):
            yield "goal: It has no at_least and no at_most, so it is always met."
    for field, name, bound in bounds:
        if name in facts.FROM_0_TO_1 and not 0 <= bound <= 1:
            yield f"{field}: {name} lies between 0 and 1, so it never reaches {bound:g}. Write 90% as 0.9."


def _about_a_text(step: LessonStep, text: str) -> Iterator[str]:
    known = facts.NAMES[step.show]
    for name in figures.named_in(text, step.version):
        if name not in known:
            yield f"There is no figure “{name}” here. Choose from: {', '.join(known)}."
    if step.version > 1:
        if _LOST_BACKSLASH.search(text):
            yield "It holds a control character. Put a text with formulas in single quotes, which keep each backslash."
        for line in text.splitlines():
            if line.count("$") == 1 and (old := set(figures.named_in(line, 1)) & set(known)):
                yield f"Since version 2, write {{{{{min(old)}}}}} in place of ${min(old)}."
        for latex in broken_formulas(figures.BRACES.sub("1", text)):
            yield f"The formula “{latex[:60]}” cannot be drawn. Check its commands and its braces."


def _about_a_measured_number(step: LessonStep) -> Iterator[str]:
    for field in ("text", "question"):
        if step.measure in figures.named_in(getattr(step, field), step.version):
            yield f"{field}: It names {step.measure}, and so gives the answer away."
    if step.measure in facts.FROM_0_TO_1 and step.tolerance >= 1:
        yield f"tolerance: {step.measure} lies between 0 and 1, so every answer is right. Write 1% as 0.01."
    if step.measure in facts.FROM_0_TO_1 and step.measure != "roc_auc" and step.tolerance < ROUNDING:
        yield f"tolerance: The screen can round {step.measure} to two decimals, so allow at least {ROUNDING}."
