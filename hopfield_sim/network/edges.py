"""Weights with a number for each edge, and cached fields: what a matrix and a graph share."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from hopfield_sim.errors import InputError
from hopfield_sim.jit.routine import aligned, constant, template
from hopfield_sim.kernel.contracts import Store
from hopfield_sim.kernel.fields import Fields, Terms
from hopfield_sim.limits import require_memory
from hopfield_sim.network.weights import Weights, exact_float

ROUNDING = 2.0**-50  # of the summed sizes of a field's terms
DRIFT = 1e-9  # far more than a cached field can drift between resets, in the same measure
_LARGEST = 1e150


class EdgeWeights(Weights):
    """W = `scale` × `values`, and a `bias` for each unit.

    Whole-number `values` are summed as integers, so that ties are exact and runs are fast.
    """

    def __init__(self, size: int, values: np.ndarray, scale: float, bias: Any) -> None:
        self.size, self.scale = size, float(scale)
        self.values = constant(self._narrowed(values))
        self.bias = constant(np.zeros(size) if bias is None else bias, np.float64)
        if self.bias.shape != (size,):
            raise InputError(f"the bias has {self.bias.size} values, for {size} units", "bias")
        self._reach = self._sizes()
        with np.errstate(all="ignore"):
            if not (self._reach * max(abs(self.scale), 1) + abs(self.bias) < _LARGEST).all():
                raise InputError(f"weights and biases must be finite, and below {_LARGEST:g}")

    @abstractmethod
    def with_values(self, values: np.ndarray, scale: float, bias: Any = None) -> EdgeWeights:
        """Others on the same edges. The bias stays, unless one is given."""

    @abstractmethod
    def columns(self) -> np.ndarray:
        """A copy of `values`, in which those out of each unit lie together."""

    @abstractmethod
    def from_columns(self, columns: np.ndarray, scale: float, *, symmetric: bool) -> EdgeWeights:
        """Others on the same edges, from values that are laid out as `columns`."""

    @abstractmethod
    def _sizes(self) -> np.ndarray:
        """Σⱼ |valuesᵢⱼ|"""

    @abstractmethod
    def _times(self, states: np.ndarray, kind: Any) -> np.ndarray:
        """Σⱼ valuesᵢⱼ sⱼ for each state."""

    @abstractmethod
    def _store(self, kind: type, *, symmetric: bool, own: bool, plastic: bool = False) -> Store:
        """With sums of that `kind`. If the values are a trial's `own`, they may be changed."""

    def scaled(self) -> np.ndarray:
        """`scale` × `values`, as a new array of floats."""
        what = f"the weights of {self.size:,} units as floats"
        require_memory(8 * self.values.size, what, power=self.values.ndim)
        return np.asarray(np.multiply(self.values, self.scale, dtype=np.float64))

    def by_edge(self) -> EdgeWeights:
        return self

    def fields(self, states: np.ndarray, unknown: np.ndarray | None = None) -> Fields:
        if self._is_exact(continuous=states.dtype == np.float64):
            return Fields(states, self._times(states, exact_float(self._reach.max())), self._terms)
        sums = self._times(states, np.float64)
        return Fields(states, sums if self.scale else 0 * sums, self._terms)

    def store(self, *, continuous: bool, sweeps: float = 0) -> Store:
        if (kind := self._sum_type(continuous)) not in self._stores:
            self._stores[kind] = self._store(kind, symmetric=self.symmetric, own=False)
        return self._stores[kind]

    def editable_store(self, *, continuous: bool, symmetric: bool) -> Store:
        """One with values of its own for each trial, which edits may keep `symmetric`."""
        # An engine holds them as they are and as they began, and the same of the edits' memory.
        self._require_room(3 * self.values.itemsize, "damaging")
        kind = self._sum_type(continuous)
        store = self._store(kind, symmetric=symmetric and self.symmetric, own=True)
        memory: Any = store.memory
        return replace(store, memory=memory._replace(columns=template(memory.columns)))

    def plastic_store(self, *, symmetric: bool) -> Store:
        """One with floats of its own for each trial, which plasticity may keep `symmetric`."""
        self._require_room(32, "plasticity in")
        symmetric = symmetric and self.symmetric
        store = self._store(np.float64, symmetric=symmetric, own=True, plastic=True)
        memory: Any = store.memory
        own = {"columns": memory.columns * self.scale, "scale": 1.0, "doubt": np.zeros(self.size)}
        return replace(store, memory=memory._replace(**own))

    def _require_room(self, bytes_each: int, doing: str) -> None:
        what = f"{doing} the weights of {self.size:,} units"
        require_memory(bytes_each * self.values.size, what, power=self.values.ndim)

    def _is_exact(self, continuous: bool) -> bool:
        return self._whole and not continuous

    def _sum_type(self, continuous: bool) -> type:
        if not self._is_exact(continuous):
            return np.float64
        return np.int16 if self._reach.max() < 2**15 else np.int32

    def _cache(self, kind: type) -> dict[str, Any]:
        """The part of a store's memory that the functions below read."""
        return {
            "scale": self.scale,
            "bias": self.bias,
            "doubt": constant(DRIFT * (abs(self.scale) * self._reach + abs(self.bias))),
            "sums": np.zeros(self.size, kind),
            "totals": np.zeros(2),
        }

    @cached_property
    def _stores(self) -> dict[type, Store]:
        return {}

    @cached_property
    def _terms(self) -> Terms:
        scale = self.scale if self.scale or self._whole else 1
        return Terms.of(self.size, scale, bias=self.bias / (scale or 1), tie=ROUNDING * self._reach)

    @cached_property
    def _whole(self) -> bool:
        return self.values.dtype.kind == "i" and self._reach.max() < 2**31 and not self.bias.any()

    def _narrowed(self, values: np.ndarray) -> np.ndarray:
        """`values` in the smallest integer type that holds them all, or else as float64."""
        if not np.array_equal(values[:1], np.rint(values[:1])):
            return self._copied(values, np.float64)
        largest = max(abs(float(values.min(initial=0))), abs(float(values.max(initial=0))))
        for kind in (np.int8, np.int16, np.int32):
            if largest <= np.iinfo(kind).max:
                whole = aligned(values.shape, kind)
                whole[:] = values
                if values.dtype.kind != "f" or np.array_equal(whole, values):
                    return whole
                break
        return self._copied(values, np.float64)

    def _copied(self, values: np.ndarray, kind: Any) -> np.ndarray:
        what = f"a copy of the weights of {self.size:,} units"
        require_memory(np.dtype(kind).itemsize * values.size, what, power=values.ndim)
        return values.astype(kind, order="C")


