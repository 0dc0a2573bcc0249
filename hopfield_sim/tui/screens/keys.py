"""Every key, and what the picture's marks mean."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from hopfield_sim.tui.screens.dialogs import Dialog


class Keys(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "dismiss(None)", "Close")]

    def __init__(self, about: str, groups: dict[str, Iterable[BindingType]]) -> None:
        super().__init__()
        self._about, self._groups = about, groups

    def compose(self) -> ComposeResult:
        with self.box("Help", "↑ ↓: scroll · esc: close"), VerticalScroll():
            if self._about:
                yield Static(self._about, markup=False)
            table = Table.grid(padding=(0, 2))
            for heading, bindings in self._groups.items():
                table.add_row()
                table.add_row("", Text(heading, "bold underline"))
                for binding in bindings:
                    if not (isinstance(binding, Binding) and binding.tooltip):
                        continue
                    key = self.app.get_key_display(
                        binding.with_key(binding.key.split(",")[0], binding.key_display)
                    )
                    table.add_row(Text(key, "bold", justify="right"), Text(binding.tooltip))
            yield Static(table)
