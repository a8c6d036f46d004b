"""The record of one game, and of one move."""

from enum import IntEnum
from typing import Annotated

import numpy as np

from nations_royale_env.jit import kernel
from nations_royale_env.records import Array, Int64, Record
from nations_royale_env.risk.board import TERRITORY_COUNT
from nations_royale_env.rng import Stream

MIN_PLAYERS = 3
MAX_PLAYERS = 6
NO_WINNER = -1


class Phase(IntEnum):
    SETUP = 0
    REINFORCE = 1
    ATTACK = 2
    OCCUPY = 3
    FORTIFY = 4
    OVER = 5


class Kind(IntEnum):
    PASS = 0  # ends the attacks, or the turn
    TRADE = 1
    PLACE = 2
    ATTACK = 3
    OCCUPY = 4
    FORTIFY = 5


class MoveRecord(Record):
    kind: Int64
    source: Int64
    target: Int64
    armies: Int64  # to place or move; an attack goes on until so many are left, or 0 for one roll
    dice: Int64  # the most that an attack rolls at a time
    cards: Annotated[Array, np.int64, 3]


class Public(Record):
    """What everyone at the table sees."""

    players: Int64
    max_rounds: Int64
    round_number: Int64  # 0 while the starting armies are placed
    seat: Int64  # to move
    phase: Int64
    winner: Int64
    to_place: Int64
    sets_traded: Int64
    has_captured: Int64  # in this turn
    has_picture_bonus: Int64  # in this turn
    # The capture that waits to be occupied.
    source: Int64
    target: Int64
    least_to_move: Int64
    owner: Annotated[Array, np.int64, TERRITORY_COUNT]
    armies: Annotated[Array, np.int64, TERRITORY_COUNT]
    land: Annotated[Array, np.int64, MAX_PLAYERS]  # bitsets
    hand_size: Annotated[Array, np.int64, MAX_PLAYERS]


class State(Record):
    public: Public
    hands: Annotated[Array, np.int64, MAX_PLAYERS]  # bitsets, as are the two piles
    deck: Int64
    discards: Int64
    dice: Stream
    shuffle: Stream


@kernel
def write_move(move: MoveRecord, kind: int, source: int, target: int, armies: int) -> None:
    move.kind, move.source, move.target, move.armies = kind, source, target, armies
