"""States and matrices as square pixels."""

from __future__ import annotations

import numpy as np

from hopfield_sim.pictures.grid import is_shaded, shrink
from hopfield_sim.report.terminal.cells import (
    BOLD,
    FAINT,
    FIRST_PAIR,
    Cells,
    braille,
    codes,
    dither,
    fitted,
    pixels,
    tiles,
)
from hopfield_sim.report.words import number
from hopfield_sim.views.charts import Raster

STEPS = 5  # shades on each side of zero
TINTS = 2 * STEPS + 3
"""The ground, the shades from most negative to most positive, and deleted. Each pair of them, as
the upper and the lower half of a character, has a style from `FIRST_PAIR` on."""

_DELETED = 2 * STEPS + 1
_SIGNS = codes("==---" + "·" + "+++##" + "×")
_LARGEST_PIXEL = 6  # half rows


def draw_raster(cells: Cells, raster: Raster, *, colour: bool) -> None:
    height, width = cells.glyphs.shape
    title, values = fitted(raster.title, width), np.asarray(raster.values, float)
    cells.write(0, (width - len(title)) // 2, title, BOLD)
    below = cells.part(bool(title), 0, height, width)
    if below.glyphs.size and raster.weights:
        _weights(below, values, colour)
    elif below.glyphs.size:
        _state(below, values)


def _state(cells: Cells, values: np.ndarray) -> None:
    height, width = cells.glyphs.shape
    rows, columns = values.shape
    zoom = min(2 * height // rows, width // columns, _LARGEST_PIXEL)
    if zoom:
        glyphs = pixels(values.repeat(zoom, 0).repeat(zoom, 1), shaded=is_shaded(values))
    elif is_shaded(values):
        factor = max(-(-rows // (2 * height)), -(-columns // width))
        glyphs = pixels(shrink(values, factor), shaded=True)
    else:
        factor = max(-(-rows // (4 * height)), -(-columns // (2 * width)))
        glyphs = braille(dither(shrink(values, factor)))
    cells.put(0, (width - glyphs.shape[1]) // 2, glyphs)


def _weights(cells: Cells, values: np.ndarray, colour: bool) -> None:
    """Grey shades could not tell plus from minus, so without colour they are signs."""
    height, width = cells.glyphs.shape[0] - 1, cells.glyphs.shape[1]
    room = max(1, min(2 * height, width) if colour else min(height, width // 2))
    rows, columns = (np.arange(min(side, room)) * side // min(side, room) for side in values.shape)
    shown = values[np.ix_(rows, columns)]
    reach = float(np.abs(np.nan_to_num(values)).max()) or 1.0
    steps = np.sign(shown) * np.ceil(np.abs(shown) / reach * STEPS)
    zoom = room // max(shown.shape)
    shades = np.nan_to_num(steps + STEPS, nan=_DELETED).astype(int).repeat(zoom, 0).repeat(zoom, 1)
    if colour:
        pairs = tiles(shades + 1, 2, 1)[..., 0]
        styles = FIRST_PAIR + pairs[..., 0] * TINTS + pairs[..., 1]
        glyphs = np.full(styles.shape, ord("▀"))
    else:
        glyphs, styles = _SIGNS[shades].repeat(2, 1), np.zeros((1, 1), int)
    cells.put(0, max(0, (width - glyphs.shape[1]) // 2), glyphs, styles)
    legend = {0: number(-reach, ".2g"), 2 * STEPS: number(reach, "+.2g")}
    legend |= {_DELETED: "deleted"} if np.isnan(values).any() else {}
    sampled = "(scaled down)" * (shown.shape != values.shape)
    left = max(0, (width - sum(len(words) + 3 for words in legend.values()) - len(sampled)) // 2)
    for shade, words in legend.items():
        swatch = ("█", FIRST_PAIR + (shade + 1) * TINTS) if colour else (chr(_SIGNS[shade]), 0)
        cells.write(len(glyphs), left, *swatch)
        cells.write(len(glyphs), left + 2, words, FAINT)
        left += len(words) + 3
    cells.write(len(glyphs), left, sampled * (left + len(sampled) <= width), FAINT)
