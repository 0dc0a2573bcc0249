"""Any drawing of a view or of an experiment, in the colours of the theme."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from rich.style import Style
from textual import events
from textual.color import Color
from textual.message import Message
from textual.strip import Strip

from hopfield_sim.report.terminal.raster import STEPS
from hopfield_sim.report.terminal.sheet import Sheet
from hopfield_sim.tui.widgets.canvas import Canvas, strips_of
from hopfield_sim.views.charts import Caption, Drawing


class DrawingPanel(Canvas[Drawing]):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        panel: DrawingPanel
        x: float
        y: float

    _sheet: Sheet | None = None

    def draw(self, subject: Drawing, height: int, width: int) -> list[Strip]:
        colour = not self.app.no_color
        try:
            self._sheet = Sheet(subject, height, width, colour=colour)
        except Exception as error:  # A plugin may have handed over anything.
            problem = Caption(f"This cannot be drawn: {type(error).__name__}: {error}")
            self._sheet = Sheet(problem, height, width, colour=colour)
        ends = map(self.colour, ("primary", "accent", "foreground"))
        pairs = _pairs(self.background_colors[1], *ends)
        return strips_of(self._sheet.cells, [*self.palette(), *pairs])

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if self._sheet and offset and (place := self._sheet.place_of(offset.y, offset.x)):
            self.post_message(self.Clicked(self, *place))


@lru_cache(maxsize=2)
def _pairs(ground: Color, positive: Color, negative: Color, deleted: Color) -> list[Style]:
    steps = range(-STEPS, STEPS + 1)
    shades = [ground.blend(negative if k < 0 else positive, abs(k) / STEPS) for k in steps]
    tints = [colour.hex6 for colour in (ground, *shades, deleted)]
    return [Style(color=upper, bgcolor=lower) for upper in tints for lower in tints]
