import pytest

from adlab.teaching.lessons.checking import mistakes_in
from adlab.teaching.lessons.files import lesson_files, read_lessons

LESSON = """
title = "Wine"
[[steps]]
title = "A start"
text = "It costs $5, and catches $caught."
experiment = { dataset = "wine" }
question = "How precise is it?"
choices = ["Low", "Middle", "High"]
measure = "precision"
limits = [0.5, 0.9]
reveal = "It was $precision."
goal = { text = "Catch them all.", at_least = { recall = 1 } }
"""


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("$caught", "$caugth", "text: There is no figure “caugth”"),
        (", at_least = { recall = 1 }", "", "goal: It has no at_least"),
        ("[0.5, 0.9]", "[50, 90]", "limits: precision lies between 0 and 1"),
        ("recall = 1", "recall = 80", "goal: recall lies between 0 and 1"),
        ("[0.5, 0.9]", "[0.5, 0.5]", "limits: Two of them are equal"),
        ('"Middle"', '" "', "choices: One of them is empty"),
        ('"Middle"', '"low"', "choices: Two of them are the same"),
    ],
)
def test_it_is_named_and_the_lesson_still_opens(tmp_path, right, wrong, message):
    (path := tmp_path / "wine.toml").write_text(LESSON.replace(right, wrong))
    lessons, on_the_page = read_lessons([path])
    assert list(lessons) == ["wine"]
    for mistakes in (on_the_page, mistakes_in(path)):
        assert mistakes[0].startswith(f"wine.toml, steps 1 {message}")


def test_sound_lessons_have_none(tmp_path):
    (tmp_path / "wine.toml").write_text(LESSON)
    assert read_lessons(lesson_files(tmp_path))[1] == []
