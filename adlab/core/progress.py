"""Slow work reports how far it is, without knowing who listens. A listener may raise to cancel it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[float], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda share: None)
_title: ContextVar[str] = ContextVar("title", default="")


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(share: float) -> None:
    _listener.get()(share)


@contextmanager
def task(name: str) -> Iterator[None]:
    """Names the work inside, for a listener that shows its `title`."""
    token = _title.set(name or title())
    try:
        report(0.0)
        yield
    finally:
        _title.reset(token)
    report(1.0)


def title() -> str:
    """The name of the work that is under way. Empty between tasks."""
    return _title.get()


def each(work: Callable[..., T], items: Sequence[object]) -> list[T]:
    """Map over items. Progress that the work itself reports fills that item's share of the whole."""
    outer = _listener.get()
    results: list[T] = []
    with listening(lambda share: outer((len(results) + share) / len(items))):
        for item in items:
            report(0.0)
            results.append(work(item))
    return results


def part(start: float, end: float) -> AbstractContextManager[None]:
    """Progress reported inside fills this stretch of the whole."""
    outer = _listener.get()
    return listening(lambda share: outer(start + share * (end - start)))
