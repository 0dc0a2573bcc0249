"""Weights on a graph, with cached fields: O(1) to visit a unit, and O(neighbours) to change one."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.components.arrays import read_matrix
from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import call_compiled, constant
from hopfield_sim.kernel.contracts import Store, UnitRule
from hopfield_sim.limits import require_memory
from hopfield_sim.network.edges import (
    DRIFT,
    EdgeWeights,
    energy,
    exact_field,
    follow,
    total,
    unless_a_tie,
)
from hopfield_sim.network.graph import Graph
from hopfield_sim.network.matrix import MatrixWeights
from hopfield_sim.network.weights import Weights

_SMALL = 256  # units
_CROWDED = 8  # units for each neighbour
_EXACT_SPECTRUM = 1024  # units
_TOLERANCE = 0.01  # of the lowest eigenvalue of a larger network
_SAMPLE = 2**20  # weights


class SparseWeights(EdgeWeights):
    """`scale` × `values` on the edges of a `graph`, and a `bias` for each unit.

    A bias that is `centring` is for units of ±1 alone.
    """

    graph: Graph

    def __init__(
        self,
        graph: Graph,
        values: Any,
        scale: float = 1.0,
        bias: Any = None,
        *,
        centring: bool = False,
    ) -> None:
        values = np.asarray(values)
        if values.shape != (graph.edges,):
            raise InputError(f"there are {values.size:,} weights for {graph.edges:,} edges")
        self.graph, self.centring = graph, centring
        super().__init__(graph.size, values, scale, bias)
        self.symmetric = graph.symmetric and bool(
            call_compiled(_is_symmetric, self.values, graph.mirrors)
        )

    @classmethod
    def of(cls, matrix: Any, bias: Any = None) -> SparseWeights:
        """Of a SciPy sparse matrix, in which row i leads into unit i, or of a networkx graph."""
        matrix = read_matrix(matrix)
        return cls(Graph(matrix.indptr, matrix.indices), matrix.data, bias=bias)

    def under(self, rule: UnitRule) -> Weights:
        return self._uncentred if self.centring and rule.levels != (-1, 1) else self

    def store(self, *, continuous: bool, sweeps: float = 0) -> Store:
        """Adding a whole row fills vector lanes, so a crowded graph runs as a matrix. Both stores
        are then exact."""
        crowded = self.size >= _SMALL and self.size**2 <= _CROWDED * self.graph.edges
        if crowded and self._is_exact(continuous):
            return self._matrix.store(continuous=continuous)
        return super().store(continuous=continuous)

    def as_array(self) -> Any:
        matrix = self.graph.matrix(self.scaled()).tocsr()
        matrix.data.flags.writeable = False
        return matrix

    def matrix(self) -> MatrixWeights:
        what = f"a weight matrix for {self.size:,} units"
        require_memory(2 * self.values.itemsize * self.size**2, what, power=2)
        return MatrixWeights(self.graph.matrix(self.values).toarray(), self.scale, self.bias)

    def arrays(self) -> dict[str, Any]:
        edges = {"starts": self.graph.starts, "targets": self.graph.targets, "values": self.values}
        return edges | {"scale": self.scale, "bias": self.bias, "centring": self.centring}

    def with_values(self, values: np.ndarray, scale: float, bias: Any = None) -> SparseWeights:
        return SparseWeights(self.graph, values, scale, self.bias if bias is None else bias)

    def columns(self) -> np.ndarray:
        return self._copied(self.values, self.values.dtype)

    def from_columns(self, columns: np.ndarray, scale: float, *, symmetric: bool) -> SparseWeights:
        return self.with_values(columns, scale)

    def entries(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        among = self.graph.matrix(self.values)[:, columns][rows]
        return np.asarray(among.toarray() * self.scale)

    def inputs_of(self, unit: int) -> tuple[np.ndarray, np.ndarray]:
        edges = np.flatnonzero(self.graph.targets == unit)
        return np.searchsorted(self.graph.starts, edges, "right") - 1, self.values[
            edges
        ] * self.scale

    def overview(self, stride: int) -> np.ndarray:
        """Evenly spaced units would hardly ever be joined, so each square shows its strongest."""
        strongest = np.zeros((-(-self.size // stride),) * 2)
        call_compiled(_pool, self.graph.starts, self.graph.targets, self.values, stride, strongest)
        return strongest * self.scale

    def sample(self) -> np.ndarray:
        if self.graph.edges <= _SAMPLE:
            return np.asarray(self.values * self.scale)
        # Evenly spaced ones could all be each unit's first.
        return np.asarray(np.random.default_rng(0).choice(self.values, _SAMPLE) * self.scale)

    def lowest_eigenvalue(self) -> float:
        return self._lowest_eigenvalue

    @cached_property
    def _lowest_eigenvalue(self) -> float:
        from scipy.sparse.linalg import eigsh

        if self.size <= _EXACT_SPECTRUM:
            return super().lowest_eigenvalue()
        if not (self.scale and self.values.any()):
            return 0.0
        start = np.random.default_rng(0).normal(size=self.size)
        matrix = self.graph.matrix(self.scaled())
        lowest = eigsh(matrix, 1, which="SA", v0=start, tol=_TOLERANCE)[0][0]
        return float(lowest - 2 * _TOLERANCE * abs(lowest))

    @cached_property
    def _matrix(self) -> MatrixWeights:
        return self.matrix()

    @cached_property
    def _uncentred(self) -> SparseWeights:
        return SparseWeights(self.graph, self.values, self.scale)

    def _sizes(self) -> np.ndarray:
        sizes = np.zeros(self.size)
        call_compiled(_add_sizes, self.graph.targets, self.values, sizes)
        return sizes

    def _times(self, states: np.ndarray, kind: Any) -> np.ndarray:
        matrix = self.graph.matrix(self.values.astype(kind, copy=False))
        return np.ascontiguousarray((matrix @ states.T.astype(kind, order="C")).T)

    def _store(self, kind: type, *, symmetric: bool, own: bool, plastic: bool = False) -> Store:
        graph, exact = self.graph, kind is not np.float64
        lists = [graph.starts, graph.targets, *[np.empty(0, np.int32)] * 3]
        if not (exact or symmetric):
            lists[2:] = graph.inward.indptr, graph.inward.indices, graph.inward.data
        # Compiled code need not ask whether an unsigned index counts from the end.
        unsigned: Any = [constant(part, np.int32).view(np.uint32) for part in lists]
        memory = _Memory(self.values, symmetric, graph.loops, *unsigned, **self._cache(kind))
        diagonal, looped = np.zeros(self.size), graph.loops >= 0
        diagonal[looped] = self.scale * self.values[graph.loops[looped]]
        reset = _reset_plastic if plastic else _reset
        field = exact_field if exact else _careful_field
        return Store(memory, reset, field, _changed, energy, diagonal, exact, graph.feeds)


def _is_symmetric(values: np.ndarray, mirrors: np.ndarray) -> bool:
    for edge in range(values.size):
        if mirrors[edge] < edge and values[edge] != values[mirrors[edge]]:
            return False
    return True


def _add_sizes(targets: np.ndarray, values: np.ndarray, sizes: np.ndarray) -> None:
    for edge in range(values.size):
        sizes[targets[edge]] += abs(np.float64(values[edge]))


def _pool(
    starts: np.ndarray, targets: np.ndarray, values: np.ndarray, stride: int, strongest: np.ndarray
) -> None:
    for source in range(starts.size - 1):
        column = strongest[:, source // stride]
        for edge in range(starts[source], starts[source + 1]):
            if abs(values[edge]) > abs(column[targets[edge] // stride]):
                column[targets[edge] // stride] = values[edge]


class _Memory(NamedTuple):
    columns: np.ndarray  # a value for each edge
    symmetric: bool
    loops: np.ndarray  # where each unit's weight on itself lies among them, or −1
    starts: np.ndarray
    targets: np.ndarray
    inward_starts: np.ndarray  # These three list the edges into each unit, if they are needed.
    inward_sources: np.ndarray
    inward_edges: np.ndarray
    scale: float
    bias: np.ndarray
    doubt: np.ndarray  # a cached field smaller than this is worked out afresh
    sums: np.ndarray  # Σⱼ valuesᵢⱼ sⱼ
    totals: np.ndarray  # s·sums and s·bias


def _spread(memory: _Memory, source: Any, factor: float) -> None:
    weight, sums = memory.sums.dtype.type(factor), memory.sums
    for edge in range(memory.starts[source], memory.starts[source + np.uint64(1)]):
        sums[memory.targets[edge]] += weight * memory.columns[edge]


def _reset(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    for unit in range(state.size):
        memory.sums[unit] = 0
    for unit in range(state.size):
        _spread(memory, np.uint64(unit), state[unit])
    total(memory, state)


def _reset_plastic(memory: _Memory, state: np.ndarray, unknown: np.ndarray) -> None:
    """The weights have changed too, and with them how far a cached field may drift."""
    for unit in range(state.size):
        memory.doubt[unit] = DRIFT * abs(memory.bias[unit])
    for edge in range(memory.columns.size):
        memory.doubt[memory.targets[edge]] += DRIFT * abs(memory.columns[edge])
    _reset(memory, state, unknown)


def _careful_field(memory: _Memory, state: np.ndarray, unit: int) -> Any:
    """Near zero the cache is not trusted."""
    field = memory.scale * memory.sums[unit] + memory.bias[unit]
    if abs(field) >= memory.doubt[unit]:
        return field
    starts = memory.starts if memory.symmetric else memory.inward_starts
    sources = memory.targets if memory.symmetric else memory.inward_sources
    summed = sizes = 0.0
    for k in range(starts[unit], starts[unit + 1]):
        term = memory.columns[k if memory.symmetric else memory.inward_edges[k]] * state[sources[k]]
        summed, sizes = summed + term, sizes + abs(term)
    return unless_a_tie(memory, unit, summed, sizes)


def _changed(memory: _Memory, state: np.ndarray, unit: int, old: float) -> None:
    source = np.uint64(unit)
    delta, before = state[source] - old, memory.sums[source]
    _spread(memory, source, delta)
    follow(memory, source, delta, before)
