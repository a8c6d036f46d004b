"""The tiers by name. Nothing here loads Numba."""

from nations_royale_env.errors import unknown

SCORED_TIERS = ("easy", "medium", "hard", "extreme")
TIERS = (*SCORED_TIERS, "brutal")


def tier_named(name: object) -> str:
    """Check a tier's name, in any letter case."""
    if not isinstance(name, str) or name.lower() not in TIERS:
        raise unknown("tier", name, TIERS)
    return name.lower()
