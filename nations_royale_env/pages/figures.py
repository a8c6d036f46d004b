"""Figures as pages and terminals show them. A missing one is n/a, and never 0."""

MISSING = "n/a"


def number(value: float | None, places: int = 0) -> str:
    return MISSING if value is None else f"{value:,.{places}f}"


def percent(fraction: float | None, places: int = 0) -> str:
    return MISSING if fraction is None else f"{fraction:.{places}%}"


def dollars(usd: float | None) -> str:
    if usd is None:
        return MISSING
    return f"${usd:.2g}" if 0.0001 <= usd < 0.1 else f"${usd:,.2f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    if seconds < 59.5:
        return f"{seconds:.{2 if seconds < 1 else 1}f} s"
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes} min {rest:02} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"
    )
