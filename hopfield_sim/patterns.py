"""Stored patterns, and the ways in which users write on and off."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from hopfield_sim.errors import InputError, suggest
from hopfield_sim.kernel.routine import constant


class Codec(Protocol):
    """How patterns that stand for text are written and read."""

    def encode(self, text: str) -> np.ndarray:
        """A cue: ±1, and NaN for what is unknown."""

    def decode(self, state: np.ndarray) -> str: ...


class Patterns:
    """P named patterns of N units. Ink, or on, is +1; off is −1.

    `values` is (P, N) or (P, rows, columns), of ±1, 0/1 or bool, or of any numbers if `grey`.
    Unnamed patterns are numbered.
    """

    def __init__(
        self,
        values: Any,
        names: Sequence[str] | None = None,
        shape: Sequence[int] | None = None,
        codec: Codec | None = None,
        *,
        grey: bool = False,
    ) -> None:
        self.codec, self.grey = codec, grey
        given = as_numbers(values, "patterns")
        if given.ndim not in (2, 3) or not given.size:
            raise InputError(
                "patterns must be a list of one or more equal patterns, of shape (P, N) or "
                f"(P, rows, columns), not {given.shape}"
            )
        self.compact = constant((_shades if grey else _signs)(given).reshape(len(given), -1))
        """The values as int8, unless `grey`. Products of these overflow: compute with `values`."""
        self.size: int = self.compact.shape[1]
        self.shape = tuple(shape or given.shape[1:])
        """How one pattern is drawn: (rows, columns), or (N,) if it is not a picture."""
        if np.prod(self.shape) != self.size:
            drawn = " × ".join(map(str, self.shape))
            raise InputError(f"the shape {drawn} does not fit patterns of {self.size} units")
        if not isinstance(names, Iterable | None):
            raise InputError(f"names: expected one for each pattern, but got {names!r}")
        self.names = tuple(map(str, range(len(given)) if names is None else names))
        if len(self.names) != len(given):
            raise InputError(f"there are {len(self.names)} names for {len(given)} patterns")
        if len(set(self.names)) < len(self.names):
            raise InputError(f"two patterns are named '{Counter(self.names).most_common(1)[0][0]}'")

    @cached_property
    def values(self) -> np.ndarray:
        """The patterns as a read-only (P, N) array of floats."""
        return constant(self.compact, np.float64)

    @cached_property
    def activity(self) -> float:
        """The share of units that are on."""
        return float(self.compact.mean(dtype=np.float64) + 1) / 2

    @cached_property
    def span(self) -> float:
        """The distance from the lowest value to the highest."""
        return float(np.ptp(self.compact)) or 1.0

    @cached_property
    def levels(self) -> tuple[float, float]:
        """The values for fully off and fully on. A grey table may have a scale of its own."""
        if not self.grey:
            return -1, 1
        low, high = float(self.compact.min()), float(self.compact.max())
        if low < -1 or high > 1:
            return low, low + self.span
        return (-1 if low < 0 else 0), 1

    def to_signed(self, states: np.ndarray) -> np.ndarray:
        """States on the scale of these patterns, with off as −1 and on as +1."""
        off, on = self.levels
        return states if (off, on) == (-1, 1) else 2 * (states - off) / self._reach - 1

    def from_signed(self, states: np.ndarray) -> np.ndarray:
        off, on = self.levels
        return states if (off, on) == (-1, 1) else off + (states + 1) / 2 * self._reach

    def opposite(self, states: np.ndarray) -> np.ndarray:
        """On for off, and light for dark."""
        return sum(self.levels) - states if self.grey else -states

    def index(self, name: str) -> int:
        if name not in self._positions:
            raise InputError(f"no pattern is named '{name}'. {suggest(name, self.names)}")
        return self._positions[name]

    def select(self, names: Sequence[str]) -> Patterns:
        return Patterns(
            self.compact[[self.index(name) for name in names]],
            names,
            self.shape,
            self.codec,
            grey=self.grey,
        )

    def joined(self, more: Patterns) -> Patterns:
        if more.size != self.size or (
            len(more.shape) == len(self.shape) and more.shape != self.shape
        ):
            raise InputError(f"the new patterns have the shape {more.shape}, not {self.shape}")
        return Patterns(
            np.vstack([self.compact, more.compact]),
            self.names + more.names,
            self.shape,
            self.codec,
            grey=self.grey,
        )

    def __len__(self) -> int:
        return len(self.compact)

    def __repr__(self) -> str:
        return f"<{len(self)} patterns of shape {self.shape}>"

    @property
    def _reach(self) -> float:
        return (self.levels[1] - self.levels[0]) or 1.0

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}


def for_drawing(states: np.ndarray, patterns: Patterns | None) -> np.ndarray:
    """States from −1 to +1, whatever the scale of the patterns."""
    return patterns.to_signed(states) if patterns else states


def as_numbers(values: Any, what: str) -> np.ndarray:
    """`values` as an array of real numbers, which may be the caller's own."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of the {what} differ in length") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"the {what} must be numbers, not {array.dtype}")
    return array


def read_cues(cues: np.ndarray, *, continuous: bool) -> np.ndarray:
    """(K, N) cues as users write them, as −1 for off, +1 for on and NaN for unknown.

    A cue of only 0 and 1 is off and on, and a 0 beside a −1 is unknown. Continuous units take
    numbers as they are.
    """
    if cues.dtype == bool:
        return np.where(cues, np.int8(1), np.int8(-1))
    if (np.abs(cues) == 1).all():
        return cues
    cues = cues.astype(np.float64)
    if continuous:
        if not (np.abs(np.nan_to_num(cues)) < 1e100).all():
            raise InputError("a cue must be finite")
        return cues
    if (other := (np.sign(cues) != cues) & ~np.isnan(cues)).any():
        raise InputError(
            f"a cue for binary units holds ±1, or 0 and 1, or NaN for unknown; "
            f"this one has {_listed(cues[other])}"
        )
    signed = (cues == -1).any(axis=1, keepdims=True)
    return np.where(cues == 0, np.where(signed, np.nan, -1.0), cues)


def _shades(given: np.ndarray) -> np.ndarray:
    if not (np.abs(given) < 1e100).all():
        raise InputError("patterns must be finite")
    return given.astype(np.float64)


def _signs(given: np.ndarray) -> np.ndarray:
    on = given == 1
    off = given.size - np.count_nonzero(on)
    if off not in (np.count_nonzero(given == -1), given.size - np.count_nonzero(given)):
        raise InputError(f"patterns hold either ±1 or 0 and 1; these have {_listed(given)}")
    signs: np.ndarray = on.view(np.int8)
    signs *= 2
    signs -= 1
    return signs


def _listed(values: np.ndarray) -> str:
    distinct = np.unique(values)
    return ", ".join(f"{value:g}" for value in distinct[:6]) + (", …" * (len(distinct) > 6))
