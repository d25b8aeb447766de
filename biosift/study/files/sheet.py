"""A grid of cells: a delimited text file, or one sheet of a workbook."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from statistics import mode

from biosift.core.errors import InputError, counted, quote
from biosift.core.text import tidy
from biosift.study.files.text import TOP_LINES, Content, Line, find_lines, read_utf8
from biosift.study.tables import MOST_FEATURES, check_size

_SEPARATORS = "\t;,"
_IDS_COMPARED = 20_000
_MOST_TEXT_CELLS = 20_000_000
_CONTENT = re.compile(rb'[^\s;,"]')

Row = list[str]


@dataclass(frozen=True)
class Sheet:
    """`body` is the lines of `data` below the header, and all of them until that is found.

    above: the rows over the header that say something of each column.
    pads: whether rows may lack their last, empty cells.
    margin: the empty columns at the left, which the lines start after.
    """

    name: str
    data: Content
    separator: str
    body: Sequence[Line]
    tab: str = ""
    header: Row = field(default_factory=list)
    above: Sequence[Row] = ()
    notes: Sequence[str] = ()
    names_first_column: bool = True
    pads: bool = False
    margin: int = 0

    @classmethod
    def of_rows(cls, name: str, header: Row, rows: Iterable[Row]) -> "Sheet":
        text, lines = io.BytesIO(), []
        writer = csv.writer(codecs.getwriter("utf-8")(text, "replace"), delimiter="\t")
        for number, row in enumerate(rows, start=2):
            start = text.tell()
            writer.writerow(row)
            lines.append(Line(number, start, text.tell() - len("\r\n")))
        return cls(name, text.getvalue(), "\t", lines, header=header)

    @cached_property
    def names(self) -> list[str]:
        return list(map(tidy, self.header))

    @cached_property
    def row_ids(self) -> set[str]:
        """Roughly, and without parsing the rest of each row."""
        starts = (self.data[at : min(stop, at + 300)] for _, at, stop in self.body[:_IDS_COMPARED])
        cells = (text.decode(errors="ignore").split(self.separator)[0] for text in starts)
        return {tidy(cell).strip('"') for cell in cells}

    @cached_property
    def column_ids(self) -> set[str]:
        return set(self.names[1:])

    def __contains__(self, name: object) -> bool:
        return name in self.column_ids or name in self.row_ids

    @cached_property
    def rows(self) -> list[Row]:
        """The whole body as text, which only metadata needs."""
        if len(self.body) * len(self.header) > _MOST_TEXT_CELLS:
            raise InputError(
                f"{self.name} has more than {_MOST_TEXT_CELLS:,} cells.",
                "Check that it is not the dataMatrix, or remove columns.",
            )
        return list(map(self.row, self.body))

    def column(self, at: int) -> list[str]:
        return [tidy(row[at]) for row in self.rows]

    def cells(self, line: Line) -> Row:
        return split(line.text(self.data), self.separator)

    def row(self, line: Line) -> Row:
        """As many cells as the header has; a ragged row is refused."""
        cells, width = self.cells(line), len(self.header)
        if len(cells) == width:
            return cells
        if (self.pads or len(cells) >= width) and not "".join(cells[width:]).strip():
            return cells[:width] + [""] * (width - len(cells))
        remedy = "Give every row one cell per column, with NA for a missing value."
        if self.separator == "," and len(cells) > width:
            remedy = "If it has decimal commas, save it with tabs or semicolons between the cells."
        raise InputError(
            f"{self.name}, line {line.number} ({quote(cells[0])}) has "
            f"{counted(len(cells), 'cell')}, but the header has {width}.",
            remedy,
        )

    def noting(self, *notes: str) -> "Sheet":
        return replace(self, notes=[*self.notes, *notes])

    def describe(self, line: Line, column: int) -> str:
        cells = self.row(line)
        return (
            f"{self.name}, row {quote(cells[0])} (line {line.number}), column "
            f"{quote(self.header[column])} holds {quote(cells[column])}"
        )


def open_sheets(path: Path, name: str, least_lines: int = 2) -> list[Sheet]:
    """Those that hold something."""
    sheets = [_sheet(name, tab, data) for tab, data in read_utf8(path, name).items()]
    if not (sheets := [sheet for sheet in sheets if len(sheet.body) >= least_lines]):
        raise empty(name)
    return sheets


def empty(name: str) -> InputError:
    return InputError(f"{name} is empty or has only a header.", "Give the table with its rows.")


def _sheet(name: str, tab: str, data: Content) -> Sheet:
    lines = list(find_lines(data))
    filled = [line for line in lines if not _is_blank(data, line)]
    for line in (line for line in filled if line.stop - line.start > 2 * MOST_FEATURES):
        cells = max(map(data[line.start : line.stop].count, _SEPARATORS.encode()))
        check_size(cells, 1)
    top = [line.text(data) for line in filled[:TOP_LINES]]
    separator = "\t" if tab else _separator(top)
    if data.find(b'"', 0) >= 0 and top:
        widths = [len(split(text, separator)) for text in top]
        joined = _join_quoted_lines(data, lines, separator, max(*widths[:2], mode(widths)))
        filled = [line for line in joined if not _is_blank(data, line)]
    return _without_margin(Sheet(name, data, separator, filled, tab))


def _without_margin(sheet: Sheet) -> Sheet:
    """A table need not start in a spreadsheet's first column, though its title may."""
    data, lines, separator = sheet.data, sheet.body, sheet.separator

    def indent(line: Line) -> int:
        text = data[line.start : line.stop]
        return len(text) - len(text.lstrip(separator.encode()))

    top = [line for line in lines[:TOP_LINES] if separator in line.text(data).strip(separator)]
    if not (margin := min(map(indent, top), default=0)):
        return sheet
    body = [line._replace(start=line.start + min(margin, indent(line))) for line in lines]
    return replace(sheet, body=body, margin=margin)


