"""Classic rules that build on Hebb's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

import hopfield_sim as hs
from hopfield_plugins.inputs import DelayedSequence
from hopfield_plugins.learning.perceptron import Perceptron
from hopfield_plugins.squares import add_transpose

_BLOCK = 256  # patterns


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(Covariance, Storkey, Perceptron, Sequence)


class Sequence(hs.LearningRule):
    """Each pattern calls up the next, and the last the first: wᵢⱼ = Σ ξᵢ^(μ+1) ξⱼ^μ / N.

    With a `delay` the weights are Hebb's, and that term acts on the state of so long ago.
    """

    type = "sequence"
    takes_graph = True
    makes_fixed_points = False
    suggests: ClassVar[Mapping[str, str]] = {"scheduler": "synchronous"}
    delay: int | None = Field(
        None, ge=0, le=10**6, description="With it, Hebb's rule holds each pattern so many sweeps."
    )
    strength: float | None = Field(
        None, gt=-1e15, lt=1e15, description="Of the delayed term; by default 1.5."
    )

    @model_validator(mode="after")
    def _strength_is_of_a_delay(self) -> Self:
        if self.strength is not None and self.delay is None:
            raise hs.InputError(
                "`strength` is that of the delayed term: give a `delay`", "strength"
            )
        return self

    def check_graph(self) -> None:
        if self.delay is not None:
            message = "the delayed term of 'sequence' joins all units, whatever the `connectivity`"
            raise hs.InputError(message, "delay")

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns, scale = lesson.patterns.compact, 1 / lesson.neighbours / lesson.copies
        if self.delay is not None:
            return hs.FactorWeights(patterns, scale=scale)
        following = np.roll(patterns, -1, axis=0)
        return hs.FactorWeights(following, patterns, scale=scale).on(lesson.graph)

    def inputs(self) -> list[dict[str, Any]]:
        if self.delay is None:
            return []
        strength = 1.5 if self.strength is None else self.strength
        return [{"type": DelayedSequence.type, "delay": self.delay, "strength": strength}]


class Covariance(hs.LearningRule):
    """Hebb's rule about the mean m, for biased and sparse patterns: Σ (ξᵢ−m)(ξⱼ−m) / N(1−m²).

    With 0/1 units of mean activity a, a stored unit has a field near 1 − a if on, and −a if off
    (Tsodyks and Feigel'man 1988).
    """

    type = "covariance"
    takes_graph = True
    bias: bool | None = Field(
        None, description="Add the biases that centre the fields. By default, for ±1 units alone."
    )

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns = lesson.patterns
        mean = 2 * patterns.activity - 1
        if abs(mean) == 1:
            raise hs.InputError("every unit of every pattern is the same, so nothing varies")
        hs.require_memory(24 * patterns.compact.size, "the centred patterns", power=1)
        scale = 1 / (lesson.neighbours * (1 - mean**2) * lesson.copies)
        centre = 0 if self.bias is False else mean
        factors = hs.FactorWeights(patterns.compact - mean, scale=scale, centre=centre)
        weights = factors.on(lesson.graph)
        if not self.bias:
            return weights
        edges = weights.by_edge()
        return edges.with_values(edges.values, edges.scale)  # These keep it under any units.


class Storkey(hs.LearningRule):
    """Takes from each pattern what the earlier ones already predict (Storkey 1997).

    Δwᵢⱼ = (ξᵢξⱼ − ξᵢhⱼᵢ − hᵢⱼξⱼ)/N with hᵢⱼ = Σ_{k≠i,j} wᵢₖξₖ. With h = Wξ and u = (ξ/2 − h)/N that
    is W ← (1 + 2/N) W + ξuᵀ + uξᵀ off the diagonal, so a block of patterns is one matrix product.
    """

    type = "storkey"

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns, size = lesson.patterns.values, lesson.patterns.size
        hs.require_memory(32 * size**2, f"Storkey's rule for {size:,} units", power=2)
        growth, weights = 1 + 2 / size, np.zeros((size, size))
        for start in range(0, len(patterns), _BLOCK):
            block = patterns[start : start + _BLOCK]
            earlier = block @ weights if start else np.zeros(block.shape)
            parts, diagonal = np.empty(block.shape), np.zeros(size)
            for k, pattern in enumerate(block):  # `parts` and `diagonal` are in units of growthᵏ.
                recent = (parts[:k] @ pattern) @ block[:k] + (block[:k] @ pattern) @ parts[:k]
                field = growth**k * (earlier[k] + recent - diagonal * pattern)
                parts[k] = (pattern / 2 - field) / (size * growth ** (k + 1))
                diagonal += 2 * pattern * parts[k]
            weights += add_transpose(block.T @ parts)
            weights *= growth ** len(block)
            np.fill_diagonal(weights, 0)
        return hs.MatrixWeights(weights)
