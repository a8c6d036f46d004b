"""The replay viewer: one offline page that holds the frames which the engine made."""

import base64
import hashlib
import json
import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from nations_royale_env.engine.rules import DECISION_TICKS, SECOND
from nations_royale_env.files import PathLike, write_whole
from nations_royale_env.game.replay import Replay, Result
from nations_royale_env.game.rows import order_in, unpack
from nations_royale_env.game.view import Column
from nations_royale_env.maps import Map
from nations_royale_env.pages import render_page
from nations_royale_env.records import Array
from nations_royale_env.render import captions, frames

Decisions = Mapping[int, Mapping[str, str]]  # by tick: {"prompt": ..., "reply": ...}
_SCRIPT = "render/web/viewer.js"


def write_viewer(
    replay: Replay,
    path: PathLike,
    decisions: Decisions | None = None,
    assets: PathLike | None = None,
    title: str | None = None,
    back: str | None = None,
) -> None:
    """Write a page that plays the replay. `back` is the URL of a page to link to.

    With `assets`, a folder, many pages share one copy of the scripts, styles and map, and a war
    without `decisions` keeps a frame every 5 s, not every second.
    """
    links = None if assets is None else _share(replay.setup.map, Path(assets), Path(path).parent)
    every = DECISION_TICKS if links and not decisions else SECOND
    page = viewer_page(replay, decisions, title, back, every, links)
    write_whole(path, page.encode(errors="replace"))


def viewer_page(
    replay: Replay,
    decisions: Decisions | None = None,
    title: str | None = None,
    back: str | None = None,
    every: int = SECOND,
    links: dict[str, str] | None = None,
) -> str:
    setup, nation = replay.setup, replay.setup.players[0]
    film, result = _film(replay, every)
    talk = [(int(tick), said["prompt"], said["reply"]) for tick, said in (decisions or {}).items()]
    code: Mapping[str, object] = links or {"code": frames.page_code(setup.map, _SCRIPT)}
    return render_page(
        "render/web/viewer.html",
        nation=setup.map.nations[nation],
        war=captions.war_name(setup),
        title=title,
        back=back,
        result=result,
        ending=captions.ENDINGS.get(result.outcome, "Unfinished"),
        length=captions.clock(result.seconds),
        has_talk=bool(talk),
        film=film | frames.seat(setup, nation) | {"talk": _packed_json(sorted(talk))},
        **code,
    )


def _film(replay: Replay, every: int) -> tuple[dict[str, Any], Result]:
    facts, provinces, diary = [], [], []
    gone_by: dict[tuple[Column, int], int] = {}
    for war in replay.walk(every):
        view = war.view()
        facts.append(frames.facts(view))
        provinces.append(frames.provinces(view))
        diary += frames.news_entries(view)
        # A column is stored once, with the first frame that lacks it: it may be disbanded.
        seen: dict[Column, int] = {}
        for column in view.columns:
            seen[column] = twins = seen.get(column, 0) + 1
            gone_by[column, twins] = view.tick + every
    diary += [
        frames.order_entry(row.tick, order_in(row), row.refusal, view.map)
        for row in unpack(war.rows())
        if row.nation == view.nation
    ]
    marches = sorted(
        (c.left_tick, c.nation, c.troops, c.origin, c.target, c.lands_tick - c.left_tick, cut)
        for (c, _), tick in gone_by.items()
        for cut in [max(0, c.lands_tick - tick)]
    )
    columns = np.array(marches, np.int64).reshape(-1, 7).T
    columns[0] = np.diff(columns[0], prepend=0)
    changes = {
        name: _packed(np.diff([frame[name] for frame in provinces], axis=0, prepend=0).T)
        for name in provinces[0]
    }
    film = {
        "facts": _packed_json(facts),
        "diary": _packed_json(sorted(diary, key=lambda entry: entry["tick"])),
        "changes": changes,
        "columns": _packed(columns),
    }
    return film, Result.of(war)


def _packed(numbers: Array) -> str:
    """Int32s with their signs in the lowest bit, and all their first bytes first: mostly zeros."""
    signed = numbers.astype("<i4").ravel()
    folded = (signed << 1 ^ signed >> 31).view(np.uint8).reshape(-1, 4)
    return _deflated(folded.T.tobytes(), level=4)


def _packed_json(value: object) -> str:
    return _deflated(json.dumps(value, separators=(",", ":")).encode(), level=6)


def _deflated(content: bytes, level: int) -> str:
    return base64.b64encode(zlib.compress(content, level)).decode()


def _share(world: Map, folder: Path, page_folder: Path) -> dict[str, str]:
    """Files are named by their content, so that older pages keep the ones that they need."""
    urls = {}
    for suffix, content in frames.page_code(world, _SCRIPT).items():
        file = folder / f"viewer-{hashlib.sha256(content.encode()).hexdigest()[:12]}.{suffix}"
        if not file.is_file():
            write_whole(file, content)
        urls[suffix] = quote(Path(os.path.relpath(file, page_folder)).as_posix())
    return {"script": urls["js"], "stylesheet": urls["css"]}
