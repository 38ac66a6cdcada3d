"""The promises of docs/hosting.md, with a real server and two browser profiles."""

import re
import resource
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from adlab.sharing import link
from benchmarks.harness import ADLAB, serving, settle
from tests.browser.steps import choose, go, press, upload
from tests.workspace.test_hard_times import backup_of
from tests.workspace.test_keeping import SECRET, traces

pytestmark = pytest.mark.slow


@pytest.fixture
def patients(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)).round(2), columns=["a", "b", SECRET])
    table.to_csv(path := tmp_path / f"{SECRET}.csv", index=False)
    return path


@pytest.fixture
def folders(tmp_path):
    """Every place where the server may write."""
    found = {name: tmp_path / "server" / name for name in ("ADLAB_HOME", "TMPDIR", "XDG_CACHE_HOME")}
    for folder in found.values():
        folder.mkdir(parents=True)
    return {name: str(folder) for name, folder in found.items()}


def test_a_download_is_private_and_a_removal_leaves_nothing_despite_a_backup(open_page, folders, patients, tmp_path):
    with serving(**folders) as server:
        page, stranger = open_page(server.url), open_page(server.url)
        upload(page, patients)
        expect(page.get_by_text(re.compile(r"\d{4}, \d\d:\d\d · 3\.\d kB"))).to_be_visible()
        press(page, "Share")
        with page.expect_download() as saved:
            page.get_by_role("button", name="Rows, CSV").first.click()
        address = saved.value.url
        assert SECRET in saved.value.path().read_text() and SECRET in page.request.get(address).text()
        for headers in ({}, {"range": "bytes=20-"}):
            assert "not yours" in stranger.request.get(address, headers=headers).text()
        page.get_by_role("dialog").get_by_role("button", name="Close").click()

        with backup_of(tmp_path / "server" / "ADLAB_HOME"):
            page.get_by_role("button", name="Remove my data").click()
            press(page, "Yes, remove it all")
            expect(page.get_by_text("such as a backup")).to_be_visible()
            go(stranger, "data")
        assert page.request.get(address).status == 404
        for _ in range(100):
            page.wait_for_timeout(200 if traces(tmp_path / "server", SECRET) else 0)
        assert not traces(tmp_path / "server", SECRET)
        for each in (page, stranger):
            each.goto("about:blank")


def test_pages_work_on_a_full_disk_and_a_file_goes_after_a_confirmation(open_page, folders, patients, tmp_path):
    with serving(**folders) as server:
        page = open_page(f"{server.url}/?dataset=wisconsin")
        upload(page, patients)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        go(page, "threshold")
        choose(page, "Detector", "ECOD")
        expect(page.get_by_text("nothing new can be kept")).to_be_visible()
        page.reload()
        expect(page.get_by_role("combobox", name="Detector").first).to_have_value(re.compile("ECOD"))
        settle(page)
        page.locator("[class*=st-key-file-]").get_by_role("button", name="Remove").click()
        expect(page.get_by_text(f"This deletes {patients.name}")).to_be_visible()
        assert traces(tmp_path / "server" / "ADLAB_HOME" / "files", SECRET)
        press(page, "Yes, delete this file")
        expect(page.get_by_text("as soon as there is room")).to_be_visible()
        expect(page.get_by_text("You have no files")).to_be_attached()
        assert not traces(tmp_path / "server" / "ADLAB_HOME" / "files", SECRET)
        page.goto("about:blank")


def test_with_no_days_a_large_upload_needs_no_disk(open_page, folders, tmp_path):
    pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 20))).add_prefix("c").to_csv(large := tmp_path / "l.csv")
    assert large.stat().st_size > 1 << 20  # from here the web server would use a temporary file
    with serving([*ADLAB, "--keep-days", "0"], **folders) as server:
        page = open_page(server.url)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        upload(page, large)
        page.goto("about:blank")


def test_a_long_link_gets_a_short_address_and_can_still_be_shared(open_page, server):
    experiment = link.from_query({"dataset": "hypothyroid"}).but(marks=dict.fromkeys(range(1800), "normal"))
    query = link.to_query(experiment)

    def shared_link(page):
        page.wait_for_url(re.compile("kept="))
        settle(page)
        assert len(page.url) < 2100
        press(page, "Share")
        text = page.get_by_role("dialog").locator("code").first.inner_text()
        page.get_by_role("dialog").get_by_role("button", name="Close").click()
        return text

    page = open_page(f"{server.url}/?{urlencode(query)}")
    shared = shared_link(page)
    assert shared == f"{server.url}/#link&{urlencode(query)}"
    choose(page, "Detector", "ECOD")
    page.go_back()
    page.reload()
    assert shared_link(page) == shared
    expect(open_page(page.url).get_by_text("use the link under “Share”")).to_be_visible()
    assert shared_link(open_page(shared)) == shared
