"""Inputs and plasticity as users give them, and what is refused."""

import math
from typing import NamedTuple

import numpy as np
import pytest

import hopfield_sim as hs
from networks import from_matrix, plugin, random_patterns

PATTERNS = random_patterns(3, 60)
NET = hs.learn(PATTERNS)
DIGITS = {"patterns": {"type": "builtin", "name": "haykin-digits"}, "seed": 1}
TO_1 = {"type": "pattern", "pattern": 1, "strength": 2}


def test_a_run_waits_for_an_input_however_late_it_is():
    trial = NET.recall(PATTERNS[0], input=TO_1 | {"at": 1500, "until": 1502}, seed=0)
    assert (trial.nearest, trial.stopped, trial.sweeps) == ("1", "fixed-point", 1503)


def test_terms_that_cancel_are_a_tie():
    net = from_matrix([[0, 0.1], [0.1, 0]])
    pushes = [{"type": "values", "values": value} for value in (0.2, -0.3)]
    for tie, new in ("on", 1), ("keep", -1):
        sim = net.simulate(
            [-1, 1], input=pushes, units={"type": "sign", "tie": tie}, scheduler="sequential"
        )
        event = next(sim.events())
        assert (event.field, event.new) == (0, new)


def test_an_input_by_hand_adds_to_the_others_and_is_rewound():
    sim = NET.simulate(PATTERNS[0], input={"type": "adaptation", "strength": 0.5}, seed=0)
    sim.advance(180)
    tired, before = sim.input, sim.snapshot()
    assert tired == pytest.approx(-0.5 * (1 - 0.9**3) * PATTERNS[0])
    for h in 3.0 * PATTERNS[2], 0.25, 3.0 * PATTERNS[1]:
        sim.set_input(h)
        assert sim.fields == pytest.approx(NET.weights @ sim.state + tired + h)
        assert sim.energy == pytest.approx(NET.energy(sim.state) - (tired + h) @ sim.state)
    sim.advance(60)
    sim.set_units({"type": "sign", "tie": "keep"})
    assert sim.input == pytest.approx(0.9 * tired + (3 - 0.05) * PATTERNS[1])
    sim.restore(before)
    assert sim.input == pytest.approx(tired)
    for wrong in [1, 2], math.nan:
        with pytest.raises(hs.InputError, match="one finite number"):
            sim.set_input(wrong)


def test_an_input_by_hand_wakes_a_run_that_has_ended():
    sim = NET.simulate(PATTERNS[0], seed=0)
    sim.run()
    sim.set_input(2 * PATTERNS[2])
    assert sim.run().nearest == "2"


def test_other_memories_leave_the_inputs_as_they_were():
    sim = NET.simulate(PATTERNS[0], input=["adaptation", {"type": "cue", "strength": 0.1}])
    sim.advance(200)
    sim.set_state(PATTERNS[1])
    before = sim.input
    sim.set_model(hs.learn(PATTERNS[:2])._model, None)
    sim.advance(1)
    assert sim.input.tolist() == before.tolist()


def test_other_units_get_their_own_biases_after_plasticity():
    sparse = np.random.default_rng(0).random((3, 100)) < 0.2
    net = hs.learn(sparse, "covariance")
    sim = net.simulate(sparse[0], plasticity={"type": "hebb", "rate": 0})
    sim.advance(150)
    sim.set_units("zero-one")
    assert sim.energy == pytest.approx(net.energy(sparse[0], "zero-one"))


def test_hooks_hear_an_input_start_and_end():
    heard = []
    listener = plugin(
        on_input=lambda acting, sim: heard.append((acting, sim.time, sim.input.max()))
    )
    NET.recall(PATTERNS[0], input=TO_1 | {"at": 2, "until": 4}, plugins=[listener])
    assert heard == [(True, 2, 2), (False, 4, 0)]


