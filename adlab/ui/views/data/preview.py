"""Every guess about the visitor's file, each with the means to change it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from adlab.datasets import Dataset
from adlab.reading.choices import Encoding, Reading, Role
from adlab.reading.delimited import SEPARATORS
from adlab.reading.parsing import NA_ADVICE
from adlab.reading.questions import LabelQuestion
from adlab.reading.suspicions import leak_warning
from adlab.reading.table import Table
from adlab.ui import state, widgets
from adlab.ui.state import choosing, knowing
from adlab.ui.widgets import bound, say
from adlab.ui.widgets.inputs import use_up, used_once

_DECIMALS = {None: "guess", ".": "point", ",": "comma"}


def draft() -> None:
    """For a file that could not be read as guessed."""
    upload = choosing.draft()
    if upload is None:
        return
    choices = st.session_state.setdefault(f"draft-{upload.digest}", {})

    def retry(**changes: Any) -> None:
        choices.update(changes)
        choosing.receive(upload, Reading.parse(choices))

    with st.container(border=True):
        say.text(
            f"{upload.name} could not be read, and your work is as it was. If it is a table, say how it is laid out."
        )
        format_choices(dict.fromkeys(["encoding", "separator", "header"]) | choices, (), retry, "draft")
        widgets.button("Discard this file", choosing.discard_draft)


def format_choices(used: Mapping[str, Any], sheets: tuple[str, ...], apply: Callable[..., None], key: str) -> None:
    def choice(widget: widgets.Widget, label: str, name: str, **options: Any) -> None:
        bound(
            widget, label, used.get(name), lambda value: apply(**{name: value}), f"{key}-{name}", width=150, **options
        )

    with st.container(horizontal=True):
        if len(sheets) > 1:
            choice(st.selectbox, "Sheet", "sheet", options=sheets)
        if "encoding" in used:
            choice(st.selectbox, "Encoding", "encoding", options=dict.fromkeys([used["encoding"], *get_args(Encoding)]))
            separators = dict.fromkeys([used.get("separator"), *SEPARATORS])
            choice(
                st.selectbox,
                "Separator",
                "separator",
                options=separators,
                format_func=lambda mark: SEPARATORS.get(mark, "none"),
            )
        if "header" in used:
            choice(st.number_input, "Header row (0: none)", "header", step=1, min_value=0)
            choice(
                st.selectbox,
                "Decimal mark",
                "decimal",
                options=_DECIMALS,
                format_func=_DECIMALS.__getitem__,
                placeholder="guess",
            )


def _reformat(**changes: Any) -> None:
    """Another layout may bring other columns, so choices about columns start again."""
    columns: dict[str, Any] = {} if "decimal" in changes else {"roles": {}, "categories": (), "anomalies": None}
    choosing.reread(**changes, **columns, **({"header": None} if "sheet" in changes else {}))


def _give_role(table: Table, names: list[str], role: Role) -> None:
    choosing.reread(roles=table.reading.roles | dict.fromkeys(names, role))


def _ask(table: Table, question: LabelQuestion) -> None:
    say.warnings([question.text])
    with st.container(horizontal=True):
        widgets.button("Yes, it is the label", _give_role, table, [question.column], "label")
        widgets.button("No, it is a feature", _give_role, table, [question.column], "feature")


def _warning(text: str, fixes: Mapping[str, Callable[[], None]], key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        say.warnings([text])
        for label, fix in fixes.items():
            widgets.button(label, fix, key=f"{key}-{label}")


def warnings(table: Table, data: Dataset) -> None:
    if table.question:
        _ask(table, table.question)
    say.warnings(table.warnings)
    for code, text in table.code_warnings.items():
        accept = partial(choosing.reread, missing_codes=(*table.reading.missing_codes, code))
        _warning(text, {"Read as missing": accept}, f"code-{code}")
    if leaks := list(data.leaks):
        fixes: dict[str, Callable[[], None]] = {"Ignore them": partial(_give_role, table, leaks, "ignored")}
        if all(table.values[name].nunique() == 2 for name in leaks):
            fixes["They name the causes"] = partial(knowing.name_causes, [*data.knowledge.causes, *leaks])
        _warning(leak_warning(leaks), fixes, "leaks")


def _edit_columns(table: Table, key: str) -> None:
    names, roles, categories = list(table.roles), dict(table.reading.roles), set(table.reading.categories)
    label = table.label
    for position, edits in use_up(key)["edited_rows"].items():
        name = names[int(position)]
        if role := edits.get("Role"):
            if role == "label" and label and label != name:
                roles[label] = "ignored"
            roles[name] = role
            if role == "label":
                label = name
            elif name == label:
                label = None
        if name in table.source.guesses.categories:
            # A column with a chosen role is no longer guessed to be a code.
            roles.setdefault(name, table.roles[name])
            categories.add(name)
        if "Categories" in edits:
            categories = categories | {name} if edits["Categories"] else categories - {name}
    anomalies = table.reading.anomalies if label == table.label else None
    choosing.reread(roles=roles, categories=sorted(categories), anomalies=anomalies)


def choices(table: Table) -> None:
    format_choices(table.used | {"decimal": table.reading.decimal}, table.sheets, _reformat, "format")
    columns = pd.DataFrame(
        {
            "Column": list(table.roles),
            "Role": pd.Categorical(list(table.roles.values()), get_args(Role)),
            "Categories": [
                table.values[name].dtype.kind != "f" and role == "feature" for name, role in table.roles.items()
            ],
            "Missing": table.values.isna().sum().to_numpy(),
            "First values": [", ".join(map(str, cells.dropna())) for _, cells in table.shown.head(5).items()],
        }
    )
    key = f"columns-{hash(table.source)}"
    st.data_editor(
        columns,
        hide_index=True,
        disabled=["Column", "Missing", "First values"],
        height=min(300, 36 * len(columns) + 38),
        column_config={"Role": st.column_config.SelectboxColumn("Role (click to change)", required=True)},
        key=used_once(key),
        on_change=lambda: state.attempt(_edit_columns, table, key, beside=key),
    )
    say.problem(key)
    if table.label:
        titles = {value: f"{value} ({rows:,})" for value, rows in table.class_counts.items()}
        bound(
            st.multiselect,
            "Label values that are anomalies",
            list(table.anomalies),
            lambda values: choosing.reread(anomalies=values),
            "anomalies",
            options=titles,
            format_func=titles.get,
        )
    say.aside(*table.notes)
    with st.container(horizontal=True):
        if table.reading.keep_totals or any("total" in note for note in table.notes):
            bound(
                st.checkbox,
                "Keep the totals row",
                table.reading.keep_totals,
                lambda keep: choosing.reread(keep_totals=keep),
                "totals",
            )
        if table.reading.keep_na or any(NA_ADVICE in note for note in table.notes):
            bound(
                st.checkbox,
                "Keep NA as a value",
                table.reading.keep_na,
                lambda keep: choosing.reread(keep_na=keep),
                "keep_na",
            )
        if table.reading != Reading():
            st.button("Go back to the guesses", on_click=state.attempt, args=[choosing.guess_again])
