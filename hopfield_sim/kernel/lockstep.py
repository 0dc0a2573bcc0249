"""Trials whose units all update together, side by side: their fields are one matrix product.

Only the source of the fields differs from the loop. The unit rule, what becomes of its value and
the tests for rest are the same functions. No events are written, so nobody may be listening.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.jit.routine import Options, Routine, aligned, constant, fixing, rebind
from hopfield_sim.kernel.calls import ask_rule
from hopfield_sim.kernel.contracts import Schedule, UnitRule, every_unit
from hopfield_sim.kernel.engine import Limits
from hopfield_sim.kernel.fields import Fields, Terms, pair_energy, total_of
from hopfield_sim.kernel.layout import FIXED_POINT, LIMIT, RUNNING, Core, Response, Trail
from hopfield_sim.kernel.parts import UnitsPart
from hopfield_sim.kernel.response import approach, is_allowed, move_ramps
from hopfield_sim.kernel.rest import close_window, is_still

_NO_ENERGIES = constant(np.empty(0))
_VECTORISED = Options(reorder_sums=True, fuse_products=True)

FieldsOf = Callable[[np.ndarray, np.ndarray | None], Fields]
"""Of some states, and which of their units are unknown if any are."""


def block_rows(size: int) -> int:
    """Trials in a block: enough for BLAS, and few enough for the cache and for memory."""
    return min(max(256, 2**17 // size), 2**21 // size)


def can_share_products(rule: UnitRule, schedule: Schedule, size: int) -> bool:
    staged = any(part.begin or part.tick or part.at_rest for part in (rule, schedule))
    endless = not (schedule.finite or schedule.then)
    joint = schedule.together and schedule.plan is every_unit and endless
    return joint and block_rows(size) > 1 and not (staged or rule.stochastic)


class Pace(NamedTuple):
    """What all the trials share."""

    rule: int
    response: Response
    wait: float  # ticks for each update
    limit: int
    calm_from: float
    clamp: bool


class Room(NamedTuple):
    """The first three follow the states as those close up. The trails stay with their trials."""

    states: np.ndarray  # twice over: each step reads the one, and writes the other
    trials: np.ndarray
    quiet: np.ndarray  # whether the last step moved no unit by more than the tolerance
    trails: Trail


class Work(NamedTuple):
    """A row for each trial."""

    gaps: np.ndarray  # the unknown units of the cue; one row for all if there are none
    results: np.ndarray
    clocks: np.ndarray


class Lockstep:
    def __init__(
        self,
        rule: UnitRule,
        schedule: Schedule,
        limits: Limits,
        shape: tuple[int, int],
        state_type: Any,
    ) -> None:
        """It runs up to `shape` (trials, units) at once."""
        rows, size = shape
        self.rows = rows
        self._units = units = UnitsPart(rule, Core.blank(size), fused=rule.continuous)
        response = fixing(units.response(schedule, limits.tolerance), "continuous")
        response = fixing(response, "rate") if schedule.rate == 1 else response
        limit, calm_from = limits.last_step(size, schedule.pace), rule.steady_from * size
        wait, clamp = float(schedule.pace), limits.clamp
        self._pace = fixing(
            Pace(units.update.address, response, wait, limit, calm_from, clamp), "clamp"
        )
        states = aligned((2, *shape), np.promote_types(state_type, np.float32))
        trails = Trail.blank(size, schedule.repeats, (rows,), state_type)
        self._room = Room(states, np.empty(rows, np.int64), np.empty(rows, bool), trails)
        self._step: Routine | None = None

    def run(
        self, fields_of: FieldsOf, cues: np.ndarray, results: np.ndarray, clocks: np.ndarray
    ) -> bool:
        """Fills `results` and blank `clocks`. Gives False if a unit's value was not allowed."""
        (count, size), room = cues.shape, self._room
        states = room.states[0, :count]
        states[:], room.trials[:count], room.quiet[:] = cues, np.arange(count), False
        unknown = np.isnan(states) if cues.dtype.kind == "f" else None
        if unknown is not None and unknown.any():
            states[unknown] = 0
        else:
            unknown = None
        work = Work(np.zeros((1, size), bool) if unknown is None else unknown, results, clocks)
        fields, side = fields_of(states, unknown), 0
        step = self._bound(*_parts(fields), fields.terms, work)
        while (count := int(step(count, 0, 0, side))) > 0:
            side = 1 - side
            step.rebind(*_parts(fields_of(room.states[side, :count], None)))
        return not count

    def _bound(self, *given: Any) -> Routine:
        if self._step is None or not rebind([self._step], *given):
            rest, inlined = (self._room, self._pace, int, int), {"ask_rule": self._units.update}
            self._step = Routine(take_step, *given, *rest, inlined=inlined, options=_VECTORISED)
        return self._step


