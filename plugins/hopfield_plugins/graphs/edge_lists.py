"""What the rows of an edge list mean."""

from __future__ import annotations

from typing import Any

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.graphs.tables import Table


def could_be_edges(values: np.ndarray) -> bool:
    ends = values[:, :2]
    return values.shape[1] in (2, 3) and bool((ends >= 0).all()) and not (ends % 1).any()


def sparse_matrix(
    table: Table, size: int | None, first: int | None, *, directed: bool, weighted: bool
) -> Any:
    """Entry (v, u) is the weight of the edge u → v. With no `size`, the last unit is in an edge."""
    from scipy.sparse import csc_array

    ends = _ends(table)
    ends -= _first_unit(ends, size) if first is None else first
    size = size or int(ends.max()) + 1
    hs.require_room_for_graph(size, len(ends) * (2 - directed))
    if (outside := (ends < 0) | (ends >= size)).any():
        row, column = divmod(int(outside.argmax()), 2)
        raise hs.InputError(
            f"line {table.line_of(row)}: there is no unit {table.values[row, column]:.0f} "
            f"among the {size:,}"
        )
    weights = table.values[:, 2] if weighted and table.values.shape[1] > 2 else np.ones(len(ends))
    if not directed:
        ends.sort(axis=1)
    keys = ends[:, 0] * size + ends[:, 1]
    _, earliest, same = np.unique(keys, return_index=True, return_inverse=True)
    if (differs := weights != weights[earliest[same]]).any():
        row = int(differs.argmax())
        advice = "" if directed else ". If each way has its own, give `directed: true`"
        raise hs.InputError(
            f"line {table.line_of(row)} gives another weight to the edge of line "
            f"{table.line_of(int(earliest[same[row]]))}{advice}"
        )
    (sources, targets), weights = ends[earliest].T, weights[earliest]
    matrix = csc_array((weights, (targets, sources)), shape=(size, size))
    if directed:
        return matrix
    back = weights * (sources != targets)
    return matrix + csc_array((back, (sources, targets)), shape=(size, size))


def _ends(table: Table) -> np.ndarray:
    rows, width = table.values.shape
    if width not in (2, 3):
        raise hs.InputError(
            f"it has {rows:,} rows of {width:,} values. An edge list has two or three in each, "
            "and a matrix is square"
        )
    ends = table.values[:, :2]
    if (wrong := (ends < 0) | (ends % 1 != 0) | (ends > 2**53)).any():
        row, column = divmod(int(wrong.argmax()), 2)
        raise hs.InputError(f"line {table.line_of(row)}: {ends[row, column]:g} is no unit's number")
    return ends.astype(np.int64)


def _first_unit(ends: np.ndarray, size: int | None) -> int:
    if ends.min() == 0:
        return 0
    if size is not None and ends.max() >= size:
        return 1
    raise hs.InputError(
        "no edge has a unit 0, so the units may count from 1, or that one may have no edge. "
        "Give `first: 1` or `first: 0`"
    )
