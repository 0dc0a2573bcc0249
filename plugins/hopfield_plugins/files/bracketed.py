"""Lists in brackets, as Python, NumPy, MATLAB, C or JSON write them. Nothing is evaluated."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.files.cells import Numbers

MAX_DEPTH = 32
MAX_CHARACTERS = 2**26

_VALUE = r"(?:[-+]?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|(?:true|false|(?:np\.)?nan|null|none)\b)"
_START = re.compile(
    rf"[\[{{]\s*+{_VALUE}(?:[\s,;]++{_VALUE}|\s*+\]\s*+,?\s*+\[)"
    rf"|\(\s*+[-+]?[01](?:\.0*+)?(?:\s*+,\s*+[-+]?[01](?:\.0*+)?){{2}}",
    re.IGNORECASE,
)
_TOKEN = re.compile(
    rf"""(?P<skip>(?:\#|%|//)[^\n]*+|\.\.\.[ \t]*+\n|,\s*+)
    |(?P<name>(?:"[^"\n]{{0,200}}+"|'[^'\n]{{0,200}}+'|\w++(?:\[\w*+\]|\(\w++\))*+)
        [ \t]*+(?:=|:=?|<-))
    |(?P<values>{_VALUE}(?:(?:,\s*+|[ \t]++){_VALUE}(?![ \t]*+:))*+(?![\w.+-]))
    |(?P<call>[a-z_][\w.]*+\()
    |(?P<open>[\[({{])
    |(?P<close>[\])}}](?:'|\.T\b)?)
    |(?P<row>[;\n])
    |(?P<word>"[^"\n]{{0,200}}+"|'[^'\n]{{0,200}}+'|\w[\w.]*+|\.(?=[a-z])|\.(?!\.))
    |(?P<sign>\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


@dataclass
class Group:
    """A bracket that is still open."""

    opening: re.Match[str] | None
    name: str | None = None
    items: list[Any] = field(default_factory=list)
    """Numbers, or the arrays of the groups inside."""
    row_ends: list[int] = field(default_factory=list)
    word: re.Match[str] | None = None


@dataclass
class Found:
    name: str | None
    values: np.ndarray
    opening: re.Match[str]


def has_lists(text: str) -> bool:
    """Whether numbers follow a bracket near the top, other than in a comment above a table."""
    top = [line for line in text[:20_000].split("\n") if not line.lstrip().startswith(("#", "%"))]
    return bool(_START.search("\n".join(top)))


def read_lists(text: str) -> hs.Table:
    if len(text) > MAX_CHARACTERS:
        raise hs.InputError(f"lists are limited to {MAX_CHARACTERS:,} characters. Save it as CSV")
    found = _scan(text)
    if len(found) > 1:
        found = [item for item in found if item.name not in ("shape", "size", "labels")]
    if not found:
        raise hs.InputError("it holds no list of numbers")
    first = found[0]
    if len(found) == 1 and first.values.ndim > 1:
        rows, columns = first.values.shape[:2]
        tall = first.values.ndim == 2 and rows >= columns > 1
        return hs.Table(first.values, maybe_grids=rows if tall else None)
    for item in found:
        if item.values.shape != first.values.shape:
            raise hs.InputError(
                f"the list at {_line(item.opening)} has {_size(item.values)} values, "
                f"but the one at {_line(first.opening)} has {_size(first.values)}"
            )
    names = [item.name or str(position) for position, item in enumerate(found)]
    return hs.Table(np.array([item.values for item in found]), names)


def _scan(text: str) -> list[Found]:
    """The outermost lists, and those that have a name of their own, as in a mapping."""
    value_of = Numbers().__getitem__
    found: list[Found] = []
    stack = [Group(None)]
    name = None
    for token in _TOKEN.finditer(text):
        kind, group = token.lastgroup, stack[-1]
        if kind == "name":
            name = re.sub(r"\s*+(=|:=?|<-)$|(\[\w*+\])++(?=\s*+=$)", "", token[0][-300:])
            name = name.strip("'\"")
        elif kind == "values":
            if name is None and group.opening:
                cells = token[0].replace("np.", "").replace(",", " ").split()
                group.items += map(value_of, cells)
            name = None
        elif kind in ("open", "call"):
            if len(stack) > MAX_DEPTH:
                raise hs.InputError(f"{_line(token)}: brackets nest more than {MAX_DEPTH} deep")
            stack.append(Group(token, name))
            name = None
        elif kind == "close":
            _close(stack, token, found)
            name = None
        elif kind == "row":
            group.row_ends.append(len(group.items))
        elif kind == "word":
            group.word = group.word or token
            name = None
        elif kind == "sign" and (group.opening or token[0] in "*+-/"):
            raise hs.InputError(
                f"{_line(token)}: '{token[0]}' is not a number. Lists are read, never computed, "
                "so write out every value"
            )
    if stack[-1].opening:
        raise hs.InputError(f"the bracket at {_line(stack[-1].opening)} is never closed")
    return found


def _close(stack: list[Group], token: re.Match[str], found: list[Found]) -> None:
    group = stack.pop()
    if not group.opening or _CLOSERS[group.opening[0][-1]] != token[0][0]:
        raise hs.InputError(f"{_line(token)}: '{token[0][0]}' closes no bracket")
    if group.opening.lastgroup == "call" and group.opening[0] != "c(":
        # Of array([...], dtype=int) only the list counts.
        values = next((item for item in group.items if isinstance(item, np.ndarray)), None)
    else:
        values = _array(group, group.opening)
    if values is None:
        return
    values = values.T if len(token[0]) > 1 else values
    if group.name is None and len(stack) > 1:
        stack[-1].items.append(values)
    elif values.size > 1:
        found.append(Found(group.name, values.squeeze(), group.opening))


def _array(group: Group, opening: re.Match[str]) -> np.ndarray | None:
    items = group.items
    if not items:
        return None
    if group.word:
        raise hs.InputError(f"{_line(group.word)}: '{group.word[0][:30]}' is not a number")
    if any(isinstance(item, np.ndarray) for item in items):
        for position, item in enumerate(items, 1):
            if np.shape(item) != np.shape(items[0]):
                raise hs.InputError(
                    f"in the list at {_line(opening)}, item {position} has {_size(item)} "
                    f"values, but item 1 has {_size(items[0])}"
                )
        return np.array(items)
    if math.inf in items:
        raise hs.InputError(f"the list at {_line(opening)} has a number that is too large")
    lengths = np.diff(sorted({0, *group.row_ends, len(items)}))
    if len(set(lengths)) == 1 and len(lengths) > 1:
        return np.array(items).reshape(len(lengths), -1)
    # NumPy wraps a long row, and leaves the last line short. MATLAB's rows must be equal.
    closing = opening.string.find("]", opening.end())
    if len(lengths) > 1 and ";" in opening.string[opening.end() : closing]:
        raise hs.InputError(
            f"the rows of the list at {_line(opening)} have {min(lengths)} to {max(lengths)} values"
        )
    return np.array(items)


def _line(token: re.Match[str]) -> str:
    breaks = token.string.count("\n", 0, token.start())
    return f"line {breaks + 1}"


def _size(values: Any) -> str:
    return " × ".join(map(str, np.shape(values))) or "1"
