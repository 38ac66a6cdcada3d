"""Mistakes with which a lesson step still runs. They are named, and the lesson stays on offer."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from adlab.teaching.lessons import facts

if TYPE_CHECKING:
    from adlab.teaching.lessons.files import LessonStep


def doubts(step: "LessonStep") -> Iterator[str]:
    """Each one begins with its field."""
    known = facts.NAMES[step.show]
    for field in ("text", "question"):
        for name in re.findall(r"\$([a-z_]{2,}\w*)", getattr(step, field)):
            if name not in known:
                yield f"{field}: There is no figure “{name}” here. Choose from: {', '.join(known)}."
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
