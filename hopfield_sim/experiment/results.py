"""The results of a scenario, as the rows that `run --json` prints."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from hopfield_sim.analysis.stability import Standing
from hopfield_sim.scenario.expect import SUMMARY_FIELDS, holds, lookup
from hopfield_sim.scenario.study import Study
from hopfield_sim.trial.results import Trial

Row = dict[str, Any]


@dataclass
class Results:
    """Every trial of a scenario, in a fixed order, and their summary."""

    study: Study
    first: Trial
    patterns: list[Standing]
    """How the patterns stand in the first network, before damage."""
    trials: list[Row] = field(repr=False)

    @property
    def seed(self) -> int:
        return self.study.seed

    @cached_property
    def summary(self) -> list[Row]:
        return [{"params": {}, **summarise(self.trials)}]

    @cached_property
    def failures(self) -> list[str]:
        """A sentence for each `expect` that does not hold."""
        failures = []
        for path, wanted in self.study.scenario.expect.items():
            rows = self.summary if path in SUMMARY_FIELDS else self.trials
            if wrong := [got for row in rows if not holds(wanted, got := lookup(row, path))]:
                share = f" in {len(wrong)} of {len(rows)}" if len(rows) > 1 else ""
                failures.append(f"expected {path} to be {wanted}, but got {wrong[0]}{share}")
        return failures

    def to_dict(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "size": self.study.size,
            "patterns": [standing._asdict() for standing in self.patterns],
            "trials": self.trials,
            "summary": self.summary,
        }


def summarise(rows: list[Row]) -> Row:
    count = len(rows)
    if rows[0]["overlap"] is None:
        return dict.fromkeys(SUMMARY_FIELDS) | {"trials": count}
    overlaps = np.array([row["overlap"] for row in rows])
    networks = np.array([row["network"] for row in rows])
    # Trials on one network are not independent, so with several it is the networks that count.
    draws = np.bincount(networks, overlaps) / np.bincount(networks) if networks.any() else overlaps
    return {
        "trials": count,
        "recalled": sum(row["outcome"] == "recalled" for row in rows) / count,
        "exact": sum(row["errors"] == 0 for row in rows) / count,
        "overlap": float(overlaps.mean()),
        "overlap_se": float(draws.std(ddof=1) / len(draws) ** 0.5) if len(draws) > 1 else None,
    }
