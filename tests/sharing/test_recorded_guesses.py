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


@pytest.mark.parametrize("version", [1, 2])
def test_an_experiment_keeps_the_label_and_the_id_that_are_no_longer_guessed(version, tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "loans.csv"
    risk = np.repeat([1, 2], [160, 40])
    pd.DataFrame({"amount": rng.normal(3 * risk), "UDI": rng.integers(0, 9999, 200), "Risk": risk}).to_csv(
        path, index=False
    )
    then = adlab.run(path, preset="recommended", roles={"UDI": "id", "Risk": "label"})
    fields = json.loads((SAMPLES / "experiment-1-own-file.json").read_text()) | {"version": version}
    fields |= then.experiment.model_dump(mode="json", include={"split", "steps", "detector", "rule"})
    fields["file"] = {"name": path.name, "digest": then.experiment.file.digest}
    if version == 2:
        fields["file"]["guesses"] = {"roles": {"UDI": "id", "Risk": "label"}, "anomalies": ["2"]}
    opened = saved.loads(json.dumps(fields).encode())
    for experiment in (opened, link.from_query(link.to_query(opened)), saved.loads(saved.dumps(opened).encode())):
        now = adlab.run(path, experiment=experiment)
        assert np.array_equal(now.scores, then.scores) and now.test == then.test
    assert list(adlab.load(path).features) == ["amount", "UDI", "Risk"]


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
