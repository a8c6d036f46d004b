"""The expert's priorities."""

from nations_royale_env.engine.codes import Verb
from nations_royale_env.engine.marching import cost_to_take, troops_bound, whole_troops
from nations_royale_env.engine.orders import Order, no_order
from nations_royale_env.engine.rules import Rules
from nations_royale_env.engine.sets import load, members
from nations_royale_env.engine.state import Atlas, Board, Seat
from nations_royale_env.engine.tactics import gather, ripest_capital, save_capital
from nations_royale_env.jit import kernel, wide
from nations_royale_env.players.expert.attacks import best_attack, home_guard
from nations_royale_env.players.expert.doctrine import Doctrine
from nations_royale_env.players.expert.estate import aim_posts, move_up, purchase

_RESCUE_BORDERS = 6  # a column from any farther would land after the capital's 15 s


@kernel
def expert_order(atlas: Atlas, rules: Rules, board: Board, seat: Seat, doctrine: Doctrine) -> Order:
    nation = wide(seat.nation)
    order = save_capital(atlas, board, nation, _RESCUE_BORDERS)
    if order.verb == Verb.WAIT:
        order = _hold_prizes(atlas, board, nation)
    if order.verb == Verb.WAIT:
        order = purchase(atlas, rules, board, seat, doctrine)
    if order.verb == Verb.WAIT:
        order = aim_posts(atlas, board, nation, doctrine)
    if order.verb == Verb.WAIT:
        prices = doctrine.prey_troops, doctrine.prey_estate_troops
        prey = ripest_capital(atlas, board, nation, *prices)
        order = best_attack(atlas, board, nation, doctrine, prey)
    if order.verb == Verb.WAIT:
        order = _man_the_capital(atlas, board, nation, doctrine)
    if order.verb == Verb.WAIT:
        order = move_up(atlas, board, nation, doctrine)
    return order


@kernel
def _hold_prizes(atlas: Atlas, board: Board, nation: int) -> Order:
    """Reinforce a captured capital that the columns on their way would take back."""
    for capital in members(load(board.capitals) & load(board.held[nation])):
        hostile = troops_bound(board, capital, ~(1 << nation))
        lacking = (
            hostile - cost_to_take(board, capital) + 1 - troops_bound(board, capital, 1 << nation)
        )
        if lacking > 0:
            return gather(atlas, board, nation, capital, lacking, 75, 2)
    return no_order()


@kernel
def _man_the_capital(atlas: Atlas, board: Board, nation: int, doctrine: Doctrine) -> Order:
    capital = atlas.capital[nation]
    present = whole_troops(board, capital) + troops_bound(board, capital, 1 << nation)
    lacking = home_guard(atlas, board, nation, doctrine) - present
    if lacking <= 0 or board.owner[capital] != nation:
        return no_order()
    return gather(atlas, board, nation, capital, lacking, 50, 4)
