"""Naming where a trial ended, when the patterns are shades and their signs say little."""

from __future__ import annotations

import numpy as np

from hopfield_sim.analysis.mixtures import Recipe
from hopfield_sim.analysis.outcome import Judge, Measures, best
from hopfield_sim.patterns import Patterns
from hopfield_sim.weights.factors import products

_SHADE = 0.02  # of the patterns' range


def wrong_shades(states: np.ndarray, references: np.ndarray, patterns: Patterns) -> np.ndarray:
    return np.asarray(np.abs(states - references) > _SHADE * patterns.span)


class GreyJudge(Judge):
    """An overlap is a cosine, nearness is distance, and a wrong unit is a shade off."""

    def overlaps(self, states: np.ndarray) -> np.ndarray:
        stored = self.patterns.compact
        norms = np.outer(np.linalg.norm(states, axis=1), np.linalg.norm(stored, axis=1))
        return np.asarray(products(states, stored) / np.where(norms, norms, 1))

    def measure(self, states: np.ndarray, targets: np.ndarray) -> Measures:
        stored = self.patterns.compact
        nearest = best(2 * products(states, stored) - (stored**2).sum(axis=1), targets)
        against = np.where(targets >= 0, targets, nearest)
        errors = wrong_shades(states, stored[against], self.patterns).sum(axis=1)
        return Measures(nearest, self.overlaps(states)[np.arange(len(states)), against], errors)

    def classify(
        self, states: np.ndarray, targets: np.ndarray, unsettled: np.ndarray
    ) -> tuple[list[str], list[Recipe | None]]:
        nearest = self.measure(states, targets).nearest
        wrong = wrong_shades(states, self.patterns.compact[nearest], self.patterns)
        is_stored = wrong.mean(axis=1) <= self.max_wrong
        fits = [unsettled, is_stored & ((nearest == targets) | (targets < 0)), is_stored]
        outcomes = np.select(fits, ["unsettled", "recalled", "wrong-pattern"], "distorted")
        return outcomes.tolist(), [None] * len(states)
