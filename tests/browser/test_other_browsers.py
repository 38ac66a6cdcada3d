"""Firefox, and WebKit, which is the engine of every browser on an iPhone."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

import adlab
from adlab.ui.app.navigation import TITLES
from benchmarks.harness import IDLE

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]  # Selenium's own
PUMPS = Path(__file__).parents[1] / "samples" / "pumps.csv"
FIND = """const roots = [document, ...[...document.querySelectorAll("*")].map((node) => node.shadowRoot)];
return roots.map((root) => root?.querySelector(arguments[0])).find(Boolean);"""


def firefox(program):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it cannot call home
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@contextmanager
def webkit(program):
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            variables = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=variables)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, program):
    with request.param(program) as running:
        running.set_window_size(1280, 900)
        yield running


def until(driver, condition):
    return WebDriverWait(driver, 90, 0.2, [StaleElementReferenceException]).until(lambda _: condition())


def find(driver, selector):
    return until(driver, lambda: driver.execute_script(FIND, selector))


def text(driver):
    return driver.execute_script("return document.body.innerText")


def recall(driver):
    return find(driver, "[data-testid=adlab-recall][data-value]").get_attribute("data-value")


def check_a_drag(driver):
    seen, slider = {recall(driver)}, find(driver, "[data-testid=adlab-threshold]")
    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", slider)
    webdriver.ActionChains(driver).click_and_hold(slider).perform()
    for _ in range(3):
        webdriver.ActionChains(driver).move_by_offset(40, 0).perform()
        until(driver, lambda: recall(driver) not in seen)
        seen.add(recall(driver))
    webdriver.ActionChains(driver).release().perform()


def test_every_page_opens(driver, server):
    for name, title in TITLES.items():
        driver.get(f"{server.url}/{name}".removesuffix("threshold"))
        until(driver, lambda: find(driver, "h1").get_attribute("textContent") == title)  # noqa: B023
        find(driver, IDLE)
        assert not driver.find_elements(By.CSS_SELECTOR, ".adlab-error, .stAlert, .stException"), name


def test_a_drag_moves_the_metrics_and_the_release_reaches_the_url(driver, server):
    driver.get(server.url)
    recall(driver)
    find(driver, IDLE)
    check_a_drag(driver)
    until(driver, lambda: "rule=manual" in driver.current_url)


@pytest.mark.parametrize(
    "address, handle, offset, figure",
    [
        (
            "?dataset=hypothyroid&flag_when=TSH+above+6",
            "[data-testid=adlab-handle]",
            (90, 0),
            "[data-testid=adlab-caught]",
        ),
        ("?dataset=water-flow", "[data-testid=adlab-scores]", (0, 5), "[data-testid=adlab-timeline] .events"),
        ("failures", ".pad", (60, 20), "[data-testid=adlab-reading]"),
    ],
    ids=["rule", "timeline", "playground"],
)
def test_a_live_view_follows_the_mouse_and_the_release_reaches_the_url(driver, server, address, handle, offset, figure):
    driver.get(f"{server.url}/{address}")
    until(driver, lambda: find(driver, figure).get_attribute("textContent"))
    find(driver, IDLE)
    before, first_address = find(driver, figure).get_attribute("textContent"), driver.current_url
    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", find(driver, handle))
    webdriver.ActionChains(driver).click_and_hold(find(driver, handle)).move_by_offset(*offset).perform()
    until(driver, lambda: find(driver, figure).get_attribute("textContent") != before)
    webdriver.ActionChains(driver).release().perform()
    until(driver, lambda: driver.current_url != first_address)


def test_an_upload_outlives_a_reload(driver, server):
    driver.get(server.url)
    until(driver, lambda: "Upload your own file" in text(driver))
    find(driver, IDLE)
    driver.find_element(By.XPATH, "//summary[contains(., 'Upload your own file')]").click()
    find(driver, "input[type=file]").send_keys(str(PUMPS))
    until(driver, lambda: "pumps.csv: 60 rows" in text(driver) and "file=" in driver.current_url.replace(".name", ""))
    driver.refresh()
    until(driver, lambda: "pumps.csv: 60 rows" in text(driver))
    assert not driver.find_elements(By.CSS_SELECTOR, ".adlab-error")


def test_the_offline_report_is_live(driver, tmp_path):
    result = adlab.run("wisconsin")
    (path := tmp_path / "report.html").write_text(adlab.report(result), "utf-8")
    driver.get(path.as_uri())
    assert float(recall(driver)) == pytest.approx(result.validation.recall)
    check_a_drag(driver)
