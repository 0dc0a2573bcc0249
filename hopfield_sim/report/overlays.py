"""What the installed theories say along the curves of an experiment."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from hopfield_sim.components.validation import validate
from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.experiment.experiment import Experiment
from hopfield_sim.experiment.layout import Layout
from hopfield_sim.report.curves import Curve, Curves
from hopfield_sim.scenario.schema import Scenario
from hopfield_sim.scenario.theory import Theory

_SAMPLES = 49


class Overlay(NamedTuple):
    """What a theory says along one curve: values, and the places of a transition."""

    curve: int
    name: str
    xs: np.ndarray
    ys: np.ndarray
    crossings: list[float]


def theory_overlays(layout: Layout, found: Curves) -> list[Overlay]:
    """Ask every installed theory about the series, or about values between those that were run."""
    if found.names is not None or found.across == "age":
        return []
    theories = [theory() for theory in reversed(layout.registry.subclasses(Theory))]
    overlays = []
    for position, curve in enumerate(found.curves):
        scenarios = dict(_scenarios(layout, found, curve))
        for theory in theories if scenarios else ():
            with calling_plugin():
                overlay = _overlay(theory, scenarios, found)
            if overlay:
                overlays.append(Overlay(position, theory.label, *overlay))
    return overlays


def _overlay(
    theory: Theory, at: dict[float, Scenario], found: Curves
) -> tuple[np.ndarray, np.ndarray, list[float]] | None:
    xs, scenarios = np.array(list(at)), list(at.values())
    if found.across == "time":
        course = theory.course(scenarios[0], found.measure)
        return (np.array([*course]), np.array([*course.values()]), []) if course else None
    margins = np.array([theory.margin(s, found.measure) for s in scenarios], float)
    ys = np.full(len(xs), np.nan)
    if not found.heat:
        ys[:] = np.array([theory.predict(s, found.measure) for s in scenarios], float)
    edges = np.flatnonzero(
        ((margins[:-1] > 0) != (margins[1:] > 0)) & np.isfinite(np.diff(margins))
    )
    shares = margins[edges] / (margins[edges] - margins[edges + 1])
    crossings = (xs[edges] + shares * np.diff(xs)[edges]).tolist()
    return (xs, ys, crossings) if crossings or np.isfinite(ys).any() else None


def _scenarios(layout: Layout, found: Curves, curve: Curve) -> Iterator[tuple[float, Scenario]]:
    between = (np.geomspace if found.log else np.linspace)(curve.xs[0], curve.xs[-1], _SAMPLES)
    whole = all(isinstance(x, int) for x in curve.xs) and curve.xs[-1] - curve.xs[0] > 1
    places = sorted({*curve.xs, *(between.round().astype(int) if whole else between).tolist()})
    for x in places if found.across in layout.axes else places[:1]:
        document = layout.document_at(
            curve.params | ({found.across: x} if found.across in layout.axes else {})
        )
        shared = layout.first.shared_with(document) if isinstance(layout, Experiment) else {}
        with suppress(InputError):  # The key takes only some numbers, or a plugin is gone.
            yield x, validate(Scenario, document.data | shared, layout.registry, document.folder)
