"""The ways in which sampleMetadata and the ids sort samples into what may be subjects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.arrays import Ints
from biosift.design.columns import names_subjects, subject_codes
from biosift.study import MISSING

_ID_PART = re.compile(r"\d+|[^\W\d_]+")
_MOST_ID_PARTS = 10
_MOST_REPLICATES = 10  # Larger groups are batches or subtypes.


@dataclass(frozen=True)
class Grouping:
    """Each sample's name and class. The names come from `column`, or without one from the ids."""

    column: str
    names: Sequence[str]
    labels: Ints

    @cached_property
    def codes(self) -> Ints:
        return subject_codes(self.names)

    @cached_property
    def groups(self) -> Ints:
        """One for each name within each class, numbered in order of appearance."""
        keys = self.codes * (self.labels.max() + 1) + self.labels
        _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(first))[groups]

    @cached_property
    def group_labels(self) -> Ints:
        return self.labels[np.unique(self.groups, return_index=True)[1]]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.groups)

    @property
    def groups_per_class(self) -> Ints:
        return np.bincount(self.group_labels)

    @property
    def name_count(self) -> int:
        return len(np.unique(self.codes))

    @property
    def is_nested(self) -> bool:
        return self.name_count == len(self.sizes)

    @property
    def is_named(self) -> bool:
        return names_subjects(self.column)

    @property
    def is_plausible(self) -> bool:
        if self.sizes.max() < 2 or self.groups_per_class.min() < 2:
            return False
        is_filled = 10 * sum(name in MISSING for name in self.names) <= len(self.names)
        is_small = np.quantile(self.sizes[self.groups], 0.9) <= _MOST_REPLICATES
        return self.is_named or bool(is_filled and is_small)


def plausible_groupings(
    columns: Iterable[tuple[str, list[str]]], ids: Sequence[str], labels: Ints
) -> list[Grouping]:
    """Of several that give the same groups, the most telling one stands for all."""
    sources = [*columns, *(("", names) for names in _id_parts(ids))]
    repeating = (Grouping(*source, labels) for source in sources if len(set(source[1])) < len(ids))
    plausible = [grouping for grouping in repeating if grouping.is_plausible]
    distinct: dict[bytes, Grouping] = {}
    for grouping in sorted(plausible, key=lambda g: (not g.is_named, not g.column, g.name_count)):
        distinct.setdefault(grouping.groups.tobytes(), grouping)
    return list(distinct.values())


def _id_parts(ids: Sequence[str]) -> Iterator[list[str]]:
    """What P01_1 and P01_2, P01 and P01b, or run7_P01 and run9_P01 have in common."""
    parts = [_ID_PART.findall(name) for name in ids]
    for count in range(1, min(max(map(len, parts)), _MOST_ID_PARTS) + 1):
        for kept in (slice(count), slice(-count), slice(count - 1, count)):
            yield [" ".join(own[kept]) for own in parts]
