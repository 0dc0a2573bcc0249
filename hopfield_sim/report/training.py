"""The history of training, as charts and in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from hopfield_sim.experiment.layout import Layout
from hopfield_sim.report.captions import briefly, key_in_words, measure_in_words
from hopfield_sim.report.words import counted, plain
from hopfield_sim.views.charts import Above, Axis, Chart, Line, wants_log

_MOST_CURVES = 10
_SAMPLES = 400
_MEASURES = "loss", "held_out_loss", "stable"


def history_chart(trainings: Sequence[dict[str, Any]], measure: str, layout: Layout) -> Chart:
    """A curve for each training, from iteration 0."""
    lines, varied = [], layout.axes
    for colour, training in enumerate(trainings[:_MOST_CURVES]):
        steps = training["history"]
        xs = np.unique(np.geomspace(1, len(steps), _SAMPLES).round().astype(int) - 1)
        name = ", ".join(briefly(value, varied[key]) for key, value in training["params"].items())
        lines.append(Line(xs, np.array([steps[k][measure] for k in xs], float), name, colour))
    x = Axis("iteration", log=max(line.xs[-1] for line in lines) > 50, whole=True)
    log = measure != "stable" and wants_log(np.concatenate([line.ys for line in lines]))
    legend = ", ".join(key_in_words(key, layout.registry) for key in varied) * (len(lines) > 1)
    legend += f" ({len(lines)} of {len(trainings)})" * (len(lines) < len(trainings))
    y = Axis(measure_in_words(measure), log=log, whole=measure == "stable")
    return Chart(lines, x, y, legend)


def history_charts(trainings: Sequence[dict[str, Any]], layout: Layout) -> Above:
    starts = [training["history"][0] for training in trainings]
    measured = [name for name in _MEASURES if any(start[name] is not None for start in starts)]
    return Above(*(history_chart(trainings, measure, layout) for measure in measured))


def describe_training(found: dict[str, Any]) -> str:
    rest = {
        k: v for k, v in found.items() if v is not None and k not in ("iterations", "converged")
    }
    facts = ", ".join(f"{measure_in_words(k)} {plain(v)}" for k, v in rest.items())
    if "iterations" not in found:
        return f"Learned with {facts}."
    ending = {True: "converged in", False: "did not converge in", None: "took"}[
        found.get("converged")
    ]
    return f"Training {ending} {counted(found['iterations'], 'iteration')}: {facts}."
