"""The arena: models, bots and people meet in one match, talk, and leave a log that replays."""

from importlib import import_module
from typing import Any

_HOME_OF = {
    "elo_update": "ratings",
    "read_log": "log",
    "verify_log": "replay",
    "Series": "series",
    "play_series": "running",
}


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
