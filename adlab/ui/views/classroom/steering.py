"""The lecturer's controls that move a course's live room."""

from typing import Literal
from urllib.parse import urlencode

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.sharing import link
from adlab.teaching.challenge.practice import PRACTICE
from adlab.teaching.course.lessons import CourseLessons
from adlab.teaching.course.store import Course, Courses, Place
from adlab.teaching.lessons import library
from adlab.teaching.room.store import Room
from adlab.ui import state, widgets
from adlab.ui.app import navigation
from adlab.ui.state import url
from adlab.ui.state.messages import tell
from adlab.ui.views.classroom import sign_in
from adlab.ui.widgets import say
from adlab.workspace import host

START: Place = ("", 0)
_ONLY_THE_LECTURERS = (url.PROJECTOR, "course", "show-lecturer", "show-device")


def room_of(course: Course) -> Room:
    return Room(host().database, course.id)


def step_picker(course: Course) -> None:
    titles = {START: "The address and the QR code"}
    for order, (key, lesson) in enumerate(CourseLessons(host().database, course.id).all().items(), 1):
        titles |= {(key, number): f"{order}.{number} {step.title}" for number, step in enumerate(lesson.steps, 1)}
    places = list(titles)
    here = places.index(course.place) if course.place in titles else 0

    def move(place: int) -> None:
        sign_in.as_lecturer(room_of(course).move_to, places[place])

    numbered, key = dict(enumerate(titles.values())), f"room-step-{course.id}"
    widgets.pick("Where the room is", here, numbered, move, key, width=340, label_visibility="collapsed")
    widgets.button("Back", move, here - 1, disabled=here == 0)
    widgets.button("Next step", move, here + 1, disabled=here + 1 == len(places), type="primary")
    if course.view:
        widgets.button("Bring the room back here", move, here)


def _send(course: Course) -> None:
    view = url.view()
    query = {key: text for key, text in view.settings.items() if key not in _ONLY_THE_LECTURERS}
    if query.get("round") == str(PRACTICE):  # a practice round is private, so students could not open it
        del query["round"]
    place = query.get("lesson", ""), int(query["step"]) if query.get("step", "").isdecimal() else 1
    if view.page == "lessons" and place in library.every_step():
        room_of(course).move_to(place)
        state.go("class", tab="now", course=course.id)
        return
    if view.page == "class":
        query = {key: query[key] for key in ("tab", "round") if key in query}
    elif not navigation.has_own_data(view):
        if view.experiment.file:
            raise AdlabError("Only bundled data can be sent to the room, because students cannot open your file.")
        query |= link.to_query(view.experiment.but(marks={}))
    room_of(course).send(f"{'' if view.page == url.FIRST_PAGE else view.page}?{urlencode(query)}")
    tell("This view has been sent to the room.")


def send_button(kind: Literal["secondary", "tertiary"] = "secondary") -> None:
    view = url.view()
    if view.page == "new-data" or (view.page == "class" and navigation.has_own_data(view)) or not sign_in.is_lecturer():
        return
    live = [course for course in Courses(host().database).all().values() if course.is_open]
    if len(live) == 1:
        sign_in.button("Send to the room", _send, live[0], type=kind)
    elif live:
        with st.popover("Send to a room", type=kind):
            for course in live:
                sign_in.button(say.literal(course.name), _send, course, key=f"send-{course.id}")
