"""The theory that is laid over an experiment's chart, wherever it applies."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import hopfield_sim as hs
from hopfield_plugins.damage import ClipWeights, DeleteWeights
from hopfield_plugins.patterns import RandomPatterns
from hopfield_plugins.units import Glauber, Metropolis, Sign
from hopfield_plugins.weights import Hebb

_OVERLAPS = ("overlap", "monitors.overlap.mean")


@hs.hookimpl
def register_components(register: Callable[..., None]) -> None:
    register(OneStep, PerfectRecall, Retrieval, MixtureOfThree)


class Model(NamedTuple):
    """A scenario of unbiased random patterns under Hebb's rule, in the theory's terms."""

    size: int
    load: float
    temperature: float
    diagonal: bool
    deleted: float
    clipped: bool
    one_step: bool

    @classmethod
    def of(cls, scenario: hs.Scenario) -> Model | None:
        patterns, rule, units = scenario.patterns, scenario.weights, scenario.units
        if not (isinstance(patterns, RandomPatterns) and isinstance(rule, Hebb)):
            return None
        if patterns.activity != 0.5 or patterns.select or scenario.cue.clamp or patterns.size < 2:
            return None
        if not isinstance(units, Sign | Glauber | Metropolis):
            return None
        temperature: Any = getattr(units, "temperature", 0.0)
        size, kept, clipped = patterns.size, 1.0, False
        for damage in scenario.damage:
            if damage.at or damage.every:
                return None
            if isinstance(damage, DeleteWeights) and damage.symmetric:
                kept *= 1 - damage.out_of(pairs := size * (size - 1) // 2, "weights") / pairs
            elif isinstance(damage, ClipWeights) and not damage.limit and not temperature:
                clipped = True
            else:
                return None
        if isinstance(temperature, hs.Ramp):
            return None
        strength = rule.factor(size, patterns.number) * size * max(kept, 1e-9)
        stop = scenario.stop
        one_step = stop.max_sweeps == 1 and scenario.scheduler.type == "synchronous"
        load = patterns.number / size
        return cls(size, load, temperature / strength, rule.diagonal, 1 - kept, clipped, one_step)

    @property
    def intact(self) -> bool:
        return not self.deleted and not self.clipped


def from_a_pattern(scenario: hs.Scenario) -> bool:
    return scenario.cue.starts_given in ([], ["pattern"])


class OneStep(hs.Theory):
    """The share of a stored pattern's units that one synchronous step turns over."""

    type = "one-step"
    label = "½ erfc, for one step"

    def predict(self, scenario: hs.Scenario, measure: str) -> float | None:
        model, cue = Model.of(scenario), scenario.cue
        clean = from_a_pattern(scenario) and not (cue.flip or cue.flip_count or cue.hide)
        if not (model and model.one_step and model.intact and clean) or model.temperature:
            return None
        error = hs.theory.one_step_error(model.load, diagonal=model.diagonal)
        return {"error_rate": error, "overlap": 1 - 2 * error}.get(measure)


class PerfectRecall(hs.Theory):
    """The number of patterns up to which all of them, or most, are stable."""

    type = "perfect-recall"
    label = "N/(4 ln N) for all patterns, N/(2 ln N) for most"

    def margin(self, scenario: hs.Scenario, measure: str) -> float | None:
        whole = {"monitors.stability.all": True, "monitors.stability.share": False, "exact": False}
        model = Model.of(scenario)
        if not (model and model.intact and measure in whole) or model.diagonal or model.temperature:
            return None
        limit = hs.theory.perfect_recall_limit(model.size, all_patterns=whole[measure])
        return limit - model.load * model.size


class Retrieval(hs.Theory):
    """The retrieval state of Amit, Gutfreund and Sompolinsky, and where it ends."""

    type = "retrieval"
    label = "Amit–Gutfreund–Sompolinsky"

    def predict(self, scenario: hs.Scenario, measure: str) -> float | None:
        if (
            (model := self._model(scenario))
            and measure in _OVERLAPS
            and (scenario.cue.flip or 0) <= 0.2
        ):
            damage: Any = {"deleted": model.deleted, "clipped": model.clipped}
            return hs.theory.retrieval_overlap(model.load, model.temperature, **damage)
        return None

    def margin(self, scenario: hs.Scenario, measure: str) -> float | None:
        if (model := self._model(scenario)) and measure in ("recalled", *_OVERLAPS):
            damage: Any = {"deleted": model.deleted, "clipped": model.clipped}
            return hs.theory.critical_load(model.temperature, **damage) - model.load
        return None

    def _model(self, scenario: hs.Scenario) -> Model | None:
        model = Model.of(scenario)
        settled = model and not model.one_step and not model.diagonal
        little = model and model.temperature and scenario.scheduler.type == "synchronous"
        return model if settled and not little and from_a_pattern(scenario) else None


class MixtureOfThree(hs.Theory):
    """A mixture of three at low load: its overlaps, and the temperature at which it melts."""

    type = "mixture"
    label = "mixture of three, as α → 0"

    def predict(self, scenario: hs.Scenario, measure: str) -> float | None:
        model, room = Model.of(scenario), self.margin(scenario, measure)
        if model is None or room is None or measure not in _OVERLAPS or scenario.cue.target:
            return None
        if room > 0:
            return hs.theory.mixture_overlap(model.temperature)
        return hs.theory.retrieval_overlap(0, model.temperature)

    def margin(self, scenario: hs.Scenario, measure: str) -> float | None:
        model = Model.of(scenario)
        if model and model.intact and model.load <= 0.005 and len(scenario.cue.mixture or ()) == 3:
            return hs.theory.mixture_critical_temperature() - model.temperature
        return None
