"""Chromium for the tests marked `browser`. Any console error fails the test."""

import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    tab, errors = browser.new_page(viewport={"width": 1200, "height": 760}), []
    tab.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
    tab.on("pageerror", lambda error: errors.append(str(error)))
    yield tab
    tab.close()
    assert errors == []


def spot_of(page, owner, province):
    """Where a province's centre is in the window. `owner` names the page's main object."""
    box = page.locator("#stage").bounding_box()
    x, y = page.evaluate(f"{owner}.board.camera.toScreen(CHART.centres[{province}])")
    return box["x"] + x, box["y"] + y


def wait_for_text(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()
