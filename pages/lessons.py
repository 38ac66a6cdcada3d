from typing import Any

import pandas as pd
import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.teaching.lessons.files import Step
from adlab.ui import state, widgets
from adlab.ui.views import stage
from adlab.ui.views.stage import Stage
from adlab.ui.widgets import say

lessons, mistakes = stage.lessons()
progress: dict[tuple[str, int], dict[str, Any]] = st.session_state.setdefault("lesson progress", {})


def answers() -> pd.DataFrame:
    columns = ["Lesson", "Step", "Question", "Prediction", "Answer", "Goal met"]
    return pd.DataFrame([done for _, done in sorted(progress.items()) if "Prediction" in done], columns=columns)


def predict(step: Step, done: dict[str, Any]) -> None:
    say.answer(step.question)
    with st.container(horizontal=True):
        for choice in step.choices:
            st.button(say.literal(choice), on_click=done.update, args=[{"Prediction": choice}])
    say.aside("Choose one, and you get the real thing to try.")


@st.fragment
def try_it(step: Step, done: dict[str, Any]) -> None:
    current: Stage = done.get("stage", Stage(step))
    say.text(f"{step.question} You said: {done['Prediction']}.")
    with st.container():
        if "Answer" in done:
            known = Stage(step).facts()
            say.verdict(done["Answer"] == done["Prediction"], f"The answer: {done['Answer']}. {step.revealed(known)}")
        if step.goal:
            met = step.goal.is_met(current.facts())
            done["Goal met"] = met or done.get("Goal met", False)
            say.verdict(met or None, f"{'Goal met' if met else 'Your goal'}: {step.goal.text}")
    current.draw(lambda changed: done.update(stage=changed), f"stage-{key}-{number}")
    if "Answer" not in done:
        st.button(
            "Reveal the answer",
            type="primary",
            on_click=lambda: done.update(Answer=step.right_choice(Stage(step).facts())),
        )


def go(lesson: str, step: int) -> None:
    state.write_url(lesson=lesson, step=step)


say.heading("Lessons", "Predict, try it, then see why.")
say.warnings(mistakes)
key = state.key_in_url("lesson", lessons)
lesson = lessons[key]
number = state.number_in_url("step", len(lesson.steps)) or 1
go(key, number)
step = lesson.steps[number - 1]
done = progress.setdefault((key, number), {})
done.update(Lesson=lesson.title, Step=number, Question=step.question)
every_step = [(name, place) for name, each in lessons.items() for place in range(1, len(each.steps) + 1)]
here = every_step.index((key, number))

with st.container(horizontal=True, vertical_alignment="center"):
    titles = {name: f"{place}. {each.title}" for place, (name, each) in enumerate(lessons.items(), 1)}
    options = {"options": titles, "format_func": titles.get, "width": 380, "label_visibility": "collapsed"}
    widgets.bound(st.selectbox, "Lesson", key, lambda name: go(name, 1), "lesson", **options)
    st.button("Back", on_click=go, args=every_step[here - 1], disabled=not here)
    st.button("Next", on_click=go, args=every_step[(here + 1) % len(every_step)], disabled=here + 1 == len(every_step))
    st.button("Reset this step", on_click=done.clear, type="tertiary")
    widgets.download("My answers", lambda: csv_bytes(answers()), "answers.csv", type="tertiary")
    if not st.session_state.projector:
        st.button("Projector", on_click=st.session_state.update, args=[{"projector": True}], type="tertiary")
say.section(f"Step {number} of {len(lesson.steps)}: {step.title}")
say.text(step.text)
if "Prediction" in done:
    done.get(
        "stage", Stage(step)
    ).facts()  # computed outside the fragment, where progress and refusals have their place
    try_it(step, done)
else:
    predict(step, done)
