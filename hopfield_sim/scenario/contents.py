"""What there is to open, under headings: lectures, a blank page, and scenarios by topic."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from hopfield_sim.errors import InputError
from hopfield_sim.scenario import bundled
from hopfield_sim.scenario.document import read_document

_START, _NEARBY = "Start here", "In this folder"
_LARGE = 2**17  # bytes; such a file is listed by its name, and read only when it is chosen


class Entry(NamedTuple):
    path: Path
    name: str
    title: str
    topic: str
    description: str
    is_lecture: bool

    def matches(self, query: str) -> bool:
        """Whether each word of the query is somewhere in it."""
        text = " ".join([self.name, self.title, self.topic, self.description]).casefold()
        return all(word in text for word in query.casefold().split())

    def relevance(self, query: str) -> int:
        """2 if the query is its name, and 1 if it is in its name or its title."""
        query = query.strip().casefold()
        named = query == self.path.stem.casefold()
        return named + (query in f"{self.name} {self.title}".casefold())


def contents(folder: Path) -> list[Entry]:
    """In the order of their headings. Within those, a folder's own come first."""
    lectures = [_entry(path, name) for name, path in bundled.lectures().items()]
    scenarios = [_entry(path, name) for name, path in bundled.bundled().items()]
    start = [*lectures, *(entry for entry in scenarios if entry.name == bundled.BLANK)]
    own = [_entry(path, path.name) for path in bundled.nearby(folder)]
    entries = [
        *(entry._replace(topic=_START) for entry in start),
        *(entry._replace(topic=entry.topic or _NEARBY) for entry in own),
        *(entry for entry in scenarios if entry not in start),
    ]
    taught = list(dict.fromkeys(entry.topic for entry in scenarios))
    topics = sorted(dict.fromkeys(e.topic for e in entries), key=lambda t: _place(t, taught))
    return sorted(entries, key=lambda entry: topics.index(entry.topic))


def _place(topic: str, taught: Iterable[str]) -> int:
    return next((k for k, known in enumerate(taught) if known == topic), -1)


def _entry(path: Path, name: str) -> Entry:
    data: dict[str, Any] = {}
    with suppress(OSError):
        status = path.stat()
        data = _data(path.absolute(), status.st_mtime_ns) if status.st_size < _LARGE else {}
    title, topic, description = (str(data.get(k) or "") for k in ("title", "topic", "description"))
    return Entry(path, name, title or name, topic, description, "steps" in data)


@lru_cache(maxsize=1024)
def _data(path: Path, modified: int) -> dict[str, Any]:
    """A mistake in the file is shown when it is chosen."""
    with suppress(InputError):
        if isinstance(data := read_document(path, path.name).data, dict):
            return data
    return {}
