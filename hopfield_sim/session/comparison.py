"""The runs that went before from the same cue, of which one is drawn beside the present run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from hopfield_sim.session.recorder import Recorder
from hopfield_sim.views.frame import Earlier, Series


class Comparison:
    def __init__(self) -> None:
        self._cue = np.empty(0)
        self._present: Recorder | None = None
        self._runs: dict[tuple[str, ...], Series] = {}

    def begin(self, cue: np.ndarray, recorder: Recorder) -> None:
        """Another run starts. Two earlier ones are kept, in case it repeats the last."""
        if not np.array_equal(cue, self._cue, equal_nan=True):
            self._runs = {}
        elif self._present and self._present.ran_with:
            settings = tuple(sorted(self._present.ran_with))
            others = [run for run in self._runs.items() if run[0] != settings]
            self._runs = dict([*others[-1:], (settings, self._present.series["energy"])])
        self._cue, self._present = cue, recorder

    def start_from(self, cue: np.ndarray) -> None:
        """The present run has been painted, and its restart will be from that picture."""
        self._cue, self._runs = cue, {}

    def earlier(self) -> Earlier | None:
        """The latest run whose settings were not the present ones."""
        present = Counter(self._present.settings if self._present else ())
        for settings, energy in reversed(self._runs.items()):
            if then := Counter(settings) - present:
                return Earlier(_listed(then), energy)
            if now := present - Counter(settings):
                return Earlier(f"without {_listed(now)}", energy)
        return None


def _listed(settings: Iterable[str]) -> str:
    first, *rest = settings
    return f"{first} … {rest[-1]}" if len(rest) > 1 else ", ".join([first, *rest])
