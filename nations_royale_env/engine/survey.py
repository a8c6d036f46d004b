"""Work out, once for a map, the distances and ways that wars look up."""

from nations_royale_env.engine.codes import ALL
from nations_royale_env.engine.routes import goes_on, lowest, search_from, widen
from nations_royale_env.engine.sets import load, members, nothing, only
from nations_royale_env.engine.state import Atlas
from nations_royale_env.jit import entry_kernel, kernel
from nations_royale_env.records import Array

_FARTHEST = 255


@entry_kernel
def survey(atlases: Array) -> None:
    for index in range(len(atlases)):
        atlas = atlases[index]
        for aim in range(atlas.province_count):
            _survey_ways_to(atlas, aim)


@kernel
def _survey_ways_to(atlas: Atlas, aim: int) -> None:
    world = load(atlas.everywhere)
    search = search_from(atlas, aim, world)
    one_nearer, two_nearer = only(aim), nothing()
    atlas.toward[aim, aim] = aim
    while True:
        for here in members(search.ring):
            steps = load(atlas.by_land[here]) & one_nearer | load(atlas.by_sea[here]) & two_nearer
            atlas.toward[aim, here] = lowest(steps)
            atlas.distance[aim, here] = min(search.distance, _FARTHEST)
        if not goes_on(search, world, ALL):
            return
        one_nearer, two_nearer = search.ring, one_nearer
        search = widen(atlas, search)
