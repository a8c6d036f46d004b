"""How the expert builds, aims its posts and moves idle troops."""

from nations_royale_env.engine.codes import NOWHERE, Verb
from nations_royale_env.engine.economy import BARRACKS, CAMP, FORT, MUSTER, TOWN, has_post
from nations_royale_env.engine.marching import UNLIMITED, whole_troops
from nations_royale_env.engine.orders import Order, group_send, no_order, rally_order
from nations_royale_env.engine.routes import reached
from nations_royale_env.engine.rules import Rules
from nations_royale_env.engine.sets import Provinces, count, load, members, nothing, only
from nations_royale_env.engine.state import Atlas, Board, Seat
from nations_royale_env.engine.tactics import (
    GROUPS,
    UNRANKED,
    aim_idle_camp,
    buy_at,
    buy_near_home,
    front_of,
    nearest,
    ranked,
    winner,
)
from nations_royale_env.jit import kernel, wide
from nations_royale_env.players.expert.doctrine import RALLYING, Doctrine


@kernel
def purchase(atlas: Atlas, rules: Rules, board: Board, seat: Seat, doctrine: Doctrine) -> Order:
    """Buy what it wants most, or save for it."""
    nation, capital = wide(seat.nation), wide(atlas.capital[seat.nation])
    provinces = board.province_count[nation]
    forts = (board.tick >= doctrine.fort_ticks) + (board.tick >= doctrine.second_fort_ticks)
    at_home = board.owner[capital] == nation
    if _may(doctrine, FORT) and at_home and board.levels[capital, FORT] < forts:
        return buy_at(rules, board, seat, capital, FORT)
    camps = count(_posts(board, nation, CAMP))
    if _may_post(doctrine, CAMP) and provinces >= doctrine.provinces_per_camp * (camps + 1):
        site = _camp_site(atlas, board, nation)
        if site != NOWHERE:
            return buy_at(rules, board, seat, site, CAMP)
    musters = count(_posts(board, nation, MUSTER))
    if _may_post(doctrine, MUSTER) and provinces >= doctrine.provinces_per_muster * (musters + 1):
        site = _muster_site(atlas, rules, board, nation, doctrine)
        if site != NOWHERE:
            return buy_at(rules, board, seat, site, MUSTER)
    poor = board.income[nation] < doctrine.town_income and board.tick < doctrine.town_ticks
    if _may(doctrine, TOWN) and poor:
        return buy_near_home(atlas, rules, board, seat, TOWN)
    if _may(doctrine, BARRACKS):
        return buy_near_home(atlas, rules, board, seat, BARRACKS)
    return no_order()


@kernel
def aim_posts(atlas: Atlas, board: Board, nation: int, doctrine: Doctrine) -> Order:
    """Aim idle camps at capitals, and each muster at the front nearest to it."""
    if (
        not _may(doctrine, RALLYING)
        or board.province_count[nation] < doctrine.first_rally_provinces
    ):
        return no_order()
    order = aim_idle_camp(atlas, board, nation)
    musters = _posts(board, nation, MUSTER)
    if order.verb != Verb.WAIT or not musters:
        return order
    front = front_of(atlas, board, nation)
    for muster in members(musters):
        aims_well = load(board.aimed) & only(muster) and front & only(board.aim[muster])
        if not aims_well and front & ~only(muster):
            return rally_order(muster, nearest(atlas, muster, front & ~only(muster)))
    return no_order()


@kernel
def move_up(atlas: Atlas, board: Board, nation: int, doctrine: Doctrine) -> Order:
    """Call the fullest interior garrison, and all as near, to the closest part of the front."""
    front = front_of(atlas, board, nation)
    interior = load(board.held[nation]) & ~front & ~only(atlas.capital[nation])
    source = _fullest(board, interior)
    if source == NOWHERE or not front or whole_troops(board, source) < doctrine.forward_troops:
        return no_order()
    target = nearest(atlas, source, front)
    for within in GROUPS:
        if atlas.distance[source, target] <= within <= doctrine.forward_borders:
            return group_send(target, 75, within)
    step = atlas.toward[target, source]
    return group_send(step, 75, 2)


@kernel
def _may(doctrine: Doctrine, bit: int) -> bool:
    return not doctrine.barred >> bit & 1


@kernel
def _may_post(doctrine: Doctrine, post: int) -> bool:
    return _may(doctrine, post) and _may(doctrine, RALLYING)


@kernel
def _posts(board: Board, nation: int, kind: int) -> Provinces:
    posts = nothing()
    for province in members(load(board.held[nation]) & load(board.developed)):
        posts = posts | only(province) if board.levels[province, kind] else posts
    return posts


@kernel
def _fullest(board: Board, provinces: Provinces) -> int:
    best = UNRANKED
    for province in members(provinces):
        best = min(best, ranked(UNLIMITED - whole_troops(board, province), province))
    return winner(best)


@kernel
def _camp_site(atlas: Atlas, board: Board, nation: int) -> int:
    """The own province farthest from every camp, so that the new one opens a new front."""
    camps, best = _posts(board, nation, CAMP), UNRANKED
    for province in members(load(board.held[nation])):
        if not has_post(board, province):
            apart = atlas.distance[province, nearest(atlas, province, camps)] if camps else 0
            best = min(best, ranked(UNLIMITED - apart, province))
    return winner(best)


@kernel
def _muster_site(atlas: Atlas, rules: Rules, board: Board, nation: int, doctrine: Doctrine) -> int:
    """The fullest interior province that no muster drains, if enough troops idle around it."""
    land = load(board.held[nation])
    unserved = land & ~front_of(atlas, board, nation)
    for muster in members(_posts(board, nation, MUSTER)):
        unserved &= ~reached(atlas, muster, land, land, rules.muster_reach)
    site = _fullest(board, unserved & ~_posts(board, nation, CAMP))
    if site == NOWHERE:
        return NOWHERE
    idle = 0
    for province in members(reached(atlas, site, land, unserved, rules.muster_reach)):
        idle += whole_troops(board, province)
    return site if idle >= doctrine.muster_troops else NOWHERE
