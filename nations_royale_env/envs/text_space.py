"""The spaces of boards and replies.

Gymnasium reads a `Text` out of shared memory once, before any worker has written to it, so an
`AsyncVectorEnv` returns "aaaa..." for ever. These spaces bring shared memory of their own.
"""

import multiprocessing
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Text
from gymnasium.vector.utils import (
    create_shared_memory,
    read_from_shared_memory,
    write_to_shared_memory,
)

from nations_royale_env.text.limits import MAX_BOARD_CHARACTERS, MAX_REPLY_CHARACTERS

CHARACTERS = "\n" + "".join(map(chr, range(ord(" "), ord("~") + 1)))
_LONGEST_SAMPLE = 200


class LongText(Text):
    """Printable ASCII and line feeds. Unless a length is asked for, samples are short."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=CHARACTERS)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            mask = (int(self.np_random.integers(_LONGEST_SAMPLE + 1)), None)
        return super().sample(mask, probability)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length and self.character_set >= set(x)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.max_length})"


class AnyText(LongText):
    """Holds any characters, since models type them. Those outside ASCII flatten to "?"."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def character_index(self, char: str) -> np.int32:
        return super().character_index(char if char in self.character_set else "?")


def board_space() -> Text:
    return LongText(MAX_BOARD_CHARACTERS)


def reply_space() -> Text:
    return AnyText(MAX_REPLY_CHARACTERS)


class _SharedTexts(Sequence[str]):
    """The workers' texts as they stand. The copy that a vector env hands out is a plain tuple."""

    def __init__(self, buffers: list[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._buffers[index].value.decode("ascii")

    def __deepcopy__(self, memo: dict[int, Any]) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(LongText)
def _create(space: LongText, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [ctx.RawArray("c", space.max_length) for _ in range(n)]


@write_to_shared_memory.register(LongText)
def _write(space: LongText, index: int, text: str, shared_memory: list[Any]) -> None:
    shared_memory[index].value = text.encode("ascii", "replace")


@read_from_shared_memory.register(LongText)
def _read(space: LongText, shared_memory: list[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)
