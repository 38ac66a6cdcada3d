import hashlib
import io
import multiprocessing
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import adlab
from adlab import AdlabError
from adlab.datasets import DATASETS
from adlab.experiment.value import choose
from adlab.teaching.challenge import practice
from adlab.teaching.challenge.store import Store
from adlab.teaching.course.gradebook import Gradebook
from adlab.teaching.course.record import Record
from adlab.teaching.course.store import Courses
from adlab.teaching.lessons import library
from adlab.teaching.room.store import Room
from adlab.teaching.room.work import StepWork
from adlab.teaching.student import Student
from adlab.workspace import Database, Host, database
from adlab.workspace.files import FilesOnDisk

SAMPLES = Path(__file__).parents[1] / "samples"
NEWEST = len(database.migrations())


def write(path, script):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.create_function("sha256", 1, str)  # a migration names it
        connection.executescript(script)
    return path


def old_challenge(home):
    return write(home / "challenge.sqlite", (SAMPLES / "challenge-1-two-rounds.sql").read_text())


@pytest.mark.parametrize("version", range(NEWEST + 1))
def test_every_version_arrives_at_the_same_tables(tmp_path, version):
    path = write(tmp_path / "a", "".join(database.migrations()[:version]) + f"PRAGMA user_version = {version};")
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert Database(path).rows(schema) == Database().rows(schema)
    assert Database(path).value("PRAGMA user_version") == NEWEST


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    earlier, steps = Database(tmp_path / "a"), database.migrations()
    monkeypatch.setattr(database, "migrations", lambda: [*steps, "CREATE TABLE half (a);\nNOT SQL;\n"])
    with pytest.raises(AdlabError, match="syntax error"):
        Database(tmp_path / "a")
    assert earlier.value("PRAGMA user_version") == NEWEST and not earlier.rows("PRAGMA table_info(half)")


@pytest.mark.parametrize("name", ["workspace.sqlite", "challenge.sqlite"])
@pytest.mark.parametrize("harm", ["newer", "not a database", "cut short", "overwritten"])
def test_a_database_that_cannot_be_read_is_named_and_left_alone(tmp_path, name, harm):
    path = old_challenge(tmp_path).rename(tmp_path / name)
    whole = write(path, "PRAGMA user_version = 99;" if harm == "newer" else "").read_bytes()
    harmed = {
        "not a database": b"text" * 999,
        "cut short": whole[:9000],
        "overwritten": whole[:4096].ljust(len(whole), b"x"),
    }
    path.write_bytes(raw := harmed.get(harm, whole))
    host = Host(tmp_path, 7)
    message = host.problem if name == "workspace.sqlite" else host.missing_rounds
    assert ("newer adlab" if harm == "newer" else f"{name} is damaged") in message
    workspace = host.workspace("token")
    assert workspace.file_bytes(workspace.add_file(b"rows", "a.csv")) == b"rows"
    host.remove_expired()
    assert path.read_bytes() == raw and not Store(host.database).rounds()


def test_damage_that_is_met_later_moves_visitors_to_memory(tmp_path):
    host = Host(tmp_path, 7)
    host.workspace("token").put("answer", 1)
    host.database.flush()
    path = tmp_path / "workspace.sqlite"
    path.write_bytes(raw := path.read_bytes()[:4096].ljust(path.stat().st_size, b"x"))
    host.database.rows("PRAGMA shrink_memory")
    with pytest.raises(AdlabError, match="damaged"):
        host.workspace("token").get("answer")
    host.workspace("token").put("answer", 2)
    assert "damaged" in host.workspace("token").problem and path.read_bytes() == raw


def test_the_old_challenge_is_taken_in_once_and_left_alone(tmp_path):
    before = old_challenge(tmp_path).read_bytes()
    Store(Host(tmp_path, 7).database).close(2)
    store = Store(Host(tmp_path, 7).database)
    assert [(each.id, each.closed) for each in store.rounds().values()] == [(2, True), (1, True)]
    assert len(store.entries(1)) == len(store.entries(2)) == 3
    assert (tmp_path / "challenge.sqlite").read_bytes() == before


