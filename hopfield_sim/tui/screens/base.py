"""What the full screens share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from textual.screen import Screen
from textual.widget import Widget

from hopfield_sim.report.words import printable
from hopfield_sim.tui.screens.dialogs import Dialog

T = TypeVar("T")


class Page(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide"), (170, "-widest")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012

    def help(self) -> tuple[str, dict[str, Any]]:
        """A few words on this screen, and its keys in groups."""
        return "", {"This screen": self.BINDINGS}

    def panel(self, widget: Widget, title: str) -> Widget:
        widget.border_title = title
        return widget.add_class("panel")

    def tell(self, message: str, failed: bool = False) -> None:
        severity: Any = "error" if failed else "information"
        self.app.clear_notifications()  # A pile of them would hide the run.
        self.notify(
            printable(message), severity=severity, timeout=12 if failed else 3, markup=False
        )

    def ask(self, dialog: Dialog[T], then: Callable[[T], object]) -> None:
        def answered(answer: T | None) -> None:
            if answer is not None:
                then(answer)

        self.app.push_screen(dialog, answered)

    def action_leave(self) -> None:
        self.dismiss()
