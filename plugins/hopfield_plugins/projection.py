"""The projection, or pseudo-inverse, rule."""

from __future__ import annotations

import logging
from collections.abc import Callable

import numpy as np

import hopfield_sim as hs

_log = logging.getLogger("hopfield_sim.projection")


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(Projection)


class Projection(hs.LearningRule):
    """W projects onto the span of the patterns, so it holds them however alike they are.

    Personnaz, Guyon and Dreyfus 1985, with the diagonal removed as by Kanter and Sompolinsky 1987.
    """

    type = "projection"

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns = lesson.patterns
        what = f"projecting on {len(patterns):,} patterns of {patterns.size:,} units"
        hs.require_memory(48 * patterns.compact.size, what, power=1)
        vectors, sizes, _ = np.linalg.svd(patterns.compact.T.astype(float), full_matrices=False)
        basis = vectors.T[sizes > sizes[0] * max(patterns.compact.shape) * np.finfo(float).eps]
        if len(basis) == patterns.size:
            raise hs.InputError(
                f"these {len(patterns)} patterns span all {patterns.size} dimensions, so every "
                "weight would be 0. Store fewer patterns, or use more units"
            )
        # A stored unit has the field ξᵢ(1 − wᵢᵢ). Where wᵢᵢ is 1, the others say nothing of it.
        loose = np.einsum("kn,kn->n", basis, basis) > 1 - 1e-9
        basis[:, loose] = 0
        if lost := np.flatnonzero((patterns.compact[:, loose] < 0).any(axis=1)).tolist():
            _log.warning(
                "projection cannot hold %s: the other units do not determine unit %d, "
                "as when two patterns differ in it alone",
                ", ".join(patterns.names[k] for k in lost[:20]) + ", …" * (len(lost) > 20),
                loose.argmax(),
            )
        return hs.FactorWeights(basis)
