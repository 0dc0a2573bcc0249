"""Hebb's rule, and why it fails when it does."""

from __future__ import annotations

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

import hopfield_sim as hs


class Hebb(hs.LearningRule):
    """wᵢⱼ = scale × Σ ξᵢ ξⱼ, summed over the patterns (Hopfield 1982)."""

    type = "hebb"
    takes_graph = True
    scale: Literal["units", "patterns"] | Annotated[float, Field(gt=0, lt=1e100)] = Field(
        "units",
        description="`units` for 1/N, or on a graph one over the mean number of neighbours; "
        "`patterns` for 1/P; or the factor itself.",
    )
    diagonal: bool = Field(False, description="Keep each unit's weight on itself.")

    def factor(self, neighbours: float, count: int) -> float:
        named = {"units": 1 / neighbours, "patterns": 1 / count}
        return named[self.scale] if isinstance(self.scale, str) else self.scale

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns = lesson.patterns
        scale = self.factor(lesson.neighbours, len(patterns) // lesson.copies) / lesson.copies
        weights = hs.FactorWeights(patterns.compact, scale=scale, diagonal=self.diagonal)
        return weights.on(lesson.graph)

    def why_unstable(self, patterns: hs.Patterns) -> str | None:
        """Correlation, if patterns overlap far more than random ones; else a high load."""
        count, size = len(patterns), patterns.size
        some = np.arange(0, count, -(-count // 256))
        sample = patterns.compact[some].astype(np.float32)
        overlaps = np.abs(sample @ sample.T) / size * (1 - np.eye(len(some)))
        pairs = max(len(some) * (len(some) - 1), 1)
        typical, chance = math.sqrt((overlaps**2).sum() / pairs), size**-0.5
        room = size / (4 * math.log(max(size, 2)))  # McEliece et al. 1987
        load = (
            f"the load is {count / size:.2g}, and Hebb's rule holds about {room:.0f} random "
            "patterns"
        )
        if typical <= 1.5 * chance and overlaps.max() <= 5 * chance:
            return f"{load} of this size without a fault" if count > max(room, 1) else None
        first, second = (patterns.names[some[k]] for k in divmod(int(overlaps.argmax()), len(some)))
        correlation = (
            f"the patterns are correlated ({first} and {second} overlap by {overlaps.max():.2f})"
        )
        return f"{correlation}; also, {load}" if count > 0.138 * size else correlation
