"""A delimited text file: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

from biosift.core.errors import InputError, counted, quote
from biosift.core.text import tidy
from biosift.study.files.header import complete_header, count_titles, names_ids
from biosift.study.files.text import TOP_LINES, Content, Line, find_lines, read_utf8
from biosift.study.tables import MOST_FEATURES, check_size

_SEPARATORS = "\t;,"
_IDS_COMPARED = 20_000
_CONTENT = re.compile(rb'[^\s;,"]')


@dataclass(frozen=True)
class Sheet:
    """UTF-8 `data`, and the lines below the header. The header's first cell is the id column's."""

    name: str
    data: Content
    separator: str
    header: list[str]
    body: Sequence[Line]
    notes: list[str]
    names_its_ids: bool

    @cached_property
    def row_ids(self) -> set[str]:
        """Roughly, and without parsing the rest of each row."""
        starts = (self.data[at : min(stop, at + 300)] for _, at, stop in self.body[:_IDS_COMPARED])
        cells = (text.decode(errors="ignore").split(self.separator)[0] for text in starts)
        return {tidy(cell).strip('"') for cell in cells}

    @property
    def column_ids(self) -> set[str]:
        return set(map(tidy, self.header[1:]))

    def row(self, line: Line) -> list[str]:
        """The cells without trailing separators; a ragged row is refused."""
        cells = split(line.text(self.data), self.separator)
        width = len(self.header)
        if len(cells) >= width and not "".join(cells[width:]).strip():
            return cells[:width]
        remedy = "Give every row one cell per column, with NA for a missing value."
        if self.separator == "," and len(cells) > width:
            remedy = "If it has decimal commas, save it with tabs or semicolons between the cells."
        raise InputError(
            f"{self.name}, line {line.number} ({quote(cells[0])}) has "
            f"{counted(len(cells), 'cell')}, but the header has {width}.",
            remedy,
        )

    def rows(self, lines: Iterable[Line]) -> list[list[str]]:
        """Rows that each start with an id."""
        rows = []
        for line in lines:
            rows.append(self.row(line))
            if not rows[-1][0].strip():
                raise InputError(
                    f"{self.name}, line {line.number} has no id in its first cell.", "Add one."
                )
        return rows

    def describe(self, line: Line, column: int) -> str:
        cells = self.row(line)
        return (
            f"{self.name}, row {quote(cells[0])} (line {line.number}), column "
            f"{quote(self.header[column])} holds {quote(cells[column])}"
        )


def open_sheet(
    path: Path,
    name: str,
    known_ids: Container[str] = (),
    *,
    least_lines: int = 2,
    holds_text: bool = True,
) -> Sheet:
    data = read_utf8(path, name)
    lines = list(find_lines(data))
    filled = [line for line in lines if not _is_blank(data, line)]
    if len(filled) < least_lines:
        raise InputError(f"{name} is empty or has only a header.", "Give the table with its rows.")
    for line in (line for line in filled if line.stop - line.start > 2 * MOST_FEATURES):
        cells = max(map(data[line.start : line.stop].count, _SEPARATORS.encode()))
        check_size(cells, 1)
    separator = _separator([line.text(data) for line in filled[:TOP_LINES]])
    if holds_text and data.find(b'"', 0) >= 0:
        widest = max(len(split(line.text(data), separator)) for line in filled[:2])
        joined = _join_quoted_lines(data, lines, separator, widest)
        filled = [line for line in joined if not _is_blank(data, line)]
    # A last column may have its first value far down.
    full = (line for line in filled[TOP_LINES:] if data[line.stop - 1] != ord(separator))
    top = [line.text(data) for line in (*filled[:TOP_LINES], *islice(full, 1))]
    rows = [split(text, separator) for text in top]
    titles = count_titles(rows, known_ids)
    header = complete_header(
        rows, titles, name, holds_text=holds_text, quotes_last_cell=top[-1].endswith('""')
    )
    notes = [f"{name}: skipped the title {quote(text.strip(separator))}." for text in top[:titles]]
    is_named = header[0] == rows[titles][0] and names_ids(header[0])
    return Sheet(name, data, separator, header, filled[titles + 1 :], notes, is_named)


def split(text: str, separator: str) -> list[str]:
    """One line's cells. Quotes that do not enclose a cell are part of its text."""
    return ('"' in text and _unquote(text, separator)) or text.split(separator)


def _unquote(text: str, separator: str) -> list[str]:
    for spelling in (text, text.replace('\\"', '""')):  # The second is how R escapes a quote.
        with suppress(csv.Error):
            return next(csv.reader([spelling], delimiter=separator, strict=True))
    return []


def refuse_repeats(names: Iterable[str], table: str, kind: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{table} has the {kind} {quote(name)} {count} times.",
                "Rename or remove the repeats.",
            )


def _is_blank(data: Content, line: Line) -> bool:
    if _CONTENT.search(data, line.start, line.stop):
        return False
    text = line.text(data)
    separator = next((mark for mark in _SEPARATORS if mark in text), "\t")
    return not "".join(split(text, separator)).strip()


def _join_quoted_lines(data: Content, lines: list[Line], separator: str, width: int) -> list[Line]:
    """A quoted cell may span lines. Two stray quotes in whole rows must not merge those rows."""
    odd = [at for at, line in enumerate(lines) if line.text(data).count('"') % 2]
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
