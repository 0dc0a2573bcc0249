"""The energy on the way from a cue to the memories nearest to it, one unit after another."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

import hopfield_sim as hs

_BEYOND = 0.1  # of the units, flipped past a memory so that its valley has two sides
_VALUES = 2**22  # in the states of one leg


class Leg(NamedTuple):
    """From the cue to a memory, and a little beyond."""

    name: str
    memory: np.ndarray
    distance: int
    changed: np.ndarray
    energies: np.ndarray
    turned: np.ndarray
    """The units, in the order in which they change."""
    moves: np.ndarray
    """By how much each of those does."""

    @property
    def lowest(self) -> float:
        """The energy of the memory itself."""
        return float(self.energies[self.changed == self.distance][0])

    def under(self, inputs: np.ndarray, cue: np.ndarray) -> Leg:
        """With −Σ hᵢ sᵢ in its energies."""
        if not inputs.any():
            return self
        gains = np.cumsum(np.r_[inputs @ cue, inputs[self.turned] * self.moves])
        return self._replace(energies=self.energies - gains[self.changed.clip(max=len(gains) - 1)])


class _Cue:
    """A key for the cache: a trial keeps the same array as its cue."""

    def __init__(self, states: np.ndarray) -> None:
        self.states = states

    def __hash__(self) -> int:
        return id(self.states)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Cue) and other.states is self.states


@lru_cache(maxsize=8)
def _leg(simulator: hs.Simulator, cue: _Cue, position: int, negative: bool) -> Leg:
    patterns, scale, start = simulator.outline.stored, simulator.outline.scale, cue.states[0]
    memory = simulator.unit_rule.scale.from_signed(patterns.compact[position]).astype(float)
    memory = scale.opposite(memory) if negative else memory
    order = np.random.default_rng(0).permutation(start.size)
    differing, beyond = order[start[order] != memory[order]], round(_BEYOND * start.size) + 1
    distance, samples = len(differing), min(max(_VALUES // start.size, 3), 40)
    changed = np.unique(
        np.r_[
            np.linspace(0, distance, samples), distance + np.linspace(0, beyond, samples // 3 + 1)
        ]
        .round()
        .astype(int)
    )
    past = order[np.argsort(start[order] != memory[order], kind="stable")]
    states = np.tile(start, (len(changed), 1)).astype(float)
    for state, count in zip(states, changed, strict=True):
        state[differing[:count]] = memory[differing[:count]]
        flipped = past[: max(count - distance, 0)]
        state[flipped] = scale.opposite(memory[flipped])
    energies = simulator.weights.energies(states)
    name = "−" * negative + patterns.names[position][:20]
    past = past[:beyond]
    moves = np.r_[
        (memory - np.nan_to_num(start))[differing], (scale.opposite(memory) - memory)[past]
    ]
    return Leg(name, memory, distance, changed, energies, np.r_[differing, past], moves)


@lru_cache(maxsize=2)
def _overlaps(simulator: hs.Simulator, cue: _Cue) -> np.ndarray:
    signed = simulator.unit_rule.scale.to_signed(cue.states[:1])
    return np.asarray(simulator.judge.overlaps(np.nan_to_num(signed))[0])


def legs_of(frame: hs.Frame) -> list[Leg]:
    """To the memory that is nearest now, and to the next nearest to the cue, if there is one."""
    simulator, cue = frame.simulator, _Cue(frame.cue.states)
    of_cue, grey = _overlaps(simulator, cue), simulator.outline.stored.grey
    first = int((frame.overlaps if grey else np.abs(frame.overlaps)).argmax())
    legs = [_leg(simulator, cue, first, bool(frame.overlaps[first] < 0 and not grey))]
    ranked = np.argsort(-(of_cue if grey else np.abs(of_cue)), kind="stable")[:2].tolist()
    for second in [position for position in ranked if position != first][:1]:
        legs.append(_leg(simulator, cue, second, bool(of_cue[second] < 0 and not grey)))
    return [leg.under(frame.input, np.nan_to_num(cue.states[0])) for leg in legs]


def drawn(frame: hs.Frame) -> tuple[hs.charts.Chart, str]:
    legs, cue = legs_of(frame), np.nan_to_num(frame.cue.states[0])
    marks: list[Any] = []
    for side, leg in zip((1, -1), legs, strict=False):
        marks.append(hs.charts.Line(side * leg.changed, leg.energies, "the slice", 0))
    # A unit that has gone part of its way counts as that part of a change.
    each = np.abs(legs[0].memory - cue).sum() / (legs[0].distance or 1)
    each = each or np.ptp(frame.simulator.outline.scale)
    states, origin = [*(past.state for past in frame.path), frame.state], cue.astype(np.float32)
    xs = np.array([np.abs(state - origin).sum() for state in states]) / each
    ys = [*(waypoint.energy for waypoint in frame.path), frame.energy]
    places = [0, *(side * leg.distance for side, leg in zip((1, -1), legs, strict=False))]
    energies = [legs[0].energies[0], *(leg.lowest for leg in legs)]
    names = ["cue", *(f"{leg.name}: {hs.number(leg.lowest)}" for leg in legs)]
    marks += [
        hs.charts.Line(xs, ys, "this run", 1, "dashed"),
        hs.charts.Points(places, energies),
        hs.charts.Points(xs[-1:], ys[-1:], "now", "ink"),
        hs.charts.Labels(places[::-1], energies[::-1], names[::-1]),
    ]
    every = np.concatenate([ys, *(leg.energies for leg in legs)])
    y = hs.charts.Axis("energy", (every.min() - 0.12 * np.ptp(every), every.max()))
    x = hs.charts.Axis("units changed from the cue", whole=True)
    words = f"Only a slice: one way from the cue to each memory, in {cue.size:,} dimensions."
    if (frame.state != legs[0].memory)[frame.frozen].any():
        words += " Frozen units cannot follow it."
    return hs.charts.Chart(marks, x, y), words
