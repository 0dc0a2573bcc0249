"""Inputs, plasticity and unlearning."""

import numpy as np

import hopfield_sim as hs
from harness import Row, agree, benchmark, noisy_cues, race


@benchmark
def ramped_input():
    """Both sides do the same number of updates, since noise keeps them from resting."""
    ramp = {"type": "pattern", "pattern": 1, "strength": {"from": 0, "to": 2, "over": 200}}
    options = {"units": {"type": "glauber", "temperature": 0.2}, "max_sweeps": 200, "seed": 0}
    for count in 20, 100:
        patterns = noisy_cues(2000, count, 1)[0]
        net, cues = hs.learn(patterns), patterns[[0] * 10]
        times, answers = race(
            lambda net=net, cues=cues: net.recall_many(cues, input=ramp, **options),
            lambda net=net, cues=cues: net.recall_many(cues, **options),
        )
        assert [trials[0].nearest for trials in answers] == ["1", "0"]
        work = f"a ramped input, N = 2,000, P = {count}, an update"
        yield Row(work, "no input", *np.array(times) / (10 * 200 * 2000), "≤ 2×")


@benchmark
def plasticity():
    rule = {"type": "hebb", "rate": 0.01, "decay": 0.01}
    for size in 200, 1000:
        patterns, cues, _ = noisy_cues(size, 11, 1)
        net = hs.learn(patterns)

        def by_hand(net=net, state=cues[0], size=size):
            weights = net.weights.copy()
            for _ in range(100):
                state = np.where(weights @ state >= 0, 1.0, -1.0)
                weights *= 0.99
                weights += np.outer(0.01 / size * state, state)
                np.fill_diagonal(weights, 0)
            return -state @ weights @ state / 2

        options = {"plasticity": rule, "scheduler": "synchronous", "max_sweeps": 100}
        times, energies = race(lambda n=net, c=cues[0], o=options: n.recall(c, **o).energy, by_hand)
        np.testing.assert_allclose(*energies)
        work = f"plasticity, synchronous, N = {size:,}, a step"
        yield Row(work, "a product and an outer product", *np.array(times) / 100, "2×")


@benchmark
def unlearning():
    """NumPy keeps the fields current, and goes straight to a random one of the unstable units."""
    for size, dreams in (200, 300), (1000, 20):
        patterns = noisy_cues(size, 3 * size // 10 + 1, 1)[0]

        def by_hand(x=patterns * 1.0, size=size, dreams=dreams):
            rng, weights = np.random.default_rng(0), x.T @ x / size
            for _ in range(dreams):
                np.fill_diagonal(weights, 0)
                state = np.where(rng.random(size) < 0.5, 1.0, -1.0)
                fields = weights @ state
                while (unstable := np.flatnonzero((fields >= 0) != (state > 0))).size:
                    unit = unstable[int(rng.random() * unstable.size)]
                    state[unit] *= -1
                    fields += 2 * state[unit] * weights[unit]
                weights -= np.outer(0.01 / size * state, state)
            np.fill_diagonal(weights, 0)
            return weights

        rule = {"type": "unlearning", "dreams": dreams, "rate": 0.01}
        times, answers = race(
            lambda p=patterns, r=rule: hs.learn(p, r, seed=0).weights, by_hand, rounds=3
        )
        agree(*(np.vecdot(patterns @ weights, patterns) for weights in answers))
        work = f"`unlearning`, N = {size:,}, a dream"
        yield Row(work, "a loop over the unstable units", *np.array(times) / dreams, "2×")
