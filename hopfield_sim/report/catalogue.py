"""What is installed: the bundled lectures and scenarios, and each component with its options."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from itertools import groupby

from pydantic.fields import FieldInfo
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from hopfield_sim.components.base import Settings, to_data
from hopfield_sim.components.registry import Registry
from hopfield_sim.report.words import plain
from hopfield_sim.scenario.bundled import bundled, lectures
from hopfield_sim.scenario.document import read_document


def summary(settings: type[Settings]) -> str:
    return " ".join(inspect.cleandoc(settings.__doc__ or "").partition("\n\n")[0].split())


def options(settings: type[Settings]) -> Iterator[tuple[str, str, str]]:
    """The name, default and description of each option."""
    for name, field in settings.model_fields.items():
        yield field.alias or name, _default(field), field.description or ""


def catalogue(registry: Registry) -> Iterator[RenderableType]:
    for heading, files in ("lectures", lectures()), ("\nscenarios", bundled()):
        yield Text(heading, "bold underline")
        table = Table.grid(padding=(0, 2))
        for name, path in files.items():
            table.add_row(Text(name, "bold"), Text(read_document(path, name).data["title"]))
        yield Padding(table, (0, 0, 0, 2), expand=False)
    components = sorted(registry.origins, key=lambda component: component.kind)
    for kind, group in groupby(components, lambda component: component.kind):
        yield Text(f"\n{kind}", "bold underline")
        for component in group:
            origin = f"  from {registry.origins[component]}"
            yield Text.assemble("  ", (component.type, "bold"), (origin, "dim"))
            yield Padding(Text(summary(component)), (0, 0, 0, 4), expand=False)
            table = Table.grid(padding=(0, 2))
            for name, default, description in options(component):
                table.add_row(Text(name, "cyan"), Text(default, "dim"), Text(description))
            if table.rows:
                yield Padding(table, (0, 0, 0, 6), expand=False)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    return "" if value in (None, "", {}, []) else plain(to_data(value)).replace("−", "-")
