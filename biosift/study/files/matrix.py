"""The dataMatrix: ids as text, and numbers parsed by pandas, a block of rows per thread."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from biosift.core.arrays import Floats, blocks
from biosift.core.errors import InputError
from biosift.core.parallel import in_threads
from biosift.core.text import tidy
from biosift.study.files.decimals import Marks, refuse_unclear_marks
from biosift.study.files.row_numbers import refuse_numbered_matrix
from biosift.study.files.sheet import Sheet, refuse_repeats, split
from biosift.study.files.text import Line
from biosift.study.tables import LARGEST_VALUE, check_size

_BLOCK_CELLS = 1 << 17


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


def read_matrix(sheet: Sheet) -> Matrix:
    columns = [tidy(name) for name in sheet.header[1:]]
    if not columns:
        raise InputError(
            "dataMatrix has only one column.", "Separate its cells with tabs, commas or semicolons."
        )
    if "" in columns:
        raise InputError(f"dataMatrix, column {columns.index('') + 2} has no name.", "Add its id.")
    check_size(max(len(sheet.body), len(columns)), min(len(sheet.body), len(columns)))
    refuse_numbered_matrix(sheet)
    values = np.empty((len(sheet.body), len(columns)))
    parts = blocks(len(values), len(columns), _BLOCK_CELLS)
    ids, marks = zip(*in_threads(lambda part: _read_block(sheet, part, values), parts), strict=True)
    refuse_unclear_marks(sheet, marks)
    row_ids = [tidy(name) for block in ids for name in block]
    return Matrix(values, row_ids, columns, tidy(sheet.header[0]))


def _read_block(sheet: Sheet, part: slice, values: Floats) -> tuple[list[str], Marks]:
    """Most blocks need only their ids cut off. Quoted, padded or faulty ones are split in full."""
    lines = sheet.body[part]
    for cut in (_cut_off_ids, _cut_into_cells):
        ids, rows = cut(sheet, lines)
        numbers = _parse(rows, values.shape[1]) if all(ids) else None
        if numbers is not None:
            values[part] = numbers
            return ids, Marks.of(sheet, part, b"\t".join([b"", *rows, b""]), numbers)
    line = next(line for line in lines if not _are_numbers(sheet.row(line)[1:]))
    column = next(i for i, cell in enumerate(sheet.row(line)) if i and not _are_numbers([cell]))
    raise InputError(
        f"{sheet.describe(line, column)}, which is not a usable number.",
        "Write a finite number without units or thousands separators, or NA for a missing value. "
        "Classes and annotations belong in the metadata tables.",
    )


def _cut_off_ids(sheet: Sheet, lines: Sequence[Line]) -> tuple[list[str], list[bytes]]:
    """An id is empty where the row has quotes beyond its first cell."""
    data, separator = sheet.data, sheet.separator.encode()
    to_tabs = None if separator == b"\t" else bytes.maketrans(separator + b"\t", b"\t ")
    ids, rows = [], []
    for _, start, stop in lines:
        cut = data.find(separator, max(start, data.rfind(b'"', start, stop)), stop)
        head = split(data[start : max(start, cut)].decode(), sheet.separator)
        ids.append(head[0].strip() if len(head) == 1 else "")
        rows.append(data[max(start, cut + 1) : stop].translate(to_tabs))
    return ids, rows


def _cut_into_cells(sheet: Sheet, lines: Sequence[Line]) -> tuple[list[str], list[bytes]]:
    rows = sheet.rows(lines)
    return [row[0] for row in rows], [_tabbed(row[1:]) for row in rows]


def _tabbed(cells: Sequence[str]) -> bytes:
    return "\t".join(cell.strip().replace("\t", " ") for cell in cells).encode()


def _are_numbers(cells: Sequence[str]) -> bool:
    return _parse([_tabbed(cells)], len(cells)) is not None


def _parse(rows: Sequence[bytes], columns: int) -> Floats | None:
    """The cells are read as one long column, which costs the same for any shape of table."""
    if any(row.count(b"\t") != columns - 1 for row in rows):
        return None
    try:  # The leading 0 keeps a block of empty cells from being taken for an empty file.
        column = pd.read_csv(
            io.BytesIO(b"\t".join([b"0", *rows, b""]).replace(b",", b".")),
            sep="\x01",
            lineterminator="\t",
            header=None,
            dtype=np.float64,
            skip_blank_lines=False,
            quoting=csv.QUOTE_NONE,
            low_memory=False,
        )
        numbers = column.to_numpy()[1:].reshape(len(rows), columns)
    except ValueError:
        return None
    return None if (np.abs(numbers) > LARGEST_VALUE).any() else numbers
