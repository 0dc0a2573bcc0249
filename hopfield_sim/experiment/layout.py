"""Which rows a scenario gives: every combination in its `vary`. With none, it has one point."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from hopfield_sim.components.base import Settings, to_data
from hopfield_sim.components.registry import Registry
from hopfield_sim.components.validation import validate
from hopfield_sim.errors import InputError
from hopfield_sim.scenario.document import Document, split_key
from hopfield_sim.scenario.expect import WITHIN_A_POINT, Claims, holds
from hopfield_sim.scenario.ranges import MAX_POINTS, Values
from hopfield_sim.scenario.schema import Presentation


class _Vary(Settings):
    vary: dict[str, Values]


@dataclass(eq=False)
class Extent:
    """The rows of one point."""

    params: dict[str, Any]
    first_row: int
    networks: int
    trials: int

    @property
    def end(self) -> int:
        return self.first_row + self.networks * self.trials


class Layout:
    """All that reading results takes. It loads no patterns and needs no component."""

    points: Sequence[Extent]

    def __init__(self, document: Document, registry: Registry, seed: int) -> None:
        self.document, self.registry, self.seed = document, registry, seed
        with document.locating():
            self.axes = validate(_Vary, {"vary": document.data.get("vary") or {}}, registry).vary
            if (count := math.prod(map(len, self.axes.values()))) > MAX_POINTS:
                raise InputError(f"{count:,} combinations; the limit is {MAX_POINTS:,}", "vary")

    @property
    def rows(self) -> int:
        return self.points[-1].end

    @property
    def presentation(self) -> Presentation:
        data = {k: v for k, v in self.document.data.items() if k in Presentation.model_fields}
        with self.document.locating():
            return validate(Presentation, data, self.registry)

    @property
    def along(self) -> str | None:
        """`time` or `age`, if the chart runs along that and not along a varied key."""
        across = self.presentation.plot.x
        return across if across in WITHIN_A_POINT else None if self.axes else "time"

    def combinations(self) -> Iterator[tuple[dict[str, Any], Document]]:
        """The `params` and the scenario of each point. The last varied key changes fastest."""
        for places in product(*(range(len(values)) for values in self.axes.values())):
            values = {path: self.axes[path][k] for path, k in zip(self.axes, places, strict=True)}
            yield to_data(values), self.document_at(values, places)

    def document_at(self, values: Mapping[str, Any], places: Iterable[int] = ()) -> Document:
        """The scenario with these values for its varied keys."""
        document = replace(self.document, data={**self.document.data, "vary": {}})
        positions = dict(zip(values, places, strict=False))
        with self.document.locating():
            for path in sorted(values, key=lambda path: path.count(".")):  # a whole, then its parts
                origin = "vary", path, positions.get(path, 0)
                document = document.with_value(split_key(path), values[path], origin)
        return document

    def chosen(self, claims: Claims) -> list[int]:
        """The positions of the points that an `expect` speaks of."""
        where = [pair for pair in claims.get("where", {}).items() if pair[0] not in WITHIN_A_POINT]
        return [
            position
            for position, point in enumerate(self.points)
            if all(
                path in point.params and holds(wanted, point.params[path], exactly=True)
                for path, wanted in where
            )
        ]
