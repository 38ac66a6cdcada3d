import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.teaching.lessons import library
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.step_run import at_the_start, worded
from adlab.teaching.room.asked import record
from adlab.teaching.room.work import StepWork
from adlab.ui import state, widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Number, Option
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import member, sign_in, steering
from adlab.ui.views.lessons import step_view
from adlab.ui.widgets import say
from adlab.workspace import host

LESSON = Option("lesson", "Lesson")
STEP = Number("step", "Step", default=1, low=1)


def note(**changes: object) -> None:
    answers.update(key, number, changes)


def go(lesson: str, step: int) -> None:
    step_view.restore(answers.of(lesson, step).get("tried", {}) | {"lesson": lesson, "step": str(step)})


def reset() -> None:
    answers.clear(key, number)
    go(key, number)


def take_prediction(choice: str) -> None:
    answers.predict(key, number, choice)
    if seated and work and not work.phase.is_revealed:
        record(work, lessons)
        work.vote(seated, choice, answers.has_seen_answer(key, number))


def predict(step: LessonStep) -> None:
    say.answer(worded(step, step.question))
    with st.container(horizontal=True):
        for place, choice in enumerate(step.choices):
            widgets.button(say.literal(choice), take_prediction, choice, key=f"choice-{place}")
    say.aside("Choose an answer. Then you can try it yourself.")


@widgets.fragment
def try_it(step: LessonStep) -> None:
    done = answers.of(key, number)
    if "prediction" not in done:  # it was reset in another tab
        st.rerun()
    say.text(f"{worded(step, step.question)} You said: {done['prediction']}.")
    with st.container():
        if "answer" in done:
            right, why = at_the_start(step)
            say.verdict(right == done["prediction"], f"The answer: {right}. {why}")
    is_met = step_view.play(step, lambda: note(tried=step_view.tried()), f"stage-{key}-{number}")
    if is_met and not done.get("goal_met"):
        note(goal_met=True)
    if is_met and seated and work:
        work.attempt(seated, work.threshold_of(seated), True)
    if seated and work and not work.phase.is_revealed:
        say.aside("While you are in a room, the lecturer decides when the answer shows.")
    elif "answer" not in done:
        widgets.button("Reveal the answer", lambda: note(answer=at_the_start(step)[0]), type="primary")


def overview() -> None:
    for name, lesson in lessons.items():
        finished = answers.finished(name, lesson)
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            say.answer(titles[name])
            progress = f"{sum(finished)} of {count(len(finished), 'step')} done"
            st.progress(sum(finished) / len(finished), progress, width=180)
            verb = "Look again" if all(finished) else "Go on" if any(finished) else "Start"
            next_step = 1 if all(finished) else finished.index(False) + 1
            widgets.button(verb, go, name, next_step, key=f"open-{name}", width=110)
    widgets.download("My answers", lambda: csv_bytes(answers.table(lessons)), "answers.csv", type="tertiary")


def one_step(step: LessonStep) -> None:
    every_step = list(library.every_step())
    here = every_step.index((key, number))
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.pick(
            LESSON.title, key, titles, lambda name: go(name, 1), "lesson", width=380, label_visibility="collapsed"
        )
        widgets.button("Back", go, *every_step[here - 1], disabled=here == 0)
        widgets.button("Next", go, *every_step[(here + 1) % len(every_step)], disabled=here + 1 == len(every_step))
        widgets.button("Reset this step", reset, type="tertiary")
        widgets.button("All lessons", step_view.restore, {"lesson": None, "step": None}, type="tertiary")
        widgets.download("My answers", lambda: csv_bytes(answers.table(lessons)), "answers.csv", type="tertiary")
    say.section(f"Step {number} of {len(lessons[key].steps)}: {step.title}")
    say.text(worded(step, step.text))
    if room and work and room.place == work.place and not work.phase.is_revealed and not sign_in.is_lecturer():
        say.answer("The class is working on this step now. It opens here when the lecturer reveals the answer.")
        widgets.button("Go to the room", state.go, "room", type="primary")
    elif "prediction" in answers.of(key, number):
        try_it(step)
    else:
        predict(step)


say.heading("Lessons", "Predict, try it, then see why.")
lessons, mistakes = library.lessons()
say.warnings(mistakes)
answers = Answers(workspace())
titles = {name: f"{place}. {each.title}" for place, (name, each) in enumerate(lessons.items(), 1)}
key = LESSON.but(options=titles).value
number = STEP.but(high=len(lessons[key].steps)).value
room, seated = steering.rooms().current(), member.student().member
work = StepWork(host().database, room.id, (key, number)) if room else None
if url.view().settings.keys() & {LESSON.key, STEP.key}:
    one_step(lessons[key].steps[number - 1])
else:
    overview()
