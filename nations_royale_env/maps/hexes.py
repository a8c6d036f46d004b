"""The grid under generated maps: hexagons in rows, a cell (x, y) having x + y even."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

from nations_royale_env.maps.schema import Outline, Point

Cell: TypeAlias = tuple[int, int]

# A hexagon is drawn 104 wide, in rows 90 apart, through its corners and the middles of its sides.
_STEP_X, _STEP_Y = 52, 90
_RIGHT_RIM = ((0, -60), (26, -45), (52, -30), (52, 0), (52, 30), (26, 45))
_RIM = _RIGHT_RIM + tuple((-x, -y) for x, y in _RIGHT_RIM)
_WOBBLE = 10  # under half the distance between two rim points, so that no outline crosses itself


@cache
def around(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x + 2, y), (x + 1, y + 1), (x - 1, y + 1), (x - 2, y), (x - 1, y - 1), (x + 1, y - 1)


def steps_between(a: Cell, b: Cell) -> int:
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return max(down, (across + down) // 2)


def centre_of(cell: Cell) -> tuple[int, int]:
    return cell[0] * _STEP_X, cell[1] * _STEP_Y


def outlines_of(cells: Sequence[Cell], below: Callable[[int], int]) -> tuple[Outline, ...]:
    """Outline the cells with a wobble that neighbours share and that is mirrored about x = 0."""
    span = 2 * _WOBBLE + 1

    @cache
    def wobbled(x: int, y: int) -> Point:
        if x < 0:
            twin = wobbled(-x, y)
            return -twin[0], twin[1]
        across, down = divmod(below(span * span), span)
        return (x + across - _WOBBLE if x else 0), y + down - _WOBBLE

    return tuple(
        (tuple([wobbled(x + dx, y + dy) for dx, dy in _RIM]),) for x, y in map(centre_of, cells)
    )
