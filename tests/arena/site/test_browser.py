import shutil

import pytest

from nations_royale_env.arena.site.building import build_site
from tests.arena.analysis.logs import write_log
from tests.arena.analysis.test_heuristics import MATCH, THREE
from tests.arena.site.test_pages import MARKUP, write_hostile_folder

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """An offline phone, on which no script may fail and no file may be missing."""
    context = browser.new_context(viewport={"width": 375, "height": 700}, offline=True)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def site(tmp_path):
    write_log(tmp_path, players=THREE, events=MATCH)
    return build_site(tmp_path).index.parent


def troops(page):
    return [int(count) for count in page.locator("#board .troops").all_text_contents()]


def test_every_page_fits_a_phone_and_runs_no_players_markup(page, tmp_path):
    site = write_hostile_folder(tmp_path).index.parent
    for path in sorted(site.rglob("*.html")):
        page.goto(path.as_uri() + "#99")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
        assert page.locator("img").count() == 0
    assert page.locator("#talk .message p").text_content() == MARKUP
    assert page.locator("#talk .thought").count() == 1
    page.uncheck("#thoughts")
    assert page.locator("#talk .thought").count() == 0


def test_the_scrubber_moves_the_board_and_the_chat_both_ways(page, site):
    page.goto((site / "replays/toy-a-00000.html").as_uri())
    assert troops(page) == [1, 1, 2, 5, 1]
    page.locator("#scrubber").fill(page.get_attribute("#scrubber", "max"))
    assert troops(page) == [6, 3, 2, 2, 1]
    assert "Red to Blue, in private" in page.text_content("#talk")
    page.keyboard.press("Shift+ArrowLeft")
    assert page.text_content("#when") == "Round 3"
    page.locator("#scrubber").fill("1")
    assert (troops(page), page.text_content("#talk")) == ([3, 1, 2, 5, 1], "")
    page.select_option("#speed", "16")
    page.click("#play")
    page.get_by_text("Red wins (conquest)").wait_for()


def test_a_post_draws_its_boards_and_a_moment_opens_the_replay_there(page, site):
    page.goto((site / "matches/toy-a-00000.html").as_uri())
    assert page.locator(".pictures .territory").count() == 4 * 5
    page.locator(".timeline li", has_text="knock-out").get_by_role("link").click()
    assert page.text_content("#moves .now") == "Green is knocked out by Red"
