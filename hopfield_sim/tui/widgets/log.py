"""The latest events, newest at the bottom."""

from __future__ import annotations

from rich.segment import Segment
from textual.strip import Strip

from hopfield_sim.kernel.events import Event
from hopfield_sim.report.words import level, number, one_line
from hopfield_sim.steering.recorder import Note
from hopfield_sim.tui.widgets.canvas import BAD, FAINT, INK, Canvas

_WIDE = 46


class LogView(Canvas[tuple[Event | Note, ...]]):
    def draw(self, subject: tuple[Event | Note, ...], height: int, width: int) -> list[Strip]:
        palette = self.palette()
        lines = [_line(entry, wide=width >= _WIDE) for entry in subject[-height:]]
        lines = lines or [("No update yet.", FAINT)]
        strips = (Strip([Segment(text, palette[style])]) for text, style in lines)
        return [strip.adjust_cell_length(width, palette[INK]) for strip in strips]


def _line(entry: Event | Note, *, wide: bool) -> tuple[str, int]:
    if isinstance(entry, Note):
        return f"▸ {one_line(entry.text)}", BAD
    changed = entry.old != entry.new
    change = f"{level(entry.old)} → {level(entry.new)}" if changed else f"stays {level(entry.new)}"
    field = f"  field {number(entry.field, '+.2f')}" * wide
    text = f"{'unit ' * wide}{entry.unit:>3}: {change:<8}{field}  E {number(entry.energy)}"
    return text, INK if changed else FAINT
