"""One step of a lesson: its fields, and the mistakes with which it cannot be read."""

from collections.abc import Iterator, Mapping
from string import Template
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictFloat, StrictStr, ValidationInfo, model_validator

from adlab.choosing.building import build
from adlab.choosing.presets import usual_preset
from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.datasets import DATASETS, Dataset
from adlab.experiment.evaluate import dataset
from adlab.experiment.value import Experiment, choose
from adlab.teaching.lessons import facts, figures
from adlab.teaching.lessons.facts import Facts
from adlab.teaching.lessons.tables import OwnTable

LONGEST_TEXT, LONGEST_CHOICE, MOST_CHOICES = 6000, 300, 10
# By kind: the fields about the question that it needs, and those that it may have.
_ASKS = {
    "prediction": (("text", "question", "choices", "measure", "limits", "reveal"), ("reasons",)),
    "slide": (("text",), ()),
    "choice": (("question", "choices", "answer"), ("reasons", "reveal")),
    "number": (("question", "tolerance"), ("answer", "measure", "reveal")),
    "text": (("question",), ("reveal",)),
}
_ABOUT_THE_QUESTION = ("question", "choices", "measure", "limits", "answer", "reasons", "tolerance", "reveal")


def _experiment(given: Any, info: ValidationInfo) -> Experiment:
    """Builds a step's experiment from its table in the file. A preset fills in what the file leaves out."""
    if not isinstance(given, Mapping):
        raise ValueError('Write a table, such as { dataset = "wisconsin" }')
    try:
        fields = dict(given)
        if "table" in fields:
            source, data = None, _own_data(fields, info.data.get("tables", {}))
        else:
            source = choose(DATASETS, fields.pop("dataset", "wisconsin"))
            data = dataset(source)
        preset = str(fields.pop("preset", usual_preset(source)))
        detector = {"detector": fields.pop("detector")} if "detector" in fields else {}
        return build(preset, detector, data, source).but(**fields)
    except AdlabError as error:
        raise ValueError(str(error).removesuffix(".")) from error


