"""The mean state over the last half of a run, on which stochastic units are judged."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hopfield_sim.kernel.core import Kernel

Reading = tuple[int, np.ndarray | float]
"""A step, and the state summed up to it."""


class LateMean(NamedTuple):
    """The last two readings. Taking another makes a new one, so snapshots can share it."""

    earlier: Reading = (0, 0.0)
    latest: Reading = (0, 0.0)

    def read(self, run: Kernel) -> LateMean:
        return LateMean(self.latest, (run.step, run.state_sum))

    def value(self, run: Kernel) -> np.ndarray:
        step, total = self.earlier if self.latest[0] > 0.7 * run.step else self.latest
        return (run.state_sum - total) / (run.step - step) if run.step > step else run.state.copy()


def reading_times(limit: float) -> Iterator[float]:
    """Half the limit and, in case the run ends early, a quarter, an eighth and so on."""
    yield (time := limit / 2)
    while (time := time / 2) >= 0.5:
        yield time
