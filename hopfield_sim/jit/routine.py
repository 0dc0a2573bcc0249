"""Routines: plain Python functions, compiled and bound to their arguments.

A routine is one pointer, to a table that holds the address of its machine code and then its
arguments. So the update loop calls any plugin's function without being compiled again, and
Python enters compiled code in a fraction of a microsecond, with the GIL released.
"""

from __future__ import annotations

import ctypes
import hashlib
import inspect
import math
import struct
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.errors import PluginError, blame
from hopfield_sim.jit import digest

_ENTRY = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_int64, *[ctypes.c_double] * 3)
_ALIGNMENT = 64
_WHOLE = int, np.integer, np.bool_

RAISED = -sys.float_info.max
"""What a routine gives when it raised, if it `may_give_nan` when all is well."""


class Options(NamedTuple):
    """How to compile a routine."""

    check_bounds: bool = False
    reorder_sums: bool = False
    fuse_products: bool = False  # with the sums that they go into, which skips a rounding
    live_table: bool = False  # whether its arguments are rewritten while the loop runs
    may_give_nan: bool = False  # as does a function that returns nothing


class Fixed:
    """A number that is compiled into a routine, so that the branches on it vanish."""

    def __init__(self, value: float) -> None:
        self.value = value + 0  # A bool is laid out as an integer.


def fixing(values: Any, *names: str) -> Any:
    """A named tuple, with the fields of those names `Fixed`."""
    return values._replace(**{name: Fixed(getattr(values, name)) for name in names})


class Recipe(NamedTuple):
    """All that decides a routine's machine code."""

    function: Any
    code: digest.Digest
    layout: tuple[Any, ...]
    options: Options
    inlined: tuple[tuple[str, Recipe], ...]

    @property
    def name(self) -> str:
        inlined = [(alias, recipe.name) for alias, recipe in self.inlined]
        text = f"{self.code}{self.layout}{self.options}{inlined}"
        return hashlib.sha256(text.encode()).hexdigest()[:24]

    @property
    def lasting(self) -> bool:
        """Whether `name` means the same in another process."""
        return self.code.lasting and all(recipe.lasting for _, recipe in self.inlined)


def invoke(routine: int, index: int, x: float, y: float, z: float) -> float:
    """Call the routine at that address. It gives NaN or `RAISED` if it raised."""
    code = ctypes.c_int64.from_address(routine).value
    return float(_ENTRY(code)(routine, index, x, y, z))


def lowest_bit(bits: Any) -> int:
    """The place of the lowest bit that is set in a uint64, or 64. Compiled, it is one step."""
    return (int(bits) & -int(bits) or 2**64).bit_length() - 1


class Routine:
    """`function` bound to `arguments`: numbers, C-ordered arrays, and named tuples of them.

    The types `int` and `float` stand for the values given with each call: the first `int` for the
    index, each `float` for x, y and z in turn, and a second `int` for z.
    `inlined` maps names by which the function calls `invoke` to the one routine that each is used
    for. That routine's code is then compiled into this one, which saves the call.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        options: Options | None = None,
        inlined: Mapping[str, Routine] | None = None,
    ) -> None:
        self.function = getattr(function, "py_func", function)
        self.arguments = arguments
        words: list[int] = []
        layout = _lay_out(arguments, words)
        links = tuple((alias, routine.recipe) for alias, routine in (inlined or {}).items())
        code_digest = _digest(self.function)
        self.recipe: Recipe = Recipe(
            self.function, code_digest, layout, options or Options(), links
        )
        code = _machine_code(self.recipe)
        self.table = np.array([code, *words], np.int64)
        self.address: int = self.table.ctypes.data
        self._entry = _ENTRY(code)

    def __call__(self, index: int = 0, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> float:
        result: float = self._entry(self.address, index, x, y, z)
        if result == RAISED:
            raise self.explain("raised an exception", index, x, y, z)
        return result

    def rebind(self, *leading: Any) -> None:
        if not rebind([self], *leading):
            raise PluginError(f"{locate(self.function)} is given arguments of other types")

    def explain(self, complaint: str, index: int = 0, *floats: float) -> Exception:
        """The error for a call that failed. Running it again as Python finds the line."""
        given = {int: iter([index, *map(int, floats[2:])]), float: iter(floats)}
        values = _map(lambda a: next(given[a]) if isinstance(a, type) else a, self.arguments)
        try:
            with np.errstate(all="ignore"):
                self.function(*values)
        except Exception as error:
            return blame(error)
        return PluginError(f"{locate(self.function)} {complaint}")


def rebind(routines: Sequence[Routine], *leading: Any) -> bool:
    """Replace the first few arguments of some routines, if the new ones have the same types."""
    words: list[int] = []
    layout = _lay_out(leading, words)[2:]
    if any(routine.recipe.layout[2 : 2 + len(leading)] != layout for routine in routines):
        return False
    for routine in routines:
        routine.table[1 : 1 + len(words)] = words
        routine.arguments = (*leading, *routine.arguments[len(leading) :])
    return True


def call_compiled(function: Callable[..., Any], *arguments: Any) -> float:
    """Run a plain function as machine code, on numbers, C-ordered arrays and tuples of them.

    As in a store, its indices are not checked and its sums may be reordered.
    """
    return Routine(function, *arguments, options=Options(reorder_sums=True, may_give_nan=True))()


class Callback:
    """A Python function of one number, at an address that compiled code can `invoke`."""

    def __init__(self, function: Callable[[float], float]) -> None:
        self._entry = _ENTRY(lambda table, index, x, y, z: function(x))
        self._table = np.array([ctypes.cast(self._entry, ctypes.c_void_p).value], np.int64)
        self.address: int = self._table.ctypes.data


def locate(function: Any) -> str:
    """A plugin's function in words, for messages."""
    code = function.__code__
    place = f"{code.co_filename}, line {code.co_firstlineno}"
    return f"plugin '{function.__module__}': {function.__qualname__} ({place})"


