import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run on every core


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs ../shared/data, which may not be redistributed")
    return SHARED


@pytest.fixture(autouse=True)
def user_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("ADLAB_HOME", str(tmp_path / "home"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def hostile_file(tmp_path):
    """Text that would turn into a formula, HTML or Markdown if it got the chance."""
    rng = np.random.default_rng(0)
    odd = np.arange(120) % 10 == 0
    columns = {
        "id": [f"<u>{row}</u>" for row in range(120)],
        "<img src=x>": (rng.normal(size=120) - 8 * odd).round(2),
        ":red[x]": rng.normal(size=120).round(2),
        "=cell": np.where(np.arange(120) % 40, "=1+1", "{=2*3}"),
        "</script>": rng.normal(size=120).round(2),
        "label": odd * 1,
    }
    path = tmp_path / """it's "quoted" *so*.csv"""
    pd.DataFrame(columns).to_csv(path, index=False)
    return path
