import re
from pathlib import Path

import pytest

from adlab.benchmarking.runner import CLASSIC
from adlab.benchmarking.slices import ALL_TYPES
from adlab.experiment.evaluate import evaluate
from adlab.preprocessing import STEPS
from adlab.teaching.lessons import facts
from adlab.teaching.lessons.checking import mistakes_in
from adlab.teaching.lessons.files import lesson_files, read_lessons
from adlab.teaching.lessons.questions import question_of
from adlab.teaching.lessons.step_run import StepRun, worded

SAMPLES = Path(__file__).parents[1] / "samples"
LESSONS, _ = read_lessons(lesson_files(None))
PREDICTIONS = [
    (key, number)
    for key, lesson in LESSONS.items()
    for number, step in enumerate(lesson.steps, 1)
    if step.kind == "prediction"
]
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


def reachable(step):
    """What a student can get to with the step's controls: the settings in the URL, and the stage that they give."""
    stage = StepRun(step)
    values = {"anomaly_type": ALL_TYPES, "detector": CLASSIC, "steps": set(STEPS.keys()) - {"chapter-log"}}
    values["features"] = ["none"]
    for name in step.controls:
        for value in sorted(values[name]):
            tried = stage.with_control(name, value)
            if evaluate(tried.step.experiment, tried.data).ok:
                yield {f"try-{name.replace('_', '-')}": value}, tried
    if step.experiment.is_rule:
        for text in (re.sub(r"\d+$", str(limit), step.experiment.flag_when) for limit in range(100)):
            yield {"try-flag-when": text}, stage.with_rule(text)
    elif not step.controls:
        result = evaluate(step.experiment, stage.data).result
        for rule in (f"manual:value={result.evidence.cut(cut).text}" for cut in range(100)):
            yield {"try-rule": rule}, stage.but(experiment=step.experiment.but(rule=rule))


def test_there_are_eleven_lessons():
    assert len(LESSONS) == len(lesson_files(None)) == 11


@pytest.mark.slow
@pytest.mark.parametrize("key, number", PREDICTIONS)
def test_a_step_can_be_walked_and_its_goal_missed_and_met(visit, key, number):
    step, visitor = LESSONS[key].steps[number - 1], visit("lessons", lesson=key, step=str(number))
    assert worded(step, step.question) in visitor.text and not visitor.app.sidebar.selectbox
    visitor.click(step.choices[0]).click("Reveal")
    assert step.revealed(StepRun(step).facts()) in visitor.text and not visitor.refusal
    if step.goal:
        assert "Goal met" not in visitor.text
        winning = next(settings for settings, stage in reachable(step) if step.goal.is_met(stage.facts()))
        assert "Goal met" in visitor.go_to("lessons", visitor.query | winning).text
    assert "You said" not in visitor.click("Reset").text


def test_a_lecturers_own_lesson(visit, tmp_path, monkeypatch):
    monkeypatch.setenv("ADLAB_LESSONS", str(tmp_path))
    (tmp_path / "wine.toml").write_text(OWN_LESSON)
    assert "It misses " in visit("lessons", lesson="wine").click(":red[None]").click("Reveal").text


@pytest.mark.parametrize(
    "right, wrong, message",
    [
        ('"knn"', '"knnn"', "steps 1 experiment: There is no detector “knnn”"),
        ("$missed", "$mised", "steps 1 reveal: There is no figure “mised”"),
        ("[1]", "[1, 2]", "steps 1 limits"),
        ("question", "questoin", "steps 1 questoin"),
        ('"Wine"', "Wine", "line 2"),
    ],
)
def test_a_mistake_is_reported_by_file_and_field(tmp_path, right, wrong, message):
    (tmp_path / "wine.toml").write_text(OWN_LESSON.replace(right, wrong))
    lessons, (mistake,) = read_lessons([tmp_path / "wine.toml"])
    assert not lessons and mistake.startswith("wine.toml") and message in mistake


def test_an_answer_and_what_was_tried_outlast_a_reload_and_another_step(visit):
    student = visit("lessons", lesson="5-blind-spots").click("Among the most normal").set("Detector", "knn")
    returned = student.click("Next").reloaded().click("Back")
    assert "You said: Among the most normal" in returned.text and "Goal met" in returned.text
    assert "You said" not in visit("lessons", **returned.query).text


def test_a_refused_step_leaves_its_control_on_screen(visit):
    student = visit("lessons", lesson="3-preprocessing", step="2").click("Under 0.6").set("Steps", ["chapter-log"])
    assert "needs values above -12" in student.refusal
    assert "Goal met" in student.set("Steps", ["standard"]).text