def test_old_rounds_that_arrive_late_follow_the_new_ones(tmp_path):
    Store(Host(tmp_path, 7).database).open_round("New", choose(DATASETS, "blob"), 1)
    old_challenge(tmp_path)
    store = Store(Host(tmp_path, 7).database)
    assert [each.title for each in store.rounds().values()] == ["Open round", "Closed round", "New"]
    assert store.entries(1).empty and store.entries_left(3, "Team one", "abcd") == 1


def start_copy(home, barrier):
    barrier.wait()
    host = Host(home, 7)
    assert not host.problem and not host.missing_rounds
    host.workspace("token").add_file(multiprocessing.current_process().name.encode(), "a.csv")


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("attempt", range(3))
def test_copies_that_start_together_share_one_database(tmp_path, attempt):
    old_challenge(tmp_path)
    context = multiprocessing.get_context("fork")
    barrier = context.Barrier(4)
    copies = [context.Process(target=start_copy, args=(tmp_path, barrier), daemon=True) for _ in range(4)]
    for copy in copies:
        copy.start()
    for copy in copies:
        copy.join(60)
    host = Host(tmp_path, 7)
    assert [copy.exitcode for copy in copies] == [0] * 4
    assert len(Store(host.database).rounds()) == 2 and len(host.workspace("token").files()) == 4


def test_version_2_still_opens(tmp_path):
    write(tmp_path / "workspace.sqlite", (SAMPLES / "workspace-2.sql").read_text())
    workspace = Host(tmp_path, 100_000).workspace("sample")
    raw = (SAMPLES / "pumps.csv").read_bytes()
    FilesOnDisk(tmp_path / "files").write(workspace.id, hashlib.sha256(raw).hexdigest(), raw)
    (file,) = workspace.files()
    assert (file.name, file.size) == ("pumps.csv", (SAMPLES / "pumps.csv").stat().st_size)
    assert workspace.marks(file.digest, "") == {4: "anomaly", 2: "unsure"}
    assert workspace.last_experiment("wine").detector == adlab.run("wine", detector="knn").experiment.detector
    store = practice.PracticeStore(workspace)
    assert Student(workspace, Database()).name == "Team one"
    assert store.entries(0)[["Nickname", "Public"]].to_numpy().tolist() == [["Team one", 0.5]]


def test_version_3_still_opens(tmp_path):
    write(tmp_path / "workspace.sqlite", (SAMPLES / "workspace-3.sql").read_text())
    host = Host(tmp_path, 100_000)
    room, member = Courses(host.database).get(1), Student(host.workspace("sample"), host.database).member
    work = StepWork(host.database, room.id, room.place)
    assert room.place == ("2-gaussian", 2) and work.phase.ballot == 2
    assert work.votes_of(member) == {1: "Near the low end", 2: "At the very top"}
    assert work.attempts() == [("Team one", "1.1", True)]


@pytest.mark.parametrize("sample", ["workspace-3.sql", "workspace-3-two-rooms.sql"])
def test_version_3_keeps_every_row(tmp_path, sample):
    path = write(tmp_path / "a", (SAMPLES / sample).read_text())
    with closing(sqlite3.connect(path)) as old:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
        before = {name: old.execute(f"SELECT * FROM {name}").fetchall() for (name,) in old.execute(query).fetchall()}
    migrated = Database(path)
    moved = {"rooms": "* FROM courses", "votes": "member, lesson, step, ballot, answer FROM answers"}
    for name, rows in before.items():  # a later version may add columns at the end
        after = migrated.rows(f"SELECT {moved.get(name, f'* FROM {name}')} ORDER BY rowid")
        assert [new[: len(old)] for new, old in zip(after, rows, strict=True)] == rows
    assert not migrated.rows("PRAGMA foreign_key_check")


