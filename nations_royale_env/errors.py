"""The two ways a call fails without it being a bug, and the wording that they share."""

import difflib
import re
import reprlib
from collections.abc import Iterable
from importlib import import_module
from numbers import Integral
from types import ModuleType
from typing import TypeGuard

from pydantic import ValidationError

_FEW_ENOUGH_TO_LIST = 10
_quoting = reprlib.Repr()
_quoting.maxstring = _quoting.maxother = 60


class InputError(ValueError):
    """The user's mistake, in one line that names the cause. Commands exit with 2."""


class UnfinishedError(RuntimeError):
    """A run that could not finish, through nobody's mistake. Commands exit with 1."""


def quoted(value: object) -> str:
    """Show a user's value in a message: short, on one line, with no control character."""
    return re.sub(r"\n\s*", " ", _quoting.repr(value))  # arrays show on several lines


def is_whole(value: object) -> TypeGuard[int]:
    """Is this an integer, NumPy's included, and not a bool that happens to be one?"""
    return isinstance(value, int | Integral) and not isinstance(value, bool)


def unknown(kind: str, value: object, valid: Iterable[str]) -> InputError:
    """Name a value that is not among the valid ones, and offer the nearest."""
    names = {name.casefold(): name for name in valid}
    few = len(names) <= _FEW_ENOUGH_TO_LIST
    typed = str(value)[:100].casefold()
    nearest = difflib.get_close_matches(typed, names, n=len(names) if few else 3, cutoff=0)
    offer = ", ".join(names[key] for key in nearest)
    return InputError(
        f"unknown {kind} {quoted(value)}; {'choose from' if few else 'nearest:'} {offer}"
    )


def explain(error: ValidationError) -> str:
    """Put pydantic's first complaint on one line."""
    first = error.errors(include_url=False)[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    place = ".".join(str(part) for part in first["loc"])
    return f"{quoted(place)}: {first['msg']}" if place else first["msg"]


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with one of the package's extras."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs the {extra} extra ({error.name} is missing): "
            f'run pip install ".[{extra}]" in the project folder'
        ) from error
