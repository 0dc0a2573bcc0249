"""A list of the components of one kind, above a control for each option of the chosen one."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalGroup
from textual.widget import Widget
from textual.widgets import Input, Label, Select

from hopfield_sim.components.base import Component, to_data
from hopfield_sim.components.registry import Registry
from hopfield_sim.report.catalogue import summary
from hopfield_sim.scenario.document import parse_document
from hopfield_sim.scenario.schema import Scenario
from hopfield_sim.scenario.writing import to_line


class ComponentEditor(VerticalGroup):
    def __init__(
        self,
        name: str,
        kind: type[Component],
        start: Any,
        registry: Registry,
        hidden: Collection[str] = (),
    ) -> None:
        """The `hidden` options are those that the component around this one sets for it."""
        super().__init__(name=name)
        self._kind, self._registry, self._hidden = kind, registry, hidden
        self._types = _in_order(kind, registry)
        self._start = (
            start if isinstance(start, dict) else {"type": start or next(iter(self._types))}
        )
        choices = [(Text(name), name) for name in self._types]
        self._type = Select(
            choices, value=self._start["type"], allow_blank=False, compact=True, name=name
        )
        self._options = VerticalGroup(classes="options")
        self._controls: list[Any] = []
        self._shown = self._start["type"]

    @property
    def value(self) -> dict[str, Any]:
        """As it would be written in a scenario."""
        given = {str(control.name): _value(control) for control in self._controls}
        return {"type": self._type.value} | {k: v for k, v in given.items() if v is not None}

    def compose(self) -> ComposeResult:
        yield _row(str(self.name), self._type)
        with self._options:
            yield from self._rows()

    async def on_select_changed(self, event: Select.Changed) -> None:
        if event.select is self._type and event.value != self._shown:
            self._shown = event.value
            await self._options.remove_children()
            await self._options.mount_all(self._rows())

    def _rows(self) -> list[Widget]:
        component = self._types[self._shown]
        given = self._start if self._start["type"] == component.type else {}
        rows: list[Widget] = [Label(summary(component), classes="note", markup=False)]
        fields = {field.alias or name: field for name, field in component.model_fields.items()}
        inherited, self._controls = self._kind.model_fields, []
        for key in sorted(fields, key=lambda k: (not fields[k].is_required(), k in inherited)):
            if key in self._hidden:
                continue
            field, value = fields[key], _starting_value(key, fields[key], given)
            if isinstance(field.annotation, type) and issubclass(field.annotation, Component):
                control: Widget = ComponentEditor(
                    key, field.annotation, value, self._registry, fields
                )
                rows.append(control)
            else:
                control = _control(key, field, value)
                rows += [
                    _row(key, control),
                    Label(field.description or "", classes="note", markup=False),
                ]
            self._controls.append(control)
        return rows


def _in_order(kind: type[Component], registry: Registry) -> dict[str, type[Component]]:
    """The default first, and those that need something given last. Otherwise as registered."""
    key = Scenario.model_fields.get(kind.kind)

    def rank(component: type[Component]) -> tuple[bool, bool]:
        needy = any(field.is_required() for field in component.model_fields.values())
        return not (key and key.default == component.type), needy

    registered = registry.subclasses(kind)[::-1]
    return {component.type: component for component in sorted(registered, key=rank)}


def _starting_value(key: str, field: FieldInfo, given: dict[str, Any]) -> Any:
    """An option left at its default shows what a nested component has under the same key."""
    default = None if field.is_required() else to_data(field.get_default(call_default_factory=True))
    nested = (item[key] for item in given.values() if isinstance(item, dict) and key in item)
    value = given.get(key, default)
    return next(nested, value) if value == default else value


def _row(key: str, control: Widget) -> Widget:
    return Horizontal(Label(key, classes="key", markup=False), control.add_class("control"))


def _control(name: str, field: FieldInfo, value: Any) -> Widget:
    common: dict[str, Any] = {"name": name, "compact": True}
    if field.annotation is bool:
        return Select(
            [("true", True), ("false", False)], value=bool(value), allow_blank=False, **common
        )
    if get_origin(field.annotation) is Literal:
        choices = [(Text(str(choice)), choice) for choice in get_args(field.annotation)]
        return Select(choices, value=value or choices[0][1], allow_blank=False, **common)
    hint = "required" if field.is_required() else "optional"
    return Input("" if value is None else to_line(value), placeholder=hint, **common)


def _value(control: Any) -> Any:
    if isinstance(control, Input):
        return parse_document(control.value, str(control.name)).data
    return control.value
