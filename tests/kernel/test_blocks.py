"""Trials that share products, edits or an engine end as each would alone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hopfield_sim as hs
from hopfield_sim.experiment import work
from hopfield_sim.kernel import lockstep
from hopfield_sim.simulation import running

SIZE = 24
TANH = {"type": "tanh", "gain": 3}
RAMP = {"type": "tanh", "gain": {"from": 0.2, "to": 4, "over": 3}}
WHOLE = [
    ("hebb", {}),
    ({"type": "hebb", "diagonal": True}, {"units": {"type": "zero-one", "threshold": 0.125}}),
    ("sequence", {}),
    ("perceptron", {}),
    ({"type": "dense", "degree": 3}, {}),
    ({"type": "dense", "degree": 4}, {}),
]
FLOATS = [
    ("projection", {}),
    ("storkey", {}),
    ("covariance", {}),
    ({"type": "covariance", "bias": True}, {}),
    ({"type": "dense", "degree": 14}, {}),
    ("hebb", {"units": TANH}),
    ("hebb", {"units": RAMP}),
    ("storkey", {"units": TANH, "scheduler": {"type": "continuous-time", "dt": 0.3}}),
    ("softmax", {}),
    ({"type": "softmax", "beta": 0.2}, {}),
    ({"type": "softmax", "beta": 8, "similarity": "dot"}, {}),
]


@pytest.fixture
def steps(monkeypatch):
    """Even small jobs go in lockstep, in blocks of five. It lists the blocks that did."""
    blocks, run = [], lockstep.Lockstep.run
    monkeypatch.setattr(running, "_WORTH_A_PRODUCT", 1)
    monkeypatch.setattr(running, "block_rows", lambda size: 5)
    monkeypatch.setattr(lockstep.Lockstep, "run", lambda *a: blocks.append(run(*a)) or blocks[-1])
    return blocks


def case(seed, count, hidden):
    rng = np.random.default_rng(seed)
    patterns = rng.choice([-1, 1], (count, SIZE))
    cues = patterns[np.arange(12) % count] * np.where(rng.random((12, SIZE)) < 0.3, -1.0, 1)
    return patterns, np.where(rng.random(cues.shape) < hidden, np.nan, cues)


def assert_alike(together, alone, tolerance):
    for one, other in zip(together, alone, strict=True):
        np.testing.assert_allclose(one.state, other.state, rtol=0, atol=tolerance)
        for name in "start_energy", "energy":
            assert one[name] == pytest.approx(other[name], rel=tolerance, abs=tolerance)
        same = ["stopped", "period", "updates", "sweeps"] + ["flips", "outcome"] * (not tolerance)
        assert [one[name] for name in same] == [other[name] for name in same]


@pytest.mark.parametrize(("rule", "options"), WHOLE + FLOATS, ids=str)
def test_a_trial_in_lockstep_ends_as_it_would_alone(steps, rule, options):
    @settings(max_examples=12)
    @given(
        seed=st.integers(0, 10**6),
        count=st.sampled_from([2, 4, 14]),
        hidden=st.sampled_from([0, 0.4]),
        clamp=st.booleans(),
        max_sweeps=st.sampled_from([0, 1, 2.5, 40]),
    )
    def check(seed, count, hidden, clamp, max_sweeps):
        patterns, cues = case(seed, count, hidden)
        net = hs.learn(patterns, rule)
        given = {"scheduler": "synchronous", "clamp": clamp, "max_sweeps": max_sweeps} | options
        steps.clear()
        together = net.recall_many(cues, **given)
        assert steps == [True] * 3
        alone = [net.simulate(cue, **given).run() for cue in cues]
        assert_alike(together, alone, 0 if (rule, options) in WHOLE else 1e-9)
        assert net.recall_many(cues, jobs=2, **given).columns == together.columns

    check()


def test_softmax_parts_near_twins_that_float32_cannot(steps):
    rng = np.random.default_rng(0)
    stored = rng.random((200, 50)) * 1000
    stored[100:] = stored[:100] + rng.normal(0, 1e-2, (100, 50))
    states = hs.learn(stored, "softmax").recall_many(stored + rng.normal(0, 1e-4, (200, 50))).states
    assert steps
    np.testing.assert_array_equal(states, stored)


def test_a_rule_that_fails_in_lockstep_is_named(steps):
    class Halves(hs.Units):
        type = "halves"

        def rule(self):
            return hs.UnitRule(halves)

    class Plugin:
        @hs.hookimpl
        def register_components(self, register):
            register(Halves)

    patterns, cues = case(0, 3, 0)
    with pytest.raises(hs.PluginError, match=r"halves.*gave 0.5"):
        hs.learn(patterns).recall_many(
            cues, units="halves", scheduler="synchronous", plugins=[Plugin()]
        )
    assert steps == [False]


def halves(field, old, noise):
    return 0.5


class Listener:
    @hs.hookimpl
    def on_trial_start(self, sim):
        pass


@pytest.mark.parametrize("rule", ["hebb", "sequence", "storkey"])
@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("units", ["sign", {"type": "glauber", "temperature": 0.2}])
def test_weights_deleted_in_a_block_are_those_deleted_in_a_watched_trial(rule, symmetric, units):
    patterns, cues = case(1, 3, 0.1)
    cut = {"type": "delete-weights", "fraction": 0.4, "symmetric": symmetric}
    given = {"damage": [cut, cut], "units": units, "seed": 3, "max_sweeps": 9}
    net = hs.learn(patterns, rule)
    watched = net.recall_many(cues, plugins=[Listener()], **given)
    assert_alike(net.recall_many(cues, **given), watched, 1e-9 * (rule == "storkey"))


@pytest.mark.parametrize("clamp", [False, True])
@pytest.mark.parametrize("units", ["sign", "zero-one", TANH], ids=str)
@pytest.mark.parametrize(
    "damage",
    [
        [{"type": "kill-units", "count": 5}, {"type": "delete-weights", "count": 50}],
        [{"type": "stick-units", "units": [1, 2], "value": 1}, {"type": "flip-units", "count": 9}],
        [{"type": "stick-units", "count": 4}],
        ["clip-weights", "decay-weights"],
    ],
    ids=lambda damage: str(damage)[:30],
)
def test_other_damage_in_a_block_is_that_of_a_watched_trial(damage, units, clamp):
    patterns, cues = case(2, 3, 0.5)
    given = {"damage": damage, "units": units, "clamp": clamp, "seed": 3, "max_sweeps": 9}
    net = hs.learn(patterns)
    together = net.recall_many(cues, **given)
    watched = net.recall_many(cues, plugins=[Listener()], **given)
    assert_alike(together, watched, 1e-9 * (units == TANH))
    assert together.columns["errors"] == watched.columns["errors"]


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("count", [0, 1, 7, 14, 15])
def test_exactly_so_many_weights_are_deleted_and_each_as_often(symmetric, count):
    net, runs = hs.learn(None, {"type": "matrix", "values": np.ones((6, 6))}), 300
    count *= 2 - symmetric
    damage = {"type": "delete-weights", "count": count, "symmetric": symmetric}
    sims = (net.simulate(np.ones(6), damage=damage, seed=seed) for seed in range(runs))
    gone = np.array([sim.weights.matrix().dense() == 0 for sim in sims])
    assert (gone.sum(axis=(1, 2)) == count * (1 + symmetric)).all()
    share = count * (1 + symmetric) / 30
    spread = np.abs(gone.mean(axis=0) - share * (1 - np.eye(6))).max()
    assert spread <= 4.5 * np.sqrt(share * (1 - share) / runs)


@pytest.mark.parametrize("rule", ["hebb", "storkey", "projection", {"type": "dense"}], ids=str)
@pytest.mark.parametrize("scheduler", ["random-order", "synchronous"])
def test_networks_that_share_an_engine_give_the_rows_of_those_that_do_not(
    steps, monkeypatch, rule, scheduler
):
    scenario = {"patterns": {"type": "random", "size": SIZE, "count": 5}, "weights": rule}
    scenario |= {"scheduler": scheduler, "cue": {"flip": 0.2}, "networks": 6, "seed": 0}
    shared = hs.run(scenario, jobs=1, states=True).trials
    monkeypatch.setattr("hopfield_sim.experiment.work._SMALL", 0)
    assert hs.run(scenario, jobs=1, states=True).trials == shared


def big_case(size, count, trials, flip):
    rng = np.random.default_rng(0)
    patterns = rng.choice([-1, 1], (count, size))
    noise = np.where(rng.random((trials, size)) < flip, -1.0, 1)
    return patterns, patterns[np.arange(trials) % count] * noise


@pytest.mark.parametrize(
    ("sizes", "rule", "options"),
    [
        ((100, 10, 200, 0.3), "hebb", {"scheduler": "continuous-time", "max_sweeps": 50}),
        ((30, 200, 1500, 0.4), "softmax", {}),
        ((30, 200, 1500, 0.4), {"type": "softmax", "beta": 10}, {}),
        ((12, 6, 1500, 0.4), "softmax", {}),
    ],
    ids=str,
)
def test_rounding_decides_no_tie(sizes, rule, options):
    patterns, cues = big_case(*sizes)
    net = hs.learn(patterns, rule)
    together = net.recall_many(cues, **options)
    alone = net.recall_many(cues, plugins=[Listener()], **options)
    np.testing.assert_allclose(together.states, alone.states, rtol=0, atol=1e-9)
    assert together.columns["nearest"] == alone.columns["nearest"]


NETWORKS = {"patterns": {"type": "random", "size": 40, "count": 3}, "cue": {"flip": 0.2}, "seed": 0}


@pytest.mark.parametrize(
    "changes",
    [
        {"damage": "weight-noise"},
        {"damage": {"type": "delete-weights", "fraction": 0.1, "at": 1}},
        {"weights": {"type": "file", "path": "one.npz"}, "monitors": ["series"]},
    ],
    ids=str,
)
def test_no_network_inherits_from_the_one_before(changes, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    hs.learn(big_case(40, 3, 1, 0)[0]).save("one.npz")
    scenario = NETWORKS | changes | {"networks": 5}
    sharing = hs.run(scenario, jobs=1, states=True).trials
    monkeypatch.setattr(work, "_SMALL", 0)
    assert hs.run(scenario, jobs=1, states=True).trials == sharing


def kill_three(subject, hit):
    for k in range(3):
        hit[hs.bits(subject.key[0], k) % np.uint64(hit.size)] = True
    for unit in range(hit.size):
        if hit[unit]:
            subject.state[unit], subject.unknown[unit], subject.frozen[unit] = 0, True, True


def clear_diagonal(subject):
    for unit in range(len(subject.weights)):
        subject.weights[unit, unit] = 0


@pytest.mark.parametrize(
    "edit", [hs.Edit(kill_three, (np.zeros(40, bool),)), hs.Edit(clear_diagonal, weights=True)]
)
def test_a_third_partys_edit_acts_in_a_block_as_it_does_alone(edit):
    class Own(hs.EditingDamage):
        type = "own"

        def edit(self, simulator):
            return edit

    class Plugin:
        @hs.hookimpl
        def register_components(self, register):
            register(Own)

    scenario = NETWORKS | {
        "weights": {"type": "hebb", "diagonal": True},
        "units": {"type": "glauber", "temperature": 0.5},
        "damage": "own",
        "stop": {"max_sweeps": 5},
        "trials": 12,
    }
    together = hs.run(scenario, plugins=[Plugin()], states=True, jobs=1).trials
    assert hs.run(scenario, plugins=[Plugin(), Listener()], states=True).trials == together


def test_a_new_store_does_not_inherit_its_parents_products():
    class Wrapped(hs.MatrixWeights):
        def store(self, **how):
            return super().store(**how)

    assert hs.MatrixWeights(np.eye(3)).products_cost(continuous=False) == 9
    assert Wrapped(np.eye(3)).products_cost(continuous=False) == 0
