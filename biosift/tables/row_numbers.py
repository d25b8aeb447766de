"""Row numbers in place of the ids, as R's write.csv and pandas save a table by default.

Beside numbered samples or features they would match, and pair the wrong rows.
"""

import re
from collections.abc import Sequence

from biosift.errors import InputError, quote
from biosift.study import MISSING, Metadata, as_numbers, tidy
from biosift.tables.header import names_ids
from biosift.tables.sheet import Sheet

_ROWS_CHECKED = 3
_NAMES_AN_ORDER = re.compile(r"order|run|inj|rank|position", re.IGNORECASE)


def refuse_numbered_matrix(sheet: Sheet) -> None:
    rows = sheet.rows(sheet.body[:_ROWS_CHECKED])
    first, second = ([tidy(row[at]) for row in rows] for at in (0, 1))
    is_text = all(cell not in MISSING and as_numbers([cell]) is None for cell in second)
    holds_ids = names_ids(sheet.header[1]) or (is_text and len(set(second)) == len(rows) > 1)
    if _count_rows(first) and holds_ids:
        raise _refusal(sheet.name, sheet.header[1])


def refuse_numbered_metadata(table: Metadata, matrix_ids: Sequence[str]) -> None:
    if not table.columns or not _count_rows(table.ids) or _NAMES_AN_ORDER.search(table.columns[0]):
        return
    second, wanted = table.column(1), set(matrix_ids)
    fits = len(wanted.intersection(second))
    if second != table.ids and fits >= max(len(wanted.intersection(table.ids)), len(wanted) / 2):
        raise _refusal(table.name, table.columns[0])


def _count_rows(ids: Sequence[str]) -> bool:
    start = 0 if "0" in ids[:1] else 1
    return all(name == str(number) for number, name in enumerate(ids, start))


def _refusal(table: str, column: str) -> InputError:
    return InputError(
        f"The first column of {table} counts its rows, and the ids seem to be in its column "
        f"{quote(column)}. Delete the first column. If that does hold the ids, move "
        f"{quote(column)} further right."
    )
