"""Each kind of lesson step: how it is read, and which answers it takes."""

import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from scipy import stats
from sklearn.metrics import precision_score

from adlab.core.errors import AdlabError
from adlab.experiment.evaluate import evaluate
from adlab.teaching.lessons.checking import mistakes_in, mistakes_in_source
from adlab.teaching.lessons.files import lesson_from, read_lesson
from adlab.teaching.lessons.questions import Question, question_of, with_seed
from adlab.teaching.lessons.step_run import StepRun

SAMPLES = Path(__file__).parents[1] / "samples"
SLIDE = {"kind": "slide", "text": "Look."}
CHOICE = {"kind": "choice", "question": "Which?", "choices": ["A", "B"], "answer": "B"}
NUMBER = {"kind": "number", "question": "How much?", "answer": 0.3, "tolerance": 0.1}
MEASURED = {"kind": "number", "question": "How precise?", "measure": "precision", "tolerance": 0.005, "experiment": {}}
TEXT = {"kind": "text", "question": "Why?"}


def source(step, **lesson):
    return tomli_w.dumps({"version": 2, "title": "Mine", "steps": [{"title": "One"} | step]} | lesson)


def step_of(fields):
    return lesson_from("mine.toml", source(fields)).steps[0]


def asked(fields):
    return question_of(step_of(fields))


@pytest.mark.parametrize("version", [1, 2])
def test_a_sample_opens_whole(version):
    path = SAMPLES / f"lesson-{version}.toml"
    lesson, written = read_lesson(path), tomllib.loads(path.read_text("utf-8"))
    assert (lesson.version, lesson.title) == (version, written["title"])
    for step, fields in zip(lesson.steps, written["steps"], strict=True):
        read = step.model_dump(mode="json", exclude_unset=True)
        assert all(read[name] == value for name, value in fields.items() if name != "experiment")
    assert mistakes_in(path) == []


def test_the_sample_of_version_2_gives_the_recorded_answers():
    questions = [question_of(step) for step in read_lesson(SAMPLES / "lesson-2.toml").steps]
    assert [each.kind for each in questions] == ["slide", "choice", "number", "number", "text", "choice"]
    assert questions[1].is_right("It falls") and questions[5].is_right("Yes")
    assert questions[2].is_right(str(stats.norm.pdf(1)))


def test_a_slide_takes_no_answer():
    assert asked(SLIDE).is_right("A") is None
    with pytest.raises(AdlabError, match="asks no question"):
        asked(SLIDE).accepted("A")


def test_a_choice_gives_the_reasons_for_the_right_answer_and_for_the_given_one():
    question = asked(CHOICE | {"choices": ["A", "B", "C"], "reasons": ["Too low.", "It fits.", "Too high."]})
    assert [question.is_right(choice) for choice in "ABC"] == [False, True, False]
    assert question.feedback("C") == "The answer: B.\n\nIt fits.\n\nWhy not “C”?\n\nToo high."
    assert question.feedback("B") == "The answer: B.\n\nIt fits."
    with pytest.raises(AdlabError, match="not one of the choices"):
        question.accepted("D")


def test_a_free_text_is_kept_as_typed_and_left_to_the_lecturer():
    question, typed = asked(TEXT | {"reveal": "Because."}), "=1+1 <b>*so*</b>\nδ"
    assert question.accepted(f" {typed}\x00\x1b ") == typed
    assert question.is_right("Because.") is None
    assert question.feedback(typed) == "One good answer:\n\nBecause."
    for refused, why in ((" \n", "Write your answer"), ("x" * 2001, "Shorten it")):
        with pytest.raises(AdlabError, match=why):
            question.accepted(refused)


@pytest.mark.parametrize(
    ("answer", "tolerance", "right", "wrong"),
    [
        (0.3, 0.1, ["0.2", "0.4", "0,3", ".3", "+3e-1", "30 %"], ["0.1999", "0.4001", "-0.3", "30", "words"]),
        (-12, 0, ["-12", "−12.0", " -12. "], ["12", "-12.0001"]),
        (1250, 1, ["1 250", "1251"], ["1.250", "1252"]),
        (0, 0, ["0", "-0"], ["1e-9"]),
        (1e-9, 1e-11, ["1.01e-9"], ["0", "1.02e-9"]),
    ],
)
def test_a_number_is_right_up_to_the_edge_of_its_tolerance(answer, tolerance, right, wrong):
    question = asked(NUMBER | {"answer": answer, "tolerance": tolerance})
    assert [typed for typed in right + wrong if question.is_right(typed)] == right
    assert all(question.is_right(question.accepted(typed)) for typed in right)


@pytest.mark.parametrize(
    "typed", ["", "nan", "inf", "1e999", "1/4", "3 kg", "1,250", "1.2.3", "1_0", "9" * 41, "1 2", "0.2 5", "3 0.5"]
)
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(AdlabError):
        asked(NUMBER).accepted(typed)