@pytest.fixture
def two_rooms(tmp_path):
    write(tmp_path / "workspace.sqlite", (SAMPLES / "workspace-3-two-rooms.sql").read_text())
    return Host(tmp_path, 100_000)


@pytest.mark.parametrize(("room", "other_rooms_round"), [(1, "Round 2"), (2, "Round 1")])
def test_version_3_gives_the_grades_that_its_release_gave(two_rooms, room, other_rooms_round):
    """Room 1 voted on every step of the released lessons, and some of those have other choices by now."""
    Record(two_rooms.database).complete_old_votes(library.every_step())
    now = pd.read_csv(io.StringIO(Gradebook(two_rooms.database, room).whole().to_csv(index=False)))
    then = pd.read_csv(SAMPLES / f"workspace-3-gradebook-{room}.csv")
    then = then.drop(columns=then.filter(like=other_rooms_round).columns)  # that release counted it for both rooms
    pd.testing.assert_frame_equal(now.drop(columns="Student ID"), then, check_like=True, check_dtype=False)


def test_the_room_that_was_open_keeps_its_seats_and_its_address(two_rooms):
    def student(cookie):
        return Student(two_rooms.workspace(cookie), two_rooms.database)

    assert [student(cookie).member.course for cookie in ("ada", "ben", "dee")] == [2, 1, 2]
    course = Courses(two_rooms.database).get(2)
    assert course.is_open
    work = StepWork(two_rooms.database, 2, course.place)
    assert work.threshold_of(student("ada").member) == "1.1"
    assert Store(two_rooms.database).entries_left(2, "Dee", student("dee").code) == 1
    student("new").join("", "New")
    assert student("new").member.course == 2
    Room(two_rooms.database, 2).close()
    with pytest.raises(AdlabError, match="No course has this join code"):
        student("later").join("", "Later")


def test_a_member_of_version_3_outlasts_their_workspace(two_rooms):
    two_rooms.database.rows("DELETE FROM visitors")
    two_rooms.remove_expired()
    assert Student(two_rooms.workspace("dee"), two_rooms.database).member.name == "Dee"


def test_version_4_still_opens(tmp_path):
    write(tmp_path / "workspace.sqlite", (SAMPLES / "workspace-4.sql").read_text())
    workspace = Host(tmp_path, 100_000).workspace("sample")
    assert workspace.marks("wine", "wine") == {4: "anomaly", 2: "normal", 9: "unsure"}
    assert workspace.used_marks("wine", "wine") == {4: "anomaly"}
    assert workspace.comments("wine", "wine") == {2: "A test run, says O'Neil"}


def test_version_5_still_opens_and_grades_without_its_lessons(tmp_path):
    write(tmp_path / "workspace.sqlite", (SAMPLES / "workspace-5.sql").read_text())
    host = Host(tmp_path, 100_000)
    book = Gradebook(host.database, 1)
    columns = ["Name", "Student ID", "Step 2.2: first prediction", "Step 2.2: right", "Goals met"]
    assert book.whole().loc[0, columns].tolist() == ["Team one", "s001", "Near the low end", False, 1]
    assert book.course.when(book.assignments[1].due) == "Friday 11 December 2026 at 23:59 (Europe/Berlin time)"
    in_time, late = book.homework(book.assignments[1])
    assert (in_time.status, in_time.grade_text) == ("Finished", "2.5 of 3 points")
    assert (late.status, late.grade_text) == ("Finished, late", "0 of 3 points, 1 not graded yet")
    assert in_time.due - late.due == 2 * 86400
    assert in_time.answers[3].text == "Most rows are normal.\nSo it's easy to be right."
    assert in_time.answers[3].marking == "You got 0.5 of 1 point. Give an example."
    assert book.assignments[1].lesson.title == "Quiz"
    assert Student(host.workspace("sample"), host.database).member == in_time.member
