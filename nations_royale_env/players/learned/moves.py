"""What the policy can do about a province, and how that stands after its earlier orders."""

from nations_royale_env.encoding.actions import AMOUNTS
from nations_royale_env.engine.codes import ALL, Building, Verb
from nations_royale_env.engine.economy import CAMP, MUSTER
from nations_royale_env.engine.tactics import GROUPS, SHARES
from nations_royale_env.jit import kernel, wide
from nations_royale_env.players.learned.chart import (
    NEAR_GROUPS,
    NOT_FOR_SALE,
    Chart,
    find_sources,
    given,
    near_troops,
    new_search,
    spread,
    start_at,
)
from nations_royale_env.records import Array

# A province's moves: each group at each share, its fullest neighbour at each share, each
# building, and aiming the nearest idle camp or muster at it.
FIRST_LONE_MOVE = len(GROUPS) * AMOUNTS
FIRST_BUILD_MOVE = FIRST_LONE_MOVE + AMOUNTS
AIM_CAMP = FIRST_BUILD_MOVE + len(Building)
AIM_MUSTER = AIM_CAMP + 1
MOVES = AIM_MUSTER + 1

# A province's plight. The first few name the smallest group that has the troops which it needs.
# All come again for when the means are at hand: gold in own land, and elsewhere an idle camp.
_OUT_OF_REACH, _NEEDS_NOTHING, _ORDERED, _WITH_MEANS = range(NEAR_GROUPS, NEAR_GROUPS + 4)
PLIGHTS = 2 * _WITH_MEANS

# A move's size is how many of these its column reaches, in troops for each one needed.
_SIZE_STEPS = (0.5, 1.0, 1.15, 1.4, 1.8, 2.5, 4.0)
_NO_COLUMN = len(_SIZE_STEPS) + 1
SIZES = _NO_COLUMN + 1
_NOMINAL_NEED = 20  # troops, where none are needed

CLOSED = -1  # in place of a plight or a size: it cannot be drawn


@kernel
def write_plights(chart: Chart, provinces: Array, drawn: Array, first: int, out: Array) -> None:
    """`drawn` holds the rows that have had an order, counting from `first`."""
    can_buy, can_aim = chart.gold >= chart.least_price, chart.idle_counts[CAMP] > 0
    for place in range(len(provinces)):
        province = provinces[place]
        has_means = can_buy if chart.own[province] else can_aim
        if _in_reach(chart, province):
            out[place] = _plight(chart, province) + has_means * _WITH_MEANS
        else:
            out[place] = _OUT_OF_REACH + _WITH_MEANS if has_means else CLOSED
    for row in drawn:
        if out[row - first] != CLOSED:
            out[row - first] = _ORDERED + (out[row - first] >= _WITH_MEANS) * _WITH_MEANS


@kernel
def _in_reach(chart: Chart, province: int) -> bool:
    return (chart.own[province] > 0) | (chart.to_front[province] == 0)


@kernel
def _plight(chart: Chart, province: int) -> int:
    troops, needed = 0, chart.needed[province]
    if needed <= 0:
        return _NEEDS_NOTHING
    for group in range(NEAR_GROUPS):
        troops += near_troops(chart, province, group)
        if troops >= needed + chart.delay_troops[province] * GROUPS[group]:
            return group
    return _OUT_OF_REACH


