"""Sixty visitors on one server."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator

import numpy as np
import psutil

from benchmarks.harness import Server, baseline, serving
from benchmarks.visitor import visiting

SEATS = 60
PAUSE = 2.0
SLOW_FIT = "dataset=shuttle&detector=dte"
DATASETS = ("wisconsin", "hypothyroid", "page-blocks", "german-credit", "wine", "digits", "annulus", "transactions")


async def _student(url: str, seat: int, seconds: float, query: str = "") -> tuple[float, list[float], int]:
    """The time to join, the time of each release, and the errors seen."""
    choose, releases = random.Random(seat), []
    async with visiting(url, query) as visitor:
        joining = await visitor.run()
        end = time.monotonic() + seconds
        await asyncio.sleep(choose.uniform(0, PAUSE))
        while time.monotonic() < end:
            releases.append(await visitor.release_slider(choose))
            await asyncio.sleep(max(0, PAUSE * choose.uniform(0.75, 1.25) - releases[-1]))
        return joining, releases, visitor.errors


async def _room(url: str, with_slow_fit: bool = False) -> tuple[float, str]:
    await _student(url, 0, 0)
    async with visiting(url, SLOW_FIT) as other:
        slow = asyncio.create_task(other.run()) if with_slow_fit else None
        students = asyncio.gather(*(_student(url, seat, 60) for seat in range(SEATS)))
        joins, releases, errors = zip(*await asyncio.wait_for(students, 600), strict=True)
        assert not (slow and slow.done()), "The slow fit must last the whole minute."
        if slow:
            slow.cancel()
    middle, high = np.quantile(times := np.concatenate(releases), [0.5, 0.95]) * 1000
    return (
        high,
        f"p95 {high:.0f} ms, median {middle:.0f} ms, {len(times)} releases, {sum(errors)} errors, "
        f"all in by {max(joins):.1f} s",
    )


def plain_room() -> tuple[float, str]:
    """The 95th percentile in milliseconds, and all the figures."""
    with serving(baseline("plain_slider")) as server:
        return asyncio.run(_room(server.url))


def classroom() -> Iterator[str]:
    plain, figures = plain_room()
    yield f"Sixty seats, plain Streamlit: {figures}"
    for title, with_slow_fit in (("adlab", False), ("adlab while DTE trains", True)):
        with serving() as server:
            ours, figures = asyncio.run(_room(server.url, with_slow_fit))
        yield f"Sixty seats, {title}: {figures}; 1/{plain / ours:.0f} of plain"


async def _ten_minutes(server: Server, note: Callable[[float], None]) -> int:
    """Every 20 seconds or so, each seat reloads on another dataset and seed, so that most fits are new."""
    end = time.monotonic() + 600

    async def seat(number: int) -> int:
        choose, errors = random.Random(number), 0
        while time.monotonic() < end:
            query = f"dataset={choose.choice(DATASETS)}&seed={choose.randrange(1000)}"
            errors += (await _student(server.url, number, choose.uniform(10, 30), query))[2]
        return errors

    seats = asyncio.gather(*map(seat, range(SEATS)))
    for _ in range(10):
        await asyncio.sleep(60)
        note(psutil.Process(server.process.pid).memory_info().rss / 2**20)
    return sum(await seats)


def memory() -> Iterator[str]:
    sizes: list[float] = []
    with serving() as server:
        errors = asyncio.run(_ten_minutes(server, sizes.append))
    yield f"Server memory at each minute, MB: {', '.join(f'{size:.0f}' for size in sizes)}; {errors} errors"