def _own_data(fields: dict[str, Any], tables: Mapping[str, OwnTable]) -> Dataset:
    name = str(fields.pop("table"))
    if fields.keys() & {"dataset", "file"}:
        raise AdlabError("Give either a table or a dataset.")
    if name not in tables:
        raise AdlabError(f"The lesson has no table “{name}” that can be read. It needs [tables.{name}] and version 2.")
    return tables[name].dataset(name)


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
    """One step of a lesson, as its file describes it.

    `version` and `tables` are the lesson's, and `first_seed` is a student's. A step in a file cannot set them.
    """

    version: Literal[1, 2] = 1
    tables: dict[str, OwnTable] = Field(default={}, exclude=True, repr=False)  # the experiment has the table's digest
    first_seed: int = 0
    kind: Literal["prediction", "slide", "choice", "number", "text"] = "prediction"
    title: str
    text: str = ""
    show: Literal["threshold", "histograms", "compare", "surface", "ranking", "inside", "none"] = "threshold"
    experiment: Setup = Field(default={}, validate_default=True)  # type: ignore[assignment]
    other: Setup | None = None
    seeds: int = Field(default=10, ge=2, le=30)
    detectors: tuple[str, ...] = ()
    anomaly_type: Literal["real", "local", "global", "dependency", "clustered"] = "real"
    features: Literal["standard", "none"] = "standard"
    controls: tuple[Literal["steps", "detector", "anomaly_type", "features"], ...] = ()
    question: str = ""
    choices: tuple[str, ...] = Field(default=(), min_length=2)
    measure: str = ""
    limits: tuple[float, ...] = ()
    answer: StrictStr | StrictFloat | None = None
    reasons: tuple[str, ...] = ()
    tolerance: float = Field(default=0, ge=0)
    reveal: str = ""
    goal: Goal | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_the_usual_view(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("kind", "prediction") != "prediction" and "experiment" not in fields:
            return {"show": "none"} | fields
        return fields

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        problems = list(self._missing_or_needless()) or [
            *self._problems_of_the_answer(),
            *self._problems_of_the_view(),
            *self._unknown_figures(),
            *self._too_long(),
        ]
        if problems:
            raise ValueError("\n".join(problems))
        return self

    def _missing_or_needless(self) -> Iterator[str]:
        given = self.model_fields_set
        if self.version == 1 and (new := sorted(given & {"kind", "answer", "reasons", "tolerance"})):
            yield f"{new[0]}: Write version = 2 at the top of the file to use this"
            return
        needed, allowed = _ASKS[self.kind]
        yield from (f"{field}: Field required" for field in needed if field not in given)
        for field in _ABOUT_THE_QUESTION:
            if field in given and field not in (*needed, *allowed):
                yield f"{field}: A step of the kind “{self.kind}” does not take this"

    def _problems_of_the_answer(self) -> Iterator[str]:
        is_in_order = sorted(self.limits) == list(self.limits)
        if self.kind == "prediction" and not (is_in_order and len(self.limits) == len(self.choices) - 1):
            yield "limits: Give one fewer than there are choices, in rising order"
        if self.kind == "choice" and self.answer not in self.choices:
            yield "answer: Write one of the choices, exactly as it stands there"
        if self.reasons and len(self.reasons) != len(self.choices):
            yield "reasons: Give one for each choice, in the same order"
        if self.kind == "number" and (self.answer is None) != bool(self.measure):
            yield "answer: Give either an answer or a measure"
        elif self.kind == "number" and isinstance(self.answer, str):
            yield "answer: Write a number, without quotation marks"

    def _problems_of_the_view(self) -> Iterator[str]:
        source = self.experiment.dataset
        if self.show == "compare" and not (
            self.other and (self.other.dataset, self.other.file) == (source, self.experiment.file)
        ):
            yield "other: A comparison needs a second experiment on the same dataset"
        if self.show == "ranking" and len(set(self.detectors)) < 2:
            yield "detectors: A ranking needs at least two"
        if self.show == "surface" and not (source and "rows" in source.params):
            yield "experiment: A surface needs one of the generated datasets of the failure cases"
        if not self.has_view:
            if self.version == 1:
                yield "show: Write version = 2 at the top of the file to use “none”"
            for field in ("goal", "controls"):
                if getattr(self, field):
                    yield f"{field}: This needs a view. Give the step an experiment, and a show other than “none”"

    def _unknown_figures(self) -> Iterator[str]:
        if self.version == 1 and not Template(self.reveal).is_valid():
            yield "reveal: Write $$ for a dollar sign"
        known = facts.NAMES[self.show]
        numbers = [name for name in known if name not in facts.WORDS]
        named = {
            "measure": ([self.measure] if "measure" in self.model_fields_set else [], numbers),
            "goal": ([*self.goal.at_least, *self.goal.at_most] if self.goal else [], numbers),
            "reveal": (Template(self.reveal).get_identifiers() if self.version == 1 else [], known),
        }
        for field, (names, allowed) in named.items():
            for name in (name for name in names if name not in allowed):
                yield f"{field}: There is no figure “{name}” here. Choose from: {', '.join(allowed)}"

    def _too_long(self) -> Iterator[str]:
        if self.version == 1:
            return
        if len(self.choices) > MOST_CHOICES:
            yield f"choices: Give at most {MOST_CHOICES}"
        short = [("title", self.title), ("goal", self.goal.text if self.goal else "")]
        short += [("choices", choice) for choice in self.choices]
        for texts, longest in ((self.texts, LONGEST_TEXT), (short, LONGEST_CHOICE)):
            yield from (f"{field}: Use at most {longest:,} characters" for field, text in texts if len(text) > longest)

    @property
    def texts(self) -> list[tuple[str, str]]:
        """The texts that can name figures, each with its field. Since version 2 they are Markdown."""
        reasons = [(f"reasons {number}", reason) for number, reason in enumerate(self.reasons, 1)]
        return [("text", self.text), ("question", self.question), ("reveal", self.reveal), *reasons]

    @property
    def is_markdown(self) -> bool:
        return self.version > 1

    @property
    def has_view(self) -> bool:
        return self.show != "none"

    @property
    def needs_the_view_to_answer(self) -> bool:
        return self.kind == "number" and bool(self.measure) and self.has_view

    @property
    def is_only_a_threshold(self) -> bool:
        return self.show == "threshold" and not (self.controls or self.experiment.is_rule)

    @property
    def controlled(self) -> str:
        """The field whose experiment the controls change."""
        return "other" if self.show == "compare" else "experiment"

    @property
    def data(self) -> Dataset:
        if self.experiment.dataset:
            return dataset(self.experiment.dataset)
        for name, table in self.tables.items():
            if self.experiment.file and self.experiment.file.name == f"{name}.csv":
                return table.dataset(name)
        raise AdlabError("The experiment needs a dataset, or one of the lesson's tables.")

    def right_choice(self, known: Facts) -> str:
        if self.kind == "choice":
            return str(self.answer)
        return self.choices[facts.band(known[self.measure], self.limits)]

    def revealed(self, known: Facts) -> str:
        if self.version == 1:
            return Template(self.reveal).substitute(facts.as_texts(known))
        return self.filled_in(self.reveal, facts.as_texts(known))

    def filled_in(self, text: str, values: Mapping[str, str]) -> str:
        """Puts the values in place of their names in a text. A name that is not among them stays as it is."""
        if self.version == 1:
            return figures.DOLLAR.sub(lambda found: values.get(found[1], found[0]), text)
        escaped = {name: figures.literal(value) for name, value in values.items()}
        return figures.BRACES.sub(lambda found: escaped.get(found[1], found[0]), text)
