"""Recall, against the Python Hopfield packages."""

import hopfieldkit
import numpy as np

import hopfield_sim as hs
from harness import Row, agree, benchmark, noisy_cues, race


def against_hopfieldkit(size, count, goal):
    patterns, cues, targets = noisy_cues(size, count, 500_000 // size)
    net, peer = hs.learn(patterns), hopfieldkit.HopfieldNetwork(size).fit(patterns)
    few = cues[: max(8, len(cues) // 20)]
    (ours, theirs), (states, peer_states) = race(
        lambda: net.recall_many(cues, seed=0).states,
        lambda: np.array([peer.recall(cue, seed=k) for k, cue in enumerate(few)]),
    )
    agree((states * targets).mean(axis=1), (peer_states * targets[: len(few)]).mean(axis=1))
    work = f"`recall_many`, N = {size}, P = {count}"
    return Row(work, "hopfieldkit", ours / len(cues), theirs / len(few), goal)


@benchmark
def recall_many():
    yield against_hopfieldkit(1024, 100, "50×")
