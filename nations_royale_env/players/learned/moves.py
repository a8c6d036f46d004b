"""Draw a decision's moves, one after another, from one pass of the network.

An order is two draws: a row or "stop", then one of that province's moves. Earlier orders use up
troops, so the network gives each row a logit for every plight that it may be in by then, and a
logit for every size that a column may have against what is needed. The chart says which apply.
Which plights call for an order, and which sizes are right, is all learned.
"""

from math import exp
from typing import Any, NamedTuple

import numpy as np

from nations_royale_env.encoding.actions import AIM_MOVE, AMOUNTS, FIRST_BUILD_MOVE, MOVES
from nations_royale_env.engine.codes import ALL
from nations_royale_env.engine.tactics import GROUPS, SHARES
from nations_royale_env.jit import entry_kernel, kernel, wide
from nations_royale_env.limits import MAX_ORDERS, MAX_PROVINCES
from nations_royale_env.players.learned.chart import (
    NEAR_GROUPS,
    Chart,
    find_sources,
    given,
    near_troops,
)
from nations_royale_env.players.learned.inputs import Inputs
from nations_royale_env.records import Array

# A row's plight. The first few name the smallest group that has the troops which it needs.
_OUT_OF_REACH, _NEEDS_NOTHING, _MAY_BUILD, _MAY_AIM, _ORDERED, PLIGHTS = range(
    NEAR_GROUPS, NEAR_GROUPS + 6
)
# A move's size is how many of these its column reaches, in troops for each one needed.
_SIZE_STEPS = (0.5, 1.0, 1.15, 1.4, 1.8, 2.5, 4.0)
_NO_COLUMN = len(_SIZE_STEPS) + 1
SIZES = _NO_COLUMN + 1
_NOMINAL_NEED = 20  # troops, where none are needed
CLOSED = -1  # in place of a plight or a size: it cannot be drawn
STOP, UNUSED = -1, -2  # in place of a row


class Logits(NamedTuple):
    plights: Any  # (rows, PLIGHTS)
    moves: Any  # (rows, MOVES + SIZES)
    stops: Any  # (boards, MAX_ORDERS)


class Draws(NamedTuple):
    """What was drawn, and from among what: all that training needs to weigh it again."""

    actions: Any  # (boards, MAX_ORDERS), for the env
    rows: Any  # (boards, MAX_ORDERS)
    moves: Any  # (boards, MAX_ORDERS)
    plights: Any  # (rows, MAX_ORDERS)
    sizes: Any  # (boards, MAX_ORDERS, MOVES)
    chances: Any  # (boards, MAX_ORDERS): how likely each order was


def draw_moves(
    charts: Array, inputs: Inputs, masks: Array, logits: Logits, lots: Array, sharpness: float = 1.0
) -> Draws:
    """`lots` are (boards, MAX_ORDERS, 2) even draws from 0 to 1; `sharpness` scales the logits."""
    draws, weights = _no_draws(inputs), np.empty(MAX_PROVINCES + 1, np.float32)
    _draw(charts, inputs.starts, inputs.provinces, masks, logits, lots, sharpness, weights, draws)
    return draws


def follow_moves(charts: Array, inputs: Inputs, masks: Array, actions: Array) -> Draws:
    """The draws that would give a teacher's actions, less the moves that cannot be drawn."""
    draws = _no_draws(inputs)
    _follow(charts, inputs.starts, inputs.provinces, masks, actions, draws)
    return draws


def _no_draws(inputs: Inputs) -> Draws:
    shape = len(inputs.boards), MAX_ORDERS
    return Draws(
        np.zeros(shape, np.int64),
        np.full(shape, UNUSED, np.int64),
        np.zeros(shape, np.int64),
        np.full((len(inputs.rows), MAX_ORDERS), CLOSED, np.int8),
        np.full((*shape, MOVES), CLOSED, np.int8),
        np.ones(shape, np.float32),
    )


@entry_kernel
def _draw(
    charts: Array,
    starts: Array,
    provinces: Array,
    masks: Array,
    logits: Logits,
    lots: Array,
    sharpness: float,
    weights: Array,
    draws: Draws,
) -> None:
    for board in range(len(charts)):
        chart, first, end = charts[board], wide(starts[board]), wide(starts[board + 1])
        for order in range(MAX_ORDERS):
            plights = draws.plights[first:end, order]
            _write_plights(chart, provinces[first:end], draws.rows[board, :order], first, plights)
            weights[0] = logits.stops[board, order]
            for place in range(end - first):
                logit = logits.plights[first + place, plights[place]]
                weights[1 + place] = -np.inf if plights[place] == CLOSED else logit
            pick, chance = _pick(weights[: 1 + end - first], sharpness, lots[board, order, 0])
            row = first + pick - 1 if pick else STOP
            draws.rows[board, order], draws.chances[board, order] = row, chance
            if row == STOP:
                break
            sizes, table = draws.sizes[board, order], logits.moves[row]
            neighbours = _write_sizes(chart, masks[board], provinces[row], sizes)
            for move in range(MOVES):
                logit = table[move] + table[MOVES + sizes[move]]
                weights[move] = -np.inf if sizes[move] == CLOSED else logit
            move, chance = _pick(weights[:MOVES], sharpness, lots[board, order, 1])
            if sizes[move] != CLOSED:  # as they all are, if no troops are left for it
                draws.moves[board, order] = move
                draws.chances[board, order] *= chance
                draws.actions[board, order] = _give(chart, provinces[row], neighbours, move)


