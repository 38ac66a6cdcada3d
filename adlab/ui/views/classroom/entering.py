"""Getting a round's rows, and entering it with the sidebar's experiment or a file of scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from adlab.core.arrays import Floats
from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.experiment.value import detector_title, steps_title
from adlab.reading.choices import Reading
from adlab.teaching import names
from adlab.teaching.challenge import task
from adlab.teaching.challenge.store import Round, Store
from adlab.teaching.course.assignments import Assignments
from adlab.teaching.course.homework import Homework
from adlab.teaching.course.store import Member
from adlab.ui import state, widgets
from adlab.ui.state import choosing
from adlab.ui.state.uploads import Upload
from adlab.ui.views.classroom import member
from adlab.ui.widgets import say
from adlab.ui.widgets.running import progress_shown
from adlab.workspace import host

_NOTEBOOK = f"""import pandas as pd

train, test = pd.read_csv("{{name}}-train.csv"), pd.read_csv("{{name}}-test.csv")
test["score"] = ...  # your detector's scores
test[["{task.ROW}", "score"]].to_csv("scores.csv", index=False)"""


@dataclass(frozen=True)
class Player:
    """The visitor in one round. `check` can refuse an entry before it is scored."""

    store: Store
    round: Round
    check: Callable[[], None] = lambda: None

    @property
    def seated(self) -> Member | None:
        """The member whom an entry counts for."""
        theirs = member.student().memberships
        return next((each for each in theirs if self.round.course in (None, each.course)), None)

    @property
    def homework(self) -> Homework | None:
        assignment = Assignments(host().database).of_round(self.round.id) if self.round.course else None
        return Homework(host().database, assignment, seated) if assignment and (seated := self.seated) else None

    def enter(self, method: str, scores: Callable[[], Floats]) -> None:
        """Submits an entry to the round. `scores` is called only if the entry can be accepted."""
        self.check()
        student = member.student()
        if work := self.homework:
            work.check_entry()
        else:
            student.take_name(st.session_state.get("nickname", student.nickname))
        name = work.member.name if work else student.nickname
        self.store.entries_left(self.round.id, name, student.code)
        self.store.enter(self.round.id, name, student.code, method, scores(), self.seated)


def _use_training_rows(rows: task.RoundRows, round_: Round) -> None:
    upload = Upload(csv_bytes(rows.train), f"round-{round_.id}-train.csv")
    choosing.receive(upload, Reading(roles={task.LABEL: "label"}))
    state.go("threshold")


def _get_rows(player: Player) -> task.RoundRows:
    round_ = player.round
    rows = player.store.rows(round_.id, player.seated)
    say.section("1. Get the rows")
    say.text(f"{len(rows.train):,} labelled training rows, and {len(rows.test):,} test rows whose labels are hidden.")
    with st.container(horizontal=True):
        widgets.button("Explore the training rows here", _use_training_rows, rows, round_)
        widgets.download("Training", lambda: csv_bytes(rows.train), f"round-{round_.id}-train.csv")
        widgets.download("Test", lambda: csv_bytes(rows.test), f"round-{round_.id}-test.csv")
    if round_.has_own_order:
        say.aside("The test rows are in an order of your own, so another student's scores do not fit them.")
    return rows


def _name_field(player: Player) -> None:
    student = member.student()
    own = player.store.entries_of(player.round.id, names.digest(student.code))
    if player.round.course:
        say.text("Other students see your place on the board, but not your name.")
    elif len(own):
        say.text(f"Your nickname is {own['Nickname'].iloc[0]}.")
    else:
        limits = {"max_chars": names.LONGEST_NAME, "width": 300}
        widgets.bound(st.text_input, "Nickname", student.nickname, student.take_name, "nickname", **limits)
    if len(own):
        left = count(player.round.entry_limit - len(own), "entry", "entries")
        area = own["Public"].iloc[-1]
        advice = "" if area > 0.5 else " Guessing gives 0.5, so try other steps or another detector."
        say.verdict(area > 0.5 or None, f"Recorded: ROC-AUC {area:.4f} on the public rows. {left} left.{advice}")


def _sidebar_method() -> str:
    experiment = state.experiment()
    parts = [detector_title(experiment.detector)]
    if not experiment.is_rule:
        parts.append(steps_title(experiment.steps_text))
    if not experiment.knowledge.but(marks={}, causes=()).is_empty:
        parts.append("with knowledge of the data")
    return "; ".join(parts)


def _enter_experiment(player: Player, rows: task.RoundRows) -> None:
    with progress_shown(st.empty()):
        player.enter(_sidebar_method(), partial(task.scores_by_experiment, rows, state.experiment()))


def _file_of_scores(player: Player, rows: task.RoundRows, label: str) -> None:
    def enter_file(upload: Upload) -> None:
        player.enter("A file of scores", partial(task.scores_from_file, upload.raw, upload.name, len(rows.test)))

    label += " with a score for each test row. A higher score means more anomalous"
    widgets.uploader(label, enter_file, "scores", max_upload_size=20)


def play(player: Player) -> None:
    rows = _get_rows(player)
    say.section(f"2. Submit up to {count(player.round.entry_limit, 'entry', 'entries')}")
    with st.container():
        _name_field(player)
    widgets.button("Submit the sidebar's detector and steps", _enter_experiment, player, rows, type="primary")
    say.aside(f"The sidebar has: {_sidebar_method()}. They run on the round's rows, not on the sidebar's dataset.")
    _file_of_scores(player, rows, "Or a CSV")


def hand_in_scores(work: Homework) -> None:
    assert work.assignment.round
    store = Store(work.database)
    player = Player(store, store.round(work.assignment.round))
    rows = _get_rows(player)
    say.section("2. Score the test rows in your notebook")
    st.code(_NOTEBOOK.format(name=f"round-{player.round.id}"), width=760)
    say.section("3. Hand in the scores")
    if work.entries:
        figure = f" Its ROC-AUC on the public rows is {work.entries[-1].public:.4f}." if work.shows_answers else ""
        left = count(player.round.entry_limit - len(work.entries), "more file")
        more = "" if work.is_past_due else f" You can hand in {left}. The last one counts."
        say.verdict(True, f"Your file is handed in.{figure}{more}")
    with st.container(width=760):
        _file_of_scores(player, rows, "A CSV")
