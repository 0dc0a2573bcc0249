"""Patterns drawn with characters."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

import numpy as np

from hopfield_sim.errors import InputError
from hopfield_sim.reading.formats import Format

_INK = frozenset("#*Xx@1+█▓■●⬛")
_BLANK = frozenset(".-_·░□○⬜")
_ROUND = frozenset("oO0")
_UNKNOWN = frozenset(":?")


class Legend:
    """What each character means, judged from all the rows that are drawn together.

    A round mark is blank beside other ink (`XOX`), and ink where there is no other (`O.O`).
    """

    marks = _INK | _BLANK | _ROUND | _UNKNOWN | {" "}
    """Every character that a drawing may hold."""

    def __init__(self, drawn: str) -> None:
        used = set(drawn)
        self._ink = used & _INK or used & (_ROUND if used & _BLANK else _ROUND - {"0"})
        self.trimmed = not used & (_BLANK | _ROUND) - self._ink
        """Whether blanks are spaces, which editors trim from the ends of lines."""
        if self.trimmed and len({mark.upper() for mark in self._ink}) > 1:
            found = " and ".join(f"'{mark}'" for mark in sorted(self._ink))
            raise InputError(f"{found} all mean ink. Draw blanks as '.'")

    def read(self, rows: Sequence[tuple[int, str]]) -> np.ndarray:
        """Numbered lines as a grid: +1 for ink, −1 for blank and NaN for unknown."""
        lines = [line.rstrip() for _, line in rows]
        if not self.trimmed:
            lines = textwrap.dedent("\n".join(lines)).split("\n")
            if all(re.fullmatch(r"\S(?:\s\S)*+", line) for line in lines):
                lines = [line[::2] for line in lines]
        for (number, _), line in zip(rows, lines, strict=True):
            if not self.marks.issuperset(line):
                stray = next(mark for mark in line if mark not in self.marks)
                raise InputError(
                    f"line {number} has {stray!r} in a drawing. "
                    "Draw ink as '#', blanks as '.' and unknown units as ':'"
                )
            if not self.trimmed and len(line) != len(lines[0]):
                raise InputError(
                    f"line {number} is {len(line)} wide, but line {rows[0][0]} is {len(lines[0])}"
                )
        width = max(map(len, lines))
        Format.require_room(width * len(lines))
        padded = "".join(line.ljust(width) for line in lines)
        codes = np.frombuffer(padded.encode("utf-32-le"), "<u4").reshape(len(lines), width)
        meaning = np.full(ord(max(padded, default=" ")) + 1, -1.0)
        for mark in set(padded):
            meaning[ord(mark)] = np.nan if mark in _UNKNOWN else 1 if mark in self._ink else -1
        return np.asarray(meaning[codes])


def read_drawing(text: str) -> np.ndarray:
    """One drawn block as (rows, columns): +1 for ink, −1 for blank and NaN for unknown."""
    if not text.strip():
        raise InputError("the drawing is empty")
    legend = Legend(text)
    rows = list(enumerate(text.rstrip().splitlines(), 1))
    while not (rows[0][1] if legend.trimmed else rows[0][1].strip()):
        del rows[0]
    return legend.read(rows)
