"""The lines of words above and below a run."""

from __future__ import annotations

import math
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual.strip import Strip

from hopfield_sim.report.captions import measure_in_words, named
from hopfield_sim.report.terminal.cells import BOLD, FAINT, GOOD, INK, MARK
from hopfield_sim.report.words import clipped, energy_text, number, one_line
from hopfield_sim.session.player import Player
from hopfield_sim.session.viewer import Viewer
from hopfield_sim.tui.widgets.canvas import Canvas
from hopfield_sim.views.frame import Frame, TrainingFrame

Line = tuple[tuple[str, int], ...]


class Heading(Canvas[tuple[str, str]]):
    """A title at the left, and facts at the right."""

    def show_run(self, title: str, seed: int, frame: Frame) -> None:
        rule, dynamics = frame.simulator.model.learning_rule, frame.simulator.dynamics
        parts = [rule.type if rule else "", named(dynamics.units), dynamics.scheduler.type]
        facts = " · ".join([*filter(None, parts), f"seed {seed}"])
        if (subject := (title, facts)) != self.subject:
            self.show(subject)

    def draw(self, subject: tuple[str, str], height: int, width: int) -> list[Strip]:
        palette, (title, facts) = self.palette(), map(one_line, subject)
        while " · " in facts and cell_len(title) + cell_len(facts) + 2 > width:
            facts = facts.rpartition(" · ")[0]
        room = max(width - cell_len(facts) - 2, min(cell_len(title), width // 2))
        left = Strip([Segment(clipped(title, room), palette[BOLD])]).adjust_cell_length(
            room, palette[INK]
        )
        right = Strip([Segment(f"  {facts}", palette[FAINT])])
        return [Strip.join([left, right]).adjust_cell_length(width, palette[INK])]


class Status(Canvas[tuple[Line, ...]]):
    def show_run(self, viewer: Viewer, *, told: bool) -> None:
        """`told` is whether the text about the scenario is on the screen."""
        player = viewer.player
        if viewer.view.of_training and player.frame:
            lines = _describe_training(player.frame, player)
        elif viewer.training.busy:
            done = max(len(viewer.training.steps) - 1, 0)
            lines = (((f"Training: iteration {done:,}. Esc cancels.", MARK),),)
        else:
            lines = _describe(viewer.recall.frame, viewer.recall, told)
        if lines != self.subject:
            self.show(lines)

    def draw(self, subject: tuple[Line, ...], height: int, width: int) -> list[Strip]:
        palette = self.palette()
        strips = (
            Strip([Segment(text, palette[style]) for text, style in line]) for line in subject
        )
        return [strip.adjust_cell_length(width, palette[INK]) for strip in strips]


def _pace(player: Player[Any], *, ended: bool) -> Line:
    pace = "flat out" if player.hurrying or math.isinf(player.speed) else f"{player.speed:,.0f}/s"
    mode = "■ ended" if ended else "▶ playing" if player.playing else "‖ paused"
    return (f"{mode:<9} ", MARK), (pace, FAINT)


def _describe_training(frame: TrainingFrame, player: Player[Any]) -> tuple[Line, ...]:
    last, findings = len(frame.steps) - 1, frame.findings
    ended = findings is not None and frame.iteration == last
    figures = (
        *_pace(player, ended=ended),
        ("  iteration ", FAINT),
        (f"{frame.iteration:,}", BOLD),
        (f" of {last:,}{' so far' * (findings is None)}  loss ", FAINT),
        (number(frame.steps[frame.iteration].loss, ".6g"), BOLD),
    )
    if findings is None:
        hint = "Training is under way. Esc cancels it."
    elif ended:
        how = "is over" if findings.get("converged", True) else "did not converge"
        found = (
            f"{measure_in_words(name)} {number(findings[name])}"
            for name in ("held_out_loss", "decay")
            if findings.get(name) is not None
        )
        kept = ", ".join(found)
        hint = f"Training {how}{f': {kept}' * bool(kept)}. Press v to recall."
    else:
        hint = "Press space to play, or → for one iteration." * (frame.iteration == 0)
    return figures, ((hint, FAINT),)


def _describe(frame: Frame | None, player: Player[Any], told: bool) -> tuple[Line, ...]:
    if frame is None:
        failed = "This scenario could not start. Edit it, and it reloads."
        return (((failed if player.idle else "Compiling and training…", MARK),),)
    stopped = frame.result and frame.result.stopped
    figures = (
        *_pace(player, ended=stopped not in (None, "cycle")),
        ("  energy ", FAINT),
        (energy_text(frame.energy), BOLD),
        ("  time ", FAINT),
        (number(frame.time), BOLD),
        ("  update ", FAINT),
        (f"{frame.step:,}", BOLD),
        ("  trial ", FAINT),
        (str(frame.trial), BOLD),
    )
    judge = frame.simulator.judge
    heading, sentence, good = judge.describe(frame.result) if frame.result else ("", "", False)
    if (text := judge.decode(frame.signed)) is not None:
        return figures, (
            ("text ", FAINT),
            (one_line(text), BOLD),
            (heading and f"  {heading}.", MARK),
        )
    if frame.result is None:
        return figures, ((_cue(frame), INK), (_hint(frame, told) * (frame.step == 0), FAINT))
    verdict = (f"{heading}. ", GOOD if good else MARK), (one_line(sentence), INK)
    return figures, ((_cue(frame), INK), *verdict)


def _hint(frame: Frame, told: bool) -> str:
    if frame.simulator.outline.is_blank:
        return "Nothing is stored yet. Draw, then press m."
    return "Press space to play, or → for one update." + " Press / to read about it." * (not told)


def _cue(frame: Frame) -> str:
    """Which of a file's cues this is."""
    names, labels = frame.cue.names, frame.cue.labels
    label = f", labelled {labels[0]}" if labels and not frame.result else ""
    return one_line(f"Cue {names[0]}{label}.") + " " if names else ""
