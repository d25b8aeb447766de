"""Which column names a sheet's rows.

Row numbers, as R and pandas save them, would match numbered ids and pair the wrong rows.
"""

import re
from collections.abc import Sequence

from biosift.core.errors import InputError, quote
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.files.cells import holds_text
from biosift.study.files.facts import Facts, distinct
from biosift.study.files.layouts import Layout
from biosift.study.files.matching import ABSENT, match_ids
from biosift.study.files.sheet import Sheet
from biosift.study.files.w4m import for_features
from biosift.study.files.words import FACT, ID, NAME, NUMBERING, Words

_NAMES_AN_ORDER = re.compile(r"order|rank|position|^(run|injection|inj)$", re.IGNORECASE)


def counts_rows(name: str, cells: Sequence[str]) -> bool:
    """Sorting or filtering a table leaves its row numbers in any order, and with gaps."""
    return name in NUMBERING and all(cell.strip().isdecimal() for cell in cells)


def row_ids(facts: Facts, layout: Layout) -> tuple[int | None, list[str], list[str]]:
    """The id column among a matrix's facts, the ids, and notes. Made-up ids have no column."""
    names = [name for name, _ in facts]
    ranked = [at for own in layout.ids for at in Words(own).find(names)] or _ranked(facts)
    for at in ranked:
        ids = list(map(tidy, facts[at][1]))
        is_whole = len(set(ids)) == len(ids) and not (layout.ids and {*MISSING} & {*ids})
        # A column that is meant for ids is not passed over: its faults are refused.
        is_meant = not layout.ids and at == ranked[0] and (not names[at] or names[at] in ID)
        if (is_whole and all(ids)) or (is_meant and names[at].casefold() != "name"):
            return at, ids, []
    made = _by_mass_and_time(facts, layout.rt_unit)
    if layout.ids or made:
        columns = [facts[at][1] for at in ranked if layout.ids]
        columns += [made or [f"row {at}" for at in range(1, len(facts[0][1]) + 1)]]
        ids = [
            next(c for c in map(tidy, row) if c not in MISSING)
            for row in zip(*columns, strict=True)
        ]
        source = quote(names[ranked[0]]) if layout.ids and ranked else "m/z and retention time"
        return (
            None,
            distinct(ids),
            [f"No column names every row once, so the ids were made from {source}."],
        )
    at = ranked[0] if ranked else 0
    return at, list(map(tidy, facts[at][1])), []


def _ranked(facts: Facts) -> list[int]:
    """The first column, unless it counts the rows or is a known fact; then those named like ids."""
    names = [name for name, _ in facts]
    others = [at for at in ID.find(names) + NAME.find(names) if not counts_rows(*facts[at])]
    texts = [
        at for at, (name, cells) in enumerate(facts) if name not in FACT and holds_text(cells[:99])
    ]
    if counts_rows(*facts[0]):
        unique = [
            at
            for at in others + texts[:1]
            if names[at] in ID or len({*facts[at][1]}) == len(facts[at][1])
        ]
        return unique or [0]
    if names[0] in FACT and names[0] not in ID and names[0] not in NAME:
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
    is_numbered = all(map(str.isdecimal, first)) and not (
        sheet.names_first_column and sheet.names[0] in ID
    )
    if not is_numbered and any(set(first).issuperset(ids) for ids in axes):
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
    if not share[best[0]]:
        return 0
    rival = next(
        (at for at in best if match_ids(ids, columns[at]) != match_ids(ids, columns[best[0]])), None
    )
    if rival is not None and (is_numbered or best[0]):
        raise InputError(
            f"Both {quote(sheet.names[best[0]]) if best[0] else 'the first column'} of {sheet.name} and its column "
            f"{quote(sheet.names[rival])} fit the ids of dataMatrix, in another order.",
            "Move the right one to the front, and name the first column 'id'.",
        )
    return best[-1] if is_numbered and not sheet.names_first_column else best[0]


def _shared(ids: Sequence[str], column: Sequence[str]) -> int:
    return len(set(ids).intersection(column))


def _matched(ids: Sequence[str], column: Sequence[str]) -> int:
    return len(ids) - match_ids(ids, column).count(ABSENT)
