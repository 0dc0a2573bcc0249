"""Work on large square matrices, in place and in pieces that suit the cache and let Ctrl-C in."""

from __future__ import annotations

from itertools import combinations_with_replacement

import numpy as np

_SIDE = 128


def _bands(size: int) -> list[slice]:
    return [slice(start, start + _SIDE) for start in range(0, size, _SIDE)]


def add_transpose(values: np.ndarray) -> np.ndarray:
    """Turn A into A + Aᵀ, and return it."""
    for rows, columns in combinations_with_replacement(_bands(len(values)), 2):
        tile = values[rows, columns] + values[columns, rows].T
        values[rows, columns], values[columns, rows] = tile, tile.T
    return values


def gaussian(size: int, sigma: float, rng: np.random.Generator, *, symmetric: bool) -> np.ndarray:
    """A matrix of that standard deviation, with a zero diagonal."""
    values = np.empty((size, size))
    for rows in _bands(size):
        values[rows] = rng.normal(0, sigma, values[rows].shape)
    if symmetric:
        add_transpose(values)
        values /= 2**0.5
    np.fill_diagonal(values, 0)
    return values
