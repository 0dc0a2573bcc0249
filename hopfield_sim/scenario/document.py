"""YAML as plain data that remembers where each part of it was written.

Only the node tree is taken from PyYAML. Its own typing reads `1e-3` as text, `010` as 8 and `no`
as false, lets a duplicate key win silently, and expands aliases without limit.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from hopfield_sim.components.options import Spelled
from hopfield_sim.components.validation import dotted
from hopfield_sim.errors import InputError, Key

MAX_BYTES = 4 * 2**20
MAX_EXPANDED = 3 * MAX_BYTES  # values and characters, with every alias written out
MAX_DEPTH = 50
_LONG = 2**14  # characters

_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})")
_FLOAT = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_WORDS_FOR_FLOATS = {".nan": "nan", ".inf": "inf", "-.inf": "-inf"}
_ROW = re.compile(r"\s*[#.]+\s*")
_BLOCK = "Put a drawing after `|`, with all its rows indented alike"
_LOST_ROW = re.compile(r"\s*(- +|[^#:]+: +)?#[#.]*\.[#.]*\s*|\s*(- +|[^#:]+: +)#+\s*")


@dataclass(frozen=True)
class Document:
    """The data of a scenario, and where it came from."""

    data: Any
    name: str = "scenario"
    path: Path | None = None
    root: Path | None = None
    """Where a copy of the files that it reads lies, if they are not on this disk."""
    tree: yaml.Node | None = None
    origins: dict[Key, str | Key] = field(default_factory=dict)
    """For values set from elsewhere: the option that set them, or their key in the file."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"tree": None, "path": self.path or Path("scenario").absolute()}

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def with_value(self, key: Key, value: Any, origin: str | Key) -> Document:
        data = _replaced(self.data, key, value, ())
        return replace(self, data=data, origins={**self.origins, key: origin})

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Put the place of the setting at fault in front of any `InputError`."""
        try:
            yield
        except InputError as error:
            raise InputError(self.located(error.key) + self.worded(str(error), error.key)) from None

    def located(self, key: Key) -> str:
        """The file, line, column and key, to begin a message."""
        return f"{self._place(key)}: {dotted(key)}: " if key else f"{self._place(key)}: "

    def worded(self, text: str, key: Key = ()) -> str:
        """A message that names settings in backquotes, as this document would write them."""
        return text

    def _place(self, key: Key) -> str:
        for changed, origin in reversed(self.origins.items()):
            if key[: len(changed)] == changed:
                if isinstance(origin, str):
                    return origin
                key = (*origin, *key[len(changed) :])
                break
        if (node := self.tree) is None:
            return self.name
        mark = node.start_mark
        for part in key:
            if isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == part), None)
                if pair:  # Otherwise it is a default, or a list of one written as its item.
                    node, mark = pair[1], pair[0].start_mark
            elif isinstance(node, yaml.SequenceNode) and part in range(len(node.value)):
                node = node.value[part]
                mark = node.start_mark
        return _at(self.name, mark)


def read_document(path: Path, name: str) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"{name}: a scenario may have {MAX_BYTES >> 20} MB; keep large data in files"
            )
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: byte {error.start} is not UTF-8; save it as UTF-8") from None
    return replace(parse_document(text, name), path=path.absolute())


def parse_document(text: str, name: str) -> Document:
    try:
        tree = _compose(text)
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, [error.context, error.problem]))
        hint = _hint(cause, text, error.problem_mark)
        raise InputError(f"{_at(name, error.problem_mark)}: {cause}.{hint}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{name}: {str(error).splitlines()[0]}") from None
    return Document(_Walk(name, text).value(tree, 0) if tree else None, name, tree=tree)


def _hint(cause: str, text: str, mark: Any) -> str:
    """The remedy for a slip that cannot be seen, or that comes with pasting."""
    line = mark.line if mark else 0
    if "'\\t'" in cause:
        return " Indent with spaces, not tabs."
    if "'`'" in cause and "```" in text:
        return " Remove the lines of ``` around the scenario."
    if "\N{NO-BREAK SPACE}" in "".join(text.split("\n")[max(line - 1, 0) : line + 1]):
        return " This line or the one before has a no-break space; type an ordinary one."
    if _ROW.fullmatch("".join(text.split("\n")[line : line + 1])):
        return f" {_BLOCK}."
    if "mapping values are not allowed" in cause:
        return " Put text that holds a colon in quotes, or mend the indentation."
    return ""


def _compose(text: str) -> yaml.Node | None:
    """libyaml is several times faster, but PyYAML's own parser says better what is wrong."""
    if len(text) > _LONG and yaml.__with_libyaml__:
        with suppress(yaml.YAMLError, UnicodeError):
            return _Composer(yaml.CBaseLoader(text)).get_single_node()
    return _Composer(yaml.BaseLoader(text)).get_single_node()


