"""The scripted players. Each is handed the public record and its own hand, and writes a move."""

from nations_royale_env.jit import kernel
from nations_royale_env.risk import planner
from nations_royale_env.risk.bitsets import chained, draw_from, lowest, touching
from nations_royale_env.risk.board import AROUND, WORLD
from nations_royale_env.risk.cards import choose_set
from nations_royale_env.risk.dice import ATTACKER_DICE
from nations_royale_env.risk.legality import may_trade, must_trade, sources
from nations_royale_env.risk.state import Kind, MoveRecord, Phase, Public, write_move
from nations_royale_env.rng import Stream, chance, draw

BOTS = ("random", "greedy", "planner")
_RANDOM, _GREEDY, _PLANNER = range(len(BOTS))

_RANDOM_TRADE_PERCENT = 50
_RANDOM_PASS_PERCENT = 20


@kernel
def choose(bot: int, public: Public, hand: int, stream: Stream, move: MoveRecord) -> None:
    write_move(move, Kind.PASS, 0, 0, 0)
    move.dice = ATTACKER_DICE
    if (
        may_trade(public)
        and (must_trade(public) or _wants_to_trade(bot, public, stream))
        and choose_set(hand, public.land[public.seat], move)
    ):
        move.kind = Kind.TRADE.value
    elif bot == _RANDOM:
        _random(public, stream, move)
    elif bot == _GREEDY:
        _greedy(public, move)
    else:
        planner.choose(public, move)


@kernel
def _wants_to_trade(bot: int, public: Public, stream: Stream) -> bool:
    if bot == _RANDOM:
        return chance(stream, _RANDOM_TRADE_PERCENT)
    return bot == _GREEDY or planner.wants_to_trade(public)


@kernel
def _random(public: Public, stream: Stream, move: MoveRecord) -> None:
    land = public.land[public.seat]
    if public.phase <= Phase.REINFORCE:
        write_move(move, Kind.PLACE, 0, draw_from(stream, land), 1 + draw(stream, public.to_place))
    elif public.phase == Phase.OCCUPY:
        extra = draw(stream, public.armies[public.source] - public.least_to_move)
        write_move(move, Kind.OCCUPY, 0, 0, public.least_to_move + extra)
    else:
        attacking = public.phase == Phase.ATTACK
        choices = sources(public, attacking)
        if choices and not chance(stream, _RANDOM_PASS_PERCENT):
            source = draw_from(stream, choices)
            targets = AROUND[source] & ~land if attacking else chained(source, land)
            kind = Kind.ATTACK if attacking else Kind.FORTIFY
            armies = 1 + draw(stream, public.armies[source] - 1)
            write_move(move, kind, source, draw_from(stream, targets), armies)


@kernel
def _greedy(public: Public, move: MoveRecord) -> None:
    """Back the most one-sided fight on the board, and start every fight that it should win."""
    if public.phase == Phase.OCCUPY:
        write_move(move, Kind.OCCUPY, 0, 0, public.armies[public.source] - 1)
    elif public.phase == Phase.FORTIFY:
        planner.bring_up_reserves(public, move)
    else:
        source, target = _most_one_sided(public)
        if public.phase != Phase.ATTACK:
            write_move(move, Kind.PLACE, 0, source, public.to_place)
        elif public.armies[source] - 1 > public.armies[target]:
            write_move(move, Kind.ATTACK, source, target, 1)


@kernel
def _most_one_sided(public: Public) -> tuple[int, int]:
    land = public.land[public.seat]
    front = land & touching(WORLD & ~land)
    best_source = best_target = best_lead = -1
    while front:
        source = lowest(front)
        front &= front - 1
        targets = AROUND[source] & ~land
        while targets:
            target = lowest(targets)
            targets &= targets - 1
            lead = public.armies[source] - public.armies[target]
            if best_source < 0 or lead > best_lead:
                best_source, best_target, best_lead = source, target, lead
    return best_source, best_target
