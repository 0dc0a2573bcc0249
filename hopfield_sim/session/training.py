"""Training that can be played and rewound. The rule runs ahead, and what it reports is kept."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hopfield_sim.components.registry import Registry
from hopfield_sim.errors import InputError
from hopfield_sim.network.inspection import stride_for
from hopfield_sim.network.learning import LearningRule, Lesson, TrainingStep
from hopfield_sim.network.sparse import SparseWeights
from hopfield_sim.network.training import Model, Watch
from hopfield_sim.views.frame import Iterate, TrainingFrame

_EVERY_ITERATE = 500  # iterations; after so many, the weights are kept ever more rarely
_UNITS, _PATTERNS = 64, 12  # of which an iterate is kept
_SWEEP = 10  # iterations


class Cancelled(InputError):
    pass


@dataclass
class _Recording:
    rule: LearningRule
    lesson: Lesson
    steps: list[TrainingStep] = field(default_factory=list)
    iterates: list[Iterate] = field(default_factory=list)
    findings: dict[str, Any] | None = None


class Training:
    """One thread may `record` while another moves through what has been recorded."""

    cycling = False

    def __init__(self, registry: Registry) -> None:
        self.registry, self.busy = registry, False
        self._recording: _Recording | None = None
        self._cancelled = False
        self._wanted: float = 0  # It stays when the rule changes, so that two can be compared.

    def record(self, rule: LearningRule, teach: Callable[[Watch], Model]) -> Model:
        """If training fails or is cancelled, the recording before it stays."""
        before, recording = self._recording, None
        self.busy, self._cancelled = rule.iterative, False

        def watch(lesson: Lesson, step: TrainingStep, weights: Any) -> None:
            nonlocal recording
            if self._cancelled:
                raise Cancelled("Training was cancelled.")
            recording = recording or _Recording(rule, lesson)
            if weights and len(recording.steps) % (1 + len(recording.steps) // _EVERY_ITERATE) == 0:
                recording.iterates.append(_iterate(lesson, len(recording.steps), weights()))
            recording.steps.append(step)
            self._recording = recording

        try:
            model = teach(watch)
        except BaseException:
            self._recording = before
            raise
        else:
            if recording:
                recording.findings = model.training
            self._recording = recording
        finally:
            self.busy = False
        return model

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def steps(self) -> list[TrainingStep]:
        return self._recording.steps if self._recording else []

    @property
    def step(self) -> int:
        return int(min(self._wanted, max(len(self.steps) - 1, 0)))

    @property
    def stopped(self) -> bool:
        return not self.busy and self._wanted >= len(self.steps) - 1

    def frame(self) -> TrainingFrame | None:
        if (recording := self._recording) is None:
            return None
        findings, steps = recording.findings, recording.steps[:]
        iteration = int(min(self._wanted, len(steps) - 1))
        given = recording.rule, recording.lesson, self.registry
        return TrainingFrame(*given, steps, iteration, recording.iterates[:], findings)

    def forward(self, iterations: float) -> None:
        last = len(self.steps) - 1
        if self.busy and self.step >= last:
            time.sleep(0.005)  # Leave the processor to the rule.
        self._wanted = min(self.step + iterations, max(last, 0))
        if self.stopped:
            self._wanted = math.inf

    def back(self) -> None:
        self._wanted = max(self.step - 1, 0)

    def forward_sweep(self) -> None:
        self.forward(_SWEEP - self.step % _SWEEP)

    def back_sweep(self) -> None:
        self._wanted = max(self.step - 1, 0) // _SWEEP * _SWEEP

    def forward_change(self) -> None:
        """To where the number of stable patterns next changes."""
        self.forward(
            min((k for k in self._changes() if k > self.step), default=math.inf) - self.step
        )

    def back_change(self) -> None:
        self._wanted = max((k for k in self._changes() if k < self.step), default=0)

    def restart(self) -> None:
        self._wanted = 0

    def _changes(self) -> list[int]:
        return (np.flatnonzero(np.diff([step.stable for step in self.steps])) + 1).tolist()


def _iterate(lesson: Lesson, iteration: int, weights: Any) -> Iterate:
    first = (lesson.clean or lesson.patterns).values[:_PATTERNS]
    stable = ((first @ weights.T >= 0) == (first > 0)).all(axis=1)
    stride = stride_for(weights.shape[0], _UNITS)
    shown = (
        SparseWeights.of(weights).overview(stride) if lesson.graph else weights[::stride, ::stride]
    )
    return Iterate(iteration, shown.astype(np.float32), stable)
