"""Damage to units."""

from __future__ import annotations

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

import hopfield_sim as hs
from hopfield_plugins.damage.amounts import Amount, Lottery, draw


class UnitDamage(Amount, hs.EditingDamage):
    units: list[Annotated[int, Field(ge=0)]] | None = Field(
        None, description="The units that are hit, instead of random ones."
    )

    @model_validator(mode="after")
    def _says_which(self) -> Self:
        self.require_one_of("count", "fraction", "units")
        return self

    def check(self, outline: hs.Outline) -> None:
        self.out_of(outline.size, "units")
        if (last := max(self.units or [0])) >= outline.size:
            raise hs.InputError(
                f"there is no unit {last}: they count from 0 to {outline.size - 1}", "units"
            )

    def lottery(self, size: int) -> Lottery:
        if self.units is None:
            return Lottery.of(self.out_of(size, "units"), size)
        lottery = Lottery.of(-1, size)
        lottery.spared[self.units] = False
        return lottery


def _hitting(units: np.ndarray) -> dict[str, Any] | None:
    return {"units": np.flatnonzero(units).tolist()} if units.any() else None


def hold(subject: hs.Subject, lottery: Lottery, value: float, where_it_is: bool) -> None:
    """Freeze the units that are hit: at `value`, of which NaN is dead, or `where_it_is`."""
    draw(lottery, subject.key[0])
    for unit in range(subject.state.size):
        if not lottery.spared[unit]:
            subject.frozen[unit] = True
            if not where_it_is:
                subject.unknown[unit] = value != value
                subject.state[unit] = value if value == value else 0.0


def flip(subject: hs.Subject, lottery: Lottery, off: float, on: float) -> None:
    draw(lottery, subject.key[0])
    for unit in range(subject.state.size):
        if not (lottery.spared[unit] or subject.frozen[unit] or subject.unknown[unit]):
            subject.state[unit] = off + on - subject.state[unit]


class KillUnits(UnitDamage):
    """Silences units for good: they stay at 0, add nothing to any field, and count as wrong."""

    type = "kill-units"
    shortcut = "k"

    @classmethod
    def recreate(cls, sim: hs.Simulation) -> dict[str, Any] | None:
        return _hitting(sim.dead)

    def edit(self, simulator: hs.Simulator) -> hs.Edit:
        return hs.Edit(hold, (self.lottery(simulator.size), np.nan, False))


class StickUnits(UnitDamage):
    """Holds units at one value for good."""

    type = "stick-units"
    value: int | None = Field(
        None, ge=-1, le=1, description="1 for on, −1 or 0 for off; by default, what each one has."
    )

    @classmethod
    def recreate(cls, sim: hs.Simulation) -> dict[str, Any] | None:
        return _hitting(sim.frozen & ~sim.dead)

    def edit(self, simulator: hs.Simulator) -> hs.Edit:
        value = float(simulator.outline.scale[self.value == 1])
        return hs.Edit(hold, (self.lottery(simulator.size), value, self.value is None))


class FlipUnits(UnitDamage):
    """Turns units to their opposite value, from which they may recover."""

    type = "flip-units"
    shortcut = "n"

    def edit(self, simulator: hs.Simulator) -> hs.Edit:
        return hs.Edit(flip, (self.lottery(simulator.size), *map(float, simulator.outline.scale)))
