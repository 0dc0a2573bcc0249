"""Monitors of the energy, the overlap and the stability of the patterns."""

from __future__ import annotations

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

import hopfield_sim as hs


class Extremes(NamedTuple):
    lowest: np.ndarray
    highest: np.ndarray


def widen(memory: Extremes, now: hs.Now, change: hs.Change) -> None:
    if now.step == 0:  # The run starts after any damage at time 0.
        memory.lowest[0] = memory.highest[0] = now.energy
    memory.lowest[0] = min(memory.lowest[0], now.energy)
    memory.highest[0] = max(memory.highest[0], now.energy)


def report_extremes(memory: Extremes, endings: hs.Endings) -> list[dict[str, float]]:
    return [{"lowest": low, "highest": high} for low, high in np.hstack(memory).tolist()]


class Energy(hs.Monitor):
    """Reports the `lowest` and the `highest` energy of the run."""

    type = "energy"

    def probe(self, simulator: hs.Simulator) -> hs.Probe:
        return hs.Probe(Extremes(np.zeros(1), np.zeros(1)), report_extremes, changed=widen)


class Average(NamedTuple):
    after: float
    first: np.ndarray  # the step from which it averages, or −1 until then
    sums: np.ndarray  # of the state, up to that step
    mean: np.ndarray


def start_averaging(memory: Average, now: hs.Now, due: float) -> float:
    if due < memory.after:
        return memory.after
    memory.first[0] = now.step
    for unit in range(now.state.size):
        memory.sums[unit] = hs.state_sum(now, unit)
    return math.inf


def average(memory: Average, now: hs.Now) -> None:
    steps = now.step - memory.first[0] if memory.first[0] >= 0 else 0
    for unit in range(now.state.size):
        total = hs.state_sum(now, unit) - memory.sums[unit]
        memory.mean[unit] = total / steps if steps else now.state[unit]


class PatternMonitor(hs.Monitor):
    def check(self, outline: hs.Outline) -> None:
        if outline.patterns is None:
            raise hs.InputError(f"the monitor '{self.type}' needs `patterns`")


class Overlap(PatternMonitor):
    """Reports the `mean` overlap of all updates with the target, or else the nearest `pattern`."""

    type = "overlap"
    signed = ("mean",)
    after: float = Field(0, ge=0, description="The time from which it averages.")

    def probe(self, simulator: hs.Simulator) -> hs.Probe:
        judge, scale = simulator.judge, simulator.unit_rule.scale

        def report(memory: Average, endings: hs.Endings) -> list[dict[str, Any]]:
            means, against = scale.to_signed(memory.mean), endings.targets
            if scale.off == 0:  # A dead unit would pass for one that is off.
                means = np.where(np.isnan(endings.signed), 0, means)
            known = (memory.first[:, 0] >= 0) | endings.at_rest
            if (against < 0).any():
                against = np.where((against < 0) & known, judge.nearest(endings.signed), against)
            overlaps = judge.overlaps(means)[np.arange(len(means)), against]
            rows = zip(simulator.names_of(against), overlaps.tolist(), known, strict=True)
            return [{"pattern": name, "mean": mean if it else None} for name, mean, it in rows]

        memory = Average(float(self.after), np.full(1, -1), *np.zeros((2, simulator.size)))
        return hs.Probe(memory, report, tick=start_averaging, end=average)

    def due(self) -> float:
        return self.after


class Stability(PatternMonitor):
    """Reports the patterns that are `stable` at the end: their `count`, `share`, and if `all`."""

    type = "stability"
    reads_weights = True

    def probe(self, simulator: hs.Simulator) -> hs.Probe:
        stable_patterns = cache(simulator.stable_patterns)

        def report(memory: tuple[()], endings: hs.Endings) -> list[dict[str, Any]]:
            stable = stable_patterns()
            share = len(stable) / len(simulator.patterns or ())
            found = {"count": len(stable), "share": share, "all": share == 1}
            return [{"stable": list(stable), **found} for _ in endings.states]

        return hs.Probe((), report)
