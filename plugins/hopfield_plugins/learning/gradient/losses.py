"""The objective of MacKay's algorithm 42.9, and its variants, each written once.

M(W) = Σ φ(xᵢaᵢ) + (decay/2) Σ_{i<j} wᵢⱼ², over all examples x and units i, with a = Wx.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import hopfield_sim as hs

Loss = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
"""φ, φ′ and φ″ of the margins."""
Pairs = tuple[tuple[int, int], ...]


def logistic(margins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """φ = ln(1 + exp(−m)): minus the log of the chance of each unit, given the others."""
    small = np.exp(-np.abs(margins))
    wrong = np.where(margins > 0, small, 1) / (1 + small)
    return np.log1p(small) - np.minimum(margins, 0), -wrong, small / (1 + small) ** 2


def probability_flow(margins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """φ = exp(−m) = exp(−ΔE/2) (Hillar, Sohl-Dickstein and Koepsell 2012).

    They learn a threshold for each unit as well. Here there are only the weights.
    """
    flow = np.exp(np.minimum(-margins, 300))
    return flow, -flow, flow


LOSSES: dict[str, Loss] = {"logistic": logistic, "mpf": probability_flow}


class _Point(NamedTuple):
    x: np.ndarray
    decay: float
    value: float
    mean_loss: float  # of φ
    fields: np.ndarray
    slopes: np.ndarray  # ∂M/∂wᵢⱼ for each pair, as `_by_pair` lays them out
    bends: np.ndarray  # φ″


class Fit(hs.Objective):
    """M as a function of some parameters. A subclass says how they make the matrix."""

    scalable = True
    """Whether the parameters can scale all the weights up together."""

    def __init__(self, examples: np.ndarray, loss: Loss, decay: float) -> None:
        self.examples, self.loss, self.decay = examples, loss, decay
        self.size = examples.shape[1]
        self._last: _Point | None = None

    @abstractmethod
    def matrix(self, x: np.ndarray) -> Any:
        """Wᵀ"""

    def weights(self, x: np.ndarray) -> hs.Weights:
        return hs.MatrixWeights(self.matrix(x))

    def squares(self, x: np.ndarray, weights: Any) -> float:
        """Σ wᵢⱼ² over the pairs."""
        return float(np.vdot(weights, weights)) / 2

    @abstractmethod
    def pull_back(self, x: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """Derivatives by the parameters, from those by the weights."""

    def evaluate(self, x: np.ndarray) -> tuple[float, np.ndarray]:
        point = self.at(x)
        return point.value, self.pull_back(x, point.slopes)

    def mean_loss(self, weights: np.ndarray, examples: np.ndarray) -> float:
        return float(self.loss(examples * (examples @ weights))[0].mean())

    def at(self, x: np.ndarray) -> _Point:
        """Optimisers ask several things of one point, so the last one is kept."""
        last = self._last
        if last is None or last.decay != self.decay or not np.array_equal(last.x, x):
            weights = self.matrix(x)
            fields = self.examples @ weights
            losses, slopes, bends = self.loss(self.examples * fields)
            value = float(losses.sum() + self.decay / 2 * self.squares(x, weights))
            by_pair = self._by_pair(slopes * self.examples, weights)
            last = self._last = _Point(
                x.copy(), self.decay, value, float(losses.mean()), fields, by_pair, bends
            )
        return last

    def change_of_slopes(self, x: np.ndarray, change: np.ndarray) -> np.ndarray:
        """The Hessian by the weights, times a `change` of them."""
        return self._by_pair(self.at(x).bends * (self.examples @ change), change)

    def _by_pair(self, by_field: np.ndarray, decaying: np.ndarray) -> np.ndarray:
        half = self.examples.T @ by_field
        return np.asarray(symmetric(half) + self.decay * decaying)


def symmetric(half: np.ndarray) -> np.ndarray:
    """half + halfᵀ, with a zero diagonal."""
    whole = half + half.T
    np.fill_diagonal(whole, 0)
    return np.asarray(whole)


class PairFit(Fit):
    """One parameter for each pair of units."""

    def __init__(self, examples: np.ndarray, loss: Loss, decay: float) -> None:
        super().__init__(examples, loss, decay)
        self.pairs: Any = np.tri(self.size, k=-1, dtype=bool)

    def matrix(self, x: np.ndarray) -> np.ndarray:
        return self.spread(x)

    def spread(self, x: np.ndarray) -> np.ndarray:
        """The parameters in their places, and 0 elsewhere."""
        half = np.zeros((self.size, self.size))
        half[self.pairs] = x
        return symmetric(half)

    def pull_back(self, x: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        return np.asarray(slopes[self.pairs])

    def hessian_times(self, x: np.ndarray, v: np.ndarray) -> np.ndarray:
        return self.pull_back(x, self.change_of_slopes(x, self.spread(v.ravel())))


class FreeFit(PairFit):
    """One parameter for each of a few pairs. The other weights are `fixed`."""

    scalable = False

    def __init__(
        self, examples: np.ndarray, loss: Loss, decay: float, free: Pairs, fixed: np.ndarray
    ) -> None:
        super().__init__(examples, loss, decay)
        self.pairs = tuple(np.sort(free)[:, ::-1].T)
        self._fixed = fixed * (self.spread(np.ones(len(free))) == 0)

    def matrix(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(self._fixed + self.spread(x))

    def values(self, points: np.ndarray) -> np.ndarray:
        """M at many points, quickly: only the margins of the free pairs' units move."""
        units, origin = np.unique(self.pairs), self.at(np.zeros(points.shape[-1]))
        chosen = self.examples[:, units]
        margins = chosen * origin.fields[:, units]
        slopes = [
            chosen * (self.examples @ self.spread(v)[:, units]) for v in np.eye(origin.x.size)
        ]
        moved = self.loss(margins + np.tensordot(points, slopes, 1))[0] - self.loss(margins)[0]
        decayed = self.decay / 2 * np.square(points).sum(axis=-1)
        return np.asarray(origin.value + moved.sum(axis=(-1, -2)) + decayed)


