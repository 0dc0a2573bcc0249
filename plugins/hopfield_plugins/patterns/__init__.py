"""Patterns that come with the package, are written in the scenario, or are drawn at random."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Number
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

import hopfield_sim as hs

_INLINE = 20_000  # values; more are better kept in a file


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(Builtin, Inline, RandomPatterns)


class Builtin(hs.PatternSource):
    """Haykin's 12 × 10 digits, MacKay's 5 × 5 letters, or a 20 × 16 alphabet from A to Z."""

    type = "builtin"
    name: Literal["haykin-digits", "mackay-letters", "alphabet"] = Field(description="Which set.")

    def load(self, rng: np.random.Generator) -> hs.Patterns:
        path = Path(__file__).with_name(f"{self.name}.txt")
        return hs.FileOptions.model_validate({"path": path}).patterns()


class Inline(hs.PatternSource):
    """Patterns written in the scenario, as lists of numbers or as drawn blocks."""

    type = "inline"
    values: dict[hs.Name, hs.Picture] = Field(
        min_length=1, description="A list of patterns, or a mapping from names to them."
    )

    grey: bool = Field(False, description="Take the numbers as they are, not as on and off.")
    labels: list[hs.Name] | None = Field(None, description="The class of each pattern.")

    @field_validator("values", mode="before", json_schema_input_type=list[Any] | dict[Any, Any])
    @classmethod
    def _number_the_unnamed(cls, values: Any) -> Any:
        if not isinstance(values, list | tuple | np.ndarray):
            return values
        if len(values) and all(isinstance(value, Number | np.bool_) for value in values):
            values = [values]
        return {str(position): value for position, value in enumerate(values)}

    def load(self, rng: np.random.Generator) -> hs.Patterns:
        shape = max((hs.as_array(picture).shape for picture in self.values.values()), key=np.prod)
        rows, lowest = [], np.inf
        for name, picture in self.values.items():
            try:
                one = hs.Patterns(hs.as_array(picture, shape)[None], grey=self.grey)
            except hs.InputError as error:
                raise hs.InputError(str(error), "values", name) from None
            rows.append(one.compact[0])
            lowest = min(lowest, one.coding.low)
            if rows[-1].size != np.prod(shape):
                message = f"this has {rows[-1].size} units, and another pattern {np.prod(shape)}"
                raise hs.InputError(message, "values", name)
        coding = hs.Coding(low=lowest, high=float(np.max(rows)))
        patterns = hs.Patterns(rows, list(self.values), shape, grey=self.grey, coding=coding)
        return patterns.called(None, self.labels)

    @classmethod
    def recreate(cls, patterns: hs.Patterns, file: str) -> dict[str, Any] | None:
        if patterns.compact.size > _INLINE or patterns.grey or patterns.coding.medium == "text":
            return None
        written = (hs.as_picture(row.reshape(patterns.shape)) for row in patterns.compact)
        labels = {"labels": list(patterns.labels)} if patterns.labels else {}
        return {"values": dict(zip(patterns.names, written, strict=True)), **labels}


class RandomPatterns(hs.PatternSource):
    """Independent random units, drawn anew for each network."""

    type = "random"
    random = True
    size: int = Field(ge=1, title="units N", description="N, the number of units.")
    count: int | None = Field(
        None, ge=1, title="patterns P", description="P, the number of patterns."
    )
    load_: float | None = Field(
        None, alias="load", title="load P/N", gt=0, le=1e6, description="P/N, instead of `count`."
    )
    activity: float = Field(0.5, gt=0, lt=1, description="The chance that a unit is on.")

    @model_validator(mode="after")
    def _says_how_many(self) -> Self:
        if (self.count is None) == (self.load_ is None):
            raise hs.InputError("give one of `count` or `load`")
        return self

    @property
    def number(self) -> int:
        return self.count or max(1, round((self.load_ or 0) * self.size))

    def load(self, rng: np.random.Generator) -> hs.Patterns:
        count = self.number
        what = f"{count:,} patterns of {self.size:,} units"
        hs.require_memory((4 * count + 200) * self.size + 200 * count, what, power=1)
        on = np.empty((count, self.size), bool)
        for rows in hs.blocks(count, self.size):
            on[rows] = rng.random(on[rows].shape, np.float32) < self.activity
        return hs.Patterns(on, coding=hs.Coding())
