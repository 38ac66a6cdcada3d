"""What the bundled lessons say is true, and stored answers still mean the same steps."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics, preprocessing

from adlab.experiment.evaluate import evaluate
from adlab.teaching.lessons.checking import mistakes_in
from adlab.teaching.lessons.files import BUNDLED, lesson_files, read_lessons
from adlab.teaching.lessons.questions import question_of, with_seed
from adlab.teaching.lessons.step_run import StepRun, worded

TESTS = Path(__file__).parents[1]
FIRST_STEPS = json.loads((TESTS / "samples" / "first-lesson-steps.json").read_text("utf-8"))
LESSONS, _ = read_lessons(lesson_files(None))
STEPS = {
    f"{key.partition('-')[0]}.{number}": step
    for key, lesson in LESSONS.items()
    for number, step in enumerate(lesson.steps, 1)
}


def labels_and_flags(caught, false_alarms, missed):
    return np.repeat([[1, 0, 1], [1, 1, 0]], [caught, false_alarms, missed], axis=1)


def says(place, *phrases):
    step = STEPS[place]
    return all(phrase in " ".join([step.text, step.reveal, *step.reasons]) for phrase in phrases)


@pytest.mark.parametrize(
    "key", [pytest.param(key, marks=[pytest.mark.slow] if key == "4-fair-comparison" else []) for key in FIRST_STEPS]
)
def test_a_released_step_keeps_its_place_its_choices_and_its_answer(key):
    questions = map(question_of, LESSONS[key].steps[: len(FIRST_STEPS[key])])
    assert [{"choices": list(each.choices), "right": each.right} for each in questions] == FIRST_STEPS[key]


def test_every_lesson_explains_a_concept_and_every_step_has_a_view():
    for key, lesson in LESSONS.items():
        assert any(step.kind == "choice" and len(step.reasons) == len(step.choices) for step in lesson.steps), key
    assert [place for place, step in STEPS.items() if step.show == "none"] == []


WORKED_OUT = {
    "2.6": (np.var([1, 2, 2, 4, 6]), "1, 2, 2, 4 and 6", np.var([1, 2, 2, 4, 6], ddof=1)),
    "2.7": (stats.norm(3, 2).pdf(7), r"$\mu = 3$ and $\sigma^2 = 4$", stats.norm(3, 4).pdf(7)),
    "4.6": (2 ** -(np.mean([5, 7, 4, 8]) / 10), "5, 7, 4 and 8", 2 ** -(np.sum([5, 7, 4, 8]) / 10)),
    "11.3": (stats.binom(25, 0.8).std() / 25, "20 of 25", stats.binom(20, 0.8).std() / 20),
}


def test_every_fixed_number_is_worked_out_here():
    assert {place for place, step in STEPS.items() if step.kind == "number" and not step.measure} == set(WORKED_OUT)


@pytest.mark.parametrize("place", WORKED_OUT)
def test_a_fixed_number_is_right_and_the_usual_slip_is_wrong(place):
    right, given, slip = WORKED_OUT[place]
    question = question_of(STEPS[place])
    assert says(place, given)
    assert question.is_right(f"{right:.4f}")
    assert not question.is_right(f"{slip:.4f}")


@pytest.mark.parametrize(
    "place, metric", [("1.4", metrics.precision_score), ("1.5", metrics.f1_score), ("10.2", metrics.recall_score)]
)
def test_a_students_own_counts_give_their_own_answer(place, metric):
    answers = set()
    for seed in range(3):
        step = with_seed(STEPS[place], seed)
        names = re.findall(r"{{(\w+)}}", step.text)
        counts = dict(zip(names, map(int, re.findall(r"\d+", worded(step, step.text))), strict=True))
        answers.add(answer := f"{metric(*labels_and_flags(**counts)):.3f}")
        assert question_of(step).is_right(answer)
    assert len(answers) > 1


@pytest.mark.slow
@pytest.mark.parametrize("key", ["1-accuracy", "10-scenarios"])
def test_the_homework_with_own_seeds_works_for_every_student(key):
    assert mistakes_in(BUNDLED / f"{key}.toml", seeds=20) == []


def test_the_slide_before_a_number_does_not_show_it():
    on_the_slide = StepRun(STEPS["1.3"]).facts()
    for place in ("1.4", "1.5"):
        assert not question_of(STEPS[place]).is_right(f"{on_the_slide[STEPS[place].measure]:.2f}")
    forest = StepRun(STEPS["4.5"])
    assert not question_of(STEPS["4.6"]).is_right(
        f"{evaluate(forest.step.experiment, forest.data).result.scores.max():.3f}"
    )


def test_the_numbers_in_the_examples():
    rows = labels_and_flags(caught=6, false_alarms=2, missed=4)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(*rows, average="binary")
    assert says("1.3", f"precision is {precision:g}, recall is {recall:g} and F1 is {f1:.3f}")
    assert says("2.5", f"its peak is {stats.norm(0, 0.1).pdf(0):.2f}")
    assert says("2.7", rf"{stats.norm(3, 2).pdf(3):.4f} \times {np.exp(-2):.4f}")
    assert says("2.8", f"from 0.3 to {np.mean([0.3] * 9 + [0.0003]):.2f}")
    for row in preprocessing.minmax_scale([[1, 2, 3], [8, 9, 10]], axis=1):
        assert says("3.3", "Both become ({:g}, {:g}, {:g})".format(*row))
    means = np.average([[0.9, 0.6], [0.85, 0.9]], axis=1, weights=[9, 1])
    assert says("6.3", "{:g} for A and {:g} for B".format(*means))
    assert says("8.2", *(f"z = {(x - mean) / sd:g}$" for x, mean, sd in [(60, 20, 5), (700, 400, 100), (60, 400, 100)]))
    assert says("11.3", "from {:.2f} to {:.2f}".format(*stats.binomtest(20, 25).proportion_ci(method="wilson")))


def test_the_runs_bear_out_what_the_concept_questions_say():
    def figure(place, name):
        return StepRun(STEPS[place]).facts()[name]

    assert figure("2.8", "share_caught") < 0.5
    assert figure("5.4", "share_caught") < 0.1
    assert StepRun(STEPS["5.4"]).with_control("detector", "multivariate-gaussian").facts()["share_caught"] > 0.9
    assert figure("11.1", "clear_lead") == 1
    assert figure("11.2", "clear_lead") == 0


def test_the_plan_names_only_steps_that_exist():
    plan = (TESTS.parent / "docs" / "two-weeks.md").read_text("utf-8")
    assert set(re.findall(r"\b\d+\.\d\b", plan)) - set(STEPS) == set()