def _parts(fields: Fields) -> tuple[np.ndarray, np.ndarray]:
    given = fields.given_energies
    return constant(fields.sums), _NO_ENERGIES if given is None else constant(given)


def take_step(
    sums: np.ndarray,
    energies: np.ndarray,
    terms: Terms,
    work: Work,
    room: Room,
    pace: Pace,
    count: int,
    side: int,
) -> int:
    """One step of the first `count` states on that side. Those that go on are written on the
    other, and their number is returned. A trial ends only once `sums` are of its final state."""
    size, response, leader = sums.shape[1], pace.response, work.clocks[room.trials[0]]
    first, at_limit = leader.step == 0, leader.step + size > pace.limit
    ticks = leader.ticks if at_limit else leader.ticks + size * pace.wait
    move_ramps(response, ticks)
    going = 0
    for row in range(count):
        trial = room.trials[row]
        clock, old, new = work.clocks[trial], room.states[side, row], room.states[1 - side, going]
        gaps = work.gaps[min(trial, len(work.gaps) - 1)]
        moved, flips, pairs = respond(pace, sums[row], terms, old, new, gaps, first)
        if flips < 0:
            return -1
        clock.energy = energies[row] if energies.size else pair_energy(terms, pairs)
        clock.start_energy = clock.energy if first else clock.start_energy
        if clock.halt == RUNNING and room.quiet[row] and is_still(response, moved):
            clock.halt = FIXED_POINT
        elif clock.halt == RUNNING and at_limit:
            clock.halt, clock.moving = LIMIT, not is_still(response, moved)
        elif clock.halt == RUNNING:
            calm = clock.ticks >= pace.calm_from
            clock.step, clock.plans, clock.ticks = clock.step + size, clock.plans + 1, ticks
            clock.moved, clock.flips = moved, clock.flips + flips
            trails = room.trails
            trail = Trail(trails.states[trial], trails.steps[trial], trails.plans[trial])
            quiet = close_window(clock, new, trail, response, calm)
            if quiet and moved == 0:
                clock.halt = FIXED_POINT
            # An unknown unit may become a known 0, which changes the energy and nothing else.
            if flips or clock.halt == RUNNING or (first and len(work.gaps) == len(work.clocks)):
                room.trials[going], room.quiet[going] = trial, quiet
                going += 1
                continue
        for unit in range(size):
            work.results[trial, unit] = old[unit]
    return going


def respond(
    pace: Pace,
    sums: np.ndarray,
    terms: Terms,
    old: np.ndarray,
    new: np.ndarray,
    gaps: np.ndarray,
    first: bool,
) -> tuple[float, int, float]:
    """Gives the largest move; the number of changes, or −1 if a value is not allowed; and
    s·(field + bias) over the scale.

    It has no branches, so that it fills vector lanes. For the same reason the moves are compared
    by their bits, which for positive floats are in the same order.
    """
    largest: Any = 0
    flips, pairs, allowed = 0, 0.0, True
    for unit in range(old.size):
        value, total = np.float64(old[unit]), total_of(sums, old, terms, unit)
        pairs += value * (total + terms.bias[unit])
        answer = ask_rule(pace.rule, unit, terms.scale * total, value, 0.5)
        allowed &= is_allowed(pace.response, answer)
        answer = value if (pace.clamp != 0) & (not gaps[unit]) else answer
        largest = max(largest, np.float64(abs(answer - value)).view(np.int64))
        answer = approach(pace.response, value, answer, first & gaps[unit])
        new[unit], flips = answer, flips + (answer != value)
    return np.int64(largest).view(np.float64), flips if allowed and pairs == pairs else -1, pairs
