"""Servers on loopback, and Chromium. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

ADLAB = (sys.executable, "-m", "adlab", "--headless", "--port={port}")
SHARED = Path(__file__).parents[2] / "shared" / "data"
IDLE = "[data-test-script-state=notRunning]"


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path


def baseline(name: str) -> list[str]:
    return plain_streamlit(Path(__file__).parent / "baselines" / f"{name}.py")


def plain_streamlit(script: Path) -> list[str]:
    """With Streamlit's defaults, apart from those that would reach outside."""
    flags = ["server.address=127.0.0.1", "server.port={port}", "server.headless=true", "browser.gatherUsageStats=false"]
    return [sys.executable, "-m", "streamlit", "run", str(script), *(f"--{flag}" for flag in flags)]


@contextmanager
def serving(command: Sequence[str] = ADLAB, port: int = 0, **environment: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        arguments = [part.replace("{port}", str(port)) for part in command]
        variables = os.environ | {"ADLAB_HOME": folder} | environment
        process = subprocess.Popen(arguments, cwd=folder, env=variables, stdout=output, stderr=output)
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process, log)
        finally:
            process.kill()
            process.wait()


def _answers(port: int) -> bool:
    """An open port is not enough, because adlab opens it for a moment to see whether it is free."""
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", "/_stcore/health")
        connection.getresponse()
        return True
    return False


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


def new_page(browser: Any, **options: Any) -> Any:
    page = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options).new_page()
    page.set_default_timeout(60_000)
    return page


def settle(page: Any) -> None:
    page.wait_for_timeout(400)
    page.wait_for_selector(IDLE)
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")


def best_times(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each one's best time in seconds, taking turns, after one run to warm up."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats + 1):
        for work, its_times in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            its_times.append(time.perf_counter() - started)
    return [min(its_times[1:]) for its_times in times]
