"""What one seat sees, as a flat vector of numbers from 0 to 1. Seats count from its own."""

from collections.abc import Sequence

import numpy as np

from nations_royale_env.jit import entry_kernel, kernel
from nations_royale_env.records import Array
from nations_royale_env.risk.actions import FIRST_CARD, FIRST_TERRITORY
from nations_royale_env.risk.bitsets import has
from nations_royale_env.risk.board import TERRITORIES, TERRITORY_COUNT
from nations_royale_env.risk.cards import CARD_COUNT, set_value
from nations_royale_env.risk.game import Game
from nations_royale_env.risk.state import MAX_PLAYERS, Phase, Public

_PER_TERRITORY = (*(f"owner {seat}" for seat in range(MAX_PLAYERS)), "armies", "from", "to")
_PER_CARD = ("held", "picked")
_PER_SEAT = ("playing", "to move", "cards")
_OF_GAME = ("rounds left", "to place", "next set", "has captured", "has picture bonus", "least")
FEATURE_NAMES = (
    *(f"{name}: {feature}" for name in TERRITORIES for feature in _PER_TERRITORY),
    *(f"card {card}: {feature}" for card in range(CARD_COUNT) for feature in _PER_CARD),
    *(f"seat {seat}: {feature}" for seat in range(MAX_PLAYERS) for feature in _PER_SEAT),
    *_OF_GAME,
    *(f"phase: {phase.name.lower()}" for phase in Phase),
)

_TERRITORY_WIDTH, _CARD_WIDTH, _SEAT_WIDTH = map(len, (_PER_TERRITORY, _PER_CARD, _PER_SEAT))
_ARMIES, _FROM, _TO = range(MAX_PLAYERS, _TERRITORY_WIDTH)
_CARDS_AT = TERRITORY_COUNT * _TERRITORY_WIDTH
_SEATS_AT = _CARDS_AT + CARD_COUNT * _CARD_WIDTH
_GAME_AT = _SEATS_AT + MAX_PLAYERS * _SEAT_WIDTH
_PHASES_AT = _GAME_AT + len(_OF_GAME)


def to_tensor(game: Game, seat: int, picks: Sequence[int]) -> Array:
    features = np.zeros(len(FEATURE_NAMES), np.float32)
    _fill(game.states, seat, np.array(picks, np.int64), features)
    return features


@entry_kernel
def _fill(states: Array, seat: int, picks: Array, features: Array) -> None:
    public = states[0].public
    _fill_board(public, seat, features)
    _fill_game(public, features)
    for card in range(CARD_COUNT):
        features[_CARDS_AT + card * _CARD_WIDTH] = has(states[0].hands[seat], card)
    for order in range(len(picks)):
        if picks[order] >= FIRST_CARD:
            features[_CARDS_AT + (picks[order] - FIRST_CARD) * _CARD_WIDTH + 1] = 1
        else:
            features[(picks[order] - FIRST_TERRITORY) * _TERRITORY_WIDTH + _FROM + order] = 1


@kernel
def _squashed(number: int) -> float:
    """Counts have no ceiling. This keeps the small ones, which matter most, well apart."""
    return number / (number + 10)


@kernel
def _fill_board(public: Public, seat: int, features: Array) -> None:
    for territory in range(TERRITORY_COUNT):
        at = territory * _TERRITORY_WIDTH
        features[at + (public.owner[territory] - seat) % public.players] = 1
        features[at + _ARMIES] = _squashed(public.armies[territory])
    for other in range(public.players):
        at = _SEATS_AT + (other - seat) % public.players * _SEAT_WIDTH
        features[at] = public.land[other] != 0
        features[at + 1] = other == public.seat
        features[at + 2] = _squashed(public.hand_size[other])


@kernel
def _fill_game(public: Public, features: Array) -> None:
    features[_GAME_AT] = 1 - public.round_number / public.max_rounds
    features[_GAME_AT + 1] = _squashed(public.to_place)
    features[_GAME_AT + 2] = _squashed(set_value(public.sets_traded))
    features[_GAME_AT + 3] = public.has_captured
    features[_GAME_AT + 4] = public.has_picture_bonus
    features[_PHASES_AT + public.phase] = 1
    if public.phase == Phase.OCCUPY:
        features[_GAME_AT + 5] = _squashed(public.least_to_move)
        features[public.source * _TERRITORY_WIDTH + _FROM] = 1
        features[public.target * _TERRITORY_WIDTH + _TO] = 1
