"""The docs' commands and examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import adlab
from adlab.cli import app
from adlab.teaching.lessons.checking import mistakes_in

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", PROJECT / "data" / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("pumps.csv", "april.csv"):
        shutil.copy(PROJECT / "tests" / "samples" / "pumps.csv", name)
    shutil.copytree(PROJECT / "data" / "tables", "data/tables")
    adlab.load("cards").table[["Card", "Amount"]].to_csv("payments.csv", index=False)
    log = pd.DataFrame({"time": pd.date_range("2024-03-01", periods=400, freq="h"), "Flow": np.sin(np.arange(400) / 3)})
    for name in ("log.csv", "monday.csv", "tuesday.csv", "wednesday.csv"):
        log.to_csv(name, index=False)
    Path("tickets.csv").write_text("start,end\n2024-03-14 09:00,2024-03-14 15:00\n")
    text = page.read_text("utf-8")
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", text)):
        path = page.parent / (target or page.name)
        assert path.exists() and (not anchor or f"# {anchor.replace('-', ' ')}\n" in path.read_text("utf-8").lower())
    for target in re.findall(r"(?:`|^)make ([a-z-]+)", text, re.MULTILINE):
        assert f"\n{target}:" in (PROJECT / "Makefile").read_text()
    for flags in re.findall(r"make run ARGS=([-\w]+)", text):
        assert CliRunner().invoke(app, [flags, "--help"]).exit_code == 0  # an unknown flag is refused before the help
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, {"__name__": "__main__"})
        if language == "toml":
            Path("lesson.toml").write_text(code, "utf-8")
            assert mistakes_in(Path("lesson.toml")) == []
        for command in re.findall(r"^adlab (.*)", code, re.MULTILINE):
            assert CliRunner().invoke(app, shlex.split(command), catch_exceptions=False).exit_code == 0


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", (PROJECT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in (PROJECT / "docs").glob("*.md"))
