"""The one reader of pattern files, for stored patterns and for cues."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PrivateAttr

from hopfield_sim.components.base import Settings
from hopfield_sim.components.options import InputPath
from hopfield_sim.components.registry import load_registry
from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.limits import require_memory
from hopfield_sim.patterns import Patterns
from hopfield_sim.reading.arranging import arrange, pad, spell
from hopfield_sim.reading.coding import as_cue, as_memories, as_shades
from hopfield_sim.reading.finding import find_files
from hopfield_sim.reading.formats import Format, Table, Wanted

Side = Annotated[int, Field(ge=1, le=2**28)]


class FileOptions(Settings):
    """Which files to read, and how."""

    path: InputPath = Field(description="A file, a folder or a glob.")
    shape: tuple[Side, Side] | None = Field(
        None, description="[rows, columns] of one pattern, where the file does not show it."
    )
    column_major: bool = Field(
        False, description="A flat pattern runs down each column of `shape` in turn."
    )
    resize: tuple[Side, Side] | None = Field(
        None, description="Scale every picture or grid to [rows, columns]."
    )
    threshold: float | None = Field(
        None,
        description="Numbers above this are on. In a picture, pixels darker than this are on "
        "(0 to 1, or above 1 out of 255). By default it is found from each file.",
    )
    invert: bool = Field(False, description="Swap on and off, as for light ink on a dark ground.")
    grey: bool = Field(
        False, description="Keep shades: a picture runs from −1 to 1, and numbers stay as they are."
    )

    _formats: dict[str, type[Format]] = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        registry = (context or {}).get("registry") or load_registry()
        formats: Any = registry.of_kind("format").values()
        # Of two formats that claim a suffix the later wins, so a plugin can replace a built-in.
        self._formats = {suffix: format for format in formats for suffix in format.suffixes}

    def files(self) -> list[Path]:
        """The files that would be read, in natural order."""
        return find_files(self.path, self._formats)

    def patterns(self) -> Patterns:
        """Every pattern in the files."""
        files = self.files()
        several = files != [self.path]
        wanted = Wanted(self.shape, self.resize, single=several)
        tables: dict[Path, Table] = {}
        names: list[str] = []
        units = 0
        for file in files:
            with _naming(file):
                table = self._read(file, wanted)
                signs = (
                    as_shades(table, cue=False) if self.grey else as_memories(table, self.threshold)
                )
            units += signs.nbytes
            require_memory(3 * units, f"the patterns in {self.path}", "`resize` would shrink them.")
            tables[file] = replace(table, values=signs)
            names += _names(table, file.stem if several else None)
        values = _joined(tables)
        return Patterns(-values if self.invert else values, _distinct(names), grey=self.grey)

    def cue(self, shape: Sequence[int], *, continuous: bool) -> np.ndarray:
        """One flat cue for patterns of `shape`: ±1, and NaN for unknown.

        For `continuous` units, the numbers of a table are passed as they are.
        """
        shape = tuple(shape)
        files = self.files()
        if len(files) > 1:
            raise InputError(f"{self.path}: a cue is one file, but there are {len(files)}")
        wanted = Wanted(self.shape or (None if self.resize else shape), self.resize, single=True)
        with _naming(files[0]):
            table = self._read(files[0], wanted)
            if table.values.shape[1:] != shape:
                table = arrange(table, Wanted(shape, single=True), column_major=False)
            if len(table.values) > 1:
                raise InputError(
                    f"it holds {len(table.values)} patterns of {spell(shape)} "
                    f"({table.values.size} values), but a cue is one ({table.values[0].size})"
                )
            if self.grey and continuous:
                cue = as_shades(table, cue=True)
            else:
                cue = as_cue(table, self.threshold, continuous=continuous)
        return (-cue if self.invert else cue).ravel()

    def original(self) -> Table:
        """The first file as its format gives it, before it is cut into patterns and coded."""
        file = self.files()[0]
        with _naming(file):
            return self._open(file, Wanted(self.shape, self.resize, single=True))

    def _read(self, file: Path, wanted: Wanted) -> Table:
        table = self._open(file, wanted)
        if wanted.shape == wanted.resize and table.values.ndim == 3:
            wanted = replace(wanted, shape=None)
        return arrange(table, wanted, column_major=self.column_major)

    def _open(self, file: Path, wanted: Wanted) -> Table:
        format = self._formats.get(file.suffix.lower()) or self._formats.get("")
        if format is None:
            raise InputError(f"no installed format reads '{file.suffix}' files")
        with file.open("rb") as stream:  # A file that cannot be opened is no fault of the format.
            size = stream.seek(0, 2)
        if not size:
            raise InputError("it is empty")
        if size > format.max_bytes:
            raise InputError(f"it has {size:,} bytes; the limit is {format.max_bytes:,}")
        with calling_plugin():
            return format().read(file, wanted)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from None


def _names(table: Table, stem: str | None) -> Sequence[str]:
    count = len(table.values)
    if stem is not None and count == 1:
        return [stem]
    return table.names or [f"{stem}-{n}" if stem else str(n) for n in range(count)]


def _distinct(names: list[str]) -> list[str]:
    """Repeats are numbered, as labels often are repeated: 7, 7-2, 7-3."""
    taken = set(names)
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name}-{seen[name]}" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
        taken.add(result[-1])
    return result


def _joined(tables: dict[Path, Table]) -> np.ndarray:
    """The patterns of all files in one array. Flat ones take the shape of the grids."""
    grids = [table.values.shape[1:] for table in tables.values() if table.values.ndim == 3]
    width = max((columns for _, columns in grids), default=0)
    stacks = {
        file: pad(table.values, (table.values.shape[1], width)) if table.trimmed else table.values
        for file, table in tables.items()
    }
    first = max(stacks, key=lambda file: stacks[file].ndim)
    shape = stacks[first].shape[1:]
    for file, stack in stacks.items():
        if stack.shape[1:] not in (shape, (stacks[first][0].size,)):
            advice = (
                f". If they belong together, `resize: {list(shape)}` scales them to one size; "
                "if not, give a `path` that matches only one size"
            )
            raise InputError(
                f"{file} is {spell(stack.shape[1:])}, but {first.name} is {spell(shape)}"
                + advice * (stack.ndim == 3)
            )
    return np.concatenate([stack.reshape(-1, *shape) for stack in stacks.values()])
