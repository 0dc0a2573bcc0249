"""One course of training: it reports each iterate, and decides when to stop."""

from __future__ import annotations

import logging
import math
from contextlib import suppress
from typing import Any

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.learning.gradient import minimum
from hopfield_plugins.learning.gradient.losses import Fit
from hopfield_plugins.learning.perceptron import count_stable

_log = logging.getLogger("hopfield_sim.gradient")
_GAP = 1e-8  # of the loss: how far above its minimum counts as there
_CURVATURE = 0.01  # assumed at first, where the decay guarantees less
_PATIENCE = 20  # iterations with no better held-out loss
_EXPLOSION = 1e6


class Course:
    def __init__(
        self, fit: Fit, lesson: hs.Lesson, held_out: np.ndarray | None, max_iterations: int
    ) -> None:
        self._fit, self._lesson, self._held_out, self._limit = fit, lesson, held_out, max_iterations
        self._clean = (lesson.clean or lesson.patterns).values
        self._unseen = lesson.unseen.values if lesson.unseen else held_out
        self._iteration, self._first_loss, self._rises = -1, math.inf, 0
        self._best, self._waited = math.inf, 0
        self._curvature, self._endless = _CURVATURE, False
        self.converged = False

    def run(self, optimizer: hs.Optimizer, start: np.ndarray) -> np.ndarray:
        """Go on from `start`. Gives the last iterate or, with a held-out share, the best."""
        with suppress(StopIteration), np.errstate(over="ignore", invalid="ignore"):
            self._visit(start)
            optimizer.minimise(self._fit, start, self._visit)
        return self._x

    def conclude(self) -> dict[str, Any]:
        if not self.converged:
            _log.warning(
                "training did not converge in %d iterations: %s", self._iteration, self._reason()
            )
        if self._held_out is not None and self._kept.iteration == 0:
            _log.warning(
                "no step helped the held-out share, so nothing was learned: early stopping needs "
                "several `examples` of each pattern"
            )
        kept = self._kept._asdict()
        best = {"best_iteration": kept["iteration"]} if self._held_out is not None else {}
        return (
            {k: v for k, v in kept.items() if k != "iteration"}
            | best
            | {"converged": self.converged}
        )

    def _reason(self) -> str:
        if self._endless or (not self._fit.decay and minimum.fits_all(self._fit, self._x)):
            return (
                "with no decay the loss has no finite minimum, since larger weights always fit "
                "these examples better. Give `decay` a value above 0"
            )
        if self._rises > self._iteration / 4:
            return "the loss keeps rising and falling, so lower the rate"
        return "raise max_iterations or the decay, or try l-bfgs"

    def _visit(self, x: np.ndarray) -> None:
        fit = self._fit
        loss, gradient = fit.evaluate(x)
        self._iteration += 1
        if self._iteration == 0:
            self._first_loss = self._last_loss = loss
        if not loss <= _EXPLOSION * self._first_loss:
            raise hs.InputError(
                f"training diverged: the loss grew from {self._first_loss:.4g} to {loss:.4g} in "
                f"{self._iteration} iterations. Lower the rate, or use `rate: optimal`",
                "rate",
            )
        self._rises, self._last_loss = self._rises + (loss > self._last_loss), loss
        weights = None if self._unseen is None else fit.matrix(x)
        fields = fit.at(x).fields if weights is None else self._clean @ weights
        unseen = (
            None
            if weights is None or self._unseen is None
            else fit.mean_loss(weights, self._unseen)
        )
        stable, seen = count_stable(self._clean, fields), unseen and fit.at(x).mean_loss
        step = hs.TrainingStep(self._iteration, loss, stable, unseen, seen)
        self._lesson.report(step, lambda: fit.matrix(x).T)
        score = -math.inf
        if weights is not None and self._held_out is not None:
            score = fit.mean_loss(weights, self._held_out)
        self._waited += 1
        if score <= self._best:
            self._x, self._kept, self._best, self._waited = x.copy(), step, score, 0
        self.converged = self._waited >= _PATIENCE or self._has_arrived(x, loss, gradient)
        if self.converged or self._endless or self._iteration >= self._limit:
            raise StopIteration

    def _has_arrived(self, x: np.ndarray, loss: float, gradient: np.ndarray) -> bool:
        fit = self._fit
        # A function that curves by at least c lies within |gradient|²/2c of its minimum.
        if gradient @ gradient / (2 * max(fit.decay, self._curvature)) > _GAP * max(loss, 1):
            return False
        # Early stopping that has passed its best iterate has no use for the minimum.
        if fit.decay >= self._curvature or self._waited or minimum.is_near(fit, x):
            return True
        self._curvature /= 100
        self._endless = not fit.decay
        return False
