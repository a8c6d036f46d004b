"""Finding the orders block that is a reply's answer, among blocks and talk about blocks.

Each tag is judged by a fixed stretch of text on either side, so the work is linear.
"""

import re

_CONTEXT = 100  # characters

_TAG = re.compile(
    r"< ?(?P<closes>/)? ?orders(?: [\w-]{1,20}=[^<>/\n]{1,60})?\s{0,4}(?P<empty>/)? ?>", re.I
)
_QUOTES = "`'\"*\u2018\u2019\u201c\u201d"
_MID_SENTENCE = re.compile(rf"[^\W\d_],? ?[ (][{_QUOTES}]*\Z")
_WORDS_FOLLOW = re.compile(rf"[{_QUOTES}]*[,)]? +\(?[a-z]|[{_QUOTES})]*[.,?!]|-[a-z]")
_ORDER_FOLLOWS = re.compile(
    r"(?:(?://|#(?!\d)).*|```\w*\n|[\W\d_])*+"  # comments, a fence and list marks
    r"(?:(?:send|build|rally|wait)\b|(?:s|sen?|b|bu|buil?|r|ra|rall?|w|wai?)\Z)",
    re.I,
)
_VERB_AS_PROSE = re.compile(r" (?:send|build|rally|wait) (?!barracks|fort|town|camp|muster)[a-z]")
_DESCRIPTION_FOLLOWS = re.compile(
    rf"[{_QUOTES}]*,? (?:tags?|blocks?|elements?|format|means|is|was|waits|[wc]ould|if|when|to)\b"
)
_PREPOSITION = re.compile(r"\b(?:in|inside|within|between|than|not|of|the) \Z")
_LINE_FOLLOWS = re.compile(r"[ \t]*[\r\n]")
_PLACEHOLDER = re.compile(rf"[\s{_QUOTES}]*+(?:and|\.\.\.|\u2026|/)[\s{_QUOTES}]*+")


class UnreadableError(ValueError):
    """Why a reply, or one line of it, is not in the form asked for. The model is told."""


def last_block(text: str) -> str:
    """Return what the last complete block holds. An earlier one never stands in for it."""
    block, opener, in_earnest = None, None, False
    for tag in _TAG.finditer(text):
        if tag["closes"]:
            if opener is not None and not _is_named_pair(text, opener, tag):
                block = text[opener.end() : tag.start()]
            opener, in_earnest = None, False
        elif tag["empty"]:
            if not _is_named_wait(text, tag.start(), tag.end()):
                block = ""
        elif not (named := _is_named_opener(text, tag)) or not in_earnest:
            opener, in_earnest = tag, not named
    if in_earnest:
        raise UnreadableError("its last orders block is never closed")
    if block is None:
        raise UnreadableError("it has no orders block")
    return block


def _is_named_opener(text: str, tag: re.Match[str]) -> bool:
    """As in "I kept the <orders> short"."""
    before, after = _around(text, tag.start(), tag.end())
    mid_sentence = bool(_MID_SENTENCE.search(before))
    if mid_sentence and (_VERB_AS_PROSE.match(after) or after.startswith(tuple(".,?!)`'\""))):
        return True
    if _ORDER_FOLLOWS.match(after):
        return False
    if mid_sentence:
        return not (_LINE_FOLLOWS.match(after) or after[:1].isalnum())
    return bool(_WORDS_FOLLOW.match(after))


def _is_named_pair(text: str, opener: re.Match[str], closer: re.Match[str]) -> bool:
    """As in "they go between <orders> and </orders>"."""
    content = text[opener.end() : closer.start()]
    if not content.strip(" "):
        return _is_named_wait(text, opener.start(), closer.end())
    if _PLACEHOLDER.fullmatch(content):
        return True
    if _ORDER_FOLLOWS.match(content) or content.rstrip(" \t").endswith("\n"):
        return False
    before, _ = _around(text, opener.start(), opener.end())
    return bool(_MID_SENTENCE.search(before)) and _is_named_opener(text, opener)


def _is_named_wait(text: str, start: int, end: int) -> bool:
    """As in "an empty <orders/> would waste the turn". Any two signs will do."""
    before, after = _around(text, start, end)
    quoted = before.endswith(("`", "'", '"', "\u201c"))
    signs = (
        _MID_SENTENCE.search(before),
        _PREPOSITION.search(before),
        _DESCRIPTION_FOLLOWS.match(after),
    )
    return quoted + sum(map(bool, signs)) >= 2


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - 12) : start], text[end : end + _CONTEXT]
