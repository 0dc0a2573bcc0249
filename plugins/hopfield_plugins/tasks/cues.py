"""The one place where a cue, as a user wrote it, becomes a state of the units.

A cue is read in the coding and on the scale of its memories. Where its numbers leave that open,
the reading that brings it clearly nearer to a memory is taken.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import partial

import numpy as np

import hopfield_sim as hs
from hopfield_plugins.tasks.ranges import NOISE, Ranges
from hopfield_plugins.tasks.readings import BYTES, SHARES, SIGNED, WORDS, Misfits, Reading
from hopfield_plugins.tasks.thresholds import need_parting, part

_log = logging.getLogger("hopfield_sim.cues")


def code_binary(
    cues: np.ndarray, coding: hs.Coding, outline: hs.Outline, *, continuous: bool
) -> np.ndarray:
    """(K, N) cues in the units' own values, with NaN for unknown."""
    patterns, units = outline.patterns, outline.unit_rule.scale
    coding = _following(coding, patterns)
    if patterns is None and continuous and coding.is_numeric and cues.dtype != bool:
        return units.opposite(_finite(cues)) if coding.invert else _finite(cues)
    signed, shaded = _as_signs(cues)
    if shaded.size:
        signed[shaded] = _from_shades(_finite(cues[shaded]), coding, outline, continuous=continuous)
    if coding.invert:
        signed = -signed
    elif patterns and _may_be_inverted(coding, patterns):
        plain = Reading(SIGNED, SIGNED)
        clear = _picture_meets_numbers(coding, patterns) or coding.medium == "array"
        if (rows := ~_is_signed_array(cues, coding)).any():
            readings, signed = [plain, plain.inverted()], signed.copy()
            signed[rows] = _read(signed[rows], coding, patterns, readings, must_be_clear=clear)
    return units.from_signed(signed)


def code_grey(cues: np.ndarray, coding: hs.Coding, patterns: hs.Patterns) -> np.ndarray:
    """(K, N) cues on the scale of grey patterns."""
    source = SHARES if cues.dtype == bool else None
    code = partial(_grey_alike, coding=coding, patterns=patterns, source=source)
    return _by_form(code, cues.astype(np.float64), coding, patterns)


def _in_one_file(coding: hs.Coding) -> bool:
    """The cues of a file are all written alike. Each row of an array is read on its own."""
    return coding.medium != "array"


def _by_form(
    code: Callable[[np.ndarray, Ranges], np.ndarray],
    cues: np.ndarray,
    coding: hs.Coding,
    patterns: hs.Patterns,
) -> np.ndarray:
    """Code together only those cues that have the same readings, so that none changes another's."""
    ranges, scale = Ranges.of(cues), patterns.scale
    if len(cues) == 1 or _in_one_file(coding):
        return code(cues, ranges)
    edges = np.array([0, 1, NOISE, BYTES.on, NOISE * BYTES.on, WORDS.on])
    marks = [ranges.low[:, None] < -edges, ranges.high[:, None] > edges, ranges.known == 0]
    marks += [ranges.low < scale.off, ranges.high > scale.on, ranges.are_near(scale)]
    marks += [ranges.fractions == 0, ranges.hold_only(*SHARES), ranges.hold_only(*SIGNED)]
    forms = np.column_stack(marks) @ 2 ** np.arange(2 * len(edges) + len(marks) - 2)
    if len(distinct := np.unique(forms)) == 1:
        return code(cues, ranges)
    coded = np.empty_like(cues)
    for rows in (forms == form for form in distinct):
        coded[rows] = code(cues[rows], ranges.take(rows))
    return coded


