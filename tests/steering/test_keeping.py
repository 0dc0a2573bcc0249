"""A kept scenario starts from the very moment at which it was kept."""

import numpy as np
import pytest

import hopfield_sim as hs
from hopfield_sim.scenario.grid import load_study
from hopfield_sim.steering.console import Console
from hopfield_sim.steering.keeping import keep

BASE = {
    "seed": 2,
    "patterns": {"type": "builtin", "name": "mackay-letters", "select": ["D", "J", "C"]},
    "cue": {"pattern": "J", "flip": 0.3},
}
TANH = {"units": {"type": "tanh", "gain": 2}}
LARGE = {"patterns": {"type": "random", "size": 150**2, "count": 2}, "cue": {"flip": 0.3}}
DEAD = {"damage": [{"type": "kill-units", "count": 4}, {"type": "stick-units", "count": 3}]}
NAMES = ["[/bold]", "no", "007", "a: b # c", "記憶", "1e3", "null"]
CASES = {
    "intact": {},
    "deleted weights": {"damage": [{"type": "delete-weights", "fraction": 0.3}]},
    "noisy weights": {"damage": [{"type": "weight-noise", "sigma": 0.1, "symmetric": False}]},
    "dead and stuck units": DEAD,
    "continuous": TANH,
    "continuous and dead": TANH | DEAD,
    "stochastic": {"units": {"type": "glauber", "temperature": 0.5}, "scheduler": "poisson"},
    "flat": {"patterns": {"type": "random", "size": 7, "count": 2}, "cue": {"flip": 0.3}},
    "large": LARGE,
    "large and dead": LARGE | DEAD,
    "large and continuous": LARGE | TANH,
}


def assert_reopens(console, path):
    keep(console, path)
    old, new = console.sim, Console(load_study(path)).sim
    for name in "state", "frozen", "unknown":
        assert np.array_equal(getattr(new, name), getattr(old, name))
    assert new.energy == pytest.approx(old.energy)
    assert new.fields == pytest.approx(old.fields)
    assert (new.target, new.patterns.names) == (old.target, old.patterns.names)
    assert np.array_equal(new.patterns.compact, old.patterns.compact)
    assert new.setup.dynamics.units == old.setup.dynamics.units
    assert new.setup.dynamics.scheduler == old.setup.dynamics.scheduler
    return new


@pytest.mark.parametrize("case", CASES)
def test_a_kept_scenario_starts_from_the_same_state_and_energy(case, tmp_path):
    console = Console(load_study(BASE | CASES[case]))
    console.forward(9)
    assert_reopens(console, tmp_path / "kept.yaml")


@pytest.mark.parametrize("name", NAMES)
def test_an_odd_name_survives(name, tmp_path):
    console = Console(load_study(BASE | {"title": name}))
    console.memorise(name)
    console.restart(pattern=name)
    assert assert_reopens(console, tmp_path / "a [1] b.yaml").target == name


def test_damaged_weights_are_found_under_an_odd_file_name(tmp_path):
    console = Console(load_study(BASE | CASES["deleted weights"]))
    assert_reopens(console, tmp_path / "a [1] b.v2.yaml")


def test_damage_that_is_still_due_keeps_its_distance(tmp_path):
    console = Console(load_study(BASE | {"damage": [{"type": "flip-units", "count": 1, "at": 3}]}))
    console.forward(25)
    (due,) = assert_reopens(console, tmp_path / "kept.yaml").setup.dynamics.damage
    assert due.at == 2


def test_kept_text_is_still_text(tmp_path):
    console = Console(load_study("capitals"))
    console.forward(100)
    keep(console, tmp_path / "kept.yaml")
    assert hs.run(tmp_path / "kept.yaml").trials[0]["text"] == "moscow------russia"
