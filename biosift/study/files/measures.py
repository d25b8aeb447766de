"""Which columns and rows of a sheet hold measures. The others hold facts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import mean

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.study.files.cells import holds_text, is_gap, is_number
from biosift.study.files.choices import Reading
from biosift.study.files.layouts import TABLE, Layout
from biosift.study.files.matching import loosely
from biosift.study.files.sheet import Row, Sheet
from biosift.study.files.text import TOP_LINES
from biosift.study.files.words import FACT, ID, NUMBERING, REMARK, SUMMARY, Words
from biosift.study.samples import SAMPLE, kind_of

_GLANCED_CELLS = 100_000

Strip = tuple[str, Sequence[str]]  # A column's or a row's name, and its cells.


@dataclass(frozen=True)
class Hints:
    """The metadata that came with the sheet. What it lists is a sample or a feature."""

    samples: Sheet | None = None
    features: Sheet | None = None


def listed_by(table: Sheet | None, names: Sequence[str]) -> set[int]:
    """The places of the names that are in the table's best column, if that has most of them."""
    if table is None:
        return set()
    spell = loosely if len(table.body) < 2 * len(names) + TOP_LINES else str.strip
    keys = set(map(spell, names)) - {""}
    columns = (
        keys.intersection(spell(r[at]) for r in table.rows) for at in range(len(table.header))
    )
    best = max(columns, key=len)
    is_most = 2 * len(best) >= min(len(keys), len(table.body))
    return {at for at, name in enumerate(names) if is_most and spell(name) in best}


