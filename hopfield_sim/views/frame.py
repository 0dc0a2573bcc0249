"""One moment of a recall or of training, as plain values that another thread can draw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.components.registry import Registry
from hopfield_sim.kernel.events import Event
from hopfield_sim.network.learning import LearningRule, Lesson, TrainingStep
from hopfield_sim.simulation.results import Cues, Trial
from hopfield_sim.simulation.simulator import Simulator

_POINTS = 1024


class Series(NamedTuple):
    """Values against time. Thinning keeps the extremes of each stretch, and the last point."""

    times: np.ndarray = np.empty(0)
    values: np.ndarray = np.empty(0)

    def extended(self, times: np.ndarray, values: np.ndarray) -> Series:
        joined = Series(np.append(self.times, times), np.append(self.values, values))
        return joined if len(joined.times) <= 2 * _POINTS else joined.thinned(_POINTS // 2)

    def thinned(self, stretches: int) -> Series:
        times, values = self
        edges = np.linspace(times[0], times[-1], stretches, endpoint=False)
        starts = np.unique(np.searchsorted(times, edges))
        ends = np.append(starts[1:], len(times)) - 1
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        falling = values[starts] >= values[ends]
        pairs = np.where(falling, [high, low], [low, high]).T
        spans = np.stack([times[starts], times[ends]], axis=1)
        return Series(np.append(spans, times[-1]), np.append(pairs, values[-1]))


class Note(NamedTuple):
    """Something that was done to the run."""

    time: float
    text: str


class Waypoint(NamedTuple):
    """A state that the run has passed through, in the units' own values."""

    step: int
    state: np.ndarray
    energy: float


class Earlier(NamedTuple):
    """The energy of another run from the same cue, named by what was different then."""

    name: str
    energy: Series


@dataclass(frozen=True)
class Frame:
    """A recall, between two updates."""

    simulator: Simulator
    """Its weights are those in force; those of its model are as they were learned."""
    state: np.ndarray
    """In the units' own values."""
    signed: np.ndarray
    """With off as −1 and on as +1. Dead and unknown units are 0."""
    frozen: np.ndarray
    unknown: np.ndarray
    """If such a unit is `frozen` too, it is dead."""
    input: np.ndarray
    """What the inputs add to each field."""
    pushed: bool
    """Whether some of that was set by hand."""
    reference: int | None
    """The position of the target or, without one, of the nearest pattern."""
    wrong: np.ndarray
    """The units that differ from that pattern, as `errors` counts them."""
    overlaps: np.ndarray
    stable: frozenset[str] | None
    cue_names: Sequence[str]
    """Those of the scenario's file, if it has many cues."""
    cue: Cues
    trial: int
    step: int
    time: float
    energy: float
    last_unit: int | None
    path: tuple[Waypoint, ...]
    """From the cue on: every state of a short run, and evenly spaced ones of a long one."""
    series: dict[str, Series]
    marks: tuple[float, ...]
    log: tuple[Event | Note, ...]
    """The latest changes, and the last update."""
    latest: tuple[Event, ...]
    """The updates of the last step, up to 64, unless something else has changed the run since."""
    result: Trial | None
    """Once the run has stopped, or has been found to go round."""
    earlier: Earlier | None


class Iterate(NamedTuple):
    """The network after some iterations of training."""

    iteration: int
    weights: np.ndarray
    """Those among all the units or, in a large network, among evenly spaced ones."""
    stable: np.ndarray
    """Whether each of the first patterns is a fixed point."""


@dataclass(frozen=True)
class TrainingFrame:
    """Training, after `iteration` iterations."""

    rule: LearningRule
    lesson: Lesson
    registry: Registry
    steps: Sequence[TrainingStep]
    """All that have been worked out, the later ones too."""
    iteration: int
    iterates: Sequence[Iterate]
    """Of each early iteration and of ever fewer later ones, if the rule shows its weights."""
    findings: Mapping[str, Any] | None
    """What the rule reported of its result; None while it is still at work."""
