"""The functions at the top of the package."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from hopfield_sim.api.coding import Coding
from hopfield_sim.api.network import Network, naming_keys
from hopfield_sim.components.kinds import LearningRule, PatternSource
from hopfield_sim.components.registry import load_registry
from hopfield_sim.components.validation import validate
from hopfield_sim.experiment.results import Results
from hopfield_sim.experiment.run import run_study
from hopfield_sim.kernel.random import checked_seed
from hopfield_sim.patterns import Patterns, as_numbers
from hopfield_sim.scenario.study import Source, load_study
from hopfield_sim.trial.training import load_patterns, train


def learn(
    patterns: Any,
    rule: Any = "hebb",
    *,
    names: Sequence[str] | None = None,
    seed: int | None = None,
    plugins: Iterable[object] = (),
) -> Network:
    """Store patterns of shape (P, N) or (P, rows, columns), given as ±1, 0/1 or bool.

    `patterns` may also be a `Patterns`, or None for a rule that needs none.
    """
    coding, registry = Coding(), load_registry(plugins)
    if patterns is not None and not isinstance(patterns, Patterns):
        given = as_numbers(patterns, "patterns")
        patterns, coding = Patterns(given, names), Coding.of(given)
    elif patterns and names is not None:
        patterns = Patterns(patterns.compact, names, patterns.shape)
    with naming_keys():
        learner = validate(LearningRule, rule, registry)  # type: ignore[type-abstract]
        model = train(learner, patterns, checked_seed(seed), 0)
    return Network(model, coding, registry)


def read_patterns(path: str | Path, *, plugins: Iterable[object] = (), **options: Any) -> Patterns:
    """Read a file, folder or glob, with the options of `patterns: file`."""
    spec = {"type": "file", "path": path, **options}
    with naming_keys():
        source = validate(PatternSource, spec, load_registry(plugins))  # type: ignore[type-abstract]
    return load_patterns(source, 0, 0)


def run(
    scenario: Source,
    *,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
    plugins: Iterable[object] = (),
    states: bool = False,
) -> Results:
    """Run every trial of a scenario: a path, a bundled name or a mapping.

    `set` maps key paths, such as `"cue.flip"`, to values that replace the scenario's own.
    """
    study = load_study(scenario, settings=set or {}, seed=seed, plugins=plugins)
    return run_study(study, states=states)
