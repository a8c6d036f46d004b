"""Sets of territories or of cards, each held in one whole number."""

import numpy as np

from nations_royale_env.jit import kernel
from nations_royale_env.risk.board import AROUND
from nations_royale_env.rng import Stream, draw

# The powers of two below 2**66 leave 66 different remainders when divided by 67.
_BIT_OF_REMAINDER = np.zeros(67, np.int64)
_BIT_OF_REMAINDER[[pow(2, bit, 67) for bit in range(63)]] = np.arange(63)


@kernel
def has(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@kernel
def lowest(members: int) -> int:
    return int(_BIT_OF_REMAINDER[(members & -members) % 67])


@kernel
def count(members: int) -> int:
    total = 0
    while members:
        members &= members - 1
        total += 1
    return total


@kernel
def draw_from(stream: Stream, members: int) -> int:
    for _ in range(draw(stream, count(members))):
        members &= members - 1
    return lowest(members)


@kernel
def touching(land: int) -> int:
    """Every territory with a border on `land`."""
    found = 0
    while land:
        found |= AROUND[lowest(land)]
        land &= land - 1
    return found


@kernel
def chained(start: int, land: int) -> int:
    """What can be reached from territory `start` through `land`, `start` aside."""
    reached = edge = 1 << start
    while edge:
        edge = touching(edge) & land & ~reached
        reached |= edge
    return reached & ~(1 << start)


def members_of(members: int) -> list[int]:
    return [member for member in range(members.bit_length()) if members >> member & 1]
