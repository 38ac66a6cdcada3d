"""The lecturer's controls: moving the room, its names, its gradebook, and its end."""

from urllib.parse import urlencode

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.core.spreadsheet import csv_bytes
from adlab.sharing import link
from adlab.sharing.writing import excel_bytes
from adlab.teaching.challenge.practice import PRACTICE
from adlab.teaching.lessons import library
from adlab.teaching.names import LONGEST_NAME
from adlab.teaching.room.gradebook import gradebook
from adlab.teaching.room.store import Member, Place, Room, Rooms
from adlab.ui import state, widgets
from adlab.ui.app import navigation
from adlab.ui.state import url
from adlab.ui.state.messages import tell
from adlab.ui.state.settings import Option
from adlab.ui.views.classroom import sign_in
from adlab.ui.widgets import say
from adlab.workspace import host

START: Place = ("", 0)
_ONLY_THE_LECTURERS = (url.PROJECTOR, "show-lecturer", "show-device")
EARLIER = Option("earlier", "Earlier rooms")
MEMBER = Option("student", "Student")


def rooms() -> Rooms:
    return Rooms(host().database)


def step_picker(room: Room) -> None:
    order = {key: place for place, key in enumerate(library.lessons()[0], 1)}
    titles = {START: "The address and the QR code"}
    titles |= {
        (key, number): f"{order[key]}.{number} {step.title}" for (key, number), step in library.every_step().items()
    }
    places = list(titles)
    here = places.index(room.place) if room.place in titles else 0

    def move(place: int) -> None:
        sign_in.as_lecturer(rooms().move_to, places[place])

    widgets.pick(
        "Where the room is",
        here,
        dict(enumerate(titles.values())),
        move,
        "room-step",
        width=340,
        label_visibility="collapsed",
    )
    widgets.button("Back", move, here - 1, disabled=here == 0)
    widgets.button("Next step", move, here + 1, disabled=here + 1 == len(places), type="primary")
    if room.view:
        widgets.button("Bring the room back here", move, here)


def _send() -> None:
    view = url.view()
    query = {key: text for key, text in view.settings.items() if key not in _ONLY_THE_LECTURERS}
    if query.get("round") == str(PRACTICE):  # nobody else has it
        del query["round"]
    place = query.get("lesson", ""), int(query["step"]) if query.get("step", "").isdecimal() else 1
    if view.page == "lessons" and place in library.every_step():
        rooms().move_to(place)
        state.go("room")
        return
    if view.page not in (*navigation.WITH_OWN_DATA, "challenge"):
        if view.experiment.file:
            raise AdlabError("Only bundled data can be sent to the room, because students cannot open your file.")
        query |= link.to_query(view.experiment.but(marks={}))
    rooms().send(f"{'' if view.page == url.FIRST_PAGE else view.page}?{urlencode(query)}")
    tell("This view has been sent to the room.")


def send_button(**options: object) -> None:
    if url.view().page not in ("room", "new-data") and sign_in.is_lecturer() and rooms().current():
        sign_in.button("Send to the room", _send, **options)


def _names(members: list[Member]) -> None:
    by_id = {member.id: member for member in members}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = by_id[widgets.select(MEMBER.but(options={each.id: each.name for each in members}), width=240)]

        def rename(name: str) -> None:
            sign_in.as_lecturer(rooms().rename, chosen, name)

        widgets.bound(
            st.text_input,
            "New name (Enter saves it)",
            chosen.name,
            rename,
            f"rename-{chosen.id}",
            max_chars=LONGEST_NAME,
            width=240,
        )
        yes = f"Yes, remove {say.literal(chosen.name)} and their answers"
        sign_in.confirmed("Remove this student", yes, rooms().remove, chosen)


def _records(room: Room) -> None:
    database = host().database
    for kind, write, ending in (("CSV", csv_bytes, "csv"), ("Excel", excel_bytes, "xlsx")):
        widgets.download(
            f"Gradebook, {kind}",
            lambda write=write: write(gradebook(database, room.id, library.lessons()[0])),  # type: ignore[misc]
            f"gradebook-{room.id}.{ending}",
        )
    if room.is_open:
        sign_in.confirmed("Close the room", "Yes, close it and keep the gradebook", rooms().close)
        return
    sign_in.confirmed("Delete this room", "Yes, delete its names and answers", rooms().delete, room.id)


def housekeeping(room: Room) -> None:
    if not (fold := widgets.folded("Gradebook, names, and closing the room", "gradebook")).open:
        return
    with fold:
        with st.container(horizontal=True):
            _records(room)
            sign_in.sign_out_button()
        if members := rooms().members(room.id):
            _names(members)


def no_room_open() -> None:
    with st.container(horizontal=True):
        sign_in.button("Open a room", rooms().open, type="primary")
        sign_in.sign_out_button()
    if earlier := rooms().all():
        say.section("Earlier rooms")
        titles = {key: f"Room {key}, opened {room.opened[:16]} UTC" for key, room in earlier.items()}
        with st.container(horizontal=True):
            _records(earlier[widgets.select(EARLIER.but(options=titles), width=320, label_visibility="collapsed")])
