"""Where a table lies in its sheet: titles, rows above the header, the header, and footnotes."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import islice
from statistics import mode

from biosift.core.errors import InputError, quote
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.files.cells import holds_text, is_number
from biosift.study.files.sheet import Row, Sheet, empty
from biosift.study.files.text import TOP_LINES, Line
from biosift.study.files.words import ID

_PROSE = re.compile(r"[#*].*|.*: .*|(\S+ +){2}.*")


def names_ids(name: str) -> bool:
    return name in ID


def with_header(
    sheet: Sheet, known_ids: Container[str] = (), *, at: int | None = None, is_matrix: bool = False
) -> Sheet:
    """`at` is the header's place, if a layout knows it. `known_ids` tell rows from remarks."""
    body, last = sheet.body, len(sheet.body)
    while last > 2 and _is_footnote(sheet, body[last - 1], known_ids):
        last -= 1
    # A last column may have its first value far down.
    far = (
        line for line in body[TOP_LINES:last] if sheet.data[line.stop - 1] != ord(sheet.separator)
    )
    top = [*body[: min(last, TOP_LINES + (at or 0))], *islice(far, 1)]
    rows = list(map(sheet.cells, top))
    if at is None:
        width, at = _width(rows), 0
        while at < len(rows) - 2 and _is_title(rows[at], rows[at + 1], width, known_ids):
            at += 1
        at += _rows_above(rows[at:], width) if is_matrix else _is_heading(rows[at:], known_ids)
    if at >= last - 1:
        raise empty(sheet.name)
    quotes_last_cell = top[-1].text(sheet.data).endswith('""')
    header = _complete(rows[at:], sheet, is_matrix=is_matrix, quotes_last_cell=quotes_last_cell)
    above = [row for row in rows[:at] if is_matrix and _describes_columns(row, len(header))]
    skipped = [row for row in rows[:at] if row not in above] + list(map(sheet.cells, body[last:]))
    start = at + 1
    may_be_units = not is_matrix and start < last - 1 and not rows[start][0].strip()
    if may_be_units and not _has_ids(rows[start], known_ids):
        skipped.append(rows[start])  # Units, under their columns' names.
        start += 1
    texts = (" ".join(cell for cell in row if tidy(cell) not in MISSING) for row in skipped)
    return replace(
        sheet.noting(*(f"{sheet.name}: skipped the line {quote(t)}." for t in texts if t)),
        header=header,
        above=[(row + [""] * len(header))[: len(header)] for row in above],
        body=body[start:last],
        names_first_column=header == rows[at][: len(header)] and bool(tidy(header[0])),
    )


def _complete(rows: Sequence[Row], sheet: Sheet, *, is_matrix: bool, quotes_last_cell: bool) -> Row:
    """The names of all columns. R leaves out the first column's, which then gets the table's."""
    written, last_row, width = rows[0], rows[-1], _width(rows)
    names, is_padded = written[: _filled(written)], len(written) >= len(last_row)
    starts_with_ids = names_ids(names[0]) or not tidy(names[0])
    if len(names) < width and is_padded:
        # Either the last columns have no names, or a spreadsheet has padded R's header.
        ends = [tidy(row[width - 1]) for row in rows[1:] if len(row) >= width]
        is_text = as_numbers(ends) is None
        if is_text and (is_matrix or (starts_with_ids and "" in ends)):
            return written[:width]
        is_clear = is_matrix and not starts_with_ids
    elif len(names) == width - 1:
        is_clear = True
    elif not is_matrix and len(names) == len(written) == width == len(last_row) - 1:
        # The rows end in an empty cell: a trailing separator, or a column without values.
        if starts_with_ids:
            return names
        is_clear = quotes_last_cell
    else:
        return names
    # A header that starts with the ids' name is whole, unless row numbers stand before those.
    is_numbered = all(row[0].isdecimal() for row in rows[1:])
    has_names = any(holds_text(row[1:2]) for row in rows[1:])
    is_whole = tidy(names[0]) in ("", sheet.name) and not (is_numbered and has_names)
    is_whole = is_whole or (is_matrix and starts_with_ids and not is_numbered)
    if not is_clear or is_whole or len(names) < width - 1:
        raise InputError(
            f"The header of {sheet.name} has one name fewer than its rows have cells.",
            "Name the last column, or the id column if the names are shifted to the left.",
        )
    return [sheet.name, *names]


def _filled(row: Row) -> int:
    """The number of cells up to the last that holds text."""
    empty_tail = next((n for n, cell in enumerate(reversed(row)) if cell.strip()), len(row) - 1)
    return len(row) - empty_tail


def _width(rows: Sequence[Row]) -> int:
    """The usual number of cells in a row, less the columns that are empty throughout."""
    return min(mode(map(len, reversed(rows))), max(map(_filled, rows)))


def _is_title(row: Row, below: Row, width: int, known_ids: Container[str]) -> bool:
    filled = _filled(row)
    if width == 2 and filled == 1:
        is_data = tidy(below[0]) in known_ids or as_numbers([tidy(below[-1])]) is not None
        return len(row) > 1 or not is_data
    if filled == width - 1:  # R's header, unless the line below is clearly the header.
        return names_ids(below[0]) and tidy(below[0]) not in known_ids
    return filled < width and 2 * filled <= width


def _rows_above(rows: Sequence[Row], width: int) -> int:
    """Classes or batches may stand over the header. Their cells repeat, and names do not."""

    def is_distinct(row: Row) -> bool:
        return 4 * len(set(map(tidy, row[1:])) - {""}) > 3 * (width - 1)

    if is_distinct(rows[0]):
        return 0
    for at, row in enumerate(rows[:-1]):
        texts = sum(as_numbers([tidy(cell)]) is None for cell in row[1:])
        if is_distinct(row) and (2 * texts >= width or names_ids(row[0])):
            return at
    return 0


def _is_heading(rows: Sequence[Row], known_ids: Container[str]) -> bool:
    """A few words over a metadata table's header, such as 'Clinical' over several columns."""
    names = [sum(bool(cell.strip()) for cell in row) for row in rows[:2]]
    return len(rows) > 2 and 2 * names[0] <= names[1] and not _has_ids(rows[1], known_ids)


def _has_ids(row: Row, known_ids: Container[str]) -> bool:
    return any(tidy(cell) in known_ids or is_number(cell) for cell in row)


def _describes_columns(row: Row, width: int) -> bool:
    """A title starts at the left and ends soon."""
    cells = [tidy(cell) not in MISSING for cell in row]
    return any(cells) and (not cells[0] or 2 * sum(cells) > max(width, 4))


def _is_footnote(sheet: Sheet, line: Line, known_ids: Container[str]) -> bool:
    row = sheet.cells(line)
    first, *others = [cell for cell in map(tidy, row) if cell] or [""]
    is_short = not others or 2 * len(row) < len(sheet.cells(sheet.body[1]))
    return is_short and bool(_PROSE.fullmatch(first)) and first not in known_ids
