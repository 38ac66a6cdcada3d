"""The order in which an experiment's steps run, which their stages decide."""

from collections.abc import Sequence

from adlab.core.wording import listing
from adlab.experiment.value import Choice
from adlab.preprocessing import STEPS
from adlab.preprocessing.base import Stage


def in_running_order(steps: Sequence[Choice]) -> list[Choice]:
    """Sorts the steps by their stage.

    Only a step on the numbers can run twice. Of any other that is listed twice, the last one counts.
    """
    running = [
        step
        for place, step in enumerate(steps)
        if STEPS[step.key].stage == Stage.NUMBERS or all(later.key != step.key for later in steps[place + 1 :])
    ]
    return sorted(running, key=lambda step: STEPS[step.key].stage)


def order_note(steps: Sequence[Choice]) -> str:
    """A note on the order in which the steps run. Empty if they run as they are listed."""
    running = in_running_order(steps)
    if running == list(steps):
        return ""
    titles = listing((f"“{STEPS.title(step.key)}”" for step in running), len(running))
    return (
        f"The steps cannot run as they are listed, so they run as {titles}. "
        "Groups and time always come first, and categories last."
    )
