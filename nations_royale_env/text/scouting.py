"""What the board text works out from the map and the public board, by the engine's own rules."""

import functools

import numpy as np

from nations_royale_env.engine.codes import ALL
from nations_royale_env.engine.marching import UNLIMITED, group_call, levy
from nations_royale_env.engine.posts import next_objective
from nations_royale_env.game.atlas import atlas_of
from nations_royale_env.game.view import View
from nations_royale_env.jit import entry_kernel
from nations_royale_env.maps import Map
from nations_royale_env.records import Array

GROUPS = (1, 2, 4, 6)  # borders; the group of all follows them
_WITHINS = np.array([*GROUPS, ALL])


def touching(view: View) -> dict[int, list[int]]:
    """For each bordering province, the own provinces next to it."""
    neighbours, owned = _neighbours(view.map), set(view.owned)
    return {target: [p for p in neighbours[target] if p in owned] for target in view.bordering}


def group_troops(view: View) -> list[list[int]]:
    """For each bordering province, the troops that each group would send there at 100%."""
    troops = np.empty((len(view.bordering), len(_WITHINS)), np.int64)
    targets = np.array(view.bordering, np.int64)
    _count_groups(atlas_of(view.map), view.outlook, targets, _WITHINS, troops)
    return troops.tolist()


def next_strike(view: View, camp: int) -> int:
    """Where an aimed camp strikes next; `NOWHERE` once the whole way is held."""
    return _next_strike(atlas_of(view.map), view.outlook, camp)


def ways_to_capitals(view: View) -> list[tuple[int, int]]:
    """For each nation, how many borders its capital is from own land, and the first step there."""
    atlas = atlas_of(view.map)
    capitals, owned = np.array(view.map.capitals), np.array(view.owned)
    apart = atlas["distance"][0][capitals][:, owned]
    steps = atlas["toward"][0][capitals, owned[apart.argmin(axis=1)]]
    return list(zip(apart.min(axis=1).tolist(), steps.tolist(), strict=True))


@functools.lru_cache(maxsize=256)
def _neighbours(world: Map) -> list[tuple[int, ...]]:
    return [world.neighbours(province) for province in range(len(world.names))]


@entry_kernel
def _count_groups(
    atlases: Array, outlooks: Array, targets: Array, withins: Array, troops: Array
) -> None:
    atlas, board, nation = atlases[0], outlooks[0].board, outlooks[0].seat.nation
    for row in range(len(targets)):
        for group in range(len(withins)):
            call = group_call(atlas, board, nation, targets[row], withins[group], 100, UNLIMITED)
            troops[row, group] = levy(atlas, board, call, False).troops


@entry_kernel
def _next_strike(atlases: Array, outlooks: Array, camp: int) -> int:
    board = outlooks[0].board
    return next_objective(atlases[0], board, outlooks[0].seat.nation, camp, board.aim[camp])
