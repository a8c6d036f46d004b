"""Searches over the map, a ring of equally distant provinces at a time."""

from typing import NamedTuple

from nations_royale_env.engine.codes import NOWHERE
from nations_royale_env.engine.sets import Provinces, load, members, nothing, only
from nations_royale_env.engine.state import Atlas
from nations_royale_env.jit import kernel


class Search(NamedTuple):
    ring: Provinces  # exactly `distance` borders from the origin
    afloat: Provinces  # one border further, by a sea lane that is half crossed
    unreached: Provinces
    distance: int


@kernel
def neighbours(atlas: Atlas, province: int) -> Provinces:
    return load(atlas.by_land[province]) | load(atlas.by_sea[province])


@kernel
def lowest(provinces: Provinces) -> int:
    for province in members(provinces):
        return province
    return NOWHERE


@kernel
def search_from(atlas: Atlas, origin: int, land: Provinces) -> Search:
    """Begin a search that passes only through `land`."""
    ring = load(atlas.by_land[origin]) & land
    return Search(ring, load(atlas.by_sea[origin]), land & ~ring & ~only(origin), 1)


@kernel
def widen(atlas: Atlas, search: Search) -> Search:
    ring, afloat = search.afloat, nothing()
    for province in members(search.ring):
        ring |= load(atlas.by_land[province])
        afloat |= load(atlas.by_sea[province])
    ring &= search.unreached
    return Search(ring, afloat, search.unreached & ~ring, search.distance + 1)


@kernel
def goes_on(search: Search, wanted: Provinces, borders: int) -> bool:
    """Might a wider ring, at most `borders` from the origin, still find any of `wanted`?"""
    can_spread = search.ring | (search.afloat & search.unreached)
    return (search.distance < borders) & bool(wanted & search.unreached) & bool(can_spread)


@kernel
def reached(
    atlas: Atlas, origin: int, land: Provinces, wanted: Provinces, borders: int
) -> Provinces:
    """Find those of `wanted` that a route through `land` joins to `origin` within `borders`."""
    search = search_from(atlas, origin, land)
    while goes_on(search, wanted, borders):
        search = widen(atlas, search)
    return wanted & land & ~search.unreached
