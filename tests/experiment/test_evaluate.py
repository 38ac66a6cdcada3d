import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import adlab
from adlab.detectors import DETECTORS
from adlab.experiment import cache
from adlab.experiment.cache import forget, remember
from adlab.experiment.evaluate import evaluate
from adlab.experiment.queue import QueueFull, WorkQueue

BASE, BLOB = adlab.run("blob").experiment, adlab.load("blob")
calls = []


def slow_echo(*arguments):
    calls.append(arguments)
    time.sleep(0.02)
    return list(arguments)


def test_many_threads_compute_once():
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: remember(slow_echo, "together"), range(8)))
    assert calls.count(("together",)) == 1 and all(answer is answers[0] for answer in answers)


def test_the_key_covers_every_argument():
    long = np.zeros(100_000)
    changed = long.copy()
    changed[54_321] = 1
    pairs = [(long, changed), (BASE, BASE.but(seed=9)), (BLOB, adlab.load("gap")), ({"a": 1}, {"a": 2})]
    for first, second in pairs:
        assert remember(slow_echo, first) is remember(slow_echo, first)
        assert remember(slow_echo, second)[0] is second
    with pytest.raises(TypeError, match="cache key"):
        remember(lambda: long)


def test_forgetting_a_file_drops_its_results_alone():
    gone, other = remember(slow_echo, "a" * 64), remember(slow_echo, "b" * 64)
    forget("a" * 64)
    assert remember(slow_echo, "a" * 64) is not gone and remember(slow_echo, "b" * 64) is other


def test_a_full_queue_refuses_and_can_be_tried_again():
    queue = WorkQueue(at_once=1, waiting=0)
    with ThreadPoolExecutor(1) as other_visitor, queue.turn(), pytest.raises(QueueFull):
        other_visitor.submit(remember, slow_echo, "queued", queue=queue).result()
    assert remember(slow_echo, "queued", queue=queue) == ["queued"]


def test_another_rule_does_not_refit():
    assert evaluate(BASE, BLOB).result.fit is evaluate(BASE.but(rule="contamination"), BLOB).result.fit


@pytest.mark.parametrize("timeout", [None, 60])
def test_a_failed_run_says_why(timeout):
    run = evaluate(BASE.but(detector="knn:neighbours=200"), adlab.load("wine"), timeout=timeout)
    assert run.status == "failed" and "training rows" in run.message
    with pytest.raises(adlab.AdlabError, match="training rows"):
        _ = run.figures


@pytest.mark.slow
@pytest.mark.parametrize(
    "key",
    [pytest.param(entry.key, marks=[pytest.mark.slow] * entry.neural) for entry in DETECTORS if entry.available],
)
def test_a_time_limit_changes_no_figure_and_caches_nothing(key):
    experiment = BASE.but(detector=f"{key}:epochs=1" if DETECTORS[key].neural else key)
    data = BLOB
    if DETECTORS[key].needs_series:
        experiment, data = adlab.run("water-flow", detector=key).experiment.but(seed=7), adlab.load("water-flow")
    before = set(cache._cache)
    timed = evaluate(experiment, data, "test", timeout=120)
    assert timed.ok, timed.message
    assert set(cache._cache) == before
    assert timed.result.scores == pytest.approx(evaluate(experiment, data).result.scores, rel=1e-4, abs=1e-6)


def seconds_of_cpu():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:2]) for process in family)


@pytest.mark.slow
def test_a_compiled_fit_stops_when_it_times_out():
    slow = BASE.but(detector="ocsvm:nu=0.9", split="normal-only")
    run = evaluate(slow, adlab.load("irrelevant:rows=20000:features=200"), timeout=1.5)
    assert (run.status, run.message) == ("timed out", "Stopped after 1.5 seconds.")
    before = seconds_of_cpu()
    time.sleep(1)
    assert seconds_of_cpu() - before < 0.1
    assert evaluate(BASE, BLOB, timeout=60).ok


@pytest.mark.slow
def test_nothing_is_imported_while_the_clock_runs():
    script = """
import sys, time, types, adlab
from adlab.experiment import fit
loaded = []
fit.time = types.SimpleNamespace(perf_counter=lambda: loaded.append(len(sys.modules)) or 0)
for key in ("knn", "iforest", "hbos"):
    loaded.clear()
    adlab.run("digits", detector=key)
    assert loaded[0] == loaded[1], key
"""
    subprocess.run([sys.executable, "-c", script], check=True)
