"""Where each part of a batch of observations lies in one float32 buffer."""

import math
from itertools import accumulate

import numpy as np

from nations_royale_env.encoding.features import FEATURES
from nations_royale_env.limits import MAX_NEIGHBOURS
from nations_royale_env.maps import Map
from nations_royale_env.records import Array, Int64, Record


class Span(Record):
    start: Int64  # of the first observation's part
    stride: Int64  # from one observation's part to the next one's
    length: Int64


class Spans(Record):
    game: Span
    nations: Span
    neighbours: Span
    provinces: Span


class Layout:
    """Flat observations lie one after another. For tensors, each key's batch is contiguous."""

    def __init__(self, world: Map, with_graph: bool, flat: bool, batch: int | None = None) -> None:
        provinces, count = len(world.names), batch or 1
        self.shapes: dict[str, tuple[int, ...]] = {  # in the order that Gymnasium flattens them
            "game": (len(FEATURES["game"]),),
            "nations": (len(world.nations), len(FEATURES["nations"])),
            **({"neighbours": (provinces, MAX_NEIGHBOURS)} if with_graph else {}),
            "provinces": (provinces, len(FEATURES["provinces"])),
        }
        lengths = [math.prod(shape) for shape in self.shapes.values()]
        leading = () if batch is None else (batch,)
        self.floats = count * sum(lengths)
        self.flat_shape = (*leading, sum(lengths)) if flat else None
        self._spans, self._parts = {}, []
        for key, length, end in zip(self.shapes, lengths, accumulate(lengths), strict=True):
            start = end - length
            self._spans[key] = (
                (start, sum(lengths), length) if flat else (count * start, length, length)
            )
            self._parts.append((key, (*leading, *self.shapes[key]), 4 * count * start))

    def describe(self, spans: Spans) -> None:
        for key, span in self._spans.items():
            setattr(spans, key, span)

    def new_buffer(self) -> Array:
        return np.empty(self.floats, np.float32)

    def observation_in(self, buffer: Array) -> Array | dict[str, Array]:
        if self.flat_shape:
            return buffer.reshape(self.flat_shape)
        return {
            key: np.ndarray(shape, _FLOAT, buffer, offset) for key, shape, offset in self._parts
        }


_FLOAT = np.dtype(np.float32)
