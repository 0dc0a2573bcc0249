"""Damage that is done inside a block of trials, between the cue and the first update."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.jit.routine import RAISED, Options, Routine, invoke, workspace
from hopfield_sim.kernel.contracts import Edit, Subject
from hopfield_sim.kernel.layout import BAD_EDIT, DAMAGE, Core
from hopfield_sim.kernel.parts import StorePart
from hopfield_sim.kernel.random import bits

NO_WEIGHTS = np.empty((0, 0))


def bound(edit: Edit, subject: Subject, arguments: Sequence[Any]) -> Routine:
    """`arguments` is a copy of the edit's own, which it may write."""
    subject = subject if edit.weights else subject._replace(weights=NO_WEIGHTS)
    options = Options(check_bounds=not edit.weights, may_give_nan=True)
    return Routine(edit.function, subject, *arguments, options=options)


def apply_edit(edit: Edit, subject: Subject) -> None:
    bound(edit, subject, workspace(edit.arguments)[0])()


class Editor:
    """Its routine does all the edits, each with the key that a `Simulation` would give it.

    Edits of weights need a store with values of its own: `columns` over a `scale`, and `loops`.
    """

    def __init__(self, edits: Sequence[Edit], core: Core, store: StorePart) -> None:
        key, weights, scale, loops = np.zeros(1, np.uint64), NO_WEIGHTS, 1.0, np.empty(0, int)
        if any(edit.weights for edit in edits):
            weights, scale, loops = store.memory.columns, store.memory.scale, store.memory.loops
        subject = Subject(weights, core.state, core.unknown, core.frozen, key)
        arguments, buffer = workspace(tuple(edit.arguments for edit in edits))
        self.edits = [bound(edit, subject, own) for edit, own in zip(edits, arguments, strict=True)]
        addresses = np.array([edit.address for edit in self.edits], np.int64)
        work = _Edits(addresses, key, core.clock, buffer, buffer.copy())
        self.routine = Routine(_edit, work, weights.reshape(-1), scale, loops, store.diagonal)


class _Edits(NamedTuple):
    routines: np.ndarray
    key: np.ndarray
    clock: np.ndarray
    arguments: np.ndarray
    fresh: np.ndarray  # the arguments as each trial gets them


def _edit(
    edits: _Edits, weights: np.ndarray, scale: float, loops: np.ndarray, diagonal: np.ndarray
) -> None:
    clock = edits.clock[0]
    for k in range(edits.fresh.size):
        edits.arguments[k] = edits.fresh[k]
    for k in range(edits.routines.size):
        edits.key[0] = bits(bits(bits(clock.key, DAMAGE), k), 0)
        if invoke(edits.routines[k], 0, 0.0, 0.0, 0.0) == RAISED:
            clock.halt, clock.bad_unit = BAD_EDIT, k
            return
    for unit in range(loops.size):
        diagonal[unit] = scale * weights[loops[unit]] if loops[unit] >= 0 else 0.0
