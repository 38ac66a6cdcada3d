"""The lessons that this server offers."""

import os
from pathlib import Path

from adlab.teaching.lessons.files import Lesson, LessonStep, lesson_files, read_lessons, source_of


def lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons on offer, and the mistakes in those that cannot be read. A changed file is read again."""
    own = os.environ.get("ADLAB_LESSONS")
    return read_lessons(lesson_files(Path(own) if own else None))


def every_step() -> dict[tuple[str, int], LessonStep]:
    """The steps of all lessons in order, by the lesson's key and the step's number."""
    return {(key, number): step for key, each in lessons()[0].items() for number, step in enumerate(each.steps, 1)}


def source(key: str) -> str:
    own = os.environ.get("ADLAB_LESSONS")
    return source_of({path.stem: path for path in lesson_files(Path(own) if own else None)}[key])
