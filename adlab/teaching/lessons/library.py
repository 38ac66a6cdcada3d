"""The lessons that this server offers."""

import os
from pathlib import Path

from adlab.experiment.cache import remember
from adlab.teaching.lessons.files import Lesson, LessonStep, lesson_files, read_lessons


def _read(paths: list[Path], times_changed: list[int]) -> tuple[dict[str, Lesson], list[str]]:
    return read_lessons(paths)


def lessons() -> tuple[dict[str, Lesson], list[str]]:
    """With the mistakes in those that cannot be read. They are read again whenever a file changes."""
    own = os.environ.get("ADLAB_LESSONS")
    paths = lesson_files(Path(own) if own else None)
    return remember(_read, paths, [path.stat().st_mtime_ns for path in paths])


def every_step() -> dict[tuple[str, int], LessonStep]:
    """In order, by the lesson's key and the step's number."""
    return {(key, number): step for key, each in lessons()[0].items() for number, step in enumerate(each.steps, 1)}
