"""What a run would ask of its models, and what that would cost."""

from statistics import fmean

from nations_royale_env.bench.entries import WarId
from nations_royale_env.bench.folder import KIND, players_in
from nations_royale_env.bench.plan import Plan
from nations_royale_env.engine.rules import DECISION_TICKS, WAR_TICKS
from nations_royale_env.fight import play
from nations_royale_env.files import PathLike
from nations_royale_env.llm.prices import estimate
from nations_royale_env.runs import has_manifest, read_manifest
from nations_royale_env.text.board import board_text
from nations_royale_env.text.manual import manual

_STAND_IN = "reference_clocked"
_SAMPLED_WARS = 3  # of each tier
_ASSUMED_OUTPUT_TOKENS = 1000
_MOST_DECISIONS = WAR_TICKS // DECISION_TICKS


def describe(plan: Plan, out: PathLike | None) -> str:
    """Estimate the wars that `out` still lacks, taking a scripted player's to be typical."""
    known = players_in(out, read_manifest(out, KIND)) if out and has_manifest(out) else {}
    output_tokens = plan.options.max_tokens or _ASSUMED_OUTPUT_TOKENS
    has_model = any(agent.kind == "model" for agent in plan.agents)
    boards = {tier: _board_sizes(tier) for tier in plan.tiers if has_model}
    lines = []
    for agent in plan.agents:
        player = known.get(agent.name)
        wars = [war for war in plan.wars_of(agent) if not (player and war in player.finished)]
        lines.append(f"{agent.name}: {len(wars)} {'war' if len(wars) == 1 else 'wars'} to fight")
        if agent.kind == "model" and wars:
            characters = len(manual()) + fmean(size for sizes in boards.values() for size in sizes)
            for label, requests in _requests(wars, boards).items():
                guess = estimate(agent.name, requests, characters, output_tokens)
                lines.append(f"  {label}: {guess.figures}")
    if has_model:
        lines.append(
            f"This assumes boards like those of {_STAND_IN}, {output_tokens:,} tokens a reply, "
            "no retries and no caching. Nothing was sent."
        )
    return "\n".join(lines)


def _requests(wars: list[WarId], boards: dict[str, list[int]]) -> dict[str, int]:
    typical = round(sum(len(boards[war.tier]) for war in wars) / _SAMPLED_WARS)
    return {"typical": typical, "if every war runs full time": len(wars) * _MOST_DECISIONS}


def _board_sizes(tier: str) -> list[int]:
    replays = (play(_STAND_IN, tier, war=n + 1).replay for n in range(_SAMPLED_WARS))
    return [len(board_text(war.view())) for each in replays for war in each.walk() if not war.over]
