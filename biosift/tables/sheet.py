"""A delimited text file: its separator, its header and its rows."""

import csv
import re
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from xopen import xopen

from biosift.errors import InputError, counted, quote
from biosift.study import MOST_CELLS, MOST_FEATURES, MOST_SAMPLES, as_numbers, tidy

SEPARATORS = "\t;,"
_SAMPLED_LINES = 30
_CHUNK_BYTES = 1 << 22
_MOST_LINES = MOST_FEATURES * 11 // 10  # Leaves room for a spreadsheet's blank rows.
_MOST_BYTES = 30 * MOST_CELLS
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\x89HDF")
_ID_NAME = re.compile(
    r"(sample|variable|feature|data|ion|row)?s?[ _.]?(metadata|matrix|names?|ids?)?", re.IGNORECASE
)
_CONTENT = re.compile(rb'[^\s;,"]')


@dataclass(frozen=True)
class Line:
    """Where a line lies in the file. Large matrices are never split into a second copy."""

    number: int
    start: int
    stop: int

    def text(self, data: bytes) -> str:
        return data[self.start : self.stop].decode()


@dataclass(frozen=True)
class Sheet:
    """UTF-8 `data`, and the lines below the header. The header's first cell is the id column's."""

    name: str
    data: bytes
    separator: str
    header: list[str]
    body: Sequence[Line]
    notes: list[str]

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
            f"{counted(len(cells), 'cell')}, but the header has {width}. {remedy}"
        )


def open_sheet(
    path: Path,
    name: str,
    known_ids: Container[str] = (),
    *,
    least_lines: int = 2,
    holds_text: bool = True,
) -> Sheet:
    """`known_ids` tells a title from a header that is one cell short, in a two-column table."""
    data = _read_utf8(path, name)
    lines = list(_lines(data))
    filled = [line for line in lines if not _is_blank(data, line)]
    if len(filled) < least_lines:
        raise InputError(f"{name} is empty or has only a header. Give the table with its rows.")
    top = [line.text(data) for line in filled[:_SAMPLED_LINES]]
    separator = _separator(top)
    if holds_text and b'"' in data:
        widest = max(len(split(text, separator)) for text in top[:2])
        joined = _join_quoted_lines(data, lines, separator, widest)
        filled = [line for line in joined if not _is_blank(data, line)]
        top = [line.text(data) for line in filled[:_SAMPLED_LINES]]
    rows = [split(text, separator) for text in top]
    width = _width(rows)
    titles = 0
    while titles < len(rows) - 2 and _is_title(rows[titles], rows[titles + 1], width, known_ids):
        titles += 1
    header = rows[titles][: _filled(rows[titles])]
    notes = [f"{name}: skipped the title {quote(text.strip(separator))}." for text in top[:titles]]
    is_padded = len(rows[titles]) >= len(rows[-1])
    # Rows that end in an empty cell have trailing separators, or a last column without values.
    ends_empty = holds_text and len(header) == width == len(rows[-1]) - 1 and not is_padded
    names_ids = _ID_NAME.fullmatch(tidy(header[0]))
    if len(header) == width - 1 or (ends_empty and not names_ids):
        is_unclear = not top[-1].endswith('""') if ends_empty else is_padded and holds_text
        if is_unclear or tidy(header[0]) in ("", name):
            raise InputError(
                f"The header of {name} has one name fewer than its rows have cells. Name the last "
                "column, or the id column if the names are shifted to the left."
            )
        header.insert(0, name)  # R leaves out the name of the id column.
    return Sheet(name, data, separator, header, filled[titles + 1 :], notes)


def split(text: str, separator: str) -> list[str]:
    """One line's cells. Quotes that do not enclose a cell are part of its text."""
    return _unquote(text, separator) or text.split(separator)


def _unquote(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=separator, strict=True))
    except csv.Error:
        return []


def refuse_repeats(names: Iterable[str], table: str, kind: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{table} has the {kind} {quote(name)} {count} times. Rename or remove the repeats."
            )