def _grey_alike(
    cues: np.ndarray,
    ranges: Ranges,
    coding: hs.Coding,
    patterns: hs.Patterns,
    source: hs.Scale | None,
) -> np.ndarray:
    coding, scale, values = _following(coding, patterns), patterns.scale, ranges.pooled()
    source = source or _certain_scale(values, coding, patterns)
    if not values.known or (source is None and not values.size):
        return cues
    own, customary = Reading(scale, scale), _customary(*scale)
    foreign = source is None and _customary(values.low, values.high) != customary
    within, near = scale.off <= values.low and values.high <= scale.on, values.are_near(scale)
    sources = [source] if source else _scales_near(values) if foreign or not within else []
    readings = [Reading(s, target) for s in sources for target in (scale, customary or scale)]
    readings = [reading for reading in readings if values.are_near(scale, reading)]
    if not (readings and (source or (not near and not values.fractions))):
        readings = [own, *readings]
    if coding.invert:
        readings = [reading.inverted() for reading in readings]
    elif _may_be_inverted(coding, patterns):
        readings += [reading.inverted() for reading in readings]
    elif foreign and coding.invert is None:  # Noise alone is no reason to doubt which way is up.
        readings += [r.inverted() for r in readings if r.source != r.target]
    clear = _picture_meets_numbers(coding, patterns) and not _is_signed_array(cues, coding).any()
    dwarfed = values.size <= NOISE and scale.on - scale.off > 10 * NOISE
    usual = bool(near) and not (source or clear or dwarfed)
    states = _read(
        cues, coding, patterns, readings, usual=ranges if usual else None, must_be_clear=clear
    )
    if not (ranges if states is cues else Ranges.of(states)).are_near(scale).all():
        raise hs.InputError(
            f"the cue runs from {values.low:g} to {values.high:g}, and the patterns from "
            f"{scale.off:g} to {scale.on:g}. Give it on their scale"
        )
    return states


def _following(coding: hs.Coding, patterns: hs.Patterns | None) -> hs.Coding:
    """A cue that is written as its memories were is inverted as they were."""
    if patterns and coding.invert is None and coding.medium == patterns.coding.medium:
        return coding._replace(invert=patterns.coding.invert)
    return coding


