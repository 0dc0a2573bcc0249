"""The loss over one or two free weights, and the ways down it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.learning.gradient.losses import FreeFit
from hopfield_plugins.learning.gradient.optimizers import LBFGS, NelderMead, Stepping, optimal_rate
from hopfield_plugins.learning.gradient.paths import Path, follow, simplex_after
from hopfield_plugins.learning.gradient.rule import Gradient

_MOVES = {"shift+left": (-1, 0), "shift+right": (1, 0), "shift+up": (0, 1), "shift+down": (0, -1)}
_FACTORS = {"[": 0.8, "]": 1.25}
_STEPS = {"half": 0.5, "optimal": 1, "twice": 2}
_GRID, _LEVELS, _COMPARED = 61, 7, 200  # points across; contours; iterations


class Surface(hs.View):
    """The loss over one or two `free` weights, with the path of each optimiser."""

    type = "surface"
    of_training = True
    keys: ClassVar[Mapping[str, str]] = {
        "o": "optimiser",
        **dict.fromkeys("[]=", "rate"),
        **dict.fromkeys(_MOVES, "start"),
    }

    def check(self, outline: hs.Outline) -> None:
        rule = outline.learning_rule
        if not (isinstance(rule, Gradient) and rule.free and len(rule.free) <= 2):
            raise hs.InputError("it needs `gradient` weights, of which one or two are `free`")
        if rule.early_stopping or rule.decay == "evidence":
            raise hs.InputError("it needs a loss that stays the same, over all the examples")

    def draw(self, frame: hs.TrainingFrame) -> hs.charts.Drawing:
        scene = _scene(frame)
        last = len(frame.steps) - 1
        path = scene.own_path(last if frame.findings else 2 ** last.bit_length())
        now = min(frame.iteration, len(path.iterates) - 1)
        caption = hs.charts.Caption(scene.describe(path, now), lines=2)
        if scene.start.size == 1:
            return hs.charts.Above(scene.curve(path, now), caption)
        own, others = scene.contours(path, now), scene.comparison(frame.iteration)
        both = hs.charts.Beside(own, others, width=110)
        return hs.charts.Either(hs.charts.Above(both, caption), hs.charts.Above(own, caption))

    def press(self, key: str, frame: hs.TrainingFrame) -> hs.LearningRule:
        scene = _scene(frame)
        if key in _MOVES:
            strides = np.array(_MOVES[key][: scene.start.size]) * np.ptp(scene.window, axis=1) / 20
            return scene.starting_at(scene.start + strides)
        if key == "o":
            names = list(scene.optimizers)
            following = names[(names.index(scene.optimizer.type) + 1) % len(names)]
            return scene.rule.model_copy(update={"optimizer": scene.optimizers[following]})
        if not isinstance(scene.optimizer, Stepping):
            raise hs.InputError(f"{scene.optimizer.type} has no rate; press o for another")
        now = scene.optimizer.first_rate(scene.fit, scene.start)
        rate = float(f"{now * _FACTORS[key]:.3g}") if key in _FACTORS else "optimal"
        own = scene.optimizer.model_copy(update={"rate": rate})
        return scene.rule.model_copy(update={"rate": "optimal", "optimizer": own})

    def click(self, x: float, y: float, frame: hs.TrainingFrame) -> hs.LearningRule:
        scene = _scene(frame)
        return scene.starting_at(np.array([x, y][: scene.start.size]))


class _Scene:
    """All that stays the same while one training is played."""

    def __init__(self, frame: hs.TrainingFrame) -> None:
        assert isinstance(frame.rule, Gradient)
        self.rule = rule = frame.rule
        fit = rule.fit(frame.lesson.patterns.values, frame.lesson.copies)
        assert isinstance(fit, FreeFit)
        self.fit, self.start = fit, rule.first(fit, frame.lesson)
        self.optimizer = rule.tuned(rule.optimizer)
        self.optimizers: dict[str, hs.Optimizer] = {}
        for kind in reversed(frame.registry.subclasses(hs.Optimizer)):
            with suppress(ValueError):  # It has an option that must be given.
                self.optimizers[kind.type] = kind()
        self.optimizers[rule.optimizer.type] = rule.optimizer
        self.minimum = follow(LBFGS(), fit, self.start, _COMPARED).iterates[-1]
        margin = np.maximum(0.45 * np.abs(self.start - self.minimum).max(), 0.5)
        seen = [self.start, self.minimum]
        if self.start.size == 1:
            longest = max(_STEPS.values()) * optimal_rate(fit, self.start)
            seen.append(self.start - longest * fit.evaluate(self.start)[1])
        ends = np.array([np.min(seen, axis=0), np.max(seen, axis=0)]).T
        self.window = ends + np.array([-margin, margin])
        self.axes = [
            hs.charts.Axis(f"weight between {i} and {j}", tuple(limits))
            for (i, j), limits in zip(rule.free or (), self.window.tolist(), strict=True)
        ]
        self._own: tuple[int, Path] | None = None

    def own_path(self, iterations: int) -> Path:
        if self._own is None or self._own[0] != iterations:
            self._own = iterations, follow(self.optimizer, self.fit, self.start, iterations)
        return self._own[1]

    def starting_at(self, start: np.ndarray) -> Gradient:
        return self.rule.model_copy(update={"start": tuple(start.round(2).tolist())})

    def describe(self, path: Path, now: int) -> str:
        rate = getattr(self.optimizer, "rate", None)
        how = self.optimizer.type + f" (rate: {rate})" * (rate is not None)
        x = path.iterates[now]
        place = ", ".join(hs.number(weight) for weight in x)
        text = f"{how}, iteration {now}: loss {self.fit.value(x):.4f} at ({place})."
        if now and isinstance(self.optimizer, Stepping):
            before = path.iterates[now - 1]
            slope = np.linalg.norm(self.fit.evaluate(before)[1]) or 1
            text += f" That step was {np.linalg.norm(x - before) / slope:.3g} × the gradient."
        return f"{text} The optimal rate here is {optimal_rate(self.fit, x):.3g}."

    def contours(self, path: Path, now: int) -> hs.charts.Chart:
        colour = list(self.optimizers).index(self.optimizer.type)
        other = int(colour % 8 != 1)
        marks: list[Any] = [self._contours]
        ends = path.iterates[max(now - 1, 0) : now + 1]
        tried = np.array([x for x in path.tried[now] if not (x == ends).all(axis=1).any()])
        if isinstance(self.optimizer, NelderMead) and len(path.tried) > 1:
            xs, ys = simplex_after(path, now, self.fit)[[0, 1, 2, 0]].T
            marks.append(hs.charts.Line(xs, ys, "simplex", other, "dotted"))
        elif tried.size:
            xs, ys = np.array([ends[0], tried[np.linalg.norm(tried - ends[0], axis=1).argmax()]]).T
            marks.append(hs.charts.Line(xs, ys, colour=other, style="dashed"))
            marks.append(hs.charts.Points(tried[:, 0], tried[:, 1], "tried", other))
        xs, ys = path.iterates[: now + 1].T
        marks += [
            hs.charts.Line(xs, ys, self.optimizer.type, colour, "arrows"),
            hs.charts.Points(self.minimum[:1], self.minimum[1:], colour="faint"),
            hs.charts.Points(xs[:1], ys[:1], colour=colour),
            hs.charts.Points(xs[-1:], ys[-1:], "now", "ink"),
        ]
        return hs.charts.Chart(marks, self.axes[0], self.axes[1])

    def comparison(self, now: int) -> hs.charts.Chart:
        marks: list[Any] = [self._contours]
        for colour, (name, path) in enumerate(self._paths.items()):
            xs, ys = path.iterates[: now + 1].T
            marks += [
                hs.charts.Line(xs, ys, colour=colour),
                hs.charts.Points(xs[-1:], ys[-1:], name, colour),
            ]
        return hs.charts.Chart(marks, self.axes[0], self.axes[1])

    def curve(self, path: Path, now: int) -> hs.charts.Chart:
        """At the minimum all steps are nil, so there those of the start are shown again."""
        ended = now == len(path.iterates) - 1
        x = self.start if ended else path.iterates[now]
        grid = np.linspace(self.window[0, 0], self.window[0, 1], 2 * _GRID)
        (value, slope), rate = self.fit.evaluate(x), optimal_rate(self.fit, x)
        parabola = value + slope * (grid - x) + (grid - x) ** 2 / (2 * rate)
        losses, passed = self.fit.values(grid[:, None]), path.iterates[: now + 1]
        marks: list[Any] = [
            hs.charts.Line(grid, parabola, "first parabola" if ended else "parabola", 1, "dashed"),
            hs.charts.Line(grid, losses, colour=0),
            hs.charts.Line(passed[:, 0], self.fit.values(passed), "", "faint", "arrows"),
        ]
        for colour, (name, factor) in enumerate(_STEPS.items(), 2):
            step = x - factor * rate * slope
            marks.append(hs.charts.Points(step, [self.fit.value(step)], name, colour))
        marks.append(hs.charts.Points(passed[-1], self.fit.values(passed[-1:]), "now", "ink"))
        limits = losses.min() - 0.15 * np.ptp(losses), losses.max()
        return hs.charts.Chart(marks, self.axes[0], hs.charts.Axis("loss", limits))

    @cached_property
    def _contours(self) -> hs.charts.Contours:
        """Spaced as the squares, so that those of a parabola would lie evenly."""
        xs, ys = (np.linspace(low, high, _GRID) for low, high in self.window)
        losses = np.array([self.fit.values(np.column_stack([xs, np.full(_GRID, y)])) for y in ys])
        levels = losses.min() + np.ptp(losses) * (np.arange(0.5, _LEVELS) / _LEVELS) ** 2
        return hs.charts.Contours(xs, ys, losses, levels)

    @cached_property
    def _paths(self) -> dict[str, Path]:
        tuned = {name: self.rule.tuned(optimizer) for name, optimizer in self.optimizers.items()}
        return {name: follow(o, self.fit, self.start, _COMPARED) for name, o in tuned.items()}


_scenes: WeakKeyDictionary[hs.Lesson, _Scene] = WeakKeyDictionary()


def _scene(frame: hs.TrainingFrame) -> _Scene:
    if frame.lesson not in _scenes:
        _scenes[frame.lesson] = _Scene(frame)
    return _scenes[frame.lesson]
