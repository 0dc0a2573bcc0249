"""The states that a scenario's cues are made from, before anything is flipped or hidden."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from hopfield_sim.errors import InputError, calling_plugin
from hopfield_sim.kernel.scale import Scale
from hopfield_sim.network.outline import Outline
from hopfield_sim.network.patterns import Coding, Patterns
from hopfield_sim.network.selection import Selection
from hopfield_sim.reading.files import FileOptions
from hopfield_sim.scenario.cue import Cue
from hopfield_sim.scenario.pictures import as_array
from hopfield_sim.simulation.task import Judge

_FILES_KEPT = 4


class Starts(NamedTuple):
    """Trials take the rows of `states` that are in `order`, in turn."""

    states: np.ndarray
    order: np.ndarray
    scale: Scale = Scale()
    """`from_signed` of this gives the units' own values."""
    targets: np.ndarray | None = None
    names: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    notes: tuple[str, ...] = ()

    def selected(self, selection: Selection, patterns: Patterns | None = None) -> Starts:
        """By their own names and labels, or by those of the `patterns` that they are."""
        if not (selection.select or selection.per_label):
            return self
        names = self.names or (patterns.names if patterns else range(len(self.states)))
        labels = patterns.labels if patterns else self.labels
        kept = selection.kept(
            [str(names[k]) for k in self.order], labels and [labels[k] for k in self.order]
        )
        return self._replace(order=self.order[kept])


def starts_of(cue: Cue, outline: Outline, judge: Judge, read: dict[Any, Starts]) -> Starts | None:
    """None if they are random. `read` keeps the last files, which are slow to read."""
    patterns, given = outline.patterns, cue.starts_given
    if outline.is_blank and not given:
        return Starts(np.full((1, outline.size), outline.scale.off), np.zeros(1, int))
    if cue.random or not (given or patterns):
        return None
    if cue.file:
        key = repr(cue.file), patterns, outline.shape, outline.continuous, outline.unit_rule.levels
        if (starts := read.get(key)) is None:
            if len(read) >= _FILES_KEPT:
                read.clear()
            with calling_plugin("cue", "file"):
                starts = read[key] = _from_file(cue.file, outline, judge)
        with calling_plugin("cue"):
            return starts.selected(cue)
    if given:
        with calling_plugin("cue", given[0]):
            return _one(cue, outline, judge)
    assert patterns
    every = np.arange(len(patterns))
    with calling_plugin("cue"):
        return Starts(patterns.compact, every, outline.unit_rule.scale, every).selected(
            cue, patterns
        )


def _from_file(file: FileOptions, outline: Outline, judge: Judge) -> Starts:
    written = file.cues(outline.shape, outline.patterns, continuous=outline.continuous)
    coded = []
    for (medium, _), alike in groupby(
        written.tables.values(), lambda table: (table.coding, table.values.dtype)
    ):
        cues, coding = np.vstack([t.values for t in alike]), Coding(medium, invert=file.invert)
        coded.append(judge.code(cues, coding, continuous=outline.continuous))
    states = np.concatenate(coded)
    names = written.names or list(map(str, range(len(states))))
    labels = written.labels
    if labels and not (file.labels or (outline.patterns and outline.patterns.has_any(labels))):
        labels = None  # Nobody said that they are labels, and they may be mere names.
    elif labels:
        outline.stored.expect_labels(labels)
    found = Starts(states, np.arange(len(states)), names=names, labels=written.labels)
    return found.selected(file)._replace(
        names=names if len(states) > 1 else None, labels=labels, notes=written.notes
    )


def _one(cue: Cue, outline: Outline, judge: Judge) -> Starts:
    if cue.pattern is not None:
        patterns = outline.stored
        position = np.array([patterns.index(cue.pattern)])
        every = np.arange(len(patterns))
        return Starts(patterns.compact, position, outline.unit_rule.scale, every)
    if cue.mixture:
        total = np.sum([_signed_pattern(outline.stored, name) for name in cue.mixture], axis=0)
        state = outline.scale.from_signed(np.where(total >= 0, 1, -1))
    elif cue.text is not None:
        state = outline.scale.from_signed(judge.encode(cue.text))
    else:
        given = as_array(cue.state, outline.shape)
        if given.size != outline.size:
            raise InputError(
                f"the cue has {given.size} values, and the network {outline.size} units"
            )
        coding = Coding("signs" if isinstance(cue.state, str) else "array")
        state = judge.code(given.reshape(1, -1), coding, continuous=outline.continuous)[0]
    return Starts(state[None], np.zeros(1, int))


def _signed_pattern(patterns: Patterns, name: str) -> np.ndarray:
    negated = name.startswith("-") and name not in patterns.names
    signed = patterns.scale.to_signed(patterns.compact[patterns.index(name[negated:])])
    return np.asarray(signed * np.int64(1 - 2 * negated))