def split(text: str, separator: str) -> list[str]:
    """One line's cells. Quotes that do not enclose a cell are part of its text."""
    return ('"' in text and _unquote(text, separator)) or text.split(separator)


def _unquote(text: str, separator: str) -> list[str]:
    for spelling in (text, text.replace('\\"', '""')):  # The second is how R escapes a quote.
        with suppress(csv.Error):
            return next(csv.reader([spelling], delimiter=separator, strict=True))
    return []


def refuse_repeats(names: Iterable[str], table: str, kind: str, otherwise: str = "") -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{table} has the {kind} {quote(name)} {count} times.",
                f"Rename or remove the repeats.{otherwise}",
            )


def _is_blank(data: Content, line: Line) -> bool:
    if _CONTENT.search(data, line.start, line.stop):
        return False
    text = line.text(data)
    separator = next((mark for mark in _SEPARATORS if mark in text), "\t")
    return not "".join(split(text, separator)).strip()


def _join_quoted_lines(data: Content, lines: list[Line], separator: str, width: int) -> list[Line]:
    """A quoted cell may span lines. Two stray quotes in whole rows must not merge those rows."""
    odd = [at for at, line in enumerate(lines) if data[line.start : line.stop].count(b'"') % 2]
    joined, done = [], 0
    for first, last in pairwise(odd):
        if first < done:
            continue
        span = Line(lines[first].number, lines[first].start, lines[last].stop)
        ends = (lines[end].text(data).count(separator) + 1 for end in (first, last))
        if min(ends) < width and _unquote(span.text(data), separator):
            joined += [*lines[done:first], span]
            done = last + 1
    return joined + lines[done:]


def _separator(lines: list[str]) -> str:
    """A tab if most lines or the first two have one; else the commoner of ; and , if most do."""
    if all("\t" in line for line in lines[:2]):
        return "\t"
    splitting = {s: sum(len(split(line, s)) > 1 for line in lines) for s in _SEPARATORS}
    usual = [s for s in _SEPARATORS if 2 * splitting[s] >= len(lines)]
    return "\t" if "\t" in usual or not usual else max(usual, key=splitting.__getitem__)
