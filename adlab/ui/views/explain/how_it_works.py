"""The view “How detectors work”: how the score of one row of the current data is made."""

from adlab.experiment.result import Result
from adlab.experiment.score_fit import NO_MODEL
from adlab.live.plane import has_two_features
from adlab.ui import widgets
from adlab.ui.state import choosing
from adlab.ui.views.explain import inside
from adlab.ui.widgets import say


def point_buttons(result: Result) -> None:
    if not result.fit.entry.takes_steps:
        return
    if not has_two_features(result.fit):
        widgets.button("Switch to a toy set, and drag a point", choosing.pick_dataset, "correlated")
    elif inside.POINT.value:
        widgets.button("Put the point back on this row", inside.POINT.set, (), type="tertiary")


def show(result: Result, row: int) -> None:
    if result.flag_when:
        inside.show_rule(result, row)
    elif result.fit.entry.needs_series:
        inside.show_patterns(result, row)
    elif result.fit.entry.is_given:
        say.answer(f"{NO_MODEL}, so it cannot show how a score is made.")
    else:
        inside.show(result, row)
    say.aside("Choose another detector in the sidebar to see how it scores the same row.")
