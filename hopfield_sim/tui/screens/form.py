"""A form for any kind of component, made from the options that each one declares."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Button, Label

from hopfield_sim.components.base import Component
from hopfield_sim.components.registry import Registry
from hopfield_sim.components.validation import validate
from hopfield_sim.errors import HopfieldError
from hopfield_sim.report.words import printable
from hopfield_sim.session.player import explained
from hopfield_sim.tui.screens.dialogs import Dialog
from hopfield_sim.tui.widgets.options import ComponentEditor


class Form(Dialog[Component]):
    """Answers with a valid component of `kind`. It opens on `start`, written as in a scenario."""

    AUTO_FOCUS = "Select"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "apply", "Apply", priority=True)]

    def __init__(
        self,
        title: str,
        kind: type[Component],
        start: Any,
        registry: Registry,
        folder: Path,
        problem: str = "",
    ) -> None:
        super().__init__()
        self._title, self._kind, self._registry, self._folder = title, kind, registry, folder
        self._editor, self._problem = ComponentEditor("type", kind, start, registry), problem

    def compose(self) -> ComposeResult:
        with self.box(self._title, "↓: open a list · tab: next · enter: apply · esc: cancel"):
            yield VerticalScroll(self._editor, id="options", can_focus=False)
            yield Label(id="problem", markup=False)
            yield Button("Apply", "primary", compact=True, id="apply")

    def on_mount(self) -> None:
        self._complain(self._problem)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In an open list, enter chooses."""
        return action != "apply" or not self.query("Select.-expanded")

    @on(Button.Pressed, "#apply")
    def action_apply(self) -> None:
        try:
            component = validate(self._kind, self._editor.value, self._registry, self._folder)
        except HopfieldError as error:
            self._complain(explained(error))
        else:
            self.dismiss(component)

    def _complain(self, problem: str) -> None:
        label = self.query_one("#problem", Label)
        label.update(printable(problem))
        label.display = bool(problem)
