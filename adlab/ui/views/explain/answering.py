"""The ways to answer an alert: call its side of a column harmless, or leave such rows out."""

from adlab.experiment.result import Result
from adlab.explanation.objections import objection_to
from adlab.explanation.reasons import Reason
from adlab.explanation.remembered import explainer_of
from adlab.ui import widgets
from adlab.ui.views.data import telling


def show(result: Result, row: int, reason: Reason) -> None:
    if (fold := widgets.folded("Such alerts are not useful", "answering")).open:
        objection = objection_to(explainer_of(result.fit), row, reason.columns[0])
        with fold:
            if objection and objection.side and not (result.fit.condition or result.fit.entry.is_given):
                telling.harmless_button(objection.column, objection.side, "harmless-row")
            telling.leave_out_field(result.data, objection.condition if objection else "")
