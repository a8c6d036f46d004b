"""Choices by lot, and the player that makes nothing else."""

from nations_royale_env.engine.codes import NOWHERE, Building
from nations_royale_env.engine.orders import Order, build_order, group_send, rally_order
from nations_royale_env.engine.posts import in_reach
from nations_royale_env.engine.sets import Provinces, count, load, members
from nations_royale_env.engine.state import Atlas, Board
from nations_royale_env.engine.tactics import GROUPS, SHARES
from nations_royale_env.jit import kernel
from nations_royale_env.records import Array
from nations_royale_env.rng import Stream, draw

_BUILDINGS = len(Building)


@kernel
def pick_province(stream: Stream, provinces: Provinces) -> int:
    left = draw(stream, count(provinces))
    for province in members(provinces):
        if left == 0:
            return province
        left -= 1
    return NOWHERE


@kernel
def pick_weighted(stream: Stream, weights: Array) -> int:
    total = 0
    for index in range(len(weights)):
        total += weights[index]
    left = draw(stream, total)
    for index in range(len(weights)):
        left -= weights[index]
        if left < 0:
            return index
    return 0


@kernel
def random_order(atlas: Atlas, board: Board, nation: int, stream: Stream) -> Order:
    """Draw a verb, then its parts. The order may be illegal: the caller draws again."""
    verb = draw(stream, 3)
    if verb == 0:
        target = pick_province(stream, in_reach(board, nation))
        share, within = SHARES[draw(stream, len(SHARES))], GROUPS[draw(stream, len(GROUPS))]
        return group_send(target, share, within)
    province = pick_province(stream, load(board.held[nation]))
    if verb == 1:
        return build_order(province, draw(stream, _BUILDINGS))
    return rally_order(province, draw(stream, atlas.province_count))
