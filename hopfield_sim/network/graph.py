"""Which weights exist: the edges of a network, listed by the unit that they leave."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from hopfield_sim.components.arrays import read_matrix, require_room_for_graph
from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import call_compiled, constant
from hopfield_sim.kernel.contracts import FORESIGHT
from hopfield_sim.network.weights import blocks


class Graph:
    """Unit j feeds the units `targets[starts[j] : starts[j + 1]]`, which ascend.

    An array with a number for each edge is in that same order.
    """

    def __init__(self, starts: Any, targets: Any) -> None:
        starts, targets = np.asarray(starts), np.asarray(targets)
        self.size, self.edges = len(starts) - 1, len(targets)
        if not _is_well_formed(starts, targets):
            raise InputError("its edges are out of order, repeated, or lead to no unit")
        self.starts, self.targets = constant(starts, np.int32), constant(targets, np.int32)

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.starts, self.targets)

    @classmethod
    def of(cls, given: Any) -> Graph:
        """Of a networkx graph, or of a matrix in which entry (i, j) is not 0 if j feeds i.

        A unit's edge to itself is left out.
        """
        from scipy.sparse import csc_array

        matrix = read_matrix(given, weighted=False)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"a graph's matrix must be square, not of shape {matrix.shape}")
        matrix = csc_array(matrix)
        return cls(matrix.indptr, matrix.indices).without_loops()

    @classmethod
    def joining(cls, size: int, sources: Any, targets: Any, *, both_ways: bool = False) -> Graph:
        """With an edge from each of the `sources` to its target. One that is repeated is one."""
        from scipy.sparse import csc_array

        require_room_for_graph(size, len(sources) * (1 + both_ways))
        ends = np.asarray(targets, np.int32), np.asarray(sources, np.int32)
        matrix = csc_array((np.ones(len(sources), bool), ends), shape=(size, size))
        matrix = matrix + matrix.T if both_ways else matrix
        return cls(matrix.indptr, matrix.indices)

    def without_loops(self) -> Graph:
        if not (looped := self.loops >= 0).any():
            return self
        targets = np.delete(self.targets, self.loops[looped])
        return Graph(self.starts - np.r_[0, np.cumsum(looped)], targets)

    def with_loops(self) -> Graph:
        """With an edge from each unit to itself too."""
        return self | Graph(np.arange(self.size + 1), np.arange(self.size))

    def __or__(self, other: Graph) -> Graph:
        """With the edges of both."""
        mine, theirs = (graph.matrix(np.ones(graph.edges, bool)) for graph in (self, other))
        matrix = mine + theirs
        return Graph(matrix.indptr, matrix.indices)

    def matrix(self, values: np.ndarray) -> Any:
        """A SciPy sparse array with these values, in which entry (i, j) leads from j into i."""
        from scipy.sparse import csc_array

        return csc_array((values, self.targets, self.starts), shape=(self.size, self.size))

    @property
    def neighbours(self) -> float:
        """The mean number of other units that feed a unit."""
        return (self.edges - int(np.count_nonzero(self.loops >= 0))) / self.size

    @cached_property
    def mirrors(self) -> np.ndarray:
        """For each edge, the place of the one that leads back, or −1."""
        mirrors = np.full(self.edges, -1, np.int32)
        call_compiled(_find_mirrors, self.starts, self.targets, self.starts.copy(), mirrors)
        return constant(mirrors)

    @cached_property
    def loops(self) -> np.ndarray:
        """For each unit, the place of its edge to itself, or −1."""
        loops = np.full(self.size, -1, np.int32)
        call_compiled(_find_loops, self.starts, self.targets, loops)
        return constant(loops)

    @cached_property
    def feeds(self) -> np.ndarray:
        """Which of the next few units each one feeds, as a `Store` has it."""
        feeds = np.zeros(self.size, np.uint64)
        call_compiled(_find_near, self.starts, self.targets, feeds)
        return constant(feeds)

    @cached_property
    def symmetric(self) -> bool:
        """Whether every edge has one that leads back."""
        return bool(self.mirrors.min(initial=0) >= 0)

    @cached_property
    def leading(self) -> np.ndarray:
        """True of one edge for each pair of different units that are joined either way."""
        return constant(self.mirrors < np.arange(self.edges, dtype=np.int32))

    @cached_property
    def inward(self) -> Any:
        """A sparse array whose row i has the place of each edge into unit i."""
        return self.matrix(np.arange(self.edges, dtype=np.int32)).tocsr()

    def both_ways(self, values: np.ndarray) -> np.ndarray:
        """The value of each edge, plus that of the one that leads back."""
        sums = values[self.mirrors]
        sums[self.mirrors < 0] = 0
        sums += values
        return np.asarray(sums)

    def products(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Σ_μ leftᵢ^μ rightⱼ^μ for each edge j → i. Two tables of int8 hold only −1, 0 and 1."""
        whole = left.dtype == right.dtype == np.int8
        into = constant(left.T, np.int8 if whole else np.float64)
        out_of = into if right is left else constant(right.T, into.dtype)
        sums = np.empty(self.edges, np.min_scalar_type(-len(left) - 1) if whole else np.float64)
        zero = np.zeros(1, np.int32 if whole else np.float64)
        for units in blocks(self.size, self.edges * len(left) // (256 * self.size)):
            given = self.starts[units.start : units.stop + 1], self.targets, into, out_of[units]
            call_compiled(_multiply, *given, zero, sums)
        return sums


def neighbours_among(size: int, graph: Graph | None) -> float:
    """What a local rule divides by: the mean number on a graph, and otherwise N."""
    return (graph.neighbours or 1) if graph else size


def _is_well_formed(starts: np.ndarray, targets: np.ndarray) -> bool:
    """Compiled code takes this on trust."""
    if {starts.ndim, targets.ndim} != {1} or {starts.dtype.kind, targets.dtype.kind} - {*"iu"}:
        return False
    size, edges = len(starts) - 1, len(targets)
    if size < 1 or starts[0] != 0 or starts[-1] != edges or (starts[1:] < starts[:-1]).any():
        return False
    if targets.min(initial=0) < 0 or targets.max(initial=0) >= size:
        return False
    ascends = np.ones(edges + 1, bool)
    np.greater(targets[1:], targets[:-1], out=ascends[1:-1])
    ascends[starts] = True
    return bool(ascends.all())


def _find_mirrors(
    starts: np.ndarray, targets: np.ndarray, cursors: np.ndarray, mirrors: np.ndarray
) -> None:
    """Sources and targets both ascend, so the cursor of each unit only moves on."""
    for source in range(starts.size - 1):
        for edge in range(starts[source], starts[source + 1]):
            target = targets[edge]
            if target < source:
                continue
            back, stop = cursors[target], starts[target + 1]
            while back < stop and targets[back] < source:
                back += 1
            if back < stop and targets[back] == source:
                mirrors[edge], mirrors[back] = back, edge
                back += 1
            cursors[target] = back


def _find_loops(starts: np.ndarray, targets: np.ndarray, loops: np.ndarray) -> None:
    for unit in range(loops.size):
        for edge in range(starts[unit], starts[unit + 1]):
            if targets[edge] == unit:
                loops[unit] = edge


def _find_near(starts: np.ndarray, targets: np.ndarray, feeds: np.ndarray) -> None:
    for unit in range(feeds.size):
        for edge in range(starts[unit], starts[unit + 1]):
            if 0 <= targets[edge] - unit < FORESIGHT:
                feeds[unit] |= np.uint64(1) << np.uint64(targets[edge] - unit)


def _multiply(
    starts: np.ndarray,
    targets: np.ndarray,
    into: np.ndarray,
    out_of: np.ndarray,
    zero: np.ndarray,
    sums: np.ndarray,
) -> None:
    for source in range(len(out_of)):
        for edge in range(starts[source], starts[source + 1]):
            left, right, total = into[targets[edge]], out_of[source], zero[0]
            for k in range(left.size):
                total = zero.dtype.type(total + left[k] * right[k])
            sums[edge] = total