class _Composer(yaml.composer.Composer, yaml.resolver.BaseResolver):
    """Refuses deep nesting while it reads, and leaves scalars without an explicit tag untyped."""

    def __init__(self, parser: Any) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.BaseResolver.__init__(self)
        self.check_event, self.get_event = parser.check_event, parser.get_event
        self.peek_event = parser.peek_event
        self.depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            problem = f"a scenario may be nested {MAX_DEPTH} deep"
            mark = self.peek_event().start_mark
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return ""


class _Walk:
    def __init__(self, name: str, text: str) -> None:
        self._name, self._lines = name, text.split("\n")
        self._size = 0
        self._done: dict[yaml.Node, tuple[Any, int]] = {}

    def value(self, node: yaml.Node, depth: int) -> Any:
        """An alias shares its anchor's value, and counts towards the size in full."""
        if node in self._done:
            self._size += self._done[node][1]
        elif depth <= MAX_DEPTH:
            before = self._size
            self._size += 1 + len(node.value)
            self._done[node] = self._convert(node, depth), self._size - before
        if self._size > MAX_EXPANDED or depth > MAX_DEPTH:
            raise self._error(node, "aliases expand this scenario beyond any real use")
        return self._done[node][0]

    def _convert(self, node: yaml.Node, depth: int) -> Any:
        if node.tag not in ("", "tag:yaml.org,2002:str"):
            raise self._error(node, f"a scenario is plain data, and takes no tag ({node.tag})")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth)
        assert isinstance(node, yaml.ScalarNode)
        self._refuse_lost_rows(node)
        return node.value if node.style or node.tag else _typed(node.value)

    def _mapping(self, node: yaml.Node, depth: int) -> dict[str, Any]:
        result: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be a word or a number")
            if key.value in result:
                first = next(k for k, _ in node.value if k.value == key.value).start_mark.line + 1
                raise self._error(key, f"duplicate key '{key.value}', first given on line {first}")
            value = self.value(item, depth + 1)
            if key.value != "<<":
                result[key.value] = value
                continue
            for base in value if isinstance(value, list) else [value]:
                if not isinstance(base, dict):
                    raise self._error(key, "only mappings can be merged with <<")
                merged = base | merged
        return merged | result

    def _refuse_lost_rows(self, node: yaml.ScalarNode) -> None:
        """YAML takes a drawn row that starts with # for a comment, unless it is inside a block."""
        end = node.end_mark.line
        if node.style == "|" and "\n" in node.value and not node.value.strip("#.*: \n"):
            rows = [end]
        elif not node.style and not node.value:
            rows = [end, end + 1]
        elif not node.style and not node.value.strip("#. "):
            if end > node.start_mark.line:
                raise self._error(node, f"YAML joins these rows into one. {_BLOCK}")
            rows = [node.start_mark.line - 1, end + 1]
        else:
            return
        for row in rows:
            if 0 <= row < len(self._lines) and _LOST_ROW.fullmatch(self._lines[row]):
                raise InputError(
                    f"{self._name}:{row + 1}:{self._lines[row].index('#') + 1}: YAML reads this "
                    f"row as a comment. {_BLOCK}"
                )

    def _error(self, node: yaml.Node, message: str) -> InputError:
        return InputError(f"{_at(self._name, node.start_mark)}: {message}")


def _typed(text: str) -> Any:
    lower = text.lower()
    if lower in _WORDS:
        return _WORDS[lower]
    if _INTEGER.fullmatch(text):
        return int(text)
    if lower in _WORDS_FOR_FLOATS or _FLOAT.fullmatch(text):
        number = Spelled(_WORDS_FOR_FLOATS.get(lower, text))
        number.text = text
        return number
    return text


def _at(name: str, mark: Any) -> str:
    return f"{name}:{mark.line + 1}:{mark.column + 1}" if mark else name


def _replaced(data: Any, key: Key, value: Any, above: Key) -> Any:
    """A copy of `data` with `value` at `key`. A component written as a name grows options."""
    if not key:
        return value
    head, rest = key[0], key[1:]
    if isinstance(data, list):
        if head not in range(len(data)):
            raise InputError(f"'{dotted(above)}' is a list of {len(data)}: count from 0", *above)
        assert isinstance(head, int)
        return [*data[:head], _replaced(data[head], rest, value, (*above, head)), *data[head + 1 :]]
    if isinstance(head, int) and above in (("input",), ("damage",), ("monitors",)):
        return _replaced([data] if data else [], key, value, above)
    data = {"type": data} if isinstance(data, str) else {} if data is None else data
    if not isinstance(data, dict):
        raise InputError(f"'{dotted(above)}' is a single value, with no '{head}' in it", *above)
    return {**data, str(head): _replaced(data.get(str(head)), rest, value, (*above, head))}


def split_key(path: str) -> Key:
    return tuple(int(part) if _INTEGER.fullmatch(part) else part for part in path.split("."))
