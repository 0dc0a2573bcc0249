"""Laying a state out as a picture."""

from __future__ import annotations

import math

import numpy as np

SHADES = " ░▒▓█"
"""A character for each value of `shade_rows`."""

_ONE_ROW = 16


def picture_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """Rows and columns for a network. A plain list of units is folded into a near square."""
    if len(shape) == 2:
        return shape[0], shape[1]
    size = shape[0]
    if size <= _ONE_ROW:
        return 1, size
    side = math.isqrt(size - 1) + 1
    columns = next((c for c in range(side, int(1.5 * side) + 1) if size % c == 0), side)
    return -(-size // columns), columns


def to_grid(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """One value for each unit, as rows and columns. Places with no unit are NaN."""
    rows, columns = picture_shape(shape)
    grid = np.full(rows * columns, np.nan, np.float32)
    grid[: values.size] = values.ravel()
    return grid.reshape(rows, columns)


def shrink(grid: np.ndarray, factor: int) -> np.ndarray:
    """The mean of each block of `factor` × `factor` values, leaving out NaN."""
    if factor == 1:
        return grid
    present = ~np.isnan(grid)
    sums, counts = np.where(present, grid, 0), present.astype(np.float32)
    for axis, length in enumerate(grid.shape):
        edges = np.arange(0, length, factor)
        sums, counts = np.add.reduceat(sums, edges, axis), np.add.reduceat(counts, edges, axis)
    return np.asarray(sums / np.where(counts, counts, np.nan))


def shade_rows(grid: np.ndarray) -> np.ndarray:
    """Shades from 0 to 4 for characters that each cover two rows. NaN counts as off."""
    padded = np.pad(np.nan_to_num(grid, nan=-1), ((0, len(grid) % 2), (0, 0)), constant_values=-1)
    return np.asarray(np.rint((padded[::2] + padded[1::2]).clip(-2, 2) + 2), int)


def is_shaded(state: np.ndarray) -> bool:
    """Whether many units are neither on nor off."""
    return bool(np.mean(np.abs(state) < 0.9) > 0.2)
