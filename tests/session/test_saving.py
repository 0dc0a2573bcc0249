"""A kept scenario starts from the very moment at which it was kept."""

import numpy as np
import pytest

import hopfield_sim as hs
from hopfield_sim.session.saving import save
from hopfield_sim.session.session import Session
from networks import load_point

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
    "plastic": {"plasticity": {"type": "hebb", "rate": 0.5, "every": 0.2}},
    "pushed by its cue": {"input": {"type": "cue", "strength": {"from": 1, "to": 0, "over": 2}}},
    "delayed and damaged": {"weights": {"type": "sequence", "delay": 2}, "damage": "clip-weights"},
    "adapted": {"input": "adaptation", "scheduler": "synchronous"},
    "large": LARGE,
    "large and dead": LARGE | DEAD,
    "large and continuous": LARGE | TANH,
}


def assert_reopens(session, path):
    save(session, path)
    old, new = session.sim, Session(load_point(path)).sim
    for name in "state", "frozen", "unknown":
        assert np.array_equal(getattr(new, name), getattr(old, name))
    assert new.energy == pytest.approx(old.energy)
    assert new.fields == pytest.approx(old.fields)
    assert (new.target, new.patterns.names) == (old.target, old.patterns.names)
    assert np.array_equal(new.patterns.compact, old.patterns.compact)
    assert new.simulator.dynamics.units == old.simulator.dynamics.units
    assert new.simulator.dynamics.scheduler == old.simulator.dynamics.scheduler
    return new


@pytest.mark.parametrize("case", CASES)
def test_a_kept_scenario_starts_from_the_same_state_and_energy(case, tmp_path):
    session = Session(load_point(BASE | CASES[case]))
    session.forward(9)
    assert_reopens(session, tmp_path / "kept.yaml")


@pytest.mark.parametrize("name", NAMES)
def test_an_odd_name_survives(name, tmp_path):
    session = Session(load_point(BASE | {"title": name}))
    session.memorise(name)
    session.restart(pattern=name)
    assert assert_reopens(session, tmp_path / "a [1] b.yaml").target == name


def test_damaged_weights_are_found_under_an_odd_file_name(tmp_path):
    session = Session(load_point(BASE | CASES["deleted weights"]))
    assert_reopens(session, tmp_path / "a [1] b.v2.yaml")


def test_damage_that_is_still_due_keeps_its_distance(tmp_path):
    session = Session(load_point(BASE | {"damage": [{"type": "flip-units", "count": 1, "at": 3}]}))
    session.forward(25)
    (due,) = assert_reopens(session, tmp_path / "kept.yaml").simulator.dynamics.damage
    assert due.at == 2


def test_inputs_go_on_from_where_they_were(tmp_path):
    ramp = {"from": 0, "to": 2, "over": 3}
    pushes = [
        {"type": "pattern", "pattern": "D", "strength": ramp, "at": 1, "until": 5},
        {"type": "values", "values": 0.1, "until": 1},
        {"type": "pattern", "pattern": "C", "strength": 3, "at": 6},
        {"type": "cue", "strength": 9, "at": 7},
        {"type": "adaptation", "strength": ramp, "until": 9},
    ]
    session = Session(load_point(BASE | {"input": pushes, "scheduler": "sequential"}))
    session.forward(50)
    session.push("J")
    new = assert_reopens(session, tmp_path / "kept.yaml")
    fields = [[event.field for event in sim.events()] for sim in (session.sim, new)]
    assert fields[0] == pytest.approx(fields[1])


def test_kept_text_is_still_text(tmp_path):
    session = Session(load_point("capitals"))
    session.forward(100)
    save(session, tmp_path / "kept.yaml")
    assert hs.run(tmp_path / "kept.yaml").trials[0]["text"] == "moscow------russia"
