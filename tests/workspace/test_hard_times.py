"""A full disk, a backup that reads the database, an old SQLite and stray files."""

import ast
import re
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import adlab
from adlab import AdlabError
from adlab.sharing import link
from adlab.workspace import Host, database
from adlab.workspace.storage import Storage
from tests.workspace.test_keeping import SECRET, fill, traces

pytestmark = pytest.mark.lowest
PACKAGE = Path(adlab.__file__).parent


@contextmanager
def full_disk():
    """The system refuses every write to a file."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def backup_of(home):
    with closing(sqlite3.connect(home / "workspace.sqlite")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM files").fetchall()
        yield


def test_on_a_full_disk_the_visitor_works_on_and_is_told(tmp_path):
    host = Host(tmp_path, 7)
    digest = fill(mine := host.workspace("mine"))
    host.database.rows("UPDATE visitors SET used = used - 100")
    with full_disk():
        mine.note_use(digest)
        mine.keep_experiment("wine", link.from_query({}))
        mine.set_marks("wine", "", {1: "normal"})
        with pytest.raises(AdlabError, match="disk is full"):
            mine.set_comments(digest, "", {4: "would be lost"})
        assert "nothing new can be kept" in mine.disk_warning and mine.file_bytes(digest) == SECRET.encode()
    mine.note_use()
    assert not mine.disk_warning


@pytest.mark.parametrize("everything", [False, True])
def test_a_removal_on_a_full_disk_is_finished_when_there_is_room(tmp_path, everything):
    host = Host(tmp_path, 7)
    digest = fill(mine := host.workspace("mine"))
    with full_disk():
        mine.remove_all() if everything else mine.remove_file(digest)
        assert not mine.files() and not traces(tmp_path / "files", SECRET) and "disk is full" in mine.removal_note
    host.finish_removals()
    assert not traces(tmp_path, digest) and not mine.removal_note
    assert mine.get("answer") == (None if everything else SECRET)


def test_a_late_removal_spares_what_was_added_after_it(tmp_path):
    host = Host(tmp_path, 7)
    digest = fill(mine := host.workspace("mine"))
    with full_disk():
        mine.remove_all()
    mine.add_file(SECRET.encode(), "again.csv")
    host.finish_removals()
    assert [file.name for file in mine.files()] == ["again.csv"] and not mine.marks(digest, SECRET)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_removal_does_not_wait_for_a_backup_and_is_finished_after_it(tmp_path, restarts):
    host = Host(tmp_path, 7)
    fill(mine := host.workspace("mine"))
    statements = []
    host.database._connection.set_trace_callback(statements.append)
    with backup_of(tmp_path):
        mine.remove_all()
        assert statements[statements.index("PRAGMA wal_checkpoint(TRUNCATE)") - 1] == "PRAGMA busy_timeout = 0"
        host.workspace("theirs").put("answer", 1)
        host.finish_removals()
        assert "backup" in mine.removal_note and traces(tmp_path, SECRET) and not mine.files()
    Host(tmp_path, 7).remove_expired() if restarts else host.finish_removals()
    assert not traces(tmp_path, SECRET, mine.id) and host.database.value("PRAGMA busy_timeout") > 0


def test_a_failed_sweep_is_logged(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(Storage, "remove_strays", lambda storage: storage.database.rows("NO SQL"))
    Host(tmp_path, 7).remove_expired()
    assert "Expired data could not be removed" in caplog.text and "syntax error" in caplog.text


def test_stray_files_among_the_migrations_are_ignored(tmp_path, monkeypatch):
    expected = database.migrations()
    folder = shutil.copytree(PACKAGE / "workspace" / "migrations", tmp_path / "migrations")
    assert len(expected) == len(list(folder.glob("[0-9]*.sql")))
    for name in (".DS_Store", "._1-challenge.sql", "2-visitors.sql~", "2-visitors 2.sql", "Thumbs.db"):
        (folder / name).write_bytes(b"\xff")
    monkeypatch.setattr(database, "files", lambda package: tmp_path)
    assert database.migrations() == expected


def test_no_query_has_syntax_that_came_after_sqlite_3_34():
    newer = r"RETURNING|ON CONFLICT\s+DO UPDATE|DROP COLUMN|STRICT|MATERIALIZED|(RIGHT|FULL)( OUTER)? JOIN"
    texts = database.migrations()
    for path in [*PACKAGE.glob("workspace/*.py"), *PACKAGE.glob("teaching/**/*.py")]:
        texts += [str(node.value) for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)]
    assert not [text for text in texts if re.search(rf"{newer}|DISTINCT FROM|->>|unixepoch", text)]
