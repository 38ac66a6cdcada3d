from functools import partial

import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.teaching.lessons import library
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.questions import Question, question_of
from adlab.teaching.room.store import why_held_back
from adlab.teaching.room.work import StepWork
from adlab.ui import state, widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Number, Option
from adlab.ui.state.visitor import workspace
from adlab.ui.views.classroom import member, sign_in
from adlab.ui.views.lessons import asking, step_view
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


def reveal(question: Question) -> None:
    if not held_back():
        note(answer=question.right)


def held_back() -> str:
    return "" if sign_in.is_lecturer() else why_held_back(host().database, (key, number))


def take_answer(step: LessonStep, question: Question, text: str) -> None:
    answers.predict(key, number, question.accepted(text))
    if seated and work and not held_back():
        work.vote(seated, question, text, answers.has_seen_answer(key, number), "alone")
    if step.kind == "text" or not step.has_view or step.needs_the_view_to_answer:  # nothing is left to try
        reveal(question)


def meet_goal() -> None:
    if not answers.of(key, number).get("goal_met"):
        note(goal_met=True)
    if seated and work:
        work.attempt(seated, "", True)


@widgets.fragment
def work_on(step: LessonStep) -> None:
    done, question = answers.of(key, number), question_of(step)
    if step.kind == "slide" and "answer" not in done:
        note(answer="")

    def reveal_button() -> None:
        if "prediction" in done and "answer" not in done:
            widgets.button("Reveal the answer", reveal, question, type="primary")

    answering = asking.Answering(
        question,
        done.get("prediction"),
        "answer" in done,
        give=partial(take_answer, step, question),
        goal_met=meet_goal,
        changed=lambda: note(tried=step_view.tried()),
    )
    asking.show(step, answering, f"{key}-{number}", reveal_button)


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
    if reason := held_back():
        say.answer(reason)
        widgets.button("Go to Class", state.go, "class", type="primary")
    else:
        work_on(step)


say.heading("Lessons", "Predict, try it, then see why.")
lessons, mistakes = library.lessons()
say.warnings(mistakes)
answers = Answers(workspace())
titles = {name: f"{place}. {each.title}" for place, (name, each) in enumerate(lessons.items(), 1)}
key = LESSON.but(options=titles).value
number = STEP.but(high=len(lessons[key].steps)).value
seated = member.student().member
work = StepWork(host().database, seated.course, (key, number)) if seated else None
if url.view().settings.keys() & {LESSON.key, STEP.key}:
    one_step(lessons[key].steps[number - 1])
else:
    overview()
