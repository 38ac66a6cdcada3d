import gzip
import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

import adlab
from adlab.core.errors import AdlabError
from adlab.reading import limits
from adlab.sharing.link import from_query, to_query
from adlab.sharing.script import script


def pump_run(seed, rows=300, fault=slice(150, 240)):
    rng, steps = np.random.default_rng(seed), np.arange(rows)
    run = pd.DataFrame({"time": pd.date_range(f"2024-03-{seed + 13}", periods=rows, freq="s")})
    run["Flow"] = (30 + np.sin(steps / 3) + rng.normal(0, 0.1, rows)).round(3)
    run["anomaly"] = np.isin(steps, steps[fault]).astype(int)
    run["Flow"] -= 8 * run["anomaly"]
    return run


@pytest.fixture
def files(tmp_path):
    """Three layouts: plain, packed with semicolons, and with the columns in another order."""
    paths = [tmp_path / name for name in ("a.csv", "b.csv.gz", "c.csv")]
    pump_run(0).to_csv(paths[0], index=False)
    pump_run(1).to_csv(paths[1], index=False, sep=";")
    pump_run(2).iloc[:, ::-1].to_csv(paths[2], index=False)
    return paths


def zipped(path, members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    path.write_bytes(buffer.getvalue())
    return path


def test_the_files_are_stacked_in_the_same_way_whatever_their_order(files):
    data, turned = adlab.load(files), adlab.load(files[::-1])
    assert data.source == turned.source
    assert data.features["Flow"].tolist() == pd.concat(map(pump_run, range(3)))["Flow"].tolist()
    assert data.runs.tolist() == np.repeat(["a.csv", "b.csv.gz", "c.csv"], 300).tolist()


def test_a_zip_gives_the_same_runs_and_a_zip_of_one_table_gives_none(files, tmp_path):
    extras = {"README.txt": "x\n1\n", "__MACOSX/._a.csv": "x\n1\n"}
    data = adlab.load(zipped(tmp_path / "all.zip", {f"pump/{path.name}": path.read_bytes() for path in files} | extras))
    assert data.runs.equals(adlab.load(files).runs)
    assert adlab.load(zipped(tmp_path / "one.zip", {"a.csv": files[0].read_bytes()} | extras)).runs is None


def test_files_of_the_same_name_are_told_apart_by_their_folders(tmp_path):
    for seed, folder in enumerate(("x", "y")):
        (tmp_path / folder).mkdir()
        pump_run(seed).to_csv(tmp_path / folder / "0.csv", index=False)
    assert list(adlab.load(list(tmp_path.glob("*/0.csv"))).runs.unique()) == ["x/0.csv", "y/0.csv"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pump_run(3).rename(columns={"Flow": "Heat"}).to_csv(index=False), "d.csv lacks Flow, and also has Heat"),
        (pump_run(3).to_csv(index=False, sep=";", decimal=","), "d.csv has a decimal comma"),
        ("", "d.csv: The file is empty"),
    ],
    ids=["columns", "decimal", "empty"],
)
def test_a_file_that_does_not_fit_is_named(files, tmp_path, text, message):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(AdlabError, match=message):
        adlab.load([*files, tmp_path / "d.csv"])


def test_a_run_may_lack_the_label_and_may_be_of_another_format(files, tmp_path):
    pump_run(3).drop(columns="anomaly").to_parquet(tmp_path / "d.parquet")
    data = adlab.load([*files, tmp_path / "d.parquet"])
    assert (len(data), data.labelled, data.moments.iloc[-1]) == (1200, 900, pump_run(3)["time"].iloc[-1])


def test_the_limit_on_unpacking_holds_for_all_files_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 5000)
    packed = gzip.compress(b"x\n" + b"1\n" * 2000)
    with pytest.raises(AdlabError, match="unpacks to more"):
        adlab.load(zipped(tmp_path / "all.zip", {"a.csv.gz": packed, "b.csv.gz": packed}))


def test_a_clock_that_starts_again_with_each_run_is_still_the_time(tmp_path):
    for seed in range(2):
        pump_run(seed).assign(time=np.arange(300) / 2).to_csv(tmp_path / f"{seed}.csv", index=False)
    data = adlab.load(list(tmp_path.iterdir()))
    assert data.is_series
    assert list(data.features) == ["Flow"]


def test_the_early_part_of_each_run_trains_and_each_run_has_its_figures(files):
    result = adlab.run(files)
    assert result.fit.split.train.tolist() == [300 * run + row for run in range(3) for row in range(90)]
    lines = result.summary()["runs"]
    assert [line["judged_on"] for line in lines] == ["validation", "test", "validation"]
    for run, line in enumerate(lines):
        rest = slice(300 * run + 90, 300 * run + 300)
        assert line["precision"] == pytest.approx(precision_score(result.data.labels[rest], result.flagged[rest]))
        assert line["recall"] == pytest.approx(recall_score(result.data.labels[rest], result.flagged[rest]))
    assert adlab.scored_rows(result)["run"].equals(result.data.runs)
    assert "b.csv.gz</td>" in adlab.report(result)


def test_runs_travel_in_a_link_and_a_script(files, tmp_path, monkeypatch):
    result = adlab.run(files)
    assert from_query(to_query(result.experiment)) == result.experiment
    assert np.array_equal(adlab.run(files[::-1], experiment=result.experiment).scores, result.scores)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "again.py").write_text(script(result.experiment))
    assert np.array_equal(runpy.run_path("again.py")["result"].flagged, result.flagged)


@pytest.mark.parametrize("start", range(40, 290, 35))
def test_auto_finds_validation_rows_with_both_classes_wherever_the_fault_lies(start):
    result = adlab.run(pump_run(0, fault=slice(start, start + 90)))
    assert set(result.data.labels[result.fit.split.validation]) == {0, 1}


def test_a_named_split_stays_and_says_that_it_cannot_judge():
    result = adlab.run(pump_run(0), split="in-order", detector="gaussian")
    assert result.fit.split.validation.tolist() == list(range(180, 240))
    assert any("no normal row, so they cannot judge" in note for note in result.notes)
