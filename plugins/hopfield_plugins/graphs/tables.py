"""A text file of numbers, an edge list or a plain matrix, with the line of each row."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.files.cells import EMPTY, WORD, Numbers, find_separator, split

_COMMENT = re.compile(r"[#%].*")
_ATTRIBUTES = re.compile(r"\{(?:[^{}\n]*?'weight': (?:np\.\w+\()?([^,)}]+))?[^{}\n]*\}")
_EMPTY_CELLS = re.compile(r"[\t;|, ]+$", re.MULTILINE)
_SAMPLE = 200  # lines


class Table:
    """It may have comments, a header, and the attributes that networkx writes after an edge."""

    def __init__(self, text: str) -> None:
        text = _COMMENT.sub("", text.replace("\N{MINUS SIGN}", "-").replace('"', ""))
        text = _ATTRIBUTES.sub(lambda found: found[1] or "1", text) if "{" in text else text
        self._text = text
        head = list(islice(self._lines(), _SAMPLE))
        self._separator = separator = find_separator([line for _, line in head])
        if not head:
            raise hs.InputError("it holds no numbers")
        first = [Numbers()[cell] for cell in split(head[0][1], separator)]
        self.header = split(head[0][1], separator) if set(first) <= {WORD, EMPTY} else []
        self._skipped = head[0][0] if self.header else 0
        if len(head) == bool(self.header):
            raise hs.InputError("it holds no numbers")
        self.values = self._read()

    def line_of(self, row: int) -> int:
        return next(islice(self._lines(), row + bool(self.header), None))[0]

    def _lines(self) -> Iterator[tuple[int, str]]:
        numbered = enumerate(io.StringIO(self._text), 1)
        return ((number, line.rstrip("\n")) for number, line in numbered if line.strip("\t;|, \n"))

    def _read(self) -> np.ndarray:
        text = self._text if self._separator == "," else self._text.replace(",", ".")
        delimiter = None if self._separator in " \t" else self._separator
        lines = io.StringIO(_EMPTY_CELLS.sub("", text) if delimiter else text)
        try:
            values = np.loadtxt(lines, delimiter=delimiter, skiprows=self._skipped, ndmin=2)
        except ValueError as error:
            raise hs.InputError(self._fault() or str(error)) from None
        if (wrong := ~np.isfinite(values).all(axis=1)).any():
            raise hs.InputError(f"line {self.line_of(int(wrong.argmax()))}: a value is not finite")
        return values

    def _fault(self) -> str | None:
        """NumPy counts rows, and not lines."""
        numbers, first, width = Numbers(), 0, 0
        separator = " " if self._separator == "\t" else self._separator
        for number, line in islice(self._lines(), bool(self.header), None):
            cells = split(line, separator)
            for column, cell in enumerate(cells, 1):
                if not np.isfinite(numbers[cell]) or cell.strip().isalpha():
                    return f"line {number}, column {column}: '{cell[:30]}' is not a number"
            first, width = (first, width) if first else (number, len(cells))
            if len(cells) != width:
                return f"line {number} has {len(cells)} values, but line {first} has {width}"
        return None
