"""What a person has made by hand, and whether any of it would be lost."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from hopfield_sim.network.patterns import Patterns
from hopfield_sim.simulation.kinds import Watcher
from hopfield_sim.simulation.results import Cues
from hopfield_sim.simulation.simulation import Simulation
from hopfield_sim.simulation.simulator import Simulator


class Drawings:
    def __init__(self) -> None:
        self.cue: np.ndarray | None = None
        """The picture as it was last painted, with off as −1. It stands in for the scenario's."""
        self._target: str | None = None
        self._from_scratch = False  # whether it began on a clear page, and so is no mere poke
        self._kept: np.ndarray | None = None  # the last picture that was stored or saved
        self._unsaved: set[str] = set()

    def paint(self, before: np.ndarray, picture: np.ndarray, target: str | None) -> None:
        self._from_scratch = not (before > -1).any() or (self._from_scratch and self.shows(before))
        self.cue, self._target = picture, target

    def shows(self, picture: np.ndarray) -> bool:
        return self.cue is not None and np.array_equal(self.cue, picture, equal_nan=True)

    def is_covered_by(self, picture: np.ndarray) -> bool:
        """Whether going on from that picture would lose a drawing that it hides."""
        return self._from_scratch and self.is_unstored and not self.shows(picture)

    def store(self, picture: np.ndarray, name: str) -> None:
        self.cue = self._kept = picture
        self._target = name
        self._unsaved.add(name)

    def save(self, picture: np.ndarray) -> None:
        self._kept, self._unsaved = picture if self.shows(picture) else self._kept, set()

    @property
    def is_unstored(self) -> bool:
        """Whether something is painted that has been neither stored nor saved."""
        if self.cue is None or not (self.cue > -1).any():
            return False
        return self._kept is None or not self.shows(self._kept)

    def unsaved(self, patterns: Patterns | None) -> list[str]:
        """The names of those of the patterns that are in no file."""
        return [name for name in (patterns.names if patterns else ()) if name in self._unsaved]

    def start(
        self, simulator: Simulator, cues: Cues, watchers: Mapping[str, Watcher]
    ) -> Simulation:
        """A trial from the painted picture, or else from the scenario's `cues`."""
        if self.cue is None:
            return simulator.start(cues, watchers=watchers)
        outline, names = simulator.outline, simulator.patterns.names if simulator.patterns else ()
        binary = np.where(np.isnan(self.cue), np.nan, np.where(self.cue >= 0, 1.0, -1.0))
        state = outline.scale.from_signed(self.cue if outline.continuous else binary)
        target = names.index(self._target) if self._target in names else -1
        cues = cues._replace(targets=np.array([target]), names=None, labels=None)
        if not simulator.limits.clamp:  # Otherwise what is held stays what the scenario says.
            cues = cues._replace(states=state[None])
        sim = simulator.start(cues, watchers=watchers)
        sim.set_state(state)  # Damage at time 0 may have flipped some of it.
        return sim
