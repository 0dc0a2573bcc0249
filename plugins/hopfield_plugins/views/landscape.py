"""The energy of every state of a tiny network, or along a slice through a larger one."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.views import basins, slices
from hopfield_plugins.views.state import picture

MOST_UNITS = 8  # for which every state is drawn
_LISTED = 9  # patterns


class Landscape(hs.View):
    """Up to 8 units, every state by its energy and its basin. Otherwise a slice of the energy."""

    type = "landscape"

    def check(self, outline: hs.Outline) -> None:
        if not (_is_tiny(outline) or outline.patterns):
            raise hs.InputError(f"it needs stored patterns, or up to {MOST_UNITS} binary units")

    def draw(self, frame: hs.Frame) -> hs.charts.Drawing:
        if tiny := _is_tiny(frame.simulator.outline):
            small, large, words = basins.drawn(frame)
        else:
            small, words = slices.drawn(frame)
            large = small
        caption, above, beside = hs.charts.Caption(words), hs.charts.Above, hs.charts.Beside
        if not frame.simulator.patterns:
            return hs.charts.Either(above(large, caption, width=110), above(small, caption))
        stored = _stored(frame)
        side = stored if tiny else above(stored, picture(frame, frame.signed, "now"))
        return hs.charts.Either(
            above(beside(large, side), caption, width=110),
            above(beside(small, stored), caption),
            above(small, caption),
        )


def _is_tiny(outline: hs.Outline) -> bool:
    return outline.size <= MOST_UNITS and not outline.continuous


def _stored(frame: hs.Frame) -> hs.charts.Table:
    """The patterns that are nearest, with their energies."""
    patterns = frame.simulator.outline.stored
    listed = sorted(np.argsort(-np.abs(frame.overlaps), kind="stable")[:_LISTED].tolist())
    rows = []
    for position in listed:
        name = patterns.names[position]
        unstable = frame.stable is not None and name not in frame.stable
        state = frame.simulator.unit_rule.scale.from_signed(patterns.compact[position])
        energy = _energy(frame.simulator, position) - frame.input @ state
        rows.append(["✗" * unstable + name[:14], hs.number(energy)])
    marked = listed.index(frame.reference) if frame.reference in listed else None
    return hs.charts.Table(rows, "memory, energy", marked)


@lru_cache(maxsize=4 * _LISTED)
def _energy(simulator: hs.Simulator, position: int) -> float:
    state = simulator.unit_rule.scale.from_signed(simulator.outline.stored.compact[[position]])
    return float(simulator.weights.energies(state)[0])
