"""adlab check-lessons, and adlab exercises."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from adlab.core.errors import AdlabError
from adlab.core.wording import count


def check_lessons(
    folder: Annotated[Path, Argument(exists=True, help="A folder of lessons, or one file.")],
    seeds: Annotated[int, Option(min=0, max=100, help="Also try this many seeds, as students get in homework.")] = 0,
) -> None:
    """Runs every step of your lessons, and lists each mistake by file and field."""
    from adlab.teaching.lessons.checking import mistakes_in
    from adlab.teaching.lessons.files import files_in

    paths = files_in(folder) if folder.is_dir() else [folder]
    if not paths:
        raise AdlabError(f"{folder} holds no lesson. The name of a lesson's file ends in .toml.")
    mistakes = [mistake for path in paths for mistake in mistakes_in(path, seeds)]
    if mistakes:
        print(*mistakes, sep="\n")
        raise AdlabError(f"Found {count(len(mistakes), 'mistake')}.")
    print(f"Found no mistake in {count(len(paths), 'lesson')}.")


def exercises(
    folder: Annotated[Path, Argument(file_okay=False, help="Where to write. It is made if it is missing.")],
    solutions: Annotated[bool, Option("--solutions", help="Also write the worked solutions.")] = False,
) -> None:
    """Writes three starter notebooks. It never overwrites a file."""
    from adlab.teaching.exercises import write_exercises

    for path, is_new in write_exercises(folder, solutions).items():
        print(f"Wrote {path}." if is_new else f"{path} is there already, and was left as it is.")