def workspace(value: Any, old: np.ndarray | None = None) -> tuple[Any, np.ndarray]:
    """Copy the writeable arrays in `value` into one buffer; read-only ones are shared.

    Gives `value` rebuilt on those copies, and the buffer: all that a run can change. That is the
    `old` one, if it has the right size.
    """
    arrays = [array for array in arrays_in(value) if array.flags.writeable]
    sizes = [-(-array.nbytes // _ALIGNMENT) * _ALIGNMENT for array in arrays]
    fits = old is not None and old.size == sum(sizes)
    buffer = old if old is not None and fits else aligned((sum(sizes),), np.uint8)
    offsets = accumulate(sizes, initial=0)

    def move(item: Any) -> Any:
        if not isinstance(item, np.ndarray) or not item.flags.writeable:
            return item
        copy: np.ndarray = np.ndarray(item.shape, item.dtype, buffer, next(offsets))
        copy[...] = item
        return copy

    return _map(move, value), buffer


def stacked(value: Any, buffer: np.ndarray, copies: np.ndarray) -> Any:
    """`value` with one more axis on each array in `buffer`, along the rows of its `copies`."""

    def widen(item: Any) -> Any:
        if not isinstance(item, np.ndarray) or not item.flags.writeable:
            return item
        start = item.ctypes.data - buffer.ctypes.data if item.size else 0
        return (
            copies[:, start : start + item.nbytes]
            .view(item.dtype)
            .reshape(len(copies), *item.shape)
        )

    return _map(widen, value)


def read_only(value: Any) -> Any:
    return _map(lambda item: constant(item) if isinstance(item, np.ndarray) else item, value)


def aligned(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Zeros that start on a cache line, so that vector loads do not straddle two."""
    raw = np.zeros(math.prod(shape) * np.dtype(dtype).itemsize + _ALIGNMENT, np.uint8)
    return np.ndarray(shape, dtype, raw, -raw.ctypes.data % _ALIGNMENT)


def constant(array: Any, dtype: Any = None) -> np.ndarray:
    """A read-only, C-ordered view of `array`, which runs share instead of copying."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def template(array: np.ndarray) -> np.ndarray:
    """A constant, as something that `workspace` copies for each run. Do not write to it."""
    view = array.view()
    try:
        view.flags.writeable = True
    except ValueError:  # Its memory is not NumPy's own, as after unpickling.
        return array.copy()
    return view


def arrays_in(value: Any) -> Iterator[np.ndarray]:
    """The arrays in a nest of tuples."""
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from arrays_in(item)


def _map(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)([_map(function, item) for item in value])
    return function(value)


def _lay_out(value: Any, words: list[int]) -> tuple[Any, ...]:
    """Append `value` to the table's words, and describe its type for the compiler."""
    if isinstance(value, np.ndarray) and value.flags.c_contiguous and not value.dtype.hasobject:
        words += (value.ctypes.data, *value.shape)
        return ("array", value.dtype, value.ndim, value.flags.writeable)
    if isinstance(value, tuple):
        fields = getattr(value, "_fields", None)
        return ("tuple", fields, *[_lay_out(item, words) for item in value])
    if value is int or value is float:
        return ("given", value.__name__)
    if isinstance(value, Fixed):
        return ("fixed", value.value, "float" if isinstance(value.value, float) else "int")
    if isinstance(value, _WHOLE):
        words.append(int(value))
        return ("int",)
    if isinstance(value, float | np.floating):
        words += struct.unpack("q", struct.pack("d", value))
        return ("float",)
    raise PluginError(
        "a compiled function takes numbers, C-ordered NumPy arrays and tuples of them, "
        f"not {type(value).__name__}"
    )


_compiled: dict[str, Any] = {}  # Keeps the machine code alive.
_lasting_digest = lru_cache(maxsize=256)(digest.of)


def _digest(function: object) -> digest.Digest:
    if not isinstance(function, FunctionType):
        raise PluginError(f"only a plain function can be compiled, not {function!r}")
    # A plugin's helpers and constants may have been redefined since, as happens in a notebook.
    installed = (function.__module__ or "").partition(".")[0] in (
        "hopfield_sim",
        "hopfield_plugins",
    )
    return _lasting_digest(function) if installed else digest.of(function)


@lru_cache(maxsize=1024)
def _machine_code(recipe: Recipe) -> int:
    if (name := recipe.name) not in _compiled:
        _require_arity(recipe.function, len(recipe.layout) - 2)
        from hopfield_sim.jit.compiler import compile_routine

        _compiled[name] = compile_routine(recipe)
    return int(_compiled[name].address)


def _require_arity(function: FunctionType, count: int) -> None:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        taken = function.__code__.co_argcount
        raise PluginError(
            f"{locate(function)} takes {taken} argument{'s' * (taken != 1)}, and is given {count}. "
            "A unit rule gets (field, old, noise), a scheduler (turn), and then their parameters. "
            "See `hs.Lifecycle` and `hs.Probe` for the others"
        ) from None
