"""What the browser is told. It draws these facts and works out none of the rules for itself."""

from functools import lru_cache
from typing import Any

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from nations_royale_env.engine.codes import NEUTRAL, Refusal
from nations_royale_env.engine.rules import DECISION_TICKS, SEAL_PERCENT, SECOND
from nations_royale_env.game.orders import BUILDINGS, Order, Void
from nations_royale_env.game.setup import Setup
from nations_royale_env.game.view import REASONS, View
from nations_royale_env.maps import Map
from nations_royale_env.pages import render_page
from nations_royale_env.records import Array
from nations_royale_env.render import captions, colours
from nations_royale_env.render.chart import chart_of
from nations_royale_env.text.writing import order_text

_LEVEL_PLACES = 16 ** np.arange(len(BUILDINGS))  # a province's levels travel as one number
_INKS = ("SEA", "LANE", "PANEL", "DANGER", "LIGHT_INK", "MUTED_INK", "DARK_INK")


def _chart_script(world: Map) -> str:
    """A script that defines `CHART`: all that is the same in every war on a map."""
    chart = chart_of(world)
    content = {
        "names": world.names,
        "nations": world.nations,
        "capitals": world.capitals,
        "size": _whole(chart.size),
        "wraps": chart.wraps,
        "centres": _whole(chart.centres),
        "rooms": _whole(chart.rooms),
        "rings": [(province, _whole(ring.ravel())) for province, ring in chart.rings],
        "roads": _whole(chart.lines(chart.roads)),
        "lanes": _whole(chart.lines(chart.lanes)),
        "inks": {name: getattr(colours, name) for name in _INKS},
        "buildings": BUILDINGS,
        "neutral": NEUTRAL,
        "second": SECOND,
        "decision": DECISION_TICKS,
        "seal": SEAL_PERCENT / 100,
    }
    return f"const CHART = {htmlsafe_json_dumps(content, separators=(',', ':'))};\n"


@lru_cache(maxsize=8)
def page_code(world: Map, own_script: str) -> dict[str, str]:
    """The script and the styles of a page that shows a war on this map."""
    scripts = map(render_page, ("render/web/board.js", "render/web/panels.js", own_script))
    styles = map(render_page, ("pages/style.css", "render/web/war.css"))
    return {"js": "\n".join([_chart_script(world), *scripts]), "css": "\n".join(styles)}


def seat(setup: Setup, nation: int) -> dict[str, Any]:
    return {"player": nation, "palette": colours.owner_colours(setup.map, nation)}


def provinces(view: View) -> dict[str, Array]:
    """A number for each province. Most of them seldom change, which compresses well."""
    return {
        "owners": view.owners,
        "garrisons": view.garrisons,
        "caps": view.caps,
        "costsOverGarrisons": view.costs - view.garrisons,
        "levels": view.buildings @ _LEVEL_PLACES,
    }


def facts(view: View) -> dict[str, Any]:
    return {
        "tick": view.tick,
        "gold": view.gold,
        "income": view.income,
        "aims": list(view.aims.items()),
        "banner": captions.banner(view),
    }


def order_entry(tick: int, order: Order, refusal: int, world: Map) -> dict[str, Any]:
    """An order as a line of the war's diary."""
    text = "(no order)" if isinstance(order, Void) else order_text(order, world)
    entry = {"tick": tick, "kind": "order", "text": text}
    return entry | {"kind": "refused", "reason": REASONS[Refusal(refusal)]} if refusal else entry


def news_entries(view: View) -> list[dict[str, Any]]:
    return [
        {"tick": tick, "kind": "own-news" if own else "news", "text": text}
        for tick, text, own in captions.headlines(view)
    ]


def _whole(values: Array) -> Any:
    return np.rint(values).astype(int).tolist()
