"""The server's start. It imports little, so that the browser loads while the numeric libraries do."""

import asyncio
import gc
import os
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from adlab.core.errors import AdlabError
from adlab.core.hosting import PASSPHRASE
from adlab.core.paths import ROOT
from adlab.ui.app import one_run_at_a_time
from adlab.ui.cookie import WorkspaceCookie
from adlab.ui.downloads import OwnDownloads

MIDDLEWARE = [Middleware(WorkspaceCookie), Middleware(OwnDownloads)]
SECONDS_BETWEEN_RETRIES = 2
# While a page is being drawn, a short request waits this long at every query. Python's default is ten times as long.
GIL_SWITCH_INTERVAL = 0.0005


def launch(host: str, port: int, headless: bool) -> None:
    from streamlit.web.cli import main as streamlit

    flags = [f"--server.address={host}", f"--server.port={port}", f"--server.headless={headless}"]
    streamlit(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")


def main() -> None:
    from adlab.ui.app import shell

    shell.show()


def on_error(error: Exception) -> bool:
    """Shows a plain message in place of a traceback, which Streamlit has already logged."""
    st.error("Something went wrong inside adlab. Your experiment is not lost. Change a setting, or open another page.")
    return True


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Hides the modules that are imported inside from the garbage collector.

    They never become garbage. Searching them would slow the start, and later pause every visitor.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _in_background() -> None:
    with _without_garbage_collection():
        from adlab.teaching.course.record import Record
        from adlab.teaching.lessons import library
        from adlab.ui.app import shell
        from adlab.workspace import host

    with suppress(AdlabError):  # the pages say what is wrong with the database
        Record(host().database).complete_old_votes(library.every_step())
    shell.warm(lessons=bool(os.environ.get("ADLAB_CLASSROOM")))
    while True:
        host().remove_expired()
        next_sweep = time.monotonic() + host().seconds_between_sweeps
        while (seconds_left := next_sweep - time.monotonic()) > 0:
            time.sleep(min(seconds_left, SECONDS_BETWEEN_RETRIES))
            host().finish_removals()


def _announce() -> None:
    host = st.get_option("server.address")
    host = "localhost" if host in (None, "0.0.0.0", "::", "127.0.0.1") else host
    url = f"http://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
    print(f"adlab is at {url}\nLecturer's passphrase for courses and the challenge: {PASSPHRASE}", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    sys.setswitchinterval(GIL_SWITCH_INTERVAL)
    one_run_at_a_time.install()
    # Otherwise an upload of over 1 MB passes through a temporary file. Streamlit bounds its size.
    MultiPartParser.spool_max_size = sys.maxsize
    threading.Thread(target=_in_background, daemon=True).start()
    asyncio.get_running_loop().call_later(0.1, _announce)
    yield
