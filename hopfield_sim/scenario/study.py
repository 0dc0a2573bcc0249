"""A loaded scenario: checked as a whole, and ready to give networks and cues."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from hopfield_sim.components.registry import Registry, load_registry
from hopfield_sim.components.validation import validate
from hopfield_sim.errors import InputError
from hopfield_sim.kernel.random import checked_seed, trial_keys
from hopfield_sim.patterns import Patterns
from hopfield_sim.scenario import bundled
from hopfield_sim.scenario.cue import CueMaker
from hopfield_sim.scenario.document import Document, parse_document, read_document, split_key
from hopfield_sim.scenario.schema import Scenario
from hopfield_sim.trial.results import Starts
from hopfield_sim.trial.runner import Runner
from hopfield_sim.trial.setup import Setup
from hopfield_sim.trial.training import load_patterns, network_size, train

Source = str | Path | Mapping[str, Any]


class Study:
    """A valid scenario with its seed and plugins. Nothing is trained until it is asked for."""

    def __init__(self, document: Document, registry: Registry, load: Callable[..., Study]) -> None:
        self._load = load
        self.document, self.registry = document, registry
        self._shared: Patterns | None = None
        with document.locating():
            self.scenario = scenario = validate(Scenario, document.data, registry, document.folder)
            self.seed = checked_seed(scenario.seed)
            patterns = self.patterns(0)
            outline = scenario.outline(
                network_size(scenario.weights, patterns), patterns, scenario.weights
            )
            cues = CueMaker(scenario.cue, outline)
            self.trials = scenario.trials or cues.default_trials
            self.size = outline.size

    @property
    def inputs(self) -> list[Path]:
        """The scenario's own file, the files that it reads, and the files of its plugins."""
        modules = self.registry.plugins.values()
        code = [Path(file) for module in modules if (file := getattr(module, "__file__", None))]
        return [*filter(None, [self.document.path]), *self.scenario.files(), *code]

    def reloaded(self) -> Study:
        """Read the files again. A seed that was drawn is kept, unless they now give one."""
        study = self._load()
        return study if study.scenario.seed is not None else self._load(seed=self.seed)

    def listen(self, plugin: object) -> None:
        self.registry = self.registry.extended([plugin])

    def patterns(self, network: int) -> Patterns | None:
        source = self.scenario.patterns
        if source is None or (self._shared and (network == 0 or not source.random)):
            return self._shared
        patterns = load_patterns(source, self.seed, network)
        self._shared = self._shared or patterns
        return patterns

    def build(self, network: int = 0) -> Instance:
        """Train one of the scenario's networks."""
        scenario = self.scenario
        with self.document.locating():
            model = train(scenario.weights, self.patterns(network), self.seed, network)
            return Instance(Setup(model, scenario, self.registry), self, network)


class Instance:
    """One trained network of a scenario, and the trials on it."""

    def __init__(self, setup: Setup, study: Study, network: int) -> None:
        self.setup, self.runner = setup, Runner(setup)
        self._cues = CueMaker(study.scenario.cue, setup.outline)
        self._seed, self._network = study.seed, network

    def starts(self, trials: range) -> Starts:
        return self._cues.make(trial_keys(self._seed, self._network, trials), trials)


def load_study(
    source: Source,
    *,
    settings: Iterable[str] | Mapping[str, Any] = (),
    seed: int | None = None,
    plugins: Iterable[object] = (),
) -> Study:
    """Read and check a scenario. `settings` are `KEY.PATH=VALUE`, or a mapping of such paths."""
    if isinstance(source, Mapping):
        document = Document(dict(source))
    elif isinstance(source, str | Path):
        document = read_document(bundled.find(source), str(source))
    else:
        raise InputError(f"a scenario is a path, a name or a mapping, not {type(source).__name__}")
    if not isinstance(document.data, dict):
        raise InputError(f"{document.name}: a scenario is a mapping, with keys such as `patterns:`")
    defaults = {
        key: Scenario.model_fields[key].default for key in ("weights", "units", "scheduler")
    }
    document = replace(document, data=defaults | document.data)
    changes = list(_changes(settings)) + [("seed", seed, "seed")] * (seed is not None)
    for path, value, origin in changes:
        try:
            document = document.with_value(split_key(path), value, origin)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
    again = partial(load_study, source, settings=settings, seed=seed, plugins=plugins)
    return Study(document, load_registry(plugins), again)


def _changes(settings: Iterable[str] | Mapping[str, Any]) -> Iterable[tuple[str, Any, str]]:
    if isinstance(settings, Mapping):
        yield from ((path, value, "set") for path, value in settings.items())
        return
    for setting in settings:
        path, equals, text = setting.partition("=")
        if not equals or not path.strip():
            raise InputError(f"--set {setting}: write KEY.PATH=VALUE, such as cue.flip=0.3")
        yield path.strip(), parse_document(text, f"--set {setting}").data, f"--set {setting}"
