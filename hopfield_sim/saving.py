"""Writing a file whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hopfield_sim.errors import InputError

_drafts: set[Path] = set()  # those that this process is writing now


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Give a path beside `path` to write to, and rename it when that has gone well."""
    refuse_overwriting(path, inputs)
    special = path.exists() and not path.is_file()  # A device or a pipe is written, not replaced.
    target = path if special else path.resolve()
    draft = target if special else target.with_name(f".draft-{os.getpid()}-{target.name[-60:]}")
    if draft in _drafts:
        raise InputError(f"two outputs would both be written to {path}; give one another name")
    _drafts.add(draft)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            if not special:
                draft.replace(target)
        finally:
            if not special:
                draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        _drafts.discard(draft)


def refuse_overwriting(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input of this run; write to another file")


def remove_drafts(folder: Path) -> None:
    """Clear away what a killed process left half written."""
    for draft in folder.glob(".draft-*"):
        if draft.resolve() not in _drafts:
            draft.unlink()


def to_json(value: Any) -> str:
    """JSON of plain data and NumPy values. What is not finite is null."""
    import pydantic_core

    options: Any = {"ensure_ascii": True, "inf_nan_mode": "null", "fallback": _plain}
    return pydantic_core.to_json(value, **options).decode()


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
