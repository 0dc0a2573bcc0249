"""Going back in time: restore a snapshot, and replay from it with the plugins muted.

A run is fixed by its snapshot until something from outside changes it. So a snapshot is pinned
after each such change, and any other can be dropped at the cost of a longer replay.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from hopfield_sim.simulation.simulation import Simulation, Snapshot

_MOST_ENTRIES = 200
_MOST_BYTES = 2**28
_SHORT_REPLAY = 2048  # updates


class Cause(Enum):
    TIME = auto()
    PLUGIN = auto()  # The plugin will do it again if the run comes this way again.
    USER = auto()  # The snapshot stands in for the user if the run comes this way again.


@dataclass(frozen=True)
class _Entry:
    step: int
    cause: Cause
    snapshot: Snapshot


class History:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._past = [_Entry(sim.step, Cause.USER, sim.snapshot())]
        self._future: list[_Entry] = []

    def __len__(self) -> int:
        return len(self._past) + len(self._future)

    @property
    def horizon(self) -> int:
        """The earliest step that can still be reached."""
        return self._past[0].step

    @property
    def next_pin(self) -> float:
        """The step of the next change that the user made before going back."""
        return self._future[0].step if self._future else math.inf

    def keep(self, cause: Cause = Cause.TIME) -> None:
        sim = self._sim
        if cause is Cause.USER:
            self._future.clear()
        last = self._past[-1]
        if cause is Cause.TIME and sim.step - last.step <= last.snapshot.engine.size // sim.size:
            return  # Replaying so few updates is quicker than copying, say, plastic weights.
        if last.step == sim.step and self._past.pop().cause is Cause.USER:
            cause = Cause.USER
        self._past.append(_Entry(sim.step, cause, sim.snapshot()))
        self._thin()

    def forward(self, updates: float) -> None:
        """Advance, through any changes that the user made here before going back.

        It stops where the run does. From a limit or a cycle it goes on.
        """
        sim = self._sim
        goal = sim.step + updates
        if updates:
            sim.run_on()
        while True:
            pin = self.next_pin
            try:
                sim.advance(min(goal, pin) - sim.step)
            except (Exception, SystemExit):  # A plugin failed before the monitors had heard.
                self.back_to(sim.step)
                raise
            if sim.step < pin:
                return
            self._redo()

    def back_to(self, step: int) -> None:
        """Stand at `step`, or at the end of the synchronous step that holds it."""
        sim, step = self._sim, max(step, self.horizon)
        kept = bisect_right(self._past, step, key=lambda entry: entry.step)
        self._future[:0] = [entry for entry in self._past[kept:] if entry.cause is Cause.USER]
        del self._past[kept:]
        sim.restore(self._past[-1].snapshot)
        with sim.muted():
            while (left := step - sim.step) > 0 and (sim.run_on() or not sim.stopped):
                if left > _SHORT_REPLAY:
                    sim.advance(left * 7 // 8)
                    self.keep()  # These make the next steps back quick.
                else:
                    sim.advance(left)
            sim.advance(0)
            if sim.step >= self.next_pin:
                self._redo()
                sim.advance(0)

    def _redo(self) -> None:
        self._past.append(self._future.pop(0))
        self._sim.restore(self._past[-1].snapshot)

    def _thin(self) -> None:
        """Drop the snapshots that are closest together for their age, or else the oldest."""
        past = self._past
        while len(past) > 2 and (len(past) > _MOST_ENTRIES or self._bytes() > _MOST_BYTES):
            costs = {
                k: (past[k + 1].step - past[k - 1].step) / (past[-1].step - past[k].step + 1)
                for k in range(1, len(past) - 1)
                if past[k].cause is Cause.TIME
            }
            del past[min(costs, key=costs.__getitem__) if costs else 0]

    def _bytes(self) -> int:
        images = [entry.snapshot.engine for entry in self._past]
        return sum(later.bytes_beyond(earlier) for earlier, later in pairwise(images))
