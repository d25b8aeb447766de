"""A sheet, split into its values and the facts of its rows and of its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from biosift.core.arrays import Bools
from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.text import MISSING, tidy
from biosift.study.files.cells import is_gap
from biosift.study.files.decimals import thousands_mark
from biosift.study.files.facts import Facts, distinct, facts_of, looked_up
from biosift.study.files.ids import counts_rows, row_ids
from biosift.study.files.layouts import TABLE, spread_right
from biosift.study.files.matching import UNLISTED, Matrix
from biosift.study.files.measures import Survey, label, without_measures
from biosift.study.files.sections import pairs
from biosift.study.files.sheet import Row, Sheet, refuse_repeats
from biosift.study.files.values import Numbers, read_numbers
from biosift.study.tables import SAMPLES

_UNIT = re.compile(r"[(\[]?(\w+/\w+|[pnµμumk]?(M|g|mol)|%|ppm|a\.?u\.?|AU|min|s|years?)[)\]]?")
_FILE_NUMBER = re.compile(r" \(?F\d+\)?$")  # Compound Discoverer's.


@dataclass(frozen=True)
class Parts:
    """low: the matrix's cells that were below a limit of detection, if any were."""

    matrix: Matrix
    row_facts: Facts
    column_facts: Facts
    low: Bools | None
    notes: Sequence[str]


def split_sheet(survey: Survey, described: Sequence[Sheet]) -> Parts:
    """`described` are the file's own tables of facts."""
    whole, (columns, unlisted) = survey.sheet, survey.columns()
    places, column_ids = list(columns), list(columns.values())
    if "" in column_ids:
        unnamed = places[column_ids.index("")] + 1
        raise InputError(f"dataMatrix, column {unnamed} has no name.", "Add its id.")
    if len(places) == len(whole.header):
        raise InputError("dataMatrix has no column of ids.", "Add one before the measures.")
    rows = survey.rows(places)
    sheet = replace(whole, body=whole.body[rows.start : rows.stop])
    numbers, facts = read_cells(survey, sheet, places)
    if survey.layout is not TABLE and all(np.isnan(row).all() for row in numbers.values):
        raise without_measures(survey.layout)
    facts, details = _without_details(facts, column_ids)
    edges = map(whole.row, [*whole.body[: rows.start], *whole.body[rows.stop :]])
    column_facts = _column_facts([*whole.above, *edges], places)
    for table in described:
        own = facts_of(table.names, table.rows)
        if table.name == SAMPLES:
            column_facts += looked_up(column_ids, table.column(0), own)
        else:
            facts += looked_up(distinct(map(tidy, facts[0][1])), distinct(table.column(0)), own)
    at, ids = row_ids(facts, survey.layout, survey.choices.id_column)
    if "" in ids:
        raise InputError(
            f"dataMatrix, line {sheet.body[ids.index('')].number} has no id.",
            f"Add one, or set {named('id_column')}.",
        )
    corner = "" if at is None else facts.pop(at)[0]
    refuse_repeats(ids, "dataMatrix", "id", f" To have them numbered, set {named('id_column')}.")
    notes = {
        f"No column names every row once. Ids were made: {listing(ids[:3])}...": at is None,
        f"The ids are from the column {quote(corner)}.": at,
        f"{UNLISTED}, so they count as annotations: {listing(unlisted, most=100)}.": unlisted,
        f"Left out the other columns per sample: {listing(details, most=100)}.": details,
    }
    said = [*whole.notes, *filter(notes.get, notes), *gap_notes(numbers)]
    matrix = Matrix(numbers.values, ids, column_ids, corner)
    return Parts(matrix, _named(facts), _once(column_facts), numbers.low, said)


def read_cells(survey: Survey, sheet: Sheet, places: Sequence[int]) -> tuple[Numbers, Facts]:
    mark = thousands_mark(row[at] for row in survey.glance for at in places)
    numbers = read_numbers(sheet, places, mark)
    names = ["" if not (at or sheet.names_first_column) else n for at, n in enumerate(sheet.names)]
    rest = sorted(set(range(len(names))).difference(places))
    columns = map(list, zip(*numbers.others, strict=True))
    facts = [(names[at], cells) for at, cells in zip(rest, columns, strict=True)]
    if survey.layout is not TABLE:
        facts = [(name, ["NA" if c == "null" else c for c in cells]) for name, cells in facts]
    return numbers, facts


def gap_notes(numbers: Numbers) -> list[str]:
    words = sorted(numbers.gaps)
    return [f"Read as missing values: {listing(words)}."] if words else []


def _without_details(facts: Facts, ids: Sequence[str]) -> tuple[Facts, list[str]]:
    """A kind of column that the sheet has once for each sample is no fact of a feature."""
    names, kinds = {name for name, _ in facts}, {}
    for name in names if 2 < len(ids) < len(names) else ():
        for found in re.finditer(re.escape(ids[0]), name):
            before, after = name[: found.start()], _FILE_NUMBER.sub("", name[found.end() :])
            family = {f"{before}{own}{after}" for own in ids}
            own = {other for other in names if _FILE_NUMBER.sub("", other) in family}
            if len(own) >= len(ids):
                kinds[f"{before}*{after}"] = own
    left_out = set().union(*kinds.values())
    return [fact for fact in facts if fact[0] not in left_out], sorted(kinds)


def _column_facts(rows: Sequence[Row], places: Sequence[int]) -> Facts:
    """A row without a name holds units or classes, which may be written once for each run."""
    facts: Facts = []
    for row in rows:
        name, cells = label(row, places), [row[at] for at in places]
        if name in MISSING:
            words = [cell for cell in map(tidy, cells) if not is_gap(cell)]
            name = "unit" if all(map(_UNIT.fullmatch, words)) else "class"
            cells = spread_right(cells) if len(set(words)) == len(words) else cells
        if name.casefold() == "factors" and ":" in "".join(cells):  # As in mwTab.
            factors = list(map(pairs, cells))
            for factor in dict.fromkeys(chain(*factors)):
                facts.append((factor, [own.get(factor, "NA") for own in factors]))
        elif not all(is_gap(cell.strip()) for cell in cells):
            facts.append((name, cells))
    return facts


def _named(facts: Facts) -> Facts:
    """Without row numbers and empty columns that have no name."""
    kept = [(n, cells) for n, cells in facts if n or (any(cells) and not counts_rows(n, cells))]
    return [(name or "unnamed", cells) for name, cells in kept]


def _once(facts: Facts) -> Facts:
    return [fact for at, fact in enumerate(facts) if fact not in facts[:at]]
