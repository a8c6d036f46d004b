"""Small smooth shapes and words, each drawn once and then stamped on pictures."""

import cmath
from collections.abc import Sequence
from functools import cache, lru_cache

from PIL import Image, ImageColor, ImageDraw, ImageFont

from nations_royale_env.render import colours

HEADINGS = 32
_FINE = 4  # shapes are drawn this much larger and then reduced
_ARROW = (1, -0.8 + 0.75j, -0.35, -0.8 - 0.75j)
_STAR = tuple(-1j * cmath.rect(0.45 if tip % 2 else 1, tip * cmath.pi / 5) for tip in range(10))
_DOT = tuple(cmath.rect(1, tip * cmath.pi / 6) for tip in range(12))

_font = cache(ImageFont.load_default)


def stamp(image: Image.Image, sprite: Image.Image, x: float, y: float, anchor: float = 0.5) -> None:
    """Put a sprite's middle at a point; or its left end, with an anchor of 0, or right, with 1."""
    width, height = sprite.size
    image.paste(sprite, (round(x - width * anchor), round(y - height / 2)), sprite)


@lru_cache(maxsize=8192)
def words(text: str, size: int, colour: str, halo: str | None = None) -> Image.Image:
    """Text whose middle is that of its capitals and digits."""
    font = _font(size * _FINE)
    width, height = int(font.getlength(text)) // _FINE + 3, 2 * (size * 3 // 4) + 1
    image = Image.new("RGBA", (width * _FINE, height * _FINE), f"{halo or colour}00")
    start = image.width / 2, (height + round(0.7 * size)) // 2 * _FINE
    pen = ImageDraw.Draw(image)
    if halo:
        pen.text(start, text, halo, font, anchor="ms", stroke_width=_FINE + 1)
    pen.text(start, text, colour, font, anchor="ms", stroke_width=1)
    return image.reduce(_FINE)


@lru_cache(maxsize=4096)
def arrow(heading: int, radius: int, colour: str) -> Image.Image:
    turn = cmath.rect(1, 2 * cmath.pi * heading / HEADINGS)
    return _shape([point * turn for point in _ARROW], radius, colour)


@cache
def star(radius: int, colour: str) -> Image.Image:
    return _shape(_STAR, radius, colour)


@cache
def dot(radius: float, colour: str) -> Image.Image:
    return _shape(_DOT, radius, colour)


@cache
def lighter(colour: str) -> str:
    return "#" + bytes((channel + 255) // 2 for channel in ImageColor.getrgb(colour)).hex()


def _shape(points: Sequence[complex], radius: float, colour: str) -> Image.Image:
    side = (2 * int(radius) + 5) * _FINE
    image = Image.new("RGBA", (side, side))
    spots = [point * radius * _FINE + (1 + 1j) * side / 2 for point in points]
    ring = [(spot.real, spot.imag) for spot in spots]
    pen = ImageDraw.Draw(image)
    pen.line(ring + ring[:2], fill=colours.PANEL, width=_FINE + 3, joint="curve")
    pen.polygon(ring, fill=colour)
    return image.reduce(_FINE)
