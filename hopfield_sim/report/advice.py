"""Which rule to use, and what to tell a user whose patterns are not stable."""

from __future__ import annotations

import logging
from collections.abc import Collection

from hopfield_sim.components.registry import Registry
from hopfield_sim.components.validation import validate
from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.experiment.point import Point
from hopfield_sim.network.learning import LearningRule
from hopfield_sim.network.outline import Outline
from hopfield_sim.network.patterns import Patterns
from hopfield_sim.network.training import train
from hopfield_sim.simulation.dynamics import Default, Dynamics
from hopfield_sim.simulation.simulator import Simulator

_MOST_WORK = 2 * 10**10  # N·P²: trying the remedy should take a second or two at most


def rule_that_holds(patterns: Patterns, registry: Registry) -> str:
    with calling_plugin():
        rules = reversed(registry.subclasses(LearningRule))
        return next(rule.type for rule in rules if rule.holds(patterns))


def advice(point: Point, unstable: int) -> str:
    patterns, chosen = point.patterns(0), point.scenario.weights
    assert patterns
    text = diagnosis(point.outline(), unstable)
    if point.scenario.plasticity:
        return f"Before plasticity acts, {text}"
    written = (key for key, value in point.document.data.items() if not isinstance(value, Default))
    found = remedy(point, chosen, patterns, point.scenario, fixed=set(written))
    if found is None or found.model.learning_rule is None:
        return text
    offer = f"`weights: {found.model.learning_rule.type}` would hold them all."
    return point.document.worded(f"{text} {offer}")


def diagnosis(outline: Outline, unstable: int) -> str:
    rule, patterns = outline.learning_rule, outline.stored
    assert rule
    if not rule.makes_fixed_points:
        return f"The patterns are not meant to be stable under the rule '{rule.type}'."
    text = f"{unstable:,} of {len(patterns):,} patterns {'is' if unstable == 1 else 'are'} not"
    if outline.unit_rule.levels != (-1, 1):
        return "{} stable under units of {:g} and {:g}.".format(text, *outline.unit_rule.levels)
    if outline.sparse:
        return f"{text} stable: on a graph, what a unit can hold grows with its neighbours."
    cause = rule.why_unstable(patterns)
    return f"{text} stable: {cause}." if cause else f"{text} stable."


def remedy(
    point: Point,
    chosen: LearningRule,
    patterns: Patterns,
    dynamics: Dynamics,
    fixed: Collection[str] = (),
) -> Simulator | None:
    """A network in which another rule holds them all. It has the units and the scheduler that
    the rule suggests, unless those keys are `fixed`."""
    work, registry = patterns.size * len(patterns) ** 2, point.experiment.registry
    if chosen.own_size() or not chosen.makes_fixed_points or work > _MOST_WORK:
        return None
    if point.is_sparse(chosen):  # No rule is sure to hold patterns on a graph.
        return None
    for kind in reversed(registry.subclasses(LearningRule)):
        if kind.type == chosen.type or not kind.holds(patterns):
            continue
        rule = validate(LearningRule, kind.type, registry)
        suggested = {key: name for key, name in rule.suggests.items() if key not in fixed}
        logging.disable(logging.WARNING)
        try:
            model = train(rule, patterns, point.seed)
            simulator = Simulator(model, dynamics.changed(registry, **suggested), registry)
            if len(simulator.stable_patterns()) == len(patterns):
                return simulator
        except InputError:
            continue
        finally:
            logging.disable(logging.NOTSET)
    return None
