"""Checking a component against its contract, for a plugin's own tests."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from hopfield_sim.components.base import Component
from hopfield_sim.components.hookspecs import hookimpl
from hopfield_sim.components.registry import load_registry
from hopfield_sim.scenario.grid import load_study
from hopfield_sim.trial.simulation import Simulation

_NETWORK: dict[str, Any] = {
    "patterns": {"type": "random", "size": 48, "count": 3},
    "cue": {"flip": 0.25},
    "stop": {"max_sweeps": 12},
    "monitors": ["lyapunov"],
}
_SEEDS = range(3)


def check_component(component: type[Component], /, **options: Any) -> None:
    """Raise `AssertionError` unless the component, with these options, keeps its contract.

    It is tried in a small network. The option `scenario`, a mapping, replaces keys of that one.
    """
    scenario = _NETWORK | options.pop("scenario", {})
    _require(component.__doc__, "it has no docstring")
    for name, field in component.model_fields.items():
        _require(field.description, f"its option '{name}' has no description")
    plugins = [] if component in load_registry().origins else [_Registrar(component)]
    tried = scenario | _placed(component.kind, {"type": component.type, **options}, scenario)
    for seed in _SEEDS:
        _check_runs(lambda data, seed=seed: _start(data, seed, plugins), tried)  # type: ignore[misc]
        if component.kind == "monitor":
            watched, plain = (_start(data, seed, plugins).run() for data in (tried, scenario))
            same = watched.updates == plain.updates and (watched.state == plain.state).all()
            _require(same, "a monitor changed the run")


def _check_runs(start: Callable[[dict[str, Any]], Simulation], scenario: dict[str, Any]) -> None:
    first = start(scenario)
    events = list(first.events())
    same = list(start(scenario).events()) == events
    _require(same, "one seed gave two runs: take chance only from `noise`, `draw` or `rng`")
    for block in 7, np.inf:
        sim = start(scenario)
        while not sim.stopped:
            sim.advance(block)
        _require(
            _same(sim.result.to_dict(), first.result.to_dict()), "the block size changed the result"
        )
    sim = start(scenario)
    sim.advance(len(events) // 2)
    snapshot, rest = sim.snapshot(), list(sim.events())
    sim.restore(snapshot)
    _require(list(sim.events()) == rest, "it keeps state outside its arrays, so it cannot rewind")
    if found := first.result.monitors.get("lyapunov"):
        rises = f"its Lyapunov function ({found['function']}) rose {found['violations']} times"
        _require(not found["violations"], f"{rises}: check the `potential` that it declares")


def _same(one: Any, other: Any) -> bool:
    """A monitor's sums may differ by rounding, as they are taken block by block."""
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, float) and isinstance(other, float):
        return bool(np.isclose(one, other, rtol=1e-9, atol=1e-12, equal_nan=True))
    return bool(np.array_equal(one, other))


def _placed(kind: str, spec: dict[str, Any], scenario: dict[str, Any]) -> dict[str, Any]:
    places: dict[str, dict[str, Any]] = {
        key: {key: spec} for key in ("patterns", "weights", "units", "scheduler")
    }
    others = [name for name in scenario["monitors"] if name != spec["type"]]
    places["damage"], places["monitor"] = {"damage": [spec]}, {"monitors": [*others, spec]}
    places["optimizer"] = {"weights": {"type": "gradient", "optimizer": spec}}
    return places.get(kind, {})


def _start(scenario: dict[str, Any], seed: int, plugins: list[Any]) -> Simulation:
    instance = load_study(scenario, seed=seed, plugins=plugins).build()
    return instance.runner.simulate(instance.starts(range(1)))


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


class _Registrar:
    def __init__(self, component: type[Component]) -> None:
        self._component = component

    @hookimpl
    def register_components(self, register: Callable[..., None]) -> None:
        register(self._component)