def test_the_overview_shows_progress_and_leads_to_the_next_step(visit):
    student = visit("lessons").click("Start").click("Over 90%").click("Reveal").click("All lessons")
    assert student.app.get("progress")[0].proto.text == "1 of 6 steps done"
    assert "Step 2 of 6" in student.click("Go on").text


@pytest.mark.parametrize("key, number", PREDICTIONS)
def test_no_sentence_disagrees_with_the_figures_once_a_control_has_moved(visit, key, number):
    step = LESSONS[key].steps[number - 1]
    if not (step.controls or step.show == "threshold"):
        assert "{{" not in worded(step, step.text + step.question)
        return
    start = StepRun(step).facts()
    settings, moved = next((settings, run) for settings, run in reachable(step) if run.facts() != start)
    visitor = visit("lessons", lesson=key, step=str(number)).click(step.choices[0]).click("Reveal")
    text = visitor.go_to("lessons", visitor.query | settings).text
    assert f"{step.revealed(start)} (These figures are from the start" in " ".join(text.split())
    shown, named = facts.as_texts(moved.facts()), re.findall(r"\$(\w+)", facts.NOW[step.show])
    (now,) = re.findall(r"Now (?:it |the mean|\d).*", text)
    assert all(shown[name] in now for name in named) and "{{" not in text and "$" not in now
    for sentence in re.split(r"(?<=\.) ", step.reveal):
        assert not re.search(r"\b(is|are|has|catches|misses|comes|raises) {{", sentence)


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 3])
def test_the_answer_about_the_splits_agrees_with_the_chart(number):
    step = LESSONS["4-fair-comparison"].steps[number - 1]
    f1 = StepRun(step).repeats()[0].table
    wins = (f1["Isolation Forest"] > f1["Gaussian"]).sum()
    assert len(f1) == 30
    assert question_of(step).right == ("Fewer than 10" if wins < 10 else "10 to 19" if wins < 20 else "20 or more")


@pytest.fixture
def sample_step(visit, monkeypatch):
    monkeypatch.setenv("ADLAB_LESSONS", str(SAMPLES))
    return lambda number: visit("lessons", lesson="lesson-2", step=str(number))


def sent(student, answer):
    (field,) = [each for each in (*student.app.text_input, *student.app.text_area) if each.label == "Your answer"]
    field.set_value(answer)
    return student.click("Send my answer")


def test_a_slide_has_its_formula_and_is_done_once_it_is_seen(sample_step):
    student = sample_step(1)
    assert any("<mfrac>" in str(each.proto) for each in student.app.get("bidi_component"))
    assert "1 of 6 steps done" in [each.proto.text for each in student.click("All lessons").app.get("progress")]


def test_a_choice_gives_its_reasons_only_after_the_answer(sample_step):
    student, reasons = sample_step(2), ["highest at the mean", "more negative"]
    assert not any(reason in student.text for reason in reasons)
    text = student.click("It rises").text
    assert "✗" in text and all(reason in text for reason in reasons)


def test_a_number_that_is_refused_can_be_typed_again(visit):
    student = sent(visit("lessons", lesson="1-accuracy", step="4"), "about half")
    assert "Type one number" in student.refusal and "You said" not in student.text
    caught, _, false_alarms = map(int, re.search(r"catches (\d+)\D+(\d+)\D+(\d+)", student.text).groups())
    assert "✓" in sent(student, f"{caught / (caught + false_alarms):.1%}").reloaded().text


def test_a_free_text_stays_text(sample_step):
    student = sent(sample_step(5), typed := "=1+1 <b>*so*</b> $x$")
    assert f"You said: {typed}" in student.text and "<b>" not in student.markup
    assert "One good answer" in student.text


def test_the_checker_runs_a_lesson_and_lists_every_mistake(tmp_path):
    step = OWN_LESSON.partition('"Wine"')[2]
    steps = [
        step.replace('"Some"', '":red[none]"'),
        step.replace('"knn"', '"knnn"'),
        step + 'goal = { text = "Too much.", at_least = { caught = 1000 } }\n',
        step + 'goal = { text = "Easy.", at_least = { recall = 1 } }\n',
    ]
    (path := tmp_path / "wine.toml").write_text('title = "Wine"' + "".join(steps))
    places = [mistake.partition(":")[0] for mistake in mistakes_in(path)]
    assert places == ["wine.toml, steps 1 choices", "wine.toml, steps 2 experiment", "wine.toml, steps 3 goal"]
