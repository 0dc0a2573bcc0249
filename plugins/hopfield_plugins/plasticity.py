"""Plasticity: weights that follow the states of a run."""

from __future__ import annotations

from collections.abc import Callable

from pydantic import Field

import hopfield_sim as hs


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(HebbianPlasticity)


def hebb(weight: float, pre: float, post: float, kept: float, rate: float) -> float:
    return kept * weight + rate * (pre * post)


class HebbianPlasticity(hs.Plasticity):
    """Learns the states that it visits: W ← (1 − decay) W + rate s sᵀ / N, off the diagonal.

    On a graph, the mean number of neighbours stands for N.
    """

    type = "hebb"
    rate: float = Field(
        0.01, gt=-1e15, lt=1e15, title="rate of plasticity", description="Below 0, it unlearns."
    )
    decay: hs.Share = Field(0.0, description="The share of each weight that is lost each time.")

    def synapse(self, neighbours: float) -> hs.Synapse:
        return hs.Synapse(hebb, (1 - self.decay, self.rate / neighbours), symmetric=True)