def _read_utf8(path: Path, name: str) -> bytes:
    try:
        _refuse_oversized(path, name)
        with xopen(path, "rb", threads=0) as file:
            data: bytes = file.read()
    except (OSError, EOFError, ValueError, zlib.error) as error:
        if isinstance(error, InputError):
            raise
        cause = getattr(error, "strerror", None) or "its compression is damaged"
        raise InputError(f"{name} cannot be read from {quote(path)}: {cause}.") from error
    if not data.isascii() and not data.startswith(_BINARY_STARTS):
        from bs4.dammit import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        data = (text or "").encode(errors="replace")
    if data.startswith(_BINARY_STARTS) or b"\0" in data:
        raise InputError(
            f"{name} is a workbook or another binary file. Save it as tab-separated text."
        )
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _refuse_oversized(path: Path, name: str) -> None:
    """Count lines and bytes in passing, so that a huge file is refused without being loaded."""
    lines = size = columns = 0
    with xopen(path, "rb", threads=0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            if not size:
                top = chunk.split(b"\n", _SAMPLED_LINES)[:-1] or [b""]
                row = top[len(top) // 2].strip(b"\r\t;, \0")
                columns = row.count(b"\t") or row.count(b";") or row.count(b",")
            lines, size = lines + chunk.count(b"\n"), size + len(chunk)
            rows = lines - _SAMPLED_LINES
            if (
                lines > _MOST_LINES
                or size > _MOST_BYTES
                or rows * columns > MOST_CELLS
                or min(rows, columns) > MOST_SAMPLES
            ):
                raise InputError(
                    f"{name} is too large. The limits are {MOST_SAMPLES:,} samples, "
                    f"{MOST_FEATURES:,} features and {MOST_CELLS:,} cells. Filter it first."
                )


def _lines(data: bytes) -> Iterator[Line]:
    start, number = 0, 1
    while start < len(data):
        stop = data.find(b"\n", start)
        stop = len(data) if stop < 0 else stop
        yield Line(number, start, stop)
        start, number = stop + 1, number + 1


def _is_blank(data: bytes, line: Line) -> bool:
    if _CONTENT.search(data, line.start, line.stop):
        return False
    text = line.text(data)
    separator = next((mark for mark in SEPARATORS if mark in text), "\t")
    return not "".join(split(text, separator)).strip()


def _join_quoted_lines(data: bytes, lines: list[Line], separator: str, width: int) -> list[Line]:
    """A quoted cell may span lines. Two stray quotes in whole rows must not merge those rows."""
    odd = [at for at, line in enumerate(lines) if data.count(b'"', line.start, line.stop) % 2]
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
    splitting = {s: sum(len(split(line, s)) > 1 for line in lines) for s in SEPARATORS}
    usual = [s for s in SEPARATORS if 2 * splitting[s] >= len(lines)]
    return "\t" if "\t" in usual or not usual else max(usual, key=splitting.__getitem__)


def _filled(cells: list[str]) -> int:
    """The number of cells up to the last that holds text."""
    empty_tail = next((n for n, cell in enumerate(reversed(cells)) if cell.strip()), len(cells) - 1)
    return len(cells) - empty_tail


def _width(rows: list[list[str]]) -> int:
    """The usual number of cells in a row, less the columns that are empty throughout."""
    usual = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    return min(usual, max(map(_filled, rows)))


def _is_title(row: list[str], below: list[str], width: int, known_ids: Container[str]) -> bool:
    filled = _filled(row)
    if width == 2 and filled == 1:
        is_data = tidy(below[0]) in known_ids or as_numbers([tidy(below[-1])]) is not None
        return len(row) > 1 or not is_data
    if filled == width - 1:  # R's header, unless the line below is clearly the header.
        return tidy(below[0]) not in known_ids and bool(below[0] and _ID_NAME.fullmatch(below[0]))
    return filled < width and 2 * filled <= width
