"""A line of text that leaves some characters to the keys of its screen."""

from __future__ import annotations

from textual import events
from textual.widgets import Input


class PickyInput(Input):
    def takes(self, character: str) -> bool:
        raise NotImplementedError

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and self.takes(character or "")

    async def _on_key(self, event: events.Key) -> None:
        if event.is_printable and not self.takes(event.character or ""):
            event.prevent_default()
