"""Reading a plain Python function: what it depends on, and a digest of all that.

Numba's disk cache watches one file, so it would run stale code after an edit to a helper or a
constant in another. Naming each cache entry by this digest rules that out.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np

_KNOWN_TO_NUMBA = {"numpy", "numba", *sys.stdlib_module_names}


def is_own(value: object) -> TypeGuard[FunctionType | ModuleType]:
    """Whether `value` is a function or module that Numba has no implementation of."""
    if isinstance(value, FunctionType):
        return (value.__module__ or "").partition(".")[0] not in _KNOWN_TO_NUMBA
    return isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _KNOWN_TO_NUMBA


def names_used(code: CodeType) -> list[str]:
    """The global and attribute names in `code` and in the functions nested in it."""
    nested = (names_used(item) for item in code.co_consts if isinstance(item, CodeType))
    return sorted({*code.co_names}.union(*nested))


def members(module: ModuleType, names: list[str]) -> dict[str, Any]:
    """What code that uses `names` can reach in `module`."""
    return {name: getattr(module, name) for name in names if hasattr(module, name)}


def digest(function: FunctionType) -> str:
    """A hash of the function's code and of every helper and constant that it can reach."""
    return hashlib.sha256("\0".join(_describe(function, [], set())).encode()).hexdigest()


def _describe(value: Any, names: list[str], seen: set[object]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    parts: list[Any] = []
    if is_own(value):
        visit = (value, *names) if isinstance(value, ModuleType) else value
        if visit in seen:
            yield value.__name__
            return
        seen.add(visit)
        if isinstance(value, ModuleType):
            parts = list(members(value, names).items())
        else:
            names = names_used(value.__code__)
            parts = [value.__code__, value.__defaults__]
            parts += [cell.cell_contents for cell in value.__closure__ or ()]
            parts += [(n, value.__globals__[n]) for n in names if n in value.__globals__]
    elif isinstance(value, CodeType):
        parts = [value.co_code, value.co_exceptiontable, value.co_names, value.co_consts]
    elif isinstance(value, tuple):
        yield f"{getattr(value, '_fields', len(value))}"
        parts = list(value)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    elif callable(value) and hasattr(value, "__name__"):
        yield f"{getattr(value, '__module__', '')}.{value.__name__}"
    else:
        yield value.__name__ if isinstance(value, ModuleType) else repr(value)
    for part in parts:
        yield from _describe(part, names, seen)
