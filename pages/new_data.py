import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.wording import count
from adlab.datasets.words import capitalised
from adlab.experiment.queue import ORDINARY
from adlab.explanation.events import titled
from adlab.new_data.model import Model
from adlab.new_data.new_rows import NewRows
from adlab.ui import widgets
from adlab.ui.app import my_files, share
from adlab.ui.state import new_data
from adlab.ui.views import plain_words
from adlab.ui.views.new_data import new_file, new_rows
from adlab.ui.widgets import say


def describe(model: Model) -> str:
    result, words = model.result, new_data.words(model)
    if result.flag_when:
        return f"The rule from {result.data.title} flags {words.either('a row', words.rows)} where {result.flag_when}."
    if words.is_plain:
        return f"The method learned from {result.data.title}, and it keeps the same threshold."
    return (
        f"{result.fit.entry.title}, trained on {result.data.title}, flags a row where "
        f"{result.fit.scale.condition} {result.line.text}. In an export, that is an anomaly_score above "
        f"{result.line.score:.4g}."
    )


def invite() -> None:
    words = new_data.page_words()
    use = words.either("score", "check")
    say.answer(f"Upload a new table to {use} it with the same {words.detector} and the same threshold.")
    say.text(
        f"You will see how many {words.rows} are flagged, how many were expected, and which columns have shifted"
        + words.either(" since training.", ".")
        + ("" if new_data.uses_model_file() else " To use a model that you saved under Share, upload its file too.")
    )
    new_file.pickers()
    new_file.uploader()
    model = new_data.scorer()
    say.warnings(model.warnings)
    say.verdict(True, f"Ready to {use}: {describe(model)}")
    if model.result.experiment.dataset:
        new_file.offer_examples(model.result, new_data.words(model))


def show(model: Model, new: NewRows) -> None:
    words = new.words
    again = words.either("train again", "learn again")
    say.answer(new.answer)
    say.warnings([*model.warnings, new.moved_clock, *new.shifts_in_words, *new.reading_notes])
    if steady := " ".join(
        filter(None, ["" if new.shifted or new.moved_clock else "No column shows a clear shift.", new.labels_in_words])
    ):
        say.text(steady)
    new_file.ask_about(new.unseen, words)
    if new.shifted:
        say.aside(
            f"A shift can cause false alarms, and it can hide {words.anomalies}. "
            f"If the change is permanent, {again} on this file with the button below."
        )
    new_rows.histograms(new)
    if new.unfamiliar:
        say.section(words.either("Values that training never had", "Values that were never seen before"))
        say.text(" ".join(new.unfamiliar_in_words))
    if new.events is not None and len(new.events):
        say.section(f"The flagged {words.rows} form {count(len(new.events), 'event')}")
        widgets.table(titled(new.events, words).head(20), "The events with the highest peaks", None)
    say.section(f"{capitalised(words.rows)} to look at")
    new_rows.listed(new)
    with st.container(horizontal=True):
        share.row_downloads(lambda: new.table, len(new.table), words.either("new rows", "results"), ORDINARY)
        about = words.either(
            "Makes the new file your dataset, and fits the same detector and a new threshold on it.",
            "The same method learns from the new file, and gets a new threshold.",
        )
        if new.unseen.is_open:
            about = "First decide above what the new values mean."
        widgets.button(
            f"{again.capitalize()} on this file", new_data.train_afresh, help=about, disabled=new.unseen.is_open
        )
    say.aside(new.guard_note, describe(model), *([] if words.is_plain else new.preparation_notes))
    if (fold := widgets.folded("How the new file was read", "reading")).open:
        with fold:
            new_file.corrections(new.read)


def score() -> None:
    new_file.pickers()
    file, words = new_data.new_file(), new_data.page_words()
    try:
        if (absent := new_data.unmatched()).missing:
            new_file.ask_for_columns(absent)
            return
        model = new_data.scorer()
        new = new_data.scored(model)
    except AdlabError as error:
        say.error(f"{file.name} could not be {words.either('scored', 'checked')}. {error}")
        say.text(f"It needs the columns of the {words.training_rows}. If it has them, say how it is laid out.")
        new_file.corrections(None)
    else:
        show(model, new)


in_use = new_data.page_words()
with plain_words.heading("New data", f"What does the {in_use.detector} find in {in_use.rows} that it has never seen?"):
    plain_words.switch()
if new_data.chosen(new_data.FILE):
    score()
else:
    invite()
if new_data.uses_model_file():  # there is no sidebar then
    my_files.listing()
