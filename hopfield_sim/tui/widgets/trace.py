"""The energy, and what monitors publish, against time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from textual.strip import Strip

from hopfield_sim.network.learning import TrainingStep
from hopfield_sim.report.words import one_line
from hopfield_sim.tui.widgets.drawing import DrawingPanel
from hopfield_sim.views.charts import Above, Axis, Chart, Colour, Drawing, Line, Mark, Rules
from hopfield_sim.views.frame import Frame, Series

_LOWEST_CHART = 7  # rows, if several share the panel
_SAMPLES = 400


class Trace(DrawingPanel):
    """Shows as many charts as fit, from number `first` on."""

    first = 0
    _earlier = ""

    def show_run(self, frame: Frame) -> None:
        always = ["energy", *(m.type for m in frame.simulator.dynamics.monitors if m.always)]
        main = [name for name in always if name in frame.series]
        groups = [main, *([name] for name in frame.series if name not in main)]
        self._earlier = f"faint: {one_line(frame.earlier.name)}" if frame.earlier else ""
        self.show(Above(*(_chart(frame, names) for names in groups)))

    def show_training(self, steps: Sequence[TrainingStep]) -> None:
        iterations, losses = np.array([s[:2] for s in steps[:: 1 + len(steps) // _SAMPLES]]).T
        x = Axis("iterations", whole=True, limits=(0, max(iterations[-1], 1)))
        self.show(Above(Chart([Line(iterations, losses)], x, Axis("training loss"))))

    def draw(self, subject: Drawing, height: int, width: int) -> list[Strip]:
        assert isinstance(subject, Above)
        charts = subject.parts
        count = min(len(charts), max(1, height // _LOWEST_CHART))
        self.caption(self._earlier, f"t: {len(charts) - count} more" * (count < len(charts)))
        shown = (charts[(self.first + k) % len(charts)] for k in range(count))
        return super().draw(Above(*shown), height, width)


def _chart(frame: Frame, names: list[str]) -> Chart:
    """The first line is whole. Others are dashed over it, or named with it if they are equal."""
    first = frame.series[names[0]]
    equal = [name for name in names if _equal(frame.series[name], first)] or names[:1]
    marks: list[Mark] = [Rules(frame.marks, colour=3)]
    end = max(frame.time, 1)
    if frame.earlier and names[0] == "energy":
        marks.append(_dashed(frame.earlier.energy, "", "faint"))
        end = max(end, frame.earlier.energy.times[-1])
    marks.append(Line(*first, " = ".join(equal), 0, "steps"))
    marks += [_dashed(frame.series[n], n, k) for k, n in enumerate(names) if n not in equal]
    return Chart(marks, Axis("sweep" if end == 1 else "sweeps", (0, end)))


def _dashed(series: Series, label: str, colour: Colour) -> Line:
    """Each value holds until the next."""
    return Line(series.times.repeat(2)[1:], series.values.repeat(2)[:-1], label, colour, "dashed")


def _equal(one: Series, other: Series) -> bool:
    """Thinning keeps no more of a series than its extremes and its last value."""
    ours, theirs = ([s.values.min(), s.values.max(), s.values[-1]] for s in (one, other))
    return bool(np.allclose(ours, theirs, rtol=1e-9, atol=1e-12))
