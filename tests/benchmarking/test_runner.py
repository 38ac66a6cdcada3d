import functools
import http.server
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import adlab
from adlab.benchmarking import results
from adlab.benchmarking.runner import IDENTITY
from adlab.benchmarking.subjects import capped
from adlab.datasets import DATASETS, adbench
from adlab.datasets.anomaly_types import with_anomaly_type

DATA, DETECTORS = ["wine", "wisconsin", "gap"], ["gaussian", "iforest", "knn", "gmm"]
FIGURES = [*IDENTITY, "status", "roc_auc", "average_precision", "data_digest"]


@pytest.fixture(scope="module")
def on_one_core():
    return adlab.benchmark(DATA, detectors=DETECTORS, jobs=1)[FIGURES]


@pytest.mark.slow
def test_two_cores_give_the_same_figures(on_one_core):
    assert (on_one_core["status"] == "ok").sum() == 36
    assert adlab.benchmark(DATA, detectors=DETECTORS, jobs=2)[FIGURES].equals(on_one_core)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_figures(on_one_core):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 1}
    with distributed.LocalCluster(**local) as cluster:
        assert adlab.benchmark(DATA, detectors=DETECTORS, scheduler=cluster.scheduler_address)[FIGURES].equals(
            on_one_core
        )


@pytest.mark.slow
def test_a_killed_run_resumes_without_loss(on_one_core, tmp_path):
    out = tmp_path / "runs.csv"
    arguments = [*(f"--data={key}" for key in DATA), f"--detectors={','.join(DETECTORS)}", f"--out={out}", "--jobs=1"]
    with subprocess.Popen([sys.executable, "-m", "adlab", "benchmark", *arguments]) as process:
        while process.poll() is None and (not out.exists() or out.read_text().count("\n") < 15):
            time.sleep(0.01)
        process.kill()
    before = out.read_bytes()
    out.write_bytes(before + b"1,half a li")
    assert 14 <= len(results.parse(before)) < 36
    assert adlab.benchmark(DATA, detectors=DETECTORS, out=out, jobs=1)[FIGURES].equals(on_one_core)
    assert out.read_bytes().startswith(before) and len(results.parse(out.read_bytes())) == 36


def test_an_error_and_a_time_out_are_rows(tmp_path):
    (tmp_path / "broken.mat").write_text("<html>")
    table = adlab.benchmark([tmp_path, "wine"], detectors=["knn:neighbours=200", "gaussian"], seeds=[0], jobs=1)
    assert table["status"].tolist() == ["error", "error", "ok", "error"] and "web page" in table["message"][0]
    assert adlab.benchmark(["shuttle"], detectors=["eif"], seeds=[0], timeout=0, jobs=1)["status"].tolist() == [
        "timeout"
    ]


@pytest.mark.slow
def test_a_row_holds_an_experiment_that_repeats_it():
    row = adlab.benchmark(["wine"], detectors=["iforest"], seeds=[4], jobs=1).iloc[0]
    assert adlab.run(experiment=adlab.Experiment.model_validate_json(row["experiment"])).test.roc_auc == row["roc_auc"]


def test_version_1_of_the_results_still_opens():
    table = results.parse((Path(__file__).parents[1] / "samples" / "results-1.csv").read_bytes())
    assert table["status"].tolist() == ["ok", "error"] and table["roc_auc"][0] > 0.9


def test_the_row_cap_keeps_rare_anomalies():
    data = capped(adlab.load("blob:rows=50000"), 1000)
    assert (len(data), data.anomalies) == (1000, 30)


def test_generated_anomaly_types_follow_their_definitions():
    data = adlab.load(adlab.load("correlated:rows=2000:anomalies=2000").table.eval("x = x + 10"))
    made = {
        kind: with_anomaly_type(data, kind).features[2000:] for kind in ("local", "clustered", "global", "dependency")
    }
    assert made["local"]["x"].var() == pytest.approx(5, rel=0.15) and made["clustered"]["x"].mean() == pytest.approx(
        50, rel=0.02
    )
    assert (
        made["dependency"]["x"].std() == pytest.approx(1, rel=0.1)
        and abs(np.corrcoef(made["dependency"].T)[0, 1]) < 0.1
    )
    assert abs(made["global"]["y"].kurtosis() + 1.2) < 0.15


@pytest.fixture
def serve():
    servers = []

    def start(folder):
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()


def test_downloaded_sets_appear_in_the_catalogue(shared, serve):
    assert not DATASETS["adbench-cardio"].available
    adbench.download(serve(shared / "adbench"))
    assert sum(entry.available for entry in adbench.ADBENCH) == 43 and adlab.load("adbench-cardio").anomalies == 176


def test_a_download_that_fails_its_checksum_is_not_kept(serve, tmp_path):
    (tmp_path / next(iter(adbench.FILES))).write_text("something else")
    with pytest.raises(adlab.AdlabError, match="checksum"):
        adbench.download(serve(tmp_path))
    assert not any(adbench.folder().iterdir())