@dataclass(frozen=True)
class Survey:
    sheet: Sheet
    layout: Layout
    hints: Hints
    choices: Reading

    @cached_property
    def glance(self) -> list[Row]:
        """The first rows, and some more from all over the sheet."""
        body = self.sheet.body
        count = min(max(_GLANCED_CELLS // len(self.sheet.header), 10), 100)
        step = len(body) // count + 1
        return list(map(self.sheet.row, [*body[:count], *body[count:][::-step][::-1]]))

    def column(self, at: int) -> Strip:
        return self.sheet.names[at], [row[at].strip() for row in self.glance]

    @cached_property
    def listed(self) -> set[int]:
        return self.listed_samples or listed_by(self.hints.features, self.sheet.names)

    @cached_property
    def listed_samples(self) -> set[int]:
        return listed_by(self.hints.samples, self.sheet.names)

    @cached_property
    def texts(self) -> set[int]:
        first, last = self.glance[len(self.glance) // 2], self.glance[-1]
        places = range(len(self.sheet.header))
        doubtful = (at for at in places if not (is_number(first[at]) and is_number(last[at])))
        return {at for at in doubtful if holds_text(self.column(at)[1])}

    def columns(self) -> dict[int, str]:
        """The measures' places and ids."""
        if block := self._block():
            return block
        names = self.sheet.names
        first, last = map(self._place, (self.choices.first_measure, self.choices.last_measure))
        start = max(Words(self.layout.after).find(names), default=0) if self.layout.after else 0
        start += not self._starts_with_a_measure()
        span = range(start if first is None else first, len(names) if last is None else last + 1)
        numeric = [at for at in span if at not in self.texts or (at and at in self.listed)]
        numeric = [at for at in numeric if names[at] or not all(map(is_gap, self.column(at)[1]))]
        places = [at for at in numeric if at in self.listed or not _names_a_fact(names[at])]
        if first is not None:
            end = last or max([first, *places])
            places = [at for at in numeric if at <= end]
        elif places:
            places = self._main_run(places, has_end=last is not None)
        if not places:
            raise self._no_measures(span)
        return {at: names[at] for at in places}

    def rows(self, columns: Sequence[int]) -> range:
        """Rows of facts lie at the top and at the bottom."""
        sheet, count = self.sheet, len(self.sheet.body)

        def strip(at: int) -> Strip:
            row = sheet.row(sheet.body[at])
            labels = (cell.strip() for cell in row[: columns[0]] if cell.strip())
            return next(labels, ""), [row[at].strip() for at in columns]

        def is_fact(at: int) -> bool:
            name, cells = strip(at)
            if self._is_described(name):
                return False
            return holds_text(cells) or (name in FACT and (is_table or name in SUMMARY))

        is_table = self.layout is TABLE
        first, last = map(self._row, (self.choices.first_measure, self.choices.last_measure))
        start = _first(range(count), lambda at: not is_fact(at)) if first is None else first
        end = _first(range(count)[::-1], lambda at: not is_fact(at)) if last is None else last
        rows = range(start, end + 1)
        if is_table and first is None and len(rows) > 2 and self.hints.features is None:
            strips = [strip(at) for at in rows[:: len(rows) // 10 + 1]]
            has_class = start or sheet.above or self.hints.samples
            if not has_class and _is_class(strips):
                return rows[1:]
            if start and (_is_odd(strips) or _runs_on(strip(start - 1), start, strips)):
                raise _unclear("first_measure", [strip(at)[0] for at in rows[:TOP_LINES]])
        return rows

    def _block(self) -> dict[int, str]:
        """Metadata that lists the columns by their whole names has chosen already."""
        blocks: dict[str, dict[int, str]] = {}
        for at, name in enumerate(self.sheet.names if self.layout.blocks else ()):
            if found := re.fullmatch(self.layout.blocks, name, re.IGNORECASE):
                blocks.setdefault(found["block"], {})[at] = found["id"]
        if wanted := self.choices.block:
            return blocks[chosen(list(blocks), wanted, "block")]
        if whole := {
            at: self.sheet.names[at] for b in blocks.values() for at in self.listed & {*b}
        }:
            return {
                at: self.sheet.names[at] for b in blocks.values() if whole.keys() & b for at in b
            }
        rows = map(self.sheet.row, self.sheet.body if len(blocks) > 1 else ())
        if any(len({tuple(row[at] for at in own) for own in blocks.values()}) > 1 for row in rows):
            raise InputError(
                "The file has several blocks of intensities.",
                f"Choose one with {named('block')}: {listing(blocks)}.",
            )
        return next(iter(blocks.values()), {})

    def _starts_with_a_measure(self) -> bool:
        """The first column holds the ids, unless another one plainly does."""
        name = self.sheet.names[0]
        if self.layout.after or 0 in self.texts or name in NUMBERING or name in ID:
            return False
        has_ids = any(self.sheet.names[at] in ID for at in self.texts)
        return (
            self.sheet.names_first_column
            and has_ids
            and 1 not in self.texts | {*ID.find(self.sheet.names[:2])}
        ) or (has_ids and 0 in self.listed)

    def _main_run(self, places: list[int], *, has_end: bool) -> list[int]:
        """Columns of text part the numbers into runs. The measures are the longest."""
        names = self.sheet.names
        walls = [at for at in self.texts - self.listed if names[at] not in REMARK]
        walls = [at for at in walls if names[at] not in ID or at < places[0] + 2]
        runs = [list(run) for _, run in groupby(places, lambda at: sum(w < at for w in walls))]
        if self.listed.intersection(places):
            run = [at for run in runs if self.listed.intersection(run) for at in run]
            if walls != [0] and not self.listed_samples:  # Only features may be left unlisted.
                run = [at for at in run if min(self.listed) <= at <= max(self.listed)]
            return self._without_sparse_text(run)
        run = self._without_sparse_text(max(reversed(runs), key=len))
        if self.layout is not TABLE or len(run) < 3:
            return run
        if run[0] > 1:  # Annotations that nobody filled in.
            run = run[_first(range(len(run)), lambda at: any(self.column(run[at])[1])) :]
        strips = [self.column(at) for at in run[:: len(run) // 20 + 1]]
        facts = [at for at in range(1, run[0]) if names[at] not in REMARK and names[at] not in ID]
        if not facts and self.hints.samples:
            return run
        if not facts and _is_class(strips):
            return run[1:]
        runs_on = facts and _runs_on(self.column(facts[-1]), len(facts), strips)
        if 3 * len(run) <= 2 * len(places) or _is_odd(strips) or runs_on:
            raise _unclear("first_measure", [names[at] for at in places])
        if not has_end and _is_odd([self.column(run[-1]), *strips[:-1]]):
            raise _unclear("last_measure", [names[at] for at in run[::-1]])
        return run

    def _without_sparse_text(self, run: list[int]) -> list[int]:
        """A column of remarks may be empty in every row of the glance."""
        for at in {run[0], run[-1]} - self.listed:
            if all(map(is_gap, self.column(at)[1])):
                cells = [self.sheet.row(line)[at].strip() for line in self.sheet.body]
                run = [own for own in run if own != at or not holds_text(cells)]
        return run

    def _place(self, name: str) -> int | None:
        names = self.sheet.names
        if not name or (name not in names and self._row(name) is not None):
            return None
        return names.index(
            chosen(
                names,
                name,
                "first_measure" if name == self.choices.first_measure else "last_measure",
            )
        )

    def _row(self, name: str) -> int | None:
        if not name or name in self.sheet.names or name not in self.sheet.row_ids:
            return None
        cells = (self.sheet.cells(line)[0].strip() for line in self.sheet.body)
        return next((at for at, cell in enumerate(cells) if cell == name), None)

    def _is_described(self, name: str) -> bool:
        tables = filter(None, (self.hints.samples, self.hints.features))
        return any(name in table.row_ids for table in tables)

    def _no_measures(self, span: range) -> InputError:
        sheet = self.sheet
        if len(sheet.header) == 1:
            return InputError(
                "dataMatrix has only one column.",
                "Separate its cells with tabs, commas or semicolons.",
            )
        cause = "dataMatrix has no column of measures"
        if texts := [at for at in span if at in self.texts]:
            cells = self.column(texts[-1])[1]
            cause += f": {quote(sheet.names[texts[-1]])} holds {quote(max(cells, key=lambda c: holds_text([c])))}"
        return InputError(
            f"{cause}.", f"Write numbers without units, or set {named('first_measure')}."
        )


def chosen(offered: Sequence[str], wanted: str, option: str) -> str:
    for spell in (str, str.casefold):
        if fits := [name for name in offered if spell(name) == spell(wanted)]:
            return fits[0]
    raise InputError(
        f"The file has no {quote(wanted)}, which {named(option)} names.",
        f"Choose one of: {listing(offered, most=30)}." if any(offered) else "Leave it empty.",
    )


def _names_a_fact(name: str) -> bool:
    """`arrange` marks a derived column as 'Average: name'."""
    return name in FACT or (
        ": " in name and name.partition(": ")[0] in Words("npeaks|average|stdev")
    )


def _first(places: Iterable[int], fits: Callable[[int], bool]) -> int:
    """The first that fits among those near the edge, or else the first."""
    near = [at for at, _ in zip(places, range(TOP_LINES), strict=False)]
    return next(filter(fits, near), near[0])


def _is_whole(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"-?\d+([.,]0+)?", cell) or is_gap(cell) for cell in cells)


def _is_class(strips: Sequence[Strip]) -> bool:
    """MetaboAnalyst's classes may be numbers: a few that repeat, where the measures do not."""

    def has_codes(cells: Sequence[str]) -> bool:
        counts = Counter(cells)
        return len(counts) > 1 and min(counts.values()) > 1 and _is_whole(cells)

    first, *others = (cells for _, cells in strips)
    vary = [2 * len(set(cells)) > len(cells) for cells in others]
    return has_codes(first) and not any(map(is_gap, first)) and mean(vary) > 0.5


def _is_odd(strips: Sequence[Strip]) -> bool:
    """Whether the first is unlike the others: whole numbers alone, or a name without a number."""
    (name, cells), *others = strips
    counts = len(set(cells)) > 1 and _is_whole(cells)
    if counts and mean(_is_whole(own) for _, own in others) < 0.2:
        return True
    return _are_numbered(others) and not re.search(r"\d", name) and kind_of(name) == SAMPLE


def _runs_on(last_fact: Strip, facts: int, strips: Sequence[Strip]) -> bool:
    """Numeric facts may go on under names that say nothing, unless the measures are numbered."""
    name, cells = last_fact
    is_clinical = name in Words("age.*|bmi|(body)?weight.*|height.*|sex|gender|group|smok.*")
    return facts > 1 and is_clinical and not holds_text(cells) and not _are_numbered(strips)


def _are_numbered(strips: Sequence[Strip]) -> bool:
    return len(strips) > 2 and mean(bool(re.search(r"\d", name)) for name, _ in strips) >= 0.9


def _unclear(option: str, names: Sequence[str]) -> InputError:
    edge = "begin" if option == "first_measure" else "end"
    return InputError(
        f"The file does not show where its measures {edge}.",
        f"Set {named(option)} to one of: {listing(names, most=40)}.",
    )
