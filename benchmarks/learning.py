"""Learning 200 patterns of 1,024 units, up to the weight matrix."""

import hopfieldkit
import numpy as np

import hopfield_sim as hs
from harness import Row, benchmark, noisy_cues, race

PATTERNS = noisy_cues(1024, 200, 1)[0]


def textbook_storkey():
    weights = np.zeros((1024, 1024))
    for x in PATTERNS.astype(float):
        field = weights @ x
        weights += (np.outer(x, x) - np.outer(x, field) - np.outer(field, x) + 2 * weights) / 1024
        np.fill_diagonal(weights, 0)
    return weights


@benchmark
def learning():
    peers = [
        (
            "hebb",
            "hopfieldkit",
            lambda: hopfieldkit.HopfieldNetwork(1024).fit(PATTERNS).weights,
            "20×",
        ),
        ("storkey", "its NumPy form", textbook_storkey, "20×"),
        (
            "perceptron",
            "hopfieldkit",
            lambda: hopfieldkit.PerceptronHopfieldNetwork(1024).fit(PATTERNS, seed=0).weights,
            "10×",
        ),
    ]
    for rule, against, peer, goal in peers:
        times, answers = race(lambda rule=rule: hs.learn(PATTERNS, rule).weights, peer, rounds=2)
        if rule == "perceptron":  # Many weights solve it.
            assert all((PATTERNS * (PATTERNS @ weights) > 0).all() for weights in answers)
        else:
            np.testing.assert_allclose(*answers, atol=1e-9)
        yield Row(f"`{rule}`, N = 1024, P = 200", against, *times, goal)
