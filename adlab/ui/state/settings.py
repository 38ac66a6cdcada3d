"""A page's own settings. A page declares each one once; its value lives in the URL.

    METRIC = Option("metric", "Metric", options={"f1": "F1", "roc_auc": "ROC-AUC"})
    metric = widgets.select(METRIC)

A value that is missing, damaged or no longer on offer gives way to the default.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeVar

from adlab.sharing import link
from adlab.ui.state import url

T = TypeVar("T")
_SEPARATOR = "|"
_SEPARATOR_IN_A_NAME = "¦"


@dataclass(frozen=True)
class Setting(Generic[T]):
    """One value of a page, kept in the URL. `key` is its name there, and `title` labels its widget."""

    key: str
    title: str
    default: Any = None

    def __post_init__(self) -> None:
        assert not link.is_ours(self.key), f"The experiment already uses “{self.key}” in the URL."

    def parse(self, text: str) -> T:
        """Turns the URL's text into a value. Raises ValueError or KeyError if the text stands for no value."""
        raise NotImplementedError

    def text(self, value: T) -> str:
        return str(value)

    @property
    def usual(self) -> T:
        return self.default

    @property
    def value(self) -> T:
        try:
            return self.parse(url.view().settings[self.key])
        except (ValueError, KeyError):
            return self.usual

    def set(self, value: T) -> None:
        """Puts the value in the URL, or removes it if it is the default. Call it under `state.attempt`."""
        url.show(url.view().with_settings({self.key: None if value == self.usual else self.text(value)}))

    def but(self, **changes: Any) -> Self:
        """Gives a copy with these fields changed, for options, limits or a default that depend on the data."""
        return replace(self, **changes)


@dataclass(frozen=True)
class Flag(Setting[bool]):
    default: bool = False

    def parse(self, text: str) -> bool:
        return text != "0"

    def text(self, value: bool) -> str:
        return "1" if value else "0"


@dataclass(frozen=True)
class Text(Setting[str]):
    default: str = ""

    def parse(self, text: str) -> str:
        return text.strip()


@dataclass(frozen=True)
class Number(Setting[Any]):
    """A number from `low` to `high`. It is a whole number if its default is an int."""

    low: float = 0
    high: float = 1

    def parse(self, text: str) -> float:
        number = type(self.default)(text)
        if not self.low <= number <= self.high:
            raise ValueError(text)
        return number


@dataclass(frozen=True)
class _Choosing(Setting[T]):
    """The base of the settings that offer options. `options` lists the values, or maps each to its label."""

    options: Mapping[Any, str] | Iterable[Any] = ()

    @property
    def labels(self) -> dict[Any, str]:
        if isinstance(self.options, Mapping):
            return dict(self.options)
        return {option: str(option) for option in self.options}


@dataclass(frozen=True)
class Option(_Choosing[Any]):
    """A setting that holds one of its options. If the default is not among them, the first option is used."""

    def parse(self, text: str) -> Any:
        return {str(option): option for option in self.labels}[text]

    @property
    def usual(self) -> Any:
        return self.default if self.default in self.labels else next(iter(self.labels))


@dataclass(frozen=True)
class Options(_Choosing[list[Any]]):
    """A setting that holds several of its options, in order."""

    default: Iterable[Any] = ()
    most: int | None = None

    def parse(self, text: str) -> list[Any]:
        texts = dict.fromkeys(text.split(_SEPARATOR)) if text else {}
        options = {self.text([option]): option for option in self.labels}
        return [options[each] for each in texts][: self.most]

    def text(self, value: list[Any]) -> str:
        return _SEPARATOR.join(str(option).replace(_SEPARATOR, _SEPARATOR_IN_A_NAME) for option in value)

    @property
    def usual(self) -> list[Any]:
        return [option for option in self.default if option in self.labels]


PROJECTOR = Flag(url.PROJECTOR, "Projector")
PLAIN = Flag(url.PLAIN, "Plain words")
