"""Five hundred seats in two courses follow two lecturers in Chromium. A seat does what a student's page does."""

import asyncio
import json
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any

import numpy as np
import psutil

from adlab import live
from adlab.teaching.course.record import Record
from adlab.teaching.course.store import Courses, Place
from adlab.teaching.room.store import Room
from adlab.teaching.student import Student
from adlab.ui import cookie
from adlab.workspace import Database, Host
from benchmarks.classroom import PAUSE
from benchmarks.harness import ADLAB, Server, chromium, new_page, serving
from benchmarks.visitor import visiting

SEATS = 500
COURSES = ["Section A", "Section B"]
POLL = int(re.findall(r"POLL_MS = (\d+)", live.asset("following.js"))[0]) / 1000
STEPS = [("1-accuracy", 1), ("1-accuracy", 2), ("2-gaussian", 2), ("2-gaussian", 3), ("4-fair-comparison", 2)]
SECONDS_A_STEP = 40


@dataclass
class Log:
    is_over: bool = False
    seated: int = 0
    moved: float = 0  # when the lecturers last moved their rooms
    first_votes: list[tuple[str, Place, str]] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    responses: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


def _seat(url: str, token: str, log: Log) -> None:
    choose, connection = random.Random(token), HTTPConnection(url.removeprefix("http://"))
    headers = {"Cookie": f"{cookie.NAME}={token}", "Content-Type": "application/json"}

    def ask(sent: dict[str, Any] | None = None) -> dict[str, Any]:
        started = time.monotonic()
        connection.request("POST" if sent else "GET", "/adlab-room", json.dumps(sent) if sent else None, headers)
        answer = json.load(connection.getresponse())
        if sent:
            log.responses.append(time.monotonic() - started)
        if "moved on" not in answer.get("problem", "moved on"):  # a release can cross the lecturer's move
            log.errors.append(answer["problem"])
        return answer

    place: list[Any] = []
    stops: list[str] = []
    next_release = 0.0
    time.sleep(choose.uniform(0, POLL))
    while not log.is_over:
        state = ask()
        step = state["step"]
        next_poll = time.monotonic() + POLL
        if step and step["place"] != place:
            place, stops = step["place"], []
            log.delays.append(time.monotonic() - log.moved)
            next_release = time.monotonic() + choose.uniform(0, PAUSE)
        if step and next_release < next_poll:
            time.sleep(max(0, next_release - time.monotonic()))
            next_release = time.monotonic() + PAUSE * choose.uniform(0.75, 1.25)
            if not step["vote"]:
                choices = choose.sample(step["choices"], 2)  # only the first may count
                log.first_votes.append((state["name"], (place[0], place[1]), choices[0]))
                for choice in choices:
                    ask({"place": place, "choice": choice})
            elif stops:
                ask({"place": place, "setting": choose.choice(stops)})
        if step and step["stage"] and not stops and (payload := ask({"place": place}).get("payload")):
            stops = json.loads(payload["fixed"])["stops"]["text"]
        time.sleep(max(0, next_poll - time.monotonic()))


async def _session(url: str, token: str, log: Log) -> None:
    async with visiting(url, page="class", token=token) as visitor:
        await visitor.run()
        log.errors += ["The page showed an error."] * visitor.errors
        log.seated += 1
        while not log.is_over:
            await asyncio.sleep(1)


async def _sessions(url: str, tokens: list[str], log: Log) -> None:
    await asyncio.gather(*(_session(url, token, log) for token in tokens))


def _lecturer(browser: Any, server: Server, course: int) -> Any:
    page = new_page(browser)
    page.goto(f"{server.url}/class?course={course}&show-lecturer=1")
    page.get_by_label("Passphrase, from").fill("open")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Open the room").click()
    page.get_by_role("button", name="Close the room").wait_for()
    return page


def _teach(lecturers: dict[int, Any], server: Server, database: Database, log: Log) -> None:
    """The rooms move at the same moment, which is the hardest case, and are never on the same step."""
    for turn in range(len(STEPS)):
        log.moved = time.monotonic()
        for ahead, course in enumerate(lecturers):
            Room(database, course).move_to(STEPS[(turn + ahead) % len(STEPS)])
        for page in lecturers.values():
            page.reload()
        time.sleep(5)
        for page in lecturers.values():
            page.get_by_role("button", name="Let them try it").click()
        time.sleep(SECONDS_A_STEP - 5)
        for page in lecturers.values():
            page.get_by_text(f"{SEATS // len(COURSES)} thresholds placed").wait_for()
        log.memory.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)


def _counted_votes(database: Database) -> list[tuple[str, Place, str]]:
    courses = Courses(database)
    names = {member.id: member.name for course in courses.all() for member in courses.members(course)}
    answers = (answer for course in courses.all() for answer in Record(database).answers(course))
    return [(names[answer.member], answer.place, answer.text) for answer in answers if answer.counts]


def room() -> Iterator[str]:
    log, tokens = Log(), [cookie.new_token() for _ in range(SEATS)]
    command = [*ADLAB, "--classroom", "--host=127.0.0.1"]
    with chromium() as browser, serving(command, ADLAB_PASSPHRASE="open") as server:
        host = Host(server.log.parent, 7)
        courses = [Courses(host.database).get(Courses(host.database).create(name)) for name in COURSES]
        for number, token in enumerate(tokens):
            Student(host.workspace(token), host.database).join(courses[number % len(courses)].code, f"Seat {number}")
        lecturers = {course.id: _lecturer(browser, server, course.id) for course in courses}
        while "The lessons are ready" not in server.log.read_text():
            time.sleep(1)
        with ThreadPoolExecutor(SEATS + 1) as pool:
            work = [pool.submit(asyncio.run, _sessions(server.url, tokens, log))]
            work += [pool.submit(_seat, server.url, token, log) for token in tokens]
            try:
                started = time.monotonic()
                while log.seated < SEATS and not work[0].done():
                    time.sleep(0.2)
                seating = time.monotonic() - started
                _teach(lecturers, server, host.database, log)
                tracebacks = server.log.read_text().count("Traceback")
            finally:
                log.is_over = True
        log.errors += [repr(each.exception()) for each in work if each.exception()]
        votes = _counted_votes(host.database)
    middle, high = np.quantile(log.responses, [0.5, 0.95]) * 1000
    yield f"{SEATS} seats in {len(COURSES)} courses: {len(log.errors)} errors {set(log.errors) or ''}"
    yield f"Tracebacks in the server's log: {tracebacks}"
    yield f"All pages, opened at the same moment, were drawn within {seating:.0f} s"
    same = "are" if sorted(votes) == sorted(log.first_votes) else "ARE NOT"
    yield f"Votes counted: {len(votes)} of {SEATS * len(STEPS)}, each sent twice. They {same} the seats' first choices"
    in_time = np.sum(np.array(log.delays) <= 2) / (SEATS * len(STEPS))
    yield f"A new step was seen within two seconds by {in_time:.1%}; the slowest took {max(log.delays):.1f} s"
    yield f"Server memory after each step, MB: {', '.join(f'{size:.0f}' for size in log.memory)}"
    yield f"{len(log.responses)} votes and releases: p95 {high:.0f} ms, median {middle:.0f} ms"
