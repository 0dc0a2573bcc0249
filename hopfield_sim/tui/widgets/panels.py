"""Sharing the screen of a run among its panels."""

from __future__ import annotations

import math
from typing import NamedTuple

from textual.containers import Container
from textual.geometry import Region

from hopfield_sim.tui.widgets.state import Fit

_BORDER = 2
_ROOMY = 28  # rows, from which a view leaves some to the trace
_CROWDED = 20  # rows, below which a larger picture matters more than the events
_TRACE, _LOG, _WIDE_LOG = 44, 30, 48  # the least columns


class Contents(NamedTuple):
    """What there is to show."""

    main: str = "state"
    """The id of the main panel."""
    picture: tuple[int, int] | None = None
    """The rows and columns of the state, unless it is words."""
    memories: bool = True
    trace: bool = True
    zoomed: bool = False


class Panels(Container):
    """Its children are `#state`, `#memories`, `#view`, `#trace` and `#log`."""

    _contents = Contents()

    def show(self, contents: Contents) -> None:
        if contents != self._contents:
            self._contents = contents
            self.on_resize()

    def on_resize(self) -> None:
        regions = share(self._contents, *self.size)
        for panel in self.children:
            region = regions.get(panel.id or "")
            panel.display = region is not None
            if region is not None:
                panel.styles.offset = region.offset
                panel.styles.width, panel.styles.height = region.size


def share(contents: Contents, width: int, height: int) -> dict[str, Region]:
    whole, viewing = Region(0, 0, width, height), contents.main != "state"
    if contents.zoomed or not contents.trace or (viewing and height < _ROOMY):
        return {contents.main: whole}
    upper, lower = whole.split_horizontal(-min(max(round(0.28 * height), 6), 14))
    if viewing or not contents.memories:
        return {contents.main: upper, **_beneath(lower)}
    across, tall = _state_panel(contents.picture, width, upper.height, height)
    state, memories = upper.split_vertical(across)
    if tall:
        state, lower = whole.split_vertical(across)[0], lower.split_vertical(across)[1]
    return {"state": state, "memories": memories, **_beneath(lower)}


def _state_panel(
    picture: tuple[int, int] | None, width: int, low: int, high: int
) -> tuple[int, bool]:
    """Its width, and whether it takes the `high` rows beside the trace for larger pixels."""
    least, most = min(3 * width // 8, 40), width // 2
    if picture is None or min(low, most) <= _BORDER:
        return least, False
    small, large = (Fit.of(picture, rows - _BORDER, most - _BORDER).scale for rows in (low, high))
    narrow, wide = (min(math.ceil(picture[1] * scale) + 6, most) for scale in (small, large))
    if large > small and (high < _CROWDED or width - wide >= _TRACE + _LOG):
        return max(wide, min(least, 26)), True
    return max(narrow, least), False


def _beneath(region: Region) -> dict[str, Region]:
    if region.width < _TRACE + _LOG:
        return {"trace": region}
    log = _WIDE_LOG if region.width >= _TRACE + _WIDE_LOG else _LOG
    return dict(zip(("trace", "log"), region.split_vertical(-log), strict=True))
