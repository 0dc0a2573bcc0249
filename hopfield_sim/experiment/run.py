"""Running every trial of a scenario."""

from __future__ import annotations

from hopfield_sim.analysis.stability import standings
from hopfield_sim.experiment.results import Results, Row
from hopfield_sim.scenario.study import Study
from hopfield_sim.trial.results import Trials
from hopfield_sim.weights.base import blocks


def run_study(study: Study, *, states: bool = False) -> Results:
    scenario = study.scenario
    states = states or scenario.networks * study.trials == 1 or "state" in scenario.expect
    rows: list[Row] = []
    for network in range(scenario.networks):
        instance = study.build(network)
        for part in blocks(study.trials, study.size):
            with study.document.locating():
                trials = instance.runner.run(instance.starts(range(study.trials)[part]))
            if not rows:
                first = trials[0]
            rows += _rows(trials, network, states=states)
    model, rule = first.trials.setup.model, first.trials.setup.outline.rule
    patterns = standings(model.patterns, model.weights, rule) if model.patterns else []
    return Results(study, first, patterns, rows)


def _rows(trials: Trials, network: int, *, states: bool) -> list[Row]:
    columns = trials.columns | ({"state": trials.states.tolist()} if states else {})
    return [
        {"params": {}, "network": network, **dict(zip(columns, values, strict=True))}
        for values in zip(*columns.values(), strict=True)
    ]
