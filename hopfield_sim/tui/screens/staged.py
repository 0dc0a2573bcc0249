"""What the screens of a run and of an experiment share: their text, their page, and presenting."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Static

from hopfield_sim.experiment.lecture import Page
from hopfield_sim.experiment.point import Point
from hopfield_sim.report.words import printable
from hopfield_sim.tui.screens.base import FullScreen
from hopfield_sim.tui.widgets.status import Heading

PRESENTING = [
    Binding("slash", "about", "About", tooltip="Show or hide the text about this scenario"),
    Binding("z", "zoom", "Whole screen", tooltip="Give the view the whole screen, or take it back"),
]
LEAVING = [
    Binding("escape", "escape", "Back out", tooltip="Close a message, stop training, or go back"),
    Binding("g", "leave", "Gallery", tooltip="Go back to the gallery"),
]


class Staged(FullScreen):
    point: Point

    def __init__(self, page: Page | None) -> None:
        """`page` is that of a lecture, if this is one."""
        super().__init__(classes="-told" if page else None)
        self.page = page

    @property
    def zoomed(self) -> bool:
        return self.has_class("-zoomed")

    @property
    def told(self) -> bool:
        return self.query_one("#about").display or not self._text

    @property
    def heading(self) -> str:
        title = self.point.scenario.title or self.point.document.name
        return f"{self.page.position + 1}/{len(self.page.lecture)} {title}" if self.page else title

    def compose_words(self) -> ComposeResult:
        yield Heading()
        with VerticalScroll(id="about", can_focus=False):
            yield Static(markup=False)

    def show_words(self) -> None:
        self.query_one("#about Static", Static).update(self._text)
        self.query_one("#about").set_class(not self._text, "-empty")
        self.query_one(Heading).show((self.heading, ""))

    def help(self) -> tuple[str, dict[str, Any]]:
        return self._text, super().help()[1]

    def footer_keys(self) -> Mapping[str, str]:
        return {"turn(1)": "Next", "turn(-1)": "Previous"} if self.page else {}

    def confirm_leaving(self, leave: Callable[[], object]) -> None:
        """Call `leave`, unless something would be lost that the user wants to keep."""
        leave()

    def action_about(self) -> None:
        shown = self.told
        if not self._text:
            self.tell("This scenario has no description.")
        self.set_class(not shown, "-told").set_class(shown, "-untold")

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        if self.zoomed:
            self.tell("Press z to bring the rest back.")

    def step_out(self) -> None:
        if self.zoomed:
            self.action_zoom()
        else:
            self.action_leave()

    def action_leave(self) -> None:
        self.confirm_leaving(self.dismiss)

    @property
    def _text(self) -> str:
        return printable(self.point.scenario.description).strip()
