"""The base of the widgets that draw themselves from arrays."""

from __future__ import annotations

from typing import Generic, TypeVar

from rich.style import Style
from textual.color import Color
from textual.strip import Strip
from textual.widget import Widget

T = TypeVar("T")

INK, FAINT, BAD, GOOD, MARK, LINE, CURSOR, BOLD = range(8)
"""The numbers of the styles in `Canvas.palette`."""


class Canvas(Widget, Generic[T]):
    """Draws `subject` when it, the size or the theme has changed, and at most once a frame."""

    subject: T | None = None
    _strips: list[Strip] | None = None

    def draw(self, subject: T, height: int, width: int) -> list[Strip]:
        raise NotImplementedError

    def show(self, subject: T | None) -> None:
        self.subject = subject
        self.redraw()

    def redraw(self) -> None:
        self._strips = None
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.redraw()

    def colour(self, name: str) -> Color:
        return Color.parse(self.app.theme_variables[name])

    def palette(self) -> list[Style]:
        base, (_, ground) = self.rich_style, self.background_colors
        faint = ground.blend(self.colour("foreground"), 0.5)
        named = map(self.colour, ("text-error", "text-success", "text-accent", "text-primary"))
        tinted = [base + Style(color=colour.rich_color) for colour in (faint, *named)]
        return [base, *tinted, tinted[3] + Style(reverse=True), base + Style(bold=True)]

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._strips is None:
            ready = self.subject is not None and width > 0 and height > 0
            self._strips = self.draw(self.subject, height, width) if ready else []  # type: ignore[arg-type]
        return self._strips[y] if y < len(self._strips) else Strip.blank(width, self.rich_style)
