"""Naming where a trial ended. All states here have off as −1 and on as +1."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from hopfield_sim.analysis.mixtures import Mixtures, Recipe
from hopfield_sim.patterns import Patterns
from hopfield_sim.weights.factors import products

OUTCOMES = (
    "unsettled",
    "faded",
    "recalled",
    "wrong-pattern",
    "reversed",
    "mixture",
    "distorted",
    "spin-glass",
)

_FADED = 0.1  # mean size of a state
_DISTORTED = 0.5  # overlap
_BIASED = 0.15  # distance of the patterns' activity from a half


class Measures(NamedTuple):
    """How states lie to their targets or, without one, to the nearest patterns."""

    nearest: np.ndarray
    overlap: np.ndarray
    errors: np.ndarray


class Judge:
    """Compares states with stored patterns. A target of −1 means that there is none."""

    def __init__(self, patterns: Patterns, max_wrong: float) -> None:
        self.patterns, self.max_wrong = patterns, max_wrong

    def overlaps(self, states: np.ndarray) -> np.ndarray:
        """m^μ = ξ^μ·s / N, for each state and pattern."""
        return np.asarray(products(states, self.patterns.compact) / self.patterns.size)

    def measure(self, states: np.ndarray, targets: np.ndarray) -> Measures:
        overlaps = self.overlaps(states)
        nearest = best(np.abs(overlaps) + 1e-13 * (overlaps > 0), targets)
        against = np.where(targets >= 0, targets, nearest)
        errors = np.count_nonzero(np.sign(states) != self.patterns.compact[against], axis=1)
        return Measures(nearest, overlaps[np.arange(len(states)), against], errors)

    def classify(
        self, states: np.ndarray, targets: np.ndarray, unsettled: np.ndarray
    ) -> tuple[list[str], list[Recipe | None]]:
        """The first outcome that fits each state, and the parts of those that are mixtures."""
        stored = self.patterns.compact
        signs = np.sign(states).astype(np.int8)
        overlaps = self.overlaps(signs)
        closest = best(overlaps, targets)
        is_stored = self.same(signs, stored[closest])
        all_off = (signs < 0).all(axis=1) & (stored[closest] > 0).any(axis=1)
        fits = [
            unsettled,
            (np.abs(states).mean(axis=1) < _FADED) | all_off,
            is_stored & ((closest == targets) | (targets < 0)),
            is_stored,
            self.same(signs, -stored[overlaps.argmin(axis=1)]),
        ]
        recipes: list[Recipe | None] = [None] * len(states)
        if (rest := np.flatnonzero(~np.any(fits, axis=0))).size:
            for row, recipe in self._mixtures.find(signs[rest], overlaps[rest], self.same):
                recipes[rest[row]] = recipe
        fits += [
            np.array([recipe is not None for recipe in recipes]),
            np.abs(overlaps).max(axis=1) >= _DISTORTED,
            np.ones(len(states), bool),
        ]
        return [OUTCOMES[first] for first in np.argmax(fits, axis=0).tolist()], recipes

    def same(self, signs: np.ndarray, references: np.ndarray) -> np.ndarray:
        """Whether each row is its reference, but for `max_wrong` of the units.

        With biased patterns that share holds for the on and the off units apart: otherwise
        a blank state would pass for any sparse pattern.
        """
        wrong, allowed = signs != references, self.max_wrong * (1 + 1e-12)
        if abs(self.patterns.activity - 0.5) <= _BIASED:
            return np.asarray(_count(wrong) <= allowed * self.patterns.size)
        on, off = references > 0, references < 0
        return np.asarray(
            (_count(wrong & on) <= allowed * _count(on))
            & (_count(wrong & off) <= allowed * _count(off))
        )

    @cached_property
    def _mixtures(self) -> Mixtures:
        return Mixtures(self.patterns.compact)


def _count(marks: np.ndarray) -> np.ndarray:
    return np.asarray(marks.sum(axis=1, dtype=np.int32))


def best(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The column of each row's highest score; the target wins a tie."""
    rows, top = np.arange(len(scores)), scores.argmax(axis=1)
    return np.where((targets >= 0) & (scores[rows, targets] == scores[rows, top]), targets, top)
