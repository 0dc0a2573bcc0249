"""The latest events, newest at the bottom."""

from __future__ import annotations

from rich.segment import Segment
from textual.strip import Strip

from hopfield_sim.kernel.events import Event
from hopfield_sim.report.terminal.cells import BAD, FAINT, INK
from hopfield_sim.report.words import energy_text, level, number, one_line
from hopfield_sim.tui.widgets.canvas import Canvas
from hopfield_sim.views.frame import Note

_WIDE = 45


class LogView(Canvas[tuple[Event | Note, ...]]):
    def draw(self, subject: tuple[Event | Note, ...], height: int, width: int) -> list[Strip]:
        palette = self.palette()
        shown = subject[-height:]
        digits = len(str(max((e.unit for e in shown if not isinstance(e, Note)), default=0)))
        lines = [_line(entry, max(digits, 3), width) for entry in shown]
        lines = lines or [("No update yet.", FAINT)]
        strips = (Strip([Segment(text, palette[style])]) for text, style in lines)
        return [strip.adjust_cell_length(width, palette[INK]) for strip in strips]


def _line(entry: Event | Note, digits: int, width: int) -> tuple[str, int]:
    if isinstance(entry, Note):
        return f"▸ {one_line(entry.text)}", BAD
    changed, wide = entry.old != entry.new, width >= _WIDE
    change = f"{level(entry.old)} → {level(entry.new)}" if changed else f"stays {level(entry.new)}"
    field = f"  field {number(entry.field, '+.2f')}" * wide
    energy = energy_text(entry.energy)
    text = f"{'unit ' * wide}{entry.unit:>{digits}}: {change:<8}{field}  E {energy}"
    text = text if len(text) <= width else text.rpartition("  E ")[0]
    return text, INK if changed else FAINT
