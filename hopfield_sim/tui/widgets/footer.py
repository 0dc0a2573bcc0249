"""A footer that shows more keys when there is room."""

from __future__ import annotations

from collections.abc import Collection

from textual.app import ComposeResult
from textual.widgets import Footer


class ElasticFooter(Footer):
    """Marks the keys of `extras`, which are actions, so that the style sheet can hide them."""

    def __init__(self, extras: Collection[str]) -> None:
        super().__init__(compact=True)
        self._extras = extras

    def compose(self) -> ComposeResult:
        for key in super().compose():
            yield key.set_class(getattr(key, "action", "") in self._extras, "-extra")
