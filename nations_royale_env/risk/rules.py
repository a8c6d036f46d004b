"""The course of a game: the deal, and what each legal move does."""

from nations_royale_env.jit import kernel
from nations_royale_env.records import Array
from nations_royale_env.risk.bitsets import count, draw_from, lowest
from nations_royale_env.risk.board import CONTINENT_BONUS, CONTINENT_LAND, TERRITORY_COUNT, WORLD
from nations_royale_env.risk.cards import (
    ALL_CARDS,
    FORCED_TRADE_IN_MID_TURN,
    draw_card,
    set_hand,
    trade,
)
from nations_royale_env.risk.dice import DEFENDER_DICE, losses, throw
from nations_royale_env.risk.state import NO_WINNER, Kind, MoveRecord, Phase, Public, State
from nations_royale_env.rng import derive

LEAST_REINFORCEMENT = 3
ROLL_BASE = 1000  # a roll is kept as the attacker's throw x ROLL_BASE + the defender's

_DICE_PURPOSE, _SHUFFLE_PURPOSE = 0, 1


@kernel
def starting_armies(players: int) -> int:
    return 50 - 5 * players


@kernel
def deal(state: State, players: int, max_rounds: int, key: int) -> None:
    """Start a game in a zeroed record. The odd territories go to those who move last."""
    public = state.public
    public.players, public.max_rounds, public.winner = players, max_rounds, NO_WINNER
    state.dice.counter = derive(key, _DICE_PURPOSE)
    state.shuffle.counter = derive(key, _SHUFFLE_PURPOSE)
    state.deck = ALL_CARDS
    undealt = WORLD
    for dealt in range(TERRITORY_COUNT):
        territory, seat = draw_from(state.shuffle, undealt), players - 1 - dealt % players
        undealt &= ~(1 << territory)
        public.owner[territory], public.armies[territory] = seat, 1
        public.land[seat] |= 1 << territory
    _begin_turn(public)


@kernel
def carry_out(state: State, move: MoveRecord, rolls: Array) -> int:
    """Make a legal move. Returns how many rolls it took, and keeps those that fit in `rolls`."""
    public = state.public
    if move.kind == Kind.ATTACK:
        return _attack(state, move, rolls)
    if move.kind == Kind.TRADE:
        trade(state, move)
    elif move.kind == Kind.PLACE:
        _place(state, move)
    elif move.kind == Kind.OCCUPY:
        _occupy(state, move.armies)
    elif move.kind == Kind.FORTIFY:
        public.armies[move.source] -= move.armies
        public.armies[move.target] += move.armies
        _end_turn(state)
    elif public.phase == Phase.ATTACK:
        public.phase = Phase.FORTIFY.value
    else:
        _end_turn(state)
    return 0


@kernel
def income(land: int) -> int:
    armies = max(LEAST_REINFORCEMENT, count(land) // 3)
    for continent in range(len(CONTINENT_LAND)):
        if CONTINENT_LAND[continent] & ~land == 0:
            armies += CONTINENT_BONUS[continent]
    return armies


@kernel
def armies_in(public: Public, land: int) -> int:
    total = 0
    while land:
        total += public.armies[lowest(land)]
        land &= land - 1
    return total


@kernel
def _begin_turn(public: Public) -> None:
    land = public.land[public.seat]
    public.has_captured = public.has_picture_bonus = 0
    if public.round_number == 0:
        public.phase = Phase.SETUP.value
        public.to_place = starting_armies(public.players) - count(land)
    else:
        public.phase = Phase.REINFORCE.value
        public.to_place = income(land)


@kernel
def _place(state: State, move: MoveRecord) -> None:
    public = state.public
    public.armies[move.target] += move.armies
    public.to_place -= move.armies
    if public.to_place == 0:
        if public.phase == Phase.SETUP:
            _end_turn(state)
        else:
            public.phase = Phase.ATTACK.value


@kernel
def _attack(state: State, move: MoveRecord, rolls: Array) -> int:
    public, source, target = state.public, move.source, move.target
    left_behind = max(move.armies, 1)
    rolled = 0
    while True:
        dice = min(move.dice, public.armies[source] - left_behind)
        attack = throw(state.dice, dice)
        defence = throw(state.dice, min(DEFENDER_DICE, public.armies[target]))
        attackers_lost, defenders_lost = losses(attack, defence)
        public.armies[source] -= attackers_lost
        public.armies[target] -= defenders_lost
        if rolled < len(rolls):
            rolls[rolled] = attack * ROLL_BASE + defence
        rolled += 1
        if public.armies[target] == 0:
            public.source, public.target, public.least_to_move = source, target, dice
            public.phase = Phase.OCCUPY.value
            return rolled
        if move.armies == 0 or public.armies[source] <= left_behind:
            return rolled


@kernel
def _occupy(state: State, armies: int) -> None:
    public = state.public
    seat, target = public.seat, public.target
    loser = public.owner[target]
    public.armies[public.source] -= armies
    public.owner[target], public.armies[target] = seat, armies
    public.land[loser] &= ~(1 << target)
    public.land[seat] |= 1 << target
    public.has_captured, public.phase = 1, Phase.ATTACK.value
    if public.land[loser] == 0:
        set_hand(state, seat, state.hands[seat] | state.hands[loser])
        set_hand(state, loser, 0)
        if public.land[seat] == WORLD:
            _finish(public)
        elif public.hand_size[seat] >= FORCED_TRADE_IN_MID_TURN:
            public.phase = Phase.REINFORCE.value


@kernel
def _end_turn(state: State) -> None:
    public = state.public
    if public.has_captured:
        draw_card(state, public.seat)
    seat = (public.seat + 1) % public.players
    while public.land[seat] == 0:
        seat = (seat + 1) % public.players
    if seat < public.seat:
        if public.round_number == public.max_rounds:
            _finish(public)
            return
        public.round_number += 1
    public.seat = seat
    _begin_turn(public)


@kernel
def _finish(public: Public) -> None:
    """The most territories wins, then the most armies; a tie in both is a draw."""
    best = (0, 0)
    for seat in range(public.players):
        standing = (count(public.land[seat]), armies_in(public, public.land[seat]))
        if standing > best:
            best, public.winner = standing, seat
        elif standing == best:
            public.winner = NO_WINNER
    public.phase = Phase.OVER.value
