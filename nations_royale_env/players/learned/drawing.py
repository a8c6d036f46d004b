"""Draw a decision's moves, one after another, from one pass of the network.

An order is two draws: a row or "stop", then one of that province's moves. Earlier orders use up
troops, so the network gives each row a logit for every plight that it may be in by then, and a
logit for every size that a column may have against what is needed. The chart says which apply.
Which plights call for an order, and which sizes are right, is all learned.
"""

from math import exp
from typing import Any, NamedTuple

import numpy as np

from nations_royale_env.encoding.actions import ORDER_WIDTH
from nations_royale_env.jit import entry_kernel, kernel, wide
from nations_royale_env.limits import MAX_ORDERS, MAX_PROVINCES
from nations_royale_env.players.learned.inputs import Inputs
from nations_royale_env.players.learned.moves import CLOSED, MOVES, give, write_plights, write_sizes
from nations_royale_env.records import Array

STOP, UNUSED = -1, -2  # in place of a row


class Logits(NamedTuple):
    plights: Any  # (rows, PLIGHTS)
    moves: Any  # (rows, MOVES + SIZES)
    stops: Any  # (boards, MAX_ORDERS)


class Draws(NamedTuple):
    """What was drawn, and from among what: all that training needs to weigh it again."""

    actions: Any  # (boards, MAX_ORDERS * ORDER_WIDTH): the env's "orders"
    rows: Any  # (boards, MAX_ORDERS)
    moves: Any  # (boards, MAX_ORDERS)
    plights: Any  # (rows, MAX_ORDERS)
    sizes: Any  # (boards, MAX_ORDERS, MOVES)
    chances: Any  # (boards, MAX_ORDERS): how likely each order was


def draw_moves(
    charts: Array, inputs: Inputs, logits: Logits, lots: Array, sharpness: float = 1.0
) -> Draws:
    """`lots` are (boards, MAX_ORDERS, 2) even draws from 0 to 1; `sharpness` scales the logits."""
    draws, weights = _no_draws(inputs), np.empty(MAX_PROVINCES + 1, np.float32)
    _draw(charts, inputs.starts, inputs.provinces, logits, lots, sharpness, weights, draws)
    return draws


def follow_moves(charts: Array, inputs: Inputs, labels: Array) -> Draws:
    """The draws for a teacher's (province or STOP, move) pairs, less those that are closed."""
    draws = _no_draws(inputs)
    _follow(charts, inputs.starts, inputs.provinces, labels, draws)
    return draws


def _no_draws(inputs: Inputs) -> Draws:
    shape = len(inputs.boards), MAX_ORDERS
    return Draws(
        np.zeros((len(inputs.boards), MAX_ORDERS * ORDER_WIDTH), np.int64),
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
            write_plights(chart, provinces[first:end], draws.rows[board, :order], first, plights)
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
            neighbours = write_sizes(chart, provinces[row], sizes)
            for move in range(MOVES):
                logit = table[move] + table[MOVES + sizes[move]]
                weights[move] = -np.inf if sizes[move] == CLOSED else logit
            move, chance = _pick(weights[:MOVES], sharpness, lots[board, order, 1])
            if sizes[move] != CLOSED:  # as they all are, if no troops are left for it
                draws.moves[board, order] = move
                draws.chances[board, order] *= chance
                numbers = draws.actions[board, order * ORDER_WIDTH :]
                give(chart, provinces[row], neighbours, move, numbers)


@entry_kernel
def _follow(charts: Array, starts: Array, provinces: Array, labels: Array, draws: Draws) -> None:
    for board in range(len(charts)):
        chart, first, end, order = charts[board], wide(starts[board]), wide(starts[board + 1]), 0
        for slot in range(labels.shape[1]):
            province, move = labels[board, slot, 0], labels[board, slot, 1]
            plights = draws.plights[first:end, order]
            write_plights(chart, provinces[first:end], draws.rows[board, :order], first, plights)
            if province == STOP:
                draws.rows[board, order] = STOP
                break
            place, sizes = chart.place[province], draws.sizes[board, order]
            if place >= 0 and plights[place] != CLOSED:
                neighbours = write_sizes(chart, province, sizes)
                if sizes[move] != CLOSED:
                    draws.rows[board, order], draws.moves[board, order] = first + place, move
                    numbers = draws.actions[board, order * ORDER_WIDTH :]
                    give(chart, province, neighbours, move, numbers)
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
