"""Each memory, above the state in which it settles when nothing disturbs it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import ClassVar

import numpy as np
from pydantic import Field

import hopfield_sim as hs
from hopfield_plugins.views.state import picture

_ACROSS = 9  # memories on a page
_SWEEPS = 100


class Memories(hs.View):
    """Every memory, and where a run that starts from it ends."""

    type = "memories"
    shortcut = "a"
    keys: ClassVar[Mapping[str, str]] = {"o": "other memories"}
    page: int = Field(0, ge=0, description="Which nine it shows, counted from 0.")

    def check(self, outline: hs.Outline) -> None:
        if outline.patterns is None:
            raise hs.InputError("nothing is stored")

    def draw(self, frame: hs.Frame) -> hs.charts.Drawing:
        patterns = frame.simulator.outline.stored
        pages = np.array_split(np.arange(len(patterns)), -(-len(patterns) // _ACROSS))
        shown = pages[self.page % len(pages)]
        trials = _settled(frame.simulator, shown[0], shown[-1] + 1)
        starts = patterns.scale.to_signed(patterns.compact[shown])
        ends = patterns.scale.to_signed(trials.endings.signed)
        caption = hs.charts.Caption(_summary(trials, shown, len(patterns)))
        if frame.simulator.judge.decode(ends[0]) is not None:
            rows = [[trial.target, "→", trial.text, _fate(trial)] for trial in trials]
            return hs.charts.Above(hs.charts.Table(rows, words=4), caption)
        columns = (
            hs.charts.Above(picture(frame, start, trial.target), picture(frame, end, _fate(trial)))
            for trial, start, end in zip(trials, starts, ends, strict=True)
        )
        return hs.charts.Above(hs.charts.Beside(*columns), caption)

    def press(self, key: str, frame: hs.Frame) -> hs.View:
        return self.model_copy(update={"page": self.page + 1})


@lru_cache(maxsize=1)
def _settled(simulator: hs.Simulator, first: int, stop: int) -> hs.Trials:
    limit = min(simulator.limits.max_sweeps, _SWEEPS)
    alone = simulator.left_alone(stop={"max_sweeps": limit})
    states = alone.unit_rule.scale.from_signed(alone.outline.stored.compact[first:stop])
    return alone.run(alone.cues(states, 0, np.arange(first, stop)))


def _fate(trial: hs.Trial) -> str:
    match trial.outcome:
        case "recalled" | "distorted" if trial.nearest == trial.target:
            return f"{trial.errors:,} wrong" if trial.errors else "stays"
        case "wrong-pattern":
            return f"to {trial.nearest}"
        case "distorted" | "spin-glass":
            return "spurious"
    return str(trial.outcome)


def _summary(trials: hs.Trials, shown: np.ndarray, total: int) -> str:
    staying = sum(_fate(trial) == "stays" for trial in trials)
    which = f"Memories {shown[0] + 1:,} to {shown[-1] + 1:,} of {total:,}"
    which = which if len(shown) < total else "Each memory"
    return f"{which}, and where a run from it ends. Unchanged: {staying} of {len(shown)}."
