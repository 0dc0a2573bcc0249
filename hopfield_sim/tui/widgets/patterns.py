"""The stored patterns: thumbnails, overlap bars, and a mark on the unstable ones."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip

from hopfield_sim.network.patterns import Patterns
from hopfield_sim.pictures.grid import SHADES, is_shaded, picture_shape, shade_rows, shrink, to_grid
from hopfield_sim.report.terminal.cells import (
    BAD,
    BOLD,
    FAINT,
    INK,
    LINE,
    NEGATIVE,
    POSITIVE,
    Cells,
    bar,
    braille,
    codes,
    half_blocks,
)
from hopfield_sim.report.words import clipped, number, one_line
from hopfield_sim.tui.widgets.canvas import Canvas, strips_of

_NUMBERED, _NARROWEST = 10, 5  # columns of a card: with room for its overlap, and without
_GAP = 2
_SMALLEST_THUMBNAIL = 8  # pixels; one shrunk to fewer shows nothing


class Shelf(NamedTuple):
    patterns: Patterns
    overlaps: np.ndarray | None = None
    stable: frozenset[str] | None = None
    reference: int | None = None
    worded: bool = False
    """Whether they are text, so that a thumbnail would say nothing."""
    cue: object = None
    """While it is the same, the cards stay where they are."""


class Cards(NamedTuple):
    """A way to lay the patterns out. A `factor` of 0 means no thumbnails."""

    factor: float
    fine: bool
    height: int
    width: int
    across: int
    room: int
    gap: int

    @property
    def stride(self) -> int:
        return self.width + self.gap


@lru_cache(maxsize=8)
def _cards(shape: tuple[int, int], count: int, lines: int, height: int, width: int) -> Cards:
    """The largest thumbnails with which every card fits, or else as many cards as will."""
    choices = []
    shrunk = range(1, max(2, max(shape) // _SMALLEST_THUMBNAIL + 1))
    for factor in (1 / 6, 1 / 5, 1 / 4, 1 / 3, 1 / 2, *shrunk):
        rows, columns = (math.ceil(round(side / factor, 6)) for side in shape)
        dotted = factor >= 1 and max(shape) >= _SMALLEST_THUMBNAIL
        for fine, tall, wide in [(False, 2, 1), (True, 4, 2)][: 1 + dotted]:
            for least in _NUMBERED, _NARROWEST:
                card = -(-rows // tall) + lines, max(-(-columns // wide), least)
                choices.append(_fitted(factor, fine, *card, height, width))
    choices.sort(key=lambda c: (c.width < _NUMBERED, -c.height * c.width, c.factor))
    fitting = (cards for cards in choices if cards.room >= count)
    bare = _fitted(0, False, lines, _NUMBERED, height, width)
    pictured = max(choices, key=lambda cards: (cards.width >= _NUMBERED, cards.room))
    best = next(fitting, pictured if pictured.room and not count <= bare.room else bare)
    shown = min(count, best.room)
    rows = max(1, -(-shown // max(best.across, 1)))
    across = max(1, -(-shown // rows))
    spaced = best.height + (rows * (best.height + 1) - 1 <= height)
    roomy = min((width + best.gap) // across - best.gap, max(best.width, 2 * _NUMBERED))
    return best._replace(height=spaced, width=max(roomy, 1), across=across)


def _fitted(factor: float, fine: bool, tall: int, wide: int, height: int, width: int) -> Cards:
    gap = _GAP if wide >= _NUMBERED else 1
    across = (width + gap) // (wide + gap)
    return Cards(factor, fine, tall, wide, across, across * (height // tall), gap)


def _name_cards(count: int, lines: int, height: int, width: int) -> Cards:
    rows = max(1, height // lines)
    across = max(1, min(-(-count // rows), (width + _GAP) // (2 * _NUMBERED + _GAP)))
    return _fitted(0, False, lines, max((width + _GAP) // across - _GAP, 1), height, width)


@lru_cache(maxsize=512)
def _thumbnail(patterns: Patterns, position: int, factor: float, fine: bool) -> np.ndarray:
    signed = patterns.scale.to_signed(patterns.compact[position])
    grid, zoom = to_grid(signed, patterns.shape), max(1, round(1 / factor))
    shades = shrink(grid, math.ceil(factor)).repeat(zoom, 0).repeat(zoom, 1)
    if is_shaded(signed) and not fine:
        return np.asarray(codes(SHADES)[shade_rows(shades)])
    on = shades > 0
    return braille(on) if fine else half_blocks(on)


class PatternsView(Canvas[Shelf]):
    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        name: str

    _shown: tuple[Cards, list[int], Offset] | None = None
    _ranked: tuple[Shelf, list[int]] | None = None
    _page = 0

    def turn(self, pages: int) -> None:
        self._page += pages
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.turn(1)

    def on_mouse_scroll_up(self) -> None:
        self.turn(-1)

    def _ranking(self, shelf: Shelf) -> list[int]:
        """The reference first, and then by their overlaps with the cue."""
        before = self._ranked[0] if self._ranked else None
        if not (before and before.cue is shelf.cue and before.patterns is shelf.patterns):
            sizes = np.zeros(len(shelf.patterns)) if shelf.overlaps is None else abs(shelf.overlaps)
            if shelf.reference is not None:
                sizes[shelf.reference] = np.inf
            self._ranked, self._page = (shelf, np.argsort(-sizes, kind="stable").tolist()), 0
        assert self._ranked
        return self._ranked[1]

    def draw(self, subject: Shelf, height: int, width: int) -> list[Strip]:
        patterns, overlaps = subject.patterns, subject.overlaps
        lines = 1 if overlaps is None else 2
        if subject.worded:
            cards = _name_cards(len(patterns), lines, height, width)
        else:
            cards = _cards(picture_shape(patterns.shape), len(patterns), lines, height, width)
        if not cards.room:
            return []
        ranking, pages = self._ranking(subject), -(-len(patterns) // cards.room)
        page = self._page % pages
        shown = sorted(ranking[page * cards.room :][: cards.room])
        rows = -(-min(len(patterns), cards.room) // cards.across)
        spare = width + cards.gap - cards.across * cards.stride, height - rows * cards.height
        margin = Offset(*(max(0, length // 2) for length in spare))
        self._shown = cards, shown, margin
        cells, palette = Cells(height, width), self.palette()
        labels: dict[int, list[Segment]] = {}
        for place, position in enumerate(shown):
            top = margin.y + place // cards.across * cards.height
            left = margin.x + place % cards.across * cards.stride
            if cards.factor:
                thumbnail = _thumbnail(patterns, position, cards.factor, cards.fine)
                cells.put(top, left, thumbnail, INK if position == subject.reference else LINE)
                top += len(thumbnail)
            label = _label(subject, position, cards)
            labels.setdefault(top, [Segment(" " * margin.x, palette[INK])]).extend(
                Segment(text, palette[style]) for text, style in label
            )
            if overlaps is not None:
                overlap = overlaps[position]
                style = NEGATIVE if overlap < 0 else POSITIVE
                cells.write(top + 1, left, "·" * cards.width, FAINT)
                cells.write(top + 1, left, bar(overlap, cards.width).rstrip("·"), style)
        strips = strips_of(cells, palette)
        for top, segments in labels.items():  # Names may hold wide characters.
            strips[top] = Strip(segments).adjust_cell_length(width, palette[INK])
        self.caption(*_remarks(subject, shown, f"M: page {page + 1} of {pages:,}" * (pages > 1)))
        return strips

    def on_click(self, event: events.Click) -> None:
        if self.subject and self._shown and (offset := event.get_content_offset(self)) is not None:
            cards, shown, margin = self._shown
            offset -= margin
            column = offset.x // cards.stride
            place = offset.y // cards.height * cards.across + column
            if 0 <= column < cards.across and 0 <= place < len(shown):
                self.post_message(self.Chosen(self.subject.patterns.names[shown[place]]))


def _remarks(shelf: Shelf, shown: list[int], page: str) -> Iterator[str]:
    if shelf.stable is not None and (unstable := len(shelf.patterns) - len(shelf.stable)):
        yield f"✗ {unstable:,} unstable"
    if shelf.reference is not None and shelf.reference not in shown:
        yield f"against {clipped(one_line(shelf.patterns.names[shelf.reference]), 10)}"
    if shelf.overlaps is not None:
        yield page
    elif page:
        yield f"{len(shown)} of {len(shelf.patterns):,}"


def _label(shelf: Shelf, position: int, cards: Cards) -> list[tuple[str, int]]:
    width, name = cards.width, shelf.patterns.names[position]
    mark = "✗" * (shelf.stable is not None and name not in shelf.stable)
    value = ""
    if shelf.overlaps is not None and not shelf.worded and width >= _NUMBERED:
        value = f" {number(shelf.overlaps[position])}"
    room = max(width - len(mark) - len(value), 0)
    text = clipped(one_line(name), room)
    style = BAD if mark else BOLD if position == shelf.reference else INK
    return [(mark + text, style), (value + " " * (room - cell_len(text) + cards.gap), FAINT)]
