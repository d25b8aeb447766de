"""Row numbers in place of the ids, as R's write.csv and pandas save a table by default.

Beside numbered samples or features they would match, and pair the wrong rows.
"""

import re
from collections.abc import Sequence

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.errors import InputError, quote
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.files.header import names_ids
from biosift.study.files.sheet import Sheet
from biosift.study.tables import Metadata

_ROWS_CHECKED, _LEAST_ROWS = 3, 8
_NAMES_AN_ORDER = re.compile(r"order|rank|position|^(run|injection|inj)$", re.IGNORECASE)


def refuse_numbered_matrix(sheet: Sheet) -> None:
    rows = sheet.rows(sheet.body[:_ROWS_CHECKED])
    first, second = ([tidy(row[at]) for row in rows] for at in (0, 1))
    is_text = all(cell not in MISSING and as_numbers([cell]) is None for cell in second)
    holds_ids = names_ids(sheet.header[1]) or (is_text and len(set(second)) == len(rows) > 1)
    if _count_rows(first) and holds_ids:
        raise _refusal(sheet.name, sheet.header[1])


def refuse_numbered_metadata(table: Metadata, matrix_ids: Sequence[str]) -> None:
    """Sorting or filtering a table leaves its row numbers in any order, and with gaps."""
    if table.names_its_ids or not all(map(str.isdecimal, table.ids)):
        return
    wanted = {re.sub(r"^X(?=\d)", "", name) for name in matrix_ids}
    needed = max(len(wanted.intersection(table.ids)), len(wanted) / 2)
    for position, name in enumerate(table.columns, start=1):
        cells = table.column(position)
        fits = cells != table.ids and len(wanted.intersection(cells)) >= needed
        if fits and not _NAMES_AN_ORDER.search(name):
            may_be_ids = not wanted.isdisjoint(table.ids)
            raise _refusal(table.name, name, " If not, name the first column 'id'." * may_be_ids)


def refuse_ids_among_values(values: Floats, row_ids: Sequence[str], first_column: str) -> None:
    """Intensities do not number the rows, unless every column holds ranks."""
    if len(values) >= _LEAST_ROWS and _count_rows(row_ids):
        numbers = np.arange(2 * len(values))
        first, *others = (
            len(np.intersect1d(column, numbers)) == len(column) for column in values.T[:2]
        )
        if first and not any(others):
            raise _refusal("dataMatrix", first_column)


def _count_rows(ids: Sequence[str]) -> bool:
    start = 0 if "0" in ids[:1] else 1
    return all(name == str(number) for number, name in enumerate(ids, start))


def _refusal(table: str, column: str, otherwise: str = "") -> InputError:
    return InputError(
        f"The first column of {table} seems to count its rows, and the column {quote(column)} to "
        "hold the ids.",
        f"If so, put {quote(column)} in its place.{otherwise}",
    )
