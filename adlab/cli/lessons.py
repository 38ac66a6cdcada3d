"""adlab check-lessons."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from adlab.core.errors import AdlabError
from adlab.core.wording import count


def check_lessons(folder: Annotated[Path, Argument(exists=True, help="A folder of lessons, or one file.")]) -> None:
    """Runs every step of your lessons, and lists each mistake by file and field."""
    from adlab.teaching.lessons.checking import mistakes_in

    paths = sorted(folder.glob("*.toml")) if folder.is_dir() else [folder]
    if not paths:
        raise AdlabError(f"{folder} holds no lesson. The name of a lesson's file ends in .toml.")
    mistakes = [mistake for path in paths for mistake in mistakes_in(path)]
    if mistakes:
        print(*mistakes, sep="\n")
        raise AdlabError(f"Found {count(len(mistakes), 'mistake')}.")
    print(f"Found no mistake in {count(len(paths), 'lesson')}.")
