"""Timing two sides of a comparison in the same run."""

import time
from typing import NamedTuple

import numpy as np

BENCHMARKS = []


class Row(NamedTuple):
    work: str
    against: str
    ours: float  # seconds
    theirs: float
    goal: str


def benchmark(function):
    """Register a generator of rows."""
    BENCHMARKS.append(function)
    return function


def race(*sides, rounds=5):
    """The best time of each side, and its last answer. Sides take turns, so drift hits all."""
    best, answers = [np.inf] * len(sides), [side() for side in sides]
    for _ in range(rounds):
        for position, side in enumerate(sides):
            start = time.perf_counter()
            answers[position] = side()
            best[position] = min(best[position], time.perf_counter() - start)
    return best, answers


def noisy_cues(size, count, cues, flip=0.15):
    """Random patterns, cues with a share of their units flipped, and the pattern of each cue."""
    rng = np.random.default_rng(size + count)
    patterns = rng.choice([-1, 1], (count, size))
    targets = patterns[np.arange(cues) % count]
    flips = rng.permuted(np.tile(np.arange(size) < round(flip * size), (cues, 1)), axis=1)
    return patterns, np.where(flips, -targets, targets), targets


def agree(ours, theirs, slack=0.0):
    """Stop unless two samples have the same mean, to within five standard errors."""
    spread = max(np.var(ours), np.var(theirs))
    error = (spread / len(ours) + spread / len(theirs)) ** 0.5
    if abs(np.mean(ours) - np.mean(theirs)) > 5 * error + slack + 1e-9:
        raise SystemExit(f"The two sides disagree: {np.mean(ours)} against {np.mean(theirs)}")
