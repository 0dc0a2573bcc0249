"""Small questions: a line of text, one of a list, yes or no."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList

from hopfield_sim.report.words import one_line

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """A box over the screen. Escape closes it with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(None)", "Cancel", tooltip="Close with no change")
    ]

    def box(self, title: str, hint: str = "enter: OK · esc: cancel") -> Vertical:
        box = Vertical(classes="dialog")
        box.border_title, box.border_subtitle = title, hint
        return box


class Ask(Dialog[str]):
    def __init__(self, title: str, question: str, answer: str = "") -> None:
        super().__init__()
        self._title, self._question, self._answer = title, question, answer

    def compose(self) -> ComposeResult:
        with self.box(self._title):
            yield Label(self._question, markup=False)
            yield Input(self._answer, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class Choose(Dialog[int]):
    def __init__(self, title: str, question: str, choices: Sequence[str], first: int = 0) -> None:
        super().__init__()
        self._highlighted = first
        self._title, self._question, self._choices = title, question, choices

    def compose(self) -> ComposeResult:
        with self.box(self._title):
            yield Label(self._question, markup=False)
            yield OptionList(*(Text(one_line(choice)) for choice in self._choices), compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).highlighted = self._highlighted

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)
