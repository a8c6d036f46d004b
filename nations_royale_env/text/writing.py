"""Orders in their clean form, and a model's own words made safe to show it again."""

import json
import re

from anyascii import anyascii

from nations_royale_env.game.orders import Build, Order, Province, Rally, Void
from nations_royale_env.maps import Map

MAX_QUOTED_CHARACTERS = 160

# Brackets and bars make tags and control tokens, # and ` make Markdown, and some command-line
# routes put a file's content in the place of @path. JSON has already escaped the rest.
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>[]{}|@#`\x7f"}
_WHOLE_ESCAPES = re.compile(r"(?:\\u....|\\[^u]|[^\\])*")


def order_text(order: Order, map: Map) -> str:
    """Write an order so that `parse_reply` reads it back. A `Void` is its note, in quotes."""

    def name(province: Province) -> str:
        return map.names[map.province(province)]

    if isinstance(order, Void):
        return inert(order.note)
    if isinstance(order, Build):
        return f"BUILD {order.building} IN {name(order.province)}"
    if isinstance(order, Rally):
        aim = "OFF" if order.aim is None else f"TO {name(order.aim)}"
        return f"RALLY {name(order.province)} {aim}"
    if order.sources is not None:
        sources = "FROM " + ", ".join(name(source) for source in order.sources)
    else:
        sources = "FROM ALL" if order.within == "all" else f"WITHIN {order.within}"
    return f"SEND {order.share}% {sources} TO {name(order.target)}"


def inert(words: str) -> str:
    """Quote anyone's words as one short JSON string of printable ASCII that holds no markup."""
    escaped = json.dumps(anyascii(words[: MAX_QUOTED_CHARACTERS + 1]))[1:-1].translate(_ESCAPES)
    if len(escaped) > MAX_QUOTED_CHARACTERS:
        escaped = _WHOLE_ESCAPES.findall(escaped[: MAX_QUOTED_CHARACTERS - 3])[0] + "..."
    return f'"{escaped}"'


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."
