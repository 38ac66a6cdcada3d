import json

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from typer.testing import CliRunner

from adlab.cli import app

HINTS = {
    "1-gaussian": "Gaussian.density returned nothing. Fill in the method",
    "2-isolation-forest": "Tree.depth returned nothing. Fill in the method",
    "3-annulus": "Gaussian.density returned nothing. Fill in the method",
}


def write(folder, *flags):
    return CliRunner().invoke(app, ["exercises", str(folder), *flags], catch_exceptions=False).output


def run(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}}).execute()


def test_the_starters_hold_no_solution_and_are_never_overwritten(tmp_path):
    write(tmp_path)
    assert sorted(path.stem for path in tmp_path.iterdir()) == list(HINTS)
    assert "np.exp" not in json.dumps(json.loads((tmp_path / "1-gaussian.ipynb").read_text()))
    (tmp_path / "1-gaussian.ipynb").write_text("my work")
    assert "left as it is" in write(tmp_path, "--solutions")
    assert (tmp_path / "1-gaussian.ipynb").read_text() == "my work"


@pytest.mark.slow
@pytest.mark.parametrize("name", HINTS)
def test_the_solution_runs_to_the_end_and_the_starter_stops_with_a_hint(tmp_path, name):
    write(tmp_path, "--solutions")
    with pytest.raises(CellExecutionError) as stop:
        run(tmp_path / f"{name}.ipynb")
    assert HINTS[name] in stop.value.evalue
    run(tmp_path / f"{name}-solution.ipynb")
    assert pd.read_csv(tmp_path / f"{name}-scores.csv")["flagged"].any()
