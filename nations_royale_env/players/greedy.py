"""The reference player: it takes the cheapest land in sight, and never builds or guards."""

from nations_royale_env.engine.codes import NOWHERE
from nations_royale_env.engine.marching import UNLIMITED, group_call, levy, whole_troops
from nations_royale_env.engine.orders import Order, group_send, no_order
from nations_royale_env.engine.routes import neighbours, reached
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
_SHARE_PERCENT = 50
_FORWARD_BORDERS = 2


@kernel
def greedy_order(atlas: Atlas, board: Board, nation: int) -> Order:
    """Attack the cheapest province that its neighbours can take, or else move troops forward."""
    best = UNRANKED
    for target in members(open_targets(board, nation)):
        needed = with_margin(board, target, _MARGIN_PERCENT)
        rank = ranked(needed, target)
        share = _share(atlas, board, nation, target)
        call = group_call(atlas, board, nation, target, 1, share, UNLIMITED)
        if rank < best and levy(atlas, board, call, False).troops >= needed:
            best = rank
    if best == UNRANKED:
        return _move_forward(atlas, board, nation)
    return group_send(winner(best), _share(atlas, board, nation, winner(best)), 1)


@kernel
def _share(atlas: Atlas, board: Board, nation: int, target: int) -> int:
    """Half, since more is far stronger than the published reference; but all beside a full capital.

    A capital gives a group only half the share, and on a quarter some nations could never start.
    """
    capital = atlas.capital[nation]
    full = board.owner[capital] == nation and whole_troops(board, capital) >= board.cap[capital]
    return 100 if full and neighbours(atlas, capital) & only(target) else _SHARE_PERCENT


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
    return group_send(nearest(atlas, source, near), _SHARE_PERCENT, _FORWARD_BORDERS)
