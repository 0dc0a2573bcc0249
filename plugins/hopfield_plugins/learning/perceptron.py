"""The perceptron rule, over all pairs of units or over the edges of a graph."""

from __future__ import annotations

import logging
from typing import Any

import numpy as np
from pydantic import Field

import hopfield_sim as hs
from hopfield_plugins.squares import add_transpose

_log = logging.getLogger("hopfield_sim.rules")


def count_stable(patterns: np.ndarray, fields: np.ndarray) -> int:
    return int(((fields >= 0) == (patterns > 0)).all(axis=1).sum())


class Perceptron(hs.LearningRule):
    """Adds Hebb's term wherever a unit is not yet stable by the margin (Gardner 1988).

    Its `loss` is the number of such units. The weights are scaled to a mean field of 1.
    """

    type = "perceptron"
    iterative = takes_graph = True
    margin: float = Field(0, ge=0, description="κ: a unit needs ξᵢaᵢ > κ‖wᵢ‖.")
    max_iterations: int = Field(2000, ge=1, description="The most passes over the patterns.")

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns, clean = lesson.patterns.values, (lesson.clean or lesson.patterns).values
        counts = _EdgeCounts(lesson.graph) if lesson.graph else _Counts(lesson.patterns.size)
        for iteration in range(self.max_iterations + 1):
            matrix = counts.matrix()
            fields = patterns @ matrix.T
            needed = self.margin * np.sqrt((matrix * matrix).sum(axis=1)) if self.margin else 0
            weak = patterns * fields <= needed
            stable = count_stable(clean, clean @ matrix.T if lesson.noisy else fields)
            lesson.report(hs.TrainingStep(iteration, int(weak.sum()), stable), counts.matrix)
            if not weak.any() or iteration == self.max_iterations:
                break
            rows = weak.any(axis=1)
            counts.add((patterns * weak)[rows], patterns[rows])
        lesson.findings["converged"] = not weak.any()
        if weak.any():
            _log.warning(
                "the perceptron rule did not converge in %d passes: "
                "lower the margin or the load, or raise max_iterations",
                self.max_iterations,
            )
        return counts.weights(1 / (np.abs(fields).mean() or 1))


class _Counts:
    """Whole numbers, so that ties stay exact."""

    def __init__(self, size: int) -> None:
        hs.require_memory(32 * size**2, f"the perceptron rule for {size:,} units", power=2)
        self._values = np.zeros((size, size))

    def matrix(self) -> Any:
        return self._values

    def add(self, weak: np.ndarray, patterns: np.ndarray) -> None:
        self._values += add_transpose(weak.T @ patterns)
        np.fill_diagonal(self._values, 0)

    def weights(self, scale: float) -> hs.Weights:
        return hs.MatrixWeights(self._values, scale)


class _EdgeCounts:
    """Two units that feed each other share one weight."""

    def __init__(self, graph: hs.Graph) -> None:
        hs.require_memory(
            40 * graph.edges, f"the perceptron rule on {graph.edges:,} edges", power=1
        )
        self._graph, self._values = graph, np.zeros(graph.edges)

    def matrix(self) -> Any:
        return self._graph.matrix(self._values)

    def add(self, weak: np.ndarray, patterns: np.ndarray) -> None:
        terms = self._graph.products(weak.astype(np.int8), patterns.astype(np.int8))
        self._values += self._graph.both_ways(terms.astype(float))

    def weights(self, scale: float) -> hs.Weights:
        return hs.SparseWeights(self._graph, self._values, scale)