class GraphFit(Fit):
    """One parameter for each pair of units that a graph joins, one way or both."""

    def __init__(self, examples: np.ndarray, loss: Loss, decay: float, graph: hs.Graph) -> None:
        super().__init__(examples, loss, decay)
        self.graph = graph

    def matrix(self, x: np.ndarray) -> Any:
        return self.graph.matrix(self._by_edge(x)).T

    def weights(self, x: np.ndarray) -> hs.Weights:
        return hs.SparseWeights(self.graph, self._by_edge(x))

    def squares(self, x: np.ndarray, weights: Any) -> float:
        return float(x @ x)

    def pull_back(self, x: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        return np.asarray(slopes[self.graph.leading])

    def hessian_times(self, x: np.ndarray, v: np.ndarray) -> np.ndarray:
        return self.pull_back(x, self.change_of_slopes(x, self.matrix(v.ravel())))

    def _by_edge(self, x: np.ndarray) -> np.ndarray:
        half = np.zeros(self.graph.edges)
        half[self.graph.leading] = x
        return self.graph.both_ways(half)

    def _by_pair(self, by_field: np.ndarray, decaying: Any) -> np.ndarray:
        half = self.graph.products(by_field, self.examples)
        return np.asarray(self.graph.both_ways(half) + self.decay * decaying.data)


class HiddenFit(Fit):
    """W = UUᵀ without its diagonal, where U joins each unit to some linear hidden units."""

    def matrix(self, x: np.ndarray) -> np.ndarray:
        factor = x.reshape(self.size, -1)
        return symmetric(factor @ factor.T / 2)

    def pull_back(self, x: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        return np.asarray(slopes @ x.reshape(self.size, -1)).ravel()

    def hessian_times(self, x: np.ndarray, v: np.ndarray) -> np.ndarray:
        change = symmetric(v.reshape(self.size, -1) @ x.reshape(self.size, -1).T)
        bending = self.pull_back(x, self.change_of_slopes(x, change))
        return np.asarray(bending + self.pull_back(v, self.at(x).slopes))
