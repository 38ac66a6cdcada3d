"""A real server gets a second message from a visitor while the run for the first one is still under way."""

import asyncio
import time

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg

from benchmarks.harness import plain_streamlit, serving
from benchmarks.visitor import visiting

pytestmark = pytest.mark.slow

# The first run touches nothing of Streamlit's while it waits, so it cannot be stopped then.
APP = """
import os, threading
import streamlit as st
from adlab.ui.app import one_run_at_a_time
from adlab.ui.app.server import lifespan

one_run_at_a_time.SECONDS_TO_STOP = float(os.environ["SECONDS_TO_STOP"])
second_has_run = threading.Event()

def main():
    if st.query_params["run"] == "first":
        print("first begins", flush=True)
        has_overlapped = second_has_run.wait(float(os.environ["SECONDS_OF_WORK"]))
        print("first ends", "after the second" if has_overlapped else "alone", flush=True)
    else:
        second_has_run.set()

app = st.App(main, lifespan=lifespan)
"""


def wait_for_line(server, start):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        if found := [line for line in server.log.read_text().splitlines() if line.startswith(start)]:
            return found[0]
        time.sleep(0.02)
    pytest.fail(server.log.read_text())


async def interrupt(server):
    async with visiting(server.url, "run=second") as visitor:
        await visitor.send(BackMsg(rerun_script={"query_string": "run=first"}))
        wait_for_line(server, "first begins")
        await visitor.run()
        return wait_for_line(server, "first ends")


@pytest.mark.parametrize(
    "seconds_of_work, seconds_to_stop, ending",
    [("2", "60", "first ends alone"), ("60", "0.1", "first ends after the second")],
    ids=["short work", "long work"],
)
def test_a_new_run_waits_for_the_old_one_but_not_for_ever(tmp_path, seconds_of_work, seconds_to_stop, ending):
    (script := tmp_path / "app.py").write_text(APP)
    with serving(plain_streamlit(script), SECONDS_OF_WORK=seconds_of_work, SECONDS_TO_STOP=seconds_to_stop) as server:
        assert asyncio.run(interrupt(server)) == ending
