"""Plasticity: now and then every weight of a store's own matrix is changed in place."""

from __future__ import annotations

import math
from typing import NamedTuple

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
    """It needs a store with a matrix of floats of its own, `columns`."""

    def __init__(self, plastic: Plastic, store: StorePart, core: Core) -> None:
        synapse = plastic.synapse
        parameters = map(float, synapse.parameters)
        self._update = update = Routine(synapse.update, float, float, float, *parameters)
        given = update.address, store.reset.address, store.memory.columns, constant(core.state)
        self.learn = Routine(
            _learn, *given, inlined={"ask_rule": update}, options=Options(may_give_nan=True)
        )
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


def _tick(turns: Turns, now: Now, due: float) -> float:
    if due and invoke(turns.learn, 0, 0.0, 0.0, 0.0) != 1:
        return math.nan
    return (np.floor(due / turns.every + 0.5) + 1) * turns.every  # type: ignore[no-any-return]


def _at_rest(turns: Turns, now: Now) -> bool:
    return turns.every == math.inf
