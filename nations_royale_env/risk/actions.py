"""The environment's actions. A move is up to three picks, each a card, a territory or an amount.

trade: card, card, card       place: territory, amount        occupy: amount
attack: from, to, dice        fortify: from, to, amount       pass: ends the attacks, or the turn
"""

from collections.abc import Sequence

import numpy as np

from nations_royale_env.jit import entry_kernel, kernel
from nations_royale_env.records import Array
from nations_royale_env.risk.bitsets import chained, has
from nations_royale_env.risk.board import AROUND, TERRITORIES, TERRITORY_COUNT
from nations_royale_env.risk.cards import CARD_COUNT, CARD_NAMES, completing, partners, tradable
from nations_royale_env.risk.dice import ATTACKER_DICE
from nations_royale_env.risk.game import Game, Move
from nations_royale_env.risk.legality import may_trade, must_trade, sources
from nations_royale_env.risk.state import Kind, Phase, Public

EXACT_AMOUNTS = 30
PASS = 0
FIRST_TERRITORY = 1
FIRST_CARD = FIRST_TERRITORY + TERRITORY_COUNT
FIRST_AMOUNT = FIRST_CARD + CARD_COUNT  # 1 army, or 1 die
FIRST_QUARTER = FIRST_AMOUNT + EXACT_AMOUNTS
ALL = FIRST_QUARTER + 3  # for an attack: roll until it is won or one army is left
ACTION_NAMES = (
    "pass",
    *TERRITORIES,
    *(f"card {name}" for name in CARD_NAMES),
    *map(str, range(1, EXACT_AMOUNTS + 1)),
    *("a quarter", "half", "three quarters", "all"),
)


def action_mask(game: Game, picks: Sequence[int]) -> Array:
    """1 for each action that, after `picks`, is or leads to a legal move."""
    mask = np.zeros(len(ACTION_NAMES), np.int8)
    _fill_mask(game.states, np.array(picks, np.int64), mask)
    return mask


def finished_move(game: Game, picks: Sequence[int]) -> Move | None:
    """The move that these picks make, or None if it takes more of them."""
    last = picks[-1]
    if last == PASS:
        return Move(Kind.PASS)
    if last < FIRST_AMOUNT:
        cards = tuple(pick - FIRST_CARD for pick in picks)
        return Move(Kind.TRADE, cards=cards) if len(cards) == 3 else None
    public, places = game.public, [pick - FIRST_TERRITORY for pick in picks[:-1]]
    if game.phase == Phase.OCCUPY:
        return Move(Kind.OCCUPY, armies=_amount(last, public.armies[public.source] - 1))
    if game.phase <= Phase.REINFORCE:
        return Move(Kind.PLACE, target=places[0], armies=_amount(last, public.to_place))
    source, target = places
    if game.phase == Phase.FORTIFY:
        return Move(Kind.FORTIFY, source, target, _amount(last, public.armies[source] - 1))
    if last == ALL:
        return Move(Kind.ATTACK, source, target, armies=1)
    return Move(Kind.ATTACK, source, target, dice=_amount(last, 0))


@kernel
def _amount(action: int, most: int) -> int:
    if action < FIRST_QUARTER:
        return action - FIRST_AMOUNT + 1
    return most * (action - FIRST_QUARTER + 1) // 4


@entry_kernel
def _fill_mask(states: Array, picks: Array, mask: Array) -> None:
    public = states[0].public
    hand = states[0].hands[public.seat]
    if public.phase == Phase.OCCUPY:
        _allow_amounts(mask, public.least_to_move, public.armies[public.source] - 1)
    elif public.phase <= Phase.REINFORCE:
        _allow_reinforcing(public, hand, picks, mask)
    elif public.phase != Phase.OVER:
        _allow_marching(public, picks, mask)


@kernel
def _allow_reinforcing(public: Public, hand: int, picks: Array, mask: Array) -> None:
    if len(picks) == 0:
        if may_trade(public):
            _allow(mask, FIRST_CARD, tradable(hand))
        if not must_trade(public):
            _allow(mask, FIRST_TERRITORY, public.land[public.seat])
    elif picks[0] < FIRST_CARD:
        _allow_amounts(mask, 1, public.to_place)
    elif len(picks) == 1:
        _allow(mask, FIRST_CARD, partners(hand, picks[0] - FIRST_CARD))
    else:
        _allow(mask, FIRST_CARD, completing(hand, picks[0] - FIRST_CARD, picks[1] - FIRST_CARD))


@kernel
def _allow_marching(public: Public, picks: Array, mask: Array) -> None:
    attacking, land = public.phase == Phase.ATTACK, public.land[public.seat]
    if len(picks) == 0:
        mask[PASS] = 1
        _allow(mask, FIRST_TERRITORY, sources(public, attacking))
        return
    source = picks[0] - FIRST_TERRITORY
    spare = public.armies[source] - 1
    if len(picks) == 1:
        targets = AROUND[source] & ~land if attacking else chained(source, land)
        _allow(mask, FIRST_TERRITORY, targets)
    elif attacking:
        _allow(mask, FIRST_AMOUNT, (1 << min(ATTACKER_DICE, spare)) - 1)
        mask[ALL] = 1
    else:
        _allow_amounts(mask, 1, spare)


@kernel
def _allow(mask: Array, first: int, members: int) -> None:
    for member in range(CARD_COUNT):
        if has(members, member):
            mask[first + member] = 1


@kernel
def _allow_amounts(mask: Array, least: int, most: int) -> None:
    for action in range(FIRST_AMOUNT, ALL + 1):
        mask[action] = least <= _amount(action, most) <= most
