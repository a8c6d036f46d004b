"""Fixed-size records: one annotated class is both the type that mypy checks and the dtype.

class Purse(Record):
    gold: Int32
    coins: Annotated[Array, np.int16, 8]

purses = new_records(Purse, 4)  # kernels are handed the array and take purses[i]
"""

import functools
from typing import Annotated, Any, TypeAlias, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Int8: TypeAlias = Annotated[int, np.int8]
UInt8: TypeAlias = Annotated[int, np.uint8]  # an unsigned index needs no check for wrapping
UInt16: TypeAlias = Annotated[int, np.uint16]
Int16: TypeAlias = Annotated[int, np.int16]
Int32: TypeAlias = Annotated[int, np.int32]
Int64: TypeAlias = Annotated[int, np.int64]
Flag: TypeAlias = Annotated[bool, np.bool_]
Float32: TypeAlias = Annotated[float, np.float32]

CACHE_LINE = 64


class Record:
    """Never instantiated. A field is another record, or `Annotated[hint, element, *shape]`.

    No field may share a name with an attribute of NumPy's scalars, such as `size` or `take`.
    """


@functools.cache
def dtype_of(record: type) -> np.dtype[Any]:
    fields = []
    for name, hint in get_type_hints(record, include_extras=True).items():
        element, *shape = getattr(hint, "__metadata__", (hint,))
        nested = issubclass(element, Record)
        fields.append((name, dtype_of(element) if nested else element, tuple(shape)))
    packed = np.dtype(fields, align=True)
    # Large records fill whole cache lines, so that the vectors of the next one stay aligned.
    # Others fill whole words, since NumPy forgets a record's alignment when it is nested.
    unit = CACHE_LINE if packed.itemsize > 4 * CACHE_LINE else 8
    names = [name for name, *_ in fields]
    layout = {
        "names": names,
        "formats": [packed[name] for name in names],
        "itemsize": -(-packed.itemsize // unit) * unit,
    }
    return np.dtype((np.record, np.dtype(layout, align=True)))  # type: ignore[call-overload]


def new_records(record: type, count: int) -> Array:
    """Make `count` zeroed records that start on a cache line."""
    dtype = dtype_of(record)
    memory = np.zeros(count * dtype.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(count, dtype, memory, offset=-memory.ctypes.data % CACHE_LINE)


def bytes_of(records: Array) -> Array:
    """View records as plain bytes: copying those is quicker, and keeps the padding too."""
    return np.frombuffer(records, np.uint8)


def offset_of(record: type, field: str) -> int:
    return dtype_of(record).fields[field][1]  # type: ignore[index]
