"""The starter notebooks. Each is written from a Markdown file, whose blocks of Python become its code cells."""

import json
import re
from pathlib import Path

from adlab.core.paths import DATA

# A part to fill in stands between "# Gap: a hint" and "# End of the gap".
_GAP = re.compile(r"^( *)# Gap: (.*)\n((?:.*\n)*?) *# End of the gap\n", re.MULTILINE)
_CODE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def notebook(source: str, is_solved: bool) -> str:
    cells: list[dict[str, object]] = []
    for number, text in enumerate(_CODE.split(source)):
        if number % 2:
            code = _GAP.sub(r"\1# \2\n\3" if is_solved else r"\1# \2\n\1...\n", text).strip()
            cells.append({"cell_type": "code", "source": code, "outputs": [], "execution_count": None})
        elif text.strip():
            cells.append({"cell_type": "markdown", "source": text.strip()})
    numbered = [cell | {"id": f"cell-{number}", "metadata": {}} for number, cell in enumerate(cells)]
    return json.dumps({"cells": numbered, "metadata": _KERNEL, "nbformat": 4, "nbformat_minor": 5}, indent=1)


def write_exercises(folder: Path, with_solutions: bool) -> dict[Path, bool]:
    """Writes the notebooks, and says for each whether it was written. A file that exists is never touched."""
    folder.mkdir(parents=True, exist_ok=True)
    written = {}
    for source in sorted((DATA / "exercises").glob("*.md")):
        for is_solved in (False, True) if with_solutions else (False,):
            path = folder / f"{source.stem}{'-solution' * is_solved}.ipynb"
            written[path] = _create(path, notebook(source.read_text("utf-8"), is_solved))
    return written


def _create(path: Path, text: str) -> bool:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        return False
    return True
