"""What is known of each sample or feature, as named columns of text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from biosift.core.text import MISSING, tidy
from biosift.study.files.matching import ABSENT, match_ids
from biosift.study.tables import Metadata

Facts = list[tuple[str, list[str]]]


def distinct(names: Iterable[str]) -> list[str]:
    """The second 'a' becomes 'a_2'."""
    names = list(names)
    taken, seen, found = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name}_{seen[name]}" in taken:
            seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
    return found


def facts_of(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Facts:
    """The columns after the ids."""
    return [(name, [row[at] for row in rows]) for at, name in enumerate(header) if at]


def looked_up(wanted: Sequence[str], ids: Sequence[str], facts: Facts) -> Facts:
    """The facts of `ids`, in the order of `wanted`."""
    rows = match_ids(wanted, ids) if facts else []
    return [(name, ["NA" if at == ABSENT else cells[at] for at in rows]) for name, cells in facts]


def extended(table: Metadata, ids: Sequence[str], facts: Facts) -> Metadata:
    """With these facts appended, except those that it has already."""
    own = {name.casefold(): at for at, name in enumerate(table.columns, start=1)}

    def is_new(name: str, cells: list[str]) -> bool:
        at = own.get(name.casefold())
        pairs = zip(table.column(at or 0), cells, strict=True)
        return not at or any(new not in MISSING and tidy(new) != old for old, new in pairs)

    new = [fact for fact in looked_up(table.ids, ids, facts) if is_new(*fact)]
    if not new:
        return table
    names = distinct([*table.header, *(name for name, _ in new)])[len(table.header) :]
    added = zip(*([cell or "NA" for cell in cells] for _, cells in new), strict=True)
    rows = [[*row, *more] for row, more in zip(table.rows, added, strict=True)]
    return replace(table, header=[*table.header, *names], rows=rows)
