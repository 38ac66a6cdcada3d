import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from benchmarks import harness


@pytest.fixture(scope="module")
def browser():
    if not harness.chromium_path():
        pytest.skip("needs Chromium or Chrome on the PATH")
    with harness.chromium() as running:
        yield running


@pytest.fixture(scope="module")
def server(browser):
    with harness.serving() as running:
        yield running


@pytest.fixture(autouse=True)
def server_log_shown(request):
    """A page shows no traceback, so the report of a failed test gets what the server logged meanwhile."""
    if "server" not in request.fixturenames:
        yield
        return
    log = request.getfixturevalue("server").log
    start = log.stat().st_size
    yield
    print(log.read_bytes()[start:].decode(errors="replace"))


def _note_error(message, errors):
    """Opened at /data, Streamlit finds its root by asking /data/_stcore first, and needs the 404 that it gets."""
    is_probe = "404" in message.text and message.location["url"].endswith(("/_stcore/health", "/_stcore/host-config"))
    if message.type == "error" and not is_probe:
        errors.append(message.text)


@pytest.fixture
def open_page(browser):
    """Pages record what they send. None may reach outside, or throw."""
    pages, trouble = [], []

    def watch_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            trouble.append(request.url)

    def opened(url, **options):
        pages.append(page := harness.new_page(browser, **options))
        page.sent, page.console_errors = [], []
        page.on("console", lambda message: _note_error(message, page.console_errors))
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: page.sent.append(frame)))
        page.on("request", watch_request)
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(url)
        page.locator("h1").wait_for()
        if url.startswith("http"):
            harness.settle(page)
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert not trouble


@pytest.fixture
def start(tmp_path):
    """Each server that it starts has the same port and folder."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def started(*flags):
        return harness.serving(
            [*harness.ADLAB, *flags], port, ADLAB_HOME=str(tmp_path / "home"), ADLAB_PASSPHRASE="open"
        )

    return started


@pytest.fixture(scope="session")
def program():
    """A program's path. Those of .ci/run's own installing come first."""

    def found(name):
        folders = [str(Path(sys.prefix, "geckodriver", "bin")), os.environ["PATH"], "/usr/sbin"]
        return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"needs {name}")

    return found
