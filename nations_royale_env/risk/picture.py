"""The board as an RGB picture."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nations_royale_env.records import Array
from nations_royale_env.risk import layout
from nations_royale_env.risk.board import BONUSES, TERRITORIES
from nations_royale_env.risk.game import Game

_SEATS = ("firebrick", "royalblue", "forestgreen", "darkgoldenrod", "rebeccapurple", "chocolate")
_SEA, _LAND, _LINE, _INK = "#dce9f2", "#f5efdf", "#9aa3a8", "#2b3338"
_SMOOTHING = 2  # Pillow does not antialias shapes, so they are drawn larger and then reduced


def to_picture(game: Game, names: Sequence[str]) -> Array:
    image = _empty_board().copy()
    pen, public = ImageDraw.Draw(image), game.public
    for centre, owner, armies in zip(layout.CENTRES, public.owner, public.armies, strict=True):
        _disc(pen, centre, layout.RADIUS, _SEATS[owner])
        _write(pen, centre, str(armies), 16 if armies < 1000 else 11, fill="white")
    for seat, name in enumerate(names):
        y = layout.HEIGHT - 25 - 22 * (len(names) - 1 - seat)
        _disc(pen, (28, y), 8, _SEATS[seat])
        _write(pen, (44, y), name, 14, anchor="lm")
    _write(pen, (layout.WIDTH - 15, 20), f"Round {public.round_number}", 16, anchor="rm")
    return np.array(image.reduce(_SMOOTHING))


@functools.cache
def _empty_board() -> Image.Image:
    image = Image.new("RGB", (layout.WIDTH * _SMOOTHING, layout.HEIGHT * _SMOOTHING), _SEA)
    pen = ImageDraw.Draw(image)
    for name, coast in layout.COASTS.items():
        pen.polygon(_scaled(*coast), fill=_LAND, outline=_LINE)
        _write(pen, layout.CONTINENT_LABELS[name], f"{name} +{BONUSES[name]}", 16)
    for line in layout.BORDER_LINES:
        pen.line(_scaled(*line), fill=_LINE, width=2 * _SMOOTHING)
    for name, (x, y) in zip(TERRITORIES, layout.CENTRES, strict=True):
        _write(pen, (x, y + layout.RADIUS + 10), name, 12, stroke_width=5, stroke_fill=_LAND)
    return image


def _scaled(*points: layout.Point) -> list[layout.Point]:
    return [(x * _SMOOTHING, y * _SMOOTHING) for x, y in points]


def _disc(pen: ImageDraw.ImageDraw, centre: layout.Point, radius: int, colour: str) -> None:
    x, y = centre
    pen.ellipse(_scaled((x - radius, y - radius), (x + radius, y + radius)), fill=colour)


_font = functools.cache(ImageFont.load_default)


def _write(pen: ImageDraw.ImageDraw, at: layout.Point, text: str, size: int, **style: Any) -> None:
    style = {"fill": _INK, "anchor": "mm", **style}
    pen.text(_scaled(at)[0], text, font=_font(size * _SMOOTHING), **style)
