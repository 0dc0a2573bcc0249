"""Files of drawn patterns: blocks of marks, parted by empty lines or by names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np

import hopfield_sim as hs

Row = tuple[int, str]
"""A line's number, and its text."""

_SIZES = re.compile(r"\d{1,9}([\s,x×]+\d{1,9}){1,2}")
_RULE = re.compile(r"={3,}")


@dataclass
class Block:
    name: str | None = None
    rows: list[Row] = field(default_factory=list)


def read_drawings(lines: list[str], wanted: hs.Wanted) -> hs.Table:
    rows = [
        (number, "" if _RULE.fullmatch(line.strip()) else line)
        for number, line in enumerate(lines, 1)
    ]
    sizes = _take_sizes(rows)
    captions = _captions(rows)
    legend = hs.Legend("".join(line for number, line in rows if number not in captions))
    blocks = _blocks(rows, captions)
    if legend.trimmed:
        blocks = _rejoin(blocks, wanted)
    _find_drawable_names(blocks, legend)
    if len(blocks) > 1 and not any(block.name for block in blocks[1:]):
        blocks[0].name = None  # It is the file's title.

    grids = _stack([legend.read(block.rows) for block in blocks], blocks, legend, wanted)
    if any(block.name for block in blocks):
        names = [block.name or str(position) for position, block in enumerate(blocks)]
        return hs.Table(grids, names, "signs", trimmed=legend.trimmed)
    if len(blocks) == 1 and not legend.trimmed:
        return _undivided(grids[0], sizes, wanted)
    return hs.Table(grids, None, "signs", trimmed=legend.trimmed)


def _take_sizes(rows: list[Row]) -> list[int]:
    """Remove a first line such as `5 4 3`, and return its numbers."""
    for position, (number, line) in enumerate(rows):
        if _SIZES.fullmatch(line.strip()) and re.search("[2-9]|10", line):
            rows[position] = (number, "")
            return [int(size) for size in re.findall(r"\d+", line)]
        if line.strip():
            break
    return []


def _captions(rows: list[Row]) -> set[int]:
    """The lines that are names, titles or comments. `X` is one, in a file drawn with `#`."""
    marked = {number for number, line in rows if line.strip() and hs.Legend.marks.issuperset(line)}
    inner = {mark for number, line in rows if {number - 1, number} <= marked for mark in line}
    inner = inner or {mark for number, line in rows if number in marked for mark in line}
    widths = {len(line.strip()) for number, line in rows if {number - 1, number} <= marked}
    captions = set()
    for number, line in rows:
        text = line.strip()
        foreign = [mark for mark in text if mark not in inner and mark != " "]
        if not any(map(str.isalnum, foreign)) and (number in marked or len(foreign) < len(text)):
            continue
        if number in marked:
            is_caption = number - 1 not in marked and (widths != {len(text)} or len(text) == 1)
        else:
            # A row with one slip in it stays a row, to be refused with its line number.
            slip = len(foreign) == 1 and len(text) in widths and len(text.replace(" ", "")) > 2
            is_caption = bool(text) and not slip
        if is_caption:
            captions.add(number)
    return captions


def _blocks(rows: list[Row], captions: set[int]) -> list[Block]:
    blocks = [Block()]
    for number, line in rows:
        if number not in captions and line.strip():
            blocks[-1].rows.append((number, line))
            continue
        if blocks[-1].rows:
            blocks.append(Block())
        if number in captions:
            blocks[-1].name = _name(line)
    if not blocks[0].rows:
        raise hs.InputError("it holds no drawing")
    return [block for block in blocks if block.rows]


def _name(line: str) -> str:
    return re.sub(r"^(#+|%|//)\s*", "", line.strip()).removesuffix(":").strip() or line.strip()


def _rejoin(blocks: list[Block], wanted: hs.Wanted) -> list[Block]:
    """Where blanks are spaces, an empty line may be a row of the drawing, as under an i's dot."""
    height = wanted.shape[0] if wanted.shape and len(wanted.shape) == 2 else 0
    if not height and sum(bool(block.name) for block in blocks) > 1:
        height = max(len(block.rows) for block in blocks)
    joined = blocks[:1]
    for block in blocks[1:]:
        rows = joined[-1].rows
        if block.name or block.rows[-1][0] - rows[0][0] >= height:
            joined.append(block)
        else:
            rows += [(number, "") for number in range(rows[-1][0] + 1, block.rows[0][0])]
            rows += block.rows
    if len(joined) == 1 and not joined[0].name:
        rows = joined[0].rows
        above = min(rows[0][0] - 1, height - len(rows))
        rows[:0] = [(number, "") for number in range(1, above + 1)]
    return joined


def _find_drawable_names(blocks: list[Block], legend: hs.Legend) -> None:
    """A name can be made of the file's own marks, as `1` is above rows of 0 and 1."""
    heights = {len(block.rows) for block in blocks if block.name}
    for block in blocks:
        if block.name or len(block.rows) < 2:
            continue
        first, second = (line.strip() for _, line in block.rows[:2])
        narrow = not legend.trimmed and len(first) == 1 and len(second) > 2
        if narrow or (heights == {len(block.rows) - 1} and len(first) <= 2):
            block.name = block.rows.pop(0)[1].strip()


def _stack(
    grids: list[np.ndarray], blocks: list[Block], legend: hs.Legend, wanted: hs.Wanted
) -> np.ndarray:
    width = max(grid.shape[1] for grid in grids)
    shapes = [(len(grid), width if legend.trimmed else grid.shape[1]) for grid in grids]
    if legend.trimmed and wanted.shape:
        shapes = [max(shapes)] * len(shapes)
    usual = Counter(shapes).most_common(1)[0][0]
    for block, shape in zip(blocks, shapes, strict=True):
        if shape != usual:
            raise hs.InputError(
                f"the drawing at line {block.rows[0][0]} is {shape[0]} × {shape[1]}, but the one "
                f"at line {blocks[shapes.index(usual)].rows[0][0]} is {usual[0]} × {usual[1]}"
                + ". If it has empty rows, draw blanks as '.'"
                * legend.trimmed
            )
    hs.Format.require_room(len(grids) * usual[0] * usual[1])
    stack = np.full((len(grids), *usual), -1, np.float32)
    for target, grid in zip(stack, grids, strict=True):
        target[: len(grid), : grid.shape[1]] = grid
    return stack


def _undivided(grid: np.ndarray, sizes: list[int], wanted: hs.Wanted) -> hs.Table:
    """One block may be a picture, several pictures with no gaps, or one pattern a row."""
    rows, columns = grid.shape
    for height, width, *count in permutations(sizes) if sizes else ():
        if height and width == columns and rows % height == 0 and count in ([], [rows // height]):
            return hs.Table(grid.reshape(-1, height, width), None, "signs")
    if wanted.shape or rows == 1 or columns > 4 * rows:
        return hs.Table(grid, None, "signs", maybe_grids=rows if rows > 1 else None)
    return hs.Table(grid[None], None, "signs")
