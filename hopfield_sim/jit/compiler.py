"""The one module that speaks to Numba: it turns a routine into machine code, cached on disk."""

from __future__ import annotations

import hashlib
import logging
import math
import re
from collections import namedtuple
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba import types
from numba.core.caching import FunctionCache
from numba.core.ccallback import CFunc
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from hopfield_sim.errors import PluginError
from hopfield_sim.jit import digest
from hopfield_sim.jit.routine import RAISED, Recipe, invoke, locate, lowest_bit

_log = logging.getLogger("hopfield_sim.compiler")
_PARAMETERS = (types.int64, types.int64, types.float64, types.float64, types.float64)
_WORD, _DOUBLE = ir.IntType(64), ir.DoubleType()
_INNER: dict[str, Any] = {
    "error_model": "numpy",
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

# Each routine compiles `_entry` with its own values of these.
_body: Any = None
_arguments: Any = None
_failure = math.nan


def _entry(table: int, index: int, x: float, y: float, z: float) -> Any:
    try:
        return _as_float(_body(*_arguments(table, index, x, y, z)))
    except Exception:
        return _failure


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, in which a file that cannot be read or written is only a miss."""

    def load_overload(self, *arguments: Any) -> Any:
        return self._or_forget(super().load_overload, *arguments)

    def save_overload(self, *arguments: Any) -> None:
        self._or_forget(super().save_overload, *arguments)

    def _or_forget(self, action: Any, *arguments: Any) -> Any:
        with suppress(Exception):  # A damaged pickle can raise anything.
            return action(*arguments)
        with suppress(OSError):
            self.flush()
        return None


def compile_routine(recipe: Recipe) -> Any:
    """Compile a routine, or load it from the cache."""
    entry = _entry_for(recipe)
    compiled: Any = CFunc(entry, (_PARAMETERS, types.float64), locals={}, options={})
    if recipe.lasting:
        with suppress(RuntimeError):  # With nowhere to write, every start compiles.
            compiled._cache = _Cache(entry)
    try:
        compiled.compile()
    except Exception as error:
        raise PluginError(_advice(recipe.function, error)) from error
    return compiled


def _entry_for(recipe: Recipe) -> FunctionType:
    liberties = {"reassoc": recipe.options.reorder_sums, "contract": recipe.options.fuse_products}
    flags = _INNER | {
        "boundscheck": recipe.options.check_bounds,
        "fastmath": {name for name, taken in liberties.items() if taken} or False,
        "_nrt": True,  # Left unsaid, it would be inherited from a routine that inlines this one.
    }
    if recipe.function.__module__.startswith("hopfield_sim.kernel."):
        # It makes no arrays and has no array expressions, so it can be compiled sooner.
        flags |= {"_nrt": False, "no_rewrites": True}
    inlined = {alias: numba.njit(**_INNER)(_entry_for(inner)) for alias, inner in recipe.inlined}
    body = _jit(recipe.function, [], _Job(recipe.name, flags, inlined), {})
    scope = {
        "_body": body,
        "_arguments": _table_reader(recipe.layout, live=recipe.options.live_table),
        "_failure": RAISED if recipe.options.may_give_nan else math.nan,
    }
    entry = FunctionType(_entry.__code__, globals() | scope)
    # Numba numbers the files of one name without a lock, so unlike CPUs could swap their code.
    target = f"{cpu_target.target_context.codegen().magic_tuple()}{numba.__version__}"
    entry.__qualname__ = f"routine_{recipe.name}_{hashlib.sha256(target.encode()).hexdigest()[:8]}"
    return entry


class _Job(NamedTuple):
    name: str
    flags: dict[str, Any]
    inlined: dict[str, Any]


def _jit(value: Any, names: list[str], job: _Job, done: dict[Any, Any]) -> Any:
    """`value`, with every plain function that it can reach replaced by a compiled one."""
    if value is invoke:
        return _invoke
    if value is lowest_bit:
        return _lowest_bit
    if not digest.is_own(value):
        return value
    visit = (value, *names) if isinstance(value, ModuleType) else value
    if visit in done:
        return done[visit]
    if isinstance(value, ModuleType):
        done[visit] = ModuleType(value.__name__)
        scope, reached = vars(done[visit]), digest.members(value, names)
    else:
        names = digest.names_used(value.__code__)
        scope = dict(value.__globals__)
        reached = {name: scope[name] for name in names if name in scope}
        cells = tuple(CellType() for _ in value.__closure__ or ())
        copy = FunctionType(value.__code__, scope, value.__name__, value.__defaults__, cells)
        # Loading from the cache imports the function's module, and a plugin's may be gone by then.
        copy.__module__, copy.__qualname__ = __name__, f"{copy.__name__}_{job.name}_{len(done)}"
        done[visit] = numba.njit(**job.flags)(copy)
        for cell, original in zip(cells, value.__closure__ or (), strict=True):
            cell.cell_contents = _jit(original.cell_contents, names, job, done)
    scope.update(
        {name: _jit(item, names, job, done) for name, item in reached.items()} | job.inlined
    )
    return done[visit]


def _table_reader(layout: Any, *, live: bool) -> Any:
    """An intrinsic that builds the arguments of a call from the routine's table."""

    def typer(_: Any, table: Any, index: Any, x: Any, y: Any, z: Any) -> Any:
        _log.info("Compiling; later runs start at once.")
        kind = _numba_type(layout)

        def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
            start = builder.inttoptr(given[0], _WORD.as_pointer())

            def word(position: int) -> Any:
                loaded = builder.load(builder.gep(start, [_WORD(position)]))
                if not live:  # Then an inlined routine reads its table once, outside the loop.
                    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
                return loaded

            words = map(word, count(1))
            integers = given[1], builder.fptosi(given[4], _WORD)
            slots = {"int": iter(integers), "float": iter(given[2:])}
            return _read(context, builder, layout, kind, words, slots)

        return kind(*_PARAMETERS), generate

    return intrinsic(typer)


def _numba_type(layout: Any) -> Any:
    match layout:
        case ("array", dtype, dimensions, writeable):
            return types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writeable)
        case ("tuple", fields, *items):
            named = namedtuple("Arguments", fields) if fields else None
            return types.BaseTuple.from_types([_numba_type(item) for item in items], named)
    return types.int64 if layout[-1] == "int" else types.float64


