"""An uploaded lesson brings its own tables, and can name no file on the server."""

from pathlib import Path

import pytest
import tomli_w

from adlab.core.errors import AdlabError
from adlab.teaching.lessons.checking import mistakes_in
from adlab.teaching.lessons.files import lesson_from
from adlab.teaching.lessons.uploads import examined

SAMPLES = Path(__file__).parents[1] / "samples"
PUMPS = (SAMPLES / "pumps.csv").read_bytes()
LESSON = (SAMPLES / "lesson-2.toml").read_bytes()


def lesson(table, experiment=None):
    step = {"kind": "slide", "title": "One", "text": "{{rows}} rows", "experiment": experiment or {"table": "own"}}
    return tomli_w.dumps({"version": 2, "title": "Mine", "tables": {"own": table}, "steps": [step]})


@pytest.fixture
def on_the_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "private.csv").write_bytes(PUMPS)
    return path


def test_what_is_stored_needs_no_other_file():
    upload = examined({"Week 1.toml": b"\xef\xbb\xbf" + LESSON, "pumps.csv": PUMPS})
    assert (upload.key, upload.mistakes) == ("Week-1", [])
    assert len(lesson_from("stored", upload.source).steps[0].data) == len(PUMPS.splitlines()) - 1


def test_rows_can_stand_in_the_lesson_with_a_label_of_ones_own():
    rows = "Heat,State\n" + "".join(f"{row / 7},{['fine', 'worn', 'new'][row % 3]}\n" for row in range(60))
    upload = examined({"a.toml": lesson({"csv": rows, "label": "State", "anomalies": ["worn"]}).encode()})
    assert upload.mistakes == []
    assert lesson_from("a", upload.source).steps[0].data.labels.tolist() == [0, 1, 0] * 20


@pytest.mark.parametrize("name", ["private.csv", "./private.csv", "../{folder}/private.csv", "{path}", "file://{path}"])
def test_a_table_cannot_name_a_file_on_the_server(on_the_server, name):
    text = lesson({"file": name.format(path=on_the_server, folder=on_the_server.parent.name)})
    upload = examined({"a.toml": text.encode()})
    assert upload.source is None and upload.mistakes[0].startswith("a.toml, tables own file:")
    with pytest.raises(AdlabError, match="a file that comes with the lesson"):
        lesson_from("a.toml", text)


@pytest.mark.parametrize("field", ["dataset", "file", "table", "detector"])
def test_nor_can_an_experiment(on_the_server, field):
    upload = examined({"a.toml": lesson({"csv": PUMPS.decode()}, {field: str(on_the_server)}).encode()})
    assert upload.source is None and upload.mistakes[0].startswith("a.toml, steps 1 experiment")


def test_rows_that_look_like_a_path_are_not_opened(on_the_server):
    assert examined({"a.toml": lesson({"csv": str(on_the_server)}).encode()}).source is None


def test_a_lesson_in_a_folder_follows_no_link(on_the_server):
    (folder := on_the_server.parent / "lessons").mkdir()
    (folder / "link.csv").symlink_to(on_the_server)
    (folder / "a.toml").write_text(lesson({"file": "link.csv"}))
    assert "did not come with the lesson" in mistakes_in(folder / "a.toml")[0]


@pytest.mark.parametrize(
    ("text", "table", "message"),
    [
        (b"\xff\xfe\x00", PUMPS, "cannot be read as TOML"),
        (b"a = " + b"[" * 5000, PUMPS, "cannot be read as TOML"),
        (b"#" * 3_000_001, PUMPS, "larger than 3 MB"),
        (b"", PUMPS, "needs at least one"),
        (b"version = [2]", PUMPS, "version:"),
        (b'title = "A"\nsteps = [1]', PUMPS, "Begin each step"),
        (LESSON, b"1\n" * 500_001, "larger than 1 MB"),
        (LESSON, b"", "tables pumps"),
        (LESSON, bytes(range(256)), "tables pumps"),
        (LESSON.replace(b'"Fault"', b'"Broken"'), PUMPS, "Broken"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_upload_is_explained_and_not_kept(text, table, message):
    upload = examined({"a.toml": text, "pumps.csv": table})
    assert upload.source is None and message in upload.mistakes[0]


@pytest.mark.parametrize("names", [["pumps.csv"], ["a.toml", "b.toml"]])
def test_an_upload_holds_one_lesson(names):
    with pytest.raises(AdlabError, match="Choose one lesson"):
        examined(dict.fromkeys(names, LESSON))
