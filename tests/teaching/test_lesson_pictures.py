"""Every step has a picture from the start, and the picture does not depend on the answer."""

from pathlib import Path

import pytest

from adlab.charts.lesson_pictures import picture_of
from adlab.teaching.lessons.files import lesson_files, read_lessons
from adlab.teaching.lessons.step_run import StepRun

SAMPLES = Path(__file__).parents[1] / "samples"
LESSONS, _ = read_lessons([*lesson_files(None), *SAMPLES.glob("lesson-*.toml")])
STEPS = {
    f"{key}.{number}": step
    for key, lesson in LESSONS.items()
    for number, step in enumerate(lesson.steps, 1)
    if step.has_view or not key.startswith("lesson-")
}


def drawn(step):
    chart, caption = picture_of(step, 2)
    return chart.to_json(), caption


@pytest.mark.parametrize("place", STEPS)
def test_a_step_has_a_picture(place):
    chart, caption = picture_of(STEPS[place], 2)
    assert STEPS[place].has_view and caption
    assert sum(len(trace.y) for trace in chart.data if trace.y is not None) > 10


@pytest.mark.parametrize(
    ("place", "control", "value"),
    [
        ("1-accuracy.1", "rule", "best-f1"),
        ("5-blind-spots.1", "detector", "knn"),
        ("6-benchmarks.2", "anomaly_type", "local"),
        ("7-in-time.1", "detector", "knn"),
    ],
)
def test_another_answer_has_the_same_picture(place, control, value):
    step = STEPS[place]
    other = StepRun(step).with_control(control, value)
    assert other.facts()[step.measure] != StepRun(step).facts()[step.measure]
    assert drawn(other.step) == drawn(step)


def test_the_question_about_overlap_is_asked_without_the_classes():
    chart, _ = picture_of(STEPS["2-gaussian.1"], 2)
    assert {trace.name for trace in chart.data} == {"Training rows"}
