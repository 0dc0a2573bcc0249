"""A component is a pydantic model: its fields are its options, and its docstring is its manual."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Number
from pathlib import Path
from typing import Any, ClassVar, Self, get_args

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticUseDefault

from hopfield_sim.components.arrays import is_networkx, is_sparse, written_sparse
from hopfield_sim.errors import InputError, suggest


class Settings(BaseModel):
    """A validated, unchangeable group of options that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, value: Any) -> Any:
        if isinstance(value, Mapping):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in value:
                if key not in known:
                    owner = f" for '{cls.type}'" if hasattr(cls, "type") else ""
                    advice = suggest(key, known)
                    for name, field in cls.model_fields.items():
                        if key in getattr(field.annotation, "model_fields", ()):
                            advice = f"It belongs under '{name}', as {name}.{key}."
                    raise InputError(f"unknown key '{key}'{owner}. {advice}", key)
        return value

    @field_validator("*", mode="wrap")
    @classmethod
    def _read_as_meant(cls, value: Any, handler: Any, info: ValidationInfo) -> Any:
        """Only what an option refuses gets a second reading, so `null` keeps a meaning it has."""
        try:
            read = handler(value)
        except ValidationError:
            field = cls.model_fields[str(info.field_name)]
            if value is None and not field.is_required():
                raise PydanticUseDefault from None
            if not (choices := list(_choices(field.annotation))):
                raise
            read = handler(_respelled(value, choices))
        _refuse_truth_as_number(value, read)
        return read

    def files(self) -> list[Path]:
        """The files that these settings read."""
        values = [getattr(self, name) for name in type(self).model_fields]
        found: list[Path] = []
        for value in chain.from_iterable(v if isinstance(v, list) else [v] for v in values):
            if isinstance(value, Settings | Path):
                found += [value] if isinstance(value, Path) else value.files()
        return found

    def to_data(self) -> Any:
        """These settings as they would be written in a scenario."""
        fields = type(self).model_fields
        pairs = ((field, getattr(self, name), name) for name, field in fields.items())
        return {
            field.alias or name: to_data(value)
            for field, value, name in pairs
            if value is not None or field.default is not None
        }


class Component(Settings):
    """Something that a plugin supplies and a scenario names.

    A direct subclass sets `kind`. Its subclasses set `type`, the name that users write. An option
    annotated with a kind takes any registered component of that kind.
    """

    kind: ClassVar[str]
    type: ClassVar[str]

    def to_data(self) -> Any:
        options = super().to_data()
        return {"type": self.type, **options} if options else self.type

    @model_validator(mode="wrap")
    @classmethod
    def _resolve(cls, value: Any, handler: Any, info: ValidationInfo) -> Self:
        if isinstance(value, cls):
            return value
        if hasattr(cls, "type"):
            return handler(value)  # type: ignore[no-any-return]
        options = {"type": value} if isinstance(value, str) else value
        known: Mapping[str, Any] = (
            info.context["registry"].of_kind(cls.kind) if info.context else {}
        )
        if not isinstance(options, Mapping) or not isinstance(options.get("type"), str):
            listed = ", ".join(known)
            raise InputError(f"write a name, or {{type: name, option: value}}. Names: {listed}")
        name = _respelled(options["type"], known)
        if name not in known:
            key = () if isinstance(value, str) else ("type",)
            advice = f"{suggest(name, known)} A plugin's own needs --plugin, or installing."
            raise InputError(f"unknown {cls.kind} type '{name}'. {advice}", *key)
        rest = {key: item for key, item in options.items() if key != "type"}
        return known[name].model_validate(rest, context=info.context)  # type: ignore[no-any-return]


def _choices(annotation: Any) -> Iterator[str]:
    """The words of every `Literal` within a type."""
    for part in get_args(annotation):
        yield from [part] if isinstance(part, str) else _choices(part)


def _respelled(value: Any, names: Iterable[str]) -> Any:
    """`value`, with each word that is one of `names` but for its case put right."""
    if isinstance(value, list | tuple):
        return [_respelled(item, names) for item in value]
    if isinstance(value, Mapping):
        return {key: _respelled(item, names) for key, item in value.items()}
    if isinstance(value, str):
        return next((name for name in names if name.casefold() == value.casefold()), value)
    return value


def _refuse_truth_as_number(given: Any, read: Any, *key: str | int) -> None:
    """pydantic takes `true` for 1. Its strict mode does not, but refuses 1e3 as a count too."""
    if given is read:
        return
    if isinstance(given, bool | np.bool_):
        if isinstance(read, Number | np.ndarray) and not isinstance(read, bool):
            raise InputError(f"expected a number, but got {str(given).lower()}", *key)
    elif isinstance(read, dict) and isinstance(given, Mapping):
        for name, item in given.items():
            _refuse_truth_as_number(item, read.get(name), *key, name)
    elif isinstance(read, list | tuple | set | frozenset) and isinstance(given, list | tuple):
        for position, (item, result) in enumerate(zip(given, read, strict=False)):
            _refuse_truth_as_number(item, result, *key, position)


def to_data(value: Any) -> Any:
    """A validated value as plain lists, mappings, numbers and text."""
    if isinstance(value, Settings):
        return value.to_data()
    if is_sparse(value) or is_networkx(value):
        return written_sparse(value)
    if isinstance(value, Mapping):
        return {key: to_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_data(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return value if isinstance(value, int | float | None) else str(value)
