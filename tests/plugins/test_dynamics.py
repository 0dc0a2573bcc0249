"""The built-in schedulers, units, damage and monitors."""

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare, kstest

import hopfield_sim as hs
import oracle
from networks import flipped, from_matrix, plugin, random_patterns

PATTERNS = random_patterns(3, 40)
CUE = flipped(PATTERNS[0], range(6))
HOT = {"type": "glauber", "temperature": 0.5}
UNLIKELY = 1e-4


@pytest.fixture(scope="module")
def net():
    return hs.learn(PATTERNS)


def visits(scheduler, sweeps):
    """The units and times of a run of four units, a row for each sweep."""
    sim = from_matrix(np.zeros((4, 4))).simulate(
        np.ones(4), units=HOT, scheduler=scheduler, max_sweeps=sweeps, seed=0
    )
    return np.array([(event.unit, event.time) for event in sim.events()]).T.reshape(2, -1, 4)


def test_sequential_and_synchronous_differ_in_their_times():
    assert visits("sequential", 1).tolist() == [[[0, 1, 2, 3]], [[0.25, 0.5, 0.75, 1]]]
    assert visits("synchronous", 1).tolist() == [[[0, 1, 2, 3]], [[1, 1, 1, 1]]]


@pytest.mark.parametrize(("scheduler", "kinds"), [("random-order", 24), ("random", 256)])
def test_every_possible_sweep_is_equally_likely(scheduler, kinds):
    _, counts = np.unique(visits(scheduler, 6000)[0], axis=0, return_counts=True)
    assert len(counts) == kinds
    assert chisquare(counts).pvalue > UNLIKELY


def test_each_poisson_clock_rings_at_rate_one():
    units, times = visits("poisson", 2000)
    for unit in range(4):
        assert kstest(np.diff(times[units == unit]), "expon").pvalue > UNLIKELY


def test_greedy_takes_the_unstable_unit_with_the_strongest_field(net):
    state, sums = random_patterns(1, 40, seed=1)[0], oracle.hebb(PATTERNS)
    sim = net.simulate(state, scheduler="greedy")
    for event in sim.events():
        fields = sums @ state
        assert event.unit == np.where(oracle.sign(fields) != state, abs(fields), -1).argmax()
        state[event.unit] *= -1
    assert sim.stopped == "fixed-point"


def test_a_script_is_played_to_its_end_and_then_stops_or_hands_over(net):
    script = {"type": "scripted", "order": [3, 1] * 50}
    assert [event.unit for event in net.simulate(CUE, scheduler=script).events()] == [3, 1] * 50
    assert net.recall(CUE, scheduler=script).outcome == "unsettled"
    assert net.recall(CUE, scheduler=script | {"then": "sequential"}).outcome == "recalled"


@pytest.mark.parametrize("field", [0.05, 0.4, 1.0, 2.0])
@pytest.mark.parametrize("units", ["glauber", "metropolis"])
def test_a_unit_goes_against_its_field_with_the_textbook_chance(units, field):
    net = from_matrix(np.zeros((200, 200)), field)
    options = {"units": {"type": units, "temperature": 1}, "max_sweeps": 1, "seed": 0}
    states = net.recall_many(np.ones((100, 200)), **options).states
    chance = 1 / (1 + np.exp(2 * field)) if units == "glauber" else np.exp(-2 * field)
    assert binomtest(int(np.sum(states < 0)), states.size, chance).pvalue > UNLIKELY


@pytest.mark.parametrize("units", ["glauber", "metropolis"])
def test_a_temperature_ramp_cools_the_units(net, units):
    cooling = {"type": units, "temperature": {"from": 5, "to": 0, "over": 10}}
    events = list(net.simulate(CUE, units=cooling, max_sweeps=15, seed=0).events())
    uphill = [event.time for event in events if event.new * event.field < 0]
    assert 0 < max(uphill) < 10


def damaged(net, kind, **options):
    return net.simulate(PATTERNS[0], damage={"type": kind, **options}, seed=0)


