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


def on_ramp(ramp: np.ndarray, ticks: float) -> Any:
    """A division here would hold up the decision of every update."""
    start, rise, end, until = ramp[0], ramp[1], ramp[2], ramp[3]
    return end if ticks >= until else start + rise * ticks


def move_ramps(response: Response, ticks: float) -> None:
    for k in range(response.moving):
        response.parameters[k] = on_ramp(response.ramps[k], ticks)
