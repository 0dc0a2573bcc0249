"""Figures from Haykin, *Neural Networks* (2nd ed., ch. 14), and MacKay, *Information Theory,
Inference, and Learning Algorithms* (ch. 42). Shares come from plain NumPy simulations of them."""

import numpy as np
import pytest

import hopfield_sim as hs
import oracle
from networks import from_matrix

DIGITS = {"type": "builtin", "name": "haykin-digits"}
LETTERS = {"type": "builtin", "name": "mackay-letters"}
NAMES = ["D", "J", "C", "M", "checker", "S"]


def run(**scenario):
    return hs.run(scenario, seed=0, states=True).to_dict()


def agrees(successes, share):
    """Within four standard errors, and the rounding of a share given to two places."""
    error = np.sqrt(share * (1 - share) / len(successes))
    return abs(np.mean(successes) - share) <= 4 * error + 0.005


def test_haykins_three_units_hold_both_patterns_and_nothing_else():
    net = hs.learn([[-1, 1, -1], [1, -1, 1]])
    np.testing.assert_allclose(net.weights, np.array([[0, -2, 2], [-2, 0, -2], [2, -2, 0]]) / 3)
    assert net.stable == ["0", "1"]
    ends = net.recall_many(oracle.all_states(3), seed=0).states
    assert np.unique(ends, axis=0).tolist() == [[-1, 1, -1], [1, -1, 1]]


def test_two_units_oscillate_together_and_settle_in_turn():
    net = from_matrix([[0, 1], [1, 0]])
    trial = net.recall([1, -1], scheduler="synchronous")
    assert (trial.stopped, trial.period) == ("cycle", 2)
    assert net.recall([1, -1], seed=0).stopped == "fixed-point"


@pytest.mark.parametrize(
    ("scheduler", "stopped"),
    [("synchronous", "cycle"), ("sequential", "cycle"), ("random", "limit")],
)
def test_antisymmetric_weights_have_no_fixed_point(scheduler, stopped):
    net = from_matrix([[0, 1], [-1, 0]])
    trials = net.recall_many(oracle.all_states(2), scheduler=scheduler, seed=0)
    assert {(trial.stopped, trial.outcome) for trial in trials} == {(stopped, "unsettled")}


def test_haykins_digits_have_the_published_energies():
    patterns = run(patterns=DIGITS)["patterns"]
    assert [row["name"] for row in patterns] == ["0", "1", "2", "3", "4", "6", "9", "box"]
    energies = [-67.73, -67.87, -82.33, -86.60, -77.73, -90.47, -83.13, -66.93]
    assert [row["energy"] for row in patterns] == pytest.approx(energies, abs=0.005)


def test_haykins_spurious_state_is_a_mixture_six_pixels_from_the_nine():
    (trial,) = run(patterns=DIGITS, cue={"mixture": ["3", "-6", "9"]})["trials"]
    assert (trial["flips"], trial["nearest"], trial["errors"]) == (0, "9", 6)
    assert (trial["outcome"], trial["mixture"]) == ("mixture", {"3": 1, "6": -1, "9": 1})
    assert trial["energy"] == pytest.approx(-84.93, abs=0.005)


@pytest.mark.parametrize(
    ("digit", "share"),
    {
        "0": 0.96,
        "1": 0.92,
        "2": 0.52,
        "3": 0.99,
        "4": 0.94,
        "6": 0.99,
        "9": 0.3,
        "box": 0.66,
    }.items(),
)
def test_haykins_digits_return_from_thirty_flips(digit, share):
    trials = run(patterns=DIGITS, cue={"pattern": digit, "flip_count": 30}, trials=1000)["trials"]
    assert agrees([trial["errors"] == 0 for trial in trials], share)


@pytest.mark.parametrize(("count", "stable"), [(4, NAMES[:4]), (5, NAMES[:5]), (6, ["J"])])
def test_mackays_network_holds_five_letters_but_not_six(count, stable):
    patterns = run(patterns=LETTERS | {"select": NAMES[:count]})["patterns"]
    assert [row["name"] for row in patterns if row["stable"]] == stable


def test_mackays_overloaded_letters_fall_into_two_spurious_states():
    trials = run(patterns=LETTERS, scheduler="sequential")["trials"]
    lost = [trial for trial in trials if trial["target"] != "J"]
    assert all(trial["errors"] for trial in lost)
    assert len({tuple(trial["state"]) for trial in lost}) == 2


@pytest.mark.parametrize(
    ("count", "deleted", "share"), [(5, 26, 0.82), (4, 26, 0.92), (4, 50, 0.78), (4, 100, 0.38)]
)
def test_mackays_letters_survive_brain_damage(count, deleted, share):
    trials = run(
        patterns=LETTERS | {"select": NAMES[:count]},
        damage=[{"type": "delete-weights", "count": deleted}],
        monitors=["stability"],
        trials=400,
    )["trials"]
    assert agrees([len(t["monitors"]["stability"]["stable"]) == count for t in trials], share)


@pytest.mark.parametrize(("diagonal", "count"), [(False, 6), (True, 14)])
def test_the_three_patterns_of_kth_dd2437_have_the_known_fixed_points(diagonal, count):
    patterns = [
        [-1, -1, 1, -1, 1, -1, -1, 1],
        [-1, -1, -1, -1, -1, 1, -1, -1],
        [-1, 1, 1, -1, -1, 1, -1, 1],
    ]
    net = hs.learn(patterns, {"type": "hebb", "diagonal": diagonal})
    ends = np.unique(net.recall_many(oracle.all_states(8), seed=0).states, axis=0)
    assert len(ends) == count
    np.testing.assert_array_equal(ends, oracle.fixed_points(oracle.hebb(patterns, diagonal)))
