"""Means and standard errors for each point, kept in memory that does not grow with the trials."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from hopfield_sim.experiment.plan import Part
from hopfield_sim.experiment.work import Record
from hopfield_sim.scenario.grid import Grid

Row = dict[str, Any]


class _Mean:
    """Trials on one network are not independent. So with several networks the error is that of
    their means, and only with one is it that of its trials."""

    def __init__(self) -> None:
        self.networks: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])
        self.count, self.total, self.spread = 0, 0.0, 0.0

    def add(self, network: int, values: np.ndarray) -> None:
        count, total = len(values), float(values.sum())
        shift = total / count - self.total / self.count if self.count else 0.0
        self.spread += count * float(values.var()) + shift**2 * count * self.count / (
            count + self.count
        )
        self.count, self.total = self.count + count, self.total + total
        self.networks[network][0] += total
        self.networks[network][1] += count

    @property
    def error(self) -> float | None:
        if len(self.networks) > 1:
            means = [total / count for total, count in self.networks.values()]
            return float(np.std(means, ddof=1) / len(means) ** 0.5)
        return (self.spread / (self.count - 1) / self.count) ** 0.5 if self.count > 1 else None


class Tally:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._means: list[dict[str, _Mean]] = [defaultdict(_Mean) for _ in grid.points]
        self._trials = [0] * len(grid.points)

    def add(self, part: Part, record: Record) -> None:
        self._trials[part.point] += part.stop - part.start
        for name, values in _measures(record["columns"], self._grid.points[part.point].size):
            numbers = np.array(values, float)
            if (known := numbers[np.isfinite(numbers)]).size:
                self._means[part.point][name].add(part.network, known)

    def rows(self) -> list[Row]:
        """A row for each point. All have the same fields."""
        found = (name for means in self._means for name in means)
        names = dict.fromkeys(["recalled", "exact", "overlap", *found])
        rows = []
        for point, trials, means in zip(self._grid.points, self._trials, self._means, strict=True):
            row: Row = {"params": point.params, "trials": trials}
            for name in names:
                mean = means.get(name)
                row[name] = mean.total / mean.count if mean else None
                row[f"{name}_se"] = mean.error if mean else None
            rows.append(row)
        return rows


def flat_columns(columns: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """The columns, with one more for each thing that a monitor reports."""
    flat = {name: values for name, values in columns.items() if name != "monitors"}
    reports = columns["monitors"]
    for monitor, key in {(m, key): 0 for row in reports for m in row for key in row[m]}:
        flat[f"monitors.{monitor}.{key}"] = [row.get(monitor, {}).get(key) for row in reports]
    return flat


def _measures(columns: Mapping[str, list[Any]], size: int) -> Iterator[tuple[str, Any]]:
    if columns["errors"][0] is not None:
        errors = np.array(columns["errors"])
        yield "recalled", [outcome == "recalled" for outcome in columns["outcome"]]
        yield "exact", errors == 0
        yield "overlap", columns["overlap"]
        yield "error_rate", errors / size
    for name, values in flat_columns(columns).items():
        measured = name in ("energy", "sweeps") or "." in name
        if measured and all(
            isinstance(v, int | float | np.number | np.bool_ | None) for v in values
        ):
            yield name, values
