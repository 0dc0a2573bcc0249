"""The keys of a lecture."""

from __future__ import annotations

from typing import Any

from pydantic import Field, field_validator, model_validator

from hopfield_sim.components.base import Settings
from hopfield_sim.components.options import Name
from hopfield_sim.errors import InputError
from hopfield_sim.scenario.schema import Scenario, view_named

MOST_PAGES = 500


class Step(Settings):
    """One page: a scenario, live, under a few sentences."""

    scenario: Name | dict[str, Any] = Field(
        description="A bundled name, a path from the lecture's folder, or the scenario itself."
    )
    view: Name | None = Field(None, description="The view to open on; by default the scenario's.")
    set: dict[str, Any] = Field({}, description="Key paths with new values, as after `--set`.")
    title: Name | None = Field(None, description="Its heading; by default the scenario's.")
    say: Name | None = Field(None, description="Its text; by default the scenario's description.")

    _is_a_view = field_validator("view")(view_named)

    @model_validator(mode="before")
    @classmethod
    def _settings_are_set(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key in Scenario.model_fields and key not in cls.model_fields:
                raise InputError(f"a page changes its scenario with `set: {{{key}: …}}`", key)
        return data

    @property
    def heading(self) -> str:
        """What it can be listed by before its scenario is read."""
        if isinstance(self.scenario, str):
            return self.title or self.scenario
        return self.title or str(self.scenario.get("title") or "")


class Script(Settings):
    """Scenarios in order, each with what is to be said."""

    title: Name = Field("", description="Its name in the gallery.")
    description: Name = Field("", description="A few sentences for the gallery.")
    steps: list[Step] = Field(min_length=1, max_length=MOST_PAGES, description="Its pages.")
