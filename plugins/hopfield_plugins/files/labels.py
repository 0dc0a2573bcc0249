"""Telling the label and index columns of a table from its units."""

import math
import re

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.files.cells import EMPTY, WORD

_LABEL = re.compile(
    r"(pattern|class|row)?[ _]?(|label|name|class|digit|letter|target|pattern|id|index|no\.?|nr)"
    r"|#|unnamed: 0"
)


def unit_columns(matrix: np.ndarray, header: list[str], wanted: hs.Wanted) -> range:
    """The columns that remain when up to three at each side are set aside."""
    columns = range(matrix.shape[1])
    for side in (0, 0, 0, -1, -1, -1):
        rest = columns[1:] if side == 0 else columns[:-1]
        if len(rest) < 2:
            break
        column = matrix[:, columns[side]]
        units = matrix[:200, rest[1:-1] or rest]
        titled = _titled_as_label(header, columns[side])
        if titled or _holds_labels(column, units, wanted, len(columns)):
            columns = rest
    if len(columns) == matrix.shape[1] and not header:
        return _without_numeric_label(matrix, wanted)
    return columns


def _titled_as_label(header: list[str], column: int) -> bool:
    """By a usual title, or by breaking a series such as pixel0, pixel1, …"""
    if not header:
        return False
    if _LABEL.fullmatch(header[column].strip().lower()):
        return True
    numbered = [bool(re.search(r"\d", title)) for title in header]
    return not numbered[column] and sum(numbered) >= max(3, len(header) - 3)


def _holds_labels(column: np.ndarray, units: np.ndarray, wanted: hs.Wanted, width: int) -> bool:
    """By words, or by numbers that the units never take. One odd cell is more likely a slip."""
    if (column == EMPTY).all():
        return True
    if 2 * np.count_nonzero(column == WORD) > len(column):
        return True
    if wanted.shape and width in (math.prod(wanted.shape), wanted.shape[-1]):
        return False
    if len(column) > 2 and column[0] in (0, 1) and counts_up(column):
        return True
    levels = np.unique(units[np.isfinite(units)])
    if not 0 < len(levels) <= 2 or len(column) < 2 or (column < 0).any():
        return False
    odd = column[~np.isin(column, [*levels, 0, 1]) & ~np.isnan(column)]
    return bool((odd == np.round(odd)).all()) and len(np.unique(odd)) > 1


def _without_numeric_label(matrix: np.ndarray, wanted: hs.Wanted) -> range:
    """Among grey levels a label looks like any pixel, so only the shape can tell."""
    width = matrix.shape[1]
    first, last = matrix[:, 0], matrix[:, -1]
    labels = [bool(((side >= 0) & (side == np.round(side))).all()) for side in (first, last)]
    if wanted.shape:
        size = math.prod(wanted.shape)
        if width != size + 1 or len(matrix) == size:
            return range(width)
        # Without this evidence, a row that is one too long is simply the wrong size.
        odd = [
            is_label and bool((side > 1).any()) and side.max() < 100
            for is_label, side in zip(labels, (first, last), strict=True)
        ]
        if odd[0] != odd[1]:
            return range(1, width) if odd[0] else range(size)
        if odd[0]:
            raise hs.InputError(
                f"rows have {width} values for {size} units, and either the first or the last "
                "could be a label. Add a header row that calls it `label`"
            )
        return range(width)
    side = math.isqrt(width - 1)
    if side >= 8 and side**2 == width - 1 and any(labels) and matrix.max() > 1:
        raise hs.InputError(
            f"a row could be {width} units, or a label and {side} × {side} units. Give "
            f"`shape: [1, {width}]` for the first, or `shape: [{side}, {side}]` for the second"
        )
    return range(width)


def counts_up(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).all() and (np.diff(values) == 1).all())
