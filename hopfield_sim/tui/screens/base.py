"""What the full screens share."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from hopfield_sim.errors import blame
from hopfield_sim.experiment.point import Point
from hopfield_sim.report.words import printable
from hopfield_sim.tui.screens.dialogs import Ask, Choose, Dialog
from hopfield_sim.views.charts import Drawing

T = TypeVar("T")
Files = Callable[[str], Sequence[Path]]

_LETTERS_A_SECOND = 15


class FullScreen(Screen[None]):
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012

    def help(self) -> tuple[str, dict[str, Any]]:
        """A few words on this screen, and its keys in groups."""
        return "", {"This screen": self.BINDINGS}

    def footer_keys(self) -> Mapping[str, str]:
        """Actions with their words, the most useful first. The footer shows as many as fit."""
        return {b.action: b.description for b in self.BINDINGS if isinstance(b, Binding) and b.show}

    def panel(self, widget: Widget, title: str) -> Widget:
        widget.border_title = title
        return widget.add_class("panel")

    def tell(self, message: str, failed: bool = False) -> None:
        severity: Any = "error" if failed else "information"
        self.app.clear_notifications()  # A pile of them would hide the run.
        seconds = 12 if failed else 3 + len(message) / _LETTERS_A_SECOND
        self.notify(printable(message), severity=severity, timeout=seconds, markup=False)

    def ask(self, dialog: Dialog[T], then: Callable[[T], object]) -> None:
        def answered(answer: T | None) -> None:
            if answer is not None:
                then(answer)

        self.app.push_screen(dialog, answered)

    def ask_to_write(
        self,
        title: str,
        question: str,
        suggestion: str,
        files: Files,
        write: Callable[[Path], object],
    ) -> None:
        """`files` gives all that a name would write, the main one first. None is lost unasked."""

        def named(name: str) -> None:
            if not name:
                self.tell("Nothing was written: give a file name.", failed=True)
                return
            # Path's own `expanduser` raises on `~nobody`.
            paths = files(os.path.expanduser(name))  # noqa: PTH111
            if taken := [str(path) for path in paths if os.path.lexists(path)]:
                there = f"{' and '.join(taken)} {'are' if taken[1:] else 'is'} there already."
                choice = Choose(title, there, [f"Do not {title.lower()}", "Replace"])
                self.ask(choice, lambda replace: write(paths[0]) if replace else None)
            else:
                write(paths[0])

        self.ask(Ask(title, question, suggestion), named)

    def export(self, draw: Callable[[], Drawing], point: Point, what: str) -> None:
        def write(path: Path) -> None:
            from hopfield_sim.report import figures

            try:
                figures.save(figures.figure_of(draw(), point.scenario.title), path, point.inputs)
            except Exception as error:
                self.app.call_from_thread(self.tell, str(blame(error)), failed=True)
            else:
                self.app.call_from_thread(self.tell, f"Wrote {path}")

        self.ask_to_write(
            "Export",
            "Write this as the picture (.png, .svg or .pdf):",
            f"{Path(point.document.name).stem}-{what}.png",
            lambda name: [Path(name if Path(name).suffix else f"{name}.png")],
            lambda path: self.run_worker(partial(write, path), thread=True),
        )

    def action_escape(self) -> None:
        if self.query("Toast"):
            self.app.clear_notifications()
        else:
            self.step_out()

    def step_out(self) -> None:
        """What escape does when no message is open."""
        self.dismiss()
