"""Plasticity: now and then each of a store's own weights is changed in place."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.jit.routine import RAISED, Options, Routine, constant, invoke
from hopfield_sim.kernel.calls import ask_rule
from hopfield_sim.kernel.contracts import Lifecycle, Now, Synapse
from hopfield_sim.kernel.layout import Core
from hopfield_sim.kernel.parts import Part, StorePart

_LARGEST = 1e150


class Plastic(NamedTuple):
    """A synapse, with the time between its updates."""

    synapse: Synapse
    every: float


class Turns(NamedTuple):
    every: float
    learn: int


class PlasticityPart(Part):
    """It needs a store with floats of its own: `columns`, a matrix or a list by edge."""

    def __init__(self, plastic: Plastic, store: StorePart, core: Core) -> None:
        synapse = plastic.synapse
        parameters = map(float, synapse.parameters)
        self._update = update = Routine(synapse.update, float, float, float, *parameters)
        memory, options = store.memory, Options(may_give_nan=True)
        given = [update.address, store.reset.address, memory.columns, constant(core.state)]
        learn: Any = _learn
        if memory.columns.ndim == 1:
            learn, given = _learn_by_edge, [*given, memory.starts, memory.targets]
        self.learn = Routine(learn, *given, inlined={"ask_rule": update}, options=options)
        stages = Lifecycle(tick=_tick, at_rest=_at_rest)
        super().__init__(stages, Turns(float(plastic.every), self.learn.address), core)

    def carries_on_from(self, other: Part) -> bool:
        return True

    def explain(self, stage: int, step: int, time: float, energy: float, due: float) -> Exception:
        complaint = f"must keep every weight a number, and below {_LARGEST:g}"
        return self._update.explain(complaint, 0, 0.0, 1.0, 1.0)


def _learn(update: int, reset: int, columns: np.ndarray, state: np.ndarray) -> float:
    """Gives 1 if all is well. A unit's weight on itself stays as it is."""
    sound = True
    for source in range(state.size):
        weights, pre, own = columns[source], state[source], columns[source, source]
        for unit in range(state.size):
            weights[unit] = new = ask_rule(update, 0, weights[unit], pre, state[unit])
            sound &= abs(new) < _LARGEST
        weights[source] = own
    return 1.0 if sound and invoke(reset, 0, 0.0, 0.0, 0.0) != RAISED else 0.0


def _learn_by_edge(
    update: int,
    reset: int,
    weights: np.ndarray,
    state: np.ndarray,
    starts: np.ndarray,
    targets: np.ndarray,
) -> float:
    sound = True
    for source in range(state.size):
        for edge in range(starts[source], starts[source + 1]):
            if targets[edge] != source:
                new = ask_rule(update, 0, weights[edge], state[source], state[targets[edge]])
                weights[edge], sound = new, sound & (abs(new) < _LARGEST)
    return 1.0 if sound and invoke(reset, 0, 0.0, 0.0, 0.0) != RAISED else 0.0


def _tick(turns: Turns, now: Now, due: float) -> float:
    if due and invoke(turns.learn, 0, 0.0, 0.0, 0.0) != 1:
        return math.nan
    return (np.floor(due / turns.every + 0.5) + 1) * turns.every  # type: ignore[no-any-return]


def _at_rest(turns: Turns, now: Now) -> bool:
    return turns.every == math.inf
