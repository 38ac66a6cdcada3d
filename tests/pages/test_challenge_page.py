import sys

import pytest

from adlab.core.hosting import PASSPHRASE
from adlab.core.paths import user_data
from adlab.teaching.challenge.practice import PRACTICE
from adlab.teaching.passphrase import PassphraseGuard
from adlab.ui.views.classroom import rounds, sign_in
from adlab.workspace import host


def restart():
    sys.modules[host.__module__]._host_at.cache_clear()


def signed_in(visitor, passphrase=PASSPHRASE):
    visitor.unfold("lecturer").widget("Passphrase").set_value(passphrase)
    return visitor.click("Sign in")


def is_signed_in(visitor):
    return "Sign out" in [button.label for button in visitor.app.button]


def test_a_round_from_opening_to_the_private_board(visit):
    teacher = signed_in(visit("challenge"), "wrong")
    assert "not the passphrase" in teacher.refusal and not is_signed_in(teacher)
    assert signed_in(teacher).click("Open the round").query["round"] == "1"
    student = visit("challenge").set("Nickname", "<i>Ada</i>").click("Submit the sidebar")
    assert "Recorded" in student.text and "&lt;i&gt;Ada" in student.markup and "Private" not in student.text
    assert "taken" in visit("challenge").set("Nickname", "<I>ADA</I>").click("Submit the sidebar").refusal

    restart()
    student = student.reloaded()
    assert "4 entries left" in student.text and "3 entries left" in student.click("Submit the sidebar").text
    code = student.unfold("device").text.split("your code is ")[1].split(".")[0]
    elsewhere = visit("challenge").unfold("device")
    for typed, is_refused in [("made-up", True), (code, False)]:
        elsewhere.widget("Name from").set_value("<i>Ada</i>")
        elsewhere.widget("Its code").set_value(typed)
        assert ("do not belong together" in elsewhere.click("Move it here").refusal) == is_refused
    assert "2 entries left" in elsewhere.click("Submit the sidebar").text

    teacher.reloaded().click("Yes, reveal").click("Open the round")
    assert "No entries" in visit("challenge").text
    first = visit("challenge", round="1")
    assert rounds.shared_store().revealed(1)[0] in first.text and "First on the private rows" in first.text


def test_a_practice_round_is_private_and_outlives_a_restart(visit):
    alone = visit("challenge").click("Play a practice").click("Explore the training rows")
    assert alone.experiment.file and not alone.refusal
    alone.open("challenge").set("Nickname", "Me").click("Submit the sidebar")
    restart()
    alone = alone.reloaded()
    assert "3 entries left" in alone.click("Submit the sidebar").text
    assert "First on the private rows: Me" in alone.click("Close it").reloaded().text
    assert "No round" in visit("challenge", round=str(PRACTICE)).text
    assert "No entries" in alone.click("Play another").text and "Recorded" not in alone.text
    assert "No round" in alone.click("Delete this practice").text


@pytest.mark.parametrize(
    ("before", "after", "lasts"),
    [("", "", True), ("a", "a", True), ("a", "b", False), ("", "a", False), ("a", "", False)],
)
def test_a_sign_in_ends_when_the_host_sets_another_passphrase(visit, monkeypatch, before, after, lasts):
    monkeypatch.setattr(sign_in, "guard", PassphraseGuard(before or "first", is_generated=not before))
    teacher = signed_in(visit("challenge"), before or "first")
    assert is_signed_in(teacher)
    restart()
    monkeypatch.setattr(sign_in, "guard", PassphraseGuard(after or "second", is_generated=not after))
    assert is_signed_in(teacher.reloaded()) == lasts


def test_signing_out_holds_in_another_tab(visit):
    teacher = signed_in(visit("challenge"))
    assert not is_signed_in(teacher.reloaded().click("Sign out"))
    assert "signed out" in teacher.click("Open the round").refusal and not rounds.shared_store().rounds()


@pytest.mark.parametrize("name", ["challenge.sqlite", "workspace.sqlite"])
def test_a_damaged_database_gives_a_message(visit, name):
    user_data().mkdir()
    (user_data() / name).write_bytes(b"damaged" * 1000)
    page = visit("challenge")
    assert f"{name} is damaged" in page.text and "Get the rows" in page.click("Play a practice").text
    assert (user_data() / name).read_bytes() == b"damaged" * 1000


def test_a_refused_file_of_scores_costs_no_entry(visit):
    signed_in(visit("challenge")).click("Open the round")
    student, size = visit("challenge").set("Nickname", "Ada"), len(rounds.shared_store().rows(1).test)
    assert "has 20 rows" in student.upload("short.csv", b"score\n" + b"0.5\n1.5\n" * 10, "Or a CSV").refusal
    scores = "\n".join(["score", *(str(row / 7) for row in range(size))]).encode()
    assert "4 entries left" in student.upload("scores.csv", scores, "Or a CSV").text


def test_a_double_click_opens_one_round_and_a_closed_one_says_so(visit):
    teacher = signed_in(visit("challenge"))
    teacher.click("Open the round").app.session_state["last-round"][2] += 1000  # however slow this machine is
    assert len(teacher.click("Open the round").options("Round")) == 1
    assert teacher.click("Yes, reveal").widget("Round").options == ["1. Find the anomalies (closed)"]
    assert "No round" in teacher.click("Yes, delete").text


def test_a_student_is_told_of_a_new_round_before_an_entry_is_spent(visit):
    signed_in(visit("challenge")).click("Open the round")
    student = visit("challenge", round="1").set("Nickname", "Ada")
    signed_in(visit("challenge")).click("Open the round")
    assert "No entry was spent" in student.click("Submit the sidebar").refusal
    assert rounds.shared_store().entries(1).empty and student.click("Go to the new").query["round"] == "2"
