"""Parts of a picture that a cue can hide."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from hopfield_sim.components.base import Settings
from hopfield_sim.components.options import Share
from hopfield_sim.errors import InputError
from hopfield_sim.pictures.grid import picture_shape

Span = tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=1)]]


class Region(Settings):
    """A half, a rectangle, or a random share of the units."""

    half: Literal["top", "bottom", "left", "right"] | None = Field(None, description="That half.")
    rows: Span | None = Field(None, description="[first, stop): from 0, without the last.")
    columns: Span | None = Field(None, description="[first, stop): from 0, without the last.")
    fraction: Share | None = Field(None, description="This share, drawn anew for each trial.")

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: Any) -> Any:
        if isinstance(value, bool):
            raise InputError("say what to hide: a half such as `bottom`, a share, or `rows`")
        if isinstance(value, str):
            return {"half": value.removesuffix("-half")}
        return {"fraction": value} if isinstance(value, int | float) else value

    def mask(self, shape: tuple[int, ...]) -> np.ndarray:
        """The units that are hidden in every trial."""
        sides = picture_shape(shape)
        grid = np.zeros(sides, bool)
        if self.half:
            vertical = self.half in ("top", "bottom")
            view = grid if vertical and sides[0] > 1 else grid.T
            count = len(view) // 2
            view[
                slice(count) if self.half in ("top", "left") else slice(len(view) - count, None)
            ] = 1
        for name, span, side in zip(
            ("rows", "columns"), (self.rows, self.columns), sides, strict=True
        ):
            if span and not span[0] < span[1] <= side:
                raise InputError(f"expected [first, stop) within the {side} {name}", name)
        if self.rows or self.columns:
            grid[slice(*self.rows or (None,)), slice(*self.columns or (None,))] = True
        return grid.ravel()[: np.prod(shape)]


Hidden = Annotated[
    Region, BeforeValidator(lambda given: given, json_schema_input_type=Region | str | float)
]
