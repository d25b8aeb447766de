"""Which of a table's first rows is the header, and whether it names the id column."""

import re
from collections import Counter
from collections.abc import Container

from biosift.core.errors import InputError
from biosift.core.text import as_numbers, tidy

Row = list[str]

_ID_NAME = re.compile(
    r"(sample|variable|feature|data|ion|row)?s?[ _.]?(metadata|matrix|names?|ids?)?", re.IGNORECASE
)


def names_ids(name: str) -> bool:
    return bool(tidy(name) and _ID_NAME.fullmatch(tidy(name)))


def count_titles(rows: list[Row], known_ids: Container[str]) -> int:
    """`known_ids` tells a title from a header that is one cell short."""
    width, titles = _width(rows), 0
    while titles < len(rows) - 2 and _is_title(rows[titles], rows[titles + 1], width, known_ids):
        titles += 1
    return titles


def complete_header(
    rows: list[Row], titles: int, table: str, *, holds_text: bool, quotes_last_cell: bool
) -> Row:
    """The names of all columns. R leaves out the id column's, which then gets the table's."""
    written, last_row, width = rows[titles], rows[-1], _width(rows)
    names = written[: _filled(written)]
    if len(names) == width - 1:
        # Padded to the rows' length, it may as well lack the name of a last column of text.
        is_clear = not holds_text or len(written) < len(last_row)
    elif holds_text and len(names) == len(written) == width == len(last_row) - 1:
        # The rows end in an empty cell: a trailing separator, or a column without values.
        if _ID_NAME.fullmatch(tidy(names[0])):
            return names
        is_clear = quotes_last_cell
    else:
        return names
    if not is_clear or tidy(names[0]) in ("", table):
        raise InputError(
            f"The header of {table} has one name fewer than its rows have cells.",
            "Name the last column, or the id column if the names are shifted to the left.",
        )
    return [table, *names]


def _filled(row: Row) -> int:
    """The number of cells up to the last that holds text."""
    empty_tail = next((n for n, cell in enumerate(reversed(row)) if cell.strip()), len(row) - 1)
    return len(row) - empty_tail


def _width(rows: list[Row]) -> int:
    """The usual number of cells in a row, less the columns that are empty throughout."""
    usual = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    return min(usual, max(map(_filled, rows)))


def _is_title(row: Row, below: Row, width: int, known_ids: Container[str]) -> bool:
    filled = _filled(row)
    if width == 2 and filled == 1:
        is_data = tidy(below[0]) in known_ids or as_numbers([tidy(below[-1])]) is not None
        return len(row) > 1 or not is_data
    if filled == width - 1:  # R's header, unless the line below is clearly the header.
        return tidy(below[0]) not in known_ids and names_ids(below[0])
    return filled < width and 2 * filled <= width
