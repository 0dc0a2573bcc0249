"""The state that each trial starts from."""

from __future__ import annotations

from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from hopfield_sim.components.options import Name, Share
from hopfield_sim.errors import InputError
from hopfield_sim.network.selection import Selection
from hopfield_sim.reading.files import FileOptions
from hopfield_sim.scenario.pictures import Picture
from hopfield_sim.scenario.regions import Hidden

_STARTS = ("pattern", "state", "file", "text", "mixture", "random")
_OF_THE_START = ("target", "select", "per_label")


class Cue(Selection):
    """A start, and what is done to it. With no start, trials take the stored patterns in turn."""

    pattern: Name | None = Field(None, description="Start from the stored pattern of this name.")
    state: Picture | None = Field(None, description="Start from these numbers, or this drawing.")
    file: FileOptions | None = Field(None, description="Start from each cue in this file in turn.")
    text: Name | None = Field(None, description="Start from this text; `:` is unknown.")
    mixture: list[Name] | None = Field(
        None, min_length=1, description="Start from the sign of their sum; `-NAME` subtracts."
    )
    random: bool = Field(False, description="Start from a new random state in each trial.")
    target: Name | None = Field(None, description="The pattern that the start is meant to be.")
    flip: Share | None = Field(
        None,
        title="share of the cue flipped",
        description="Flip exactly this share of the units, rounded.",
    )
    flip_count: int | None = Field(
        None, ge=0, title="units flipped", description="Flip exactly this many units."
    )
    noise: float | None = Field(
        None, ge=0, lt=1e50, description="Then add Gaussian noise of this standard deviation."
    )
    hide: Hidden | None = Field(None, description="Then make this region unknown.")
    clamp: bool = Field(False, description="Keep the known units fixed.")

    @field_validator("file", mode="before", json_schema_input_type=str | FileOptions | None)
    @classmethod
    def _a_path_will_do(cls, value: Any) -> Any:
        return value if value is None or isinstance(value, dict | FileOptions) else {"path": value}

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if len(starts := self.starts_given) > 1:
            raise InputError(f"a cue has one start, not {' and '.join(starts)}", starts[1])
        if self.flip is not None and self.flip_count is not None:
            raise InputError("give `flip` or `flip_count`, not both", "flip_count")
        if (self.select or self.per_label) and starts not in ([], ["file"]):
            raise InputError(f"`{starts[0]}` is one cue, so there is none to select", starts[0])
        return self

    def starting_from(self, pattern: str | None) -> Cue:
        """The same treatment of another start."""
        blank = {name: Cue.model_fields[name].default for name in (*_STARTS, *_OF_THE_START)}
        return self.model_copy(update=blank | {"pattern": pattern})

    @property
    def has_target(self) -> bool:
        """In a network with patterns."""
        return self.target is not None or self.starts_given in ([], ["pattern"])

    @property
    def starts_given(self) -> list[str]:
        values = ((name, getattr(self, name)) for name in _STARTS)
        return [name for name, value in values if value is not None and value is not False]
