"""A Bradley-Terry fit of the same pairwise games as Elo's, which no order of matches changes."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import choix
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nations_royale_env.arena.ratings import BOT_START, pairings

RESAMPLES = 400
PRIOR_WINS = 0.5  # for each player; between two, that is Jeffreys' prior
_ELO_PER_LOGIT = 400 / math.log(10)
_PULL = 1e-6  # toward the mean; it keeps a long ladder of lopsided results within floats' range
_MOST_ITERATIONS = 100_000

Floats = NDArray[np.float64]


class Strength(NamedTuple):
    """On Elo's scale, with the ends of a 95% interval."""

    value: float
    low: float
    high: float
    group: int  # strengths compare only within a group: players whom a chain of matches links


class _Outcome(NamedTuple):
    line_up: tuple[str, ...]  # sorted
    winner: int  # a place in it, or -1 for a draw


def fit_strengths(matches: Iterable[tuple[Sequence[str], int | None]]) -> dict[str, Strength]:
    """Fit matches, each given as its seats' players and its winning seat. A group's mean is 1200.

    The interval is a Bayesian bootstrap of whole matches, since the games of one hang together.
    """
    weight_of = _weighted_outcomes(matches)
    if not weight_of:
        return {}
    outcomes = sorted(weight_of)
    players = sorted({player for outcome in outcomes for player in outcome.line_up})
    weights = np.array([weight_of[outcome] for outcome in outcomes])
    points = _points(outcomes, players)

    def wins(weights: Floats) -> Floats:
        return (points @ weights).reshape(len(players), len(players))

    strengths = {}
    group_count, group_of = connected_components(wins(weights))
    for group in range(group_count):
        members = np.flatnonzero(group_of == group)
        block, stream = np.ix_(members, members), np.random.default_rng(0)
        fitted = _fit(wins(weights)[block], None)
        refits = [_fit(wins(stream.gamma(weights))[block], fitted) for _ in range(RESAMPLES)]
        logits = np.array([fitted, *np.quantile(refits, [0.025, 0.975], axis=0)])
        for member, row in zip(members, BOT_START + _ELO_PER_LOGIT * logits.T, strict=True):
            value, low, high = row.tolist()
            # Where results are all lopsided, nearly every resample can fall to one side of the fit.
            strengths[players[member]] = Strength(value, min(low, value), max(high, value), group)
    return strengths


def _weighted_outcomes(
    matches: Iterable[tuple[Sequence[str], int | None]],
) -> dict[_Outcome, float]:
    """Count matches that went alike, and share each player's prior wins among its line-ups.

    Without those wins an unbeaten player would be infinite, and one that never won would seem
    certain never to.
    """
    weights: dict[_Outcome, float] = {}
    for seated, winner in matches:
        if len(set(seated)) > 1:
            line_up = tuple(sorted(seated))
            outcome = _Outcome(line_up, -1 if winner is None else line_up.index(seated[winner]))
            weights[outcome] = weights.get(outcome, 0) + 1
    line_ups = {outcome.line_up for outcome in weights}
    shares = Counter(player for line_up in line_ups for player in set(line_up))
    for line_up in line_ups:
        for player in set(line_up):
            outcome = _Outcome(line_up, line_up.index(player))
            weights[outcome] = weights.get(outcome, 0) + PRIOR_WINS / shares[player]
    return weights


def _points(outcomes: list[_Outcome], players: list[str]) -> Any:
    """A sparse matrix from the outcomes' weights to what each player took off each other."""
    place, size = {player: index for index, player in enumerate(players)}, len(players)
    cells = [
        (score, place[one] * size + place[other], column)
        for column, outcome in enumerate(outcomes)
        for first, second, actual in pairings(*outcome)
        for one, other, score in ((first, second, actual), (second, first, 1 - actual))
    ]
    scores, rows, columns = zip(*cells, strict=True)
    return coo_array((scores, (rows, columns)), shape=(size * size, len(outcomes))).tocsr()


def _fit(wins: Floats, guess: Floats | None) -> Floats:
    return choix.ilsr_pairwise_dense(wins, _PULL, guess, max_iter=_MOST_ITERATIONS, tol=1e-4)
