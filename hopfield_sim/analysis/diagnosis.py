"""Why stored patterns are not stable."""

from __future__ import annotations

import math

import numpy as np

from hopfield_sim.analysis.inspection import pattern_overlaps, spread_units
from hopfield_sim.patterns import Patterns


def cause_of_instability(patterns: Patterns) -> str | None:
    """Correlation, if patterns overlap far more than random ones; else the load, if it is high."""
    count, size = len(patterns), patterns.size
    some = spread_units(count, 256)
    overlaps = np.abs(pattern_overlaps(patterns, some))
    np.fill_diagonal(overlaps, 0)
    pairs = max(len(some) * (len(some) - 1), 1)
    typical, chance = math.sqrt((overlaps**2).sum() / pairs), size**-0.5
    room = size / (4 * math.log(max(size, 2)))  # McEliece et al. 1987, for Hebb's rule
    load = f"the load is {count / size:.2g}, and Hebb's rule holds about {room:.0f} random patterns"
    if typical <= 1.5 * chance and overlaps.max() <= 5 * chance:
        return f"{load} of this size without a fault" if count > max(room, 1) else None
    first, second = (patterns.names[some[k]] for k in divmod(int(overlaps.argmax()), len(some)))
    correlation = (
        f"the patterns are correlated ({first} and {second} overlap by {overlaps.max():.2f})"
    )
    return f"{correlation}; also, {load}" if count > 0.138 * size else correlation
