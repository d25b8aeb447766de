"""The ways in which sampleMetadata and the ids sort samples into what may be subjects."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.text import MISSING
from biosift.study.columns import names_subjects, subject_codes

FEW_GROUPS = 5  # In a class.
_ID_PART = re.compile(r"\d+|[^\W\d_]+")
_MOST_ID_PARTS = 10
_FACTOR_COLUMN = re.compile(
    r"time|day|week|month|hour|dose|conc|batch|plate|tissue|treat|genotype|condition|^(age|sex)$",
    re.IGNORECASE,
)
_FACTOR_IN_ID = re.compile(
    r"(t|tp|time|d|day|w|wk|week|dose|batch|plate) \d+|\d+ (h|hr|min|d|wk|dpi|mg|um|mm)",
    re.IGNORECASE,
)
_MOST_REPLICATES = 10  # Larger groups are batches or subtypes.


@dataclass(frozen=True)
class Grouping:
    """Each sample's name and class. The names come from `column`, or without one from the ids.

    is_factor: a covariate, or something named like a time or a dose, gives the same groups.
    """

    column: str
    names: Sequence[str]
    labels: Ints
    is_factor: bool = False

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
        return int(self.codes.max()) + 1

    @property
    def is_nested(self) -> bool:
        return self.name_count == len(self.sizes)

    @property
    def has_levels(self) -> bool:
        """Few, or shared by the classes. A weight for each mouse just names the mice."""
        return self.groups_per_class.min() < FEW_GROUPS or self.name_count <= 0.6 * len(self.sizes)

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
    columns: Iterable[tuple[str, list[str]]],
    covariates: Container[str],
    ids: Sequence[str],
    labels: Ints,
) -> list[Grouping]:
    """Of several that give the same groups, the one whose names span the classes stands for all."""
    offered = [
        Grouping(column, names, labels, column in covariates or bool(_FACTOR_COLUMN.search(column)))
        for column, names in columns
        if len(set(names)) < len(ids)
    ]
    for names in _id_parts(ids):
        offered.append(Grouping("", names, labels, all(map(_FACTOR_IN_ID.fullmatch, names))))
    alike = defaultdict(list)
    for grouping in offered:
        if grouping.is_plausible:
            alike[grouping.groups.tobytes()].append(grouping)
    return [
        replace(
            min(same, key=lambda g: (not g.is_named, g.name_count, not g.column)),
            is_factor=any(grouping.is_factor and grouping.has_levels for grouping in same),
        )
        for same in alike.values()
    ]


def _id_parts(ids: Sequence[str]) -> Iterator[list[str]]:
    """What P01_1 and P01_2, P01 and P01b, or run7_P01 and run9_P01 have in common."""
    parts = [tuple(_ID_PART.findall(name)) for name in ids]
    count = min(max(map(len, parts)), _MOST_ID_PARTS)
    ends = list(combinations(range(count + 1), 2))
    if len(set(map(len, parts))) > 1:  # As in ko_1_a and wild_type_1_a: also count from the back.
        ends += [(start, -cut) for start in range(count) for cut in range(1, count - start)]
        ends += [(-start, -cut) for cut, start in combinations(range(count + 1), 2)]
    for start, stop in ends:
        spans = [own[start : stop or None] for own in parts]
        if 2 <= len(set(spans)) < len(ids):
            yield list(map(" ".join, spans))
