"""A threshold survives whatever the visitor does before the server has answered."""

import signal
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from benchmarks.in_browser import link_to
from tests.browser.test_control import drag_line, threshold

pytestmark = pytest.mark.slow


@contextmanager
def server_paused(page, server):
    """The server then finds all the messages at once, and each cuts the run of the one before it short."""
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
        page.wait_for_timeout(100)
    finally:
        server.process.send_signal(signal.SIGCONT)


@contextmanager
def answers_delayed(page, server):
    """The server handles each message, but the next one still comes with the old URL."""
    held, is_holding = [], False

    def relay(socket):
        socket.connect_to_server().on_message(
            lambda answer: held.append((socket, answer)) if is_holding or held else socket.send(answer)
        )

    page.route_web_socket("**/stream", relay)
    page.reload()
    threshold(page).wait_for()
    settle(page)
    is_holding = True
    yield
    page.wait_for_timeout(500)
    is_holding = False
    while held:
        socket, answer = held[0]
        socket.send(answer)
        del held[0]


def drag(page):
    drag_line(page, 0.3)
    return {"rule.value": threshold(page).input_value()}


def type_without_enter(page):
    threshold(page).fill("1e-5")
    return {"rule.value": "1e-5"}


def press_a_key(page):
    page.get_by_test_id("adlab-threshold").press("ArrowRight")
    return {"rule.value": threshold(page).input_value()}


def type_a_cost(page):
    page.get_by_text("Costs and capacity").click()
    page.get_by_label("A miss costs").fill("33")
    return {"costs.miss": "33.0"}


def open_map(page):
    page.get_by_role("radio", name="Map").click()
    return page.get_by_test_id("adlab-map")


def open_explain(page):
    link_to(page, "explain").click()
    return page.get_by_role("heading", name="Explain", level=1)


def open_explain_by_keyboard(page):
    link_to(page, "explain").press("Enter")
    return page.get_by_role("heading", name="Explain", level=1)


def ask_for_plain_words(page):
    page.get_by_text("Plain words").click()
    return page.get_by_test_id("adlab-plain")


def use_the_projector(page):
    page.get_by_role("button", name="Projector").click()
    return page.get_by_role("button", name="Leave projector mode")


def wait_for_query(page, wanted):
    page.wait_for_url(lambda url: wanted.items() <= dict(parse_qsl(urlsplit(url).query)).items(), timeout=15_000)


@pytest.mark.parametrize(
    "busy, change, go_on",
    [
        (server_paused, drag, open_map),
        (server_paused, drag, open_explain),
        (server_paused, type_without_enter, open_explain),
        (server_paused, press_a_key, open_explain_by_keyboard),
        (server_paused, press_a_key, ask_for_plain_words),
        (server_paused, type_a_cost, use_the_projector),
        (answers_delayed, drag, open_map),
        (answers_delayed, type_a_cost, open_explain),
    ],
)
def test_a_change_is_kept_and_is_its_own_step_for_back(open_page, server, busy, change, go_on):
    page = open_page(f"{server.url}/?dataset=wisconsin")
    first_address, first_threshold = page.url, threshold(page).input_value()
    with busy(page, server):
        changed = change(page)
        next_view = go_on(page)
    expect(next_view).to_be_visible()
    settle(page)
    wait_for_query(page, changed)

    page.go_back()
    expect(next_view).to_be_hidden()
    settle(page)
    wait_for_query(page, changed)
    expect(threshold(page)).to_have_value(changed.get("rule.value", first_threshold))

    page.go_back()
    expect(page).to_have_url(first_address)
    expect(threshold(page)).to_have_value(first_threshold)
    assert "Traceback" not in server.log.read_text()


MOVE_AND_CLICK = """([slider, button]) => {
  slider.value = Number(slider.value) + 40;
  for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name, { bubbles: true }));
  slider.dispatchEvent(new PointerEvent("pointerup", { bubbles: true, composed: true }));
  button.click();
}"""


def move_and_click_in_one_message(page, name):
    """A busy browser handles both before it sends either. One script does so every time."""
    slider, button = page.get_by_test_id("adlab-threshold"), page.get_by_role("button", name=name)
    page.evaluate(MOVE_AND_CLICK, [slider.element_handle(), button.element_handle()])
    wait_for_query(page, {"rule.value": threshold(page).input_value()})


def test_share_opens_when_its_click_travels_with_a_move(open_page, server):
    page = open_page(server.url)
    move_and_click_in_one_message(page, "Share")
    expect(page.get_by_role("dialog")).to_contain_text(f"rule.value={threshold(page).input_value()}")


@pytest.mark.parametrize("name", ["Dismiss", "Show an expert"])
def test_the_whole_page_is_redrawn_when_a_click_travels_with_a_move(open_page, server, name):
    page = open_page(server.url)
    move_and_click_in_one_message(page, name)
    expect(page.get_by_role("button", name=name)).to_be_hidden()


def test_an_address_that_was_emptied_during_a_run_is_filled_in_again(open_page, server):
    """After quick clicks on several pages, Streamlit empties the address, although the server was sent a whole one."""
    page = open_page(f"{server.url}/?dataset=wisconsin&detector=iforest")
    with server_paused(page, server):
        link_to(page, "threshold").click()
        page.wait_for_timeout(500)
        page.evaluate("history.replaceState({}, '', location.pathname)")
    wait_for_query(page, {"dataset": "wisconsin", "detector": "iforest"})
