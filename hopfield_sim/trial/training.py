"""From components to a trained network. Network k of a seed is always the same."""

from __future__ import annotations

from hopfield_sim.components.kinds import LearningRule, Lesson, PatternSource
from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.kernel.random import Purpose, generator
from hopfield_sim.patterns import Patterns
from hopfield_sim.trial.dynamics import Model


def load_patterns(source: PatternSource, seed: int, network: int) -> Patterns:
    with calling_plugin("patterns"):
        patterns = source.load(generator(seed, network, Purpose.PATTERNS))
    with calling_plugin("patterns", "select"):
        return patterns.select(source.select) if source.select else patterns


def network_size(rule: LearningRule, patterns: Patterns | None) -> int:
    with calling_plugin("weights"):
        own = rule.own_size()
    if patterns is None:
        if own is None:
            raise InputError(f"there are no `patterns` for the rule '{rule.type}' to store")
        return own
    if own not in (None, patterns.size):
        raise InputError(f"these have {own} units, and the patterns {patterns.size}", "weights")
    return patterns.size


def train(rule: LearningRule, patterns: Patterns | None, seed: int, network: int) -> Model:
    network_size(rule, patterns)
    lesson = Lesson(patterns, generator(seed, network, Purpose.WEIGHTS))
    with calling_plugin("weights"):
        return Model(rule.learn(lesson), patterns, rule)
