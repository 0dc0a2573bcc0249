"""Sharing room among the parts of a drawing, in characters. Both renderers lay out by this."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from hopfield_sim.report.words import clipped, one_line
from hopfield_sim.views.charts import (
    Above,
    Bars,
    Beside,
    Caption,
    Chart,
    Drawing,
    Either,
    Raster,
    Table,
)

GAP = 2  # columns between parts
LONGEST_CELL = 32


class Need(NamedTuple):
    """The least room, and how keenly a part takes more."""

    height: int
    width: int
    stretch: int


def need(drawing: Drawing, width: int) -> Need:
    """`width` is the most that it could get."""
    match drawing:
        case Chart():
            return Need(9, 34, 3) if drawing.y.shown else Need(8, 22, 3)
        case Bars():
            return Need(min(len(drawing.names) * len(drawing.series) + 2, 16), 40, 1)
        case Raster():
            return Need(6, 16, 1)
        case Table():
            across = 1 + max(map(cell_len, [drawing.title, *table_lines(drawing)]))
            return Need(len(drawing.rows) + bool(drawing.title), across, 0)
        case Caption():
            lines = wrapped(drawing, width)
            return Need(len(lines), max(map(cell_len, lines)), 0)
        case Either():
            return need(drawing.parts[-1], width)
    heights, widths, stretches = zip(*(need(part, width) for part in drawing.parts), strict=True)
    if isinstance(drawing, Beside):
        across = sum(widths) + GAP * (len(widths) - 1)
        return Need(max(heights), max(across, drawing.width), max(stretches))
    return Need(sum(heights), max(*widths, drawing.width), max(stretches))


def chosen(drawing: Drawing, height: int, width: int) -> Drawing:
    while isinstance(drawing, Either):
        needs = ((part, need(part, width)) for part in drawing.parts)
        fitting = (part for part, least in needs if least.height <= height and least.width <= width)
        drawing = next(fitting, drawing.parts[-1])
    return drawing


def shares(group: Beside | Above, height: int, width: int) -> list[int]:
    """The width or the height of each part. Those that stretch give way where room is short."""
    needs = [need(part, width) for part in group.parts]
    across = isinstance(group, Beside)
    least = np.array([n.width if across else n.height for n in needs])
    spare = (width - GAP * (len(needs) - 1) if across else height) - least.sum()
    if across and len(needs) > 2 and len({*needs}) == 1:  # Like pictures get the same scale.
        spare -= spare % len(needs)
    stretches = np.cumsum([0, *(n.stretch for n in needs)])
    more = np.diff(spare * stretches // max(stretches[-1], 1))
    return [max(0, size) for size in (least + more).tolist()]


def table_lines(table: Table) -> list[str]:
    columns = []
    for position, column in enumerate(zip(*table.rows, strict=True)):
        texts = [clipped(one_line(text), LONGEST_CELL) for text in column]
        width = max(map(cell_len, texts))
        padded = ((text, " " * (width - cell_len(text))) for text in texts)
        columns.append([a + b if position < table.words else b + a for a, b in padded])
    return list(map(" ".join, zip(*columns, strict=True)))


def wrapped(caption: Caption, width: int) -> list[str]:
    parts = caption.text.split("\n")
    lines = [line for part in parts for line in textwrap.wrap(part, max(width, 1)) or [""]]
    return lines + [""] * (caption.lines - len(lines))
