"""Which column names a sheet's rows.

Row numbers, as R and pandas save them, would match numbered ids and pair the wrong rows.
"""

import re
from collections.abc import Sequence

from biosift.core.errors import InputError, listing, quote
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.files.cells import holds_text
from biosift.study.files.choices import chosen
from biosift.study.files.facts import Facts, distinct
from biosift.study.files.layouts import TABLE, Layout
from biosift.study.files.matching import ABSENT, match_ids
from biosift.study.files.sheet import Sheet
from biosift.study.files.text import TOP_LINES
from biosift.study.files.w4m import for_features
from biosift.study.files.words import FACT, ID, NAME, NUMBERING, Words, names_rows

_NAMES_AN_ORDER = re.compile(r"order|rank|position|^(run|injection|inj)$", re.IGNORECASE)


def counts_rows(name: str, cells: Sequence[str]) -> bool:
    """Sorting or filtering a table leaves its row numbers in any order, and with gaps."""
    return name in NUMBERING and all(cell.strip().isdecimal() for cell in cells)


def row_ids(facts: Facts, layout: Layout, wanted: str) -> tuple[int | None, list[str]]:
    """The id column among a matrix's facts, and the ids. Those that were made have no column."""
    names = [name for name, _ in facts]
    if wanted:
        ranked = [names.index(chosen(names, wanted, "id_column"))]
    else:
        ranked = [at for own in layout.ids for at in Words(own).find(names)] or _ranked(facts)
    columns = [list(map(tidy, facts[at][1])) for at in ranked]
    gaps = {""} if layout is TABLE else {*MISSING}
    # A plain table's column of ids is not passed over: its faults are refused.
    is_strict = layout is TABLE and not wanted
    first = names[ranked[0]] if ranked else "name"
    if is_strict and (not first or (first in ID and first.casefold() != "name")):
        return ranked[0], columns[0]
    for at, ids in zip(ranked, columns, strict=True):
        if len(set(ids) - gaps) == len(ids):
            return at, ids
    made = _by_mass_and_time(facts, layout.rt_unit)
    if is_strict and not made:
        return (ranked[0], columns[0]) if ranked else (0, list(map(tidy, facts[0][1])))
    numbered = [f"row {at}" for at in range(1, len(facts[0][1]) + 1)]
    rows = zip(*(columns * (not is_strict)), made or numbered, strict=True)
    return None, distinct(next(cell for cell in row if cell not in gaps) for row in rows)


def _ranked(facts: Facts) -> list[int]:
    """The first column, unless it counts the rows or is a known fact; then those named like ids."""
    names = [name for name, _ in facts]
    others = [at for at in ID.find(names) + NAME.find(names) if not counts_rows(*facts[at])]
    texts = [at for at, (_, cells) in enumerate(facts) if holds_text(cells[:TOP_LINES])]
    texts = [at for at in texts if names[at] not in FACT]
    if counts_rows(*facts[0]):
        return [
            at
            for at in others + texts[:1]
            if names[at] in ID or len(set(facts[at][1])) == len(facts[at][1])
        ] or [0]
    if names[0] in FACT and not names_rows(names[0]):
        return others + texts
    return [0, *others]


def _by_mass_and_time(facts: Facts, rt_unit: str) -> list[str]:
    """As xcms names features: M123T456."""
    columns = dict(for_features(facts, rt_unit)[0])
    mz, rt = (as_numbers(columns.get(name, ["none"])) for name in ("mz", "rt"))
    if mz is None or rt is None:
        return []
    names = [f"M{m:.0f}T{t:.0f}" for m, t in zip(mz, rt, strict=True)]
    return [] if any("nan" in name for name in names) else names


def metadata_ids(sheet: Sheet, *axes: Sequence[str]) -> int:
    """The column that holds most of the ids along one of the matrix's axes, the likelier first."""
    first = sheet.column(0)
    is_named = sheet.names_first_column and sheet.names[0] in ID
    is_numbered = not is_named and all(map(str.isdecimal, first))
    if not is_numbered and any(map(set(first).issuperset, axes)):
        return 0
    columns = {0: first} | {
        at: sheet.column(at)
        for at, name in enumerate(sheet.names)
        if at and not _NAMES_AN_ORDER.search(name)
    }
    for count in (_shared, _matched):
        shares = [{at: count(ids, own) / len(ids) for at, own in columns.items()} for ids in axes]
        ids, share = max(zip(axes, shares, strict=True), key=lambda pair: max(pair[1].values()))
        if max(share.values()) > 0.5:
            break
    best = [at for at in share if share[at] == max(share.values())]
    best = [at for at in best if len(set(columns[at])) == len(first)] or best
    # Any column of small numbers would fit numbered samples.
    is_by_chance = all(map(str.isdecimal, ids)) and not names_rows(sheet.names[best[0]])
    if share[best[0]] <= 0.5 or (best[0] and is_by_chance and not is_numbered):
        return 0 if len(set(first)) == len(first) else min(ID.find(sheet.names), default=0)
    pairing = match_ids(ids, columns[best[0]])
    rivals = [sheet.names[at] for at in best if match_ids(ids, columns[at]) != pairing]
    if rivals and best[0]:
        raise InputError(
            f"The columns {listing([sheet.names[best[0]], *rivals])} of {sheet.name} each hold "
            "the ids of dataMatrix, in another order.",
            "Move the right one to the front.",
        )
    if rivals and is_numbered:
        raise InputError(
            f"The first column of {sheet.name} seems to count its rows, and the column "
            f"{quote(rivals[0])} to hold the ids.",
            f"If so, put {quote(rivals[0])} in its place. If not, name the first column 'id'.",
        )
    return best[-1] if is_numbered and not sheet.names_first_column else best[0]


def _shared(ids: Sequence[str], column: Sequence[str]) -> int:
    return len(set(ids).intersection(column))


def _matched(ids: Sequence[str], column: Sequence[str]) -> int:
    return len(ids) - match_ids(ids, column).count(ABSENT)
