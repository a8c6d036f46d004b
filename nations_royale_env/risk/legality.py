"""Which moves are allowed, and why the others are not."""

from enum import IntEnum

from nations_royale_env.jit import kernel
from nations_royale_env.risk.bitsets import chained, has, lowest
from nations_royale_env.risk.board import AROUND, TERRITORY_COUNT
from nations_royale_env.risk.cards import CARD_COUNT, FORCED_TRADE, is_set
from nations_royale_env.risk.dice import ATTACKER_DICE
from nations_royale_env.risk.state import Kind, MoveRecord, Phase, Public


class Fault(IntEnum):
    NONE = 0
    WRONG_PHASE = 1
    NO_SUCH_TERRITORY = 2
    NOT_OWN = 3
    OWN_TARGET = 4
    NO_BORDER = 5
    NO_CHAIN = 6
    WRONG_COUNT = 7
    CARD_NOT_HELD = 8
    NOT_A_SET = 9
    MUST_TRADE = 10


REASONS = {
    Fault.WRONG_PHASE: "that move cannot be made at this point of the turn",
    Fault.NO_SUCH_TERRITORY: "there is no such territory",
    Fault.NOT_OWN: "you do not hold that territory",
    Fault.OWN_TARGET: "you cannot attack your own territory",
    Fault.NO_BORDER: "those territories share no border",
    Fault.NO_CHAIN: "no chain of your own territories joins those two",
    Fault.WRONG_COUNT: "you cannot use that many armies, or that few",
    Fault.CARD_NOT_HELD: "you do not hold those cards",
    Fault.NOT_A_SET: "those cards are not a set",
    Fault.MUST_TRADE: f"with {FORCED_TRADE} cards or more you must trade first",
}


@kernel
def must_trade(public: Public) -> bool:
    return public.phase == Phase.REINFORCE and public.hand_size[public.seat] >= FORCED_TRADE


@kernel
def may_trade(public: Public) -> bool:
    """Once the attacks have begun, only forced trades are made."""
    return must_trade(public) or (public.phase == Phase.REINFORCE and not public.has_captured)


@kernel
def sources(public: Public, to_attack: bool) -> int:
    """Own territories with an army to spare, and a rival or else an own territory next door."""
    land = rest = public.land[public.seat]
    wanted = ~land if to_attack else land
    found = 0
    while rest:
        source = lowest(rest)
        rest &= rest - 1
        if public.armies[source] > 1 and AROUND[source] & wanted:
            found |= 1 << source
    return found


@kernel
def find_fault(public: Public, hand: int, move: MoveRecord) -> Fault:
    if not (0 <= move.source < TERRITORY_COUNT and 0 <= move.target < TERRITORY_COUNT):
        return Fault.NO_SUCH_TERRITORY
    kind, phase = move.kind, public.phase
    if kind == Kind.PASS and (phase == Phase.ATTACK or phase == Phase.FORTIFY):
        return Fault.NONE
    if kind == Kind.TRADE and may_trade(public):
        return _trade_fault(hand, move)
    if kind == Kind.PLACE and phase <= Phase.REINFORCE:
        return _place_fault(public, move)
    if kind == Kind.ATTACK and phase == Phase.ATTACK:
        return _attack_fault(public, move)
    if kind == Kind.OCCUPY and phase == Phase.OCCUPY:
        return _count_fault(move.armies, public.least_to_move, public.armies[public.source] - 1)
    if kind == Kind.FORTIFY and phase == Phase.FORTIFY:
        return _fortify_fault(public, move)
    return Fault.WRONG_PHASE


@kernel
def _count_fault(number: int, least: int, most: int) -> Fault:
    return Fault.NONE if least <= number <= most else Fault.WRONG_COUNT


@kernel
def _trade_fault(hand: int, move: MoveRecord) -> Fault:
    for card in move.cards:
        if not (0 <= card < CARD_COUNT and has(hand, card)):
            return Fault.CARD_NOT_HELD
    return Fault.NONE if is_set(move.cards[0], move.cards[1], move.cards[2]) else Fault.NOT_A_SET


@kernel
def _place_fault(public: Public, move: MoveRecord) -> Fault:
    if must_trade(public):
        return Fault.MUST_TRADE
    if public.owner[move.target] != public.seat:
        return Fault.NOT_OWN
    return _count_fault(move.armies, 1, public.to_place)


@kernel
def _attack_fault(public: Public, move: MoveRecord) -> Fault:
    if public.owner[move.source] != public.seat:
        return Fault.NOT_OWN
    if public.owner[move.target] == public.seat:
        return Fault.OWN_TARGET
    if not has(AROUND[move.source], move.target):
        return Fault.NO_BORDER
    spare = public.armies[move.source] - 1
    if not 0 <= move.armies <= spare:
        return Fault.WRONG_COUNT
    # A single roll names its dice exactly; a longer attack rolls fewer as its armies run low.
    return _count_fault(move.dice, 1, ATTACKER_DICE if move.armies else min(ATTACKER_DICE, spare))


@kernel
def _fortify_fault(public: Public, move: MoveRecord) -> Fault:
    if public.owner[move.source] != public.seat or public.owner[move.target] != public.seat:
        return Fault.NOT_OWN
    if not has(chained(move.source, public.land[public.seat]), move.target):
        return Fault.NO_CHAIN
    return _count_fault(move.armies, 1, public.armies[move.source] - 1)
