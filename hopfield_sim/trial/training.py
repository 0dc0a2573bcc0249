"""From components to a trained network. Network k of a seed is always the same."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from hopfield_sim.components.kinds import PatternSource
from hopfield_sim.components.learning import LearningRule, Lesson, TrainingStep
from hopfield_sim.components.registry import hook_manager
from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.kernel.random import Purpose, generator
from hopfield_sim.patterns import Patterns
from hopfield_sim.trial.dynamics import Model
from hopfield_sim.trial.examples import Examples

_UNSEEN_UNITS = 20_000  # enough to measure the loss for each unit to a few percent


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
    if patterns.grey and not rule.takes_grey:
        raise InputError(f"the rule '{rule.type}' stores on and off, not shades of grey", "weights")
    return patterns.size


def train(
    rule: LearningRule,
    patterns: Patterns | None,
    seed: int,
    network: int,
    examples: Examples | None = None,
    listeners: Iterable[object] = (),
) -> Model:
    """`listeners` are plugins, which may implement `on_training_step`."""
    network_size(rule, patterns)
    noisy = unseen = None
    if examples and patterns:
        rng = generator(seed, network, Purpose.EXAMPLES)
        noisy = examples.of(patterns, examples.copies, rng)
        unseen = examples.of(patterns, -(-_UNSEEN_UNITS // patterns.compact.size), rng)
    history: list[TrainingStep] = []
    rng = generator(seed, network, Purpose.WEIGHTS)
    lesson = Lesson(rng, patterns, noisy, unseen, _reporter(history, listeners))
    with calling_plugin("weights"):
        weights = rule.learn(lesson)
    last = {k: v for k, v in history[-1]._asdict().items() if k != "iteration"} if history else {}
    counted = {"iterations": history[-1].iteration} if history else {}
    return Model(weights, patterns, rule, counted | last | lesson.findings, history, examples)


def _reporter(
    history: list[TrainingStep], plugins: Iterable[object]
) -> Callable[[TrainingStep], None]:
    listeners = list(plugins)
    hook = getattr(hook_manager(listeners).hook, "on_training_step", None) if listeners else None

    def report(step: TrainingStep) -> None:
        history.append(step)
        if hook:
            with calling_plugin():
                hook(step=step)

    return report
