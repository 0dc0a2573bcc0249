"""The theory that is laid over an experiment's chart, wherever it applies.

Each theory lists the settings that it covers. Any other that is not at its default turns it off,
so a key or a component that this file has never heard of cannot put a curve over the wrong data.
"""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.damage.weights import ClipWeights, DeleteWeights
from hopfield_plugins.hebb import equations
from hopfield_plugins.hebb.rule import Hebb
from hopfield_plugins.monitors.lyapunov import Lyapunov
from hopfield_plugins.monitors.moments import Moments
from hopfield_plugins.monitors.series import Series
from hopfield_plugins.monitors.simple import Energy, Overlap, Stability
from hopfield_plugins.patterns import RandomPatterns
from hopfield_plugins.schedulers import Poisson, Random, RandomOrder, Sequential, Synchronous
from hopfield_plugins.units import Glauber, Metropolis, Sign

Coverage = Mapping[str, Container[type] | None]
"""Key paths, each with the very classes that it may hold, or None for any value."""

ASYNCHRONOUS = (RandomOrder, Sequential, Random, Poisson)
_NO_PART_IN_A_RUN = {*hs.Presentation.model_fields, "seed", "vary"}
HEBBIAN: Coverage = {
    "patterns": (RandomPatterns,),
    "weights": (Hebb,),
    "units": (Sign,),
    "scheduler": (*ASYNCHRONOUS, Synchronous),
    "monitors": (Energy, Overlap, Stability, Lyapunov, Series, Moments),
    **dict.fromkeys(["patterns.size", "patterns.count", "patterns.load", "weights.scale"]),
    **dict.fromkeys(
        ["networks", "trials", "max_wrong", "monitors.after", "monitors.of", "monitors.every"]
    ),
    **dict.fromkeys(["stop.max_sweeps", "stop.max_updates"]),
}
FLIPS: Coverage = dict.fromkeys(["cue.flip", "cue.flip_count"])
A_PATTERN: Coverage = dict.fromkeys(["cue.pattern", "cue.target"])
HEAT: Coverage = {"units": (Sign, Glauber, Metropolis), "units.temperature": (float, int)}

_AVERAGE = "monitors.overlap.mean"
_OVERLAPS = ("overlap", _AVERAGE)
_MOST_FLIPPED = 0.1  # With more, the size of the basin moves the cliff.
_SETTLING = 40  # sweeps, which an overloaded network of 1,000 units takes to lose a pattern
_LONG = 1000  # sweeps: the least that a run with no limit is given
_MOST_WRONG = 0.1  # A larger `max_wrong` counts what is left of a lost pattern as recalled.


def chosen(settings: hs.Settings, prefix: str = "") -> Iterator[tuple[str, type]]:
    """The key and the class of every component, and of every option that is not at its default."""
    for name, field in type(settings).model_fields.items():
        key, value = prefix + (field.alias or name), getattr(settings, name)
        default = field.get_default(call_default_factory=True)
        if key in _NO_PART_IN_A_RUN:
            continue
        parts = value if isinstance(value, list) else [value]
        if parts and all(isinstance(part, hs.Settings) for part in parts):
            for part in parts:
                if isinstance(part, hs.Component) or default != {}:  # A section is always there.
                    yield key, type(part)
                yield from chosen(part, f"{key}.")
        elif not np.array_equal(value, default):
            yield key, type(value)


def covered(scenario: hs.Scenario, coverage: Coverage) -> bool:
    return all(
        (classes := coverage.get(key, ())) is None or kind in classes
        for key, kind in chosen(scenario)
    )


