"""Moving through a trial: by updates, by changes and by sweeps, in both directions."""

from __future__ import annotations

from collections.abc import Iterator

from hopfield_sim.session.history import History
from hopfield_sim.session.recorder import Recorder
from hopfield_sim.simulation.simulation import Simulation

_LONGEST_LEAP = 2**14  # updates


class Moving:
    sim: Simulation
    recorder: Recorder
    history: History

    @property
    def step(self) -> int:
        return self.sim.step

    @property
    def stopped(self) -> bool:
        return bool(self.sim.stopped)

    @property
    def cycling(self) -> bool:
        return self.recorder.cycle is not None

    def forward(self, updates: float) -> None:
        self.history.forward(updates)
        self.history.keep()

    def back(self) -> None:
        self.history.back_to(self.recorder.last_start)

    def forward_sweep(self) -> None:
        self.forward(self.sim.size - self.sim.step % self.sim.size)

    def back_sweep(self) -> None:
        size, last_start = self.sim.size, self.recorder.last_start
        self.history.back_to(min(last_start, (self.sim.step - 1) // size * size))

    def forward_change(self) -> Iterator[None]:
        """Go to just after the next change. It may be far off, so this yields as it looks."""
        sim, history, leap = self.sim, self.history, 1
        pin = history.next_pin
        sim.run_on()
        while not sim.stopped:
            self.recorder.first_change = None
            history.forward(max(1, min(leap, pin - 1 - sim.step)))
            if sim.step >= pin:
                return
            if (found := self.recorder.first_change) is not None:
                if found < sim.step:
                    history.back_to(found)
                return
            history.keep()
            # A plugin must not see what is then undone.
            if not (sim.simulator.registry.listeners or sim.schedule.together):
                leap = min(2 * leap, _LONGEST_LEAP)
            yield

    def back_change(self) -> None:
        earlier = [step for step in self.recorder.changes if step < self.sim.step]
        self.history.back_to(max(earlier, default=0))
