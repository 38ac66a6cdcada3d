"""A lecturer's lesson, from the upload to the preview."""

from collections.abc import Callable

from adlab.teaching.lessons.files import Lesson


def uploader(keep: Callable[[str, str], object]) -> None:
    """Shows a lesson's mistakes, and hands `keep` the key and the source of one that can be read."""


def preview(key: str, lesson: Lesson) -> None:
    """Steps through the lesson as a student would. Nothing is recorded."""
