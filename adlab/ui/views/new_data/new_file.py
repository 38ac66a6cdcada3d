"""The controls of the New data page: which file, which model, and how the file is read."""

from functools import partial
from typing import Any

import streamlit as st

from adlab.datasets.words import Words
from adlab.experiment.result import Result
from adlab.new_data import examples
from adlab.new_data.names import Unmatched
from adlab.new_data.unseen_labels import UnseenLabels
from adlab.reading.labels import MAX_CLASSES
from adlab.reading.table import Table
from adlab.ui import widgets
from adlab.ui.state import new_data
from adlab.ui.state.new_data import FILE, MODEL
from adlab.ui.state.visitor import workspace
from adlab.ui.views.data import preview
from adlab.ui.widgets import say

MOST_SINGLE_ANSWERS = 3
MOST_MATCHED_AT_ONCE = 6


def uploader() -> None:
    widgets.uploader("A new table, or a model file", new_data.receive, "new-file")
    say.aside(workspace().storage_note)


def _picker(label: str, setting: str, nothing: str) -> None:
    digest, own = new_data.chosen(setting), new_data.names(models=setting == MODEL)
    if own or digest:
        labels = {"": nothing} | own
        labels.setdefault(digest, digest if digest in examples.EXAMPLES else "Not among your files")
        widgets.pick(label, digest, labels, partial(new_data.choose, setting), f"choose-{setting}", width=260)


def pickers() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _picker("New file", FILE, "None yet")
        _picker(new_data.page_words().either("Scored by", "Checked by"), MODEL, "The current experiment")
        if new_data.chosen(FILE):
            with st.popover("Upload another", icon=":material/upload:"):
                uploader()


def offer_examples(result: Result, words: Words) -> None:
    say.section("No file at hand?")
    say.text(
        f"Try {words.either('rows of', f'some {words.rows} from')} {result.data.title} as if they had just arrived."
    )
    with st.container(horizontal=True):
        widgets.button(say.literal(f"Try unchanged {words.rows}"), new_data.choose, FILE, examples.UNCHANGED)
        if column := examples.movable(result):
            label = f"Try them with {say.literal(column)} moved"
            amount = words.either(f"{examples.MOVED_BY} standard deviations", "a large amount")
            about = f"Adds {amount} to this column, as a drifting sensor might."
            widgets.button(label, new_data.choose, FILE, examples.MOVED, help=about)


def ask_about(unseen: UnseenLabels, words: Words) -> None:
    """Asks whether label values that training never saw are anomalies, or says how they are counted.

    One click settles all of them. A list under “How the new file was read” allows any other mixture.
    """
    if not unseen.is_open:
        say.aside(unseen.told_in(words))
        return
    say.warnings([unseen.told_in(words)])
    anomalous, normal = say.literal(words.anomalous), say.literal(words.normal)
    answers = {
        f"Count them as {words.either('anomalies', anomalous)}": list(unseen.rows),
        f"Count them as {normal}": [],
    }
    if 1 < len(unseen.rows) <= MOST_SINGLE_ANSWERS:
        answers |= {f"Only “{say.literal(value)}” is {anomalous}": [value] for value in unseen.rows}
    with st.container(horizontal=True):
        for label, values in answers.items():
            widgets.button(label, partial(new_data.correct, anomalies=[*unseen.anomalies, *values]))


def ask_for_columns(absent: Unmatched) -> None:
    used = new_data.page_words().either("scored", "checked")
    say.error(f"{new_data.new_file().name} cannot be {used} yet. {absent.in_words}")
    if absent.spare:
        say.text("If a column was renamed, choose its new name.")
        labels = {"": "Not matched"} | {name: name for name in absent.spare}
        with st.container(horizontal=True):
            for old in absent.missing[:MOST_MATCHED_AT_ONCE]:
                label, key = f"New name of {say.literal(old)}", f"match-{old.encode().hex()}"
                widgets.pick(label, "", labels, partial(new_data.match_column, old), key, width=260)
    with st.container(horizontal=True):
        widgets.button("Remove this file", new_data.remove, new_data.chosen(FILE))
    if (fold := widgets.folded("How the new file was read", "reading")).open:
        with fold:
            corrections(None)


def _relayout(**changes: Any) -> None:
    """Reads the new file with another layout. That may bring other columns, so the choice of label starts again."""
    columns = {} if "decimal" in changes else {"roles": None, "anomalies": None}
    new_data.correct(**changes, **columns, **({"header": None} if "sheet" in changes else {}))


def _label(table: Table) -> None:
    def choose(name: str) -> None:
        roles = {name: "label"} if name else dict.fromkeys(candidates, "ignored")
        new_data.correct(roles=roles, anomalies=None)

    words = new_data.page_words()
    others = [name for name, role in table.roles.items() if role != "feature"]
    candidates = {name: name for name in others if table.values[name].head(5000).nunique() <= MAX_CLASSES}
    if not candidates:
        return
    with st.container(horizontal=True):
        title = words.either("Label column", "Column of known answers")
        widgets.pick(title, table.label or "", {"": "None"} | candidates, choose, "new-label", width=220)
        if table.label:
            titles = {value: f"{value} ({rows:,})" for value, rows in table.class_counts.items()}
            widgets.pick(
                words.either("Label values that are anomalies", say.literal(f"Values that mean {words.anomalous}")),
                list(table.anomalies),
                titles,
                lambda values: new_data.correct(anomalies=values),
                "new-anomalies",
            )


def corrections(table: Table | None) -> None:
    """Draws the controls that correct how the new file is read. `table` is None if the file could not be scored."""
    if table is None:
        used = dict.fromkeys(["encoding", "separator", "header"]) | new_data.corrections()
        preview.format_choices(used, new_data.sheets(), _relayout, "new-format")
    else:
        preview.format_choices(table.used | {"decimal": table.reading.decimal}, table.sheets, _relayout, "new-format")
        _label(table)
        used_columns = new_data.page_words().either("The features are the training columns,", "The earlier columns are")
        say.aside(f"{used_columns} matched by name. Other columns are only passed on.")
    if new_data.corrections():
        widgets.button("Undo my corrections", new_data.choose, FILE, new_data.chosen(FILE))
