"""The rules at N = 100 with zero diagonals, against plain NumPy simulations of the same."""

import numpy as np
import pytest

import hopfield_sim as hs


def share(measure, rule, patterns, flips, networks, trials):
    scenario = {"seed": 0, "patterns": patterns, "weights": rule, "cue": {"flip_count": flips}}
    scenario |= {"networks": networks, "trials": trials, "monitors": ["stability"]}
    row = hs.run(scenario, jobs=1).summary[0]
    return row[measure], row[f"{measure}_se"]


def randoms(count):
    return {"type": "random", "size": 100, "count": count}


@pytest.mark.parametrize(
    ("rule", "count"),
    [("hebb", 5), ("storkey", 25), ("projection", 90), ({"type": "gradient", "decay": 0.01}, 120)],
)
def test_every_pattern_is_stable_up_to_the_limit_of_the_rule(rule, count):
    """The default decay of 0.1 gives up a unit in about one set of 120 patterns in twelve."""
    assert share("monitors.stability.all", rule, randoms(count), 0, 20, 1)[0] >= 0.9


@pytest.mark.parametrize(
    ("rule", "published"),
    [("hebb", 0), ("storkey", 0.25), ("projection", 0.59), ("gradient", 0.84)],
)
def test_exact_recall_from_ten_flips_with_fifty_patterns(rule, published):
    found, error = share("exact", rule, randoms(50), 10, 10, 50)
    assert found == pytest.approx(published, abs=4 * np.sqrt(2) * error + 0.005)


@pytest.mark.parametrize(
    ("rule", "published"),
    [("hebb", 0.12), ("storkey", 0.92), ("projection", 0.97), ("gradient", 0.97)],
)
def test_exact_recall_of_the_six_letters_from_three_flips(rule, published):
    found, error = share("exact", rule, {"type": "builtin", "name": "mackay-letters"}, 3, 1, 600)
    assert found == pytest.approx(published, abs=4 * np.sqrt(2) * error + 0.005)


@pytest.mark.parametrize("rule", ["storkey", "projection", "gradient"])
def test_stable_is_not_recallable(rule):
    assert share("exact", rule, randoms(90), 10, 2, 45)[0] < 0.05
