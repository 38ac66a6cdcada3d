"""What the visitor knows about the data: the list of it, and the ways to add to it."""

from functools import partial

import streamlit as st

from adlab.datasets import Dataset
from adlab.datasets.knowledge import Knowledge, Side, Statement, statements, with_item
from adlab.experiment.cache import remember
from adlab.experiment.value import Experiment
from adlab.ui import state, widgets
from adlab.ui.state import knowing, wording
from adlab.ui.state.settings import Option, Text
from adlab.ui.views.data import given_scores
from adlab.ui.widgets import say
from adlab.ui.widgets.formula import formula_field

WAY = Option(
    "tell",
    "What to tell",
    options={
        "column": "A new column",
        "leave-out": "Rows to leave out",
        "side": "A harmless side",
        "causes": "Causes",
        "incidents": "Incidents",
        "rule": "Your own rule",
        "scores": "Your model's scores",
    },
)
EDITED = Text("editing", "The statement that is being changed", "")
_TYPED = {"columns": "The new column", "where": "Use only rows where", "leave_out": "Leave out rows where"}
_FUNCTIONS = "abs, log, log10, sqrt, min, max, hour, weekday, day, month and year"
_CONDITIONS = "above, below, between … and …, is, is one of (…), is missing, and, or, not"


def show(experiment: Experiment, data: Dataset) -> None:
    known = statements(experiment.knowledge)
    if known:
        say.section("What you know")
    for place, statement in enumerate(known):
        _statement(statement, str(place), data)
    say.aside(*(note for note in data.notes if note not in data.uninformed.notes))
    if (
        fold := widgets.folded(
            "Tell adlab what you know: a formula, an exception, a rule or your own scores", "telling"
        )
    ).open:
        with fold:
            _ways_to_add(experiment, data)


def harmless_button(column: str, harmless_side: Side, key: str) -> None:
    """Draws a button that calls one side of a column harmless.

    It draws nothing unless the column is a feature that holds numbers, and both of its sides still count.
    """
    data = state.dataset()
    if column in _numbers(data) and column not in data.knowledge.sides:
        label = say.literal(f"{harmless_side.title()} {column} is harmless")
        widgets.button(label, knowing.call_harmless, column, harmless_side, key=key)


def _numbers(data: Dataset) -> list[str]:
    return list(data.features.select_dtypes("number"))


def _remove(statement: Statement) -> None:
    knowing.tell_adlab(with_item(state.experiment().knowledge, statement.field, "", statement.item))
    EDITED.set("")


def _reword(statement: Statement, text: str) -> None:
    knowing.state_item(statement.field, text, statement.item)
    EDITED.set("")


def _statement(statement: Statement, place: str, data: Dataset) -> None:
    if statement.field in _TYPED and EDITED.value == place:
        label, reword = _TYPED[statement.field], partial(_reword, statement)
        formula_field(label, data, reword, "reword", button="Change", value=statement.item)
        widgets.button("Keep it as it was", EDITED.set, "", type="tertiary")
        return
    with st.container(horizontal=True, vertical_alignment="center", key=f"statement-{place}"):
        say.text(statement.text)
        if statement.field in _TYPED:
            widgets.button("Edit", EDITED.set, place, key=f"edit-{place}", type="tertiary")
        # The key names the statement, so that a double click cannot remove the next one too.
        widgets.button("Remove", _remove, statement, key=f"remove-{hash(statement)}", type="tertiary")


def _ways_to_add(experiment: Experiment, data: Dataset) -> None:
    ways = {key: title for key, title in WAY.labels.items() if key != "incidents" or data.time is not None}
    way = widgets.tabs(WAY.but(options=ways))
    if way == "column":
        add = partial(knowing.state_item, "columns")
        formula_field(_TYPED["columns"], data, add, "new-column", button="Add", example="Power = Torque * Speed")
        say.aside(f"Write a name, “=” and a formula. You can use + − * / ^, brackets, {_FUNCTIONS}.")
    elif way == "leave-out":
        leave_out_field(data)
    elif way == "side":
        _side_picker(data)
    elif way == "causes":
        _cause_picker(experiment.knowledge, data.uninformed)
    elif way == "incidents":
        widgets.uploader("A table with the start and the end of each incident", knowing.receive_incidents, "incidents")
        say.aside(
            "The rows of each incident are labelled as a fault. Another column may name the machine or the run.",
            "You can also drag over the timeline on Threshold, and call that stretch healthy, ignored or a fault.",
        )
    elif way == "scores":
        given_scores.picker(experiment, data)
    else:
        rule_field(experiment, data, then="threshold")
        say.aside(f"The rule takes the detector's place. You can use these words: {_CONDITIONS}.")


def leave_out_field(data: Dataset, value: str = "") -> None:
    add, words = partial(knowing.state_item, "leave_out"), wording.words()
    formula_field(
        f"Leave out {words.rows} where",
        data,
        add,
        "leave-out",
        button="Leave out",
        value=value,
        example="Speed below 10",
    )
    unused = words.either("do not train", "are not learned from")
    say.aside(
        f"Such {words.rows} {unused}, are not judged and are never flagged. You can use these words: {_CONDITIONS}."
    )


def rule_field(experiment: Experiment, data: Dataset, then: str = "") -> None:
    """Draws the field in which the visitor types a rule.

    `then` is the page to open once the rule is in use. Without it, the field is the sidebar's compact one.
    """

    def use(text: str) -> None:
        knowing.use_rule(text)
        if then:
            state.go(then)

    options = {"button": "Use this rule", "value": experiment.flag_when, "example": "TSH above 6"}
    formula_field("Flag a row when", data, use, f"rule-text-{then}", is_compact=not then, **options)


def _side_picker(data: Dataset) -> None:
    free = [name for name in _numbers(data) if name not in data.knowledge.sides]
    with st.container(horizontal=True):
        for side in ("low", "high"):
            choose = partial(knowing.call_harmless, harmless_side=side)
            label, options = f"{side.title()} values are harmless in", {"placeholder": "Choose a column", "width": 300}
            widgets.pick(label, None, {name: name for name in free}, choose, f"harmless-{side}", **options)
    say.aside("A value on the harmless side counts as a usual value, for every detector.")


def possible_causes(data: Dataset) -> list[str]:
    return [name for name in (*data.features, *data.ignored) if data.table[name].nunique() == 2]


def _cause_picker(knowledge: Knowledge, data: Dataset) -> None:
    names = dict.fromkeys([*knowledge.causes, *remember(possible_causes, data)])
    if not (names and data.anomalies):
        say.text("This needs labelled anomalies, and a column of 0 and 1 for each cause. This data does not have both.")
        return
    label, titles = "Columns of 0 and 1 that each name a cause", {name: name for name in names}
    widgets.pick(label, list(knowledge.causes), titles, knowing.name_causes, "causes", placeholder="Choose columns")
    say.aside("Threshold then shows how many anomalies of each cause are caught. No detector sees these columns.")
