"""The strongest bot. It works towards one goal: a rival's cards, or else a continent."""

from nations_royale_env.jit import kernel
from nations_royale_env.risk.bitsets import chained, count, has, lowest, touching
from nations_royale_env.risk.board import AROUND, CONTINENT_BONUS, CONTINENT_LAND, WORLD
from nations_royale_env.risk.cards import set_value
from nations_royale_env.risk.rules import armies_in
from nations_royale_env.risk.state import Kind, MoveRecord, Phase, Public, write_move

_SET_WORTH_TRADING = 10  # cheaper sets are left to the others, whose trades raise the price
_GOAL_WORTH = 1000
_RAID_WORTH = 500  # breaking a rival's continent


@kernel
def wants_to_trade(public: Public) -> bool:
    return set_value(public.sets_traded) >= _SET_WORTH_TRADING


@kernel
def choose(public: Public, move: MoveRecord) -> None:
    if public.phase <= Phase.REINFORCE:
        write_move(move, Kind.PLACE, 0, _spearhead(public, _goal(public)), public.to_place)
    elif public.phase == Phase.ATTACK:
        _attack(public, _goal(public), move)
    elif public.phase == Phase.OCCUPY:
        write_move(move, Kind.OCCUPY, 0, 0, _armies_to_move_in(public))
    else:
        bring_up_reserves(public, move)


@kernel
def bring_up_reserves(public: Public, move: MoveRecord) -> None:
    """Move the largest idle army to the most threatened territory that it can reach."""
    land = public.land[public.seat]
    front = land & touching(WORLD & ~land)
    source = _strongest(public, land & ~front)
    if source < 0 or public.armies[source] == 1:
        return
    targets = chained(source, land) & front
    best = most = -1
    while targets:
        target = lowest(targets)
        targets &= targets - 1
        threat = armies_in(public, AROUND[target] & ~land)
        if threat > most:
            best, most = target, threat
    write_move(move, Kind.FORTIFY, source, best, public.armies[source] - 1)


@kernel
def _strongest(public: Public, land: int) -> int:
    best = -1
    while land:
        territory = lowest(land)
        land &= land - 1
        if best < 0 or public.armies[territory] > public.armies[best]:
            best = territory
    return best


@kernel
def _price(public: Public, land: int) -> int:
    """About what it takes to conquer `land` and leave an army in each part."""
    return armies_in(public, land) + count(land)


@kernel
def _goal(public: Public) -> int:
    """The territories to take next. Some of them border own land."""
    land = public.land[public.seat]
    foreign = WORLD & ~land
    near = touching(land) & foreign
    if armies_in(public, land) + public.to_place > _price(public, foreign):
        return foreign
    for rival in range(public.players):
        theirs = public.land[rival]
        if theirs & near and public.hand_size[rival] and _can_wipe_out(public, theirs):
            return theirs
    best, best_worth = foreign, 0
    for continent in range(len(CONTINENT_LAND)):
        whole = CONTINENT_LAND[continent]
        missing = whole & foreign
        if missing & near:
            own = armies_in(public, whole & land)
            gates = count(whole & touching(WORLD & ~whole))
            worth = 1000 * (CONTINENT_BONUS[continent] + own) // (_price(public, missing) + gates)
            if worth > best_worth:
                best, best_worth = missing, worth
    return best


@kernel
def _can_wipe_out(public: Public, theirs: int) -> bool:
    land = public.land[public.seat]
    beside = land & touching(theirs)
    strength = armies_in(public, beside) - count(beside) + public.to_place
    return strength > _price(public, theirs)


@kernel
def _spearhead(public: Public, goal: int) -> int:
    return _strongest(public, public.land[public.seat] & touching(goal))


@kernel
def _attack(public: Public, goal: int, move: MoveRecord) -> None:
    land = rest = public.land[public.seat]
    best_worth = 0
    while rest:
        source = lowest(rest)
        rest &= rest - 1
        targets = AROUND[source] & ~land
        while targets and public.armies[source] > 2:
            target = lowest(targets)
            targets &= targets - 1
            worth = _worth_of_attack(public, goal, source, target)
            if worth > best_worth:
                best_worth = worth
                write_move(move, Kind.ATTACK, source, target, 1)


@kernel
def _worth_of_attack(public: Public, goal: int, source: int, target: int) -> int:
    attackers, defenders = public.armies[source] - 1, public.armies[target]
    if attackers <= defenders:
        return 0
    if has(goal, target):
        # Dead ends come first, so that the army does not cut itself off from the rest.
        return _GOAL_WORTH - count(AROUND[target] & goal)
    for continent in range(len(CONTINENT_LAND)):
        whole = CONTINENT_LAND[continent]
        if has(whole, target) and whole & ~public.land[public.owner[target]] == 0:
            return _RAID_WORTH + CONTINENT_BONUS[continent]
    return 0 if public.has_captured else max(1, _RAID_WORTH - defenders)  # one capture earns a card


@kernel
def _armies_to_move_in(public: Public) -> int:
    foreign = WORLD & ~(public.land[public.seat] | (1 << public.target))
    spare = public.armies[public.source] - 1
    ahead = _price(public, AROUND[public.target] & foreign)
    behind = _price(public, AROUND[public.source] & foreign)
    return public.least_to_move if behind and not ahead else spare
