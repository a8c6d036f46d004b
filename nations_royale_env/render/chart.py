"""A chart: where everything of a map is drawn, even if its file has no coordinates."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nations_royale_env.maps import Map
from nations_royale_env.maps.graph import Pair, hops_from
from nations_royale_env.records import Array

EXTENT = 8000  # of a chart's longer side; fine enough for whole numbers at any zoom
_DISC = np.exp(2j * np.pi * np.arange(40) / 40).view(float).reshape(-1, 2)
_SPECK = 0.009  # of the map: a lone island smaller than this is drawn as a disc
_LAYOUT_ROUNDS = 150


@dataclass(frozen=True, eq=False)
class Chart:
    """Points are rows of x and y, from 0 to `size`."""

    size: Array
    wraps: bool  # its left and right edges are the same line
    centres: Array
    rooms: Array  # how wide a label each centre has room for
    rings: list[tuple[int, Array]]  # with their provinces; large first, so that enclaves show
    roads: tuple[Pair, ...]  # the borders, if the shapes do not show them
    lanes: tuple[Pair, ...]

    def way(self, start: Array | int, end: Array | int) -> Array:
        """The step from one centre to another, the short way round."""
        step = self.centres[end] - self.centres[start]
        if self.wraps:
            step[..., 0] -= self.size[0] * np.round(step[..., 0] / self.size[0])
        return step

    def lines(self, links: tuple[Pair, ...]) -> Array:
        """Each link as x, y, x, y. One that leaves by an edge comes back at the other."""
        a, b = np.array(links, int).reshape(-1, 2).T
        way = self.way(a, b)
        leaves = np.abs(self.centres[a] + way - self.centres[b])[:, 0] > 1
        out = np.hstack([self.centres[a], self.centres[a] + way])
        return np.vstack([out, np.hstack([self.centres[b], self.centres[b] - way])[leaves]])


@lru_cache(maxsize=64)
def chart_of(world: Map) -> Chart:
    centres = np.array(world.centres or [(0, 0)], float)
    placed = bool(np.ptp(centres, axis=0).any())
    centres = centres if placed else _lay_out(world)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    rooms = np.where(gaps > 0, gaps, np.inf).min(axis=1)
    outlines = world.outlines if placed else None
    if outlines:
        rings = [(p, np.array(ring)) for p, outline in enumerate(outlines) for ring in outline]
        speck = _SPECK * np.ptp(centres, axis=0).max()
        for p, outline in enumerate(outlines):
            if np.ptp(np.vstack(outline), axis=0).max() < speck < rooms[p] / 3:
                rings.append((p, centres[p] + _DISC * speck))
    else:
        rooms = 0.7 * np.minimum(rooms, np.median(rooms))
        rings = [(p, centre + _DISC * rooms[p] / 2) for p, centre in enumerate(centres)]
    rings.sort(key=lambda ring: -np.ptp(ring[1], axis=0).prod())

    points = np.vstack([centres, *(ring for _, ring in rings)])
    corner, size = points.min(axis=0), np.ptp(points, axis=0)
    corner, size = corner - 0.02 * size.max(), size + 0.04 * size.max()
    width = world.wrap_width or 0
    wraps = placed and bool(centres[:, 0].min() >= 0 and centres[:, 0].max() < width)
    if wraps:
        corner[0], size[0] = 0, width
    scale = EXTENT / size.max()
    return Chart(
        size=size * scale,
        wraps=wraps,
        centres=(centres - corner) * scale,
        rooms=rooms * scale,
        rings=[(province, (ring - corner) * scale) for province, ring in rings],
        roads=() if outlines else world.borders,
        lanes=world.sea_lanes,
    )


def _lay_out(world: Map) -> Array:
    """Place provinces as far apart as they are in the graph, by stress majorisation."""
    count = len(world.names)
    neighbours = [world.neighbours(province) for province in range(count)]
    hops = np.array([hops_from(province, neighbours) for province in range(count)], float)
    centring = np.eye(count) - 1 / count
    spreads, axes = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    points = axes[:, :-3:-1] * np.sqrt(np.abs(spreads[:-3:-1]))
    # Provinces with the same neighbours start on one spot, and would never part.
    points += np.random.default_rng(0).normal(0, 0.01, points.shape)
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    solve = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(_LAYOUT_ROUNDS):
        spots = points[:, 0] + 1j * points[:, 1]
        pulls = weights * hops / np.maximum(np.abs(spots[:, None] - spots), 1e-9)
        points = solve @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
    return points
