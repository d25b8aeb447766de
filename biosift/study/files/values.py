"""The measures, parsed by pandas, a block of rows per thread. The other cells stay text."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from biosift.core.arrays import Bools, Floats, blocks
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.parallel import in_threads
from biosift.core.text import MISSING
from biosift.study.files.cells import is_gap, is_low
from biosift.study.files.decimals import Marks, refuse_unclear_marks, ungrouped
from biosift.study.files.sheet import Row, Sheet, split
from biosift.study.files.text import Line
from biosift.study.tables import LARGEST_VALUE, check_size

_BLOCK_CELLS = 1 << 17
_LONG_ROW = 2000
_LOW_VALUE = -1e101  # Marks a cell that was below a limit, until its block is read.
_WORD = re.compile(rb"\t(?![+-]?[.,]?\d)([^\t]+)")


@dataclass(frozen=True)
class Numbers:
    """values: (rows, measures). others: each row's other cells.

    gaps: the words that stood for a missing value. low: the cells below a limit, if any were.
    """

    values: Floats
    others: list[Row]
    gaps: set[str]
    low: Bools | None


def read_numbers(sheet: Sheet, columns: Sequence[int], thousands: str) -> Numbers:
    """`thousands` is the mark that is known to group digits, if any."""
    shape = len(sheet.body), len(columns)
    check_size(max(shape), min(shape))
    parser = _Parser(sheet, columns, thousands, np.empty(shape), np.zeros(shape, bool))
    others, marks = zip(*in_threads(parser.read, blocks(*shape, _BLOCK_CELLS)), strict=True)
    refuse_unclear_marks(sheet, columns, marks)
    low = parser.low if any(map(is_low, parser.gaps)) else None
    return Numbers(parser.values, [row for own in others for row in own], parser.gaps, low)


@dataclass(frozen=True)
class _Parser:
    sheet: Sheet
    columns: Sequence[int]
    thousands: str
    values: Floats
    low: Bools
    gaps: set[str] = field(default_factory=set)

    @cached_property
    def rest(self) -> list[int]:
        return sorted(set(range(len(self.sheet.header))).difference(self.columns))

    def read(self, part: slice) -> tuple[list[Row], Marks]:
        """Most blocks need only their ends cut off. The others are split into their cells."""
        lines, width = self.sheet.body[part], len(self.columns)
        for cut in (self._cut_ends, self._cut_cells):
            others, rows = cut(lines)
            cells = b"\t".join([b"", *rows, b""])
            if rows and all(_count_tabs(row) == width - 1 for row in rows):
                numbers = None if self.gaps else _parse(cells)
                if (numbers := self._with_gaps(cells) if numbers is None else numbers) is not None:
                    break
        else:
            raise self._fault(lines, rows)
        self.values[part] = numbers.reshape(-1, width)
        if self.gaps:
            self.low[part] = self.values[part] == _LOW_VALUE
            self.values[part][self.low[part]] = np.nan
            cells = _WORD.sub(b"\t", cells) if set("".join(self.gaps)) & {",", "."} else cells
        return others, Marks.of(self.sheet, part, cells, self.values[part])

    def _cut_ends(self, lines: Sequence[Line]) -> tuple[list[Row], list[bytes]]:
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
            head += map(bytes.decode, more + tail)
            if len(head) != first + after + padding or "".join(head[first + after :]).strip():
                return [], []
            others.append(head[: first + after])
            texts.append(text.translate(to_tabs) if to_tabs else text)
        return others, texts

    def _cut_cells(self, lines: Sequence[Line]) -> tuple[list[Row], list[bytes]]:
        rows = list(map(self.sheet.row, lines))
        texts = (
            "\t".join([row[at].strip().replace("\t", " ") for at in self.columns]) for row in rows
        )
        cleaned = [
            ungrouped(text.replace("\u2212", "-"), self.thousands).encode() for text in texts
        ]
        return [[row[at] for at in self.rest] for row in rows], cleaned

    def _with_gaps(self, cells: bytes) -> Floats | None:
        """By the words that earlier blocks had for a gap, or else by all of this block's."""
        if self.gaps and (numbers := _parse(cells, [*self.gaps])) is not None:
            return numbers
        words = (word.decode() for word in set(_WORD.findall(cells)))
        self.gaps.update([word for word in words if is_gap(word) and word not in MISSING])
        return _parse(cells, [*self.gaps])

    def _fault(self, lines: Sequence[Line], rows: Sequence[bytes]) -> InputError:
        def is_faulty(cells: bytes) -> bool:
            return self._with_gaps(b"\t%s\t" % cells) is None

        line, row = next(pair for pair in zip(lines, rows, strict=True) if is_faulty(pair[1]))
        cells = zip(self.columns, row.split(b"\t"), strict=True)
        column = next(at for at, cell in cells if is_faulty(cell))
        return InputError(
            f"{self.sheet.describe(line, column)}, which is not a usable number.",
            "Write a finite number without units, or NA for a missing value. If this is no "
            f"measure, set {named('first_measure')} or {named('last_measure')}.",
        )


def _count_tabs(row: bytes) -> int:
    """Along a long row, NumPy counts several times faster."""
    if len(row) < _LONG_ROW:
        return row.count(b"\t")
    return int(np.count_nonzero(np.frombuffer(row, np.uint8) == ord("\t")))


def _parse(cells: bytes, gaps: Sequence[str] = ()) -> Floats | None:
    """Cells between tabs are read as one long column, which costs the same for any shape."""
    for word in sorted(filter(is_low, gaps), key=len, reverse=True):
        cells = cells.replace(b"\t" + word.encode(), b"\t%g" % _LOW_VALUE)
    try:  # The leading 0 keeps a block of empty cells from being taken for an empty file.
        column = pd.read_csv(
            io.BytesIO(b"0" + cells.replace(b",", b".")),
            sep="\x01",
            lineterminator="\t",
            header=None,
            dtype=np.float64,
            na_values=gaps or None,
            skip_blank_lines=False,
            quoting=csv.QUOTE_NONE,
            low_memory=False,
        )
    except ValueError:
        return None
    numbers = column.to_numpy().ravel()[1:]
    beyond = numbers[np.abs(numbers) > LARGEST_VALUE]
    return None if (beyond != _LOW_VALUE).any() or (beyond.size and not gaps) else numbers
