"""What an outcome owes. Everything that depends on its kind is asked of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.charts import Chart, Series
from biosift.core.estimates import Estimate, Metric
from biosift.models.losses import Loss
from biosift.outcomes.saved import SavedOutcome

LEAST_SUBJECTS = 5  # In each stratum, for a model.
LEAST_GROUPS = 4  # With fewer, no permutation of whole groups reaches 5%.
TWO_CLASSES, MORE_CLASSES = "two classes", "more classes"
SCREENED = {MORE_CLASSES}  # The kinds without a model.
UNLABELLED = -1

Kinds = frozenset[str]


@dataclass(frozen=True)
class Scores:
    """One model's scores of samples that it had not seen, (samples,) each. NaN is no score.

    truth: the outcome's codes. raw: on the model's own scale. shown: as users see them.
    levelled: raw, had each sample had the usual overall level. folds: a new cohort is one.
    centre: the raw score that a fold without a model gives.
    """

    truth: Ints
    raw: Floats
    shown: Floats
    levelled: Floats
    folds: Ints
    subjects: Ints
    cutoff: float = np.nan
    centre: float = np.nan

    @property
    def calls(self) -> Floats:
        """Folds without a model, if that leaves them on the cutoff, guess each class in turn."""
        guesses = (self.folds + self.truth[:1]) % 2
        is_open = (self.raw == self.centre) & np.isclose(self.shown, self.cutoff, rtol=0)
        calls = np.where(is_open, guesses, self.shown > self.cutoff)
        return np.where(np.isnan(self.shown), np.nan, calls)

    def take(self, keep: Bools | Ints) -> "Scores":
        return replace(
            self, **{name: own[keep] for name, own in vars(self).items() if np.ndim(own)}
        )


@dataclass(frozen=True)
class Phrases:
    """task ends 'It selected three features...'. effect and difference name those of `effects`."""

    description: str
    task: str
    effect: str
    difference: str


@dataclass(frozen=True)
class Outcome(ABC):
    """codes: (samples,) equal for the samples whose outcome is equal.

    metrics: in the order of performance.tsv. primary: the one that permutations and gains use.
    """

    column: str
    codes: Ints

    metrics: ClassVar[tuple[Metric, ...]]
    primary: ClassVar[Metric]
    accuracy: ClassVar[Metric]

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, codes=self.codes[rows])

    @property
    def strata(self) -> Ints:
        """(samples,) the groups, from 0, that every split keeps in proportion."""
        return self.codes

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """Of the strata."""

    @property
    def roles(self) -> list[str]:
        """The strata in column names."""
        return self.names

    def subjects_per_stratum(self, subjects: Ints) -> Ints:
        strata = range(len(self.names))
        return np.array([len(np.unique(subjects[self.strata == own])) for own in strata])

    @abstractmethod
    def refuse_small(self, subjects: Ints, least: int, hint: str) -> None: ...

    @abstractmethod
    def why_no_validation(self, subjects: Ints, groups: Ints) -> str:
        """Empty if these subjects allow one."""

    @abstractmethod
    def donors(self, subjects: Ints, rng: np.random.Generator, count: int) -> Ints:
        """(count, samples) permutations: each sample takes the outcome of the one given."""

    @property
    @abstractmethod
    def contrasts(self) -> Floats:
        """(columns, samples), against which a feature is tested."""

    @property
    @abstractmethod
    def loss(self) -> Loss:
        """Only for an outcome that `has_model`."""

    @property
    @abstractmethod
    def has_model(self) -> bool: ...

    @abstractmethod
    def effects(self, values: Floats) -> tuple[Floats, Floats]:
        """Each feature's standardised effect, and its difference. NaN does not count."""

    @abstractmethod
    def directions(self, values: Floats, measured: Floats, shifts: Floats) -> dict[str, Any]:
        """Columns of signature.tsv. `shifts` are the adjusted differences, NaN where none is."""

    @abstractmethod
    def apparent(self, values: Floats) -> Floats:
        """Each feature's own primary metric."""

    @abstractmethod
    def expected(self, explained: Floats) -> Floats:
        """The primary metric of normal scores that explain these shares of the contrasts."""

    @abstractmethod
    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        """`refitted` scores come from cross-validation, whose folds share training samples."""

    @abstractmethod
    def by_fold(self, scores: Scores) -> dict[Metric, Floats]: ...

    @abstractmethod
    def significance(self, scores: Scores, *, refitted: bool) -> float:
        """The primary metric's lead over chance, in standard errors."""

    @abstractmethod
    def grade(self, primary: float) -> str:
        """How good that figure is, in a word."""

    @abstractmethod
    def confusion(self, scores: Scores) -> dict[str, dict[str, int]]: ...

    @abstractmethod
    def tally(self, scores: Scores) -> dict[str, int]: ...

    @abstractmethod
    def describe_calls(self, calls: Floats) -> str: ...

    @abstractmethod
    def overview_chart(self, models: Mapping[str, Scores], caption: str) -> Chart: ...

    @abstractmethod
    def score_series(self, scores: Scores, samples: Sequence[str]) -> list[Series]:
        """Samples in the order of their scores, so that mistakes stand out."""

    @property
    @abstractmethod
    def saved(self) -> SavedOutcome: ...

    @property
    @abstractmethod
    def columns(self) -> dict[str, str]:
        """What every result table repeats about the outcome."""

    @property
    @abstractmethod
    def phrases(self) -> Phrases: ...

    @abstractmethod
    def predictions(self, calls: Floats) -> np.ndarray[Any, Any]:
        """Calls as users read them; None for NaN."""


def subject_strata(outcome: Outcome, subjects: Ints) -> tuple[Ints, list[Ints]]:
    """Each sample's subject from 0; the subjects in several strata, and those in each.

    The strata come in the order of their first samples, so that their names change no split.
    """
    subject = np.unique(subjects, return_inverse=True)[1]
    strata = dict.fromkeys(outcome.strata.tolist())
    has = np.array([np.bincount(subject, outcome.strata == own) > 0 for own in strata])
    is_mixed = has.sum(axis=0) > 1
    return subject, [np.flatnonzero(own) for own in (is_mixed, *(has & ~is_mixed))]
