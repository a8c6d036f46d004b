"""Finding the order lines in a reply. Any game may use it."""

import re

from nations_royale_env.llm.blocks import UnreadableError, last_block

MAX_LINES = 100
MAX_LINE_CHARACTERS = 300

_DECORATION = re.compile(r"""```\w*|[*`"\u201c\u201d]|(#|//).*""")
_LIST_MARK = re.compile(r"^([-+\u2022]|\d{1,3}[.)])\s*")


def order_lines(reply: str) -> list[str]:
    """The lines of the last orders block, without list marks, emphasis, quotes or comments."""
    parts = _DECORATION.sub("", last_block(reply)).replace(";", "\n").splitlines()
    lines = [line for part in parts if (line := _LIST_MARK.sub("", " ".join(part.split())))]
    if len(lines) > MAX_LINES or any(len(line) > MAX_LINE_CHARACTERS for line in lines):
        raise UnreadableError(f"it has over {MAX_LINES} orders, or one far too long")
    return [line.rstrip(".") for line in lines]
