"""States written in a scenario: a list of numbers, a list of rows, or a drawn block."""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
from pydantic import PlainValidator

from hopfield_sim.components.arrays import read_numbers
from hopfield_sim.errors import InputError
from hopfield_sim.reading.drawing import read_drawing
from hopfield_sim.scenario.writing import drawing


def _picture(value: Any) -> str | np.ndarray:
    if isinstance(value, list) and value and all(isinstance(row, str) for row in value):
        value = "\n".join(value)
    if isinstance(value, str):
        read_drawing(value)
        return value
    if isinstance(value, list):
        value = [np.nan if item == ":" else item for item in value]
    numbers = read_numbers(value)
    if numbers.ndim not in (1, 2):
        raise InputError("expected a list of numbers, or a drawing after `|`")
    return numbers


Picture = Annotated[Any, PlainValidator(_picture, json_schema_input_type=str | list[Any])]
"""Numbers, rows of numbers, or a drawn block. `as_array` reads it."""


def as_picture(values: np.ndarray) -> Picture:
    """A state as a scenario would write it: a drawing if it is a grid of ±1 and NaN."""
    if values.ndim == 2 and (np.isnan(values) | (np.abs(values) == 1)).all():
        return drawing(values)
    return [int(value) if abs(value) == 1 else value for value in values.ravel().tolist()]


def as_array(picture: Picture, shape: tuple[int, ...] = ()) -> np.ndarray:
    """The values of a picture. A drawing whose blanks were trimmed is padded to `shape`."""
    values = read_drawing(picture) if isinstance(picture, str) else np.asarray(picture)
    if values.ndim != 2 or len(shape) != 2 or values.shape == shape or 1 in values.shape:
        return values
    trimmed = isinstance(picture, str) and not picture.strip("#*:\n ")
    if trimmed and len(values) == shape[0] and values.shape[1] < shape[1]:
        return np.pad(values, ((0, 0), (0, shape[1] - values.shape[1])), constant_values=-1)
    raise InputError("this is {} × {}, and the patterns are {} × {}".format(*values.shape, *shape))
