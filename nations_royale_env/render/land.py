"""The land and sea of a picture. A map is rasterised once; a frame only looks up its colours."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from nations_royale_env.engine.codes import NEUTRAL
from nations_royale_env.limits import MAX_PROVINCES
from nations_royale_env.maps import Map
from nations_royale_env.records import Array
from nations_royale_env.render import colours
from nations_royale_env.render.chart import Chart, chart_of

_FINE = 3  # samples along a pixel's side, since Pillow does not smooth shapes
_SEA, _LANE, _ROAD, _FIRST_BORDER = range(MAX_PROVINCES, MAX_PROVINCES + 4)
_DASH = 3 * _FINE
_INNER_BORDER_SHADE, _FRONT_SHADE = 0.7, 0.15


@dataclass(frozen=True, eq=False)
class Stencil:
    """A patch is a province, the sea, a kind of line, or the border between two provinces."""

    scale: float  # a chart's point is at `point * scale + offset` in the picture
    offset: Array
    pixels: Array  # each pixel's patch; or, counting on from the patches, its blend
    blends: Array  # [sample, blend]: the patches that meet in a pixel
    borders: Array  # [side, border]: its provinces

    def paint(self, owners: Array, owner_colours: tuple[str, ...]) -> Image.Image:
        patches = np.zeros((_FIRST_BORDER + self.borders.shape[1], 4), np.uint16)
        patches[: len(owners)] = _channels(owner_colours)[owners]
        patches[_SEA:_FIRST_BORDER] = _channels((colours.SEA, colours.LANE, colours.MUTED_INK))
        one, other = owners[self.borders]
        front = (one != other) & (np.minimum(one, other) != NEUTRAL)
        shade = np.where(front, _FRONT_SHADE, _INNER_BORDER_SHADE)
        patches[_FIRST_BORDER:] = patches[self.borders[0]] * shade[:, None]
        # A colour's four channels are looked up and added as one number.
        sums = patches.view(np.uint64).ravel().take(self.blends).sum(axis=0)
        blended = sums.view(np.uint16).reshape(-1, 4) // _FINE**2
        palette = np.vstack([patches, blended]).astype(np.uint8).view(np.uint32).ravel()
        size = self.pixels.shape[::-1]
        return Image.frombytes("RGB", size, palette.take(self.pixels).data, "raw", "RGBX")


@lru_cache(maxsize=16)
def stencil_of(world: Map, width: int, height: int, footer: int) -> Stencil:
    """Fit the map into a picture, above a strip of `footer` pixels."""
    chart = chart_of(world)
    room = np.array([width, height - footer])
    scale = float((room / chart.size).min())
    offset = (room - chart.size * scale) / 2
    patches = _rasterise(chart, (width * _FINE, height * _FINE), scale * _FINE, offset * _FINE)
    borders = _mark_borders(patches)
    samples = np.stack([patches[y::_FINE, x::_FINE] for y, x in np.ndindex(_FINE, _FINE)])
    pixels, mixed = samples[0].astype(np.intp), (samples != samples[0]).any(axis=0)
    pixels[mixed] = _FIRST_BORDER + borders.shape[1] + np.arange(mixed.sum())
    return Stencil(scale, offset, pixels, np.ascontiguousarray(samples[:, mixed]), borders)


def _rasterise(chart: Chart, size: tuple[int, int], scale: float, offset: Array) -> Array:
    image = Image.new("I", size, _SEA)
    pen = ImageDraw.Draw(image)
    for line in chart.lines(chart.lanes):
        start, end = line.reshape(2, 2) * scale + offset
        stops = np.linspace(start, end, 2 * int(np.hypot(*(end - start)) / _DASH / 2) + 2)
        for dash in stops.reshape(-1, 4).tolist():
            pen.line(dash, fill=_LANE, width=_FINE)
    for line in chart.lines(chart.roads):
        pen.line((line.reshape(2, 2) * scale + offset).ravel().tolist(), fill=_ROAD, width=_FINE)
    for province, ring in chart.rings:
        pen.polygon((ring * scale + offset).ravel().tolist(), fill=province)
    return np.array(image)


def _mark_borders(patches: Array) -> Array:
    """Turn the samples on both sides of each border into a patch. Return its provinces."""
    flat, places, pairs = patches.ravel(), [], []
    for step in (1, patches.shape[1]):
        at = np.flatnonzero(flat[:-step] != flat[step:])
        at = at[(flat[at] < _SEA) & (flat[at + step] < _SEA)]
        low, high = np.minimum(flat[at], flat[at + step]), np.maximum(flat[at], flat[at + step])
        places += [at, at + step]
        pairs += [low * MAX_PROVINCES + high] * 2
    borders, which = np.unique(np.concatenate(pairs), return_inverse=True)
    flat[np.concatenate(places)] = _FIRST_BORDER + which
    return np.array(np.divmod(borders, MAX_PROVINCES))


@lru_cache(maxsize=64)
def _channels(names: tuple[str, ...]) -> Array:
    return np.array([ImageColor.getcolor(name, "RGBA") for name in names])
