"""A map, laid out for the kernels."""

import functools
from collections.abc import Sequence

import numpy as np

from nations_royale_env.engine.codes import NEUTRAL
from nations_royale_env.engine.sets import store
from nations_royale_env.engine.state import Atlas
from nations_royale_env.engine.survey import survey
from nations_royale_env.maps import Map
from nations_royale_env.records import Array, new_records


@functools.lru_cache(maxsize=256)
def atlas_of(world: Map) -> Array:
    """The map's one `Atlas` record, in an array. Every war shares it, so only read it."""
    return make_atlases([world])


def make_atlases(maps: Sequence[Map]) -> Array:
    atlases = new_records(Atlas, len(maps))
    for atlas, world in zip(atlases, maps, strict=True):
        _copy_map(atlas, world)
    survey(atlases)
    for atlas, world in zip(atlases, maps, strict=True):
        count = len(world.nations)
        apart = atlas.distance[np.ix_(world.capitals, world.capitals)]
        atlas.nearest_nations[:count, :count] = np.argsort(apart, axis=1, kind="stable")
    return atlases


def _copy_map(atlas: Atlas, world: Map) -> None:
    atlas.province_count, atlas.nation_count = len(world.names), len(world.nations)
    store(atlas.everywhere, (1 << len(world.names)) - 1)
    atlas.sizes[: len(world.names)] = world.sizes
    atlas.capital[: len(world.nations)] = world.capitals
    atlas.capital_of[:] = NEUTRAL
    atlas.capital_of[list(world.capitals)] = range(len(world.nations))
    for table, links in ((atlas.by_land, world.borders), (atlas.by_sea, world.sea_lanes)):
        pairs = np.array(links, np.uint64).reshape(-1, 2)
        here, there = np.concatenate([pairs, pairs[:, ::-1]]).T
        np.bitwise_or.at(table, (here, there // 64), np.uint64(1) << there % 64)
