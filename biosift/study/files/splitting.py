"""A sheet, split into its values and the facts of its rows and of its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from biosift.core.errors import InputError, listing
from biosift.core.naming import named
from biosift.core.text import MISSING, tidy
from biosift.study.files.decimals import thousands_mark
from biosift.study.files.facts import Facts, distinct, facts_of, looked_up
from biosift.study.files.ids import counts_rows, row_ids
from biosift.study.files.layouts import TABLE, spread_right
from biosift.study.files.matching import Matrix
from biosift.study.files.measures import Survey, chosen
from biosift.study.files.sections import pairs
from biosift.study.files.sheet import Row, Sheet
from biosift.study.files.values import Numbers, read_numbers
from biosift.study.tables import SAMPLES


@dataclass(frozen=True)
class Parts:
    """low: the matrix's cells that were below a limit of detection."""

    matrix: Matrix
    row_facts: Facts
    column_facts: Facts
    low: Sequence[tuple[int, int]]
    notes: Sequence[str]


def split_sheet(survey: Survey, described: Sequence[Sheet]) -> Parts:
    """`described` are the file's own tables of facts."""
    whole, columns = survey.sheet, survey.columns()
    if "" in columns.values():
        at = next(at for at, name in columns.items() if not name)
        raise InputError(f"dataMatrix, column {at + 1} has no name.", "Add its id.")
    places, rows = list(columns), survey.rows(list(columns))
    sheet = replace(whole, body=whole.body[rows.start : rows.stop])
    numbers, facts = read_cells(survey, sheet, places)
    if not facts:
        raise InputError(
            "dataMatrix has no column of ids.", f"Set {named('first_measure')} after it."
        )
    facts, notes = _without_details(facts, list(columns.values()))
    edges = map(whole.row, [*whole.body[: rows.start], *whole.body[rows.stop :]])
    column_facts = _column_facts([*whole.above, *edges], places)
    for table in described:
        own = facts_of(table.names, table.rows)
        if table.name == SAMPLES:
            column_facts += looked_up(list(columns.values()), table.column(0), own)
        else:
            facts += looked_up(distinct(map(tidy, facts[0][1])), distinct(table.column(0)), own)
    at, ids, id_notes = _ids(facts, survey)
    if "" in ids:
        line = sheet.body[ids.index("")].number
        raise InputError(
            f"dataMatrix, line {line} has no id.", f"Add one, or set {named('id_column')}."
        )
    corner = facts.pop(at)[0] if at is not None else ""
    if at or (at == 0 and survey.layout is not TABLE):
        id_notes.append(f"The ids are from the column {listing([corner])}.")
    matrix = Matrix(numbers.values, ids, list(columns.values()), corner)
    notes = [*whole.notes, *id_notes, *notes, *gap_notes(numbers)]
    return Parts(matrix, _named(facts), _once(column_facts), numbers.low, notes)


def read_cells(survey: Survey, sheet: Sheet, places: Sequence[int]) -> tuple[Numbers, Facts]:
    mark = thousands_mark(row[at].strip() for row in survey.glance for at in places)
    numbers = read_numbers(sheet, places, mark)
    names = ["" if not (at or sheet.names_first_column) else n for at, n in enumerate(sheet.names)]
    rest = sorted(set(range(len(names))).difference(places))
    columns = map(list, zip(*numbers.others, strict=True))
    facts = [(names[at], cells) for at, cells in zip(rest, columns, strict=True)]
    if survey.layout is not TABLE:
        facts = [(name, ["NA" if c == "null" else c for c in cells]) for name, cells in facts]
    return numbers, facts


def gap_notes(numbers: Numbers) -> list[str]:
    words = sorted(numbers.gaps.difference(MISSING))
    return [f"Read as missing values: {listing(words)}."] if words else []


def _ids(facts: Facts, survey: Survey) -> tuple[int | None, list[str], list[str]]:
    if wanted := survey.choices.id_column:
        names = [name for name, _ in facts]
        at = names.index(chosen(names, wanted, "id_column"))
        return at, list(map(tidy, facts[at][1])), []
    return row_ids(facts, survey.layout)


def _without_details(facts: Facts, ids: Sequence[str]) -> tuple[Facts, list[str]]:
    """A kind of column that the sheet has once for each sample is no fact of a feature."""
    names, kinds = {name for name, _ in facts}, {}
    for name in names if 2 < len(ids) < len(names) else ():
        for found in re.finditer(re.escape(ids[0]), name):
            before, after = name[: found.start()], name[found.end() :]
            # Compound Discoverer's names end in the file's number.
            after = re.sub(r".*F\d+\)?$", "", after)
            own = [n for n in names if n.startswith(before) and n.endswith(after)]
            family = [n for n in own if any(n.startswith(before + name) for name in ids)]
            if before + after and len(family) >= len(ids):
                kinds[f"{before}*{after}"] = family
    left_out = {name for family in kinds.values() for name in family}
    note = f"Left out the other columns per sample: {listing(sorted(kinds), most=60)}."
    return [fact for fact in facts if fact[0] not in left_out], [note] * bool(kinds)


def _column_facts(rows: Sequence[Row], places: Sequence[int]) -> Facts:
    """A row's name is its last cell before the measures. Without one, it holds headings."""
    facts: Facts = []
    for row in rows:
        labels = [tidy(cell) for cell in row[: places[0]] if tidy(cell) not in MISSING]
        cells = [(row if labels else spread_right(row))[at] for at in places]
        if not labels or (labels[-1] == cells[0] and not row[places[0]].strip()):
            labels = ["class"]
        if labels[-1].casefold() == "factors" and all(
            ":" in cell for cell in cells if cell.strip()
        ):
            factors = list(map(pairs, cells))
            for name in dict.fromkeys(name for own in factors for name in own):
                facts.append((name, [own.get(name, "NA") for own in factors]))
        elif any(map(str.strip, cells)):
            facts.append((labels[-1], cells))
    return facts


def _named(facts: Facts) -> Facts:
    """Without row numbers and empty columns that have no name."""
    kept = [(n, cells) for n, cells in facts if n or (any(cells) and not counts_rows(n, cells))]
    return [(name or "unnamed", cells) for name, cells in kept]


def _once(facts: Facts) -> Facts:
    return [fact for at, fact in enumerate(facts) if fact not in facts[:at]]