def _as_signs(cues: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cues as ±1 and NaN, and the rows that hold shades instead."""
    on, off = cues == 1, cues == (0 if cues.dtype == bool else -1)
    if np.count_nonzero(on) + np.count_nonzero(off) == cues.size:
        return on.view(np.int8) - off.view(np.int8), np.empty(0, int)
    cues = cues.astype(np.float64)
    shaded = ((np.sign(cues) != cues) & ~np.isnan(cues)).any(axis=1)
    signed = (cues == -1).any(axis=1, keepdims=True)
    return np.where(cues == 0, np.where(signed, np.nan, -1.0), cues), np.flatnonzero(shaded)


def _from_shades(
    cues: np.ndarray, coding: hs.Coding, outline: hs.Outline, *, continuous: bool
) -> np.ndarray:
    """Signed states from rows of shades, where the memories are on and off."""
    patterns = outline.patterns
    if not coding.is_numeric:
        return cues
    parted = need_parting(cues, patterns) | (coding.medium == "numbers" and not continuous)
    if not (continuous or parted.all()):
        strays = cues[~parted][np.abs(np.sign(cues[~parted]) - cues[~parted]) > 0]
        raise hs.InputError(
            "a cue for binary units holds ±1, 0 and 1, or pixels from 0 to 255, with NaN for "
            f"unknown; this one has {strays[0]:g}"
        )
    if parted.any():
        cues[parted] = part(cues[parted], patterns)
    if patterns and not parted.all():
        code = partial(_signed_shades, coding=coding, outline=outline, patterns=patterns)
        cues[~parted] = _by_form(code, cues[~parted], coding, patterns)
    return cues


def _signed_shades(
    cues: np.ndarray, ranges: Ranges, coding: hs.Coding, outline: hs.Outline, patterns: hs.Patterns
) -> np.ndarray:
    """Numbers for continuous units whose memories are on and off."""
    values = ranges.pooled()
    like_memories = patterns.coding.low == 0 and _customary(values.low, values.high) == SHARES
    sources = [SHARES] * like_memories + [outline.unit_rule.scale, *_scales_near(values)]
    return _read(cues, coding, patterns, [Reading(s, SIGNED) for s in sources], usual=ranges)


def _read(
    cues: np.ndarray,
    coding: hs.Coding,
    patterns: hs.Patterns,
    readings: list[Reading],
    *,
    usual: Ranges | None = None,
    must_be_clear: bool = False,
) -> np.ndarray:
    """Each cue under its nearest reading. Given their ranges, the first reading is the `usual`
    one, and it takes a good match to displace it. Of two polarities that are about as near, high
    is on, unless `must_be_clear`."""
    first, *others = readings = list(dict.fromkeys(readings))
    if not any(usual is None or usual.might_match(patterns, other).any() for other in others):
        return first.apply(cues)
    misfits = Misfits(cues, patterns, readings, together=_in_one_file(coding))
    chosen = misfits.nearest(upright=readings[0].upright)
    if len({reading.upright for reading in readings}) == 2:
        rivals = misfits.nearest(upright=False)
        inverted = misfits.is_clearly_nearer(rivals, chosen)
        clear = inverted | misfits.is_clearly_nearer(chosen, rivals) | misfits.blank
        if must_be_clear and not clear.all():
            raise hs.InputError(_ask(coding, patterns))
        chosen = np.where(inverted, rivals, chosen)
    if usual:
        chosen = np.where(misfits.displace_the_first(chosen), chosen, 0)
    states, chosen = np.empty(cues.shape), np.broadcast_to(chosen, len(cues))
    for k in np.unique(chosen):
        states[chosen == k] = readings[k].apply(cues[chosen == k])
        if readings[k].source != readings[0].source or must_be_clear:
            spelled = _spell(readings[k], coding)
            _log.info("In the cue, %s: that brings it nearest to a memory.", spelled)
    return states


def _ask(coding: hs.Coding, patterns: hs.Patterns) -> str:
    if coding.medium != "array":
        return (
            "between a picture and numbers either shade may be the ink, and neither reading is "
            "clearly nearer to a memory. Say which with the cue's own `invert: true` or "
            "`invert: false`"
        )
    how = "were pictures, in which dark is on"
    if patterns.coding.medium != "brightness":
        how = "were inverted as they were read"
    return (
        f"the patterns {how}, and this cue is about as near to one of them if it is inverted. "
        "Give it from -1 to 1, as `patterns.values` are"
    )


def _spell(reading: Reading, coding: hs.Coding) -> str:
    if coding.medium == "brightness":
        return f"{'dark' if reading.upright else 'light'} is on"
    if coding.medium == "signs":
        return f"{'ink' if reading.upright else 'blank'} is on"
    if reading.target == SIGNED and SIGNED in (reading.source, reading.inverted().source):
        return f"{'high' if reading.upright else 'low'} is on"
    return "{:g} is off and {:g} is on".format(*reading.source)


def _picture_meets_numbers(coding: hs.Coding, patterns: hs.Patterns) -> bool:
    media = coding.medium, patterns.coding.medium
    return "brightness" in media and (coding.is_numeric or patterns.coding.is_numeric)


def _may_be_inverted(coding: hs.Coding, patterns: hs.Patterns) -> bool:
    """In a picture either shade may be the ink, and only a cue of their own kind follows the
    memories' `invert`."""
    media = {coding.medium, patterns.coding.medium}
    doubtful = "brightness" in media or bool(patterns.coding.invert)
    return coding.invert is None and len(media) == 2 and doubtful


def _is_signed_array(cues: np.ndarray, coding: hs.Coding) -> np.ndarray:
    """Which cues are written as `Patterns.values` are, whatever those were read from."""
    low, high = np.fmin.reduce(cues, axis=1), np.fmax.reduce(cues, axis=1)
    return np.asarray((coding.medium == "array") & (low < 0) & (high <= NOISE))


def _certain_scale(values: Ranges, coding: hs.Coding, patterns: hs.Patterns) -> hs.Scale | None:
    """The scale of a cue for grey patterns, if its form gives it away."""
    if not coding.is_numeric:
        return SIGNED
    for scale in SHARES, SIGNED:
        if values.hold_only(*scale) and not values.hold_only(*patterns.ends):
            return scale if np.isin(patterns.compact, patterns.ends).all() else None
    return None


def _customary(low: float, high: float) -> hs.Scale | None:
    """The smallest of the usual scales that holds these values."""
    return next((s for s in (SHARES, SIGNED, BYTES, WORDS) if s.off <= low and high <= s.on), None)


def _scales_near(values: Ranges) -> list[hs.Scale]:
    """The usual scales from which noise could have taken these values."""
    top = values.size
    return [SHARES, SIGNED] if top <= NOISE else [BYTES] if top <= NOISE * BYTES.on else [WORDS]


def _finite(cues: np.ndarray) -> np.ndarray:
    numbers = cues.astype(np.float64)
    if (np.abs(numbers) >= 1e100).any():
        raise hs.InputError("a cue must be finite")
    return numbers
