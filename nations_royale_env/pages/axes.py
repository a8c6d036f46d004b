"""The geometry behind the chart macros."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_MOST_STEPS = 6


@dataclass(frozen=True)
class Axis:
    """Round `ticks` that span the data. Call it with a value to get a place from 0 to 1."""

    ticks: tuple[float, ...]
    log: bool = False

    def __call__(self, value: float) -> float:
        scale = math.log10 if self.log else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return (scale(value) - low) / (high - low)


def axis(values: Iterable[float], log: bool = False) -> Axis:
    """Fit an axis to the values, which must be above 0 if it is logarithmic."""
    data = list(values) or [1.0]
    low, high = min(data), max(data)
    if log:
        first = math.floor(math.log10(low))
        last = max(first + 1, math.ceil(math.log10(high)))
        return Axis(tuple(10.0**power for power in range(first, last + 1)), log=True)
    if low == high:
        low, high = low - 1, high + 1
    least = (high - low) / _MOST_STEPS
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    steps = range(math.floor(low / step), math.ceil(high / step) + 1)
    return Axis(tuple(round(index * step, 12) for index in steps))


def spread(places: Sequence[float], gap: float) -> list[float]:
    """Move labels apart until each is `gap` from the next, keeping their order."""
    moved = list(places)
    floor = -math.inf
    for index in sorted(range(len(places)), key=places.__getitem__):
        moved[index] = max(places[index], floor)
        floor = moved[index] + gap
    return moved
