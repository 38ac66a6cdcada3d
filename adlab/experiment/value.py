"""The experiment: one frozen, validated value that is also the cache key, the link and the saved file."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from adlab.core.catalogue import Catalogue, Value
from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.datasets import DATASETS
from adlab.datasets.knowledge import Knowledge
from adlab.datasets.nouns import Nouns
from adlab.detectors import DETECTORS
from adlab.evaluation.costs import Costs
from adlab.evaluation.rules import RULES
from adlab.experiment.splits import SPLITS
from adlab.language.parsing import LONGEST
from adlab.preprocessing import STEPS
from adlab.reading.choices import Source

VERSION = 3
USUAL_GAP, LONGEST_GAP = 5, 100_000
LONGEST_LASTING = 100_000
LONGEST_NOTE = 1000
LONGEST_COMMENT = 300
MAX_SEED = 2**32 - 1
Mark = Literal["anomaly", "normal", "unsure"]
RECIPE_FIELDS = ("split", "steps", "detector", "rule")
# What a user can decide in place of the preset. "settings" are the detector's, and "within" is measuring by group.
# "compared" means that the steps and the detector were picked from a study of the validation rows.
Own = Literal["preset", "split", "steps", "detector", "settings", "rule", "within", "compared"]


class Choice(Frozen):
    """A catalogue key with its parameters. As text: `knn` or `knn:neighbours=10`."""

    key: str
    params: dict[str, Value] = {}

    def with_params(self, **params: Value) -> "Choice":
        return Choice(key=self.key, params=self.params | params)

    def __str__(self) -> str:
        settings = (f"{key}={value_text(value)}".replace(":", "\\:") for key, value in self.params.items())
        return ":".join([self.key, *settings])


def value_text(value: Value) -> str:
    if isinstance(value, tuple):
        return "+".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def key_and_params(given: object) -> tuple[str, dict[str, Any]]:
    if isinstance(given, Choice):
        return given.key, dict(given.params)
    if isinstance(given, str):
        key, *settings = (part.replace("\\:", ":") for part in re.split(r"(?<!\\):", given))  # a name may hold a colon
        pairs = (setting.partition("=") for setting in settings)
        return key.strip().lower(), {name.strip(): value.strip() for name, _, value in pairs}
    if isinstance(given, Mapping) and set(given) <= {"key", "params"} and isinstance(given.get("params", {}), Mapping):
        return str(given.get("key")), dict(given.get("params", {}))
    raise AdlabError(f"“{given}” is not a key with parameters.")


def choose(catalogue: Catalogue[Any], given: object) -> Choice:
    """Makes a checked choice from a catalogue.

    Every parameter is spelled out, so that a stored experiment does not depend on today's defaults.
    """
    key, params = key_and_params(given)
    return Choice(key=key, params=catalogue[key].complete(params))


def brief(catalogue: Catalogue[Any], choice: Choice) -> str:
    """The choice as text, with only the parameters that differ from their defaults."""
    defaults = catalogue[choice.key].complete({})
    return str(
        Choice(
            key=choice.key, params={key: value for key, value in choice.params.items() if value != defaults.get(key)}
        )
    )


def detector_title(detector: object) -> str:
    """The detector's name with each setting that is not the default, as in “Gaussian (mean)”.

    A cap on rows is no part of the name.
    """
    key, params = key_and_params(detector)
    if key not in DETECTORS:
        return str(detector)
    defaults = DETECTORS[key].complete({})
    changed = [
        value_text(value) if isinstance(defaults.get(name), str) else f"{name} {value_text(value)}"
        for name, value in params.items()
        if name != "rows" and value != defaults.get(name)
    ]
    return DETECTORS.title(key) + (f" ({', '.join(changed)})" if changed else "")


def steps_title(steps: str) -> str:
    return (
        "Raw values"
        if steps == "none"
        else ", ".join(STEPS.title(key_and_params(step)[0]) for step in steps.split(","))
    )


def _from(catalogue: Catalogue[Any]) -> BeforeValidator:
    return BeforeValidator(lambda given: choose(catalogue, given))


def _step_list(given: Any) -> Any:
    if isinstance(given, str):
        return [] if given.strip().lower() in ("", "none") else given.split(",")
    return given


def _current_version(given: object) -> int:
    """Accepts any version up to today's, because each one only adds fields to the one before."""
    if str(given) not in map(str, range(1, VERSION + 1)):
        raise AdlabError(f"This is format version {given}; this adlab reads up to {VERSION}. Update adlab.")
    return VERSION


class AutoChoice(Frozen):
    """What the preset `auto` said of its choice, and the threshold method that it began with."""

    why: str = Field(max_length=600)
    rule: str = Field(max_length=200)

    @property
    def in_one_line(self) -> str:
        """Only the reason for the choice, for a place where the choice itself is on screen."""
        return f"Auto chose this, because {self.why.rpartition(', because ')[2]}"


