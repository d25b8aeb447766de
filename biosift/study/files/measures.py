"""Which columns and rows of a sheet hold measures. The others hold facts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.study.files import edges
from biosift.study.files.cells import holds_text, is_gap, is_number
from biosift.study.files.choices import Reading, chosen
from biosift.study.files.layouts import TABLE, Layout
from biosift.study.files.matching import loosely
from biosift.study.files.sheet import Row, Sheet
from biosift.study.files.text import TOP_LINES
from biosift.study.files.words import (
    ASIDE,
    FACT,
    ID,
    NUMBERING,
    REMARK,
    SUMMARY,
    Words,
    names_a_fact,
    names_rows,
)

_GLANCED_CELLS, _COMPARED = 100_000, 20


def listed_by(
    table: Sheet | None, names: Sequence[str], spell: Callable[[str], str] = str.strip
) -> set[int]:
    """The places of the names that are in the table's best column, if most names or rows fit."""
    if table is None:
        return set()
    keys = list(map(spell, names))
    wanted = set(keys) - {spell("")}
    columns = zip(*table.rows, strict=True)
    best = max((wanted.intersection(map(spell, cells)) for cells in columns), key=len, default=())
    is_most = 2 * len(best) >= min(len(wanted), len(table.body))
    return {at for at, key in enumerate(keys) if is_most and key in best}


def label(row: Row, measures: Sequence[int]) -> str:
    """What a row is called: its first word outside the measures, or else its first cell there."""
    cells = [cell.strip() for cell in (*row[: measures[0]], *row[measures[-1] + 1 :])]
    words = [cell for cell in cells if not is_number(cell) and not is_gap(cell)]
    return next(filter(None, words + cells), "")


def without_measures(layout: Layout) -> InputError:
    return InputError(
        f"dataMatrix is {layout.name} with no measures in their usual place.",
        f"Give the file with the intensities, and this one as {named('variable_metadata')}. "
        f"If its columns were moved, set {named('first_measure')}.",
    )


