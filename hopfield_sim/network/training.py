"""From components to a trained network. Network k of a seed is always the same."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field

from hopfield_sim.components.base import Settings
from hopfield_sim.components.options import Share
from hopfield_sim.errors import calling_plugin
from hopfield_sim.kernel.random import Purpose, generator
from hopfield_sim.limits import require_memory
from hopfield_sim.network.learning import LearningRule, Lesson, PatternSource, TrainingStep
from hopfield_sim.network.outline import shape_of
from hopfield_sim.network.patterns import Patterns
from hopfield_sim.network.weights import Weights

Watch = Callable[[Lesson, TrainingStep, Callable[[], np.ndarray] | None], None]
"""It is shown all that a rule reports."""

_UNSEEN_UNITS = 20_000  # enough to measure the loss for each unit to a few percent


class Examples(Settings):
    """Learn from noisy copies of the patterns. Trials are still judged against the clean ones."""

    copies: int = Field(ge=1, le=10**6, description="How many of each pattern.")
    flip: Share = Field(description="The chance that a unit of a copy is flipped.")

    def of(self, patterns: Patterns, copies: int, rng: np.random.Generator) -> Patterns:
        require_memory(12 * copies * patterns.compact.size, "the noisy examples", power=1)
        clean = np.tile(patterns.compact, (copies, 1))
        flipped = rng.random(clean.shape) < self.flip
        return patterns.like(np.where(flipped, patterns.scale.opposite(clean), clean))


@dataclass(frozen=True)
class Model:
    """A trained network."""

    weights: Weights
    patterns: Patterns | None = None
    learning_rule: LearningRule | None = None
    training: dict[str, Any] = field(default_factory=dict)
    """What the rule reported of its result."""
    history: Sequence[TrainingStep] = ()
    examples: Examples | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return shape_of(self.weights.size, self.patterns, self.learning_rule)


def load_patterns(source: PatternSource, seed: int, network: int) -> Patterns:
    with calling_plugin("patterns"):
        patterns = source.load(generator(seed, network, Purpose.PATTERNS))
        kept = source.kept(patterns.names, patterns.labels)
        return patterns if kept is None else patterns.take(kept)


def train(
    rule: LearningRule,
    patterns: Patterns | None,
    seed: int,
    network: int = 0,
    examples: Examples | None = None,
    on_step: Callable[..., object] | None = None,
    watch: Watch | None = None,
) -> Model:
    """`on_step(step=…)` is told of each iteration."""
    rule.network_size(patterns)
    noisy = unseen = None
    if examples and patterns:
        rng = generator(seed, network, Purpose.EXAMPLES)
        noisy = examples.of(patterns, examples.copies, rng)
        unseen = examples.of(patterns, -(-_UNSEEN_UNITS // patterns.compact.size), rng)
    history: list[TrainingStep] = []

    def report(step: TrainingStep, weights: Callable[[], np.ndarray] | None = None) -> None:
        history.append(step)
        if watch:
            watch(lesson, step, weights)
        if on_step:
            with calling_plugin():
                on_step(step=step)

    lesson = Lesson(generator(seed, network, Purpose.WEIGHTS), patterns, noisy, unseen, report)
    with calling_plugin("weights"):
        weights = rule.learn(lesson)
    last = {k: v for k, v in history[-1]._asdict().items() if k != "iteration"} if history else {}
    counted = {"iterations": history[-1].iteration} if history else {}
    return Model(weights, patterns, rule, counted | last | lesson.findings, history, examples)
