"""The 44 cards. Card t pictures territory t, and the last two are wild."""

import numpy as np

from nations_royale_env.jit import kernel
from nations_royale_env.risk.bitsets import count, draw_from, has, lowest
from nations_royale_env.risk.board import TERRITORIES, TERRITORY_COUNT
from nations_royale_env.risk.state import MoveRecord, State

SYMBOLS = ("infantry", "cavalry", "artillery")
CARD_COUNT = TERRITORY_COUNT + 2
ALL_CARDS = (1 << CARD_COUNT) - 1
CARD_NAMES = (
    *(f"{name} ({SYMBOLS[card % 3]})" for card, name in enumerate(TERRITORIES)),
    "Wild",
    "Wild",
)
PICTURE_BONUS = 2
FORCED_TRADE = 5  # cards in hand
FORCED_TRADE_IN_MID_TURN = 6

_FIRST_VALUES = np.array([4, 6, 8, 10, 12, 15], np.int64)
_LATER_STEP = 5


@kernel
def set_value(sets_traded: int) -> int:
    listed = min(sets_traded, len(_FIRST_VALUES) - 1)
    return _FIRST_VALUES[listed] + _LATER_STEP * (sets_traded - listed)


@kernel
def is_set(first: int, second: int, third: int) -> bool:
    if first in (second, third) or second == third:
        return False
    # Three symbols are all alike or all different just when they add up to a multiple of three.
    return max(first, second, third) >= TERRITORY_COUNT or (first + second + third) % 3 == 0


@kernel
def completing(hand: int, first: int, second: int) -> int:
    """The cards of `hand` that make a set with these two."""
    found = 0
    while hand:
        third = lowest(hand)
        hand &= hand - 1
        if is_set(first, second, third):
            found |= 1 << third
    return found


@kernel
def partners(hand: int, first: int) -> int:
    """The cards of `hand` that stand in some set with this one."""
    found, rest = 0, hand
    while rest:
        found |= completing(hand, first, lowest(rest))
        rest &= rest - 1
    return found


@kernel
def tradable(hand: int) -> int:
    found, rest = 0, hand
    while rest:
        found |= partners(hand, lowest(rest))
        rest &= rest - 1
    return found


@kernel
def choose_set(hand: int, land: int, move: MoveRecord) -> bool:
    """Write a set into `move`, if there is one, leading with a picture of own land if it can."""
    choices = tradable(hand)
    if choices == 0:
        return False
    first = lowest(choices & land if choices & land else choices)
    second = lowest(partners(hand, first))
    move.cards[0], move.cards[1] = first, second
    move.cards[2] = lowest(completing(hand, first, second))
    return True


@kernel
def set_hand(state: State, seat: int, hand: int) -> None:
    state.hands[seat] = hand
    state.public.hand_size[seat] = count(hand)


@kernel
def draw_card(state: State, seat: int) -> None:
    if state.deck == 0:  # hands hold 30 cards at most, so there are discards
        state.deck, state.discards = state.discards, 0
    card = draw_from(state.shuffle, state.deck)
    state.deck &= ~(1 << card)
    set_hand(state, seat, state.hands[seat] | (1 << card))


@kernel
def trade(state: State, move: MoveRecord) -> None:
    """The first card named that pictures own land earns the bonus, once in a turn."""
    public = state.public
    for card in move.cards:
        set_hand(state, public.seat, state.hands[public.seat] & ~(1 << card))
        state.discards |= 1 << card
        if has(public.land[public.seat], card) and not public.has_picture_bonus:
            public.armies[card] += PICTURE_BONUS
            public.has_picture_bonus = 1
    public.to_place += set_value(public.sets_traded)
    public.sets_traded += 1
