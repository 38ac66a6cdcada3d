import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest

import adlab
from adlab.core.errors import AdlabError
from adlab.reading.choices import Guesses, Reading
from adlab.reading.table import read
from adlab.sharing import link, saved
from adlab.sharing.script import script

SAMPLES = Path(__file__).parents[1] / "samples"
FRAUD = SAMPLES / "meaning" / "two-fraud-columns.csv"


def test_the_samples_of_version_2_open():
    experiment = saved.loads((SAMPLES / "experiment-2.json").read_bytes())
    assert link.from_query(dict(parse_qsl((SAMPLES / "link-2.txt").read_text().strip()))) == experiment
    assert experiment.file.guesses.roles == {"isFraud": "label", "isFlaggedFraud": "ignored"}
    assert experiment.file.reading == Reading() and adlab.run(FRAUD, experiment=experiment).data.anomalies == 15


def test_recorded_roles_outrank_todays_guess_in_an_experiment_and_its_script(monkeypatch, tmp_path):
    fields = json.loads((SAMPLES / "experiment-2.json").read_text())
    fields["file"]["guesses"]["roles"] = {"isFraud": "label", "amount": "ignored"}
    result = adlab.run(FRAUD, experiment=saved.loads(json.dumps(fields).encode()))
    assert list(result.data.features) == ["balance", "isFlaggedFraud"]
    monkeypatch.chdir(tmp_path)
    Path(FRAUD.name).write_bytes(FRAUD.read_bytes())
    exec(script(result.experiment), names := {})
    assert np.array_equal(names["result"].scores, result.scores)


def test_a_recorded_layout_outranks_todays_guess():
    raw = b"a;b\n1,250;2\n3,500;4\n"
    first = read(raw, "t.csv", Reading())
    again = read(raw, "t.csv", Reading(), first.source.guesses)
    assert (again.source, again.findings, again.values["a"][0]) == (first.source, first.findings, 1.25)
    other = read(raw, "t.csv", Reading(), first.source.guesses.but(decimal="."))
    assert other.values["a"][0] == 1250 and other.reading == Reading() and other.source.guesses.decimal == "."


def test_another_label_or_header_is_guessed_afresh():
    result = adlab.run(FRAUD, experiment=SAMPLES / "experiment-2.json", label="isFlaggedFraud", rule="alert-budget")
    assert result.data.labels.tolist() == pd.read_csv(FRAUD)["isFlaggedFraud"].tolist()
    assert list(result.data.features) == ["amount", "balance"]
    assert result.data.source.read_as(Reading(header=0)).guesses == Guesses()


def test_a_wide_table_has_a_short_link():
    result = adlab.run(np.random.default_rng(0).normal(size=(30, 100)))
    assert len(link.to_query(result.experiment)["file.guesses"]) < 50


def test_an_unknown_encoding_is_refused():
    with pytest.raises(AdlabError, match="not known"):
        Guesses.parse({"encoding": "hex"})
