"""One game as a Python object, and whole games between bots in one call."""

import copy
import functools
import hashlib
from collections.abc import Sequence
from typing import NamedTuple, Self, cast

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured
from pydantic import BaseModel, Field, ValidationError

from nations_royale_env.errors import InputError, explain, quoted, unknown
from nations_royale_env.jit import entry_kernel, kernel
from nations_royale_env.records import Array, bytes_of, dtype_of
from nations_royale_env.risk.bitsets import members_of
from nations_royale_env.risk.bots import BOTS, choose
from nations_royale_env.risk.cards import choose_set, tradable
from nations_royale_env.risk.dice import ATTACKER_DICE
from nations_royale_env.risk.legality import REASONS, Fault, find_fault
from nations_royale_env.risk.rules import ROLL_BASE, carry_out, deal
from nations_royale_env.risk.state import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    NO_WINNER,
    Kind,
    MoveRecord,
    Phase,
    Public,
    State,
)
from nations_royale_env.rng import KEY_LIMIT, Stream, derive

DEFAULT_ROUNDS = 50
MAX_ROUNDS = 500  # card values rise without end; this keeps every count in range of `draw`

_FIRST_BOT_PURPOSE = 100
_STATE, _MOVE, _STREAM = dtype_of(State), dtype_of(MoveRecord), dtype_of(Stream)


class Move(NamedTuple):
    kind: int = Kind.PASS
    source: int = 0
    target: int = 0
    armies: int = 0  # to place or move; an attack goes on until so many are left, or 0 for one roll
    dice: int = ATTACKER_DICE
    cards: tuple[int, ...] = (0, 0, 0)


class IllegalMoveError(InputError):
    pass


class _Setup(BaseModel):
    players: int = Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)
    seed: int = Field(ge=0, lt=KEY_LIMIT)
    max_rounds: int = Field(ge=1, le=MAX_ROUNDS)


class Game:
    """A game in progress. Seat 0 moves first."""

    def __init__(self, players: int = 4, seed: int = 0, max_rounds: int = DEFAULT_ROUNDS) -> None:
        setup = _checked(players, seed, max_rounds)
        self.states = np.zeros(1, _STATE)
        self._moves = np.zeros(1, _MOVE)
        self._bot_streams = np.zeros(MAX_PLAYERS, _STREAM)
        _start(self.states, self._bot_streams, setup.players, setup.max_rounds, setup.seed)

    @property
    def public(self) -> Public:
        """A live view of all that every player may see."""
        return cast(Public, self.states[0]["public"])

    @property
    def seat(self) -> int:
        return int(self.states["public"]["seat"][0])

    @property
    def phase(self) -> Phase:
        return Phase(self.states["public"]["phase"][0])

    @property
    def winner(self) -> int | None:
        return None if self.public.winner == NO_WINNER else int(self.public.winner)

    def hand(self, seat: int) -> list[int]:
        return members_of(int(self.states["hands"][0, seat]))

    def play(self, move: Move) -> list[str]:
        """Make a move for the seat to move, and return its rolls of the dice, such as "641:53"."""
        try:
            self._moves[0] = move
        except (OverflowError, TypeError, ValueError):
            raise IllegalMoveError(f"{quoted(move)} is not a move") from None
        # Every roll costs someone an army.
        armies = self.states["public"]["armies"]
        rolls = np.empty(armies.sum() if move.kind == Kind.ATTACK else 0, np.int64)
        fault, rolled = _play(self.states, self._moves, rolls)
        if fault:
            raise IllegalMoveError(REASONS[Fault(fault)])
        return list(map(_roll_text, rolls[:rolled].tolist()))

    def bot_move(self, name: str) -> Move:
        """What a bot would do in the place of the seat to move."""
        if self.phase == Phase.OVER:
            raise IllegalMoveError("the game is over")
        _choose(self.states, self._bot_streams, bot_number(name), self._moves)
        kind, source, target, armies, dice, cards = self._moves.item(0)
        return Move(kind, source, target, armies, dice, tuple(cards.tolist()))

    def has_set(self) -> bool:
        return bool(tradable(self.states["hands"][0, self.seat]))

    def any_trade(self) -> Move:
        """A trade of some set that the seat to move holds."""
        record, seat = self._moves[0], self.seat
        if not choose_set(self.states["hands"][0, seat], self.public.land[seat], record):
            raise IllegalMoveError("you hold no set")
        return Move(Kind.TRADE, cards=tuple(record.cards.tolist()))

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def digest(self) -> str:
        numbers = structured_to_unstructured(self.states, np.dtype("<i8"))  # without the padding
        return hashlib.sha256(numbers.tobytes()).hexdigest()[:16]


