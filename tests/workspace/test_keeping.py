import errno
from pathlib import Path

import pytest

from adlab import AdlabError
from adlab.sharing import link
from adlab.workspace import Database, Host, Workspace
from adlab.workspace.files import FilesOnDisk
from adlab.workspace.storage import DAY, Storage
from adlab.workspace.workspace import MOST_FILES

SECRET = "patient-4711"


def fill(workspace):
    digest = workspace.add_file(SECRET.encode(), f"{SECRET}.csv")
    workspace.keep_experiment(digest, link.from_query({}))
    workspace.set_marks(digest, SECRET, {3: "anomaly"})
    workspace.set_used_marks(digest, SECRET, {3: "anomaly"})
    workspace.set_comments(digest, "", {3: SECRET})
    workspace.put("answer", "replaced " + SECRET * 2000)
    workspace.put("answer", SECRET)
    return digest


def traces(home, *texts):
    found = {path: bytes(path) + (path.read_bytes() if path.is_file() else b"") for path in home.rglob("*")}
    return [path.name for path, raw in found.items() if any(text.encode() in raw for text in texts)]


def storage_in(home, **options):
    return Storage(Database(home / "workspace.sqlite"), FilesOnDisk(home / "files"), 7 * DAY, **options)


def test_another_copy_sees_it_all_and_another_visitor_nothing(tmp_path):
    first, second = Host(tmp_path, 7), Host(tmp_path, 7)
    digest = fill(first.workspace("my cookie"))
    mine, theirs = second.workspace("my cookie"), second.workspace("their cookie")
    theirs.remove_file(digest)
    theirs.remove_all()
    assert mine.file_bytes(digest) == SECRET.encode() and mine.get("answer") == SECRET
    assert mine.marks(digest, SECRET) == {3: "anomaly"} and mine.last_experiment(digest) == link.from_query({})
    assert not (
        theirs.files() or theirs.marks(digest, SECRET) or theirs.last_experiment(digest) or theirs.get("answer")
    )
    with pytest.raises(AdlabError, match="no longer"):
        theirs.file_bytes(digest)
    assert not traces(tmp_path, "my cookie")


def test_only_the_servers_user_can_read_it(tmp_path):
    host = Host(tmp_path / "home", 7)
    fill(host.workspace("mine"))
    modes = [(path.is_dir(), path.stat().st_mode & 0o777) for path in tmp_path.rglob("*")]
    assert sorted(modes) == [(False, 0o600)] * 4 + [(True, 0o700)] * 3


def test_removing_my_data_leaves_no_trace_and_spares_the_same_file_of_another(tmp_path):
    host, other_copy = Host(tmp_path, 7), Host(tmp_path, 7)
    mine, theirs = host.workspace("mine"), other_copy.workspace("theirs")
    digest, shared = fill(mine), mine.add_file(b"common", "a.csv")
    theirs.add_file(b"common", "a.csv")
    (tmp_path / "files" / mine.id / "partial").write_text(SECRET)  # as a kill during an upload leaves it
    assert "workspace.sqlite-wal" in traces(tmp_path, SECRET)
    mine.remove_all()
    assert not traces(tmp_path, SECRET, digest, mine.id) and theirs.file_bytes(shared) == b"common"


def test_the_period_runs_from_the_last_use_of_each_file(tmp_path):
    now = [0]
    storage = storage_in(tmp_path, clock=lambda: now[0] * DAY)
    workspace = Workspace(storage, "mine")
    used, unused = fill(workspace), workspace.add_file(b"forgotten", "forgotten.csv")
    now[0] = 6
    workspace.note_use(used)
    now[0] = 8
    assert not workspace.has_file(unused)
    storage.remove_expired()
    assert not traces(tmp_path, "forgotten", unused) and workspace.file_bytes(used) and workspace.get("answer")
    now[0] = 13.1
    storage.remove_expired()
    assert not traces(tmp_path, SECRET, used, workspace.id)


def test_a_refused_upload_touches_nobody(tmp_path):
    storage = storage_in(tmp_path, server_bytes=100, visitor_bytes=60)
    mine, theirs = Workspace(storage, "mine"), Workspace(storage, "theirs")
    digest = theirs.add_file(b"t" * 60, "a.csv")
    for size, message in [(61, "You can keep"), (41, "no room")]:
        with pytest.raises(AdlabError, match=message):
            mine.add_file(b"m" * size, "b.csv")
    assert theirs.file_bytes(digest) == b"t" * 60 and not traces(tmp_path, mine.id)
    assert mine.add_file(b"m" * 40, "b.csv") and theirs.add_file(b"t" * 60, "again.csv") == digest


def test_the_number_of_files_is_bounded():
    workspace = Workspace(Storage(), "mine")
    for number in range(MOST_FILES):
        workspace.add_file(bytes([number]), "a.csv")
    with pytest.raises(AdlabError, match="You can keep 50 files"):
        workspace.add_file(b"more", "a.csv")


def test_a_full_disk_keeps_nothing_of_the_upload(tmp_path, monkeypatch):
    def full(path, raw):
        raise OSError(errno.ENOSPC, "No space left on device")

    storage = storage_in(tmp_path)
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(AdlabError, match="No space"):
        fill(Workspace(storage, "mine"))
    assert not Workspace(storage, "mine").files() and not storage.files.names()


@pytest.mark.parametrize(
    ("folder", "days", "has_cookie", "problem"),
    [("home", 0, True, ""), ("home", 7, False, "no cookie"), ("a file/home", 7, True, "cannot write")],
)
def test_memory_stands_in_for_the_disk_and_the_visitor_is_told(tmp_path, folder, days, has_cookie, problem):
    (tmp_path / "a file").touch()
    host = Host(tmp_path / folder, days)
    digest = fill(host.workspace("mine", has_cookie))
    workspace = host.workspace("mine", has_cookie)
    assert workspace.file_bytes(digest) and "memory only" in workspace.storage_note
    assert problem in workspace.problem and bool(problem) == bool(workspace.problem)
    assert not traces(tmp_path, SECRET, digest, workspace.id)


def test_with_no_days_my_data_from_an_earlier_start_can_still_be_removed(tmp_path):
    fill(Host(tmp_path, 7).workspace("mine"))
    Host(tmp_path, 0).workspace("mine").remove_all()
    assert not traces(tmp_path, SECRET)
