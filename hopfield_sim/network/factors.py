"""Weights held as their factors: O(P) to visit or change a unit, in N·P memory instead of N²."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import constant
from hopfield_sim.kernel.contracts import Store, UnitRule
from hopfield_sim.kernel.fields import Fields, Terms
from hopfield_sim.limits import require_memory
from hopfield_sim.network.graph import Graph
from hopfield_sim.network.matrix import MatrixWeights
from hopfield_sim.network.sparse import SparseWeights
from hopfield_sim.network.weights import (
    Weights,
    blocks,
    exact_float,
    is_discrete,
    products,
)

_LARGEST_MATRIX = 8192  # units
_ROUNDING = 2.0**-40  # of the largest field that a unit could have; allows for drift
_LARGEST_COPY = 2**24  # values, for a copy of the factors as floats
_SMALL = 2**18  # values


class FactorWeights(Weights):
    """W = `scale` × Σ_μ left^μ (right^μ)ᵀ, with its diagonal removed unless `diagonal` is true.

    `left` and `right` are (P, N), and `right` defaults to `left`. Factors of only −1, 0 and 1 give
    exact fields. Units of ±1 take their inputs about the `centre` m, a = W(s − m) + m, which is a
    bias of m(1 − Σⱼ wᵢⱼ). Units of other levels get no bias.
    """

    def __init__(
        self,
        left: Any,
        right: Any = None,
        *,
        scale: float = 1.0,
        diagonal: bool = False,
        centre: float = 0.0,
    ) -> None:
        self.symmetric = right is None
        sides = [np.asarray(side) for side in ([left] if right is None else [left, right])]
        if sides[0].ndim != 2 or sides[0].shape != sides[-1].shape:
            raise InputError("the factors of the weights must both have the shape (P, N)")
        self._whole = not centre and all(map(is_discrete, sides))
        if not self._whole and not all(np.isfinite(side).all() for side in sides):
            raise InputError("the factors of the weights must be finite")
        sides = [constant(side, np.int8 if self._whole else np.float64) for side in sides]
        self.left, self.right = sides[0], sides[-1]
        self.rank, self.size = self.left.shape
        self.scale, self.diagonal, self.centre = float(scale), diagonal, float(centre)

    def under(self, rule: UnitRule) -> Weights:
        return self._uncentred if self.centre and rule.levels != (-1, 1) else self

    def matrix(self) -> MatrixWeights:
        return self._matrix

    def on(self, graph: Graph | None) -> Weights:
        """Only the weights that a graph has edges for, and the `diagonal`. None has them all."""
        if graph is None:
            return self
        graph = graph.with_loops() if self.diagonal else graph
        values, bias = graph.products(self.left, self.right), None
        if self.centre:
            bias = self.centre * (1 - self.scale * graph.matrix(values).sum(axis=1))
        return SparseWeights(graph, values, self.scale, bias, centring=bool(self.centre))

    def store(self, *, continuous: bool, sweeps: float = 0) -> Store:
        if self._whole and not continuous:  # Both stores are exact, so take the quicker.
            repaid = sweeps >= self.size / 8 or "_matrix" in vars(self)
            # A large matrix falls out of cache. It still wins if overload makes the runs long.
            quicker = self.size**2 <= 32_000 * (self.rank + 100) or self.rank > self.size / 7
            as_matrix = repaid and quicker and self.size <= _LARGEST_MATRIX
            as_matrix |= self.rank > self.size
        else:
            as_matrix = self.rank > self.size / 2
        if as_matrix:
            return self._matrix.store(continuous=continuous)
        if continuous not in self._stores:
            self._stores[continuous] = self.factor_store(continuous=continuous)
        return self._stores[continuous]

    def factor_store(self, *, continuous: bool) -> Store:
        """The store that keeps the overlaps with the factors."""
        left, right = self._by_unit
        exact = self._whole and not continuous
        terms = self._terms if self._whole or continuous else self._tied
        narrow = exact and self.size < 2**15 and self.left.size < 2**31
        overlaps = np.zeros(
            (1 if self.symmetric else 2, left.shape[1]), np.int16 if narrow else float
        )
        memory = _Memory._make((left, right, *terms, overlaps, np.zeros(1)))
        diagonal = self.scale * (self._products - terms.own)
        field = _narrow_field if narrow else _field
        return Store(memory, _reset, field, _changed, _energy, diagonal, exact)

    def arrays(self) -> dict[str, Any]:
        sides = {"left": self.left} | ({} if self.symmetric else {"right": self.right})
        return sides | {"scale": self.scale, "diagonal": self.diagonal, "centre": self.centre}

    def entries(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        sums = products(self.left[:, rows].T, self.right[:, columns].T)
        return np.asarray(self.scale * sums * (self.diagonal | (rows[:, None] != columns)))

    def lowest_eigenvalue(self) -> float:
        uniform = self.diagonal or np.ptp(self._products) == 0
        singular = self.symmetric and self.scale > 0 and self.rank < self.size
        if singular and (uniform or self.size > 2048):  # The product's lowest eigenvalue is zero.
            return 0.0 if self.diagonal else -self.scale * float(self._products.max())
        return super().lowest_eigenvalue()

    def products_cost(self, *, continuous: bool) -> int:
        if self.rank > self.size / 2:
            return self.size**2 if self.size <= _LARGEST_MATRIX else 0
        return 2 * self.left.size if self.left.size <= _LARGEST_COPY else 0

    def fields(self, states: np.ndarray, unknown: np.ndarray | None = None) -> Fields:
        if self.rank > self.size / 2 and self.size <= _LARGEST_MATRIX:
            return self._matrix.fields(states)
        exact = self._whole and states.dtype != np.float64
        tied = not self._whole and states.dtype != np.float64
        return Fields(states, self._sums(states, exact=exact), self._tied if tied else self._terms)

    def _sums(self, states: np.ndarray, *, exact: bool) -> np.ndarray:
        """leftᵀ right s, for each state. Whole numbers come out the same in any order."""
        kind: Any
        if self.left.size > _LARGEST_COPY and self._whole:
            overlaps = products(states.astype(np.int8) if exact else states, self.right)
            kind = exact_float(np.abs(overlaps).sum(axis=1).max()) if exact else np.float64
            sums, overlaps = np.empty(states.shape, kind), overlaps.astype(kind)
            for units in blocks(self.size, self.rank):
                sums[:, units] = overlaps @ self.left[:, units].astype(kind)
            return sums
        kind = exact_float(self.left.size) if exact else np.float64
        if kind not in self._floats:
            left = self.left.astype(kind, copy=False)
            turned = (left if self.symmetric else self.right.astype(kind)).T
            # BLAS is quicker if it need not turn a small matrix itself.
            self._floats[kind] = left, turned.copy() if exact and left.size <= _SMALL else turned
        left, turned = self._floats[kind]
        return np.asarray(states.astype(kind, copy=False) @ turned @ left)

    @cached_property
    def _terms(self) -> Terms:
        own, bias = self._products * (not self.diagonal), self._bias / (self.scale or 1)
        return Terms.of(self.size, self.scale, own, bias)

    @cached_property
    def _tied(self) -> Terms:
        """For units of −1, 0 and 1 under factors of floats."""
        largest = np.abs(self.right).sum(axis=1) @ np.abs(self.left)
        return self._terms._replace(tie=constant(_ROUNDING * largest))

    @cached_property
    def _floats(self) -> dict[Any, tuple[np.ndarray, np.ndarray]]:
        return {}

    @cached_property
    def _uncentred(self) -> FactorWeights:
        right = None if self.symmetric else self.right
        return FactorWeights(self.left, right, scale=self.scale, diagonal=self.diagonal)

    @cached_property
    def _bias(self) -> np.ndarray:
        if not self.centre:
            return np.zeros(self.size)
        sums = self.right.sum(axis=1) @ self.left - self._products * (not self.diagonal)
        return np.asarray(self.centre * (1 - self.scale * sums))

    @cached_property
    def _stores(self) -> dict[bool, Store]:
        return {}

    @cached_property
    def _products(self) -> np.ndarray:
        """Σ_μ leftᵢ rightᵢ: the diagonal, before it is removed."""
        kind = np.int32 if self._whole else np.float64
        return np.asarray(np.einsum("pn,pn->n", self.left, self.right, dtype=kind), np.float64)

    @cached_property
    def _by_unit(self) -> tuple[np.ndarray, np.ndarray]:
        tables, lanes = [], 16 if self._whole else 8  # Rows are padded to whole vectors.
        for side in (self.left,) if self.symmetric else (self.left, self.right):
            table = np.zeros((self.size, -(-self.rank // lanes) * lanes), side.dtype)
            for units in blocks(self.size, 16 * self.rank):
                table[units, : self.rank] = side[:, units].T
            tables.append(constant(table))
        return tables[0], tables[-1]

    @cached_property
    def _matrix(self) -> MatrixWeights:
        kind = exact_float(self.rank) if self._whole else np.float64
        needed = 2 * np.dtype(kind).itemsize * self.size**2
        require_memory(needed, f"a weight matrix for {self.size:,} units", power=2)
        left = self.left.astype(kind)
        # NumPy mirrors leftᵀ·left, which is slow, but only floats need that to be symmetric.
        mirrored = self.symmetric and not self._whole
        values = left.T @ (left if mirrored else self.right.astype(kind))
        if not self.diagonal:
            np.fill_diagonal(values, 0)
        signs = self._whole and self.symmetric and self.rank < self.size / 2 and self.left.all()
        return MatrixWeights(values, self.scale, self._bias, factors=self.left if signs else None)


class _Memory(NamedTuple):
    left: np.ndarray  # a row for each unit
    right: np.ndarray
    scale: float
    removed: np.ndarray  # what is taken off the diagonal
    bias: np.ndarray  # over the scale
    tie: np.ndarray  # a sum no larger than this is zero
    overlaps: np.ndarray  # right·s, and then left·s if that differs
    own_terms: np.ndarray  # Σ (removedᵢ sᵢ − 2 biasᵢ) sᵢ


def _reset(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    memory.own_terms[0] = 0.0
    for side in range(len(memory.overlaps)):
        for k in range(memory.overlaps.shape[1]):
            memory.overlaps[side, k] = 0
    for unit in range(state.size):
        _changed(memory, state, unit, 0.0)


def _field(memory: _Memory, state: np.ndarray, unit: int) -> Any:
    row, total = memory.left[unit], memory.bias[unit] - memory.removed[unit] * state[unit]
    for k in range(row.size):
        total += row[k] * memory.overlaps[0, k]
    return memory.scale * total if abs(total) > memory.tie[unit] else 0.0


def _narrow_field(memory: _Memory, state: np.ndarray, unit: int) -> Any:
    """The same in small integers, of which a vector holds four times as many."""
    left, overlaps, row, total = memory.left, memory.overlaps, np.uint64(unit), np.int32(0)
    for k in range(np.uint64(left.shape[1])):
        total = np.int32(total + np.int32(left[row, k]) * np.int32(overlaps[0, k]))
    return memory.scale * (total - memory.removed[row] * state[row] + 0.0)


def _changed(memory: _Memory, state: np.ndarray, unit: int, old: float) -> None:
    delta = state[unit] - old
    own = memory.removed[unit] * (state[unit] + old) - 2 * memory.bias[unit]
    memory.own_terms[0] += delta * own
    for side in range(len(memory.overlaps)):
        row, overlaps = memory.left[unit] if side else memory.right[unit], memory.overlaps[side]
        weight = overlaps.dtype.type(delta)
        for k in range(row.size):
            overlaps[k] += weight * row[k]


def _energy(memory: _Memory, state: np.ndarray) -> Any:
    """E = −½ scale (Σ_μ (left·s)(right·s) − Σ removedᵢ sᵢ²) − Σ bᵢ sᵢ"""
    total, last = -memory.own_terms[0], len(memory.overlaps) - 1
    for k in range(memory.overlaps.shape[1]):
        total += float(memory.overlaps[0, k]) * memory.overlaps[last, k]
    return 0.0 - 0.5 * memory.scale * total
