"""The numbers that a selector may see."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, take_rows
from biosift.outcomes.base import Outcome
from biosift.outcomes.classes import Classes


@dataclass(frozen=True)
class Cohort:
    """Labelled samples and features, both sorted by id.

    values: (features, samples). NaN before preparation, complete after it.
    subjects: (samples,) codes; samples that share one are never split.
    covariates: (columns, samples), categories as 0/1 columns.
    annotations: (features,) by name: numbers, or codes with -1 for no value.
    measured: (features, samples), False where a value was imputed; None when none was.
    log_base: of the logarithm that preparation took; 0 for none.
    groups: (samples,) codes of related subjects, as in a cage; None when each is on its own.
    """

    values: Floats
    outcome: Outcome
    subjects: Ints
    covariates: Floats
    annotations: Mapping[str, Floats | Ints] = field(default_factory=dict)
    measured: Bools | None = None
    log_base: int = 0
    groups: Ints | None = None

    @classmethod
    def independent(cls, values: Floats, outcome: Outcome | Ints | Bools) -> "Cohort":
        """One sample per subject and no covariates. Labels are of two classes."""
        if not isinstance(outcome, Outcome):
            outcome = Classes("class", outcome.astype(np.int64))
        size, values = len(outcome.codes), np.ascontiguousarray(values, dtype=float)
        return cls(values, outcome, np.arange(size), np.empty((0, size)))

    @cached_property
    def case(self) -> Bools:
        """For the methods that take two classes only."""
        return self.outcome.codes == 1

    @property
    def size(self) -> int:
        return len(self.subjects)

    @property
    def grouped(self) -> "Cohort":
        """With the groups in place of the subjects, for whatever must keep them together."""
        return self if self.groups is None else replace(self, subjects=self.groups, groups=None)

    @cached_property
    def fewest_subjects(self) -> int:
        """In any stratum."""
        return int(self.outcome.subjects_per_stratum(self.subjects).min())

    @property
    def measured_values(self) -> Floats:
        """The values with NaN back where they were imputed."""
        return (
            self.values if self.measured is None else np.where(self.measured, self.values, np.nan)
        )

    def samples(self, keep: Bools) -> "Cohort":
        return replace(
            self,
            values=self.values.compress(keep, axis=1),
            outcome=self.outcome.take(keep),
            subjects=self.subjects[keep],
            covariates=self.covariates[:, keep],
            measured=None if self.measured is None else self.measured[:, keep],
            groups=None if self.groups is None else self.groups[keep],
        )

    def features(self, rows: Ints) -> "Cohort":
        return replace(
            self,
            values=take_rows(self.values, rows),
            annotations={name: codes[rows] for name, codes in self.annotations.items()},
            measured=None if self.measured is None else self.measured[rows],
        )

    def permutations(self, rng: np.random.Generator, count: int) -> Ints:
        """(count, samples): the samples whose outcome each takes, as the subjects allow."""
        return self.outcome.donors(self.subjects, rng, count)

    def shuffled(self, rng: np.random.Generator) -> "Cohort":
        return replace(self, outcome=self.outcome.take(self.grouped.permutations(rng, 1)[0]))
