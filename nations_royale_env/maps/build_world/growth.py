"""Shares the tiles out among the provinces, each of which grows overland from one place."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra

from nations_royale_env.maps.build_world.natural_earth import DEGREE, Place
from nations_royale_env.maps.build_world.tiles import Tiles

Owners = NDArray[np.intp]  # a province for each tile

NOBODY = -1
_FRONTIER_TOLL = 3 * DEGREE  # so that a province fills its own country before it spills over
_REGION_MAJORITY = 0.62
_FARTHEST_ISLAND = 5 * DEGREE


def grow_provinces(tiles: Tiles, origins: Sequence[Place]) -> Owners:
    """Give each tile its province. Remote islands with no province of their own go to NOBODY."""
    seeds = shapely.STRtree(tiles.shapes).nearest([place.point for place in origins])
    owners = np.full(len(tiles.shapes), NOBODY)
    owners[seeds] = range(len(seeds))
    owners = _spread(tiles, owners)
    owners = _keep_regions_whole(tiles, owners, seeds)
    owners = _spread(tiles, _without_exclaves(tiles, owners, seeds))
    return _adopt_islands(tiles, owners)


def _graph(tiles: Tiles, group: NDArray[Any] | None = None) -> Any:
    """Link tiles that touch, by the cost of walking between them; within groups only, if given."""
    a, b = np.array(list(tiles.shared_length), np.int32).T
    if group is not None:
        a, b = a[group[a] == group[b]], b[group[a] == group[b]]
    middles = shapely.centroid(tiles.shapes)
    cost = shapely.distance(middles[a], middles[b])
    cost += _FRONTIER_TOLL * (tiles.country[a] != tiles.country[b])
    return coo_array((cost, (a, b)), shape=(len(middles), len(middles))).tocsr()


def _spread(tiles: Tiles, owners: Owners) -> Owners:
    """Give each free tile to the owner of the nearest tile that can be walked to."""
    owned = np.flatnonzero(owners != NOBODY)
    _, _, nearest = dijkstra(
        _graph(tiles), directed=False, indices=owned, min_only=True, return_predecessors=True
    )
    return np.where(nearest >= 0, owners[np.maximum(nearest, 0)], NOBODY)


def _keep_regions_whole(tiles: Tiles, owners: Owners, seeds: NDArray[np.intp]) -> Owners:
    """Hand a region to the province that has most of it, so that borders follow real lines."""
    owners, areas = owners.copy(), shapely.area(tiles.shapes)
    for region in np.unique(tiles.region[owners != NOBODY]):
        inside = (tiles.region == region) & (owners != NOBODY)
        held = np.bincount(owners[inside], areas[inside])
        leader = held.argmax()
        uncontested = all(owners[seeds[inside[seeds]]] == leader)
        if uncontested and held[leader] >= _REGION_MAJORITY * held.sum():
            owners[inside] = leader
    return owners


def _without_exclaves(tiles: Tiles, owners: Owners, seeds: NDArray[np.intp]) -> Owners:
    _, patch = connected_components(_graph(tiles, owners), directed=False)
    return np.where(np.isin(patch, patch[seeds]), owners, NOBODY)


def _adopt_islands(tiles: Tiles, owners: Owners) -> Owners:
    """Attach each unclaimed island to the nearest coast, its own country's if that is near."""
    _, island_of = connected_components(_graph(tiles), directed=False)
    claimed = np.flatnonzero(owners != NOBODY)
    coasts = shapely.STRtree(tiles.shapes[claimed])
    owners = owners.copy()
    for island in np.unique(island_of[owners == NOBODY]):
        pieces = island_of == island
        shape = shapely.union_all(tiles.shapes[pieces])
        near = claimed[coasts.query(shape, "dwithin", _FARTHEST_ISLAND)]
        if len(near):
            foreign = ~np.isin(tiles.country[near], tiles.country[pieces])
            cost = shapely.distance(shape, tiles.shapes[near]) + _FRONTIER_TOLL * foreign
            owners[pieces] = owners[near[cost.argmin()]]
    return owners
