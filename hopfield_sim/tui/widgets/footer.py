"""A footer that shows as many keys as there is room for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.widgets import Footer

_ALWAYS = {"keys": "Help", "quit": "Quit"}
_GAP = 2


class ElasticFooter(Footer):
    def __init__(self, wanted: Callable[[], Mapping[str, str]]) -> None:
        """`wanted` gives actions with their words, the most useful first."""
        super().__init__(compact=True, show_command_palette=False)
        self._wanted = wanted

    def compose(self) -> ComposeResult:
        offered: dict[str, Any] = {getattr(key, "action", ""): key for key in super().compose()}
        room, fitting = self.app.size.width, []
        wanted = {**self._wanted(), "command_palette": "Commands"}
        for action, words in (_ALWAYS | wanted).items():
            if key := offered.get(action):
                key.description = words
                room -= cell_len(f"{key.key_display} {words}") + _GAP
                fitting += [key] * (room >= -1)
        yield from sorted(fitting, key=lambda key: key.action in _ALWAYS)

    def on_resize(self) -> None:
        self.screen.refresh_bindings()
