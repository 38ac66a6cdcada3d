"""What a visitor does, for the tests in this folder."""

import time

import numpy as np
from playwright.sync_api import expect

from adlab.ui.app.navigation import TITLES
from benchmarks.harness import settle
from benchmarks.in_browser import link_to

expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def go(page, name):
    link_to(page, name).click()
    expect(page.locator("h1")).to_have_text(TITLES[name])
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    settle(page)


def set_threshold(page, purpose):
    page.get_by_test_id("adlab-method").select_option(label=purpose)


def upload(page, path):
    sidebar = page.get_by_test_id("stSidebar")
    if not sidebar.get_by_test_id("stFileUploader").is_visible():
        sidebar.get_by_text("Upload your own file").click()
    sidebar.locator("input[type=file]").set_input_files(path)
    expect(sidebar.get_by_role("button", name=path.name, exact=True)).to_be_visible()
    settle(page)


def saved_by(page, label, inside=None):
    with page.expect_download() as download:
        (inside or page).get_by_role("button", name=label).first.click()
    return download.value.path()


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def open_tab(page, name):
    page.get_by_role("radio", name=name, exact=True).click()
    settle(page)


def sign_in(page, passphrase="open"):
    page.get_by_text("For the lecturer").click()
    page.get_by_label("Passphrase, from the terminal").fill(passphrase)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    settle(page)


def open_a_room(page):
    """Makes a course for it, and gives the course's join code."""
    page.get_by_label("Name of the course").fill("Section A")
    press(page, "Make the course")
    press(page, "Open the room")
    expect(page.get_by_role("button", name="Close the room")).to_be_visible()
    settle(page)
    return page.locator(".adlab-join").inner_text().split("Join code: ")[1].strip()


def swipe(page, start, end):
    """A finger, which Playwright can only tap with."""
    session = page.context.new_cdp_session(page)
    points = [{"x": x, "y": y} for x, y in np.linspace(start, end, 8)]
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points[:1]})
    for point in points[1:]:
        session.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
        page.wait_for_timeout(30)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def on_screen(page):
    """The page's sentences, controls and figures. Tables may hold timings, and a notice shows only once."""
    settle(page)
    page.wait_for_timeout(300)
    parts = 'h1, h2, p[class^="adlab-"]:not(.adlab-notice), [role=radio][aria-checked=true], [data-testid=adlab-f1]'
    fields = page.locator("[role=combobox], [data-testid=adlab-typed]").evaluate_all(
        "(all) => all.map((one) => one.value)"
    )
    return page.locator(parts).all_text_contents(), fields


def same_as(page, expected):
    deadline = time.monotonic() + 30
    while on_screen(page) != expected and time.monotonic() < deadline:
        pass
    found = on_screen(page)
    assert found == expected, [set(a) ^ set(b) for a, b in zip(found, expected, strict=True)]