class Experiment(Frozen):
    """All that decides a result: the data, what the user knows, the split, steps, detector, threshold and seed.

    Exactly one of `dataset` (a catalogue entry) and `file` (a user's own) is set.
    `preset` and `own` record where it came from: the preset, and the parts that the user chose in its place.
    They change no result, so they do not count when two experiments are compared.
    """

    version: Annotated[Literal[3], BeforeValidator(_current_version)] = 3
    dataset: Annotated[Choice, _from(DATASETS)] | None = None
    file: Source | None = None
    knowledge: Knowledge = Knowledge()
    split: Annotated[Choice, _from(SPLITS)]
    steps: Annotated[tuple[Annotated[Choice, _from(STEPS)], ...], BeforeValidator(_step_list), Field(max_length=12)]
    detector: Annotated[Choice, _from(DETECTORS)]
    rule: Annotated[Choice, _from(RULES)]
    flag_when: str = Field(default="", max_length=LONGEST, description="The text of the detector “rule”.")
    counts_all_rows: bool = Field(default=False, description="Whether a rule's limits are set on the test rows too.")
    imitates: Annotated[Choice, _from(DETECTORS)] | None = Field(
        default=None, description="Without labels, the detector whose flags a short rule learns."
    )
    seed: int = Field(default=42, ge=0, le=MAX_SEED)
    costs: Costs = Costs()
    marks: dict[Annotated[int, Field(ge=0)], Mark] = Field(
        default={}, description="A reviewer's verdicts, by row from 0."
    )
    comments: dict[Annotated[int, Field(ge=0)], Annotated[str, Field(max_length=LONGEST_COMMENT)]] = Field(
        default={}, description="A reviewer's words, by row from 0. A link leaves them out."
    )
    gap: int = Field(default=USUAL_GAP, ge=0, le=LONGEST_GAP, description="The most passed rows inside one event.")
    lasts: int = Field(
        default=1, ge=1, le=LONGEST_LASTING, description="In a series, the rows that an oddity must last to be flagged."
    )
    nouns: Nouns | None = None
    note: str = Field(default="", max_length=LONGEST_NOTE, description="The user's own words, for the report.")
    auto: AutoChoice | None = None
    preset: Literal["auto", "chapter", "recommended"] | None = None
    own: Annotated[tuple[Own, ...], AfterValidator(lambda names: tuple(sorted(set(names))))] = ()

    @model_validator(mode="before")
    @classmethod
    def _with_guesses_of_version_1(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and str(fields.get("version")) == "1" and isinstance(fields.get("file"), dict):
            return fields | {"file": fields["file"] | {"guesses": {"as_in_version_1": True}}}
        return fields

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.dataset is None) == (self.file is None):
            raise AdlabError("An experiment names either a dataset or a file.")
        if self.imitates and DETECTORS[self.imitates.key].is_rule:
            raise AdlabError("A short rule cannot imitate another rule.")
        if self.rule.key == "manual" and not self.is_rule:
            DETECTORS[self.detector.key].scale.parse(str(self.rule.params["value"]))
        return self

    @classmethod
    def parse(cls, fields: object) -> Self:
        if isinstance(fields, Mapping):
            _current_version(fields.get("version", VERSION))  # before any complaint about a field of a later version
        return super().parse(fields)

    def but(self, **changes: object) -> Self:
        """A checked copy with some fields changed. A changed part of the recipe is recorded as the user's own choice.

        A copy with other scores is no longer what `auto` chose, so it loses that preset's sentence.
        """
        new = super().but(**changes)
        updates: dict[str, object] = {}
        if "own" not in changes:
            chosen = {name for name in RECIPE_FIELDS if getattr(new, name) != getattr(self, name)}
            if "detector" in chosen and key_and_params(changes["detector"])[1]:
                chosen.add("settings")
            updates["own"] = tuple(sorted({*self.own, *chosen}))
        if new.auto and "auto" not in changes and new._scoring != self._scoring:
            updates["auto"] = None
        return new.model_copy(update=updates)

    def own_without(self, *names: Own) -> list[Own]:
        return [name for name in self.own if name not in names]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Experiment) and self._without_origin == other._without_origin

    def __hash__(self) -> int:
        return hash(self._scoring)

    @property
    def _without_origin(self) -> dict[str, object]:
        return {name: value for name, value in self if name not in ("preset", "own")}

    @property
    def _scoring(self) -> tuple[object, ...]:
        data = self.dataset, self.file and (self.file.digest, self.file.reading)
        return data, self.knowledge, self.split, self.steps, self.seed, self.detector

    @property
    def is_rule(self) -> bool:
        """Whether the detector is a rule. It then needs neither the steps nor the threshold method."""
        return DETECTORS[self.detector.key].is_rule

    @property
    def running_steps(self) -> tuple[Choice, ...]:
        return self.steps if DETECTORS[self.detector.key].takes_steps else ()

    @property
    def steps_text(self) -> str:
        return ",".join(brief(STEPS, step) for step in self.steps) or "none"
