"""A lecture, whose pages are scenarios with other words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hopfield_sim.components.validation import validate
from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.experiment.experiment import Experiment, load_experiment
from hopfield_sim.scenario.document import Document
from hopfield_sim.scenario.lecture import Script
from hopfield_sim.scenario.loading import is_lecture, load_document, read_named
from hopfield_sim.simulation.hooks import load_registry
from hopfield_sim.views.view import require_view


class Lecture:
    def __init__(self, reference: str | Path, plugins: Sequence[object] = ()) -> None:
        """`reference` is a path or a bundled name."""
        self._reference, self._plugins = reference, plugins
        self.document = document = read_named(reference)
        with document.locating():
            if not is_lecture(document) or "steps" not in document.data:
                raise InputError("a lecture lists its pages under `steps`")
            self.script = validate(Script, document.data, load_registry(plugins))

    def __len__(self) -> int:
        return len(self.script.steps)

    @property
    def title(self) -> str:
        return self.script.title or self.document.name

    def reloaded(self) -> Lecture:
        return Lecture(self._reference, self._plugins)

    def pages(self) -> list[Page]:
        """Every one, and so checked."""
        return [self.page(position) for position in range(len(self))]

    def page(self, position: int, seed: int | None = None) -> Page:
        """`seed` stands in if the scenario has none."""
        if not 0 <= position < len(self):
            raise InputError(f"{self.document.name} has pages 1 to {len(self)}, not {position + 1}")
        with self.document.locating(), calling_plugin("steps", position):
            document = self._scenario(position)
            experiment = load_experiment(document, plugins=self._plugins, default_seed=seed)
            first = experiment.first
            if self.script.steps[position].view and not experiment.axes:
                with calling_plugin("view"):
                    require_view(first.scenario.view, experiment.registry, first.outline())
        experiment.reloaded = lambda: self.reloaded().page(position, experiment.seed).experiment
        return Page(self, position, experiment)

    def _scenario(self, position: int) -> Document:
        step = self.script.steps[position]
        with calling_plugin("scenario"):
            if isinstance(step.scenario, str):
                document = read_named(step.scenario, self.document.folder)
            else:
                name = f"page-{position + 1}"
                document = replace(self.document, data=step.scenario, name=name, tree=None)
            document = load_document(document)
        document = load_document(document, step.set)
        shown = {"title": step.title, "description": step.say, "view": step.view}
        return replace(document, data=document.data | {k: v for k, v in shown.items() if v})


class Page(NamedTuple):
    lecture: Lecture
    position: int
    experiment: Experiment

    @property
    def title(self) -> str:
        return self.experiment.first.scenario.title or self.experiment.document.name
