"""Each game's drawing, written once as a script that all its pages share."""

import hashlib
import json
import math
from dataclasses import asdict

from nations_royale_env.arena.events import MatchStarted
from nations_royale_env.arena.pictures import Drawing, Shape
from nations_royale_env.arena.plugin import game_of
from nations_royale_env.arena.site.writer import Writer
from nations_royale_env.errors import InputError

_CELL = 110


class Boards:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._written: set[str] = set()

    def script_of(self, start: MatchStarted) -> str | None:
        """Its path in the site, or None for a game without a board."""
        if not start.territories:
            return None
        identity = json.dumps([start.game, start.options, start.territories], sort_keys=True)
        name = f"assets/drawing-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.js"
        if name not in self._written:
            drawing = json.dumps(asdict(_drawing(start)), separators=(",", ":"))
            self._writer.file(name, f"const DRAWING = {drawing};\n")
            self._written.add(name)
        return name


def _drawing(start: MatchStarted) -> Drawing:
    try:
        drawing = game_of(start).drawing()
    except InputError:  # the log came from a plug-in that is not installed here
        drawing = None
    if drawing and [shape.name for shape in drawing.territories] == start.territories:
        return drawing
    return _grid(start.territories)


def _grid(names: list[str]) -> Drawing:
    columns = math.ceil(math.sqrt(2 * len(names)))
    shapes = [
        Shape(name, (_CELL * (place % columns + 0.5), _CELL * (place // columns + 0.45)))
        for place, name in enumerate(names)
    ]
    return Drawing(_CELL * columns, _CELL * math.ceil(len(names) / columns), shapes)
