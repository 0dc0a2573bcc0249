"""The state as a picture with square pixels, which can be painted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip

from hopfield_sim.pictures.grid import SHADES, is_shaded, picture_shape, shrink, to_grid
from hopfield_sim.report.terminal.cells import (
    BAD,
    CURSOR,
    FAINT,
    INK,
    MARK,
    Cells,
    codes,
    pixels,
    tiles,
)
from hopfield_sim.report.terminal.sheet import Sheet
from hopfield_sim.tui.widgets.canvas import Canvas, strips_of
from hopfield_sim.views.frame import Frame
from hopfield_sim.views.view import DEFAULT_VIEW, views_of

_OUTSIDE = -1  # the style of the margin around the picture
_LARGEST_PIXEL = 12  # rows
_SHADES = codes(SHADES).astype(int)
_FADED = 0.1
_MOST_COLOUR_RUNS = 1500  # More would cost frames, and only be a red haze.


class Fit(NamedTuple):
    """Where the picture lies, and how many characters one unit takes across."""

    top: int
    left: int
    scale: float

    @classmethod
    def of(cls, shape: tuple[int, int], height: int, width: int) -> Fit:
        rows, columns = shape
        if large := min(height // rows, width // (2 * columns), _LARGEST_PIXEL):
            scale = 2.0 * large
        else:
            scale = 1 / max(-(-rows // (2 * height)), -(-columns // width))
        top, left = (height - rows * scale / 2) / 2, (width - columns * scale) / 2
        return cls(max(0, int(top)), max(0, int(left)), scale)


class StateView(Canvas[Frame]):
    can_focus = True
    FOCUS_ON_CLICK = False
    ALLOW_SELECT = False
    BINDING_GROUP_TITLE = "Painting"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1, 0)", "Cursor up", show=False, tooltip="Move the cursor up"),
        Binding("down", "move(1, 0)", "Cursor down", show=False, tooltip="Move the cursor down"),
        Binding("left", "move(0, -1)", "Cursor left", show=False, tooltip="Move the cursor left"),
        Binding("right", "move(0, 1)", "Cursor right", show=False, tooltip="Move the cursor right"),
        Binding("enter", "flip", "Flip", tooltip="Flip the unit under the cursor"),
        Binding("shift+right", "line(0, 1)", "Draw", tooltip="With any arrow: draw as you move"),
        Binding("shift+left", "line(0, -1)", "Draw", show=False),
        Binding("shift+up", "line(-1, 0)", "Draw", show=False),
        Binding("shift+down", "line(1, 0)", "Draw", show=False),
        Binding("p", "stop_painting", "Done", tooltip="Give the arrow keys back to time"),
    ]

    @dataclass
    class Painted(Message):
        units: np.ndarray
        on: bool | None
        """None flips them."""

    @dataclass
    class Picked(Message):
        unit: int

    cursor = 0
    _brush: bool | None = None
    _pointer = Offset()

    def draw(self, subject: Frame, height: int, width: int) -> list[Strip]:
        if self._in_words(subject):
            words = views_of(subject.simulator.registry)[DEFAULT_VIEW].draw(subject)
            self._describe(subject, Fit(0, 0, 1))
            return strips_of(Sheet(words, height, width, colour=True).cells, self.palette())
        shape = picture_shape(subject.simulator.model.shape)
        fit, cells = Fit.of(shape, height, width), Cells(height, width)
        draw = _large_pixels if fit.scale >= 2 else _small_pixels
        cells.styles[:] = _OUTSIDE
        # The target's ghost would be in the way of a new drawing.
        marked = not (self.has_focus or self.app.has_class("-unmarked"))
        shown = replace(subject, wrong=subject.wrong & ~subject.unknown & marked)
        cells.put(fit.top, fit.left, *draw(shown, fit.scale))
        signs = [
            (subject.last_unit, MARK, "◆"),
            (self.cursor if self.has_focus else None, CURSOR, "+"),
        ]
        for unit, style, glyph in signs:
            if unit is not None:
                row, column = divmod(unit, shape[1])
                y = fit.top + int((row + 0.5) * fit.scale / 2)
                x = fit.left + int((column + 0.5) * fit.scale - (fit.scale >= 2))
                lit = style == MARK and subject.signed[unit] > 0
                mark = glyph if fit.scale < 2 else "[]" if style == CURSOR else "<>"
                cells.write(y, x, mark, CURSOR if lit else style)
        self._describe(subject, fit)
        paper = Style(bgcolor=self.colour("panel").rich_color)
        return strips_of(cells, [*(style + paper for style in self.palette()), self.rich_style])

    def _in_words(self, frame: Frame) -> bool:
        """Text is shown as its units only while it is painted."""
        return not self.has_focus and frame.simulator.judge.decode(frame.signed) is not None

    def _describe(self, frame: Frame, fit: Fit) -> None:
        scaled = f"shrunk 1:{round(1 / fit.scale)}" if fit.scale < 1 else ""
        self.caption(scaled, f"unit {self.cursor}" if self.has_focus else _tally(frame))

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pointer = event.screen_offset
        if self.subject and (units := self._units_at(self._pointer)).size:
            self.cursor = int(units[0])
            if event.button != 1:
                self.post_message(self.Picked(self.cursor))
            else:
                self._brush = bool(self.subject.signed[units].mean() <= 0)
                self.post_message(self.Painted(units, self._brush))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        start, self._pointer = self._pointer, event.screen_offset
        if not event.button:
            self._brush = None
        elif self._brush is not None:  # A quick hand skips characters, so join the two places.
            steps = max(map(abs, self._pointer - start)) + 1
            path = np.rint(np.linspace(start, self._pointer, steps)).astype(int).tolist()
            if (units := np.concatenate([self._units_at(Offset(*xy)) for xy in path])).size:
                self.post_message(self.Painted(units, self._brush))

    def on_mouse_up(self) -> None:
        self._brush = None

    def action_move(self, down: int, across: int) -> None:
        if self.subject:
            rows, columns = picture_shape(self.subject.simulator.model.shape)
            place = np.add(divmod(self.cursor, columns), (down, across))
            unit = int(np.ravel_multi_index(tuple(place), (rows, columns), mode="clip"))
            self.cursor = min(unit, self.subject.state.size - 1)
            self.redraw()

    def action_flip(self) -> None:
        self.post_message(self.Painted(np.array([self.cursor]), None))

    def action_line(self, down: int, across: int) -> None:
        start = self.cursor
        self.action_move(down, across)
        self.post_message(self.Painted(np.array([start, self.cursor]), True))

    def action_stop_painting(self) -> None:
        self.blur()

    def _units_at(self, pointer: Offset) -> np.ndarray:
        """The units under the pointer: one, or all that share its character."""
        if self.subject is None or self._in_words(self.subject):
            return np.empty(0, int)
        offset = pointer - self.content_region.offset
        shape = picture_shape(self.subject.simulator.model.shape)
        fit = Fit.of(shape, self.size.height, self.size.width)
        spans = []
        for place, step, length in (
            (offset.y - fit.top, 2 / fit.scale, shape[0]),
            (offset.x - fit.left, 1 / fit.scale, shape[1]),
        ):
            span = int(np.floor(place * step + 1e-9)) + np.arange(max(1, round(step)))
            spans.append(span[(span >= 0) & (span < length)])
        units = (spans[0][:, None] * shape[1] + spans[1]).ravel()
        return np.asarray(units[units < self.subject.state.size])


def _tally(frame: Frame) -> str:
    """The wrong units are those that a result counts, so they include the unknown and the dead."""
    silent = {"unknown": frame.unknown & ~frame.frozen, "dead": frame.unknown & frame.frozen}
    counts = {name: np.count_nonzero(units) for name, units in silent.items()}
    named = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    if (patterns := frame.simulator.patterns) is None:
        return named
    wanted = patterns.scale.to_signed(patterns.compact[frame.reference or 0])
    faded = np.count_nonzero((abs(frame.signed) < _FADED) & (abs(wanted) > 0.5) & ~frame.unknown)
    wrong = f"{np.count_nonzero(frame.wrong):,} wrong" + f" ({named})" * bool(named)
    return wrong + f" · {faded:,} faded" * bool(faded)


def _large_pixels(frame: Frame, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """Each kind of unit has a glyph of its own, so the picture reads without colour."""
    signed, wrong = frame.signed, frame.wrong
    shades = np.rint(2 * signed.clip(-1, 1) + 2).astype(int)
    kinds = [
        (frame.frozen & frame.unknown, "╳", FAINT),
        (signed == 0, "░", FAINT),
        (wrong & (shades == 0), "·", BAD),
        (wrong & (shades == 4), "▓", BAD),
    ]
    where = [kind[0] for kind in kinds]
    glyphs = np.select(where, [ord(kind[1]) for kind in kinds], _SHADES[shades])
    styles = np.select([*where, wrong, frame.frozen], [*(k[2] for k in kinds), BAD, FAINT], INK)
    grids = (
        to_grid(glyphs, frame.simulator.model.shape),
        to_grid(styles, frame.simulator.model.shape),
    )
    glyphs, styles = (
        np.nan_to_num(grid, nan=blank).astype(int).repeat(int(scale) // 2, 0).repeat(int(scale), 1)
        for grid, blank in zip(grids, (ord(" "), _OUTSIDE), strict=True)
    )
    return glyphs, styles


def _small_pixels(frame: Frame, scale: float) -> tuple[np.ndarray, np.ndarray]:
    factor, shape = round(1 / scale), frame.simulator.model.shape
    grid = shrink(to_grid(frame.signed, shape), factor)
    glyphs = pixels(grid, shaded=is_shaded(frame.signed))
    wrong = tiles(shrink(to_grid(frame.wrong, shape), factor) > 0.5, 2, 1).any(axis=(2, 3))
    glyphs[wrong & (glyphs == ord(" "))] = ord("·")
    glyphs[wrong & (glyphs == ord("█"))] = ord("▓")
    plain = np.count_nonzero(wrong) > _MOST_COLOUR_RUNS
    return glyphs, np.where(wrong & (not plain), BAD, INK)