@dataclass(frozen=True)
class Survey:
    """`samples` and `features` are the metadata that came with the sheet."""

    sheet: Sheet
    layout: Layout
    choices: Reading
    samples: Sheet | None = None
    features: Sheet | None = None

    @cached_property
    def glance(self) -> list[Row]:
        """The first rows, and some more from all over the sheet."""
        body = self.sheet.body
        count = min(max(_GLANCED_CELLS // len(self.sheet.header), 5), 100)
        step = len(body) // count + 1
        return list(map(self.sheet.row, [*body[:count], *body[count:][::-step][::-1]]))

    @cached_property
    def texts(self) -> set[int]:
        """The columns of text."""
        middle, last = self.glance[len(self.glance) // 2], self.glance[-1]
        places = range(len(self.sheet.header))
        doubtful = (at for at in places if not all(map(is_number, (middle[at], last[at]))))
        return {at for at in doubtful if holds_text(row[at].strip() for row in self.glance)}

    def columns(self) -> tuple[dict[int, str], list[str]]:
        """The measures' places and ids; and the columns of an export that no metadata lists.

        Those may be samples or annotations. Without a class, no analysis would use them.
        """
        if ids := self._block():
            return ids, []
        ids = {at: self.sheet.names[at] for at in self._numbers()}
        places, facts = list(ids), self._annotations(min(ids))
        listed = {places[at] for at in listed_by(self.samples, [*ids.values()], loosely)}
        are_samples = not facts if self.layout is TABLE else self.sheet.above
        # A MAF may have a second, empty set of columns, under the names of its assays.
        others = [at for at in ids if listed and at not in listed and not self._seems_empty(at)]
        if are_samples or len(listed) <= len(others):
            return ids, []
        return {at: ids[at] for at in sorted(listed)}, [ids[at] for at in ids if at not in listed]

    def filled_columns(self) -> list[str]:
        """The names of the measures that have values, before any metadata is known."""
        return [self.sheet.names[at] for at in self._numbers() if not self._seems_empty(at)]

    def rows(self, columns: Sequence[int]) -> range:
        """Rows of facts lie at the top and at the bottom."""
        sheet, is_table = self.sheet, self.layout is TABLE
        metadata = [own for own in (self.samples, self.features) if own]

        def strip(at: int) -> edges.Strip:
            row = sheet.row(sheet.body[at])
            return label(row, columns), [row[at].strip() for at in columns]

        def first_measure(places: range) -> int:
            for at in places[:TOP_LINES]:
                name, cells = strip(at)
                is_fact = holds_text(cells) or name in (FACT if is_table else SUMMARY)
                is_fact = is_fact or (is_gap(name) and not any(map(is_number, cells)))
                if not is_fact or any(name in own.row_ids for own in metadata):
                    return at
            return places[0]

        first, last = map(self._row, (self.choices.first_measure, self.choices.last_measure))
        every = range(len(sheet.body))
        start = first_measure(every) if first is None else first
        rows = every[start : 1 + (first_measure(every[::-1]) if last is None else last)]
        if not rows:
            raise self._no_measures(every[:0])
        if is_table and first is None and len(rows) > 2 and not self.features:
            strips = list(map(strip, rows[:: len(rows) // _COMPARED + 1]))
            if not (start or sheet.above or self.samples or self._annotations(columns[0])):
                return rows[edges.is_class(strips) :]
            is_of_samples = start and strip(start - 1)[0] not in SUMMARY
            if is_of_samples and (
                edges.is_odd(strips) or edges.may_run_on(strip(start - 1), strips)
            ):
                raise edges.unclear("first_measure", [strip(at)[0] for at in rows[:TOP_LINES]])
        return rows

    def _block(self) -> dict[int, str]:
        names, blocks = self.sheet.names, dict[str, dict[int, str]]()
        for at, name in enumerate(names):
            if found := self.layout.block_of(name):
                blocks.setdefault(found["block"], {})[at] = found["id"]
        # Metadata that lists the columns by their whole names has chosen already.
        if whole := [at for own in blocks.values() if self._listed & {*own} for at in own]:
            return {at: names[at] for at in sorted(whole)}
        if self.choices.block:
            return blocks[chosen(list(blocks), self.choices.block, "block")]
        rows = map(self.sheet.row, self.sheet.body if len(blocks) > 1 else ())
        if any(len({tuple(row[at] for at in own) for own in blocks.values()}) > 1 for row in rows):
            raise InputError(
                "The file has several blocks of intensities.",
                f"Choose one with {named('block')}: {listing(blocks)}.",
            )
        return next(iter(blocks.values()), {})

    def _numbers(self) -> list[int]:
        names, listed = self.sheet.names, self._listed
        first, last = map(self._place, ("first_measure", "last_measure"))
        anchors = Words(self.layout.after).find(names) if self.layout.after else []
        # Rows above the header have their names in the last column before the measures.
        for row in self.sheet.above:
            anchors += [at for at in FACT.find(row)[:1] if not "".join(row[:at]).strip()]
        start = max(anchors) + 1 if anchors else int(not self._starts_with_a_measure())
        span = range(start if first is None else first, len(names) if last is None else last + 1)
        numeric = [at for at in span if at in listed or at not in self.texts]
        numeric = [at for at in numeric if names[at] or not self._seems_empty(at)]
        numeric = [at for at in numeric if names[at] != (self.choices.id_column or None)]
        places = [at for at in numeric if at in listed or not names_a_fact(names[at])]
        if first is not None:
            places = [at for at in numeric if at <= (last or max([first, *places[-1:]]))]
        elif places:
            places = self._main_run(places, has_end=last is not None)
        if not places:
            raise self._no_measures(span)
        return places

    def _main_run(self, places: list[int], *, has_end: bool) -> list[int]:
        """Columns of text part the numbers into runs. The measures are the longest."""
        names, listed = self.sheet.names, self._listed
        walls = [at for at in self.texts - listed if at and names[at] not in REMARK]
        runs = [list(run) for _, run in groupby(places, lambda at: sum(w < at for w in walls))]
        if listed.intersection(places):
            run = [at for run in runs if listed.intersection(run) for at in run]
            if walls and not self._listed_samples:  # What lies before the features is of samples.
                run = [at for at in run if min(listed) <= at <= max(listed)]
            return self._without_sparse_text(run)
        run = self._without_sparse_text(max(reversed(runs), key=len))
        is_split = 3 * len(run) <= 2 * len(places)
        if self.layout is not TABLE:  # Each measure may have its status beside it.
            return places if is_split else run
        if len(run) < 3 and not is_split:
            return run
        while run[0] > 1 and run[3:] and not any(self._column(run[0])[1]):
            run = run[1:]  # An annotation that nobody filled in.
        if is_split:
            raise edges.unclear("first_measure", [names[at] for at in places])
        strips = list(map(self._column, run[:: len(run) // _COMPARED + 1]))
        facts = self._annotations(run[0])
        if not facts and self.samples:
            return run
        if not facts and edges.is_class(strips):
            return run[1:]
        runs_on = facts and edges.may_run_on(self._column(facts[-1]), strips)
        inside = (names[at] for at in set(range(run[0], run[-1])).difference(run, self.texts))
        runs_on = runs_on or any(name in FACT and name not in ASIDE for name in inside)
        if runs_on or edges.is_odd(strips):
            raise edges.unclear("first_measure", [names[at] for at in places])
        if not has_end and edges.is_odd([self._column(run[-1]), *strips[-2::-1]]):
            raise edges.unclear("last_measure", [names[at] for at in run[::-1]])
        return run

    def _annotations(self, end: int) -> list[int]:
        """The columns before `end` that are neither ids nor remarks."""
        names = self.sheet.names
        return [at for at in range(1, end) if names[at] not in REMARK and names[at] not in ID]

    def _starts_with_a_measure(self) -> bool:
        """The first column holds the ids, unless they plainly follow the measures."""
        names = self.sheet.names
        has_ids = 0 in self.texts or names[0] in NUMBERING or names_rows(names[0])
        if has_ids or not self.sheet.names_first_column:
            return False
        is_like_a_sample = edges.has_digit(names[0]) and not edges.is_whole(self._column(0)[1])
        has_others = (0 in self._listed or names_rows(names[at]) for at in self.texts)
        return is_like_a_sample or any(has_others)

    def _without_sparse_text(self, run: list[int]) -> list[int]:
        """A column of remarks may be empty in every row of the glance."""
        for at in filter(self._seems_empty, {run[0], run[-1]} - self._listed):
            if holds_text(self.sheet.row(line)[at].strip() for line in self.sheet.body):
                run = [own for own in run if own != at]
        return run

    @cached_property
    def _listed(self) -> set[int]:
        listed = self._listed_samples or listed_by(self.features, self.sheet.names)
        return listed - ({0} & self.texts)

    @cached_property
    def _listed_samples(self) -> set[int]:
        return listed_by(self.samples, self.sheet.names, loosely)

    def _column(self, at: int) -> edges.Strip:
        return self.sheet.names[at], [row[at].strip() for row in self.glance]

    def _seems_empty(self, at: int) -> bool:
        return all(map(is_gap, self._column(at)[1]))

    def _place(self, option: str) -> int | None:
        names, wanted = self.sheet.names, getattr(self.choices, option)
        if not wanted or self._row(wanted) is not None:
            return None
        return names.index(chosen(names, wanted, option))

    def _row(self, name: str) -> int | None:
        if not name or name in self.sheet.names or name not in self.sheet.row_ids:
            return None
        cells = (self.sheet.cells(line)[0].strip() for line in self.sheet.body)
        return next((at for at, cell in enumerate(cells) if cell == name), None)

    def _no_measures(self, span: range) -> InputError:
        if len(self.sheet.header) == 1:
            return InputError(
                "dataMatrix has only one column.",
                "Separate its cells with tabs, commas or semicolons.",
            )
        if self.layout is not TABLE:
            return without_measures(self.layout)
        cause = "dataMatrix has no measures"
        for name, cells in map(self._column, sorted(self.texts.intersection(span))[-1:]):
            text = next(cell for cell in cells if holds_text([cell]))
            cause += f": its column {quote(name)} holds text, such as {quote(text)}"
        remedy = f"Write numbers without units, or set {named('first_measure')}."
        return InputError(f"{cause}.", remedy)
