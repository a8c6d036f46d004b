"""Small tools for the graph of provinces, shared by the checks and the map makers."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]


def tidy_pairs(pairs: Iterable[Pair]) -> tuple[Pair, ...]:
    """List each link once, lower index first, in order."""
    return tuple(sorted({(a, b) if a < b else (b, a) for a, b in pairs}))


def adjacency(count: int, pairs: Iterable[Pair]) -> tuple[tuple[int, ...], ...]:
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for a, b in pairs:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return tuple(tuple(sorted(row)) for row in neighbours)


def hops_from(
    start: int, neighbours: Sequence[Iterable[int]], known: list[int] | None = None
) -> list[int]:
    """Count the links from `start` to every province; one out of reach gets the province count.

    Given the `known` hops from other starts, it lowers those in place wherever `start` is nearer.
    """
    hops = known or [len(neighbours)] * len(neighbours)
    hops[start] = 0
    queue = [start]
    for province in queue:
        for neighbour in neighbours[province]:
            if hops[province] + 1 < hops[neighbour]:
                hops[neighbour] = hops[province] + 1
                queue.append(neighbour)
    return hops


def hilbert_rank(x: int, y: int, side: int) -> int:
    """Place a point along the Hilbert curve that fills a square whose `side` is a power of two.

    Provinces in this order have neighbours with nearby indices, which keeps bitsets dense.
    """
    rank = 0
    while side := side // 2:
        right, lower = x >= side, y >= side
        rank += side * side * (3 * right ^ lower)
        x, y = x % side, y % side
        if not lower:
            x, y = (side - 1 - y, side - 1 - x) if right else (y, x)
    return rank
