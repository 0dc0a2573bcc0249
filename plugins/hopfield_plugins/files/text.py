"""Text files, which hold drawings, tables or lists under the same few suffixes."""

import re
from pathlib import Path

import hopfield_sim as hs
from hopfield_plugins.files.bracketed import has_lists, read_lists
from hopfield_plugins.files.delimited import read_table
from hopfield_plugins.files.drawn import read_drawings

MAX_LINES = 2_000_000

_PARTED_NUMBERS = re.compile(r"""\d\.?["']?[\s,;|]++["']?[-+−]?\.?\d""")
_SIGNED_NUMBER = re.compile(r"[-+]?\d(\.\d+)?|-?\d\.")


class Text(hs.Format):
    """Drawn patterns, a table with any usual separator, or bracketed lists."""

    type = "text"
    suffixes = ("", ".txt", ".dat", ".data", ".pat", ".csv", ".tsv", ".json")

    def read(self, path: Path, wanted: hs.Wanted) -> hs.Table:
        hs.require_memory(6 * path.stat().st_size, "reading it")
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise hs.InputError(
                f"byte {error.start + 1} is not UTF-8 text. Save it as UTF-8 text or CSV"
            ) from None
        if "\0" in text:
            raise hs.InputError("it is not UTF-8 text. Save it as UTF-8 text or CSV")
        if text.count("\n") > MAX_LINES:
            raise hs.InputError(f"it has more than {MAX_LINES:,} lines")
        text = text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-")
        text = text.replace("\N{EN DASH}", "-")
        if has_lists(text):
            return read_lists(text)
        lines = text.split("\n")
        return read_drawings(lines, wanted) if _is_drawn(lines) else read_table(lines, wanted)


def _is_drawn(lines: list[str]) -> bool:
    """Whether more of the text is rows of marks than rows of numbers."""
    drawn = numeric = 0
    for line in [line[:500].strip() for line in lines[:200]]:
        if _PARTED_NUMBERS.search(line) or _SIGNED_NUMBER.fullmatch(line):
            numeric += sum(map(str.isdigit, line))
        elif hs.Legend.marks.issuperset(line) and not re.fullmatch(r"-{8,}", line):
            drawn += len(line)
    return drawn > numeric
