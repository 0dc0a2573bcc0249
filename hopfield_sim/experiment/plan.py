"""Cutting an experiment into pieces of work. The cuts depend on the scenario alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from hopfield_sim.experiment.experiment import Experiment
from hopfield_sim.experiment.point import Point

# Costs are rough, in updates of about 10 ns.
_PART, _JOB = 10**7, 2 * 10**7
_PYTHON_TRIAL, _NETWORK, _ITERATIVE_TRAINING = 30_000, 200_000, 500
_TYPICAL_SWEEPS, _WEIGHTS_AN_UPDATE = 10, 20
_PRODUCTS_AN_UPDATE, _FILLS_A_PRODUCT = 100, 256  # multiplications; trials


class Part(NamedTuple):
    """Consecutive trials on one network of one point. Parts sort into the order of the rows."""

    point: int
    network: int
    start: int
    stop: int


class Job(NamedTuple):
    """Parts that share one trained network."""

    parts: list[Part]
    whole: bool  # whether no other job needs that network


def jobs(experiment: Experiment, done: Container[Part] = ()) -> Iterator[Job]:
    groups = defaultdict(list)
    for position, point in enumerate(experiment.points):
        groups[point.training].append(position)
    for positions in groups.values():
        for network in range(max(experiment.points[k].scenario.networks for k in positions)):
            parts = (part for k in positions for part in _parts(experiment, k, network))
            yield from _gathered(experiment, (part for part in parts if part not in done))


def total_cost(experiment: Experiment) -> float:
    trials = sum(
        p.scenario.networks * (p.trials * _trial_cost(p) + _NETWORK) for p in experiment.points
    )
    trained = {
        point.training: point for point in experiment.points if point.scenario.weights.iterative
    }
    training = sum(p.scenario.networks * p.count * p.size**2 / 100 for p in trained.values())
    return trials + _ITERATIVE_TRAINING * training


def _trial_cost(point: Point) -> float:
    scenario = point.scenario
    restless = point.stochastic or any(damage.every for damage in scenario.damage)
    restless |= bool(scenario.plasticity)
    sweeps, settled = point.max_sweeps, _TYPICAL_SWEEPS + scenario.inputs_move_until
    updates = point.size * (sweeps if restless else min(sweeps, settled))
    if scenario.plasticity:
        updates += point.size**2 * sweeps / scenario.plasticity.every / _WEIGHTS_AN_UPDATE
    updates += 2 * point.size + 1000
    return (
        updates
        + point.needs_python * _PYTHON_TRIAL
        + len(scenario.damage) * min(point.size**2 / (1 if point.needs_python else 8), _PART)
    )


def _products_cost(point: Point) -> float:
    """Of comparing a trial with every pattern. BLAS does that, so threads share it well."""
    return point.size * point.count / _PRODUCTS_AN_UPDATE


def _parts(experiment: Experiment, position: int, network: int) -> Iterator[Part]:
    point = experiment.points[position]
    if network < point.scenario.networks:
        length = max(1, int(_PART / _trial_cost(point)))
        length = min(length, max(_FILLS_A_PRODUCT, int(_PART / (_products_cost(point) or 1))))
        for start in range(0, point.trials, length):
            yield Part(position, network, start, min(start + length, point.trials))


def _gathered(experiment: Experiment, parts: Iterator[Part]) -> Iterator[Job]:
    taken: list[Part] = []
    cost, whole = 0.0, True
    for part in parts:
        if cost >= _JOB:
            yield Job(taken, whole=False)
            taken, cost, whole = [], 0.0, False
        taken.append(part)
        point = experiment.points[part.point]
        cost += (part.stop - part.start) * (_trial_cost(point) + _products_cost(point)) + _NETWORK
    if taken:
        yield Job(taken, whole)
