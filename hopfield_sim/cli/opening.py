"""The `tui` command: the terminal UI or, where there is no terminal, the report."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import typer

from hopfield_sim.cli.output import show
from hopfield_sim.cli.terminal import EXPECT_FAILED, has_terminal, leave_at_once, silence
from hopfield_sim.experiment.run import run_grid
from hopfield_sim.experiment.saved import check_replay, open_results, saved_row
from hopfield_sim.report.words import printable
from hopfield_sim.scenario.grid import Grid


def open_grid(grid: Grid, plugins: list[str], *, gallery: bool) -> None:
    if has_terminal():
        _serve(None if gallery else grid.first, plugins)
    else:
        show(run_grid(grid))


def open_folder(folder: Path, row: int | None, plugins: list[str]) -> None:
    results = open_results(folder, plugins)
    point = results.grid.locate(row or 0)[0]
    if has_terminal():
        _serve(None, plugins, results, row if results.grid.axes else row or 0)
    elif row is None:
        show(results)
    else:
        saved = saved_row(results, row)
        text, same = check_replay(point, saved)
        print(printable(f"Trial {row}: {saved['outcome']}, energy {saved['energy']:.2f}. {text}"))
        raise typer.Exit(0 if same else EXPECT_FAILED)


def _serve(*arguments: Any) -> None:
    from hopfield_sim.tui.app import HopfieldApp

    silence()
    leave_at_once(HopfieldApp(*arguments).serve())
