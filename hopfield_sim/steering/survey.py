"""Running an experiment on a thread of its own, with its results so far ready to draw."""

from __future__ import annotations

import threading
import time
from concurrent.futures import CancelledError
from itertools import islice
from typing import NamedTuple

from hopfield_sim.errors import blame
from hopfield_sim.experiment.plan import Part
from hopfield_sim.experiment.results import Results, rows_of
from hopfield_sim.experiment.run import run_grid
from hopfield_sim.experiment.summary import Row, Tally
from hopfield_sim.experiment.work import Record
from hopfield_sim.report.charts import Chart, Overlay, make_chart, theory_overlays
from hopfield_sim.scenario.grid import Grid

_EXAMPLES = 100
_PAUSE = 0.2  # seconds between views


class View(NamedTuple):
    done: int
    summary: list[Row]
    chart: Chart
    failure: str = ""


class Survey:
    def __init__(self, grid: Grid, saved: Results | None = None) -> None:
        self._grid, self._saved, self._tally = grid, saved, Tally(grid)
        self._overlays: list[Overlay] = []
        self._stopping = False
        self._due = 0.0
        self.examples: list[list[Row]] = [[] for _ in grid.points]
        """Some finished trials of each point."""
        self.finished = False
        self._publish()
        self.measure = self.view.chart.y_label

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True, name="survey").start()

    def stop(self) -> None:
        self._stopping = True

    def _run(self) -> None:
        try:
            self._overlays = theory_overlays(self._grid, self.view.chart)
            if self._saved:
                for part, record in self._saved.records():
                    self._take(0, part, record)
            else:
                run_grid(self._grid, on_progress=self._take, processes=False)
            self._publish()
        except CancelledError:
            pass
        except Exception as error:
            self._publish(str(blame(error)))
        self.finished = True

    def _take(self, _: int, part: Part, record: Record) -> None:
        if self._stopping:
            raise CancelledError
        self._tally.add(part, record)
        examples = self.examples[part.point]
        examples += islice(rows_of(self._grid, part, record), _EXAMPLES - len(examples))
        if time.monotonic() > self._due:
            self._publish()

    def _publish(self, failure: str = "") -> None:
        summary = self._tally.rows()
        chart = make_chart(self._grid, summary)
        chart.overlays = self._overlays
        self.view = View(sum(row["trials"] for row in summary), summary, chart, failure)
        self._due = time.monotonic() + _PAUSE