class Model(NamedTuple):
    """A scenario of unbiased random patterns under Hebb's rule, in the theory's terms."""

    size: int
    load: float
    temperature: float
    diagonal: bool
    deleted: float
    clipped: bool
    sweeps: float

    @classmethod
    def of(
        cls, scenario: hs.Scenario, coverage: Coverage, most_flipped: float = _MOST_FLIPPED
    ) -> Model | None:
        patterns, rule, cue = scenario.patterns, scenario.weights, scenario.cue
        if not (isinstance(patterns, RandomPatterns) and isinstance(rule, Hebb)):
            return None
        size, kept = patterns.size, 1.0
        if size < 2 or not covered(scenario, coverage) or cue.target not in (None, cue.pattern):
            return None
        if (cue.flip or (cue.flip_count or 0) / size) > most_flipped:
            return None
        for damage in scenario.damage:
            if isinstance(damage, DeleteWeights):
                kept *= 1 - damage.out_of(pairs := size * (size - 1) // 2, "weights") / pairs
        clipped = any(isinstance(damage, ClipWeights) for damage in scenario.damage)
        strength = rule.factor(size, patterns.number) * size * max(kept, 1e-9)
        temperature = getattr(scenario.units, "temperature", 0.0) / strength
        load, sweeps = patterns.number / size, _longest_run(scenario, size)
        return cls(size, load, temperature, rule.diagonal, 1 - kept, clipped, sweeps)

    @property
    def damage(self) -> dict[str, Any]:
        return {"deleted": self.deleted, "clipped": self.clipped}

    def settles(self, scenario: hs.Scenario, measure: str) -> bool:
        """Whether the measure is of where the run ends up, not of its way there."""
        if measure != _AVERAGE:
            return self.sweeps >= _SETTLING
        start = max((m.after for m in scenario.monitors if isinstance(m, Overlap)), default=0)
        outweighed = self.temperature > 0 and self.sweeps >= _LONG
        return start < self.sweeps and (start >= _SETTLING or outweighed)


def _longest_run(scenario: hs.Scenario, size: int) -> float:
    sweeps, updates = scenario.stop.max_sweeps, scenario.stop.max_updates
    if updates is None:
        return _LONG if sweeps is None else sweeps
    return min(updates / size, math.inf if sweeps is None else sweeps)


class OneStep(hs.Theory):
    """The share of a stored pattern's units that one synchronous step turns over."""

    type = "one-step"
    label = "½ erfc, for one step"

    def predict(self, scenario: hs.Scenario, measure: str) -> float | None:
        own = {"scheduler": (Synchronous,), "weights.diagonal": None}
        model = Model.of(scenario, {**HEBBIAN, **A_PATTERN, **FLIPS, **own})
        if not model or model.sweeps != 1 or scenario.cue.flip or scenario.cue.flip_count:
            return None
        error = equations.one_step_error(model.load, diagonal=model.diagonal)
        return {"error_rate": error, "overlap": 1 - 2 * error}.get(measure)


class TwoSteps(hs.Theory):
    """The overlap after the first two synchronous steps from a noisy pattern."""

    type = "two-steps"
    label = "Gardner–Derrida–Mottishaw, exact for two steps"

    def course(self, scenario: hs.Scenario, measure: str) -> dict[float, float] | None:
        coverage = {**HEBBIAN, **A_PATTERN, **FLIPS, "scheduler": (Synchronous,)}
        model = Model.of(scenario, coverage, most_flipped=0.5)
        if not model or measure != "overlap":
            return None
        start = 1 - 2 * (scenario.cue.flip or (scenario.cue.flip_count or 0) / model.size)
        steps = enumerate(equations.first_steps(start, model.load), 1)
        return {time: overlap for time, overlap in steps if time <= model.sweeps}


class PerfectRecall(hs.Theory):
    """The number of patterns up to which all of them, or most, are stable."""

    type = "perfect-recall"
    label = "N/(4 ln N) for all patterns, N/(2 ln N) for most"

    def margin(self, scenario: hs.Scenario, measure: str) -> float | None:
        whole = {"monitors.stability.all": True, "monitors.stability.share": False, "exact": False}
        model = Model.of(scenario, {**HEBBIAN, **A_PATTERN, **FLIPS})
        if not model or measure not in whole:
            return None
        if measure == "exact" and not model.settles(scenario, measure):
            return None
        limit = equations.perfect_recall_limit(model.size, all_patterns=whole[measure])
        return limit - model.load * model.size


class Retrieval(hs.Theory):
    """The retrieval state of Amit, Gutfreund and Sompolinsky, and where it ends."""

    type = "retrieval"
    label = "Amit–Gutfreund–Sompolinsky"

    def predict(self, scenario: hs.Scenario, measure: str) -> float | None:
        if measure in _OVERLAPS and (model := self._model(scenario, measure)):
            return equations.retrieval_overlap(model.load, model.temperature, **model.damage)
        return None

    def margin(self, scenario: hs.Scenario, measure: str) -> float | None:
        if measure in ("recalled", *_OVERLAPS) and (model := self._model(scenario, measure)):
            return equations.critical_load(model.temperature, **model.damage) - model.load
        return None

    def _model(self, scenario: hs.Scenario, measure: str) -> Model | None:
        coverage = {**HEBBIAN, **A_PATTERN, **FLIPS, **HEAT}
        coverage |= {"damage": (DeleteWeights, ClipWeights)}
        coverage |= dict.fromkeys(["damage.count", "damage.fraction"])
        model = Model.of(scenario, coverage)
        if not model or not model.settles(scenario, measure):
            return None
        # Little's model has an equilibrium of its own, and clipping rescales the temperature.
        if model.temperature and (model.clipped or isinstance(scenario.scheduler, Synchronous)):
            return None
        if measure == "recalled" and not _last_errors(model) <= scenario.max_wrong <= _MOST_WRONG:
            return None
        return model


def _last_errors(model: Model) -> float:
    """The share of wrong units that the retrieval state has just before it ends, at T = 0."""
    load = equations.critical_load(0, **model.damage)
    return (1 - equations.retrieval_overlap(load, 0, **model.damage)) / 2


class MixtureOfThree(hs.Theory):
    """A mixture of three at low load: its overlaps, and the temperature at which it melts."""

    type = "mixture"
    label = "mixture of three, as α → 0"

    def predict(self, scenario: hs.Scenario, measure: str) -> float | None:
        if measure not in _OVERLAPS or not (model := self._model(scenario, measure)):
            return None
        if model.temperature < equations.mixture_critical_temperature():
            return equations.mixture_overlap(model.temperature)
        return equations.retrieval_overlap(0, model.temperature)

    def margin(self, scenario: hs.Scenario, measure: str) -> float | None:
        if measure in ("recalled", *_OVERLAPS) and (model := self._model(scenario, measure)):
            return equations.mixture_critical_temperature() - model.temperature
        return None

    def _model(self, scenario: hs.Scenario, measure: str) -> Model | None:
        coverage = {**HEBBIAN, **FLIPS, **HEAT, "scheduler": ASYNCHRONOUS, "cue.mixture": None}
        model, names = Model.of(scenario, coverage), scenario.cue.mixture or []
        added = {name for name in names if not name.startswith("-")}
        if not model or model.load > 0.005 or not len(names) == len(added) == 3:
            return None
        if measure == "recalled" and scenario.max_wrong > _MOST_WRONG:
            return None
        return model if model.settles(scenario, measure) else None
