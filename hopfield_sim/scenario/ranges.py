"""The values that `vary` gives a key: a list, or a range."""

from __future__ import annotations

import math
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from hopfield_sim.components.base import Settings
from hopfield_sim.errors import InputError

MAX_POINTS = 100_000


class Range(Settings):
    """Evenly spaced numbers, both ends included."""

    start: float = Field(alias="from", description="The first value.")
    to: float = Field(description="The last value.")
    step: float | None = Field(None, description="The distance between values; by default 1.")
    count: int | None = Field(None, ge=1, le=MAX_POINTS, description="How many, instead of `step`.")
    log: bool = Field(False, description="Space `count` values by a constant ratio.")

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.count and self.step is not None:
            raise InputError("give `step` or `count`, not both", "count")
        if self.log and not (self.count and self.start > 0 and self.to > 0):
            raise InputError("a `log` range needs a `count`, and ends above 0", "log")
        if self.step == 0 or not (self.count or self._steps <= MAX_POINTS):
            raise InputError(f"a range may have {MAX_POINTS:,} values at most", "step")
        return self

    @property
    def _steps(self) -> float:
        return abs((self.to - self.start) / (self.step or 1))

    def values(self) -> list[float]:
        if self.count:
            numbers = (np.geomspace if self.log else np.linspace)(self.start, self.to, self.count)
        else:
            step = math.copysign(self.step or 1, self.to - self.start)
            numbers = self.start + step * np.arange(math.floor(self._steps + 1e-9) + 1)
        # 0.1 + 0.2 should read 0.3, and −0.3 + 3 × 0.1 should read 0.
        noise = 0 if self.log else 1e-12 * abs(self.to - self.start)
        rounded = [float(f"{n:.12g}") if abs(n) > noise else 0.0 for n in numbers]
        return [int(n) for n in rounded] if all(n.is_integer() for n in rounded) else rounded


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return Range.model_validate(value).values()
    if isinstance(value, range | np.ndarray):
        return np.asarray(value[: MAX_POINTS + 1]).tolist()
    return value


Values = Annotated[
    list[Any],
    Field(min_length=1),
    BeforeValidator(_listed, json_schema_input_type=list[Any] | Range),
]