@kernel
def write_sizes(chart: Chart, target: int, sizes: Array) -> int:
    """Size up each move. Return how many of the sources, left in the search, are neighbours."""
    own = chart.own[target] > 0
    for building in range(AIM_CAMP - FIRST_BUILD_MOVE):
        affordable = own and chart.prices[target, building] <= chart.gold
        sizes[FIRST_BUILD_MOVE + building] = _NO_COLUMN if affordable else CLOSED
    musters = chart.idle_counts[MUSTER] - (chart.idle_post[target] == MUSTER)
    sizes[AIM_CAMP] = _NO_COLUMN if chart.idle_counts[CAMP] and not own else CLOSED
    sizes[AIM_MUSTER] = _NO_COLUMN if musters and _in_reach(chart, target) else CLOSED
    neighbours = find_sources(chart, target, ALL)
    lone = _fullest(chart, neighbours)
    for amount in range(AMOUNTS):
        share, troops, index = SHARES[amount], 0, 1
        for group in range(len(GROUPS)):
            inner = troops
            while _in_group(chart, index, neighbours, group):
                troops += given(chart, chart.found[index], share)
                index += 1
            size = _size(chart, target, troops, chart.distance[index - 1])
            sizes[group * AMOUNTS + amount] = size if troops > inner else CLOSED
        troops = wide(chart.troops[chart.found[lone]]) * share // 100
        size = _size(chart, target, troops, chart.distance[lone])
        sizes[FIRST_LONE_MOVE + amount] = size if lone and troops else CLOSED
    return neighbours


@kernel
def _size(chart: Chart, target: int, troops: int, distance: int) -> int:
    needed = wide(chart.needed[target]) if chart.needed[target] > 0 else _NOMINAL_NEED
    ratio, size = troops / (needed + chart.delay_troops[target] * distance), 0
    for step in _SIZE_STEPS:
        size += ratio >= step
    return size


@kernel
def _fullest(chart: Chart, neighbours: int) -> int:
    """Its place in the search, or 0 if no neighbour has troops."""
    fullest, most = 0, 0
    for index in range(1, neighbours + 1):
        if chart.troops[chart.found[index]] > most:
            fullest, most = index, wide(chart.troops[chart.found[index]])
    return fullest


@kernel
def _in_group(chart: Chart, index: int, neighbours: int, group: int) -> bool:
    if group == 0:
        return index <= neighbours
    return index < chart.found_count and chart.distance[index] <= GROUPS[group]


@kernel
def give(chart: Chart, target: int, neighbours: int, move: int, order: Array) -> None:
    """Note what a move that was just sized uses up, and write it as the env's four numbers."""
    verb, source, amount = Verb.SEND.value, 0, move % AMOUNTS
    if move >= AIM_CAMP:
        verb, amount = Verb.RALLY.value, 0
        source = _take_post(chart, target, CAMP if move == AIM_CAMP else MUSTER)
    elif move >= FIRST_BUILD_MOVE:
        verb, amount = Verb.BUILD.value, move - FIRST_BUILD_MOVE
        _buy(chart, target, amount)
    elif move >= FIRST_LONE_MOVE:
        source = wide(chart.found[_fullest(chart, neighbours)])
        _send(chart, source, target, wide(chart.troops[source]) * SHARES[amount] // 100)
    else:
        source, index = chart.province_count + move // AMOUNTS, 1
        while _in_group(chart, index, neighbours, move // AMOUNTS):
            giver = chart.found[index]
            _send(chart, giver, target, given(chart, giver, SHARES[amount]))
            index += 1
    order[0], order[1], order[2], order[3] = verb, source, target, amount


@kernel
def _send(chart: Chart, source: int, target: int, troops: int) -> None:
    chart.troops[source] -= troops
    chart.needed[target] = max(0, chart.needed[target] - troops)


@kernel
def _buy(chart: Chart, province: int, building: int) -> None:
    chart.gold -= chart.prices[province, building]
    chart.prices[province, building] = NOT_FOR_SALE  # one level a decision
    if building >= CAMP:
        chart.prices[province, CAMP] = chart.prices[province, MUSTER] = NOT_FOR_SALE
        chart.idle_post[province] = building
        chart.idle_counts[building] += 1


@kernel
def _take_post(chart: Chart, aim: int, kind: int) -> int:
    new_search(chart)
    start_at(chart, aim)
    spread(chart, chart.anywhere, ALL)
    for post in chart.found[1 : chart.found_count]:
        if chart.idle_post[post] == kind:
            chart.idle_post[post] = 0
            chart.idle_counts[kind] -= 1
            return wide(post)
    return aim
