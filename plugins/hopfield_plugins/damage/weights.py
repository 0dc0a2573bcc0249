"""Damage to weights."""

from __future__ import annotations

from abc import abstractmethod
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

import hopfield_sim as hs
from hopfield_plugins.damage.amounts import Amount, Lottery, draw
from hopfield_plugins.squares import gaussian


class NeedsMatrix(hs.Damage):
    room: ClassVar[int] = 20
    """Bytes for each weight, asked for before training. A matrix that proves to be of floats asks
    for its further copies itself."""

    def check(self, outline: hs.Outline) -> None:
        if outline.learning_rule and not outline.learning_rule.pairwise:
            raise hs.InputError(
                f"a {outline.learning_rule.type} memory keeps its patterns, and has no weights "
                "between pairs of units to damage. Its units can be killed, stuck or flipped"
            )
        what = f"damaging the weights of {outline.size:,} units"
        advice = "Damage to units needs no matrix."
        hs.require_memory(self.room * outline.size**2, what, advice, power=2)


class SteadyDamage(NeedsMatrix):
    """It leaves nothing to chance, so all trials can share its result."""

    @abstractmethod
    def harm(self, weights: hs.MatrixWeights) -> hs.MatrixWeights: ...

    def in_advance(self, weights: hs.Weights) -> hs.Weights:
        return self.harm(weights.matrix())

    def apply(self, sim: hs.Simulation, rng: np.random.Generator) -> None:
        sim.set_weights(self.harm(sim.weights.matrix()))


class DeleteWeights(Amount, NeedsMatrix, hs.EditingDamage):
    """Sets randomly chosen weights to zero."""

    type = "delete-weights"
    shortcut = "x"
    symmetric: bool = Field(True, description="Delete pairs; if false, single directions.")

    @model_validator(mode="after")
    def _says_how_many(self) -> Self:
        self.require_one_of("count", "fraction")
        return self

    def check(self, outline: hs.Outline) -> None:
        super().check(outline)
        self.out_of(self._total(outline.size), "weights")

    def edit(self, outline: hs.Outline) -> hs.Edit:
        total = self._total(outline.size)
        lottery = Lottery.of(self.out_of(total, "weights"), total)
        return hs.Edit(delete, (lottery, self.symmetric), weights=True, symmetric=self.symmetric)

    def _total(self, size: int) -> int:
        return size * (size - 1) // (1 + self.symmetric)


def delete(subject: hs.Subject, lottery: Lottery, symmetric: bool) -> None:
    weights, kept = subject.weights, lottery.spared
    draw(lottery, subject.key[0])
    start, pairs = 0, len(weights) * (len(weights) - 1) // 2
    for i in range(len(weights)):
        below, above = kept[start : start + i], kept[start + (0 if symmetric else pairs) :]
        row, column = weights[i], weights[:, i]
        for j in range(below.size):
            row[j] *= below[j]
        for j in range(below.size):
            column[j] *= above[j]
        start += i


class WeightNoise(NeedsMatrix):
    """Adds Gaussian noise to every weight off the diagonal, deleted ones included."""

    type = "weight-noise"
    room = 50
    sigma: float | None = Field(
        None, ge=0, description="The standard deviation; by default that of the weights."
    )
    symmetric: bool = Field(True, description="Give wᵢⱼ and wⱼᵢ the same noise.")

    def apply(self, sim: hs.Simulation, rng: np.random.Generator) -> None:
        weights = sim.weights.matrix()
        values = weights.dense()
        sigma = float(values.std()) if self.sigma is None else self.sigma
        values += gaussian(weights.size, sigma, rng, symmetric=self.symmetric)
        sim.set_weights(hs.MatrixWeights(values, bias=weights.bias))


class ClipWeights(SteadyDamage):
    """Keeps only the sign of each weight or, given a `limit`, cuts off the larger ones."""

    type = "clip-weights"
    limit: float | None = Field(
        None, gt=0, description="The largest size. Without it, all get the same, their mean size."
    )

    def harm(self, weights: hs.MatrixWeights) -> hs.MatrixWeights:
        if self.limit:
            values = weights.dense()
            return hs.MatrixWeights(values.clip(-self.limit, self.limit, values), 1, weights.bias)
        mean = np.abs(weights.values).sum(dtype=float) / max(np.count_nonzero(weights.values), 1)
        return hs.MatrixWeights(np.sign(weights.values), weights.scale * mean, weights.bias)


class DecayWeights(SteadyDamage):
    """Shrinks every weight. Sign units notice only through their biases; others grow noisier."""

    type = "decay-weights"
    factor: hs.Share = Field(0.9, description="What each weight is multiplied by.")

    def harm(self, weights: hs.MatrixWeights) -> hs.MatrixWeights:
        return hs.MatrixWeights(weights.values, weights.scale * self.factor, weights.bias)
