"""The scenarios that come with the package."""

from __future__ import annotations

from pathlib import Path

import hopfield_scenarios
from hopfield_sim.errors import InputError, suggest

FOLDER = Path(hopfield_scenarios.__file__).parent


def bundled() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in FOLDER.glob("*.yaml")))


def find(reference: str | Path) -> Path:
    """The file at that path or, if there is none, the bundled scenario of that name."""
    path, known = Path(reference).expanduser(), bundled()
    if str(reference) in known and not path.is_file():
        return known[str(reference)]
    if path.is_dir():
        raise InputError(f"{reference} is a folder; name a scenario file")
    if not path.exists():
        nearby = [str(path.parent / file.name) for file in path.parent.glob("*.y*ml")]
        advice = suggest(reference, [*nearby, *known])
        raise InputError(f"there is no file or bundled scenario '{reference}'. {advice}")
    return path
