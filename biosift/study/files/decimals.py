"""Whether a matrix's commas and points mark decimals or thousands, beyond doubt."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.errors import InputError
from biosift.study.files.cells import is_number
from biosift.study.files.sheet import Sheet

# A mark that cannot group thousands: 0,123 or 1234,5 or 1,25.
_DECIMAL = {
    mark: re.compile(rb"\t[+-]?(0?|[0-9]{4,})[%s]|[%s](?![0-9]{3}\t)" % (mark, mark))
    for mark in (b",", b".")
}
_TWO_MARKS = re.compile(r"\t[+-]?[1-9]\d{0,2}([.,])\d{3}((\1\d{3})+|(\1\d{3})*(?!\1)[.,]\d+)\t")
_BELOW_A_THOUSAND = re.compile(rb"\t[1-9][0-9]{0,2}\t")
# 987 beside 1.013 and 12.500: values that run on across 1000, in a format that no program writes.
_ACROSS_A_THOUSAND = [
    re.compile(pattern) for pattern in (rb"\t1[.,]", rb"\t[1-9][0-9]{2}\t", rb"[.,][0-9]{2}0\t")
]


def thousands_mark(cells: Iterable[str]) -> str:
    """Only a second mark in one number proves it: 1,234.5 or 1.234.567."""
    found = _TWO_MARKS.search("\t".join(["", *cells, ""]).replace(" ", ""))
    return found[1] if found else ""


def ungrouped(cells: str, mark: str) -> str:
    """Cells between tabs. Spaces and apostrophes can only group digits."""
    marks = f"[{mark} '\u2019\xa0\u202f]"
    if not re.search(marks, cells):
        return cells
    grouped = rf"(?<![^\t+-])[1-9]\d{{0,2}}({marks}\d{{3}})+(?!\d)"
    return re.sub(grouped, lambda found: re.sub(marks, "", found[0]), cells)


@dataclass(frozen=True)
class Marks:
    """What a block of rows shows about the way in which the file writes numbers."""

    rows: slice
    used: Sequence[bytes]
    proves_decimal: bool = False
    suggests_grouping: bool = False

    @classmethod
    def of(cls, sheet: Sheet, rows: slice, cells: bytes, numbers: Floats) -> "Marks":
        """`cells` are the block's numbers as text, each between tabs."""
        used = [mark for mark in _DECIMAL if mark in cells]
        if len(used) != 1:
            return cls(rows, used)
        is_usual = used[0] == (b"," if sheet.separator == ";" else b".")
        # The usual mark groups nothing beside 1234, and without a 987 nothing says that it does.
        if is_usual and not 100 <= (peak := np.fmax.reduce(numbers, axis=None)) < 1000:
            return cls(rows, used, proves_decimal=peak >= 1000)
        if _DECIMAL[used[0]].search(cells):
            return cls(rows, used, proves_decimal=True)
        if is_usual:
            is_odd = all(sign.search(cells) for sign in _ACROSS_A_THOUSAND)
            return cls(rows, used, suggests_grouping=is_odd)
        is_doubtful = used[0] == b"," or _BELOW_A_THOUSAND.search(cells)
        return cls(rows, used, suggests_grouping=bool(is_doubtful))


def refuse_unclear_marks(sheet: Sheet, columns: Sequence[int], blocks: Sequence[Marks]) -> None:
    used = {mark for block in blocks for mark in block.used}
    if len(used) > 1:
        raise InputError(
            f"{_example(sheet, columns, blocks, b',')}, while other numbers have a decimal point.",
            "Use one decimal mark throughout, and no thousands separators.",
        )
    if any(b.suggests_grouping for b in blocks) and not any(b.proves_decimal for b in blocks):
        (mark,) = used
        raise InputError(
            f"{_example(sheet, columns, blocks, mark)}, and no value shows whether its "
            f"{'commas' if mark == b',' else 'points'} mark decimals or thousands.",
            "Save it with tabs, decimal points, one format for all numbers and no thousands "
            "separators.",
        )


def _example(sheet: Sheet, columns: Sequence[int], blocks: Sequence[Marks], mark: bytes) -> str:
    return next(
        sheet.describe(line, column)
        for block in blocks
        if mark in block.used
        for line in sheet.body[block.rows]
        for row in [sheet.row(line)]
        for column in columns
        if mark.decode() in row[column] and is_number(row[column])
    )
