"""Taking the parts through their stages. It is compiled apart from the loop, and only if needed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from hopfield_sim.jit.routine import RAISED, invoke
from hopfield_sim.kernel.layout import (
    AT_REST,
    BAD_ENERGY,
    BAD_PLAN,
    BAD_STAGE,
    BEGIN,
    CHANGED,
    PROBES,
    SLACK,
    TICK,
)


class Stages(NamedTuple):
    routines: np.ndarray  # by slot and stage; 0 where a part has none
    energy: int
    clock: np.ndarray
    due: np.ndarray
    samples: np.ndarray
    visited: np.ndarray


def run_stage(stages: Stages, stage: int, first: float, stop: float, count: float) -> bool:
    """One stage of each part in the slots from `first` up to `stop`: for a tick, as often as it is
    due. `count` is that of a `Change`. Gives whether all those that were asked are at rest."""
    clock, size, changed = stages.clock[0], stages.visited.size, False
    for slot in range(PROBES if stage == TICK else 0):
        changed |= stages.due[slot] * size - SLACK <= clock.ticks
    resting = True
    for again in range(1 + changed):  # Probes are told of a tick that may have changed the run.
        resting = each_part(stages, CHANGED if again else stage, first, stop, count)
    if changed and clock.halt < BAD_PLAN:
        clock.energy = invoke(stages.energy, 0, 0.0, 0.0, 0.0)
    return resting


def each_part(stages: Stages, stage: int, first: float, stop: float, count: float) -> bool:
    clock, size, resting = stages.clock[0], stages.visited.size, True
    if stage == TICK:
        clock.next_tick = np.inf
    for slot in range(int(first), int(min(stop, len(stages.due)))):
        routine = stages.routines[slot, stage]
        if stage == BEGIN:
            stages.due[slot] = clock.ticks / size if stages.routines[slot, TICK] else np.inf
        while routine and clock.halt < BAD_PLAN:
            extra = stages.due[slot] if stage == TICK else count
            if stage == TICK and extra * size - SLACK > clock.ticks:
                break
            energy = clock.energy if count else invoke(stages.energy, 0, 0.0, 0.0, 0.0)
            answer = invoke(routine, clock.step, clock.ticks / size, energy, extra)
            if RAISED in (energy, answer) or (stage == TICK and not answer > extra):
                clock.halt = BAD_ENERGY if energy == RAISED else BAD_STAGE
                clock.bad_unit, clock.bad_stage, clock.bad_old = slot, stage, extra
            resting &= stage != AT_REST or answer != 0
            if stage == CHANGED:
                stages.samples[slot] = answer
            if stage != TICK:
                break
            stages.due[slot] = answer
            for unit in range(size if slot < PROBES else 0):  # It may change what they would do.
                stages.visited[unit] = 0
        clock.next_tick = min(clock.next_tick, stages.due[slot] * size - SLACK)
    return resting
