"""Arrays as rows of characters. NumPy chooses the glyphs; a row has one segment for each run."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from hopfield_sim.pictures.grid import SHADES, shade_rows
from hopfield_sim.report.words import clipped, one_line
from hopfield_sim.views.charts import Colour

INK, FAINT, BAD, GOOD, MARK, LINE, CURSOR, BOLD = range(8)
"""The numbers of the styles in a palette. Four more colours follow, and then `FIRST_PAIR`."""
SERIES = LINE, MARK, GOOD, BAD, 8, 9, 10, 11
POSITIVE, NEGATIVE = SERIES[:2]
FIRST_PAIR = 12

_HALVES = np.array([ord(glyph) for glyph in " ▀▄█"], np.uint32)
_DOT_ROWS, _DOT_COLUMNS = [0, 1, 2, 0, 1, 2, 3, 3], [0, 0, 0, 1, 1, 1, 0, 1]  # for each bit
_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 8 - 1
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Cells:
    """A rectangle of characters, each with the number of a style."""

    def __init__(self, height: int, width: int) -> None:
        self.glyphs = np.full((max(height, 0), max(width, 0)), ord(" "), np.uint32)
        self.styles = np.zeros(self.glyphs.shape, np.int32)

    def put(self, top: int, left: int, glyphs: np.ndarray, styles: np.ndarray | int = 0) -> None:
        """Paste a block; what falls off the bottom or the right is dropped."""
        place = np.s_[top : top + glyphs.shape[0], left : left + glyphs.shape[1]]
        height, width = self.glyphs[place].shape
        self.glyphs[place] = glyphs[:height, :width]
        self.styles[place] = np.broadcast_to(styles, glyphs.shape)[:height, :width]

    def write(self, top: int, left: int, text: str, style: int = 0) -> None:
        self.put(top, max(left, 0), codes(text)[None], style)

    def part(self, top: int, left: int, height: int, width: int) -> Cells:
        """A window on these cells, which clips what is drawn in it."""
        window, place = Cells(0, 0), np.s_[top : top + height, left : left + width]
        window.glyphs, window.styles = self.glyphs[place], self.styles[place]
        return window

    def segments(self, palette: Sequence[Style]) -> list[list[Segment]]:
        width = self.glyphs.shape[1]
        rows = []
        for glyphs, styles in zip(self.glyphs, self.styles, strict=True):
            text = glyphs.tobytes().decode("utf-32-le")
            edges = [0, *(np.flatnonzero(styles[1:] != styles[:-1]) + 1).tolist(), width]
            runs = zip(edges, edges[1:], styles[edges[:-1]].tolist() if width else (), strict=False)
            rows.append([Segment(text[a:b].replace("\0", ""), palette[s]) for a, b, s in runs])
        return rows


def style_of(colour: Colour) -> int:
    return {"ink": BOLD, "faint": FAINT}[colour] if isinstance(colour, str) else SERIES[colour % 8]


def fitted(text: object, width: int = 1000) -> str:
    """A user's text on one line of at most `width` cells."""
    return celled(clipped(one_line(text), width))


def celled(text: str) -> str:
    """With one character for each cell: a wide one has a NUL behind it."""
    if text.isascii():
        return text
    return "".join((c + "\0")[: cell_len(c)] for c in unicodedata.normalize("NFC", text))


def codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def dither(grid: np.ndarray) -> np.ndarray:
    """Shades from −1 to 1 as dots. NaN is blank."""
    rows, columns = np.ogrid[: grid.shape[0], : grid.shape[1]]
    return np.asarray(grid > _BAYER[rows % 4, columns % 4])


def tiles(grid: np.ndarray, height: int, width: int) -> np.ndarray:
    """`grid` cut into (rows, columns, height, width), padded with zeros."""
    padded = np.pad(grid, ((0, -grid.shape[0] % height), (0, -grid.shape[1] % width)))
    return padded.reshape(-1, height, padded.shape[1] // width, width).swapaxes(1, 2)


def half_blocks(on: np.ndarray) -> np.ndarray:
    """Square pixels, two to a character."""
    pairs = tiles(on, 2, 1)[..., 0]
    return np.asarray(_HALVES[pairs[..., 0] + 2 * pairs[..., 1]])


def pixels(grid: np.ndarray, *, shaded: bool) -> np.ndarray:
    """Values from −1 to 1, two rows to a character: as shades, or else as dots."""
    return np.asarray(codes(SHADES)[shade_rows(grid)]) if shaded else half_blocks(dither(grid))


def braille(on: np.ndarray) -> np.ndarray:
    """Square pixels, eight to a character."""
    dots = np.packbits(tiles(on, 4, 2)[..., _DOT_ROWS, _DOT_COLUMNS], -1, "little")[..., 0]
    return np.where(dots, np.uint32(0x2800) + dots, np.uint32(ord(" ")))


def bar(share: float, width: int) -> str:
    whole, part = divmod(round(min(abs(share), 1) * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(width, "·")
