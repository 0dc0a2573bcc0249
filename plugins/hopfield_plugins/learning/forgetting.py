"""Rules that forget: old patterns for the sake of new ones, or spurious states during sleep."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Self

import numpy as np
from pydantic import Field, model_validator

import hopfield_sim as hs
from hopfield_plugins.plasticity import HebbianPlasticity

_FORGOTTEN = 1e-30  # the weight of a pattern that can no longer change any sum
_TIE = 1e-9


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(Palimpsest, Unlearning, Dreaming)


def add_within(
    patterns: np.ndarray, weights: np.ndarray, first: int, step: float, bound: float
) -> None:
    """Some rows of W, from `first` on. Each stays in the cache while all the patterns pass."""
    for k in range(len(weights)):
        row = weights[k]
        for pattern in patterns:
            change = step * pattern[first + k]
            for unit in range(row.size):
                row[unit] = min(max(row[unit] + change * pattern[unit], -bound), bound)


def add_on_edges(
    by_unit: np.ndarray,
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    step: float,
    bound: float,
) -> None:
    for source in range(len(by_unit)):
        for edge in range(starts[source], starts[source + 1]):
            pre, post, weight = by_unit[source], by_unit[targets[edge]], 0.0
            for k in range(pre.size):
                weight = min(max(weight + step * pre[k] * post[k], -bound), bound)
            weights[edge] = weight


class Palimpsest(hs.LearningRule):
    """Each pattern is written over the earlier ones, so the latest are always held.

    With `decay`, W ← (1 − decay) W + ξξᵀ/N (Mézard, Nadal and Toulouse 1986). With `bound`,
    W ← clip(W + ξξᵀ/√N, ±bound) (Parisi 1986).
    """

    type = "palimpsest"
    takes_graph = True
    decay: hs.Share | None = Field(None, description="The share that each new pattern erases.")
    bound: float | None = Field(None, gt=0, lt=1e15, description="Or the largest size of a weight.")

    @model_validator(mode="after")
    def _says_how(self) -> Self:
        if (self.decay is None) == (self.bound is None):
            raise hs.InputError("give one of `decay` or `bound`")
        return self

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        patterns, size, copies = lesson.patterns.compact, lesson.patterns.size, lesson.copies
        if copies > 1:  # The noisy copies of one pattern are learned together, as one.
            patterns = patterns.reshape(copies, -1, size).swapaxes(0, 1).reshape(-1, size)
        if self.bound is None:
            left = (1 - (self.decay or 0)) ** (np.arange(len(patterns))[::-1] // copies) / copies
            kept = left > _FORGOTTEN
            hs.require_memory(32 * size * int(kept.sum()), "the fading patterns", power=1)
            factors = patterns[kept] * np.sqrt(left[kept, None])
            return hs.FactorWeights(factors, scale=1 / lesson.neighbours).on(lesson.graph)
        step = lesson.neighbours**-0.5 / copies
        if graph := lesson.graph:
            values = np.empty(graph.edges)
            given = hs.constant(patterns.T), graph.starts, graph.targets
            hs.call_compiled(add_on_edges, *given, values, step, self.bound)
            return hs.SparseWeights(graph, values)
        hs.require_memory(24 * size**2, f"bounded weights for {size:,} units", power=2)
        weights = np.zeros((size, size))
        for rows in hs.blocks(size, patterns.size // 64):
            hs.call_compiled(add_within, patterns, weights[rows], rows.start, step, self.bound)
        np.fill_diagonal(weights, 0)
        return hs.MatrixWeights(weights)

    def why_unstable(self, patterns: hs.Patterns) -> str:
        return "this rule forgets the older ones"


def take_away(
    patterns: np.ndarray, fields: np.ndarray, dream: np.ndarray, step: float, wrong: np.ndarray
) -> None:
    """Follow W ← W − step s sᵀ in the fields of the patterns, and count their unstable units."""
    for k in range(len(patterns)):
        pattern, field, product, count = patterns[k], fields[k], 0.0, 0
        for unit in range(dream.size):
            product += pattern[unit] * dream[unit]
        for unit in range(dream.size):
            field[unit] -= step * (product * dream[unit] - pattern[unit])
            count += (field[unit] > -_TIE) != (pattern[unit] > 0)
        wrong[k] = count


class Unlearning(hs.LearningRule):
    """Hebb's rule, and then dreams: from a random state the network falls to a fixed point s, and
    W ← W − rate s sᵀ/N (Hopfield, Feinstein and Palmer 1983).

    An iteration is a dream, and the `loss` is the number of unstable units in all the patterns.
    """

    type = "unlearning"
    iterative = True
    dreams: int = Field(1000, ge=0, le=10**6, description="How many. Too many erase everything.")
    rate: float = Field(0.01, gt=0, le=100, description="The share of a pattern that each undoes.")

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        size, clean = lesson.patterns.size, (lesson.clean or lesson.patterns).compact
        hebb = hs.FactorWeights(lesson.patterns.compact, scale=1 / size / lesson.copies)
        asleep = HebbianPlasticity.model_construct(rate=-self.rate, every=math.inf)  # When told.
        simulator = hs.Simulator.of(hebb, plasticity=asleep, stop={"max_sweeps": 1e12})
        sim = simulator.start(simulator.cues(np.ones((1, size)), int(lesson.rng.integers(2**63))))
        fields = np.concatenate([part.values for _, part in hebb.survey(clean)])
        wrong, step = np.zeros(len(clean), np.int64), 0.0
        for dream in range(self.dreams + 1):
            if dream:
                sim.set_state(np.where(lesson.rng.random(size) < 0.5, 1.0, -1.0))
                sim.advance()
                sim.learn()
                step = self.rate / size
            hs.call_compiled(take_away, clean, fields, sim.state, step, wrong)
            progress = hs.TrainingStep(dream, int(wrong.sum()), int(np.count_nonzero(wrong == 0)))
            lesson.report(progress, lambda: sim.weights.matrix().dense())
        return sim.weights


class Dreaming(hs.LearningRule):
    """Hebb's rule after a sleep of length t: W = ξᵀ (1 + t)(I + tC)⁻¹ ξ / N, with C = ξξᵀ/N.

    It tends to the projection rule (Fachechi, Agliari and Barra 2019).
    """

    type = "dreaming"
    sleep: float = Field(10.0, ge=0, le=1e9, description="t. At 0 it is Hebb's rule.")

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        from scipy.linalg import solve_triangular

        count, size = len(lesson.patterns), lesson.patterns.size
        what = f"dreaming of {count:,} patterns of {size:,} units"
        hs.require_memory(32 * count * (size + count), what, power=2)
        patterns, scale = lesson.patterns.values, 1 / size / lesson.copies
        root = np.linalg.cholesky(np.eye(count) + self.sleep * scale * (patterns @ patterns.T))
        factors = solve_triangular(root, patterns, lower=True, check_finite=False)
        return hs.FactorWeights(factors, scale=(1 + self.sleep) * scale)
