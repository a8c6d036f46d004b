"""Pairwise Elo: a match counts as one game between each two seats of different players."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from numbers import Real

from nations_royale_env.errors import InputError, quoted, unknown

DEFAULT_K = 32
MAX_K = 1000
BOT_START = 1200  # models and scripted bots
HUMAN_START = 1600


def elo_update(
    ratings: Mapping[str, float], winner: str | None, k: float = DEFAULT_K
) -> dict[str, float]:
    """The ratings after one match among these players. A `winner` of None is a draw.

    The winner beats each loser, and losers draw. Changes are whole numbers that sum to zero.
    """
    check_k(k)
    for player, rating in ratings.items():
        if not isinstance(rating, Real) or not math.isfinite(rating):
            raise InputError(f"the rating of {quoted(player)} is no number: {quoted(rating)}")
    players = list(ratings)
    if winner is not None and winner not in players:
        raise unknown("winner", winner, map(str, players))
    changes = elo_changes(ratings, players, None if winner is None else players.index(winner), k)
    return {player: rating + changes[player] for player, rating in ratings.items()}


def check_k(k: float) -> None:
    if not (isinstance(k, Real) and 0 < k <= MAX_K):
        raise InputError(f"K is above 0 and at most {MAX_K}, not {quoted(k)}")


def elo_changes(
    ratings: Mapping[str, float], seated: Sequence[str], winner: int | None, k: float
) -> dict[str, int]:
    """Each player's change. `seated` has the player of each seat, and `winner` is a seat."""
    changes = dict.fromkeys(seated, 0.0)
    for player, opponent, actual in pairings(seated, winner):
        change = k * (actual - _expected(ratings[player], ratings[opponent]))
        changes[player] += change
        changes[opponent] -= change
    return _rounded_to_sum_zero(changes)


def pairings(seated: Sequence[str], winner: int | None) -> Iterator[tuple[str, str, float]]:
    """Each game of a match: two players, and what the first scored."""
    for one, other in combinations(range(len(seated)), 2):
        if seated[one] != seated[other]:
            actual = 1.0 if winner == one else 0.0 if winner == other else 0.5
            yield seated[one], seated[other], actual


def _expected(own: float, opponent: float) -> float:
    """1 / (1 + 10 ** ((opponent - own) / 400)), in a form that cannot overflow."""
    return (1 + math.tanh((own - opponent) * math.log(10) / 800)) / 2


def _rounded_to_sum_zero(changes: dict[str, float]) -> dict[str, int]:
    """Round down, then round up the largest remainders; of equal ones, the earlier seat's."""
    whole = {player: math.floor(change) for player, change in changes.items()}
    by_remainder = sorted(changes, key=lambda player: whole[player] - changes[player])
    for player in by_remainder[: -sum(whole.values())]:
        whole[player] += 1
    return whole
