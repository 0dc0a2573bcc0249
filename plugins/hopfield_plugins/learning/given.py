"""Weights that are given or drawn instead of learned."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

import hopfield_sim as hs
from hopfield_plugins.squares import gaussian

Side = Annotated[int, Field(ge=1, le=256)]


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(Matrix, Saved, RandomWeights, Blank)


class Matrix(hs.LearningRule):
    """Weights written out in full. They need no patterns, and need not be symmetric."""

    type = "matrix"
    values: hs.Numbers = Field(description="Row i holds the weights into unit i.")
    bias: hs.Numbers | None = Field(None, description="One number for each unit, or for all.")

    @model_validator(mode="after")
    def _is_a_network(self) -> Self:
        self._weights()
        return self

    def own_size(self) -> int:
        return len(self.values)

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        return self._weights()

    def _weights(self) -> hs.Weights:
        shared = self.bias is not None and self.bias.ndim == 0
        bias = np.full(self.values.shape[:1], self.bias) if shared else self.bias
        return hs.MatrixWeights(self.values, bias=bias)


class Saved(hs.LearningRule):
    """The weights of a network that `net.save` or the terminal UI wrote."""

    type = "file"
    path: hs.InputPath = Field(description="The `.npz` file. `patterns: file` can read it too.")

    def own_size(self) -> int:
        return self._weights.size

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        return self._weights

    @classmethod
    def recreate(cls, file: str) -> dict[str, Any]:
        return {"path": file}

    def inputs(self) -> list[dict[str, Any]]:
        return list(self._saved.inputs)

    @cached_property
    def _saved(self) -> Any:
        return hs.read_network(self.path)

    @property
    def _weights(self) -> hs.Weights:
        saved = self._saved
        if saved.weights is None:
            raise hs.InputError(f"{self.path} holds no weights; use its patterns with {saved.rule}")
        return saved.weights  # type: ignore[no-any-return]


class RandomWeights(hs.LearningRule):
    """Gaussian weights of variance 1/N, with a zero diagonal. If symmetric, a spin glass."""

    type = "random"
    size: int | None = Field(None, ge=1, description="N; by default that of the patterns.")
    symmetric: bool = Field(True, description="Make wᵢⱼ equal wⱼᵢ.")

    def own_size(self) -> int | None:
        return self.size

    def check(self, outline: hs.Outline) -> None:
        _require_room(outline.size)

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        _require_room(size := self.size or lesson.patterns.size)
        return hs.MatrixWeights(gaussian(size, size**-0.5, lesson.rng, symmetric=self.symmetric))


class Blank(hs.LearningRule):
    """Weights of zero: for plasticity to learn, or as a page to draw memories on in the UI."""

    type = "blank"
    shape: tuple[Side, Side] = Field(description="Its rows and its columns.")

    def own_size(self) -> int:
        return self.shape[0] * self.shape[1]

    def own_shape(self) -> tuple[int, int]:
        return self.shape

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        return hs.FactorWeights(np.zeros((1, self.own_size()), np.int8))


def _require_room(size: int) -> None:
    hs.require_memory(24 * size**2, f"random weights for {size:,} units", power=2)
