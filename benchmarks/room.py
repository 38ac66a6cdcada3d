"""Two hundred seats follow a lecturer, who uses Chromium. Each seat does what a student's page does."""

import asyncio
import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any

import numpy as np
import psutil

from adlab.teaching.room.store import Rooms
from adlab.teaching.student import Student
from adlab.ui import cookie
from adlab.workspace import Host
from benchmarks.classroom import PAUSE, plain_room
from benchmarks.harness import ADLAB, Server, chromium, new_page, serving
from benchmarks.visitor import visiting

SEATS = 200
POLL = 0.8  # seconds, as in following.js
STEPS = [("1-accuracy", 1), ("1-accuracy", 2), ("2-gaussian", 2), ("2-gaussian", 3), ("4-fair-comparison", 2)]
SECONDS_A_STEP = 40


@dataclass
class Record:
    is_over: bool = False
    moved: dict[tuple[str, int], float] = field(default_factory=dict)
    delays: list[float] = field(default_factory=list)
    responses: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


def _seat(url: str, token: str, record: Record) -> None:
    choose, connection = random.Random(token), HTTPConnection(url.removeprefix("http://"))
    headers = {"Cookie": f"{cookie.NAME}={token}", "Content-Type": "application/json"}

    def ask(sent: dict[str, Any] | None = None) -> dict[str, Any]:
        started = time.monotonic()
        connection.request("POST" if sent else "GET", "/adlab-room", json.dumps(sent) if sent else None, headers)
        answer = json.load(connection.getresponse())
        if sent:
            record.responses.append(time.monotonic() - started)
        if "moved on" not in answer.get("problem", "moved on"):  # a release can cross the lecturer's move
            record.errors.append(answer["problem"])
        return answer

    place: list[Any] = []
    stops: list[str] = []
    next_release = 0.0
    time.sleep(choose.uniform(0, POLL))
    while not record.is_over:
        step = ask()["step"]
        next_poll = time.monotonic() + POLL
        if step and step["place"] != place:
            place, stops = step["place"], []
            record.delays.append(time.monotonic() - record.moved[place[0], place[1]])
            next_release = time.monotonic() + choose.uniform(0, PAUSE)
        if step and next_release < next_poll:
            time.sleep(max(0, next_release - time.monotonic()))
            next_release = time.monotonic() + PAUSE * choose.uniform(0.75, 1.25)
            if not step["vote"]:
                for choice in choose.sample(step["choices"], 2):  # only the first may count
                    ask({"place": place, "choice": choice})
            elif stops:
                ask({"place": place, "setting": choose.choice(stops)})
        if step and step["stage"] and not stops and (payload := ask({"place": place}).get("payload")):
            stops = json.loads(payload["fixed"])["stops"]["text"]
        time.sleep(max(0, next_poll - time.monotonic()))


async def _session(url: str, token: str, record: Record) -> None:
    async with visiting(url, page="room", token=token) as visitor:
        await visitor.run()
        record.errors += ["The page showed an error."] * visitor.errors
        while not record.is_over:
            await asyncio.sleep(1)


async def _sessions(url: str, tokens: list[str], record: Record) -> None:
    await asyncio.gather(*(_session(url, token, record) for token in tokens))


def _teach(page: Any, server: Server, rooms: Rooms, record: Record) -> None:
    for place in STEPS:
        record.moved[place] = time.monotonic()
        rooms.move_to(place)
        page.reload()
        page.wait_for_timeout(5000)
        page.get_by_role("button", name="Let them try it").click()
        page.wait_for_timeout(1000 * (SECONDS_A_STEP - 5))
        page.get_by_text(f"{SEATS} thresholds placed").wait_for()
        record.memory.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)


def room() -> Iterator[str]:
    record, tokens = Record(), [cookie.new_token() for _ in range(SEATS)]
    command = [*ADLAB, "--classroom", "--host=127.0.0.1"]
    with chromium() as browser, serving(command, ADLAB_PASSPHRASE="open") as server:
        page = new_page(browser)
        page.goto(f"{server.url}/room")
        page.get_by_label("Passphrase, from").fill("open")
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Open a room").click()
        page.get_by_text("0 students have joined").wait_for()
        host = Host(server.log.parent, 7)
        for number, token in enumerate(tokens):
            Student(host.workspace(token), host.database).join(f"Seat {number}")
        while "The lessons are ready" not in server.log.read_text():
            time.sleep(1)
        with ThreadPoolExecutor(SEATS + 1) as pool:
            work = [pool.submit(asyncio.run, _sessions(server.url, tokens, record))]
            work += [pool.submit(_seat, server.url, token, record) for token in tokens]
            try:
                page.wait_for_timeout(15_000)
                _teach(page, server, Rooms(host.database), record)
            finally:
                record.is_over = True
        record.errors += [repr(each.exception()) for each in work if each.exception()]
        votes = host.database.value("SELECT count(*) FROM votes")
    middle, high = np.quantile(record.responses, [0.5, 0.95]) * 1000
    yield f"{SEATS} seats: {len(record.errors)} errors {set(record.errors) or ''}"
    yield f"Votes counted: {votes} of {SEATS * len(STEPS)}, each of which was sent twice"
    in_time = np.sum(np.array(record.delays) <= 2) / (SEATS * len(STEPS))
    yield f"A new step was seen within two seconds by {in_time:.1%}; the slowest took {max(record.delays):.1f} s"
    yield f"Server memory after each step, MB: {', '.join(f'{size:.0f}' for size in record.memory)}"
    yield f"{len(record.responses)} votes and releases: p95 {high:.0f} ms, median {middle:.0f} ms"
    plain, figures = plain_room()
    yield f"Sixty seats, plain Streamlit: {figures}; adlab's p95 is 1/{plain / high:.0f} of that"
