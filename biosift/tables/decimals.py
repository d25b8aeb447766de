"""Whether a matrix's commas and points all mark decimals, beyond doubt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from biosift.errors import InputError
from biosift.tables.sheet import Sheet

# A mark that cannot group thousands: 0,123 or 1234,5 or 1,25.
_DECIMAL = {
    mark: re.compile(rb"\t[+-]?(0?|[0-9]{4,})[%s]|[%s](?![0-9]{3}\t)" % (mark, mark))
    for mark in (b",", b".")
}
_BELOW_A_THOUSAND = re.compile(rb"\t[1-9][0-9]{0,2}\t")


@dataclass(frozen=True)
class Marks:
    """What a block of rows shows about the way in which the file writes numbers."""

    rows: slice
    used: frozenset[bytes]
    proves_decimal: bool
    suggests_grouping: bool

    @classmethod
    def of(cls, sheet: Sheet, rows: slice, cells: bytes) -> "Marks":
        """`cells` are the block's numbers, each between tabs."""
        used, grouping = frozenset(mark for mark in _DECIMAL if mark in cells), _grouping(sheet)
        proves_decimal = grouping in used and bool(_DECIMAL[grouping].search(cells))
        # 1,234 is always in doubt; 1.234 only beside a number such as 987.
        suggests_grouping = grouping == b"," or (
            not (proves_decimal or b"," in used) and bool(_BELOW_A_THOUSAND.search(cells))
        )
        return cls(rows, used, proves_decimal, suggests_grouping)


def refuse_unclear_marks(sheet: Sheet, blocks: Sequence[Marks]) -> None:
    used, grouping = {mark for block in blocks for mark in block.used}, _grouping(sheet)
    if len(used) > 1:
        raise InputError(
            f"{_example(sheet, blocks, b',')}, while other numbers have a decimal point. Use one "
            "decimal mark throughout, and no thousands separators."
        )
    in_doubt = grouping in used and any(block.suggests_grouping for block in blocks)
    if in_doubt and not any(block.proves_decimal for block in blocks):
        raise InputError(
            f"{_example(sheet, blocks, grouping)}, and no value shows whether its "
            f"{'commas' if grouping == b',' else 'points'} mark decimals or thousands. Save it "
            "with tabs, decimal points and no thousands separators."
        )


def _grouping(sheet: Sheet) -> bytes:
    """Where semicolons separate cells, points are what groups thousands."""
    return b"." if sheet.separator == ";" else b","


def _example(sheet: Sheet, blocks: Sequence[Marks], mark: bytes) -> str:
    return next(
        sheet.describe(line, column)
        for block in blocks
        if mark in block.used
        for line in sheet.body[block.rows]
        for column, cell in enumerate(sheet.row(line))
        if column and mark.decode() in cell
    )
