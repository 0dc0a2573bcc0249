"""Looking into weights and patterns of any size, without building an N × N matrix."""

from __future__ import annotations

import numpy as np

from hopfield_sim.network.patterns import Patterns
from hopfield_sim.network.weights import Weights, products


def stride_for(size: int, most: int) -> int:
    """How far apart units must be for at most so many to be left."""
    return -(-size // most)


def spread_units(size: int, most: int) -> np.ndarray:
    """All the units or, if there are more than `most`, evenly spaced ones."""
    return np.arange(0, size, stride_for(size, most))


def heat_map(weights: Weights, intact: Weights, stride: int) -> np.ndarray:
    """An overview of the weights, with NaN for those that are zero and were not."""
    values = weights.overview(stride)
    if weights is intact:
        return values
    return np.where((values == 0) & (intact.overview(stride) != 0), np.nan, values)


def pattern_overlaps(patterns: Patterns, which: np.ndarray | slice = slice(None)) -> np.ndarray:
    return np.asarray(products(patterns.compact[which], patterns.compact[which]) / patterns.size)


def field_of(weights: Weights, state: np.ndarray, unit: int) -> float:
    return float(next(weights.survey(state[None]))[1].values[0, unit])


def strongest_inputs(
    weights: Weights, state: np.ndarray, unit: int, count: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """The units that push hardest on `unit`, their weights, and how many feed it in all."""
    sources, row = weights.inputs_of(unit)
    strongest = np.argsort(-np.abs(row * state[sources]), kind="stable")[:count]
    return sources[strongest], row[strongest], len(sources)
