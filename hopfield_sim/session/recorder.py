"""The subscriber that keeps what a viewer shows, in bounded memory."""

from __future__ import annotations

import numpy as np

from hopfield_sim.kernel.events import Batch, Event
from hopfield_sim.report.captions import named
from hopfield_sim.report.words import counted
from hopfield_sim.simulation.hookspecs import hookimpl
from hopfield_sim.simulation.kinds import Damage, Input, Watcher
from hopfield_sim.simulation.results import Trial
from hopfield_sim.simulation.simulation import Simulation
from hopfield_sim.views.frame import Note, Series, Waypoint

_LOG_LINES = 64
_MARKS = 256
_PATH_VALUES = 2**20
_SERIES = 32


class Recorder(Watcher):
    """Its attributes are replaced, never changed, so snapshots and frames can share them."""

    def __init__(self) -> None:
        self.series: dict[str, Series] = {}
        self.log: tuple[Event | Note, ...] = ()
        self.latest: tuple[Event, ...] = ()
        self.marks: tuple[float, ...] = ()
        self.path: tuple[Waypoint, ...] = ()
        self._stride = 1
        self.last_unit: int | None = None
        self.last_start = 0
        """The step at which the latest step began."""
        self.changes: tuple[int, ...] = (0,)
        """The steps just after the latest two changes."""
        self.first_change: int | None = None
        """The step just after the first change since this was cleared."""
        self.cycle: Trial | None = None
        """The result that found a cycle, until the run is changed."""
        self.settings: tuple[str, ...] = ()
        """All that has been in force and all the damage, in words."""
        self.ran_with: tuple[str, ...] = ()
        """Those of the `settings` that some update has felt."""
        self._damage: tuple[str, ...] = ()  # since the last update

    @hookimpl
    def on_trial_start(self, sim: Simulation) -> None:
        self.on_change(sim)

    @hookimpl
    def on_change(self, sim: Simulation) -> None:
        self.cycle, self.latest = None, ()
        if not sim.step:  # The run starts from what was done to its cue.
            self.series = {}
        self._describe(sim)
        self.on_sample("energy", np.array([sim.time]), np.array([sim.energy]))
        here = Waypoint(sim.step, sim.state.astype(np.float32), sim.energy)
        self.path = (*(past for past in self.path if past.step < sim.step), here)

    @hookimpl
    def on_damage(self, damage: Damage, sim: Simulation) -> None:
        self.note(sim, damage.type)
        self._damage = (*self._damage, named(damage))[-_MARKS:]
        self._describe(sim)

    @hookimpl
    def on_input(self, input: Input, acting: bool, sim: Simulation) -> None:
        self.note(sim, f"{input.type} input {'starts' if acting else 'ends'}")

    @hookimpl
    def on_trial_end(self, trial: Trial) -> None:
        if trial.stopped == "cycle":
            self.cycle = trial

    @hookimpl
    def on_sample(self, name: str, times: np.ndarray, values: np.ndarray) -> None:
        if name in self.series or len(self.series) < _SERIES:
            self.series = {
                **self.series,
                name: self.series.get(name, Series()).extended(times, values),
            }

    @hookimpl
    def on_updates(self, batch: Batch, sim: Simulation) -> None:
        start = sim.step - len(batch)
        changed = np.flatnonzero(batch.old != batch.new)
        self._extend_log(batch, changed)
        self.ran_with, self._damage = self.settings, ()
        if sim.schedule.together:
            ends = np.flatnonzero(np.diff(batch.time, append=np.inf))
            changed = ends[np.unique(np.searchsorted(ends, changed))]
            self.last_start = start + (int(ends[-2]) + 1 if len(ends) > 1 else 0)
            self.last_unit = None
            self.on_sample("energy", batch.time[ends], batch.energy[ends])
            self._extend_path(batch, sim, ends)
        else:
            self.last_start, self.last_unit = sim.step - 1, int(batch.unit[-1])
            self.on_sample("energy", batch.time, batch.energy)
            self._extend_path(batch, sim, np.arange(len(batch)))
        self.latest = tuple(
            batch.take(np.arange(self.last_start - start, len(batch))[-_LOG_LINES:])
        )
        if changed.size and self.first_change is None:
            self.first_change = start + int(changed[0]) + 1
        self.changes = (*self.changes, *(start + changed[-2:] + 1).tolist())[-2:]

    def _extend_log(self, batch: Batch, changed: np.ndarray) -> None:
        """Of the updates that changed nothing, only the very last one is kept."""
        kept = (e for e in self.log if isinstance(e, Note) or e.old != e.new)
        rows = np.union1d(changed[-_LOG_LINES:], [len(batch) - 1])
        self.log = (*kept, *batch.take(rows))[-_LOG_LINES:]

    def _describe(self, sim: Simulation) -> None:
        model, dynamics = sim.simulator.model, sim.simulator.dynamics
        chosen = model.learning_rule, dynamics.units, dynamics.scheduler, dynamics.plasticity
        parts = filter(None, [*chosen, *dynamics.input])
        words = [*map(named, parts), counted(len(model.patterns or ()), "pattern")]
        new = (word for word in words if word not in self.ran_with)
        self.settings = (*self.ran_with, *new, *self._damage)[:_MARKS]

    def _extend_path(self, batch: Batch, sim: Simulation, ends: np.ndarray) -> None:
        """Keep the first state of each stride, found by undoing the batch back to those `ends`."""
        most = min(max(_PATH_VALUES // sim.size, 8), 128)
        while sim.step > most * self._stride:
            self._stride *= 2
            firsts = np.unique([past.step // self._stride for past in self.path], True)[1]
            self.path = tuple(self.path[k] for k in firsts)
        last = self.path[-1].step // self._stride
        if sim.step // self._stride == last:
            return
        start, state, stop, found = sim.step - len(batch), sim.state.copy(), len(batch), []
        opening = np.diff((start + ends + 1) // self._stride, prepend=last) > 0
        for end in ends[opening][::-1].tolist():
            state[batch.unit[end + 1 : stop][::-1]] = batch.old[end + 1 : stop][::-1]
            found.append(Waypoint(start + end + 1, state.astype(np.float32), batch.energy[end]))
            stop = end + 1
        self.path = (*self.path, *reversed(found))

    def note(self, sim: Simulation, text: str) -> None:
        note = Note(sim.time, text)
        if self.log[-1:] != (note,):
            self.log = (*self.log, note)[-_LOG_LINES:]
            self.marks = (*self.marks, sim.time)[-_MARKS:]
