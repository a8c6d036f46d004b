"""How kernels are compiled and cached.

Kernels take records, arrays and whole numbers, by position. They cannot allocate. With
`NUMBA_DISABLE_JIT=1` the same source runs as plain Python and gives the same results.
"""

import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event, types
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
_OWN_IMPORT = re.compile(rf"^from {_PACKAGE.name}([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# Without Numba's runtime there is no reference counting, which costs more than the rules do.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INTERPRETED = bool(numba.config.DISABLE_JIT)  # type: ignore[attr-defined]


def kernel(function: Function) -> Function:
    """Compile `function` into the kernels that call it. Called from Python, it is interpreted.

    Every whole-number argument arrives 64 bits wide, so a kernel is compiled once, not once for
    each width and constant that it is called with.
    """
    return _inner(function, forceinline=False)


def inline_kernel(function: Function) -> Function:
    """Like `kernel`, but always copied into its callers, where its constant arguments fold."""
    return _inner(function, forceinline=True)


def entry_kernel(function: Function) -> Function:
    """Compile `function` for calls from Python: it frees the GIL and is cached on disk."""
    if _INTERPRETED:
        return _interpreted(function)
    # Numba names cache files by the qualified name, and alone would miss edits in other files.
    function.__qualname__ += "_" + _source_key(Path(function.__code__.co_filename))
    try:
        compiled = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    return cast(Function, compiled)


def compiles(function: Any, result: Any, *parameters: Any) -> Callable[[Function], Function]:
    """Say what kernels run for a plain Python `function`: `build(context, builder, *arguments)`.

    The result and parameters are Numba types; a parameter may also be a class of types.
    """

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: Any, kws: Any) -> Any:
            given = _widened(args)
            fits = len(given) == len(parameters) and all(
                isinstance(kind, wanted) if isinstance(wanted, type) else kind == wanted
                for kind, wanted in zip(given, parameters, strict=True)
            )
            return result(*given) if fits else None

    def register(build: Function) -> Function:
        infer_global(function, types.Function(Typing))
        lower_builtin(function, *parameters)(lambda c, b, _, arguments: build(c, b, *arguments))
        return build

    return register


def _inner(function: Function, forceinline: bool) -> Function:
    if _INTERPRETED:
        return _interpreted(function)
    options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": forceinline, **_OPTIONS}
    return cast(Function, _InnerKernel(function, targetoptions=options))


def _widened(kinds: Any) -> tuple[Any, ...]:
    whole = (types.Integer, types.IntEnumMember)
    return tuple(types.int64 if isinstance(k, whole) else types.unliteral(k) for k in kinds)


class _InnerKernel(CPUDispatcher):
    def __call__(self, *args: Any) -> Any:
        return self.py_func(*_as_python(args))

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(_widened(args), kws)


def _as_python(args: tuple[Any, ...]) -> list[Any]:
    return [int(arg) if isinstance(arg, np.integer) else arg for arg in args]


def _interpreted(function: Function) -> Function:
    @functools.wraps(function)
    def call(*args: Any) -> Any:
        return function(*_as_python(args))

    return cast(Function, call)


@functools.cache
def _source_key(file: Path) -> str:
    """Hash a file and every file of this package that it imports, however indirectly."""
    found, unread = {file}, [file]
    while unread:
        imported = _imported_files(unread.pop()) - found
        found |= imported
        unread.extend(imported)
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(found))).hexdigest()[:12]


@functools.cache
def _imported_files(file: Path) -> set[Path]:
    modules = []
    for dotted, names in _OWN_IMPORT.findall(file.read_text(encoding="utf-8")):
        module = _PACKAGE.joinpath(*dotted.split("."))
        modules += [module, module / "__init__"]
        if module.is_dir():
            modules += [module / name for name in re.findall(r"\w+", names)]
    return {path for module in modules if (path := module.with_suffix(".py")).is_file()}


def wide(number: int) -> int:
    """A record's narrow number at 64 bits, which in a kernel `int` does not give."""
    return int(number)


compiles(wide, types.int64, types.int64)(lambda context, builder, number: number)


class _CompileNotice(event.Listener):
    """Explain the wait, once, when the first of our kernels is not in the cache."""

    said = False

    def on_start(self, happening: event.Event) -> None:
        module = happening.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith(_PACKAGE.name):
            self.said = True
            print("nations-royale: compiling the rules; later runs start at once", file=sys.stderr)

    def on_end(self, happening: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
