"""From a block as models type it to bare lines: no markup, list marks, quotes or comments.

No pattern here may read a stretch of text twice, or a long line would take quadratic time.
"""

import functools
import html
import re
import unicodedata
from collections.abc import Iterator

VERB = r"(?:send|build|rally|wait)\b"
_KEYWORD = r"\b(?:send|from|within|to|build|in|rally)"

_BLOCK_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->|/\*(?:(?!/\*|\*/).)*+\*/", re.DOTALL)
_BREAK = re.compile(
    r"\\r\\n|\\n|<!\[CDATA\[|\]\]>|</?(?:br|li|ul|ol|p|order|code|pre)\b[^<>\n]{0,40}>", re.I
)
_ENTITY = re.compile(r"&(?:gt|lt|amp|quot|apos|nbsp|rarr);")
_FENCE = re.compile(rf"(?:```|~~~)[`~]*+ ?(?!{VERB})[\w-]*", re.I)
_EMPHASIS = str.maketrans("_", " ", "*`\"'\\")
_BETWEEN_DIGITS = re.compile(r"""(?<=\d)[*`"'\\]++(?=\d)""")  # 7*5 is not 75
_LIST_MARK = re.compile(
    rf"(?!--(?!>)|#(?!\d))(?:[-+>|=#.,:()\[\]{{\d ]|order|step|[a-z](?=[.)\]]))*+(?={VERB})", re.I
)
_COMMENT = re.compile(r"(?:#|//|<-|(?<![^ ])--(?!-?>)).*")
_ARROW = re.compile(r"(?:--?|==?)>")
_KEYWORD_COLON = re.compile(rf"({_KEYWORD}) ?(?::|=(?![=>]))", re.I)
_WRAPPED = re.compile(rf"((?:{_KEYWORD}|,|\band) ?)[(\[{{]([^()\[\]{{}}]*+)[)\]}}]", re.I)
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*+\)?)*+\)?|\[[^\]]*+\]?")
_REMARK = re.compile(
    rf"(?: - |: |,? because |(?<=[a-z]{{3}})[.!] (?!{VERB}|\d\d?[.)])).*?(?=; ?{VERB}|$)", re.I
)
_ARROWS = "\u2192\u21d2\u21e8\u2794\u279c\u279d\u279e\u27a1\u27f6\u27f9"
_BULLETS = "\u2022\u2023\u2043\u00b7\u2219"


def order_lines(block: str) -> Iterator[tuple[str, str]]:
    """Yield each line that says anything, as it was typed and bare. Semicolons end lines too."""
    block = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _BLOCK_COMMENT.sub(" ", block))
    for line in _BREAK.sub("\n", block).splitlines():
        typed = line.strip()
        if not typed or _FENCE.fullmatch(typed):
            continue
        parts = [part for part in _bare(typed).split(";") if any(map(str.isalnum, part))]
        for part in parts:
            bare = _without_list_mark(part.strip()).rstrip(" .,!:|)]}")
            yield typed if len(parts) == 1 else bare, bare


def _bare(line: str) -> str:
    if not line.isascii():
        line = "".join(map(_plain, line))
    line = _BETWEEN_DIGITS.sub(" ", line).translate(_EMPHASIS)
    line = _without_list_mark(" ".join(line.split()))
    if ":" in line or "=" in line:  # the tests for a character save most of a clean line's time
        line = _KEYWORD_COLON.sub(r"\1 ", line)
    if "(" in line or "[" in line or "{" in line:
        line = _ASIDE.sub(" ", _WRAPPED.sub(r"\1 \2 ", line))
    line = _COMMENT.sub("", _ARROW.sub(" TO ", line))
    return _REMARK.sub("", " ".join(line.split()))


def _without_list_mark(line: str) -> str:
    mark = _LIST_MARK.match(line)
    return line[mark.end() :] if mark else line


@functools.lru_cache(maxsize=1024)
def _plain(character: str) -> str:
    """Bring punctuation to ASCII. Letters and digits stay, so that no number is ever made up."""
    kind = unicodedata.category(character)
    if character.isascii():
        return character
    if character in _ARROWS:
        return "->"
    if character in _BULLETS or kind == "So":  # emoji too
        return " "
    if kind in ("Pi", "Pf"):
        return "'"
    if kind in ("Cf", "Mn", "Me"):  # invisible characters and loose accents
        return ""
    if kind == "Pd":
        return " - " if character == "\u2014" else "-"
    if "\uff01" <= character <= "\uff5e" or character == "\u2026":  # full-width ASCII, ellipsis
        return unicodedata.normalize("NFKC", character)
    return {"\u3001": ",", "\u3002": ".", "\u2190": "<-"}.get(character, character)
