"""The reference player: it takes the cheapest land in sight, and never builds or guards."""

from nations_royale_env.engine.codes import NOWHERE
from nations_royale_env.engine.marching import (
    UNLIMITED,
    cost_to_take,
    group_call,
    levy,
    whole_troops,
)
from nations_royale_env.engine.orders import Order, group_send, no_order
from nations_royale_env.engine.routes import reached
from nations_royale_env.engine.sets import load, members, only
from nations_royale_env.engine.state import Atlas, Board
from nations_royale_env.engine.tactics import (
    UNRANKED,
    front_of,
    nearest,
    open_targets,
    ranked,
    winner,
    with_margin,
)
from nations_royale_env.jit import kernel

_MARGIN_PERCENT = 130
_FORWARD_SHARE_PERCENT = 50
_FORWARD_BORDERS = 2


@kernel
def greedy_order(atlas: Atlas, board: Board, nation: int) -> Order:
    """Attack the cheapest province that its neighbours can take, or else move troops forward."""
    best = UNRANKED
    for target in members(open_targets(board, nation)):
        rank = ranked(cost_to_take(board, target), target)
        if rank < best and _suffices(atlas, board, nation, target, 100):
            best = rank
    if best == UNRANKED:
        return _move_forward(atlas, board, nation)
    for share in (50, 75):
        if _suffices(atlas, board, nation, winner(best), share):
            return group_send(winner(best), share, 1)
    return group_send(winner(best), 100, 1)


@kernel
def _suffices(atlas: Atlas, board: Board, nation: int, target: int, share: int) -> bool:
    call = group_call(atlas, board, nation, target, 1, share, UNLIMITED)
    return levy(atlas, board, call, False).troops >= with_margin(board, target, _MARGIN_PERCENT)


@kernel
def _move_forward(atlas: Atlas, board: Board, nation: int) -> Order:
    """Draw the fullest interior garrison, and those around it, a step toward the front."""
    land = load(board.held[nation])
    front = front_of(atlas, board, nation)
    best = UNRANKED
    for province in members(land & ~front):
        troops = whole_troops(board, province)
        if 2 * troops >= board.cap[province]:
            best = min(best, ranked(UNLIMITED - troops, province))
    source = winner(best)
    if source == NOWHERE or not front:
        return no_order()
    near = reached(atlas, source, land, front, _FORWARD_BORDERS)
    if not near:
        near = only(atlas.toward[nearest(atlas, source, front), source])
    near &= ~load(board.bound[nation])
    if not near:
        return no_order()
    return group_send(nearest(atlas, source, near), _FORWARD_SHARE_PERCENT, _FORWARD_BORDERS)
