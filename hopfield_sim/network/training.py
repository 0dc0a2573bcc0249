"""From components to a trained network. Network k of a seed is always the same."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field

from hopfield_sim.components.base import Settings
from hopfield_sim.components.options import Share
from hopfield_sim.errors import InputError, PluginError, calling_plugin
from hopfield_sim.kernel.random import Purpose, derive, generator
from hopfield_sim.limits import require_memory
from hopfield_sim.network.graph import Graph
from hopfield_sim.network.learning import (
    Connectivity,
    LearningRule,
    Lesson,
    PatternSource,
    TrainingStep,
)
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


def check_connectivity(
    connectivity: Connectivity, rule: LearningRule, patterns: Patterns | None
) -> tuple[int, ...]:
    """Gives the shape of the units that it is to join."""
    with calling_plugin("weights"):
        rule.check_graph()
    shape = shape_of(rule.network_size(patterns), patterns, rule)
    with calling_plugin("connectivity"):
        connectivity.check_shape(shape)
    return shape


def _graph_for(
    given: Connectivity | Graph, rule: LearningRule, patterns: Patterns | None, key: int
) -> Graph:
    if isinstance(given, Graph):
        with calling_plugin("weights"):
            rule.check_graph()
        graph = given
    else:
        shape = check_connectivity(given, rule, patterns)
        with calling_plugin("connectivity"):
            graph = given.graph(shape, generator(key))
        if graph.loops.max() >= 0:
            raise PluginError(f"the connectivity '{given.type}' joins a unit to itself")
    if graph.size != (size := rule.network_size(patterns)):
        raise InputError(f"it has {graph.size:,} units, and the patterns {size:,}", "connectivity")
    return graph


def train(
    rule: LearningRule,
    patterns: Patterns | None,
    seed: int,
    network: int = 0,
    examples: Examples | None = None,
    on_step: Callable[..., object] | None = None,
    watch: Watch | None = None,
    connectivity: Connectivity | Graph | None = None,
) -> Model:
    """`on_step(step=…)` is told of each iteration."""
    rule.network_size(patterns)
    graph = noisy = unseen = None
    if connectivity:
        key = derive(seed, network, Purpose.CONNECTIVITY)
        graph = _graph_for(connectivity, rule, patterns, key)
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

    rng = generator(seed, network, Purpose.WEIGHTS)
    lesson = Lesson(rng, patterns, noisy, unseen, report, graph=graph)
    with calling_plugin("weights"):
        weights = rule.learn(lesson)
    if graph and not weights.graph:
        raise PluginError(f"the rule '{rule.type}' `takes_graph`, but gave weights on none")
    last = {k: v for k, v in history[-1]._asdict().items() if k != "iteration"} if history else {}
    counted = {"iterations": history[-1].iteration} if history else {}
    return Model(weights, patterns, rule, counted | last | lesson.findings, history, examples)
