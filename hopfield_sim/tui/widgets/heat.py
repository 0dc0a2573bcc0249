"""A matrix as a heat map, and its values as a histogram."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rich.style import Style
from textual.strip import Strip

from hopfield_sim.report.words import number
from hopfield_sim.tui.drawing import Cells, codes, tiles
from hopfield_sim.tui.widgets.canvas import FAINT, LINE, Canvas

_STEPS = 5  # shades on each side of zero
_DELETED = 2 * _STEPS + 1
_SIGNS = codes("==---" + "·" + "+++##" + "×")
_COLUMNS = codes(" ▁▂▃▄▅▆▇█")


class Matrix(NamedTuple):
    size: int
    among: Callable[[np.ndarray], np.ndarray]
    """The entries among some rows and the same columns; NaN where one was deleted."""


class HeatMap(Canvas[Matrix]):
    def draw(self, subject: Matrix, height: int, width: int) -> list[Strip]:
        height -= 1
        signs = self.app.no_color  # Grey shades could not tell plus from minus.
        room = max(1, min(height, width // 2) if signs else min(2 * height, width))
        count = min(subject.size, room)
        values = subject.among(np.arange(count) * subject.size // count)
        reach = float(np.abs(np.nan_to_num(values)).max()) or 1.0
        steps = np.sign(values) * np.ceil(np.abs(values) / reach * _STEPS)
        shades = np.nan_to_num(steps + _STEPS, nan=_DELETED).astype(int)
        shades = shades.repeat(room // len(shades), 0).repeat(room // len(shades), 1)
        cells, palette = Cells(height + 1, width), self.palette()
        colours = self._colours()
        left = max(0, (width - len(shades) * (1 + signs)) // 2)
        if signs:
            cells.put(0, left, _SIGNS[shades].repeat(2, 1))
        else:
            pairs = tiles(shades + 1, 2, 1)[..., 0]
            numbers = len(palette) + pairs[..., 0] * len(colours) + pairs[..., 1]
            cells.put(0, left, np.full(numbers.shape, ord("▀")), numbers)
        first = len(palette)
        palette += [Style(color=upper, bgcolor=lower) for upper in colours for lower in colours]
        left = 1
        legend = [(0, number(-reach, ".2g")), (2 * _STEPS, number(reach, "+.2g"))]
        for shade, words in legend + [(_DELETED, "deleted")] * bool(np.isnan(values).any()):
            swatch = chr(_SIGNS[shade]) if signs else "█"
            cells.write(height, left, swatch, 0 if signs else first + (shade + 1) * len(colours))
            cells.write(height, left + 2, words, FAINT)
            left += len(words) + 4
        self.caption(f"scaled down: {count} of {subject.size:,} rows" * (count < subject.size))
        return cells.strips(palette)

    def _colours(self) -> Sequence[str]:
        """The background, the shades from most negative to most positive, and deleted."""
        _, ground = self.background_colors
        cold, warm = self.colour("primary"), self.colour("accent")
        shades = [
            ground.blend(cold if step < 0 else warm, abs(step) / _STEPS)
            for step in range(-_STEPS, _STEPS + 1)
        ]
        return [colour.hex6 for colour in (ground, *shades, self.colour("foreground"))]


class Histogram(Canvas[np.ndarray]):
    def draw(self, subject: np.ndarray, height: int, width: int) -> list[Strip]:
        cells, rows = Cells(height, width), height - 1
        if subject.size and rows:
            counts, edges = np.histogram(subject, width)
            eighths = np.ceil(counts / counts.max() * rows * 8).astype(int)
            floors = 8 * np.arange(rows)[::-1, None]
            cells.put(0, 0, _COLUMNS[(eighths - floors).clip(0, 8)], LINE)
            if edges[0] < 0 < edges[-1]:
                cells.write(rows, int(np.searchsorted(edges, 0, "right")) - 1, "0", FAINT)
            last = number(edges[-1], ".2g")
            cells.write(rows, 0, number(edges[0], ".2g"), FAINT)
            cells.write(rows, width - len(last), last, FAINT)
        return cells.strips(self.palette())
