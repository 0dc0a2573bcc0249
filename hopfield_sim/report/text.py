"""The report that `run` prints for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from hopfield_sim.analysis.stability import Standing
from hopfield_sim.experiment.results import Results
from hopfield_sim.report.grid import picture_shape, shrink, to_grid
from hopfield_sim.report.words import (
    counted,
    describe_outcome,
    describe_stop,
    number,
    plain,
    printable,
)
from hopfield_sim.trial.results import Trial

_GAP = 4
_MOST_ROWS = 64  # pixels
_MOST_PATTERNS = 12
_SHADES = np.array(["· ", "░░", "▒▒", "▓▓", "██", "  "])
_HALVES = np.array([" ", "▀", "▄", "█"])


def report(results: Results, width: int) -> RenderableType:
    sections = (Group(*section) for section in _sections(results, width) if section)
    return Group(*[line for section in sections for line in (Text(), section)][1:])


def _sections(results: Results, width: int) -> Iterator[list[RenderableType]]:
    scenario, trial = results.study.scenario, results.first
    heading = (scenario.title, "bold"), (scenario.description.strip(), ""), (scenario.source, "dim")
    yield [Text(printable(text), style) for text, style in heading if text]
    facts = [
        counted(results.study.size, "unit"),
        counted(len(results.patterns), "pattern"),
        f"{scenario.weights.type} weights",
        f"{scenario.units.type} units",
        scenario.scheduler.type,
        *(damage.type for damage in scenario.damage),
        f"seed {results.seed}",
    ]
    yield [Text(" · ".join(facts), "dim")]
    if len(results.trials) > 1:
        yield [Text(f"The first of {len(results.trials):,} trials", "bold")]
    yield [side_by_side(trial, results.patterns, width)]
    yield _verdict(trial)
    if len(results.trials) > 1:
        yield _tally(results)
    yield _patterns(results.patterns)
    if scenario.expect and not results.failures:
        yield [Text("The result is as the scenario expects.", "green")]


def side_by_side(trial: Trial, standings: list[Standing], width: int) -> Table:
    """Cue, result and target. Units that differ from the target are red."""
    trials, row = trial.trials, trial.row
    model, rule = trials.setup.model, trials.setup.outline.rule
    panels = [
        ("cue", np.nan_to_num(rule.to_signed(trials.starts.cues[row])), trial.start_energy),
        ("result", trials.endings.signed[row], trial.energy),
    ]
    reference = None
    if model.patterns and (name := trial.target or trial.nearest) is not None:
        position = model.patterns.index(name)
        reference = model.patterns.compact[position]
        title = f"{'nearest' if trial.target is None else 'target'}: {printable(name)}"
        panels.append((title, reference, standings[position].energy))
    room = max(4, (width - _GAP * (len(panels) - 1)) // len(panels))
    rows, columns = picture_shape(model.shape)
    factor = max(-(-columns // room), -(-rows // _MOST_ROWS))
    table = Table.grid(padding=(0, _GAP))
    table.add_row(*(Text(title, "bold") for title, _, _ in panels))
    table.add_row(*(_draw(state, reference, model.shape, factor, room) for _, state, _ in panels))
    table.add_row(*(Text(f"energy {number(energy)}") for _, _, energy in panels))
    if factor > 1:
        table.caption = f"drawn at 1:{factor}"
    return table


def _draw(
    state: np.ndarray, reference: np.ndarray | None, shape: tuple[int, ...], factor: int, room: int
) -> Text:
    """Square pixels: two characters wide where there is room, else half a character high."""
    grid = shrink(to_grid(state, shape), factor)
    if 2 * grid.shape[1] > room or len(grid) > _MOST_ROWS / 2:
        on = np.pad(grid > 0, ((0, len(grid) % 2), (0, 0)))
        return Text("\n".join(map("".join, _HALVES[on[::2] + 2 * on[1::2]])), no_wrap=True)
    shades = np.nan_to_num(np.rint(2 * grid.clip(-1, 1) + 2), nan=-1).astype(int)
    wrong = np.zeros(grid.shape, bool)
    if reference is not None and factor == 1:
        wrong = to_grid(np.sign(state) != np.sign(reference), shape) == 1
    lines = (
        Text.assemble(*((cell, "red" if bad else "") for cell, bad in zip(*row, strict=True)))
        for row in zip(_SHADES[shades].tolist(), wrong, strict=True)
    )
    return Text("\n", no_wrap=True).join(lines)


def _verdict(trial: Trial) -> list[RenderableType]:
    heading, sentence = describe_outcome(trial)
    colour = "green" if trial.outcome == "recalled" else "yellow"
    lines = [
        Text.assemble((f"{heading}. ", f"bold {colour}"), sentence),
        Text(describe_stop(trial)),
    ]
    lines += [Text(f"{name} monitor: {plain(found)}") for name, found in trial.monitors.items()]
    return list(lines)


def _tally(results: Results) -> list[RenderableType]:
    count, summary = len(results.trials), results.summary[0]
    table = new_table("outcome", ">trials", ">share")
    for outcome, times in Counter(row["outcome"] for row in results.trials).most_common():
        table.add_row(outcome or "finished", f"{times:,}", f"{times / count:.1%}")
    if summary["overlap"] is None:
        return [table]
    overlap = f"{number(summary['overlap'], '.3f')} ± {summary['overlap_se']:.3f}"
    return [table, Text(f"{summary['exact']:.1%} have no wrong unit. Mean overlap {overlap}.")]


def _patterns(standings: list[Standing]) -> list[RenderableType]:
    if not standings:
        return []
    table = new_table("pattern", ">energy", "stable")
    for name, energy, stable in standings[:_MOST_PATTERNS]:
        mark = Text("yes") if stable else Text("no", "bold red")
        table.add_row(Text(printable(name)), number(energy), mark)
    if len(standings) > _MOST_PATTERNS:
        table.add_row(f"and {len(standings) - _MOST_PATTERNS:,} more", style="dim")
    held = sum(standing.stable for standing in standings)
    return [table, Text(f"Stable patterns: {held:,} of {len(standings):,}.")]


def new_table(*headers: str) -> Table:
    """A plain table. A header that starts with `>` is aligned to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        right = header.startswith(">")
        table.add_column(Text(header[right:]), justify="right" if right else "left")
    return table
