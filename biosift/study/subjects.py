"""Which samples come from one subject: as the user says, or else as the data show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.cautions import DOUBT, Caution
from biosift.core.errors import InputError, counted, quote
from biosift.core.naming import named
from biosift.core.settings import NO_SUBJECTS
from biosift.study.columns import complete_column, other_columns, subject_codes
from biosift.study.groupings import plausible_groupings
from biosift.study.replicates import Likeness, find_replicates
from biosift.study.tables import Study


@dataclass(frozen=True)
class Subjects:
    """codes: for each sample.

    column, names: where in sampleMetadata they are, and each sample's text there; or empty.
    assumption: for the user, if the subjects were not declared but recognised.
    is_doubtful: recognised from too little to change the selection. Only validation uses them.
    """

    codes: Ints
    column: str = ""
    names: Sequence[str] = ()
    assumption: str = ""
    is_doubtful: bool = False

    @property
    def count(self) -> int:
        return len(np.unique(self.codes))

    @property
    def repeat(self) -> bool:
        return self.count < len(self.codes)

    def cautions(self) -> Iterator[Caution]:
        if self.assumption:
            short = f"{len(self.codes):,} samples count as {counted(self.count, 'subject')}."
            only = (
                " Only the validation uses these subjects, and not the selection or its p-values."
            )
            text = self.assumption + only * self.is_doubtful
            yield Caution("replicates", DOUBT, short, text, "subject")


def declares_none(study: Study, column: str) -> bool:
    return column.casefold() == NO_SUBJECTS and study.samples.locate(column) is None


def declared_subjects(study: Study, column: str, members: Ints, response: int) -> Subjects:
    if declares_none(study, column):
        return Subjects(np.arange(len(members)))
    position = study.samples.require(column, "subject")
    if position == response:
        raise InputError(
            f"{quote(column)} is the response.", f"Give {named('subject')} the subjects' column."
        )
    names = complete_column(study, position, members, "subject")
    return Subjects(subject_codes(names), study.samples.columns[position - 1], names)


def recognised_subjects(
    study: Study, members: Ints, labels: Ints, response: str, covariates: Sequence[str] = ()
) -> Subjects:
    columns = [
        (name, study.sample_column(position, members))
        for position, name in other_columns(study, response)
    ]
    ids = [study.sample_ids[member] for member in members]
    offered = plausible_groupings(columns, covariates, ids, labels)
    found = find_replicates(study.values, members, offered)
    if found is None:
        return Subjects(np.arange(len(members)))
    grouping = found.grouping
    codes = grouping.codes if found.is_paired or grouping.is_nested else grouping.groups
    assumption = _assumption(found, codes, ids)
    if grouping.is_named:  # Any other column may mean something else in the next cohort.
        return Subjects(codes, grouping.column, grouping.names, assumption)
    return Subjects(codes, assumption=assumption, is_doubtful=not found.is_certain)


def _assumption(found: Likeness, codes: Ints, ids: Sequence[str]) -> str:
    grouping, count = found.grouping, len(np.unique(codes))
    source = f"a value of {quote(grouping.column)}" if grouping.column else "a part of their id"
    where = " within a class" if count > grouping.name_count else ""
    first, second, *_ = compress(ids, grouping.groups == np.argmax(grouping.sizes > 1))
    return (
        f"No subject column was given, but samples that share {source}{where}, such as "
        f"{quote(first)} and {quote(second)}, resemble each other as a subject's do. So "
        f"{len(ids):,} samples count as {counted(count, 'subject')}. If that is wrong, give the "
        f"right column as {named('subject')}, or '{NO_SUBJECTS}' if "
        "every sample is a subject of its own."
    )