def test_a_share_needs_its_percent_sign():
    assert asked(MEASURED).accepted("84%") == "0.84"
    with pytest.raises(AdlabError, match="add the sign %"):
        asked(MEASURED).accepted("84")


def test_the_shown_answer_would_itself_be_right():
    for answer in (1234567, 0.12345678):
        question = asked(NUMBER | {"answer": answer, "tolerance": 0})
        assert question.feedback(None) == f"The answer: {answer}."


def test_a_stored_question_grades_without_its_lesson():
    question = asked(MEASURED)
    assert Question.model_validate_json(question.model_dump_json()).is_right(question.right)


def test_a_step_that_cannot_run_keeps_answers_and_grades_none():
    question = asked(MEASURED | {"experiment": {"rule": "alert-budget:alerts=0"}})
    assert "undefined" in question.mistake
    assert question.is_right(question.accepted("0.5")) is None


def test_a_students_own_seed_gives_their_own_answer():
    steps = [with_seed(step_of(MEASURED | {"experiment": {"detector": "iforest"}}), seed) for seed in range(1, 6)]
    for step in steps:
        result = evaluate(step.experiment, step.data).result
        rows = result.fit.tuning_rows
        precision = precision_score(step.data.labels[rows], result.scores[rows] > result.threshold)
        assert float(question_of(step).right) == pytest.approx(precision)
    copied = question_of(steps[0]).right
    assert np.mean([question_of(step).is_right(copied) for step in steps[1:]]) < 0.5


def test_a_seed_changes_a_comparison_too():
    step = step_of(MEASURED | {"show": "compare", "other": {"steps": "none"}, "seeds": 2, "measure": "f1"})
    assert len({StepRun(with_seed(step, seed)).facts()["f1"] for seed in (1, 2, 4_000_000_000)}) == 3


def test_the_checker_names_a_number_that_no_seed_changes():
    (mistake,) = mistakes_in_source("mine.toml", source(MEASURED | {"measure": "rows"}), seeds=3)
    assert "a copied number would be right too" in mistake


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (SLIDE | {"kind": "quiz"}, "kind:"),
        (SLIDE | {"question": "Why?"}, "question: A step of the kind “slide” does not take this"),
        (SLIDE | {"text": "x" * 6001}, "text: Use at most 6,000"),
        (SLIDE | {"text": "{{presicion}}"}, "text: There is no figure “presicion”"),
        (SLIDE | {"text": "It is $precision."}, "text: Since version 2, write {{precision}}"),
        (SLIDE | {"text": r"$\frak{1}{2}\nonsense$"}, "text: The formula"),
        (SLIDE | {"text": "$\frac{1}{2}$"}, "text: It holds a control character"),
        (SLIDE | {"text": "$2 \times 3$"}, "text: It holds a control character"),
        (SLIDE | {"controls": ["steps"]}, "controls: This needs a view"),
        (SLIDE | {"first_seed": 3}, "first_seed: This is not a field"),
        (SLIDE | {"show": "ranking", "detectors": ["knn", "knnn"]}, "detectors:"),
        (CHOICE | {"answer": "b"}, "answer: Write one of the choices"),
        (CHOICE | {"reasons": ["One."]}, "reasons: Give one for each choice"),
        (NUMBER | {"answer": "0.3"}, "answer: Write a number"),
        (NUMBER | {"answer": float("nan")}, "answer"),
        (NUMBER | {"tolerance": -1}, "tolerance:"),
        (NUMBER | {"measure": "f1"}, "answer: Give either"),
        (MEASURED | {"tolerance": 5}, "tolerance: precision lies between 0 and 1"),
        (MEASURED | {"text": "It is {{precision}}."}, "text: It names precision, and so gives the answer away"),
        (TEXT | {"question": " "}, "question: It is empty"),
    ],
)
def test_a_mistake_is_named_with_its_step_and_field(step, message):
    assert mistakes_in_source("mine.toml", source(step))[0].startswith(f"mine.toml, steps 1 {message}")


@pytest.mark.parametrize(("version", "message"), [(1, "Write version = 2"), (3, "reads lessons up to version 2")])
def test_a_new_kind_needs_its_own_version(version, message):
    with pytest.raises(AdlabError, match=message):
        lesson_from("mine.toml", source(SLIDE | {"experiment": {}}, version=version))


def test_an_edited_table_changes_the_lesson(tmp_path):
    for name in ("lesson-2.toml", "pumps.csv"):
        shutil.copy(SAMPLES / name, tmp_path)
    lines = (SAMPLES / "pumps.csv").read_text("utf-8").splitlines()
    for kept in (lines, lines[:41]):
        (tmp_path / "pumps.csv").write_text("\n".join(kept), "utf-8")
        data = read_lesson(tmp_path / "lesson-2.toml").steps[0].data
        assert data.features["Pressure"].tolist() == [float(line.split(";")[1].replace(",", ".")) for line in kept[1:]]
        assert data.labels.tolist() == [line.endswith("yes") for line in kept[1:]]
