"""Whole-record operations that Numba lacks, each with the Python that it stands for."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types

from nations_royale_env.jit import compiles
from nations_royale_env.records import CACHE_LINE, Record, dtype_of, new_records

Kind = TypeVar("Kind", bound=Record)
_BYTES = ir.IntType(8).as_pointer()
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)


def wipe(record: Any) -> None:
    for name in record.dtype.names:
        record[name] = 0


def overwrite(record: Any, source: Any) -> None:
    for name in record.dtype.names:
        record[name] = source[name]


def prefetch(record: Any, byte_count: int) -> None:
    """Start fetching the first bytes of a record into the cache. It changes nothing."""


def local(record: type[Kind]) -> Callable[[], Kind]:
    """Make a function that gives a kernel a scratch record on its stack, with nothing in it yet."""

    def new() -> Kind:
        return new_records(record, 1)[0]

    kind = from_dtype(dtype_of(record))

    @compiles(new, kind)
    def _new(context: Any, builder: Any) -> Any:
        memory = cgutils.alloca_once(builder, context.get_data_type(kind))
        memory.align = CACHE_LINE
        return memory

    return new


def _size(context: Any, record: Any) -> Any:
    return _INT64(context.get_abi_sizeof(record.type.pointee))


@compiles(wipe, types.none, types.Record)
def _wipe(context: Any, builder: Any, record: Any) -> Any:
    cgutils.memset(builder, record, _size(context, record), 0)
    return context.get_dummy_value()


@compiles(overwrite, types.none, types.Record, types.Record)
def _overwrite(context: Any, builder: Any, record: Any, source: Any) -> Any:
    cgutils.raw_memcpy(builder, record, source, _size(context, record), 1)
    return context.get_dummy_value()


@compiles(prefetch, types.none, types.Record, types.int64)
def _prefetch(context: Any, builder: Any, record: Any, byte_count: Any) -> Any:
    signature = ir.FunctionType(ir.VoidType(), [_BYTES, _INT32, _INT32, _INT32])
    fetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, _INT64(0), byte_count, _INT64(CACHE_LINE)) as (offset, _):
        line = builder.gep(builder.bitcast(record, _BYTES), [offset])
        builder.call(fetch, [line, _INT32(0), _INT32(2), _INT32(1)])  # read, into L2, data
    return context.get_dummy_value()
