"""The values of the weights as a histogram."""

from __future__ import annotations

import numpy as np
from textual.strip import Strip

from hopfield_sim.report.terminal.cells import FAINT, NEGATIVE, POSITIVE, Cells, codes
from hopfield_sim.report.words import number
from hopfield_sim.tui.widgets.canvas import Canvas, strips_of

_COLUMNS = codes(" ▁▂▃▄▅▆▇█")


class Histogram(Canvas[np.ndarray]):
    def draw(self, subject: np.ndarray, height: int, width: int) -> list[Strip]:
        cells, rows = Cells(height, width), height - 1
        if subject.size and rows:
            counts, edges = np.histogram(subject, width)
            eighths = np.ceil(counts / counts.max() * rows * 8).astype(int)
            floors = 8 * np.arange(rows)[::-1, None]
            styles = np.where(edges[:-1] + edges[1:] < 0, NEGATIVE, POSITIVE)
            cells.put(0, 0, _COLUMNS[(eighths - floors).clip(0, 8)], styles)
            if edges[0] < 0 < edges[-1]:
                cells.write(rows, int(np.searchsorted(edges, 0, "right")) - 1, "0", FAINT)
            last = number(edges[-1], ".2g")
            cells.write(rows, 0, number(edges[0], ".2g"), FAINT)
            cells.write(rows, width - len(last), last, FAINT)
        return strips_of(cells, self.palette())
