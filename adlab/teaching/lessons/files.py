"""A lesson's TOML file, checked in full when it is read."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from string import Template
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from adlab.choosing.building import build
from adlab.choosing.presets import usual_preset
from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.core.paths import DATA
from adlab.datasets import DATASETS
from adlab.experiment.cache import remember
from adlab.experiment.fit import load_dataset
from adlab.experiment.value import Experiment, choose
from adlab.teaching.lessons import facts
from adlab.teaching.lessons.doubts import doubts
from adlab.teaching.lessons.facts import Facts

BUNDLED = DATA / "lessons"


def _experiment(given: Any) -> Experiment:
    """A preset fills in what the file leaves out."""
    if not isinstance(given, Mapping):
        raise ValueError('Write a table, such as { dataset = "wisconsin" }')
    try:
        fields = dict(given)
        dataset = choose(DATASETS, fields.pop("dataset", "wisconsin"))
        preset = str(fields.pop("preset", usual_preset(dataset)))
        detector = {"detector": fields.pop("detector")} if "detector" in fields else {}
        return build(preset, detector, load_dataset(dataset), dataset).but(**fields)
    except AdlabError as error:
        raise ValueError(str(error).removesuffix(".")) from error


Setup = Annotated[Experiment, BeforeValidator(_experiment)]


class Goal(Frozen):
    text: str
    at_least: dict[str, float] = {}
    at_most: dict[str, float] = {}

    def is_met(self, known: Facts) -> bool:
        bounds = [(name, low, 1) for name, low in self.at_least.items()] + [
            (name, high, -1) for name, high in self.at_most.items()
        ]
        return all(known[name] is not None and sign * (known[name] - bound) >= -1e-12 for name, bound, sign in bounds)

    def in_words(self, is_met: bool) -> str:
        return f"{'Goal met' if is_met else 'Your goal'}: {self.text}"


class LessonStep(Frozen):
    title: str
    text: str
    show: Literal["threshold", "histograms", "compare", "surface", "ranking", "inside"] = "threshold"
    experiment: Setup = Field(default={}, validate_default=True)  # type: ignore[assignment]
    other: Setup | None = None
    seeds: int = Field(default=10, ge=2, le=30)
    detectors: tuple[str, ...] = ()
    anomaly_type: Literal["real", "local", "global", "dependency", "clustered"] = "real"
    features: Literal["standard", "none"] = "standard"
    controls: tuple[Literal["steps", "detector", "anomaly_type", "features"], ...] = ()
    question: str
    choices: tuple[str, ...] = Field(min_length=2)
    measure: str
    limits: tuple[float, ...]
    reveal: str
    goal: Goal | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if problems := list(self._problems()):
            raise ValueError("\n".join(problems))
        return self

    def _problems(self) -> Iterator[str]:
        if len(self.limits) != len(self.choices) - 1 or sorted(self.limits) != list(self.limits):
            yield "limits: Give one fewer than there are choices, in rising order"
        if self.show == "compare" and not (self.other and self.other.dataset == self.experiment.dataset):
            yield "other: A comparison needs a second experiment on the same dataset"
        if self.show == "ranking" and len(set(self.detectors)) < 2:
            yield "detectors: A ranking needs at least two"
        if self.show == "surface" and self.experiment.dataset and "rows" not in self.experiment.dataset.params:
            yield "experiment: A surface needs one of the generated datasets of the failure cases"
        if not Template(self.reveal).is_valid():
            yield "reveal: Write $$ for a dollar sign"
        known = facts.NAMES[self.show]
        numbers = [name for name in known if name not in facts.WORDS]
        goal = [*self.goal.at_least, *self.goal.at_most] if self.goal else []
        named = {
            "measure": ([self.measure], numbers),
            "goal": (goal, numbers),
            "reveal": (Template(self.reveal).get_identifiers(), known),
        }
        for field, (names, allowed) in named.items():
            for name in (name for name in names if name not in allowed):
                yield f"{field}: There is no figure “{name}” here. Choose from: {', '.join(allowed)}"

    @property
    def is_only_a_threshold(self) -> bool:
        return self.show == "threshold" and not (self.controls or self.experiment.is_rule)

    @property
    def controlled(self) -> str:
        """The field whose experiment the controls change."""
        return "other" if self.show == "compare" else "experiment"

    def right_choice(self, known: Facts) -> str:
        return self.choices[facts.band(known[self.measure], self.limits)]

    def revealed(self, known: Facts) -> str:
        return Template(self.reveal).substitute(facts.as_texts(known))


class Lesson(Frozen):
    version: Literal[1] = 1
    title: str
    steps: tuple[LessonStep, ...] = Field(min_length=1)


def problems_in(error: ValidationError) -> Iterator[str]:
    """Each one begins with its field."""
    for problem in error.errors():
        field = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        for line in problem["msg"].removeprefix("Value error, ").splitlines():
            yield f"{field}: {line}." if field else f"{line}."


def read_lesson(path: Path) -> Lesson:
    try:
        text = path.read_text("utf-8-sig")
    except (ValueError, OSError) as error:
        raise _unreadable(path.name, error) from error
    return remember(_parsed, path.name, text)


def _parsed(name: str, text: str) -> Lesson:
    try:
        return Lesson.model_validate(tomllib.loads(text))
    except ValidationError as error:
        # A step with a mistake is dropped, which can also leave the lesson with too few steps.
        problems = [each for each in problems_in(error) if "after validation" not in each] or problems_in(error)
        raise AdlabError("\n".join(f"{name}, {problem}" for problem in problems)) from error
    except ValueError as error:
        raise _unreadable(name, error) from error


def _unreadable(name: str, error: Exception) -> AdlabError:
    return AdlabError(f"{name} cannot be read as TOML in UTF-8: {getattr(error, 'strerror', error)}.")


def lesson_files(own_folder: Path | None) -> list[Path]:
    return [path for folder in filter(None, [BUNDLED, own_folder]) for path in sorted(folder.glob("*.toml"))]


def read_lessons(paths: Iterable[Path]) -> tuple[dict[str, Lesson], list[str]]:
    """By file name, and the mistakes in them. A later file replaces one of the same name."""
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


def source_of(path: Path) -> str:
    """The lesson as one text that needs no other file."""
    return path.read_text("utf-8-sig")


def lesson_from(name: str, source: str) -> Lesson:
    """For a text that was uploaded or stored. It can name no file on the server."""
    return remember(_parsed, name, source)
