"""Weights held as a matrix, with cached fields: O(1) to visit a unit, and O(N) to change one."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import aligned, constant, template
from hopfield_sim.kernel.contracts import Store
from hopfield_sim.kernel.fields import Fields, Terms
from hopfield_sim.limits import require_memory
from hopfield_sim.network.weights import Weights, blocks, exact_float, products

_ROUNDING = 2.0**-50  # of the summed sizes of a field's terms
_DRIFT = 1e-9  # far more than a cached field can drift between resets, in the same measure
_LARGEST = 1e150
_CACHE_WINS = 512  # units; above it, following the changes of whole numbers beats their product
_LARGEST_COPY = 8192  # units, for a copy of the matrix as floats


class MatrixWeights(Weights):
    """W = `scale` × `values`, and a `bias` for each unit.

    Whole-number `values` are summed as integers, so that ties are exact and runs are fast.
    """

    def __init__(
        self,
        values: Any,
        scale: float = 1.0,
        bias: Any = None,
        *,
        factors: np.ndarray | None = None,
    ) -> None:
        """If `values` is the sum of the outer products of some ±1 `factors`, bar a constant on
        the diagonal, passing them makes the first fields of a trial far cheaper."""
        values = np.asarray(values)
        if values.ndim != 2 or values.shape[0] != values.shape[1] or not values.size:
            raise InputError(f"a weight matrix must be square, not of shape {values.shape}")
        self.size = len(values)
        self.values, self.scale = constant(_narrow(values)), float(scale)
        self.bias = constant(np.zeros(self.size) if bias is None else bias, np.float64)
        if self.bias.shape != (self.size,):
            raise InputError(f"the bias has {self.bias.size} values, for {self.size} units", "bias")
        self._reach = np.concatenate(
            [_sizes(self.values[rows]) for rows in blocks(self.size, self.size)]
        )
        with np.errstate(all="ignore"):
            if not (self._reach * max(abs(self.scale), 1) + abs(self.bias) < _LARGEST).all():
                raise InputError(f"weights and biases must be finite, and below {_LARGEST:g}")
        self.symmetric = factors is not None or _is_symmetric(self.values)
        self._factors = np.empty((0, self.size), np.int8) if factors is None else factors

    def dense(self) -> np.ndarray:
        """W as a new array of floats."""
        require_memory(8 * self.size**2, f"the weights of {self.size:,} units as floats", power=2)
        return np.asarray(np.multiply(self.values, self.scale, dtype=np.float64))

    def matrix(self) -> MatrixWeights:
        return self

    def arrays(self) -> dict[str, Any]:
        return {"values": self.values, "scale": self.scale, "bias": self.bias}

    def products_cost(self, *, continuous: bool) -> int:
        cached = self._is_exact(continuous) and self.size > _CACHE_WINS
        return 0 if cached or self.size > _LARGEST_COPY else self.size**2

    def fields(self, states: np.ndarray, unknown: np.ndarray | None = None) -> Fields:
        continuous = states.dtype == np.float64
        if self._is_exact(continuous):
            return Fields(states, self._times(states, exact_float(self._reach.max())), self._terms)
        sums = self._times(states, np.float64)
        return Fields(states, sums if self.scale else 0 * sums, self._terms)

    def store(self, *, continuous: bool, sweeps: float = 0) -> Store:
        return self._integer_store if self._is_exact(continuous) else self._float_store

    def editable_store(self, *, continuous: bool, symmetric: bool) -> Store:
        """One with a matrix of its own for each trial, which edits may keep `symmetric`."""
        store = self.store(continuous=continuous)
        # An engine holds the matrix as it is and as it began, and the same of the edits' memory.
        what = f"damaging the weights of {self.size:,} units"
        require_memory(3 * self.values.nbytes, what, power=2)
        memory: Any = store.memory
        own = {"columns": template(memory.columns), "symmetric": symmetric and self.symmetric}
        return replace(store, memory=memory._replace(**own), reset=_reset)

    def plastic_store(self, *, symmetric: bool) -> Store:
        """One with floats of its own for each trial, which plasticity may keep `symmetric`."""
        what = f"plasticity in the weights of {self.size:,} units"
        require_memory(32 * self.size**2, what, power=2)
        columns = self.columns().astype(np.float64, copy=False)
        columns *= self.scale
        memory = self._memory(np.float64)._replace(
            columns=columns,
            symmetric=symmetric and self.symmetric,
            scale=1.0,
            doubt=np.zeros(self.size),
        )
        return Store(memory, _reset_plastic, _careful_field, _changed, _energy, self._diagonal)

    def columns(self) -> np.ndarray:
        """A copy of `values`, in which row j holds those out of unit j."""
        # Turning a large matrix is slow, and a symmetric one needs none.
        return _copied(self.values if self.symmetric else self.values.T, self.values.dtype)

    def _is_exact(self, continuous: bool) -> bool:
        return self._whole and not continuous

    def _times(self, states: np.ndarray, kind: Any) -> np.ndarray:
        """Σⱼ valuesᵢⱼ sⱼ. A large matrix is turned into floats a piece at a time."""
        if self.size > _LARGEST_COPY and self.values.dtype != kind:
            return products(states, self.values).astype(kind, copy=False)
        if kind not in self._floats:
            self._floats[kind] = self.values.astype(kind, copy=False)
        return np.asarray(states.astype(kind, copy=False) @ self._floats[kind].T)

    @cached_property
    def _terms(self) -> Terms:
        scale = self.scale if self.scale or self._whole else 1
        return Terms.of(
            self.size, scale, bias=self.bias / (scale or 1), tie=_ROUNDING * self._reach
        )

    @cached_property
    def _floats(self) -> dict[Any, np.ndarray]:
        return {}

    @cached_property
    def _whole(self) -> bool:
        return self.values.dtype.kind == "i" and self._reach.max() < 2**31 and not self.bias.any()

    @cached_property
    def _integer_store(self) -> Store:
        memory = self._memory(np.int16 if self._reach.max() < 2**15 else np.int32)
        reset = _reset_from_factors if len(self._factors) else _reset
        return Store(memory, reset, _exact_field, _changed, _energy, self._diagonal, exact=True)

    @cached_property
    def _float_store(self) -> Store:
        memory = self._memory(np.float64)
        return Store(memory, _reset, _careful_field, _changed, _energy, self._diagonal)

    @property
    def _diagonal(self) -> np.ndarray:
        return self.scale * self.values.diagonal().astype(np.float64)

    def _memory(self, kind: type) -> _Memory:
        return _Memory(
            columns=self.values if self.symmetric else constant(self.columns()),
            symmetric=self.symmetric,
            scale=self.scale,
            bias=self.bias,
            doubt=constant(_DRIFT * (abs(self.scale) * self._reach + abs(self.bias))),
            factors=constant(self._factors, np.int8),
            sums=np.zeros(self.size, kind),
            signs=np.zeros(self.size, np.int8),
            totals=np.zeros(2),
        )


def _narrow(values: np.ndarray) -> np.ndarray:
    """`values` in the smallest integer type that holds them all, or else as float64."""
    if not np.array_equal(values[0], np.rint(values[0])):
        return _copied(values, np.float64)
    largest = max(abs(float(values.min())), abs(float(values.max())))
    for kind in (np.int8, np.int16, np.int32):
        if largest <= np.iinfo(kind).max:
            whole = aligned(values.shape, kind)
            whole[:] = values
            if values.dtype.kind != "f" or np.array_equal(whole, values):
                return whole
            break
    return _copied(values, np.float64)


def _copied(values: np.ndarray, kind: Any) -> np.ndarray:
    what = f"a copy of the weights of {len(values):,} units"
    require_memory(np.dtype(kind).itemsize * values.size, what, power=2)
    return values.astype(kind, order="C")


def _sizes(rows: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        kind = (
            np.int32 if rows.dtype == np.int8 else np.float64
        )  # Integers add several times faster.
        return np.asarray(np.abs(rows).sum(axis=1, dtype=kind), np.float64)


def _is_symmetric(values: np.ndarray) -> bool:
    starts = range(0, len(values), 256)  # Tiles keep the transposed reads in cache.
    tiles = [(slice(i, i + 256), slice(j, j + 256)) for i in starts for j in starts if i <= j]
    return all(np.array_equal(values[i, j], values[j, i].T) for i, j in tiles)


class _Memory(NamedTuple):
    columns: np.ndarray  # row j holds the weights out of unit j
    symmetric: bool
    scale: float
    bias: np.ndarray
    doubt: np.ndarray  # a cached field smaller than this is worked out afresh
    factors: np.ndarray
    sums: np.ndarray  # Σⱼ valuesᵢⱼ sⱼ
    signs: np.ndarray  # scratch
    totals: np.ndarray  # s·sums and s·bias


def _add(target: np.ndarray, factor: float, row: np.ndarray) -> None:
    weight = target.dtype.type(factor)
    for k in range(target.size):
        target[k] += weight * row[k]


def _total(memory: _Memory, state: np.ndarray) -> None:
    pairs = biased = 0.0
    for unit in range(state.size):
        pairs += state[unit] * memory.sums[unit]
        biased += state[unit] * memory.bias[unit]
    memory.totals[0], memory.totals[1] = pairs, biased


def _reset(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    for unit in range(state.size):
        memory.sums[unit] = 0
    for unit in range(state.size):
        _add(memory.sums, state[unit], memory.columns[unit])
    _total(memory, state)


def _reset_plastic(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    """The weights have changed too, and with them how far a cached field may drift."""
    sums, doubt = memory.sums, memory.doubt
    for unit in range(state.size):
        sums[unit], doubt[unit] = 0.0, _DRIFT * abs(memory.bias[unit])
    for source in range(state.size):
        weights, value = memory.columns[source], state[source]
        for unit in range(state.size):
            sums[unit] += value * weights[unit]
            doubt[unit] += _DRIFT * abs(weights[unit])
    _total(memory, state)


def _reset_from_factors(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    """Σ_μ ξ^μ (ξ^μ·s), less what was taken off the diagonal. Partial sums may wrap harmlessly."""
    removed = len(memory.factors) - memory.columns[0, 0]
    for unit in range(state.size):
        memory.signs[unit] = np.int32(state[unit])
        memory.sums[unit] = -removed * np.int32(state[unit])
    for k in range(len(memory.factors)):
        factor, overlap = memory.factors[k], np.int32(0)
        for unit in range(state.size):
            overlap = np.int32(overlap + factor[unit] * memory.signs[unit])
        _add(memory.sums, overlap, factor)  # type: ignore[arg-type]
    _total(memory, state)


def _exact_field(memory: _Memory, state: np.ndarray, unit: int) -> Any:
    return memory.scale * memory.sums[np.uint64(unit)]


def _careful_field(memory: _Memory, state: np.ndarray, unit: int) -> Any:
    """Near zero the cache is not trusted, and a field within rounding of zero is a tie."""
    field = memory.scale * memory.sums[unit] + memory.bias[unit]
    if abs(field) >= memory.doubt[unit]:
        return field
    weights = memory.columns[unit] if memory.symmetric else memory.columns[:, unit]
    total = sizes = 0.0
    for other in range(state.size):
        total += weights[other] * state[other]
        sizes += abs(weights[other] * state[other])
    field = memory.scale * total + memory.bias[unit]
    return field if abs(field) > _ROUNDING * abs(memory.scale) * sizes else 0.0


def _changed(memory: _Memory, state: np.ndarray, unit: int, old: float) -> None:
    delta, before = state[unit] - old, memory.sums[unit]
    _add(memory.sums, delta, memory.columns[unit])
    if memory.symmetric:
        memory.totals[0] += delta * (float(before) + memory.sums[unit])
        memory.totals[1] += delta * memory.bias[unit]


def _energy(memory: _Memory, state: np.ndarray) -> Any:
    """E = −½ Σ wᵢⱼ sᵢ sⱼ − Σ bᵢ sᵢ"""
    if not memory.symmetric:
        _total(memory, state)
    return 0.0 - 0.5 * memory.scale * memory.totals[0] - memory.totals[1]
