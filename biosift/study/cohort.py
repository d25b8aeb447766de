"""The numbers that a selector may see."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, take_rows


@dataclass(frozen=True)
class Cohort:
    """Labelled samples and features, both sorted by id.

    values: (features, samples). NaN before preparation, complete after it.
    labels: (samples,) 0 for control and 1 for case; 0, 1, 2... when screening many classes.
    subjects: (samples,) codes; samples that share one are never split.
    covariates: (columns, samples), categories as 0/1 columns.
    annotations: (features,) codes of variableMetadata columns by name; -1 is no value.
    measured: (features, samples), False where a value was imputed; None when none was.
    log_base: of the logarithm that preparation took; 0 for none.
    """

    values: Floats
    labels: Ints
    subjects: Ints
    covariates: Floats
    annotations: Mapping[str, Ints] = field(default_factory=dict)
    measured: Bools | None = None
    log_base: int = 0

    @classmethod
    def independent(cls, values: Floats, labels: Ints | Bools) -> "Cohort":
        """A cohort with one sample per subject and no covariates."""
        size = len(labels)
        values = np.ascontiguousarray(values, dtype=float)
        return cls(values, labels.astype(np.int64), np.arange(size), np.empty((0, size)))

    @cached_property
    def case(self) -> Bools:
        return self.labels.astype(bool)

    @cached_property
    def subjects_per_class(self) -> Ints:
        classes = range(int(self.labels.max()) + 1)
        return np.array([len(np.unique(self.subjects[self.labels == c])) for c in classes])

    @property
    def measured_values(self) -> Floats:
        """The values with NaN back where they were imputed."""
        return (
            self.values if self.measured is None else np.where(self.measured, self.values, np.nan)
        )

    @property
    def measured_shares(self) -> Floats:
        """(classes, features) the share of the values that were not imputed."""
        classes = np.unique(self.labels)
        if self.measured is None:
            return np.ones((len(classes), len(self.values)))
        return np.array([self.measured[:, self.labels == c].mean(axis=1) for c in classes])

    def samples(self, keep: Bools) -> "Cohort":
        return replace(
            self,
            values=self.values.compress(keep, axis=1),
            labels=self.labels[keep],
            subjects=self.subjects[keep],
            covariates=self.covariates[:, keep],
            measured=None if self.measured is None else self.measured[:, keep],
        )

    def features(self, rows: Ints) -> "Cohort":
        return replace(
            self,
            values=take_rows(self.values, rows),
            annotations={name: codes[rows] for name, codes in self.annotations.items()},
            measured=None if self.measured is None else self.measured[rows],
        )
