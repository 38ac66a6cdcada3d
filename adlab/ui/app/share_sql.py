"""The part of Share that gives the decision as SQL. It stays folded until someone asks for it."""

import streamlit as st

from adlab.choosing.changes import with_detector
from adlab.detectors import SHORT_RULE
from adlab.experiment.evaluate import evaluate
from adlab.experiment.result import Result
from adlab.sharing.sql import sql
from adlab.sharing.sql.decision import NeedsRule
from adlab.sharing.sql.dialects import DIALECTS, USUAL_DIALECT
from adlab.ui import state, widgets
from adlab.ui.state.messages import tell
from adlab.ui.state.settings import Option
from adlab.ui.widgets import running, say

DIALECT = Option("database", "Database", USUAL_DIALECT, {key: dialect.title for key, dialect in DIALECTS.items()})


def draw(result: Result) -> None:
    if not (fold := widgets.folded("SQL for your database", "sql")).open:
        return
    with fold, running.refusals_shown():
        try:
            query = sql(result, DIALECT.value)
        except NeedsRule as refusal:
            say.text(f"{refusal.reason} A short rule can be, and adlab can learn one from your data.")
            st.button("Use a short rule", on_click=_use_short_rule_and_redraw)
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.select(DIALECT, width=200)
            widgets.download("SQL", lambda: query, "flagged.sql")
        say.aside(f"It adds the column “flagged” to a table called “data”. {DIALECTS[DIALECT.value].testing}")


def _use_short_rule() -> None:
    """Makes a short rule the detector. If no rule can be learnt, the experiment stays as it is."""
    data = state.dataset()
    state.put(evaluate(with_detector(state.experiment(), data, SHORT_RULE), data).result.experiment)
    tell("The detector is now a short rule. Check what it flags, and then open Share again for its query.")


def _use_short_rule_and_redraw() -> None:
    state.attempt(_use_short_rule)
    st.rerun()  # The button lies in a dialog, and another detector changes the whole page.
