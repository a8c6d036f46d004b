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

RESAMPLES = 200
MATCHES_FOR_INTERVAL = 5  # resampling fewer gives intervals that are far too narrow
_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_ITERATIONS = 10_000


class Strength(NamedTuple):
    """On Elo's scale, with the ends of a 95% interval."""

    value: float
    low: float | None
    high: float | None
    group: int  # strengths compare only within a group: players whom a chain of matches links


def fit_strengths(matches: Iterable[tuple[Sequence[str], int | None]]) -> dict[str, Strength]:
    """Fit matches, each given as its seats' players and its winning seat.

    Each pair that met is given one more drawn game, so that an unbeaten player stays finite. A
    group's mean is 1200. Whole matches are resampled, since the games of one hang together.
    """
    # Matches with the same games are one row with a count, so that cost does not grow with them.
    outcomes = Counter(tuple(sorted(pairings(*match))) for match in matches)
    outcomes.pop((), None)
    if not outcomes:
        return {}
    kinds = sorted(outcomes)
    played = Counter[str]()
    for games in kinds:
        played.update(dict.fromkeys({p for game in games for p in game[:2]}, outcomes[games]))
    players = sorted(played)
    size, counts = len(players), np.array([outcomes[games] for games in kinds])
    points = _points(kinds, players)
    wins = (points @ counts).reshape(size, size)
    met = (wins + wins.T) > 0
    draws = np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    strengths = {}
    group_count, group_of = connected_components(met)
    for group in range(group_count):
        members = np.flatnonzero(group_of == group)
        block = np.ix_(members, members)
        prior = met[block] / 2
        fitted = _fit(wins[block] + prior, None)
        refits = [_fit((points @ d).reshape(size, size)[block] + prior, fitted) for d in draws]
        scaled = BOT_START + _ELO_PER_LOGIT * np.array(
            [fitted, *np.quantile(refits, [0.025, 0.975], axis=0)]
        )
        for member, (value, low, high) in zip(members, scaled.T.tolist(), strict=True):
            # Matches that all went alike resample to themselves, which proves no certainty.
            told = played[players[member]] >= MATCHES_FOR_INTERVAL and high - low > 1
            low, high = (low, high) if told else (None, None)
            strengths[players[member]] = Strength(value, low, high, group)
    return strengths


def _points(kinds: list[tuple[tuple[str, str, float], ...]], players: list[str]) -> Any:
    """A sparse matrix from the count of each kind of match to what each player took off each."""
    place, size = {player: index for index, player in enumerate(players)}, len(players)
    cells = [
        (score, place[one] * size + place[other], kind)
        for kind, games in enumerate(kinds)
        for first, second, actual in games
        for one, other, score in ((first, second, actual), (second, first, 1 - actual))
    ]
    scores, rows, columns = zip(*cells, strict=True)
    return coo_array((scores, (rows, columns)), shape=(size * size, len(kinds))).tocsr()


def _fit(wins: NDArray[np.float64], guess: NDArray[np.float64] | None) -> NDArray[np.float64]:
    return choix.ilsr_pairwise_dense(wins, 0, guess, max_iter=_MOST_ITERATIONS, tol=1e-5)