def test_plasticity_shows_in_the_weights_and_lasts_for_its_trial():
    cue, rule = random_patterns(1, 60, seed=9)[0], {"type": "hebb", "rate": 0.5}
    options = {"plasticity": rule, "clamp": True, "max_sweeps": 4}
    sim = NET.simulate(cue, **options)
    sim.advance(120)
    learned = NET.weights + (np.outer(cue, cue) - np.eye(60)) / 60
    assert sim.weights.matrix().dense() == pytest.approx(learned)
    trials = NET.recall_many([cue] * 3, monitors="stability", **options | {"max_sweeps": 60})
    assert len({trial.energy for trial in trials}) == 1
    fields = PATTERNS @ (NET.weights + 30 * (learned - NET.weights))
    stable = [str(k) for k in np.flatnonzero((np.sign(fields) == PATTERNS).all(axis=1))]
    assert trials[2].monitors["stability"]["stable"] == stable != NET.stable


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"input": "adaptation"}, "the input 'adaptation' keeps changing"),
        ({"weights": {"type": "sequence", "delay": 2}}, "the input 'delayed-sequence'"),
        ({"plasticity": "hebb"}, "plasticity"),
        ({"input": TO_1 | {"strength": {"from": 0, "to": 1, "over": 9}}}, "a ramp"),
    ],
)
def test_the_lyapunov_monitor_says_why_no_function_applies(changes, reason):
    scenario = DIGITS | changes | {"monitors": "lyapunov", "stop": {"max_sweeps": 5}}
    report = hs.run(scenario).trials[0]["monitors"]["lyapunov"]
    assert (report["function"], reason in report["reason"]) == (None, True)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"input": {"type": "pattern", "pattern": "bax"}}, "input.0.pattern: .*'box'"),
        ({"input": TO_1 | {"at": 5, "until": 5}}, "until: it would end before"),
        ({"input": {"type": "values", "values": [1, 2]}}, "2 values, for 120 units"),
        ({"input": {"type": "values", "values": np.ones((10, 12))}}, "rows where"),
        ({"input": {"type": "adaptation", "tau": 0.1}}, "tau"),
        ({"weights": "softmax", "plasticity": "hebb"}, "plasticity: .* softmax memory has none"),
        ({"weights": {"type": "sequence", "strength": 2}}, "give a `delay`"),
        ({"plasticity": {"type": "hebb", "every": 1e-4}, "scheduler": "synchronous"}, "every: the"),
        ({"weights": "palimpsest"}, "one of `decay` or `bound`"),
        ({"units": {"type": "sign", "tie": "keep"}, "scheduler": "continuous-time"}, "units.tie"),
        (
            {"plot": {"x": "age"}, "patterns": None, "weights": {"type": "random", "size": 4}},
            "`age`",
        ),
    ],
)
def test_what_has_no_meaning_is_refused_by_name(changes, complaint):
    with pytest.raises(hs.InputError, match=complaint):
        hs.run(DIGITS | changes)


@pytest.mark.parametrize("scheduler", ["synchronous", "random-order", "poisson"])
def test_a_delayed_sequence_dwells_on_each_pattern_in_turn(scheduler, tmp_path):
    patterns = random_patterns(5, 500)
    hs.learn(patterns, {"type": "sequence", "delay": 8}).save(path := tmp_path / "net.npz")
    series = {"type": "series", "of": "overlaps"}
    options = {"scheduler": scheduler, "monitors": series}
    trial = hs.load(path).recall(patterns[0], max_sweeps=60, seed=1, **options)
    overlaps = np.array(trial.monitors["series"]["overlaps"])
    held = overlaps.argmax(axis=1)[overlaps.max(axis=1) > 0.9]
    assert held[np.r_[True, np.diff(held) != 0]][:6].tolist() == [0, 1, 2, 3, 4, 0]
    assert np.bincount(held).min() >= (9 if scheduler == "synchronous" else 4)
    saved = {key: {"type": "file", "path": path} for key in ("patterns", "weights")}
    row = hs.run(
        saved
        | options
        | {"seed": 1, "stop": {"max_sweeps": 60}, "trials": 1, "cue": {"pattern": 0}}
    ).trials[0]
    assert row["monitors"] == trial.monitors


def test_rows_are_the_same_on_any_number_of_workers():
    changing = {"input": [TO_1, "adaptation"], "plasticity": "hebb", "stop": {"max_sweeps": 300}}
    scenario = DIGITS | changing | {"trials": 100, "vary": {"input.0.strength": [0.1, 2]}}
    assert hs.run(scenario, jobs=1).trials == hs.run(scenario, jobs=2).trials


class Nothing(NamedTuple):
    values: np.ndarray


def overrun(memory, now, due, h):
    h[0] = memory.values[int(due)]
    return due + 1


def stand_still(memory, now, due, h):
    return due


def explode(weight, pre, post):
    return 1e100 * weight


@pytest.mark.parametrize(
    ("push", "complaint"), [(overrun, "overrun.*IndexError"), (stand_still, "stand_still.*later")]
)
def test_an_input_that_fails_is_named(push, complaint):
    class Faulty(hs.Input):
        type = "faulty"

        def drive(self, simulator):
            return hs.Drive(Nothing(np.zeros(2)), push)

    with pytest.raises(hs.PluginError, match=complaint):
        NET.recall(PATTERNS[0], input=[TO_1, Faulty()])


def test_plasticity_that_runs_away_is_named():
    class Runaway(hs.Plasticity):
        type = "runaway"

        def synapse(self, neighbours):
            return hs.Synapse(explode)

    with pytest.raises(hs.PluginError, match=r"explode.*keep every weight"):
        NET.recall(PATTERNS[0], plasticity=Runaway())
