"""What becomes of the value that a rule gives. The loop and the lockstep both compile this."""

from __future__ import annotations

from typing import Any

import numpy as np

from hopfield_sim.kernel.layout import Response


def is_allowed(response: Response, new: float) -> Any:
    if response.continuous:
        return abs(new) < np.inf
    return (new == response.off) | (new == response.on)


def approach(response: Response, old: float, new: float, unknown: bool) -> float:
    """A unit goes part of the way at a `rate` below 1, unless it has no value to start from."""
    return new if (response.rate == 1) | unknown else old + response.rate * (new - old)


def move_ramps(response: Response, ticks: float) -> None:
    """A division here would hold up the decision of every update."""
    for k in range(response.moving):
        start, rise, end, until = (
            response.ramps[k, 0],
            response.ramps[k, 1],
            response.ramps[k, 2],
            response.ramps[k, 3],
        )
        response.parameters[k] = end if ticks >= until else start + rise * ticks
