import pytest

import nations_royale_env as nr
from nations_royale_env.errors import InputError
from nations_royale_env.game.replay import Replay
from nations_royale_env.render.viewer import write_viewer
from tests.render.browsing import spot_of, wait_for_text
from tests.render.wars import MARKUP, damaged, tiny_replay, tiny_war


def view(page, replay, path, **options):
    write_viewer(replay, path, **options)
    page.goto(path.as_uri())
    wait_for_text(page, "#standings", "%")


def test_a_damaged_replay_gets_no_page(tmp_path):
    with pytest.raises(InputError, match="damaged"):
        write_viewer(damaged(tiny_replay()), tmp_path / "war.html")
    assert list(tmp_path.iterdir()) == []


def test_pages_share_one_copy_of_the_assets(tmp_path):
    for name in ("one", "two"):
        write_viewer(tiny_replay(), tmp_path / f"{name}.html", assets=tmp_path / "assets")
    assert sorted(file.suffix for file in (tmp_path / "assets").iterdir()) == [".css", ".js"]
    assert (tmp_path / "one.html").stat().st_size < 10_000


@pytest.mark.browser
def test_scrubbing_a_world_war_shows_what_the_engine_made(page, tmp_path):
    replay, requests = nr.play("median", "easy", war=1).replay, []
    page.on("request", lambda request: requests.append(request.url))
    view(page, replay, tmp_path / "war.html")
    views = [war.view() for war in replay.walk(10)]
    for engine in (views[-1], views[len(views) // 2], views[20], views[0]):
        page.locator("#scrubber").fill(str(engine.tick))
        frame = page.evaluate("""() => {
            const { frame, columns } = viewer.board, each = (read) => CHART.names.map((_, p) => read(p));
            return {
                owners: [...frame.owners], garrisons: [...frame.garrisons], caps: [...frame.caps],
                costs: each((p) => costOf(frame, p)),
                buildings: each((p) => CHART.buildings.map((_, b) => levelOf(frame, p, b))),
                columns: columns.map((c) => [c.nation, c.troops, c.origin, c.target, c.left_tick, c.lands_tick]),
            };
        }""")  # noqa: E501
        # A frame comes before its tick's orders, whose columns the page already shows.
        earlier = sorted(
            tuple(column) for column in frame.pop("columns") if column[4] < engine.tick
        )
        assert earlier == sorted(c for c in engine.columns if c.left_tick < engine.tick)
        assert frame == {name: getattr(engine, name).tolist() for name in frame}
        assert page.inner_text("#gold") == f"{engine.gold:,}"
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)


@pytest.mark.browser
def test_keys_step_through_orders_refusals_and_replies(page, tmp_path):
    talk = {0: {"prompt": "first", "reply": "go"}, 50: {"prompt": "second", "reply": MARKUP}}
    options = {"decisions": talk, "title": MARKUP, "assets": tmp_path / "shared #1"}
    view(page, tiny_replay(), tmp_path / "wars" / "war.html", **options)
    assert "SEND 100% FROM A TO B" in page.inner_text("#diary")
    page.keyboard.press("r")
    assert page.inner_text("#clock") == "0:05"
    assert "not yours" in page.inner_text("#diary .now")
    page.click("#tabs >> text=Reply")
    assert page.inner_text("#reply") == page.inner_text("h1") == MARKUP
    assert MARKUP in page.text_content("#standings") and page.locator("img").count() == 0
    page.keyboard.press("ArrowLeft")
    assert (page.inner_text("#reply"), page.text_content("#prompt")) == ("go", "first")
    page.keyboard.press(" ")
    wait_for_text(page, "#clock", "0:15")


@pytest.mark.browser
def test_the_map_tells_of_a_province_and_zooms_and_pans(page, tmp_path):
    view(page, Replay.of(tiny_war()), tmp_path / "war.html")
    x, y = spot_of(page, "viewer", 1)
    page.mouse.move(x, y)
    wait_for_text(page, "#tip", "Neutral")
    assert page.inner_text("#tip b") == "B"
    before = spot_of(page, "viewer", 2)
    page.mouse.wheel(0, -150)
    page.wait_for_function("() => viewer.board.camera.zoom > 1")
    assert abs(spot_of(page, "viewer", 2)[0] - x) > 1.3 * abs(before[0] - x)
    page.mouse.down()
    page.mouse.move(x + 30, y, steps=2)
    page.mouse.up()
    assert spot_of(page, "viewer", 1)[0] == pytest.approx(x + 30, abs=2)
