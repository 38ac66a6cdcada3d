"""A lesson that a lecturer uploads, together with its tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from adlab.core.errors import AdlabError
from adlab.teaching.lessons.checking import mistakes_in_source
from adlab.teaching.lessons.files import lesson_from, self_contained

LONGEST_KEY = 60


@dataclass(frozen=True)
class UploadedLesson:
    """An uploaded lesson and its mistakes. It has a source only if it can be read."""

    name: str
    mistakes: list[str]
    source: str | None = None

    @property
    def key(self) -> str:
        """The file's name without its ending, in a form that suits an address."""
        return re.sub(r"[^\w.-]+", "-", self.name.rpartition(".")[0])[:LONGEST_KEY] or "lesson"


def examined(files: Mapping[str, bytes]) -> UploadedLesson:
    names = [name for name in files if name.lower().endswith(".toml")]
    if len(names) != 1:
        raise AdlabError("Choose one lesson, whose name ends in .toml, together with the tables that it names.")
    (name,) = names
    try:
        source = self_contained(name, files[name], files.get)
    except AdlabError as error:
        return UploadedLesson(name, str(error).splitlines())
    mistakes = mistakes_in_source(name, source)
    try:
        lesson_from(name, source)
    except AdlabError:
        return UploadedLesson(name, mistakes)
    return UploadedLesson(name, mistakes, source)
