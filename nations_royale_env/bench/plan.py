"""Who fights which wars. All of it is checked before anything is written or sent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Self

from nations_royale_env.bench.agents import Agent
from nations_royale_env.bench.entries import WarId
from nations_royale_env.bench.summary import WARS_TO_RANK
from nations_royale_env.errors import InputError, quoted
from nations_royale_env.game.tiers import SCORED_TIERS, TIERS, tier_named
from nations_royale_env.game.war_set import WARS_PER_TIER
from nations_royale_env.llm import DEFAULT_CONCURRENCY
from nations_royale_env.llm.session import check_concurrency
from nations_royale_env.llm.specs import Options


@dataclass(frozen=True)
class Plan:
    agents: tuple[Agent, ...]
    wars: int | None
    tiers: tuple[str, ...]
    options: Options
    concurrency: int
    max_cost: float | None

    @classmethod
    def of(
        cls,
        agents: Sequence[Agent],
        wars: int | None = None,
        tiers: Iterable[str] | str | None = None,
        options: Options | None = None,
        concurrency: int | None = None,
        max_cost: float | None = None,
    ) -> Self:
        if wars is not None:
            if not isinstance(wars, Integral) or not 1 <= wars <= WARS_PER_TIER:
                raise InputError(f"wars is from 1 to {WARS_PER_TIER} a tier, not {quoted(wars)}")
            wars = int(wars)
        named = [tiers] if isinstance(tiers, str) else tiers or SCORED_TIERS
        chosen = sorted(set(map(tier_named, named)), key=TIERS.index)
        kinds = {agent.kind for agent in agents}
        if concurrency is None:  # a user's function may not be safe to call from several threads
            concurrency = 1 if "function" in kinds else DEFAULT_CONCURRENCY
        check_concurrency(concurrency)
        options = options or Options()
        given = [name for name, value in options.recorded().items() if value is not None]
        if given and "model" not in kinds:
            raise InputError(f"{given[0]} is an option of named models, and this run has none")
        distinct = {agent.name: agent for agent in agents}
        return cls(tuple(distinct.values()), wars, tuple(chosen), options, concurrency, max_cost)

    def wars_of(self, agent: Agent) -> list[WarId]:
        """War 1 of every tier, then war 2, so that a run that stops early has all tiers alike."""
        count = self.wars or (WARS_TO_RANK if agent.reads_text else WARS_PER_TIER)
        return [WarId(tier, number) for number in range(1, count + 1) for tier in self.tiers]
