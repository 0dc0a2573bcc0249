"""The base of the widgets that draw themselves from arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, TypeVar

from rich.style import Style
from textual.color import Color
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from hopfield_sim.report.terminal.cells import Cells

T = TypeVar("T")

_MORE_HUES = "#b060e0", "#20b0b0", "#a08050", "#e070b0"


def strips_of(cells: Cells, palette: Sequence[Style]) -> list[Strip]:
    return [Strip(row, cells.glyphs.shape[1]) for row in cells.segments(palette)]


class Canvas(Widget, Generic[T]):
    """Draws `subject` when it, the size or the theme has changed."""

    subject: T | None = None
    _strips: list[Strip] | None = None
    _caption = ""

    def draw(self, subject: T, height: int, width: int) -> list[Strip]:
        raise NotImplementedError

    def show(self, subject: T | None) -> None:
        """Repaint only the rows that this changes."""
        self.subject, old = subject, self._strips
        self._strips = new = None if old is None else self._drawn()
        if old is None or new is None or len(old) != len(new):
            self.refresh()
        elif rows := [y for y in range(len(new)) if new[y] != old[y]]:
            self.refresh(*(Region(0, y, new[y].cell_length, 1) for y in rows))

    def redraw(self) -> None:
        self._strips = None
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.redraw()

    def caption(self, *parts: str) -> None:
        """Write in the bottom border, once the drawing under way is done."""
        if (text := " · ".join(filter(None, parts))) != self._caption:
            self._caption = text
            self.call_later(setattr, self, "border_subtitle", Content(text))

    def colour(self, name: str) -> Color:
        return Color.parse(self.app.theme_variables[name])

    def palette(self) -> list[Style]:
        base, (_, ground) = self.rich_style, self.background_colors
        faint = ground.blend(self.colour("foreground"), 0.5)
        named = map(self.colour, ("text-error", "text-success", "text-accent", "text-primary"))
        tinted = [base + Style(color=colour.rich_color) for colour in (faint, *named)]
        more = [base + Style(color=hue) for hue in _MORE_HUES]
        return [base, *tinted, tinted[3] + Style(reverse=True), base + Style(bold=True), *more]

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = self._drawn()
        if y < len(self._strips):
            return self._strips[y]
        return Strip.blank(self.size.width, self.rich_style)

    def _drawn(self) -> list[Strip]:
        width, height = self.size
        if self.subject is None or width <= 0 or height <= 0:
            return []
        return self.draw(self.subject, height, width)
