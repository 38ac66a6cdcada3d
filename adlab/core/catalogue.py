"""Datasets, splits, steps, detectors and rules are entries with parameters declared as data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from adlab.core.errors import AdlabError

T = TypeVar("T")
Value = bool | int | float | str | tuple[str, ...]
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Param:
    """One setting of a catalogue entry. Its type is that of its default. A tuple picks several of the choices."""

    key: str
    title: str
    default: Value
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    help: str = ""
    is_optional: bool = False  # then it is left out unless it is set, so that older links stay as they are

    def check(self, given: object) -> Value:
        with suppress(ValidationError):
            value = self._convert(given)
            if self._allows(value):
                return value
        raise AdlabError(f"{self.title} ({self.key}) must be {self.allowed}, not “{given}”.")

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"{'one or more' if isinstance(self.default, tuple) else 'one'} of {', '.join(self.choices)}"
        if self.low is not None:
            return f"a {'whole ' if isinstance(self.default, int) else ''}number from {self.low:g} to {self.high:g}"
        return "true or false" if isinstance(self.default, bool) else "a short text"

    def _convert(self, given: Any) -> Value:
        if isinstance(self.default, tuple):
            items = given.replace("+", " ").split() if isinstance(given, str) else given
            return tuple(dict.fromkeys(_adapter(tuple[str, ...]).validate_python(items)))
        if isinstance(self.default, str):
            return str(given)
        return _adapter(type(self.default)).validate_python(given)

    def _allows(self, value: Any) -> bool:
        if isinstance(value, tuple):
            return bool(value) and set(value) <= set(self.choices)
        if isinstance(value, str):
            return value in self.choices if self.choices else len(value) <= (self.high or 400)
        return self.low is None or self.low <= value <= self.high


@dataclass(frozen=True)
class Entry(Generic[T]):
    key: str
    title: str
    summary: str
    build: Callable[..., T]
    params: tuple[Param, ...] = ()

    @property
    def available(self) -> bool:
        """False while something that it needs is not installed or downloaded."""
        return True

    def param(self, key: str) -> Param:
        for param in self.params:
            if param.key == key:
                return param
        known = ", ".join(param.key for param in self.params) or "none"
        raise AdlabError(f"{self.title} has no parameter “{key}”. It has: {known}.")

    def complete(self, given: Mapping[str, object]) -> dict[str, Value]:
        """Every parameter, checked, with defaults for those not given."""
        checked = {key: self.param(key).check(value) for key, value in given.items()}
        wanted = (param for param in self.params if not param.is_optional or checked.get(param.key))
        return {param.key: checked.get(param.key, param.default) for param in wanted}


E = TypeVar("E", bound=Entry[Any])


class Catalogue(Generic[E]):
    """Entries by their key. An `unlisted` entry can be looked up, but is offered nowhere."""

    def __init__(self, noun: str, *entries: E, unlisted: Sequence[E] = ()) -> None:
        self.noun = noun
        self._listed = entries
        self._entries = {entry.key: entry for entry in (*entries, *unlisted)}

    def __getitem__(self, key: str) -> E:
        if key not in self._entries:
            raise AdlabError(f"There is no {self.noun} “{key}”. Choose from: {', '.join(self.keys())}.")
        return self._entries[key]

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[E]:
        return iter(self._listed)

    def keys(self) -> list[str]:
        return [entry.key for entry in self._listed]

    def title(self, key: str) -> str:
        return self[key].title
