"""Weights held as a matrix, with cached fields: O(1) to visit a unit, and O(N) to change one."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import constant
from hopfield_sim.kernel.contracts import Store
from hopfield_sim.network.edges import (
    DRIFT,
    EdgeWeights,
    energy,
    exact_field,
    follow,
    total,
    unless_a_tie,
)
from hopfield_sim.network.weights import blocks, products

_CACHE_WINS = 512  # units; above it, following the changes of whole numbers beats their product
_LARGEST_COPY = 8192  # units, for a copy of the matrix as floats


class MatrixWeights(EdgeWeights):
    """W = `scale` × `values`, of which row i leads into unit i, and a `bias` for each unit."""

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
        super().__init__(len(values), values, scale, bias)
        self.symmetric = factors is not None or _is_symmetric(self.values)
        self._factors = np.empty((0, self.size), np.int8) if factors is None else factors

    def dense(self) -> np.ndarray:
        """W as a new array of floats."""
        return self.scaled()

    def matrix(self) -> MatrixWeights:
        return self

    def arrays(self) -> dict[str, Any]:
        return {"values": self.values, "scale": self.scale, "bias": self.bias}

    def products_cost(self, *, continuous: bool) -> int:
        cached = self._is_exact(continuous) and self.size > _CACHE_WINS
        return 0 if cached or self.size > _LARGEST_COPY else self.size**2

    def with_values(self, values: np.ndarray, scale: float, bias: Any = None) -> MatrixWeights:
        return MatrixWeights(values, scale, self.bias if bias is None else bias)

    def columns(self) -> np.ndarray:
        # Turning a large matrix is slow, and a symmetric one needs none.
        return self._copied(self.values if self.symmetric else self.values.T, self.values.dtype)

    def from_columns(self, columns: np.ndarray, scale: float, *, symmetric: bool) -> MatrixWeights:
        return self.with_values(columns if symmetric else columns.T, scale)

    def _sizes(self) -> np.ndarray:
        # Integers add several times faster.
        kind = np.int32 if self.values.dtype == np.int8 else np.float64
        with np.errstate(over="ignore"):
            parts = (self.values[rows] for rows in blocks(self.size, self.size))
            return np.concatenate([np.abs(part).sum(1, kind) for part in parts], dtype=float)

    def _times(self, states: np.ndarray, kind: Any) -> np.ndarray:
        """Σⱼ valuesᵢⱼ sⱼ. A large matrix is turned into floats a piece at a time."""
        if self.size > _LARGEST_COPY and self.values.dtype != kind:
            return products(states, self.values).astype(kind, copy=False)
        if kind not in self._floats:
            self._floats[kind] = self.values.astype(kind, copy=False)
        return np.asarray(states.astype(kind, copy=False) @ self._floats[kind].T)

    @cached_property
    def _floats(self) -> dict[Any, np.ndarray]:
        return {}

    def _store(self, kind: type, *, symmetric: bool, own: bool, plastic: bool = False) -> Store:
        memory = _Memory(
            columns=self.values if self.symmetric else constant(self.columns()),
            symmetric=symmetric,
            loops=constant(np.arange(self.size) * (self.size + 1)),
            factors=constant(self._factors, np.int8),
            signs=np.zeros(self.size, np.int8),
            **self._cache(kind),
        )
        exact = kind is not np.float64
        reset = _reset_plastic if plastic else _reset
        if exact and len(self._factors) and not own:
            reset = _reset_from_factors
        diagonal = self.scale * self.values.diagonal().astype(np.float64)
        field = exact_field if exact else _careful_field
        return Store(memory, reset, field, _changed, energy, diagonal, exact)


def _is_symmetric(values: np.ndarray) -> bool:
    starts = range(0, len(values), 256)  # Tiles keep the transposed reads in cache.
    tiles = [(slice(i, i + 256), slice(j, j + 256)) for i in starts for j in starts if i <= j]
    return all(np.array_equal(values[i, j], values[j, i].T) for i, j in tiles)


class _Memory(NamedTuple):
    columns: np.ndarray  # row j holds the weights out of unit j
    symmetric: bool
    loops: np.ndarray  # where each unit's weight on itself lies among them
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


def _reset(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    for unit in range(state.size):
        memory.sums[unit] = 0
    for unit in range(state.size):
        _add(memory.sums, state[unit], memory.columns[unit])
    total(memory, state)


def _reset_plastic(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    """The weights have changed too, and with them how far a cached field may drift."""
    sums, doubt = memory.sums, memory.doubt
    for unit in range(state.size):
        sums[unit], doubt[unit] = 0.0, DRIFT * abs(memory.bias[unit])
    for source in range(state.size):
        weights, value = memory.columns[source], state[source]
        for unit in range(state.size):
            sums[unit] += value * weights[unit]
            doubt[unit] += DRIFT * abs(weights[unit])
    total(memory, state)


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
    total(memory, state)


def _careful_field(memory: _Memory, state: np.ndarray, unit: int) -> Any:
    """Near zero the cache is not trusted."""
    field = memory.scale * memory.sums[unit] + memory.bias[unit]
    if abs(field) >= memory.doubt[unit]:
        return field
    weights = memory.columns[unit] if memory.symmetric else memory.columns[:, unit]
    summed = sizes = 0.0
    for other in range(state.size):
        summed += weights[other] * state[other]
        sizes += abs(weights[other] * state[other])
    return unless_a_tie(memory, unit, summed, sizes)


def _changed(memory: _Memory, state: np.ndarray, unit: int, old: float) -> None:
    delta, before = state[unit] - old, memory.sums[unit]
    _add(memory.sums, delta, memory.columns[unit])
    follow(memory, unit, delta, before)
