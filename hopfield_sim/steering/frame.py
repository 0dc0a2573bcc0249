"""One moment of a run, as plain values that another thread can draw."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from hopfield_sim.analysis.grey import wrong_shades
from hopfield_sim.kernel.events import Event
from hopfield_sim.steering.recorder import Note, Series
from hopfield_sim.trial.dynamics import Dynamics, Model
from hopfield_sim.trial.results import Trial
from hopfield_sim.weights import Weights


@dataclass(frozen=True)
class Frame:
    model: Model
    dynamics: Dynamics
    weights: Weights
    """As damaged; those of the model are intact."""
    state: np.ndarray
    """In the units' own values."""
    signed: np.ndarray
    """With off as −1 and on as +1. Dead and unknown units are 0."""
    frozen: np.ndarray
    reference: int | None
    """The position of the target or, without one, of the nearest pattern."""
    overlaps: np.ndarray
    stable: frozenset[str]
    trial: int
    step: int
    time: float
    energy: float
    last_unit: int | None
    series: dict[str, Series]
    marks: tuple[float, ...]
    log: tuple[Event | Note, ...]
    result: Trial | None

    @property
    def wrong(self) -> np.ndarray:
        """The units that are on the other side from the reference pattern."""
        if self.model.patterns is None or self.reference is None:
            return np.zeros(self.signed.size, bool)
        patterns = self.model.patterns
        if patterns.grey:
            return wrong_shades(self.state, patterns.compact[self.reference], patterns)
        return np.asarray(self.signed * patterns.compact[self.reference] < 0)
