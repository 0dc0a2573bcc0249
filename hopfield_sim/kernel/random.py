"""Counter-based random numbers: draw k of a stream depends on its key and k alone.

That is why neither subscribers, block sizes nor workers can change a run, and why rewinding needs
only a counter. The generator is SplitMix64 (Steele, Lea and Flood 2014). `bits` and `uniform` work
in compiled code, and on NumPy arrays of uint64.
"""

from __future__ import annotations

import secrets
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np

from hopfield_sim.errors import InputError

MAX_SEED = 2**64 - 1

# Made once, since outside compiled code that takes longer than the arithmetic.
_ONE, _GAMMA = np.uint64(1), np.uint64(0x9E3779B97F4A7C15)
_FACTORS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)


class Purpose(IntEnum):
    """Each use of chance has a stream of its own, so that adding one disturbs no other."""

    PATTERNS = 0
    WEIGHTS = 1
    TRIALS = 2
    CUE = 3
    FLIPS = 4
    DAMAGE = 5
    ORDER = 6
    NOISE = 7
    HIDING = 8
    EXAMPLES = 9
    CUE_NOISE = 10
    CONNECTIVITY = 11


def bits(key: Any, counter: Any) -> Any:
    """The 64 bits at position `counter` of the stream `key`; also the key of a substream."""
    z = np.uint64(key) + (np.uint64(counter) + _ONE) * _GAMMA
    z = (z ^ (z >> _SHIFTS[0])) * _FACTORS[0]
    z = (z ^ (z >> _SHIFTS[1])) * _FACTORS[1]
    return z ^ (z >> _SHIFTS[2])


def uniform(key: Any, counter: Any) -> Any:
    """The number in [0, 1) at position `counter` of the stream `key`."""
    return np.int64(bits(key, counter) >> np.uint64(11)) * 2.0**-53


def derive(key: Any, *path: Any) -> Any:
    """The key of the substream at `path`. Any of the arguments may be an array."""
    with np.errstate(over="ignore"):
        for part in path:
            key = bits(key, part)
    return key


def generator(key: Any, *path: int) -> np.random.Generator:
    """A NumPy generator for the substream at `path`, for work outside the loop."""
    return np.random.default_rng(int(derive(key, *path)))


def trial_keys(seed: int, network: int, trials: range) -> np.ndarray:
    """The key from which each of these trials draws its cue, order, noise and damage."""
    return np.asarray(bits(_trials_key(seed, network), np.arange(trials.start, trials.stop)))


@lru_cache(maxsize=64)
def _trials_key(seed: int, network: int) -> Any:
    return derive(seed, network, Purpose.TRIALS)


def checked_seed(seed: int | None) -> int:
    """`seed` or, if there is none, a fresh one that is short enough to type."""
    if seed is None:
        return secrets.randbelow(2**32)
    if type(seed) is bool or not isinstance(seed, int | np.integer) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"seed: expected a whole number from 0 to 2**64 - 1, but got {seed!r}")
    return int(seed)
