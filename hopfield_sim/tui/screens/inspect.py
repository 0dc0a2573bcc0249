"""A look inside the network: its weights, the overlaps of its patterns, and one unit."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from rich.console import Group
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Input, Label, Static, TabbedContent, TabPane

from hopfield_sim.errors import InputError
from hopfield_sim.network import inspection
from hopfield_sim.network.patterns import Patterns
from hopfield_sim.report.tables import new_table
from hopfield_sim.report.words import level, number, one_line
from hopfield_sim.tui.widgets.drawing import DrawingPanel
from hopfield_sim.tui.widgets.histogram import Histogram
from hopfield_sim.tui.widgets.picky import PickyInput
from hopfield_sim.views.charts import Raster
from hopfield_sim.views.frame import Frame

_MOST_IN_A_TABLE = 10  # patterns
_INPUTS = 12
_MOST_PIXELS = 512  # across a heat map


class _Digits(PickyInput):
    def takes(self, character: str) -> bool:
        return character.isdecimal()


class Inspect(Screen[None]):
    AUTO_FOCUS = "Tabs"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,i", "dismiss(None)", "Back", tooltip="Return to the run"),
        Binding("w", "tab('weights')", "Weights", tooltip="The heat map and the histogram"),
        Binding("o", "tab('overlaps')", "Overlaps", tooltip="How alike the patterns are"),
        Binding("u", "tab('unit')", "Unit", tooltip="One unit's field and strongest inputs"),
    ]

    def __init__(self, frame: Frame, unit: int, tab: str = "weights") -> None:
        super().__init__()
        self._frame, self._unit, self._tab = frame, unit, tab

    def compose(self) -> ComposeResult:
        with TabbedContent(initial=self._tab):
            with TabPane("Weights", id="weights"), Horizontal():
                yield from self._weights()
            with TabPane("Overlaps", id="overlaps"):
                yield from _overlaps(self._frame.simulator.model.patterns, self._colour)
            with TabPane("Unit", id="unit"):
                with Horizontal(id="which"):
                    yield Label(f"Unit, from 0 to {self._frame.state.size - 1}: ")
                    yield _Digits(str(self._unit), restrict=r"\d{0,9}", compact=True)
                with VerticalScroll():
                    yield Static(id="inputs")
        yield Footer(compact=True, show_command_palette=False)

    def action_tab(self, name: str) -> None:
        self.query_one(Input if name == "unit" else "Tabs").focus()
        self.query_one(TabbedContent).active = name

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value and int(event.value) < self._frame.state.size:
            self.query_one("#inputs", Static).update(
                _unit(self._frame, int(event.value), self._colour)
            )

    def _colour(self, value: float) -> str:
        """That of a sign, as in the weights and the bars of overlaps."""
        name = "text-accent" if value < 0 else "text-primary"
        return Color.parse(self.app.theme_variables[name]).hex6

    def _weights(self) -> ComposeResult:
        frame, heat, histogram = (
            self._frame,
            DrawingPanel(classes="panel"),
            Histogram(classes="panel"),
        )
        try:
            histogram.subject = frame.simulator.weights.sample()
        except InputError as error:
            yield Label(f"{error}.".capitalize(), markup=False)
            return
        stride, simulator = inspection.stride_for(frame.state.size, _MOST_PIXELS), frame.simulator
        among = inspection.heat_map(simulator.weights, simulator.model.weights, stride)
        heat.subject = Raster(among, weights=True)
        heat.border_title, histogram.border_title = "Weights", "Histogram"
        yield heat
        yield histogram


def _overlaps(patterns: Patterns | None, colour: Callable[[float], str]) -> ComposeResult:
    if patterns is None:
        yield Label("This network has no stored patterns.")
    elif len(patterns) > _MOST_IN_A_TABLE:
        heat = DrawingPanel(classes="panel")
        some = inspection.spread_units(len(patterns), _MOST_PIXELS)
        heat.subject = Raster(inspection.pattern_overlaps(patterns, some), weights=True)
        heat.border_title = "Overlaps"
        yield heat
    else:
        names = [one_line(name)[:5] for name in patterns.names]
        table = new_table("", *(f">{name}" for name in names))
        table.padding = (0, 0)
        for name, row in zip(names, inspection.pattern_overlaps(patterns), strict=True):
            cells = (
                Text(f"{number(m):>6}", f"bold {colour(m)}" if abs(m) >= 0.3 else "dim")
                for m in row
            )
            table.add_row(Text(name, "bold"), *cells)
        yield Static(table)
        yield Label("\nPatterns whose overlap is far from 0 are easily confused.")


def _unit(frame: Frame, unit: int, colour: Callable[[float], str]) -> Group:
    field = inspection.field_of(frame.simulator.weights, frame.state, unit)
    field += (outside := frame.input[unit])
    heading = f"Unit {unit} is {level(frame.state[unit])}. Its field is {number(field, '+.4g')}"
    heading += f", of which {number(outside, '+.4g')} comes from outside." if outside else "."
    try:
        sources, weights, count = inspection.strongest_inputs(
            frame.simulator.weights, frame.state, unit, _INPUTS
        )
    except InputError:
        return Group(Text(heading))
    table = new_table(">from", ">weight", ">state", ">input", "")
    inputs = weights * frame.state[sources]
    for source, weight, push in zip(sources, weights, inputs, strict=True):
        length = round(20 * abs(push) / (np.abs(inputs).max() or 1))
        size = Text("━" * length, colour(push))
        numbers = number(weight, "+.4f"), level(frame.state[source]), number(push, "+.4f")
        table.add_row(str(source), *numbers, size)
    if len(sources) < count:
        rest = number(field - inputs.sum(), "+.4g")
        heading += f"\nThe {len(sources)} strongest of its {count:,} inputs are below. "
        heading += f"All else adds {rest}."
    return Group(Text(f"{heading}\n"), table)