@pytest.mark.parametrize(
    ("options", "gone"),
    [
        ({"count": 0}, 0),
        ({"count": 26}, 52),
        ({"fraction": 0.5}, 780),
        ({"fraction": 1}, 1560),
        ({"count": 27, "symmetric": False}, 27),
    ],
)
def test_exactly_the_asked_weights_are_deleted(net, options, gone):
    weights = damaged(net, "delete-weights", **options).weights.matrix().dense()
    assert np.sum(weights != net.weights) == np.sum(weights == 0) - 40 == gone
    assert (weights == weights.T).all() == options.get("symmetric", True)


@pytest.mark.parametrize("symmetric", [True, False])
def test_weight_noise_has_the_asked_size(net, symmetric):
    sim = damaged(net, "weight-noise", sigma=0.2, symmetric=symmetric)
    noise = sim.weights.matrix().dense() - net.weights
    assert kstest(noise[np.triu_indices(40, 1)] / 0.2, "norm").pvalue > UNLIKELY
    assert not noise.diagonal().any()
    assert sim.weights.symmetric == symmetric


def test_weights_are_clipped_and_decayed(net):
    whole = net.weights
    for kind, options, expected in [
        ("clip-weights", {"limit": 0.05}, whole.clip(-0.05, 0.05)),
        ("clip-weights", {}, np.sign(whole) * np.abs(whole[whole != 0]).mean()),
        ("decay-weights", {"factor": 0.5}, whole / 2),
    ]:
        np.testing.assert_allclose(damaged(net, kind, **options).weights.matrix().dense(), expected)


def test_killed_and_stuck_units_stay_but_flipped_ones_recover(net):
    assert np.sum(damaged(net, "kill-units", count=4).run().state == 0) == 4
    assert (damaged(net, "stick-units", units=list(range(6)), value=-1).run().state[:6] == -1).all()
    sim = damaged(net, "flip-units", fraction=0.1)
    assert np.sum(sim.state != PATTERNS[0]) == 4
    assert sim.run().errors == 0


@pytest.mark.parametrize(
    ("scheduler", "steps"),
    [("random", [4, 32, 60, 88, 116]), ("synchronous", [40, 40, 80, 120, 120])],
)
def test_damage_falls_on_the_first_step_boundary_at_or_after_its_time(net, scheduler, steps):
    seen = []
    net.recall(
        CUE,
        scheduler=scheduler,
        damage={"type": "decay-weights", "at": 0.1, "every": 0.7},
        max_sweeps=3,
        plugins=[plugin(on_damage=lambda sim: seen.append(sim.step))],
        seed=0,
    )
    assert seen == steps


def test_damage_lasts_for_its_trial_alone(net):
    starts = []
    watcher = plugin(on_trial_start=lambda sim: starts.append((sim.energy, sim.frozen.any())))
    damage = [{"type": "delete-weights", "fraction": 0.5}, {"type": "kill-units", "count": 5}]
    trials = net.recall_many([CUE] * 3, damage=damage, plugins=[watcher], seed=0)
    assert starts == [(net.energy(CUE), False)] * 3
    assert len({tuple(trial.state) for trial in trials}) == 3


def test_the_energy_and_overlap_monitors_agree_with_the_events(net):
    monitors = ["energy", {"type": "overlap", "after": 2}]
    sim = net.simulate(CUE, units=HOT, monitors=monitors, max_sweeps=6, target="0", seed=0)
    energies, overlaps = [sim.energy], []
    for event in sim.events():
        energies.append(event.energy)
        overlaps.append(sim.state @ PATTERNS[0] / 40)
    assert sim.result.monitors["energy"] == {"lowest": min(energies), "highest": max(energies)}
    assert sim.result.monitors["overlap"]["mean"] == pytest.approx(np.mean(overlaps[80:]))


def test_the_stability_monitor_sees_the_damage(net):
    for damage, stable in ([], ["0", "1", "2"]), ({"type": "delete-weights", "fraction": 1}, []):
        trial = net.recall(CUE, monitors=["stability"], damage=damage, seed=0)
        assert trial.monitors["stability"]["stable"] == stable
