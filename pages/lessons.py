import streamlit as st

from adlab.core.spreadsheet import csv_bytes
from adlab.core.wording import count
from adlab.teaching.lessons.answers import Answers
from adlab.teaching.lessons.files import Step
from adlab.teaching.lessons.step_run import StepRun
from adlab.ui import widgets
from adlab.ui.state import url
from adlab.ui.state.settings import Number, Option
from adlab.ui.state.visitor import workspace
from adlab.ui.views import stage
from adlab.ui.widgets import say

LESSON = Option("lesson", "Lesson")
STEP = Number("step", "Step", default=1, low=1)


def note(**changes: object) -> None:
    answers.update(key, number, changes)


def keep_changes() -> None:
    note(tried=stage.tried())


def go(lesson: str, step: int) -> None:
    tried = answers.of(lesson, step).get("tried", {})
    url.show(
        url.view().with_settings(
            dict.fromkeys([*stage.tried(), "point"]) | tried | {"lesson": lesson, "step": str(step)}
        )
    )


def reset() -> None:
    answers.clear(key, number)
    go(key, number)


def predict(step: Step) -> None:
    say.answer(step.question)
    with st.container(horizontal=True):
        for place, choice in enumerate(step.choices):
            widgets.button(say.literal(choice), lambda said: note(prediction=said), choice, key=f"choice-{place}")
    say.aside("Choose an answer. Then you can try it yourself.")


@widgets.fragment
def try_it(step: Step) -> None:
    done = answers.of(key, number)
    if "prediction" not in done:  # it was reset in another tab
        st.rerun()
    say.text(f"{step.question} You said: {done['prediction']}.")
    verdicts = st.container()
    if "answer" in done:
        with verdicts:
            revealed = step.revealed(StepRun(step).facts())
            say.verdict(done["answer"] == done["prediction"], f"The answer: {done['answer']}. {revealed}")
    stage.controls(step, keep_changes, f"stage-{key}-{number}")
    current = stage.as_tried(step)
    stage.draw(current, keep_changes, f"stage-{key}-{number}")
    if step.goal:
        met = step.goal.is_met(current.facts())
        if met and not done.get("goal_met"):
            note(goal_met=True)
        with verdicts:
            say.verdict(met or None, f"{'Goal met' if met else 'Your goal'}: {step.goal.text}")
    if "answer" not in done:
        widgets.button(
            "Reveal the answer", lambda: note(answer=step.right_choice(StepRun(step).facts())), type="primary"
        )


def overview() -> None:
    for name, lesson in lessons.items():
        finished = answers.finished(name, lesson)
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            say.answer(titles[name])
            st.progress(
                sum(finished) / len(finished), f"{sum(finished)} of {count(len(finished), 'step')} done", width=180
            )
            verb = "Look again" if all(finished) else "Go on" if any(finished) else "Start"
            widgets.button(
                verb, go, name, 1 if all(finished) else finished.index(False) + 1, key=f"open-{name}", width=110
            )
    widgets.download("My answers", lambda: csv_bytes(answers.table(lessons)), "answers.csv", type="tertiary")


def leave() -> None:
    url.show(url.view().with_settings(dict.fromkeys([*stage.tried(), "lesson", "step"])))


def one_step(step: Step) -> None:
    every_step = [(name, place) for name, each in lessons.items() for place in range(1, len(each.steps) + 1)]
    here = every_step.index((key, number))
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.pick(
            LESSON.title, key, titles, lambda name: go(name, 1), "lesson", width=380, label_visibility="collapsed"
        )
        widgets.button("Back", go, *every_step[here - 1], disabled=here == 0)
        widgets.button("Next", go, *every_step[(here + 1) % len(every_step)], disabled=here + 1 == len(every_step))
        widgets.button("Reset this step", reset, type="tertiary")
        widgets.button("All lessons", leave, type="tertiary")
        widgets.download("My answers", lambda: csv_bytes(answers.table(lessons)), "answers.csv", type="tertiary")
    say.section(f"Step {number} of {len(lessons[key].steps)}: {step.title}")
    say.text(step.text)
    if "prediction" in answers.of(key, number):
        try_it(step)
    else:
        predict(step)


say.heading("Lessons", "Predict, try it, then see why.")
lessons, mistakes = stage.lessons()
say.warnings(mistakes)
answers = Answers(workspace())
titles = {name: f"{place}. {each.title}" for place, (name, each) in enumerate(lessons.items(), 1)}
key = LESSON.but(options=titles).value
number = STEP.but(high=len(lessons[key].steps)).value
if url.view().settings.keys() & {LESSON.key, STEP.key}:
    one_step(lessons[key].steps[number - 1])
else:
    overview()
