import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import LocalOutlierFactor

import adlab
from adlab.detectors import DETECTORS
from adlab.new_data import model, model_file

SAMPLES = Path(__file__).parents[1] / "samples"


def table(seed, rows=150):
    rng = np.random.default_rng(seed)
    odd = np.arange(rows) % 10 == 0
    flow = np.where(rng.random(rows) < 0.05, np.nan, rng.normal(5, 1, rows) + 4 * odd)
    columns = {"Flow": flow, "Heat": rng.lognormal(size=rows), "Site": rng.choice(["north", "south"], rows)}
    return pd.DataFrame(columns | {"Fault": np.where(odd, "yes", "no")})


@pytest.fixture
def saved():
    return model_file.dumps(adlab.run(table(0), detector="knn"))


def rewritten(raw, rows=None, **changes):
    old, buffer = zipfile.ZipFile(io.BytesIO(raw)), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as new:
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | changes))
        new.writestr("rows.f64", rows or old.read("rows.f64"))
    return buffer.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("entry", list(DETECTORS), ids=DETECTORS.keys())
def test_without_the_training_file_it_scores_as_the_fit_did(entry, tmp_path):
    if not entry.available:
        pytest.skip("needs torch")
    train, new = tmp_path / "march.csv", tmp_path / "april.csv"
    labels = {"label": lambda rows: (rows.index % 5 == 0).astype(int)} if entry.supervised else {}
    march, april = table(0).assign(**labels), table(1)
    if entry.needs_series:
        march["Time"] = pd.date_range("2024-03-01", periods=len(march), freq="h")
        april["Time"] = pd.date_range(march["Time"].iloc[-1], periods=len(april) + 1, freq="h")[1:]
    march.to_csv(train, index=False)
    april.to_csv(new, index=False)
    result = adlab.run(train, detector=f"{entry.key}:epochs=2" if entry.neural else entry.key)
    applied = adlab.scored_rows(result, new)
    adlab.save_model(result, tmp_path / "pumps.adlab")
    train.unlink()
    scored = adlab.score(tmp_path / "pumps.adlab", new)
    pd.testing.assert_frame_equal(scored, applied, check_exact=True)
    assert not any("no longer" in note for note in scored.attrs["notes"])


@pytest.mark.lowest
def test_version_1_still_scores_the_same():
    loaded = model.loads((SAMPLES / "model-1.adlab").read_bytes())
    assert not loaded.warnings
    expected = adlab.run(SAMPLES / "pumps.csv", preset="recommended", detector="knn")
    scored = adlab.score(SAMPLES / "model-1.adlab", SAMPLES / "pumps.csv")
    np.testing.assert_allclose(scored["anomaly_score"], expected.scores)
    assert list(scored["flagged"]) == list(expected.flagged)


def test_it_warns_when_the_check_rows_score_otherwise(saved):
    (warning,) = model.loads(rewritten(saved, check_scores={0: 123.0}, libraries={"numpy": "0.1"})).warnings
    assert "no longer gives the scores" in warning and "numpy was 0.1" in warning


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda raw: raw[:-40], "not a whole model file"),
        (lambda raw: pickle.dumps([1]), "not a whole model file"),
        (lambda raw: rewritten(raw, rows=b"12345678"), "not a whole model file"),
        (lambda raw: rewritten(raw, check_scores={10**6: 1.0}), "not a whole model file"),
        (lambda raw: rewritten(raw, version=99), "Update adlab"),
        (lambda raw: rewritten(raw, title="x" * (model_file.MAX_DESCRIPTION_BYTES + 1)), "unpacks to more"),
    ],
)
def test_a_damaged_or_oversized_file_is_refused(saved, damage, message):
    with pytest.raises(adlab.AdlabError, match=message):
        model.loads(damage(saved))


def test_any_changed_byte_is_refused_or_harmless(saved):
    rng, scores = np.random.default_rng(0), model.loads(saved).result.scores
    for position in rng.choice(len(saved), 100):
        raw = bytearray(saved)
        raw[position] ^= 0xFF
        try:
            assert np.array_equal(model.loads(bytes(raw)).result.scores, scores)
        except adlab.AdlabError:
            continue


def test_a_detector_of_ones_own_is_refused():
    with pytest.raises(adlab.AdlabError, match="of your own"):
        model_file.dumps(adlab.run(table(0), detector=LocalOutlierFactor(novelty=True)))


def test_the_sample_of_version_2_knows_both_kinds_of_label_value():
    figures = model.loads((Path(__file__).parents[1] / "samples" / "model-2.adlab").read_bytes()).figures
    assert (figures.label, figures.anomalies, figures.normals) == ("Fault", ("yes",), ("no",))
