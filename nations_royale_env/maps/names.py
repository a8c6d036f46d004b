"""What provinces, nations and maps may be called, and how a typed name is matched."""

import re
from collections.abc import Iterable

from anyascii import anyascii

from nations_royale_env.errors import InputError, quoted

MAX_NAME_LENGTH = 32
ORDER_KEYWORDS = frozenset(
    {"send", "from", "to", "within", "all", "build", "in", "rally", "off", "wait", "and"}
)

_PLAIN_WORDS = re.compile(r"[A-Za-z][A-Za-z0-9]*( [A-Za-z][A-Za-z0-9]*)*")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")


def name_key(name: str) -> str:
    """Reduce a name to what is left when case, accents, spacing and punctuation are ignored."""
    return _NOT_ALPHANUMERIC.sub("", (name if name.isascii() else anyascii(name)).lower())


def index_by_key(kind: str, names: Iterable[str]) -> dict[str, int]:
    """Number the names by their keys, refusing two that could not be told apart."""
    found: dict[str, int] = {}
    for index, name in enumerate(names):
        if found.setdefault(name_key(name), index) != index:
            raise InputError(
                f"two {kind}s are named {quoted(name)} (case, spacing and punctuation do not count)"
            )
    return found


def check_label(kind: str, name: str) -> None:
    """Check a name that is shown in prompts, terminals and pages."""
    plain = name.isascii() and name.isprintable() and name == name.strip()
    if not (plain and len(name) <= MAX_NAME_LENGTH and name[:1].isalnum()):
        raise InputError(
            f"{kind} name {quoted(name)} must be 1 to {MAX_NAME_LENGTH} printable ASCII "
            "characters, starting with a letter or digit and not ending in a space"
        )


def check_province_name(name: str) -> None:
    """Check a name that must also be unmistakable in the middle of a written order."""
    if len(name) > MAX_NAME_LENGTH or not _PLAIN_WORDS.fullmatch(name):
        raise InputError(
            f"province name {quoted(name)} must be plain ASCII words, each starting with a letter, "
            f"in at most {MAX_NAME_LENGTH} characters (like 'Sao Paulo' or 'Zone3')"
        )
    words = name.lower().split()
    for word in (*words, "".join(words)):
        if word in ORDER_KEYWORDS:
            raise InputError(f"province name {quoted(name)} holds the order keyword {word.upper()}")
