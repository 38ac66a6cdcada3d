import pytest

from adlab.benchmarking.runner import CLASSIC
from adlab.benchmarking.slices import ALL_TYPES
from adlab.core.hosting import PASSPHRASE
from adlab.preprocessing import STEPS
from adlab.teaching.lessons.files import lesson_files, read_lessons
from adlab.ui import runs
from adlab.ui.views import lecturer
from adlab.ui.views.stage import Stage

LESSONS, _ = read_lessons(lesson_files(None))
EVERY_STEP = [(key, number) for key, lesson in LESSONS.items() for number in range(1, len(lesson.steps) + 1)]
OWN_LESSON = """
title = "Wine"
[[steps]]
title = "First"
text = "*Plain* text"
experiment = { dataset = "wine", detector = "knn" }
question = "How many are missed?"
choices = [":red[None]", "Some"]
measure = "missed"
limits = [1]
reveal = "It misses $missed."
"""


def reachable(stage):
    """What a student can get to with the step's controls."""
    step = stage.step
    if "anomaly_type" in step.controls:
        return [stage.but(anomaly_type=kind) for kind in ALL_TYPES]
    changes = [{"detector": key} for key in CLASSIC if "detector" in step.controls]
    changes += [{"steps": entry.key} for entry in STEPS if "steps" in step.controls and entry.key != "chapter-log"]
    if not changes:
        result = runs.result(step.experiment, stage.data)
        changes = [{"rule": f"manual:value={result.evidence.cut(cut).text}"} for cut in range(100)]
    return [stage.but(experiment=step.experiment.but(**change)) for change in changes]


def test_there_are_six_lessons():
    assert len(LESSONS) == len(lesson_files(None)) == 6


@pytest.mark.parametrize("key, number", EVERY_STEP)
def test_a_step_can_be_walked_and_its_goal_missed_and_met(visit, key, number):
    step, visitor = LESSONS[key].steps[number - 1], visit("lessons", lesson=key, step=str(number))
    assert step.question in visitor.text and not visitor.app.sidebar.selectbox
    visitor.click(step.choices[0]).click("Reveal")
    assert step.revealed(Stage(step).facts()) in visitor.text and not visitor.refusal
    if step.goal:
        assert "Goal met" not in visitor.text
        winning = next(stage for stage in reachable(Stage(step)) if step.goal.is_met(stage.facts()))
        visitor.app.session_state["lesson progress"][key, number]["stage"] = winning
        assert "Goal met" in visitor.run().text
    assert "You said" not in visitor.click("Reset").text


def test_a_lecturers_own_lesson(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("ADLAB_LESSONS", str(tmp_path))
    (tmp_path / "wine.toml").write_text(OWN_LESSON)
    assert "It misses " in visit("lessons", lesson="wine").click(":red[None]").click("Reveal").text


@pytest.mark.parametrize(
    "right, wrong, message",
    [
        ('"knn"', '"knnn"', "steps 1 experiment: There is no detector “knnn”"),
        ("$missed", "$mised", "steps 1: reveal: There is no figure “mised”"),
        ("[1]", "[1, 2]", "steps 1: limits"),
        ("question", "questoin", "steps 1 question: Field required"),
        ('"Wine"', "Wine", "line 2"),
    ],
)
def test_a_mistake_is_reported_by_file_and_field(tmp_path, right, wrong, message):
    (tmp_path / "wine.toml").write_text(OWN_LESSON.replace(right, wrong))
    lessons, (mistake,) = read_lessons([tmp_path / "wine.toml"])
    assert not lessons and mistake.startswith("wine.toml") and message in mistake


def test_a_round_from_opening_to_the_private_board(visit):
    teacher = visit("challenge").set("Passphrase", "wrong").click("Sign in")
    assert "not the passphrase" in teacher.refusal and "is_lecturer" not in teacher.app.session_state
    teacher.widget("Passphrase").set_value(PASSPHRASE)
    teacher.click("Sign in").click("Open the round")
    student = visit("challenge").set("Nickname", "<i>Ada</i>").click("Enter the sidebar")
    assert "Recorded" in student.text and "&lt;i&gt;Ada" in student.markup and "Private" not in student.text
    assert "taken" in visit("challenge").set("Nickname", "<I>ADA</I>").click("Enter the sidebar").refusal
    returning = (
        visit("challenge").set("Nickname", "<i>Ada</i>").set("Entry code", student.app.session_state["player"]["code"])
    )
    assert "3 entries left" in returning.click("Enter the sidebar").text
    teacher.run().click("Yes, reveal")
    assert lecturer.shared_store().revealed(1)[0] in student.run().text and "First on the private rows" in student.text


def test_a_practice_round_is_private(visit):
    alone = visit("challenge").click("Play a practice").click("Explore the training rows")
    assert alone.experiment.file and not alone.refusal
    alone.open("challenge").set("Nickname", "Me").click("Enter the sidebar").click("Close it")
    assert "First on the private rows: Me" in alone.text and "No round" in visit("challenge").text
