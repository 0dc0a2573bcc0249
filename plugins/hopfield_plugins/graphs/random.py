"""Graphs that are drawn anew for each network, in time that grows with their edges."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from pydantic import Field

import hopfield_sim as hs


class Drawn(hs.Connectivity):
    neighbours: int = Field(ge=1, title="neighbours K", description="K, for each unit.")

    def check_shape(self, shape: tuple[int, ...]) -> None:
        if self.neighbours >= (size := math.prod(shape)):
            message = f"each of {size:,} units has only {size - 1:,} others"
            raise hs.InputError(message, "neighbours")
        hs.require_room_for_graph(size, size * self.neighbours)


class RandomGraph(Drawn):
    """Each unit is fed by K others, drawn at random.

    If it is symmetric and N × K is odd, one unit has one more or one fewer.
    """

    type = "random"
    symmetric: bool = Field(True, description="A unit feeds those that feed it.")

    def graph(self, shape: tuple[int, ...], rng: np.random.Generator) -> hs.Graph:
        size, degree = math.prod(shape), self.neighbours
        if not self.symmetric:
            sources, key = np.empty((size, degree), np.int32), rng.integers(2**63)
            hs.call_compiled(draw_sources, sources, np.full(size, -1, np.int32), key)
            units = np.arange(size, dtype=np.int32)
            return hs.Graph.joining(size, sources.ravel(), units.repeat(degree))
        if 2 * degree < size:
            return _regular(size, degree, rng)
        absent = _regular(size, size - 1 - degree, rng)  # The edges that it lacks are fewer.
        return hs.Graph.of(~absent.matrix(np.ones(absent.edges, bool)).toarray())


def _below(limit: int, key: Any, counter: int) -> Any:
    return np.int64(hs.bits(key, counter) % np.uint64(limit))


def draw_sources(sources: np.ndarray, seen_by: np.ndarray, key: int) -> None:
    """Floyd's sampling without replacement, from the N − 1 other units."""
    size, degree = sources.shape
    for unit in range(size):
        for k in range(degree):
            last = size - 1 - degree + k
            other = _below(last + 1, key, unit * degree + k)
            other = last if seen_by[other] == unit else other
            seen_by[other], sources[unit, k] = unit, other + (other >= unit)


def _regular(size: int, degree: int, rng: np.random.Generator) -> hs.Graph:
    """Each unit has `degree` stubs, which are paired at random (Bollobás 1980) and then mended."""
    from scipy.sparse import csc_array

    stubs = np.arange(size * degree // 2 * 2, dtype=np.int32)
    rng.shuffle(stubs)
    partners = np.empty_like(stubs)
    hs.call_compiled(pair_up, stubs, partners)
    del stubs
    while hs.call_compiled(
        mend, partners, degree, np.full(size, -1, np.int32), rng.integers(2**63)
    ):
        pass
    partners //= max(degree, 1)
    starts = np.minimum(np.arange(size + 1, dtype=np.int32) * degree, partners.size)
    matrix = csc_array((np.ones(partners.size, bool), partners, starts), shape=(size, size))
    matrix.sort_indices()
    return hs.Graph(matrix.indptr, matrix.indices)


def pair_up(stubs: np.ndarray, partners: np.ndarray) -> None:
    for k in range(stubs.size):
        partners[stubs[k]] = stubs[k ^ 1]


def mend(partners: np.ndarray, degree: int, seen_by: np.ndarray, key: int) -> int:
    """Swap the ends of each loop or repeated edge with those of another. Gives how many it tried.

    A swap may repeat another edge, but more seldom, so a few passes leave none.
    """
    tries = 0
    for unit in range(seen_by.size):
        seen_by[unit] = unit
        for stub in range(unit * degree, min((unit + 1) * degree, partners.size)):
            while seen_by[partners[stub] // degree] == unit:
                other, tries = _below(partners.size, key, tries), tries + 1
                if seen_by[other // degree] != unit:
                    mine, theirs = partners[stub], partners[other]
                    partners[stub], partners[other] = other, stub
                    partners[mine], partners[theirs] = theirs, mine
            seen_by[partners[stub] // degree] = unit
    return tries


class SmallWorld(Drawn):
    """A ring on which each unit is joined to its K nearest, with some edges moved to a random far
    end (Watts and Strogatz 1998). The ring follows the order of the units."""

    type = "small-world"
    rewire: hs.Share = Field(title="share rewired", description="The chance that an edge moves.")

    def check_shape(self, shape: tuple[int, ...]) -> None:
        super().check_shape(shape)
        if self.neighbours % 2:
            raise hs.InputError("half are on each side, so it must be even", "neighbours")
        if self.rewire and 2 * self.neighbours > math.prod(shape):
            message = "a ring that joins over half of all pairs has no far ends: take `random`"
            raise hs.InputError(message, "neighbours")

    def graph(self, shape: tuple[int, ...], rng: np.random.Generator) -> hs.Graph:
        size, reach = math.prod(shape), self.neighbours // 2
        near = np.arange(size, dtype=np.int32).repeat(reach)
        far = (near + np.tile(np.arange(1, reach + 1, dtype=np.int32), size)) % size
        moved = rng.random(near.size, np.float32) < self.rewire
        far[moved] = rng.integers(size, size=np.count_nonzero(moved), dtype=np.int32)
        graph = hs.Graph.joining(size, near, far, both_ways=True).without_loops()
        del near, far, moved
        # An edge that fell on its own unit or on another edge is drawn again, at both ends.
        while lost := (size * self.neighbours - graph.edges) // 2:
            more = hs.Graph.joining(size, *rng.integers(size, size=(2, lost)), both_ways=True)
            graph = graph | more.without_loops()
        return graph
