import streamlit as st

from adlab.teaching.lessons import library
from adlab.teaching.room.store import Member, Room
from adlab.teaching.room.work import StepWork
from adlab.ui import widgets
from adlab.ui.views.classroom import member, projector, sign_in, steering
from adlab.ui.views.lessons import step_view
from adlab.ui.widgets import say
from adlab.workspace import host


def how_to_start() -> None:
    say.answer(
        "No room is open. In a room, the students' pages follow the lecturer, who sees their votes and thresholds."
    )
    say.text("Students: when your lecturer has opened the room, press the button below, and give your name.")
    st.button("Look again")
    say.section("To start a class")
    say.text("1. Start adlab with --classroom, so that other devices on your network can reach it.")
    say.text("2. Sign in with the passphrase that the terminal shows, and open a room.")
    say.text("3. Put this page on the projector. It shows the address and a QR code.")
    sign_in.form()


def for_the_lecturer(room: Room) -> None:
    with controls:
        steering.step_picker(room)
    if room.view:
        say.warnings(["The students are on the page that you sent."])
    if step := library.every_step().get(room.place):
        projector.lesson_step(room, step)
    else:
        projector.invitation(room)
        say.aside("To show any other page to the students, open it and press “Send to the room”.")
    steering.housekeeping(room)


def for_a_member(room: Room, seated: Member) -> None:
    member.seat()
    step, work = library.every_step().get(room.place), StepWork(host().database, room.id, room.place)
    if step and not room.view and work.may_try(seated) and not step.is_only_a_threshold:
        step_view.in_the_room(step, room.place, lambda is_met: work.attempt(seated, "", is_met))
    member.other_device()


with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    say.heading("Room", "What does the class think?")
    controls = st.container(horizontal=True, width="content")
say.warnings([host().problem and f"{host().problem} The room will be lost when the server stops."])
current = steering.rooms().current()
if sign_in.is_lecturer() and current:
    for_the_lecturer(current)
elif sign_in.is_lecturer():
    steering.no_room_open()
elif not current and member.student().code:
    say.answer("No room is open now. If you were in one, the lecturer has closed it.")
    st.button("Look again")
    with widgets.folded("For the lecturer", "lecturer"):
        sign_in.form()
elif not current:
    how_to_start()
elif known := member.student().member:
    for_a_member(current, known)
else:
    member.join_form()
    member.other_device()
    with widgets.folded("For the lecturer", "lecturer"):
        sign_in.form()
