"""Every guess about the visitor's file, each with the means to change it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

import pandas as pd
import streamlit as st

from adlab.core.errors import AdlabError
from adlab.datasets import Dataset
from adlab.reading.choices import Encoding, Reading, Role, column_named
from adlab.reading.delimited import SEPARATORS
from adlab.reading.parsing import NA_ADVICE
from adlab.reading.questions import LabelQuestion
from adlab.reading.suspicions import leak_warning
from adlab.reading.table import Table
from adlab.ui import state, widgets
from adlab.ui.state import choosing, knowing, wording
from adlab.ui.widgets import bound, say
from adlab.ui.widgets.inputs import use_up, used_once

_DECIMALS = {None: "guess", ".": "point", ",": "comma"}
_NO_COLUMN_CHOICES: dict[str, Any] = {"roles": {}, "categories": (), "anomalies": None, "missing_in": {}}


def draft() -> None:
    """Offers other ways to read an upload that could not be read as guessed. Draws nothing if there is none."""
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
            choice(
                st.number_input,
                f"{wording.words().either('Header row', 'Line of names')} (0: none)",
                "header",
                step=1,
                min_value=0,
            )
            choice(
                st.selectbox,
                "Decimal mark",
                "decimal",
                options=_DECIMALS,
                format_func=_DECIMALS.__getitem__,
                placeholder="guess",
            )


def _reformat(**changes: Any) -> None:
    """Reads the file with another layout. That may bring other columns, so choices about columns start again."""
    columns: dict[str, Any] = {} if "decimal" in changes else dict(_NO_COLUMN_CHOICES)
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


def _own_codes(table: Table) -> dict[str, tuple[float, ...]]:
    """Gives the missing-value codes that the visitor has set, by the table's own column names."""
    return {column_named(name, table.roles): codes for name, codes in table.reading.missing_in.items()}


def _accept_code(table: Table, code: float) -> None:
    """Reads this number as missing in the columns that the warning names. In others, it may be a real value."""
    codes = _own_codes(table)
    choosing.reread(missing_in=codes | {name: (*codes.get(name, ()), code) for name in table.likely_codes[code]})


def _typed_codes(text: str | None) -> tuple[float, ...]:
    try:
        return tuple(
            float(code) for code in (text or "").replace("−", "-").replace(";", " ").replace(", ", " ").split()
        )
    except ValueError as error:
        raise AdlabError("A missing code is a number, such as -1 or -999.9. Put a space between several.") from error


def warnings(table: Table, data: Dataset) -> None:
    if table.question:
        _ask(table, table.question)
    elif table.blank_question:
        say.warnings([table.blank_question.text])
        with st.container(horizontal=True):
            widgets.button("Yes, a blank is normal", partial(choosing.reread, blank_is_normal=True))
            widgets.button("No, it is not known", partial(choosing.reread, blank_is_normal=False))
    say.warnings(table.warnings)
    for code, text in table.code_warnings.items():
        _warning(text, {"Read as missing": partial(_accept_code, table, code)}, f"code-{code}")
    if leaks := list(data.leaks):
        fixes: dict[str, Callable[[], None]] = {"Ignore them": partial(_give_role, table, leaks, "ignored")}
        if all(table.values[name].nunique() == 2 for name in leaks):
            fixes["They name the causes"] = partial(knowing.name_causes, [*data.knowledge.causes, *leaks])
        _warning(leak_warning(leaks), fixes, "leaks")


def _edit_columns(table: Table, key: str) -> None:
    names, roles, categories = list(table.roles), dict(table.reading.roles), set(table.reading.categories)
    label, codes = table.label, _own_codes(table)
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
        if "Missing code" in edits:
            codes[name] = _typed_codes(edits["Missing code"])
    of_label = {} if label == table.label else {"anomalies": None, "blank_is_normal": None}
    missing_in = {name: its_codes for name, its_codes in codes.items() if its_codes}
    choosing.reread(roles=roles, categories=sorted(categories), missing_in=missing_in, **of_label)


def choices(table: Table) -> None:
    format_choices(table.used | {"decimal": table.reading.decimal}, table.sheets, _reformat, "format")
    codes = _own_codes(table)
    columns = pd.DataFrame(
        {
            "Column": list(table.roles),
            "Role": pd.Categorical(list(table.roles.values()), get_args(Role)),
            "Categories": [
                table.values[name].dtype.kind != "f" and role == "feature" for name, role in table.roles.items()
            ],
            "Missing code": [" ".join(f"{code:.15g}" for code in codes.get(name, ())) for name in table.roles],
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
        has_blanks = table.label is not None and table.shown[table.label].hasnans
        if table.reading.blank_is_normal or (has_blanks and not table.blank_question):
            bound(
                st.checkbox,
                "A blank label is normal",
                bool(table.reading.blank_is_normal),
                lambda is_normal: choosing.reread(blank_is_normal=is_normal),
                "blank_is_normal",
            )
        if table.reading != Reading():
            st.button("Go back to the guesses", on_click=state.attempt, args=[choosing.guess_again])
