"""Finding a scenario, and applying `--set` to it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hopfield_sim.errors import InputError
from hopfield_sim.scenario import bundled
from hopfield_sim.scenario.document import Document, parse_document, read_document, split_key
from hopfield_sim.scenario.schema import Scenario
from hopfield_sim.simulation.dynamics import Default

Reference = str | Path | Mapping[str, Any] | Document
"""A path, a bundled name, or the scenario itself."""


def load_document(
    reference: Reference, settings: Iterable[str] | Mapping[str, Any] = (), seed: int | None = None
) -> Document:
    """`settings` are `KEY.PATH=VALUE`, or a mapping of such paths."""
    document = _document(reference)
    for path, value, origin in [
        *_changes(settings),
        *[("seed", seed, "seed")] * (seed is not None),
    ]:
        try:
            document = _set(document, path, value, origin)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
    return document


def read_named(reference: str | Path, folder: Path = Path()) -> Document:
    """A scenario or a lecture, by its path from `folder` or its bundled name."""
    return _anchored(read_document(bundled.find(reference, folder), str(reference)))


def blank_page(size: str) -> Document:
    """An empty network of `ROWSxCOLUMNS`."""
    document = read_document(bundled.bundled()[bundled.BLANK], bundled.BLANK)
    return document.with_value(("weights", "shape"), read_sides(size), size)


def read_sides(text: str, option: str = "") -> list[int]:
    """`12x10`, or one number, as it was typed after that `option`."""
    if not re.fullmatch(r"\[?\s*\d{1,18}(\s*[xX×, ]\s*\d{1,18})?\s*\]?", text):
        raise InputError(f"{option} {text}: write ROWSxCOLUMNS, such as 12x10".lstrip())
    return [int(side) for side in re.findall(r"\d+", text)]


def is_lecture(document: Document) -> bool:
    """One that says `pages` for `steps` is to be told so, and not that it is no scenario."""
    return isinstance(document.data, dict) and not {"steps", "pages"}.isdisjoint(document.data)


def _document(reference: Reference) -> Document:
    if isinstance(reference, Document):
        document = reference
    elif isinstance(reference, Mapping):
        document = Document(dict(reference))
    elif isinstance(reference, str | Path):
        document = read_named(reference)
    else:
        raise InputError(
            f"a scenario is a path, a name or a mapping, not {type(reference).__name__}"
        )
    if not isinstance(document.data, dict):
        raise InputError(f"{document.name}: a scenario is a mapping, with keys such as `patterns:`")
    if is_lecture(document):
        raise InputError(f"this is a lecture, not a scenario: hopfield-sim lecture {document.name}")
    names = {
        key: Default(Scenario.model_fields[key].default)
        for key in ("weights", "units", "scheduler")
        if document.data.get(key) is None
    }
    return replace(document, data=document.data | names)


def _anchored(document: Document) -> Document:
    """A folder of results keeps varied paths as they were written, and notes where they start."""
    if document.path is None or document.path.name != "scenario.yaml":
        return document
    try:
        origin = json.loads(document.path.with_name("manifest.json").read_bytes())["paths_from"]
        return replace(document, path=Path(origin) / document.path.name)
    except (OSError, ValueError, KeyError, TypeError):
        return document


def _set(document: Document, path: str, value: Any, origin: str) -> Document:
    """Setting a key that is varied stops varying it; `vary.KEY.PATH` sets its values."""
    if path.startswith("vary."):
        return document.with_value(("vary", path.removeprefix("vary.")), value, origin)
    if isinstance(varied := document.data.get("vary"), dict) and path in varied:
        rest = {key: values for key, values in varied.items() if key != path}
        document = replace(document, data={**document.data, "vary": rest})
    return document.with_value(split_key(path), value, origin)


def _changes(settings: Iterable[str] | Mapping[str, Any]) -> Iterable[tuple[str, Any, str]]:
    if isinstance(settings, Mapping):
        yield from ((path, value, "set") for path, value in settings.items())
        return
    for setting in settings:
        path, equals, text = setting.partition("=")
        if not equals or not path.strip():
            raise InputError(f"--set {setting}: write KEY.PATH=VALUE, such as cue.flip=0.3")
        yield path.strip(), parse_document(text, f"--set {setting}").data, f"--set {setting}"
