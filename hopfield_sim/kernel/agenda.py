"""What is due to happen between updates, in order of time, priority and arrival."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable
from typing import Any, NamedTuple


class Item(NamedTuple):
    time: float
    observes: bool  # What changes the run goes before what only looks at it.
    arrival: int
    action: Callable[[Any], object]


class Agenda:
    def __init__(self, items: tuple[Item, ...] = ()) -> None:
        self._heap = list(items)
        self._arrivals = max((item.arrival for item in items), default=0)

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(self._heap)

    @property
    def next_time(self) -> float:
        return self._heap[0].time if self._heap else math.inf

    @property
    def disturbs(self) -> bool:
        """Whether something that changes the run is still due."""
        return not all(item.observes for item in self._heap)

    def add(self, time: float, action: Callable[[Any], object], *, observes: bool) -> None:
        self._arrivals += 1
        heapq.heappush(self._heap, Item(time, observes, self._arrivals, action))

    def pop(self) -> Item:
        return heapq.heappop(self._heap)
