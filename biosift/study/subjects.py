"""Which samples come from one subject, and which others must share a fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.cautions import DOUBT, NOTE, Caution
from biosift.core.errors import InputError, counted, quote
from biosift.core.naming import named
from biosift.core.settings import NO_SUBJECTS
from biosift.outcomes.base import LEAST_GROUPS
from biosift.study.columns import (
    complete_column,
    is_technical,
    names_subjects,
    other_columns,
    subject_codes,
)
from biosift.study.replicates import Likeness, cells_of, fewest_groups, merged
from biosift.study.tables import Study

_SAME_SAMPLE = 0.5  # Linked samples so correlated are one subject's; others are only related.
_LEAST_NAMED = 3  # In each class. A column 'animal' with fewer values holds species.


@dataclass(frozen=True)
class Subjects:
    """codes: each sample's subject. groups: subjects that validation keeps together, as in a cage.

    column, names: where in sampleMetadata the subjects are, and each sample's text there; or empty.
    assumptions: for the user, whatever was recognised and not declared.
    """

    codes: Ints
    groups: Ints
    column: str = ""
    names: Sequence[str] = ()
    assumptions: Sequence[Caution] = ()

    @property
    def count(self) -> int:
        return len(np.unique(self.codes))

    @property
    def repeat(self) -> bool:
        return self.count < len(self.codes)


def declares_none(study: Study, column: str) -> bool:
    return column.casefold() == NO_SUBJECTS and study.samples.locate(column) is None


def find_subjects(
    study: Study, declared: str, members: Ints, strata: Ints, sources: Sequence[str]
) -> Subjects:
    """A column gives the subjects, and the intensities and other columns may join them further."""
    everyone, ids = np.arange(len(members)), [study.sample_ids[member] for member in members]
    if declares_none(study, declared):
        return Subjects(everyone, everyone)
    columns = {name: study.sample_column(at, members) for at, name in other_columns(study, sources)}
    column, said = declared_column(study, declared, members, sources), list[Caution]()
    if not column and (column := _named_like_subjects(columns, strata)):
        short = f"The column {quote(column)} was taken for the subjects."
        said.append(NOTE.caution("subject_column", short, _way_out(), "subject"))
    names = study.sample_column(study.samples.require(column, "subject"), members) if column else []
    codes = subject_codes(names) if names else everyone
    likeness = Likeness(study.values, members, strata)
    first, second = np.hstack([likeness.links(), likeness.neighbours()])
    is_same = np.vecdot(likeness.rows[first], likeness.rows[second]) >= _SAME_SAMPLE
    if (subjects := merged(codes, first[is_same], second[is_same])).max() < codes.max():
        short = f"{len(ids):,} samples count as {counted(subjects.max() + 1, 'subject')}."
        more = f"Some, such as {_example(codes, subjects, ids)}, are as alike as replicates."
        said.append(DOUBT.caution("replicates", short, f"{more} {_way_out()}", "subject"))
    ties = {
        f"share a value of {quote(name)}": (everyone, np.unique(own, return_index=True)[1][own])
        for name, cells in columns.items()
        if not is_technical(name) and (own := _groups(cells, strata, likeness)) is not None
    }
    groups = subjects
    for tie, pairs in (ties | {"resemble each other": (first, second)}).items():
        wider = merged(groups, *pairs)
        # Columns that cross each other would leave one group, and nothing to validate on.
        if wider.max() < groups.max() and fewest_groups(wider, strata) > 1:
            short = f"Samples that {tie} stay in one fold."
            more = f"Such are {_example(groups, wider, ids)}."
            said.append(NOTE.caution("related_samples", short, more, "subject"))
            groups = wider
    return Subjects(subjects, groups, column, names, said)


def declared_column(study: Study, declared: str, members: Ints, sources: Sequence[str]) -> str:
    if not declared:
        return ""
    position = study.samples.require(declared, "subject")
    if (column := study.samples.columns[position - 1]) in sources:
        remedy = f"Give {named('subject')} the subjects' column."
        raise InputError(f"{quote(declared)} is the response.", remedy)
    complete_column(study, position, members, "subject")
    return column


def _named_like_subjects(columns: Mapping[str, Sequence[str]], strata: Ints) -> str:
    """The coarsest one in which some sample repeats."""
    codes = {name: subject_codes(own) for name, own in columns.items() if names_subjects(name)}
    counts = {
        n: own.max() + 1 for n, own in codes.items() if fewest_groups(own, strata) >= _LEAST_NAMED
    }
    return min((n for n in counts if counts[n] < len(strata)), key=counts.__getitem__, default="")


def _groups(names: Sequence[str], strata: Ints, likeness: Likeness) -> Ints | None:
    """A column's groups within the classes, if they may be dependent.

    Enough groups that each lie in one class, as cages do, need no further sign.
    """
    cells = cells_of(names, strata)
    if 4 * (cells.max() + 1) > 3 * len(cells) or (fewest := fewest_groups(cells, strata)) < 2:
        return None  # Values that repeat by chance, or that restate the class.
    is_nested = cells.max() == subject_codes(names).max() < len(cells) / 2
    return (
        cells if (is_nested and fewest >= LEAST_GROUPS) or likeness.holds_together(cells) else None
    )


def _example(before: Ints, after: Ints, ids: Sequence[str]) -> str:
    firsts = np.unique(after, return_index=True)[1][after]
    joined_sample = int(np.argmax(before != before[firsts]))
    return f"{quote(ids[firsts[joined_sample]])} and {quote(ids[joined_sample])}"


def _way_out() -> str:
    return (
        f"If that is wrong, give the right column as {named('subject')}; '{NO_SUBJECTS}', or the "
        "first entry of a list of columns, says that all samples are independent."
    )
