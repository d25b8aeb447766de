"""Rows of the matrix that are no measurement: a class, a dose, a numbering or a total."""

from collections.abc import Sequence

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.errors import quote
from biosift.core.text import as_numbers
from biosift.study.tables import Study

_GLANCE = 12  # Samples that rule out nearly every row, before the rest are compared.


def restated_rows(study: Study, members: Ints) -> dict[int, str]:
    """Each such row, with what it is. For a matrix of continuous values."""
    values, found = study.values, dict[int, str]()
    glance = values[:, members[:_GLANCE]]
    whole = np.flatnonzero(~(glance % 1 > 0).any(axis=1))
    for position, name in enumerate(study.samples.columns, start=1):
        cells = study.sample_column(position, members)
        rows = np.union1d(_equal(values, members, cells), _coding(values, members, cells, whole))
        if len(rows) <= max(3, len(values) // 10):  # More are copies of one sample.
            found = dict.fromkeys(rows.tolist(), f"restates the column {quote(name)}") | found
    small = whole[~(np.abs(glance[whole]) > values.shape[1]).any(axis=1)]
    if len(numbering := [row for row in small.tolist() if _numbers(values[row])]) <= 3:
        found = dict.fromkeys(numbering, "numbers the samples or their pairs") | found
    return dict.fromkeys(_totals(glance, list(found)), "is the sum of the others") | found


def _equal(values: Floats, members: Ints, cells: Sequence[str]) -> Ints:
    numbers, rows = as_numbers(cells), np.arange(len(values))
    if numbers is None or 2 * (known := ~np.isnan(numbers)).sum() < len(cells):
        return rows[:0]
    columns, numbers = members[known], numbers[known]
    for part in (slice(1), slice(_GLANCE), slice(None)):
        rows = rows[
            np.isclose(values[np.ix_(rows, columns[part])], numbers[part], atol=0).all(axis=1)
        ]
    return rows if np.ptp(numbers) else rows[:0]


def _coding(values: Floats, members: Ints, cells: Sequence[str], rows: Ints) -> Ints:
    """Those of the rows that give each of the column's categories a number of its own."""
    _, first, category = np.unique(cells, return_index=True, return_inverse=True)
    if not 1 < len(first) <= len(cells) / 2:
        return rows[:0]
    repeats = np.setdiff1d(np.arange(len(cells)), first)
    for part in (repeats[:1], repeats[:_GLANCE], repeats):
        own, firsts = (values[np.ix_(rows, members[at])] for at in (part, first[category[part]]))
        rows = rows[(own == firsts).all(axis=1)]
    return rows[(np.diff(np.sort(values[np.ix_(rows, members[first])])) > 0).all(axis=1)]


def _numbers(row: Floats) -> bool:
    """1, 2, 3... once each, or twice, as in the signed pairs of MetaboAnalyst."""
    numbers, counts = np.unique(np.abs(row[~np.isnan(row)]), return_counts=True)
    is_even = len(numbers) >= 4 and set(counts) in ({1}, {2}) and 2 * counts.sum() > len(row)
    return bool(is_even and numbers[0] <= 1 and (np.diff(numbers) == 1).all())


def _totals(glance: Floats, restated: list[int]) -> list[int]:
    sums = np.nansum(glance, axis=0)
    halves = (sums / 2, (sums - np.nansum(glance[restated], axis=0)) / 2)
    fits = np.any([np.isclose(glance, half, 1e-3, 0).all(axis=1) for half in halves], axis=0)
    return np.flatnonzero(fits & (len(glance) > 2) & sums.any()).tolist()