def total(memory: Any, state: np.ndarray) -> None:
    """Work out s·sums and s·bias afresh."""
    pairs = biased = 0.0
    for unit in range(state.size):
        pairs += state[unit] * memory.sums[unit]
        biased += state[unit] * memory.bias[unit]
    memory.totals[0], memory.totals[1] = pairs, biased


def follow(memory: Any, unit: Any, delta: float, before: Any) -> None:
    """Keep those totals, when a unit whose sum was `before` has moved by `delta`."""
    if memory.symmetric:
        memory.totals[0] += delta * (float(before) + memory.sums[unit])
        memory.totals[1] += delta * memory.bias[unit]


def exact_field(memory: Any, state: np.ndarray, unit: int) -> Any:
    return memory.scale * memory.sums[np.uint64(unit)]


def unless_a_tie(memory: Any, unit: int, summed: float, sizes: float) -> Any:
    """The field of a sum that was worked out afresh. Within rounding of zero, it is zero."""
    field = memory.scale * summed + memory.bias[unit]
    return field if abs(field) > ROUNDING * abs(memory.scale) * sizes else 0.0


def energy(memory: Any, state: np.ndarray) -> Any:
    """E = −½ Σ wᵢⱼ sᵢ sⱼ − Σ bᵢ sᵢ"""
    if not memory.symmetric:
        total(memory, state)
    return 0.0 - 0.5 * memory.scale * memory.totals[0] - memory.totals[1]
