"""Telling a model's answer from the reasoning that it wrote in the same text."""

import re

_TAG = re.compile(
    r"<[ \t]{0,4}(/?)[ \t]{0,4}(think|thinking|reasoning)[ \t]{0,4}>|\[(/?)(think)\]", re.IGNORECASE
)


def without_reasoning(text: str) -> str:
    """Return what stands outside the reasoning, in linear time.

    Reasoning runs from `<think>` to `</think>`; `<thinking>`, `<reasoning>` and `[THINK]` count
    too, in any letter case. All before a lone closer is reasoning, since chat templates often write
    the opener, and so is all after an opener that never closes. A line break takes the place of
    each block, so that the text on either side cannot join into something new.
    """
    kept: list[str] = []
    start = 0
    open_tag = None
    for tag in _TAG.finditer(text):
        closes, name = bool(tag[1] or tag[3]), (tag[2] or tag[4]).lower()
        if open_tag is None and not closes:
            kept.append(text[start : tag.start()])
            open_tag = name
        elif closes and open_tag in (None, name):
            if open_tag is None:
                kept.clear()
            start, open_tag = tag.end(), None
    if open_tag is None:
        kept.append(text[start:])
    return "\n".join(part for part in kept if part)