@entry_kernel
def _follow(
    charts: Array, starts: Array, provinces: Array, masks: Array, actions: Array, draws: Draws
) -> None:
    for board in range(len(charts)):
        chart, first, end, order = charts[board], wide(starts[board]), wide(starts[board + 1]), 0
        for action in actions[board]:
            plights = draws.plights[first:end, order]
            _write_plights(chart, provinces[first:end], draws.rows[board, :order], first, plights)
            if action == 0:
                draws.rows[board, order] = STOP
                break
            province, move = divmod(action - 1, MOVES)
            place, sizes = chart.place[province], draws.sizes[board, order]
            if place >= 0 and plights[place] != CLOSED:
                neighbours = _write_sizes(chart, masks[board], province, sizes)
                if sizes[move] != CLOSED:
                    draws.rows[board, order], draws.moves[board, order] = first + place, move
                    draws.actions[board, order] = _give(chart, province, neighbours, move)
                    order += 1


@kernel
def _pick(logits: Array, sharpness: float, lot: float) -> tuple[int, float]:
    """Draw from a softmax, spoiling `logits`, and say how likely that draw was."""
    highest, total = np.float32(-1e30), 0.0
    for logit in logits:
        highest = max(highest, logit)
    for index in range(len(logits)):
        gap = np.float32((logits[index] - highest) * sharpness)
        logits[index] = exp(gap) if gap > -16 else 0.0
        total += logits[index]
    left = lot * total
    for index in range(len(logits)):
        left -= logits[index]
        if left < 0:
            return index, logits[index] / total
    return 0, 1.0


@kernel
def _write_plights(chart: Chart, provinces: Array, drawn: Array, first: int, out: Array) -> None:
    for place in range(len(provinces)):
        out[place] = _plight(chart, provinces[place])
    for row in drawn:
        out[row - first] = CLOSED if out[row - first] == CLOSED else _ORDERED


@kernel
def _plight(chart: Chart, province: int) -> int:
    own, needed = chart.own[province], chart.needed[province]
    if not own and chart.to_front[province]:
        return _MAY_AIM if chart.aims_left else CLOSED
    if needed <= 0:
        return _MAY_BUILD if own and chart.builds_left else _NEEDS_NOTHING
    troops = 0
    for group in range(NEAR_GROUPS):
        troops += near_troops(chart, province, group)
        if troops >= needed + chart.delay_troops[province] * GROUPS[group]:
            return group
    return _OUT_OF_REACH


@kernel
def _write_sizes(chart: Chart, mask: Array, target: int, sizes: Array) -> int:
    """Size up each move. Return how many of the sources, left in the search, are neighbours."""
    allowed = mask[1 + target * MOVES :]
    for move in range(FIRST_BUILD_MOVE, MOVES):
        left = chart.aims_left if move == AIM_MOVE else chart.builds_left
        sizes[move] = _NO_COLUMN if allowed[move] and left else CLOSED
    neighbours = find_sources(chart, target, ALL)
    needed = wide(chart.needed[target]) if chart.needed[target] > 0 else _NOMINAL_NEED
    for amount in range(AMOUNTS):
        share, troops, index = SHARES[amount], 0, 1
        for group in range(len(GROUPS)):
            inner = troops
            while _in_group(chart, index, neighbours, group):
                troops += given(chart, chart.found[index], share)
                index += 1
            ratio = troops / (needed + chart.delay_troops[target] * chart.distance[index - 1])
            move, size = group * AMOUNTS + amount, 0
            for step in _SIZE_STEPS:
                size += ratio >= step
            sizes[move] = size if troops > inner and allowed[move] else CLOSED
    return neighbours


@kernel
def _in_group(chart: Chart, index: int, neighbours: int, group: int) -> bool:
    if group == 0:
        return index <= neighbours
    return index < chart.found_count and chart.distance[index] <= GROUPS[group]


@kernel
def _give(chart: Chart, target: int, neighbours: int, move: int) -> int:
    """Note what a move that was just sized uses up, and return it as the env numbers it."""
    if move == AIM_MOVE:
        chart.aims_left -= 1
    elif move >= FIRST_BUILD_MOVE:
        chart.builds_left -= 1
    else:
        index = 1
        while _in_group(chart, index, neighbours, move // AMOUNTS):
            troops = given(chart, chart.found[index], SHARES[move % AMOUNTS])
            chart.troops[chart.found[index]] -= troops
            chart.needed[target] = max(0, chart.needed[target] - troops)
            index += 1
    return 1 + target * MOVES + move
