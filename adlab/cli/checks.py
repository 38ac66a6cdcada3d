"""Refuses a wrong command before any work is done."""

from pathlib import Path

from adlab.core.errors import AdlabError


def matches(given: list[str] | None) -> dict[str, str]:
    pairs = [text.partition("=") for text in given or []]
    if not all(old and new for old, _, new in pairs):
        raise AdlabError('--match takes the name in training and the new name, such as --match "temp=Temperature".')
    return {old: new for old, _, new in pairs}


def _same_file(one: Path, other: Path) -> bool:
    """Also through a symbolic link or a hard link."""
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    taken = [path.resolve() for path in inputs if path]
    for path in filter(None, outputs):
        if any(_same_file(path, other) for other in taken):
            raise AdlabError(f"Writing {path} would overwrite another file of this run. Choose another name.")
        if not path.parent.is_dir():
            raise AdlabError(f"Cannot write {path}: there is no folder {path.parent}.")
        taken.append(path.resolve())
