"""Nations Royale: a real-time war for a world map, for reinforcement learning and language models.

Importing the package registers the environments. Everything else loads on first use, Numba too.
"""

from importlib import import_module
from typing import Any

from nations_royale_env.versions import PACKAGE_VERSION as __version__

_HOME_OF = {
    "load_map": "maps",
    "Map": "maps",
    "parse_reply": "text.reply",
    "score": "bench.scoring",
    "evaluate": "bench.evaluation",
}

__all__ = ["__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
    return globals()[name]
