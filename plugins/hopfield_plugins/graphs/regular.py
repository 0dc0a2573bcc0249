"""Graphs that leave nothing to chance."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

import hopfield_sim as hs


class Lattice(hs.Connectivity):
    """Each unit is joined to those near it in the picture. A list of units is folded as drawn."""

    type = "lattice"
    radius: float = Field(1, ge=1, le=1000, description="1 gives four neighbours, and 1.5 eight.")
    periodic: bool = Field(True, description="Opposite sides meet.")

    def check_shape(self, shape: tuple[int, ...]) -> None:
        (rows, columns), size = hs.picture_shape(shape), math.prod(shape)
        if rows * columns != size:
            raise hs.InputError(
                f"{size:,} units do not fill a rectangle, as {rows * columns:,} would. "
                "For a ring, take `small-world` with `rewire: 0`"
            )
        hs.require_room_for_graph(size, size * len(self._steps(rows, columns)))

    def graph(self, shape: tuple[int, ...], rng: np.random.Generator) -> hs.Graph:
        rows, columns = hs.picture_shape(shape)
        down, across = self._steps(rows, columns).T
        y = np.arange(rows, dtype=np.int32)[:, None, None] + down
        x = np.arange(columns, dtype=np.int32)[:, None] + across
        inside = self.periodic | (y >= 0) & (y < rows) & (x >= 0) & (x < columns)
        targets = y % rows * columns + x % columns
        sources = np.arange(rows * columns, dtype=np.int32).repeat(inside.sum(axis=2).ravel())
        return hs.Graph.joining(rows * columns, sources, targets[inside])

    def _steps(self, rows: int, columns: int) -> np.ndarray:
        """From a unit to each neighbour, down and across. None goes right round."""
        reaches = (min(int(self.radius), side - 1) for side in (rows, columns))
        down, across = np.meshgrid(*(np.arange(-r, r + 1, dtype=np.int32) for r in reaches))
        distance = np.hypot(down, across, dtype=float)
        return np.stack([down, across], axis=2)[(distance > 0) & (distance <= self.radius)]


class Layers(hs.Connectivity):
    """The units fall into layers, in order. Each is joined to all of the layers beside its own.

    Two layers are a bidirectional associative memory (Kosko 1988).
    """

    type = "layers"
    sizes: list[Annotated[int, Field(ge=1)]] = Field(
        min_length=2, description="The number of units in each layer."
    )

    def check_shape(self, shape: tuple[int, ...]) -> None:
        if (total := sum(self.sizes)) != (size := math.prod(shape)):
            raise hs.InputError(f"they add up to {total:,}, and there are {size:,} units", "sizes")
        hs.require_room_for_graph(size, 2 * sum(a * b for a, b in pairwise(self.sizes)))

    def graph(self, shape: tuple[int, ...], rng: np.random.Generator) -> hs.Graph:
        size = sum(self.sizes)
        layers = np.split(np.arange(size, dtype=np.int32), np.cumsum(self.sizes[:-1]))
        sources = np.concatenate([one.repeat(len(other)) for one, other in pairwise(layers)])
        targets = np.concatenate([np.tile(other, len(one)) for one, other in pairwise(layers)])
        return hs.Graph.joining(size, sources, targets, both_ways=True)
