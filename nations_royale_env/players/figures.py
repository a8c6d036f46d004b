"""The figures that sum up a player's wars, whether they were stored or simulated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from nations_royale_env.engine.codes import Refusal, Verb
from nations_royale_env.engine.rules import SECOND
from nations_royale_env.game.war import War


@dataclass(frozen=True)
class Figures:
    """Only accepted orders count, and results are of finished wars: None if there is none."""

    wars: int
    orders: int
    seconds_per_order: float
    sends: float  # parts of the orders
    builds: float
    rallies: float
    builds_per_minute: float
    mean_share_sent: float  # from 0 to 1
    won: float | None
    score: float | None
    seconds: float | None  # a war's mean length
    finished: int

    @classmethod
    def of(cls, wars: Sequence[War]) -> Self:
        """Sum up each war's first player."""
        own = [rows[rows["nation"] == war.player()] for war in wars for rows in [war.rows()]]
        rows = np.concatenate(own)
        rows = rows[rows["refusal"] == Refusal.NONE]
        verbs = np.bincount(rows["verb"], minlength=len(Verb)).tolist()
        orders, seconds = max(len(rows), 1), max(sum(war.tick for war in wars), 1) / SECOND
        results = [
            (outcome == "won", score, war.tick / SECOND)
            for war in wars
            for outcome, score, _ in [war.standing()]
            if outcome != "playing"
        ]
        won, score, length = np.mean(results, axis=0).tolist() if results else [None] * 3
        shares = rows["amount"][rows["verb"] == Verb.SEND].tolist()
        return cls(
            wars=len(wars),
            orders=len(rows),
            seconds_per_order=seconds / orders,
            sends=verbs[Verb.SEND] / orders,
            builds=verbs[Verb.BUILD] / orders,
            rallies=verbs[Verb.RALLY] / orders,
            builds_per_minute=60 * verbs[Verb.BUILD] / seconds,
            mean_share_sent=sum(shares) / max(len(shares), 1) / 100,
            won=won,
            score=score,
            seconds=length,
            finished=len(results),
        )
