"""Inputs, delays and plasticity: true events, and all the invariants of a fixed network."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hopfield_sim as hs
import oracle
from changing_book import ChangingBook
from drawn_cases import SEEDS, STORES, TANH, dynamics, make_cue
from networks import hebbian, plugin, random_patterns

UNITS = ["sign", {"type": "sign", "tie": "keep"}, TANH, {"type": "glauber", "temperature": 0.5}]
WINDOWS = [{}, {"at": 1}, {"until": 2}, {"at": 0.5, "until": 3.25}]
STRENGTHS = [0.5, -1, {"from": -1, "to": 1, "over": 2.5}, {"from": 0, "to": 2, "over": 9}]
PLASTICITY = [
    {"type": "hebb", "rate": 0.25, "decay": 0, "every": 1},
    {"type": "hebb", "rate": -0.1, "decay": 0.2, "every": 0.7},
]


class Case(NamedTuple):
    net: hs.Network
    cue: np.ndarray
    options: dict
    brought: list


@st.composite
def inputs(draw, size, steady=False):
    kinds = [
        {"type": "pattern", "pattern": 1},
        {"type": "values", "values": np.linspace(-0.5, 0.5, size).tolist()},
        {"type": "values", "values": 0.25},
        {"type": "cue"},
        *[{"type": "delayed-sequence", "delay": 2}] * (not steady),
    ]
    spec = draw(st.sampled_from(kinds)) | {"strength": draw(st.sampled_from(STRENGTHS))}
    if not steady and draw(st.integers(0, 3)) == 0:
        spec = {"type": "adaptation", "strength": spec["strength"], "tau": 2.5}
    return spec | draw(st.sampled_from(WINDOWS))


@st.composite
def cases(draw, steady=False):
    seed, size = draw(SEEDS), draw(st.integers(3, 12))
    patterns, brought = random_patterns(draw(st.integers(2, 4)), size, seed), []
    net = hebbian(patterns, draw(st.sampled_from(STORES)), draw(st.booleans()))
    if not steady and draw(st.integers(0, 3)) == 0:
        net = hs.learn(patterns, {"type": "sequence", "delay": 1, "strength": 1.5})
        brought = [{"type": "delayed-sequence", "delay": 1, "strength": 1.5}]
    options = draw(dynamics(UNITS[:3] if steady else UNITS))
    options["input"] = draw(st.lists(inputs(size, steady), min_size=steady, max_size=3))
    options["plasticity"] = None if steady else draw(st.sampled_from([None, *PLASTICITY]))
    cue = make_cue(np.random.default_rng(seed + 1), size, draw(st.sampled_from([0, 0.3])))
    return Case(net, cue, options, brought)


@settings(max_examples=300)
@given(cases())
def test_every_event_is_that_of_the_textbook_loop(case):
    net, cue, options, brought = case
    book = ChangingBook(net.weights, net.patterns.values, cue, options, brought)
    assert net.recall(cue, plugins=[book], **options).updates == book.events


@settings(max_examples=80)
@given(cases(), st.integers(1, 20))
def test_neither_watching_nor_a_block_nor_rewinding_changes_a_run(case, block):
    net, cue, options, _ = case
    events = list(net.simulate(cue, **options).events())
    batched = []
    sim = net.simulate(cue, **options)
    while not sim.stopped:
        before = sim.snapshot()
        sim.advance(2 * block)
        sim.restore(before)
        sim.advance(block)
    watched = net.recall(
        cue, plugins=[plugin(on_updates=lambda batch: batched.extend(batch))], **options
    )
    in_a_block = net.recall_many([cue, -cue, cue], jobs=2, **options)[0]
    assert batched == events
    assert sim.result.to_dict() == watched.to_dict()
    for name in "state", "start_energy", "energy", "updates", "flips", "stopped", "outcome":
        assert in_a_block.to_dict()[name] == watched.to_dict()[name]


@settings(max_examples=150)
@given(cases())
def test_a_run_rests_only_where_nothing_would_ever_move(case):
    options = case.options | {"max_sweeps": 60, "damage": []}
    sim = case.net.simulate(case.cue, **options)
    trial = sim.run()
    assert options["plasticity"] is None or trial.stopped == "limit"
    if trial.stopped == "fixed-point":
        kept_going = case.net.simulate(case.cue, **options)
        kept_going.at(59, lambda sim: None)
        assert kept_going.run().state == pytest.approx(trial.state, abs=1e-3)


@settings(max_examples=150)
@given(cases(steady=True))
def test_a_lyapunov_function_holds_under_steady_inputs(case):
    options = case.options | {"max_sweeps": 14}
    trial = case.net.recall(case.cue, monitors="lyapunov", **options)
    assert trial.monitors["lyapunov"]["violations"] == 0


@settings(max_examples=100)
@given(cases())
def test_the_extremes_of_the_energy_cover_every_event(case):
    options = case.options | {"damage": []}
    energies = [event.energy for event in case.net.simulate(case.cue, **options).events()]
    found = case.net.recall(case.cue, monitors="energy", **options).monitors["energy"]
    assert found["lowest"] - 1e-9 <= min(energies, default=found["lowest"])
    assert found["highest"] + 1e-9 >= max(energies, default=found["highest"])


@pytest.mark.parametrize("scheduler", ["sequential", "synchronous"])
def test_the_lyapunov_function_includes_a_steady_input(scheduler):
    patterns, samples = random_patterns(3, 20), []
    h, cue = np.linspace(-1, 1, 20), random_patterns(1, 20, seed=5)[0]
    net, push = hs.learn(patterns), {"type": "values", "values": h}
    keep = plugin(on_sample=lambda values: samples.extend(values))
    sim = net.simulate(cue, input=push, scheduler=scheduler, monitors="lyapunov", plugins=[keep])
    sim.advance(20)
    wanted = oracle.two_step(net.weights, h, cue, sim.state)
    wanted = wanted if scheduler == "synchronous" else oracle.energy(net.weights, sim.state, h)
    assert samples[-1] == pytest.approx(wanted)


def test_a_long_run_that_is_compiled_whole_has_the_same_bits():
    patterns = random_patterns(3, 500)
    ramp = {"type": "pattern", "pattern": 1, "strength": {"from": 0, "to": 1.3, "over": 7}}
    options = {
        "input": [ramp, {"type": "adaptation", "strength": 0.2}],
        "max_sweeps": 12,
        "seed": 1,
    }
    alone = hs.learn(patterns).recall(patterns[0], **options)
    busy = hs.learn(patterns).recall_many(patterns[[0] * 100], **options)[0]
    assert (busy.to_dict(), alone.nearest) == (alone.to_dict(), "1")
