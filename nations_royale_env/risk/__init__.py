"""Risk, by the classic rules: the arena's second game, and a PettingZoo environment."""

from importlib import import_module
from typing import Any

_HOME_OF = {
    "env": "aec",
    "RiskEnv": "aec",
    "Game": "game",
    "Move": "game",
    "play_bots": "game",
    "Kind": "state",
    "Phase": "state",
    "TERRITORIES": "board",
}


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
