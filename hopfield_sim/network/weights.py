"""What every kind of weights can do."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import constant
from hopfield_sim.kernel.contracts import Store, UnitRule
from hopfield_sim.kernel.fields import Fields, Terms
from hopfield_sim.kernel.layout import Core
from hopfield_sim.kernel.parts import StorePart

if TYPE_CHECKING:
    from hopfield_sim.network.edges import EdgeWeights
    from hopfield_sim.network.graph import Graph
    from hopfield_sim.network.matrix import MatrixWeights

_SAMPLE = 1024  # units


class Weights(ABC):
    """The couplings of a network. They never change: damage makes new ones.

    A subclass needs only `size` and `store`.
    """

    size: int
    symmetric: bool = True
    """Whether fields derive from the energy, so that a unit that follows its field lowers it."""
    pairwise: bool = True
    """Whether the energy is quadratic, so that there is a matrix."""
    graph: Graph | None = None
    """The edges, unless every unit feeds every other."""

    @abstractmethod
    def store(self, *, continuous: bool, sweeps: float = 0) -> Store:
        """A field store for states that are `continuous`, or else only −1, 0 and 1.

        `sweeps` is about how much work it will get. It may change the speed, never the results.
        """

    def __init_subclass__(cls) -> None:
        """A parent's products know nothing of a new store."""
        if "store" in vars(cls) and "fields" not in vars(cls):
            cls.fields, cls.products_cost = Weights.fields, Weights.products_cost  # type: ignore[method-assign]

    def __getstate__(self) -> dict[str, Any]:
        """What is cached is built again by whoever unpickles these."""
        cached = {
            n
            for c in type(self).__mro__
            for n, v in vars(c).items()
            if isinstance(v, cached_property)
        }
        return {name: value for name, value in vars(self).items() if name not in cached}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, constant(value) if isinstance(value, np.ndarray) else value)

    def under(self, rule: UnitRule) -> Weights:
        """The weights that a run with these units starts from."""
        return self

    def matrix(self) -> MatrixWeights:
        """The same weights as an N × N matrix."""
        raise InputError("these weights do not join pairs of units, so they have no matrix")

    def by_edge(self) -> EdgeWeights:
        """The same weights as a number for each edge: on their graph, or else as a matrix."""
        return self.matrix()

    def as_array(self) -> Any:
        """W as read-only floats: a SciPy sparse array on a graph, or else a NumPy one."""
        return constant(self.matrix().dense())

    def arrays(self) -> dict[str, Any]:
        """The arrays and numbers that a saved network keeps. With none, it is learned again."""
        return {}

    def entries(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The part of W in those rows and columns."""
        matrix = self.matrix()
        return np.asarray(matrix.values[np.ix_(rows, columns)], np.float64) * matrix.scale

    def inputs_of(self, unit: int) -> tuple[np.ndarray, np.ndarray]:
        """The units that feed this one, and their weights."""
        sources = np.arange(self.size)
        return sources, self.entries(np.array([unit]), sources)[0]

    def overview(self, stride: int) -> np.ndarray:
        """One weight for each square of W that is `stride` units across."""
        units = np.arange(0, self.size, stride)
        return self.entries(units, units)

    def sample(self) -> np.ndarray:
        """Up to about a million of the weights between different units."""
        among = self.overview(-(-self.size // _SAMPLE))
        return np.asarray(among[~np.eye(len(among), dtype=bool)])

    def lowest_eigenvalue(self) -> float:
        """A lower bound on the eigenvalues of W: how far a joint step can overshoot."""
        if not self.pairwise:
            return -math.inf
        return float(np.linalg.eigvalsh(self.matrix().dense())[0])

    def fields(self, states: np.ndarray, unknown: np.ndarray | None = None) -> Fields:
        """Of many states, in which the `unknown` units are 0. States of −1, 0 and 1 come as
        float32, and continuous ones as float64."""
        core, sums, energies = Core.blank(self.size), np.empty(states.shape), np.empty(len(states))
        store = StorePart(self.store(continuous=states.dtype == np.float64), core)
        fresh = store.buffer.copy()
        for row, core.state[:] in enumerate(states):
            store.buffer[:] = fresh
            core.unknown[:] = False if unknown is None else unknown[row]
            store.reset()
            sums[row], energies[row] = store.fields(), store.energy()
        return Fields(states, sums, Terms.of(self.size), energies)

    def products_cost(self, *, continuous: bool) -> int:
        """The multiplications that `fields` takes for each state, if it works by matrix products
        and so outruns the store when all units update together. Otherwise 0."""
        return 0

    def survey(self, states: np.ndarray) -> Iterator[tuple[slice, Fields]]:
        """`fields` of any number of states, in which NaN is unknown, a block at a time."""
        # A product needs some rows, however long. What is then done with it should fit the cache.
        for rows in blocks(len(states), min(4 * self.size, max(2**15, self.size // 16))):
            known, unknown = states[rows], None
            if known.dtype.kind == "f" and np.isnan(known).any():
                known, unknown = np.nan_to_num(known), np.isnan(known)
            known = known.astype(np.float32 if is_discrete(known) else np.float64, copy=False)
            fields = self.fields(known, unknown)
            for part in blocks(len(known), 4 * self.size):
                stop = rows.start + min(part.stop, len(known))
                yield slice(rows.start + part.start, stop), fields.part(part)

    def energies(self, states: np.ndarray) -> np.ndarray:
        energies = np.empty(len(states))
        for rows, fields in self.survey(states):
            energies[rows] = fields.energies
        return energies


def products(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """rows @ othersᵀ in float64, without overflow and without copying either whole."""
    kind: Any = np.float32 if rows.dtype == others.dtype == np.int8 else np.float64
    if rows.dtype == others.dtype == np.float64:
        return np.asarray(rows @ others.T)
    result = np.zeros((len(rows), len(others)))
    for units in blocks(rows.shape[1], min(max(len(rows), len(others)), 1024)):
        left = rows[:, units].astype(kind)
        for part in blocks(len(others), left.shape[1]):
            result[:, part] += left @ others[part, units].astype(kind, copy=False).T
    return result


def exact_float(largest: float) -> type[np.floating[Any]]:
    """The narrowest that holds every whole number up to this."""
    return np.float32 if largest < 2**24 else np.float64


def is_discrete(states: np.ndarray) -> bool:
    """Whether every value is −1, 0 or 1."""
    if states.dtype.kind in "biu":
        return bool(states.min(initial=0) >= -1 and states.max(initial=0) <= 1)
    return bool((np.sign(states) == states).all())


def blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices that cut a table into pieces of a few megabytes."""
    height = max(1, 2**20 // max(columns, 1))
    return (slice(start, start + height) for start in range(0, rows, height))
