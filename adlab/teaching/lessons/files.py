"""A lesson's TOML file, checked in full when it is read."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import tomli_w
from pydantic import Field, ValidationError

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.core.paths import DATA
from adlab.experiment.cache import remember
from adlab.teaching.lessons.doubts import doubts
from adlab.teaching.lessons.step import LONGEST_CHOICE, LessonStep
from adlab.teaching.lessons.tables import Beside, OwnTable, in_folder, text_of

BUNDLED = DATA / "lessons"
VERSION = 2
LARGEST_LESSON, MOST_STEPS, MOST_TABLES = 3_000_000, 60, 10


class Lesson(Frozen):
    version: Literal[1, 2] = 1
    title: str
    steps: tuple[LessonStep, ...] = Field(min_length=1)


@dataclass
class Draft:
    """As much of a lesson as could be read. The steps are by number, and each problem begins with its field."""

    steps: dict[int, LessonStep] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    lesson: Lesson | None = None


def problems_in(error: ValidationError) -> Iterator[str]:
    """Turns pydantic's errors into sentences. Each one begins with the name of its field."""
    for problem in error.errors():
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        for line in problem["msg"].removeprefix("Value error, ").splitlines():
            yield f"{place}: {line}." if place else f"{line}."


def _fields(name: str, text: str) -> dict[str, Any]:
    if len(text) > LARGEST_LESSON:
        raise AdlabError(f"{name} is larger than {LARGEST_LESSON // 10**6} MB, with its tables. Use fewer rows.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _unreadable(name, error) from error


def _unreadable(name: str, error: Exception) -> AdlabError:
    return AdlabError(f"{name} cannot be read as TOML in UTF-8: {getattr(error, 'strerror', error)}.")


def _tables(given: Any, problems: list[str]) -> dict[str, OwnTable]:
    if not isinstance(given, dict) or len(given) > MOST_TABLES:
        problems.append(f"tables: Give at most {MOST_TABLES}, each under a heading such as [tables.pumps].")
        return {}
    tables = {}
    for name, fields in given.items():
        try:
            if isinstance(fields, dict) and "file" in fields:
                raise AdlabError("Give either csv, or a file that comes with the lesson.")
            table = OwnTable.model_validate(fields)
            table.dataset(name)
            tables[name] = table
        except ValidationError as error:
            problems += [f"tables {name} {problem}" for problem in problems_in(error)]
        except AdlabError as error:
            problems.append(f"tables {name}: {error}")
    return tables


def _read_step(draft: Draft, number: int, fields: Any, inherited: dict[str, Any]) -> None:
    if not isinstance(fields, dict):
        draft.problems.append(f"steps {number}: Begin each step with [[steps]].")
    elif reserved := fields.keys() & {"version", "tables", "first_seed"}:
        draft.problems.append(f"steps {number} {min(reserved)}: This is not a field of a step.")
    else:
        try:
            draft.steps[number] = LessonStep.model_validate(fields | inherited)
        except ValidationError as error:
            draft.problems += [f"steps {number} {problem}" for problem in problems_in(error)]


def draft_of(name: str, source: str) -> Draft:
    fields, draft = _fields(name, source), Draft()
    version, steps = fields.get("version", 1), fields.get("steps")
    if version not in range(1, VERSION + 1):
        return Draft(problems=[f"version: This adlab reads lessons up to version {VERSION}."])
    if not isinstance(steps, list) or not steps:
        return Draft(problems=["steps: A lesson needs at least one. Begin each with [[steps]]."])
    if version > 1 and len(steps) > MOST_STEPS:
        return Draft(problems=[f"steps: A lesson has at most {MOST_STEPS}. Make two lessons of it."])
    if version > 1 and len(str(fields.get("title"))) > LONGEST_CHOICE:
        draft.problems.append(f"title: Use at most {LONGEST_CHOICE} characters.")
    tables = _tables(fields.pop("tables", {}), draft.problems) if version > 1 else {}
    for number, step in enumerate(steps, 1):
        _read_step(draft, number, step, {"version": version, "tables": tables})
    try:
        lesson = Lesson.model_validate(fields | {"steps": list(draft.steps.values())})
        draft.lesson = None if draft.problems else lesson
    except ValidationError as error:
        # A step with a mistake was dropped, which can also leave the lesson with too few steps.
        draft.problems[:0] = [problem for problem in problems_in(error) if not problem.startswith("steps:")]
    return draft


def _parsed(name: str, source: str) -> Lesson:
    draft = draft_of(name, source)
    if draft.lesson is None:
        raise AdlabError("\n".join(f"{name}, {problem}" for problem in draft.problems))
    return draft.lesson


def lesson_from(name: str, source: str) -> Lesson:
    """Reads a lesson from a text that was uploaded or stored. It can name no file on the server."""
    return remember(_parsed, name, source)


def _table_files(name: str, text: str) -> dict[str, Any]:
    """By table, the file that it names in place of its rows."""
    fields = _fields(name, text)
    tables = fields.get("tables")
    if fields.get("version") != VERSION or not isinstance(tables, dict) or len(tables) > MOST_TABLES:
        return {}
    in_files = (key for key, table in tables.items() if isinstance(table, dict) and "csv" not in table)
    return {key: tables[key]["file"] for key in in_files if "file" in tables[key]}


def _with_rows(name: str, text: str, rows: dict[str, str]) -> str:
    fields = _fields(name, text)
    for key, csv in rows.items():
        del fields["tables"][key]["file"]
        fields["tables"][key]["csv"] = csv
    return tomli_w.dumps(fields, multiline_strings=True)


def self_contained(name: str, raw: bytes, beside: Beside) -> str:
    """The lesson's text, with the rows of each table in place of its file's name."""
    try:
        text = raw.decode("utf-8-sig")
    except ValueError as error:
        raise _unreadable(name, error) from error
    rows, problems = {}, []
    for key, file in remember(_table_files, name, text).items():
        try:
            rows[key] = text_of(file, beside)
        except AdlabError as error:
            problems.append(f"{name}, tables {key} file: {error}")
    if problems:
        raise AdlabError("\n".join(problems))
    return remember(_with_rows, name, text, rows) if rows else text


def source_of(path: Path) -> str:
    """The lesson as one text that needs no other file."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise _unreadable(path.name, error) from error
    return self_contained(path.name, raw, in_folder(path.parent))


def read_lesson(path: Path) -> Lesson:
    return lesson_from(path.name, source_of(path))


def in_order(name: str) -> list[str | int]:
    """A key for sorting that compares numbers as numbers, so that “10-” comes after “9-”."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name))]


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.toml"), key=lambda path: in_order(path.name))


def lesson_files(own_folder: Path | None) -> list[Path]:
    return [path for folder in filter(None, [BUNDLED, own_folder]) for path in files_in(folder)]


def read_lessons(paths: Iterable[Path]) -> tuple[dict[str, Lesson], list[str]]:
    """Gives the lessons by file name, and the mistakes in them. A later file replaces one of the same name."""
    lessons, mistakes = {}, []
    for path in paths:
        try:
            lessons[path.stem] = read_lesson(path)
        except AdlabError as error:
            mistakes.append(str(error))
        else:
            steps = enumerate(lessons[path.stem].steps, 1)
            mistakes += [f"{path.name}, steps {number} {doubt}" for number, step in steps for doubt in doubts(step)]
    return lessons, mistakes
