"""The documented proxy, and the QR codes."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from adlab.cli.dashboard import BLACK_ON_WHITE, USUAL_COLOURS, qr_code
from benchmarks.harness import serving
from tests.browser.steps import go, open_a_room, press, saved_by, sign_in, upload

pytestmark = pytest.mark.slow
PROJECT = Path(__file__).parents[2]
TEMPORARY = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
START_NGINX = 'sed "s/PORT/$1/" "$2" > nginx.conf && exec "$0" -p . -e stderr -c "$PWD/nginx.conf"'


def decoded(program, picture):
    return subprocess.check_output([program("zbarimg"), "-q", "--raw", "--nodbus", picture], text=True).strip()


@pytest.fixture
def proxied(program, tmp_path):
    """The address of adlab behind the example of docs/hosting.md."""
    example = re.search(r"```nginx\n(.*?)```", (PROJECT / "docs" / "hosting.md").read_text(), re.DOTALL)[1]
    with serving(STREAMLIT_SERVER_BASE_URL_PATH="adlab", ADLAB_PASSPHRASE="open") as server:
        location = example.replace("location / ", "location /adlab/ ").replace("http://127.0.0.1:8501", server.url)
        (template := tmp_path / "template.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} "
            f"http {{ access_log off; {TEMPORARY} server {{ listen 127.0.0.1:PORT; {location} }} }}"
        )
        with serving(["sh", "-c", START_NGINX, program("nginx"), "{port}", str(template)]) as proxy:
            yield f"{proxy.url}/adlab"


def test_files_and_a_room_work_behind_nginx_under_a_sub_path(proxied, open_page, program, tmp_path):
    lecturer = open_page(f"{proxied}/")
    upload(lecturer, PROJECT / "tests" / "samples" / "pumps.csv")
    lecturer.reload()
    expect(lecturer.get_by_text("pumps.csv: 60 rows")).to_be_visible()
    (cookie,) = (each for each in lecturer.context.cookies() if each["name"] == "adlab_workspace")
    assert cookie["httpOnly"] and cookie["path"] == "/adlab"
    press(lecturer, "Share")
    expect(lecturer.get_by_role("dialog").locator("code")).to_contain_text(f"{proxied}/data?")
    assert b"anomaly_score" in saved_by(lecturer, "Rows, CSV").read_bytes()

    lecturer.goto(f"{proxied}/room")
    sign_in(lecturer)
    code = open_a_room(lecturer)
    lecturer.get_by_alt_text("QR code").screenshot(path=tmp_path / "code.png")
    address = decoded(program, tmp_path / "code.png")
    assert address == f"{proxied}/class?join={code}"
    student = open_page(address)
    student.get_by_label("Your name").fill("Team one")
    press(student, "Join")
    press(lecturer, "Next step")
    press(student, "Over 90%")
    expect(lecturer.get_by_text("1 of 1 has voted")).to_be_visible()
    go(lecturer, "failures")
    press(lecturer, "Send to the room")
    expect(student.locator("h1")).to_have_text("Failure cases")
    assert student.url.startswith(f"{proxied}/failures")


def test_the_terminals_code_sets_its_own_colours_and_scans(program, tmp_path):
    address = "http://127.0.0.1:8501/class"
    lines = qr_code(address).splitlines()
    assert all(line.startswith(BLACK_ON_WHITE) for line in lines)
    cells = [line.removeprefix(BLACK_ON_WHITE).removesuffix(USUAL_COLOURS) for line in lines]
    is_white = np.array([[cell not in inked for cell in line] for line in cells for inked in ("▀█", "▄█")])
    Image.fromarray(is_white.repeat(8, 0).repeat(8, 1)).save(tmp_path / "code.png")
    assert decoded(program, tmp_path / "code.png") == address
