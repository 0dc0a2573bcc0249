"""The commands and their options."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from hopfield_sim.cli.terminal import (
    EXPECT_FAILED,
    command,
    complain,
    console,
    has_terminal,
    leave_at_once,
    print_json,
)

if TYPE_CHECKING:
    from hopfield_sim.experiment.results import Results

app = typer.Typer(
    help="An event-driven simulator of Hopfield networks. Try: hopfield-sim run haykin-digits",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Scenario = Annotated[str, Argument(metavar="SCENARIO", help="A YAML file, or a bundled name.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY.PATH=VALUE", help="Replace one value.")
]
Seed = Annotated[int | None, Option(metavar="N", help="Replace the scenario's seed.")]
Plugins = Annotated[
    list[str] | None, Option("--plugin", metavar="FILE_OR_MODULE", help="Load a plugin.")
]
Json = Annotated[bool, Option("--json", help="Print JSON instead of the report.")]


@app.command()
def run(
    scenario: Scenario,
    settings: Settings = None,
    seed: Seed = None,
    plugins: Plugins = None,
    json: Json = False,
    trace: Annotated[bool, Option("--trace", help="Print a line for each update.")] = False,
    states: Annotated[bool, Option("--states", help="Put every final state in the JSON.")] = False,
    events: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write a row for each update.")
    ] = None,
) -> None:
    """Run every trial of a scenario, and print a report."""
    with command():
        from hopfield_sim.experiment.run import run_study
        from hopfield_sim.report.streams import EventTable, Trace
        from hopfield_sim.saving import replacing
        from hopfield_sim.scenario.study import load_study

        study = load_study(scenario, settings=settings or (), seed=seed, plugins=plugins or ())
        with ExitStack() as files:
            if trace:
                study.listen(Trace(sys.stderr if json else sys.stdout))
            if events:
                draft = files.enter_context(replacing(events, study.inputs))
                study.listen(EventTable(files.enter_context(draft.open("w", encoding="utf-8"))))
            results = run_study(study, states=states)
        _show(results, json=json)


def _show(results: "Results", *, json: bool = False) -> None:
    if json:
        print_json(results.to_dict())
    else:
        from hopfield_sim.report.text import report

        screen = console()
        screen.print(report(results, screen.width))
    sys.stdout.flush()
    for failure in results.failures:
        complain(f"{results.study.document.name}: {failure}")
    if results.failures:
        raise typer.Exit(EXPECT_FAILED)


@app.callback(invoke_without_command=True)
def gallery(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        tui()


@app.command()
def tui(
    scenario: Annotated[
        str | None, Argument(metavar="[SCENARIO]", help="Left out, the gallery opens.")
    ] = None,
    settings: Settings = None,
    seed: Seed = None,
    plugins: Plugins = None,
) -> None:
    """Watch, rewind and damage a running network. With no terminal, print the report."""
    with command():
        from hopfield_sim.scenario.bundled import FIRST
        from hopfield_sim.scenario.study import load_study

        study = load_study(
            scenario or FIRST, settings=settings or (), seed=seed, plugins=plugins or ()
        )
        if not has_terminal():
            from hopfield_sim.experiment.run import run_study

            _show(run_study(study))
            return
    from hopfield_sim.tui.app import HopfieldApp

    leave_at_once(HopfieldApp(study if scenario else None, plugins or ()).serve())


@app.command()
def check(
    scenario: Scenario, settings: Settings = None, seed: Seed = None, plugins: Plugins = None
) -> None:
    """Validate a scenario without running it."""
    with command():
        from hopfield_sim.report.words import counted, printable
        from hopfield_sim.scenario.study import load_study

        study = load_study(scenario, settings=settings or (), seed=seed, plugins=plugins or ())
        trials = counted(study.scenario.networks * study.trials, "trial")
        print(f"{printable(scenario)} is valid: {counted(study.size, 'unit')}, {trials}.")


@app.command("list")
def list_(plugins: Plugins = None) -> None:
    """List the bundled scenarios, and every component with its options."""
    with command():
        from hopfield_sim.components.registry import load_registry
        from hopfield_sim.report.catalogue import catalogue

        screen = console()
        for part in catalogue(load_registry(plugins or ())):
            screen.print(part)


@app.command()
def new(
    name: Annotated[str, Argument(metavar="NAME", help="A bundled scenario.")],
    path: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Where to put it; by default NAME.yaml.")
    ] = None,
) -> None:
    """Copy a bundled scenario, with its files, as a starting point."""
    with command():
        from hopfield_sim.scenario.bundled import copy

        written = copy(name, path or Path(f"{name}.yaml"))
        print(f"Wrote {written}. Edit it, then: hopfield-sim run {written}")
