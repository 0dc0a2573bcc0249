"""A form for any kind of component, made from the options that each one declares."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, Select

from hopfield_sim.components.base import Component, to_data
from hopfield_sim.components.registry import Registry
from hopfield_sim.components.validation import dotted, validate
from hopfield_sim.errors import HopfieldError
from hopfield_sim.report.catalogue import summary
from hopfield_sim.scenario.document import parse_document
from hopfield_sim.scenario.writing import to_line
from hopfield_sim.tui.screens.dialogs import Dialog


class Form(Dialog[Component]):
    """Answers with a valid component of `kind`. It opens on `start`, written as in a scenario."""

    AUTO_FOCUS = "#type"

    def __init__(
        self, title: str, kind: type[Component], start: Any, registry: Registry, folder: Path
    ) -> None:
        super().__init__()
        self._title, self._kind, self._registry, self._folder = title, kind, registry, folder
        self._types = registry.of_kind(kind.kind)
        self._start = {"type": start} if isinstance(start, str) else start

    def compose(self) -> ComposeResult:
        with self.box(self._title, "tab: next · enter: apply · esc: cancel"):
            choices = [(Text(name), name) for name in self._types]
            first = self._start["type"]
            yield Select(choices, value=first, allow_blank=False, compact=True, id="type")
            yield Label(id="summary", markup=False)
            yield VerticalScroll(id="options", can_focus=False)
            yield Label(id="problem", markup=False)
            yield Button("Apply", "primary", compact=True, id="apply")

    @on(Select.Changed, "#type")
    async def _show_options(self, event: Select.Changed) -> None:
        component = self._types[str(event.value)]
        given = self._start if self._start["type"] == component.type else {}
        self.query_one("#summary", Label).update(summary(component))
        self.query_one("#problem").display = False
        options = self.query_one("#options")
        await options.remove_children()
        inherited = self._kind.model_fields
        for name, field in sorted(component.model_fields.items(), key=lambda f: f[0] in inherited):
            key = field.alias or name
            default = None if field.is_required() else field.get_default(call_default_factory=True)
            control = _control(key, field, given.get(key, to_data(default)))
            note = Label(field.description or "", classes="note", markup=False)
            await options.mount(Horizontal(Label(key, classes="key", markup=False), control), note)

    @on(Button.Pressed, "#apply")
    @on(Input.Submitted)
    def _apply(self) -> None:
        try:
            spec = {"type": self.query_one("#type", Select).value}
            for control in self.query(".control"):
                if (value := _value(control)) is not None:
                    spec[str(control.name)] = value
            component = validate(self._kind, spec, self._registry, self._folder)
        except HopfieldError as error:
            key, problem = dotted(getattr(error, "key", ())), self.query_one("#problem", Label)
            problem.update(f"{key}: {error}" if key else str(error))
            problem.display = True
        else:
            self.dismiss(component)


def _control(name: str, field: FieldInfo, value: Any) -> Widget:
    common: dict[str, Any] = {"name": name, "classes": "control", "compact": True}
    if field.annotation is bool:
        return Checkbox(value=bool(value), **common)
    if get_origin(field.annotation) is Literal:
        choices = [(Text(str(choice)), choice) for choice in get_args(field.annotation)]
        return Select(choices, value=value or choices[0][1], allow_blank=False, **common)
    hint = "required" if field.is_required() else "optional"
    return Input("" if value is None else to_line(value), placeholder=hint, **common)


def _value(control: Any) -> Any:
    if isinstance(control, Input):
        return parse_document(control.value, str(control.name)).data
    return control.value
