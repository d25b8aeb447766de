"""The dataMatrix: ids as text, and numbers parsed by pandas, a block of rows per thread."""

import io
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biosift.arrays import Floats, blocks
from biosift.errors import InputError, quote
from biosift.parallel import in_threads
from biosift.study import LARGEST_VALUE, check_size, tidy
from biosift.tables.sheet import Line, Sheet, refuse_repeats, split

_BLOCK_CELLS = 1 << 18
# A mark that cannot group thousands: 0,123 or 1234,5 or 1,25.
_DECIMAL = {
    mark: re.compile(rb"\t[+-]?(0?|[0-9]{4,})[%s]|[%s](?![0-9]{3}\t)" % (mark, mark))
    for mark in (b",", b".")
}
_WHOLE_NUMBER = re.compile(rb"\t[1-9][0-9]{0,2}\t")


@dataclass(frozen=True)
class Matrix:
    """values: (rows, columns), as they lie in the file."""

    values: Floats
    row_ids: list[str]
    column_ids: list[str]
    corner: str = ""

    def __post_init__(self) -> None:
        refuse_repeats(self.column_ids, "dataMatrix", "column")
        refuse_repeats(self.row_ids, "dataMatrix", "id")


@dataclass(frozen=True)
class _Block:
    """The rows' ids, and one example of each way of writing numbers that the block uses."""

    ids: list[str]
    comma: tuple[Line, int] | None
    point: tuple[Line, int] | None
    is_decimal: bool  # The mark that could group thousands was seen not to.
    may_group: bool


def read_matrix(sheet: Sheet) -> Matrix:
    columns = [tidy(name) for name in sheet.header[1:]]
    if not columns:
        raise InputError(
            "dataMatrix has only one column. Separate its cells with tabs, commas or semicolons."
        )
    if "" in columns:
        raise InputError(f"dataMatrix, column {columns.index('') + 2} has no name. Add its id.")
    check_size(max(len(sheet.body), len(columns)), min(len(sheet.body), len(columns)))
    values = np.empty((len(sheet.body), len(columns)))
    parts = blocks(len(values), len(columns), _BLOCK_CELLS)
    read = in_threads(lambda part: _read_block(sheet, part, values), parts)
    _refuse_unclear_marks(sheet, read)
    ids = [name for block in read for name in block.ids]
    return Matrix(values, ids, columns, tidy(sheet.header[0]))


def _read_block(sheet: Sheet, part: slice, values: Floats) -> _Block:
    lines = sheet.body[part]
    ids, rows = zip(*(_split_row(sheet, line) for line in lines), strict=True)
    text = b"\t".join((b"", *rows, b""))
    numbers = _parse(text)
    if numbers is None:
        line, row = next(
            pair for pair in zip(lines, rows, strict=True) if _parse(b"\t%s\t" % pair[1]) is None
        )
        column = next(i for i, c in enumerate(row.split(b"\t")) if _parse(b"\t%s\t" % c) is None)
        raise InputError(
            f"{_describe(sheet, line, column)}, which is not a usable number. Write a finite "
            "number without units or thousands separators, or NA for a missing value."
        )
    values[part] = numbers.reshape(len(lines), -1)

    def example(mark: bytes) -> tuple[Line, int] | None:
        for line, row in zip(lines, rows, strict=True):
            if (at := row.find(mark)) >= 0:
                return line, row.count(b"\t", 0, at)
        return None

    comma, point = example(b","), example(b".")
    # Where commas mark decimals, semicolons separate the cells and points may group thousands.
    european = sheet.separator == ";"
    doubtful, example_of_it = (b".", point) if european else (b",", comma)
    is_decimal = bool(example_of_it and _DECIMAL[doubtful].search(text))
    may_group = not european or bool(not is_decimal and _WHOLE_NUMBER.search(text))
    return _Block(list(ids), comma, point, is_decimal, may_group)


def _split_row(sheet: Sheet, line: Line) -> tuple[str, bytes]:
    """The id, and the numbers between tabs. Only the part with quotes or spaces needs csv."""
    raw, separator = sheet.data[line.start : line.stop], sheet.separator.encode()
    cut = raw.find(separator, max(raw.rfind(b'"'), raw.rfind(b" "), 0))
    numbers = raw[cut + 1 :]
    head = split(raw[: max(cut, 0)].decode(), sheet.separator)
    is_plain = cut > 0 and len(head) == 1 and (separator == b"\t" or b"\t" not in numbers)
    if is_plain and numbers.isascii() and numbers.count(separator) == len(sheet.header) - 2:
        name, numbers = head[0], numbers.replace(separator, b"\t")
    else:
        name, *cells = sheet.row(line)
        numbers = "\t".join(cell.strip().replace("\t", " ") for cell in cells).encode()
    if not name.strip():
        raise InputError(f"dataMatrix, line {line.number} has no id in its first cell. Add one.")
    return tidy(name), numbers


def _parse(cells: bytes) -> Floats | None:
    """Cells between tabs as one long column, which costs the same for any shape of table."""
    try:
        column = pd.read_csv(
            io.BytesIO(b"0.5" + cells.replace(b",", b".")),  # A first float stops True being 1.
            sep="\x01",
            lineterminator="\t",
            header=None,
            dtype=np.float64,
            skip_blank_lines=False,
            quoting=3,
            low_memory=False,
        )
    except ValueError:
        return None
    numbers = column.to_numpy()[1:, 0]
    return None if (np.abs(numbers) > LARGEST_VALUE).any() else numbers


def _refuse_unclear_marks(sheet: Sheet, read: list[_Block]) -> None:
    comma = next((block.comma for block in read if block.comma), None)
    point = next((block.point for block in read if block.point), None)
    if comma and point:
        raise InputError(
            f"{_describe(sheet, *comma)}, while other numbers have a decimal point. Use one "
            "decimal mark throughout, and no thousands separators."
        )
    doubtful, marks = (point, "points") if sheet.separator == ";" else (comma, "commas")
    if doubtful and any(b.may_group for b in read) and not any(b.is_decimal for b in read):
        raise InputError(
            f"{_describe(sheet, *doubtful)}, and no value shows whether its {marks} mark decimals "
            "or thousands. Save it with tabs, decimal points and no thousands separators."
        )


def _describe(sheet: Sheet, line: Line, column: int) -> str:
    cells = sheet.row(line)
    return (
        f"dataMatrix, row {quote(cells[0])} (line {line.number}), column "
        f"{quote(sheet.header[column + 1])} holds {quote(cells[column + 1])}"
    )
