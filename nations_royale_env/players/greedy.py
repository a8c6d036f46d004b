"""The reference player: it takes the cheapest land in sight, and never builds or guards."""

from nations_royale_env.engine.codes import NOWHERE
from nations_royale_env.engine.marching import UNLIMITED, group_call, levy, whole_troops
from nations_royale_env.engine.orders import Order, group_send, no_order
from nations_royale_env.engine.routes import reached
from nations_royale_env.engine.sets import load, members, only
from nations_royale_env.engine.state import Atlas, Board
from nations_royale_env.engine.tactics import (
    SHARES,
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
    best = UNRANKED
    for target in members(open_targets(board, nation)):
        needed = with_margin(board, target, _MARGIN_PERCENT)
        rank = ranked(needed, target)
        if rank < best and _from_neighbours(atlas, board, nation, target, 100) >= needed:
            best = rank
    target = winner(best)
    if target == NOWHERE:
        return _move_forward(atlas, board, nation)
    needed = with_margin(board, target, _MARGIN_PERCENT)
    for share in SHARES[2:]:
        if _from_neighbours(atlas, board, nation, target, share) >= needed:
            break
    return group_send(target, share, 1)


@kernel
def _from_neighbours(atlas: Atlas, board: Board, nation: int, target: int, share: int) -> int:
    call = group_call(atlas, board, nation, target, 1, share, UNLIMITED)
    return levy(atlas, board, call, False).troops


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