def play_bots(
    bots: Sequence[str], matches: int = 1, seed: int = 0, max_rounds: int = DEFAULT_ROUNDS
) -> Array:
    """Play a series and return each match's winner as an index into `bots`, or -1 for a draw.

    Match i is Game(seed=seed + i), and bots[i % len(bots)] moves first in it.
    """
    setup = _checked(len(bots), seed, max_rounds)
    numbers = np.array([bot_number(name) for name in bots], np.int64)
    states, winners = np.zeros(1, _STATE), np.empty(matches, np.int64)
    moves, streams = np.zeros(1, _MOVE), np.zeros(MAX_PLAYERS, _STREAM)
    for match in range(matches):
        bytes_of(states).fill(0)
        _start(states, streams, setup.players, setup.max_rounds, setup.seed + match)
        seat = _play_out(states, streams, np.roll(numbers, -match), moves)
        winners[match] = seat if seat == NO_WINNER else (seat + match) % len(bots)
    return winners


def bot_number(name: str) -> int:
    if name not in BOTS:
        raise unknown("Risk bot", name, BOTS)
    return BOTS.index(name)


@functools.cache
def _roll_text(roll: int) -> str:
    attack, defence = divmod(roll, ROLL_BASE)
    return f"{attack}:{defence}".replace("0", "")


def _checked(players: int, seed: int, max_rounds: int) -> _Setup:
    try:
        return _Setup(players=players, seed=seed, max_rounds=max_rounds)
    except ValidationError as error:
        raise InputError(explain(error)) from None


@entry_kernel
def _start(states: Array, streams: Array, players: int, max_rounds: int, key: int) -> None:
    deal(states[0], players, max_rounds, key)
    for seat in range(players):
        streams[seat].counter = derive(key, _FIRST_BOT_PURPOSE + seat)


@kernel
def _checked_move(state: State, move: MoveRecord, rolls: Array) -> tuple[int, int]:
    """The one way in for every move, a bot's too. Returns its fault, and its count of rolls."""
    fault = find_fault(state.public, state.hands[state.public.seat], move)
    return fault.value, carry_out(state, move, rolls) if fault == Fault.NONE else 0


@kernel
def _ask_bot(state: State, streams: Array, bot: int, move: MoveRecord) -> None:
    seat = state.public.seat
    choose(bot, state.public, state.hands[seat], streams[seat], move)


@entry_kernel
def _play(states: Array, moves: Array, rolls: Array) -> tuple[int, int]:
    return _checked_move(states[0], moves[0], rolls)


@entry_kernel
def _choose(states: Array, streams: Array, bot: int, moves: Array) -> None:
    _ask_bot(states[0], streams, bot, moves[0])


@entry_kernel
def _play_out(states: Array, streams: Array, bots: Array, moves: Array) -> int:
    state, no_rolls = states[0], bots[:0]
    while state.public.phase != Phase.OVER:
        _ask_bot(state, streams, bots[state.public.seat], moves[0])
        if _checked_move(state, moves[0], no_rolls)[0]:
            raise AssertionError("a bot chose an illegal move")
    return state.public.winner
