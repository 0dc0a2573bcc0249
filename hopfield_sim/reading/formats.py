"""The contract for a kind of pattern file."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

from hopfield_sim.components.base import Component
from hopfield_sim.errors import InputError


@dataclass(frozen=True)
class Wanted:
    """What is known before a file is read. A format may use it to choose between readings."""

    shape: tuple[int, ...] | None = None
    """The shape of one pattern: (rows, columns), or (N,)."""
    resize: tuple[int, int] | None = None
    """The (rows, columns) that grids will be scaled to, if the format does not scale them."""
    single: bool = False
    """Whether one pattern is expected, as of a cue or of a file in a folder."""


@dataclass(frozen=True)
class Look:
    """How a picture looked in its file. Colours are red, green, blue and alpha, from 0 to 255."""

    shape: tuple[int, int]
    """(rows, columns) of pixels, upright and before any `resize`."""
    ink: tuple[int, ...]
    background: tuple[int, ...]


@dataclass(frozen=True)
class Table:
    """The numbers in one file, before they are taken as patterns or as a cue."""

    values: np.ndarray
    """A stack of grids (P, rows, columns), or a matrix: one pattern a row, or else one grid."""
    names: Sequence[str] | None = None
    """One for each entry of `values`."""
    coding: Literal["numbers", "signs", "brightness"] = "numbers"
    """High numbers are on. Signs are ±1 already. Brightness is 0 to 1, and dark is on."""
    threshold: float | None = None
    """The brightness that parts ink from background, unless the user gives one."""
    trimmed: bool = False
    """Whether blanks may be missing at the right and the bottom of the grids."""
    maybe_grids: int | None = None
    """If a matrix could as well be grids of this many rows, the user is asked for the shape."""
    look: Look | None = None


class Format(Component):
    """A kind of pattern file."""

    kind = "format"
    suffixes: ClassVar[tuple[str, ...]]
    """In lower case, with the dot. The format that lists "" gets the files that no other claims."""
    max_bytes: ClassVar[int] = 2**30
    """Larger files are refused unread."""
    max_values: ClassVar[int] = 2**28
    """The limit of `require_room`."""

    @abstractmethod
    def read(self, path: Path, wanted: Wanted) -> Table:
        """Raise `InputError` with the place and the cause. The caller adds the file's name."""

    @classmethod
    def require_room(cls, values: int) -> None:
        """Call this before unpacking anything that may be far larger than its file."""
        if values > cls.max_values:
            raise InputError(f"it holds {values:,} values; the limit is {cls.max_values:,}")
