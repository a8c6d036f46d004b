"""Breaks the land into small tiles that fit exactly, for provinces to be assembled from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from nations_royale_env.maps.build_world.natural_earth import DEGREE, Region
from nations_royale_env.maps.graph import Pair

_TILE_WIDTH = 1.1 * DEGREE
_SMALLEST_ISLAND = 0.3 * DEGREE**2
_SMALLEST_LAKE = 1.5 * DEGREE**2
_SNAP = 1 / 64  # closes the hairline seams where the data is cut at 180 degrees


class Tiles(NamedTuple):
    """Each tile lies within one region. The arrays have an entry for each tile."""

    shapes: NDArray[Any]
    region: NDArray[np.intp]
    country: NDArray[np.str_]
    shared_length: dict[Pair, float]  # of the side between two tiles


def cut_tiles(regions: Sequence[Region]) -> Tiles:
    shapes = shapely.set_precision([region.shape for region in regions], _SNAP)
    land = _without_specks(shapely.union_all(shapes))
    shapely.prepare(land)
    lines = shapely.union_all([*shapely.boundary(shapes), _mesh(land)], grid_size=_SNAP)
    faces = shapely.get_parts(shapely.polygonize([lines]))
    faces = faces[shapely.contains(land, shapely.point_on_surface(faces))]
    region = shapely.STRtree(shapes).nearest(shapely.point_on_surface(faces))
    country = np.array([regions[r].country for r in region])
    return Tiles(faces, region, country, shared_lengths(faces))


def shared_lengths(shapes: NDArray[Any]) -> dict[Pair, float]:
    """Measure the side that each two shapes share, given that they share its vertices too."""
    first_user: dict[frozenset[complex], int] = {}
    lengths: dict[Pair, float] = defaultdict(float)
    for index, shape in enumerate(shapes):
        for ring in shapely.get_rings(shapely.get_parts(shape)):
            for a, b in pairwise((shapely.get_coordinates(ring) @ [1, 1j]).tolist()):
                other = first_user.setdefault(frozenset((a, b)), index)
                if other != index:
                    lengths[other, index] += abs(a - b)
    return dict(lengths)


def _without_specks(land: Any) -> Any:
    """Sink the islands and fill the lakes that are too small to see."""
    return shapely.union_all(
        [
            shapely.Polygon(
                mass.exterior,
                [lake for lake in mass.interiors if shapely.Polygon(lake).area >= _SMALLEST_LAKE],
            )
            for mass in shapely.get_parts(land)
            if mass.area >= _SMALLEST_ISLAND
        ]
    )


def _mesh(land: Any) -> Any:
    """Lay an uneven honeycomb over the land, so that a cut through a large region looks natural."""
    left, top, right, bottom = land.bounds
    x, y = np.meshgrid(np.arange(left, right, _TILE_WIDTH), np.arange(top, bottom, _TILE_WIDTH))
    x[::2] += _TILE_WIDTH / 2
    points = np.column_stack([x.ravel(), y.ravel()])
    # RandomState is the generator whose sequence NumPy promises never to change.
    points += np.random.RandomState(0).uniform(-0.3, 0.3, points.shape) * _TILE_WIDTH
    edges = shapely.voronoi_polygons(shapely.multipoints(points), only_edges=True)
    edges = shapely.get_parts(edges)
    return shapely.multilinestrings(edges[shapely.intersects(land, edges)])
