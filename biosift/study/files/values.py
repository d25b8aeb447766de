"""The measures, parsed by pandas, a block of rows per thread. The other cells stay text."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from biosift.core.arrays import Floats, blocks
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.parallel import in_threads
from biosift.study.files.cells import BELOW_LIMIT, NO_VALUE
from biosift.study.files.decimals import Marks, refuse_unclear_marks, ungrouped
from biosift.study.files.sheet import Row, Sheet, split
from biosift.study.files.text import Line
from biosift.study.tables import LARGEST_VALUE, check_size

_BLOCK_CELLS = 1 << 17
_LOW = re.compile(BELOW_LIMIT, re.IGNORECASE)
_GAP = re.compile(f"{BELOW_LIMIT}|{NO_VALUE}", re.IGNORECASE)


@dataclass(frozen=True)
class Numbers:
    """values: (rows, measures). others: each row's other cells.

    gaps: the words that stood for a missing value. low: the cells below a limit of detection.
    """

    values: Floats
    others: list[Row]
    gaps: set[str]
    low: list[tuple[int, int]]


def read_numbers(sheet: Sheet, columns: Sequence[int], thousands: str) -> Numbers:
    """`thousands` is the mark that is known to group digits, if any."""
    shape = len(sheet.body), len(columns)
    check_size(max(shape), min(shape))
    parser = _Parser(sheet, columns, thousands, np.empty(shape))
    others, marks = zip(*in_threads(parser.read, blocks(*shape, _BLOCK_CELLS)), strict=True)
    refuse_unclear_marks(sheet, columns, marks)
    return Numbers(parser.values, [row for own in others for row in own], parser.gaps, parser.low)


@dataclass(frozen=True)
class _Parser:
    sheet: Sheet
    columns: Sequence[int]
    thousands: str
    values: Floats
    gaps: set[str] = field(default_factory=set)
    low: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def rest(self) -> list[int]:
        return sorted(set(range(len(self.sheet.header))).difference(self.columns))

    def read(self, part: slice) -> tuple[list[Row], Marks]:
        """Most blocks need only their ends cut off. The others are split, and then cleaned."""
        sheet, lines = self.sheet, self.sheet.body[part]
        others, texts = self._cut(lines)
        if (numbers := _parse(texts, len(self.columns))) is None:
            rows = list(map(sheet.row, lines))
            others = [[row[at] for at in self.rest] for row in rows]
            rows = [[row[at].strip() for at in self.columns] for row in rows]
            texts = list(map(_tabbed, rows))
            if self.thousands or (numbers := _parse(texts, len(self.columns))) is None:
                texts = [self._cleaned(at, row) for at, row in enumerate(rows, part.start)]
                if (numbers := _parse(texts, len(self.columns))) is None:
                    raise self._fault(lines, texts)
        self.values[part] = numbers
        return others, Marks.of(sheet, part, b"\t".join([b"", *texts, b""]), numbers)

    def _cut(self, lines: Sequence[Line]) -> tuple[list[Row], list[bytes]]:
        """Nothing, unless the measures lie side by side and no quote follows their start."""
        sheet, first, separator = self.sheet, self.columns[0], self.sheet.separator.encode()
        after = len(sheet.header) - first - len(self.columns)
        if self.thousands or self.columns[-1] - first != len(self.columns) - 1:
            return [], []
        to_tabs = None if separator == b"\t" else bytes.maketrans(separator + b"\t", b"\t ")
        padding = max(0, len(sheet.cells(lines[0])) - len(sheet.header))
        others, texts = [], []
        for _, start, stop in lines:
            text, head = sheet.data[start:stop], []
            if (quote := text.rfind(b'"')) >= 0:
                cut = text.find(separator, quote)
                head, text = split(text[:cut].decode(), sheet.separator), text[cut + 1 :]
                if cut < 0 or len(head) > first:
                    return [], []
            *more, text = text.split(separator, first - len(head))
            text, *tail = text.rsplit(separator, after + padding)
            head += [cell.decode() for cell in more + tail]
            if len(head) != first + after + padding or "".join(head[first + after :]).strip():
                return [], []
            others.append(head[: first + after])
            texts.append(text.translate(to_tabs))
        return others, texts

    def _cleaned(self, row: int, cells: Row) -> bytes:
        for at, cell in enumerate(cells):
            if _GAP.fullmatch(cell):
                cells[at] = ""
                self.gaps.add(cell)
                self.low.extend([(row, at)] if _LOW.fullmatch(cell) else [])
        return ungrouped(_tabbed(cells).decode(), self.thousands).replace("\u2212", "-").encode()

    def _fault(self, lines: Sequence[Line], texts: Sequence[bytes]) -> InputError:
        rows = zip(lines, texts, strict=True)
        line, text = next(row for row in rows if _parse(row[1:], len(self.columns)) is None)
        cells = zip(self.columns, text.split(b"\t"), strict=True)
        column = next(at for at, cell in cells if _parse([cell], 1) is None)
        return InputError(
            f"{self.sheet.describe(line, column)}, which is not a usable number.",
            "Write a finite number without units, or NA for a missing value. If this is no "
            f"measure, set {named('first_measure')} or {named('last_measure')}.",
        )


def _tabbed(cells: Sequence[str]) -> bytes:
    return "\t".join(cell.replace("\t", " ") for cell in cells).encode()


def _parse(rows: Sequence[bytes], columns: int) -> Floats | None:
    """The cells are read as one long column, which costs the same for any shape of table."""
    if not rows or any(row.count(b"\t") != columns - 1 for row in rows):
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