def _read(
    context: Any, builder: Any, layout: Any, kind: Any, words: Iterator[Any], slots: dict[str, Any]
) -> Any:
    match layout:
        case ("fixed", value, _):
            return context.get_constant(kind, value)
        case ("given", slot):
            return next(slots[slot])
        case ("tuple", _, *items):
            pairs = zip(items, kind, strict=True)
            values = [_read(context, builder, *pair, words, slots) for pair in pairs]
            return context.make_tuple(builder, kind, values)
        case ("array", dtype, dimensions, _):
            array = context.make_array(kind)(context, builder)
            data = builder.inttoptr(next(words), array.data.type)
            shape = [next(words) for _ in range(dimensions)]
            strides = [_WORD(dtype.itemsize)]
            for length in shape[:0:-1]:
                strides.insert(0, builder.mul(strides[0], length))
            populate_array(array, data, shape, strides, _WORD(dtype.itemsize), meminfo=None)
            return array._getvalue()
    return builder.bitcast(next(words), context.get_value_type(kind))


def _invoke_typer(_: Any, routine: Any, index: Any, x: Any, y: Any, z: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        entry = ir.FunctionType(_DOUBLE, [value.type for value in given])
        code = builder.load(builder.inttoptr(given[0], _WORD.as_pointer()))
        return builder.call(builder.inttoptr(code, entry.as_pointer()), given)

    return types.float64(*_PARAMETERS), generate


def _lowest_bit_typer(_: Any, bits: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, given: Any) -> Any:
        return builder.cttz(given[0], ir.IntType(1)(0))

    return types.int64(types.uint64), generate


def _as_float_typer(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        if value == types.none:
            return _DOUBLE(math.nan)
        return context.cast(builder, given[0], value, types.float64)

    return types.float64(value), generate


_invoke = intrinsic(_invoke_typer)
_lowest_bit = intrinsic(_lowest_bit_typer)
_as_float = intrinsic(_as_float_typer)


def _advice(function: FunctionType, error: Exception) -> str:
    """Numba's report, cut down to the cause and the line of the plugin's code."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in report.splitlines()]
    causes = [line for line in lines if line and not line.startswith("Failed in ")]
    cause = " ".join(line for line in causes[:2] if not line.startswith(("File ", "During:")))
    place = re.search(r'File ".*", line (\d+):\n(?:.*\n)*?(.*)\n\s*\^', report)
    where = f"\n  line {place[1]}: {place[2].strip()}" if place and __file__ not in place[0] else ""
    return (
        f"{locate(function)} cannot be compiled: {cause}{where}\n"
        "A compiled function may use numbers, NumPy arrays, `math`, most of NumPy, and plain "
        "functions that do the same. Pass options in as arguments, and return one number."
    )
