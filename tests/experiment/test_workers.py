"""A heavy fit runs in a process of its own."""

import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest

import adlab
from adlab.core import progress
from adlab.experiment import evaluate as evaluating
from adlab.experiment.evaluate import evaluate, prepare
from adlab.experiment.workers import fit_apart


class CancelledError(Exception):
    pass


@pytest.mark.parametrize("name, detector", [("wine", "iforest"), ("sensor-stream", "patterns")])
def test_a_fit_from_a_worker_equals_one_made_here_and_shares_its_rows(monkeypatch, name, detector):
    here = adlab.run(name, detector=detector, seed=711)
    monkeypatch.setattr(evaluating, "WORKER_FIT_SECONDS", 0)
    apart = evaluate(here.experiment, here.data).result
    assert np.allclose(apart.scores, here.scores, rtol=1e-9)
    assert np.array_equal(apart.flagged, here.flagged)
    assert apart.fit.prepared is prepare(here.experiment, here.data)


def test_a_cancelled_fit_leaves_no_process_behind(tmp_path):
    note = tmp_path / "pid"

    def endless():
        import time

        note.write_text(str(os.getpid()))
        time.sleep(600)

    def cancel_once_it_runs(share):
        if note.exists() and note.read_text():
            raise CancelledError

    with progress.listening(cancel_once_it_runs), pytest.raises(CancelledError):
        fit_apart(1, endless)
    assert not psutil.pid_exists(int(note.read_text()))


SERVER_WITH_AN_ENDLESS_FIT = """
import os, time
from adlab.experiment.workers import fit_apart

def endless():
    print(os.getpid(), flush=True)
    time.sleep(100)

fit_apart(1, endless)
"""


@pytest.mark.slow
def test_a_worker_ends_when_its_server_is_killed():
    server = subprocess.Popen([sys.executable, "-c", SERVER_WITH_AN_ENDLESS_FIT], stdout=subprocess.PIPE)
    assert psutil.Process(int(server.stdout.readline())).ppid() == server.pid
    server.kill()
    # The worker shares the server's output, which therefore closes only when both have ended.
    assert server.communicate(timeout=30)[0] == b""


@pytest.mark.parametrize("fit", [lambda: os.kill(os.getpid(), signal.SIGKILL), lambda: np.ones(2**58)])
def test_a_fit_that_runs_out_of_memory_ends_with_a_message(fit):
    with pytest.raises(adlab.AdlabError, match="may have run out of memory"):
        fit_apart(1, fit)
