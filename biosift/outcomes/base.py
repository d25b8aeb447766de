"""What an outcome owes. Everything that depends on its kind is asked of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.charts import Box, Chart
from biosift.core.errors import listing
from biosift.core.estimates import Estimate, Metric
from biosift.models.losses import Loss
from biosift.outcomes.saved import SavedOutcome
from biosift.stats.effects import slope_margins
from biosift.stats.ordering import Ordering

LEAST_SUBJECTS = 5  # In each stratum, for a model.
LEAST_GROUPS = 4  # With fewer, no permutation of whole groups reaches 5%.
TWO_CLASSES, MORE_CLASSES = "two classes", "more than two classes"
CONTINUOUS, SURVIVAL = "a continuous outcome", "survival"
EVERY_KIND = frozenset({TWO_CLASSES, MORE_CLASSES, CONTINUOUS, SURVIVAL})
UNLABELLED = -1
PROBABILITY = "Probability of the case"

Kinds = frozenset[str]
Column = np.ndarray[Any, Any]

if TYPE_CHECKING:
    from biosift.stats.linear_tests import TestResult


@dataclass(frozen=True)
class Scores:
    """One model's scores of samples that it had not seen, (samples,) each. NaN is no score.

    With more than two classes, the scores have a row for each, and the cutoff and centre an entry.

    truth: the outcome's codes. raw: on the model's own scale. shown: as users see them.
    levelled: raw, had each sample had the usual overall level. folds: a new cohort is one.
    centre: the raw score that a fold without a model gives. spread: of the training scores.
    With two classes, `scale` names the shown scores, and a `calibration` is the intercept and
    slope from raw ones to log-odds. `decided` are calls at cut-offs that differ between the folds.
    """

    truth: Ints
    raw: Floats
    shown: Floats
    levelled: Floats
    folds: Ints
    subjects: Ints
    cutoff: float | Floats = np.nan
    centre: float | Floats = np.nan
    is_withheld: bool = False  # On another scale than the model's, only their order counts.
    spread: float = np.nan
    scale: str = PROBABILITY
    calibration: tuple[float, float] | None = None
    decided: Floats | None = None

    @property
    def calls(self) -> Floats:
        """Folds without a model, if that leaves them on the cutoff, guess each class in turn."""
        if self.is_withheld:
            return np.full(len(self.truth), np.nan)
        if self.decided is not None:
            return self.decided
        if self.raw.ndim > 1:
            guesses = (self.folds + self.truth[:1]) % len(self.raw)
            calls = np.where(self.is_blank, guesses, (self.shown.T / self.cutoff).argmax(axis=1))
            return np.where(np.isnan(self.shown[0]), np.nan, calls)
        guesses = (self.folds + self.truth[:1]) % 2
        is_open = self.is_blank & np.isclose(self.shown, self.cutoff, rtol=0)
        calls = np.where(is_open, guesses, self.shown > self.cutoff)
        return np.where(np.isnan(self.shown), np.nan, calls)

    @property
    def is_blank(self) -> Bools:
        """The samples of folds without a model."""
        return np.equal(np.atleast_2d(self.raw), np.expand_dims(self.centre, -1)).all(axis=0)

    @property
    def unscored(self) -> Bools:
        return self.is_blank | np.isnan(np.atleast_2d(self.raw)[0])

    def take(self, keep: Bools | Ints) -> "Scores":
        names = ("truth", "raw", "shown", "levelled", "folds", "subjects", "decided")
        arrays = {name: own for name in names if (own := getattr(self, name)) is not None}
        return replace(self, **{name: own[..., keep] for name, own in arrays.items()})


@dataclass(frozen=True)
class Phrases:
    """task ends 'It selected three features...'. effect and difference name those of `effects`.

    noun: what sentences call the outcome. score: what a linear model's formula gives.
    """

    description: str
    task: str
    effect: str
    difference: str
    noun: str
    score: str


@dataclass(frozen=True)
class Outcome(ABC):
    """codes: (samples,) equal for the samples whose outcome is equal.

    metrics: in the order of performance.tsv. primary: the one that permutations and gains use.
    It judges the order of the scores, and `accuracy` the predictions.
    """

    column: str
    codes: Ints

    kind: ClassVar[str]
    is_categorical: ClassVar[bool] = False
    has_units: ClassVar[bool] = False  # Whether scores are predictions, which no one may rescale.
    primary: ClassVar[Metric]
    grades: ClassVar[tuple[float, float, float]] = (0.9, 0.8, 0.7)

    @property
    @abstractmethod
    def metrics(self) -> tuple[Metric, ...]: ...

    @property
    def accuracy(self) -> Metric:
        return self.metrics[0]

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, codes=self.codes[rows])

    @property
    def sources(self) -> tuple[str, ...]:
        """Its columns of sampleMetadata."""
        return (self.column,)

    @property
    @abstractmethod
    def cells(self) -> dict[str, Column]:
        """Those columns, as a table would hold them."""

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

    @property
    def event_count(self) -> int:
        return 0

    def subjects_per_stratum(self, subjects: Ints) -> Ints:
        strata = range(len(self.names))
        return np.array([len(np.unique(subjects[self.strata == own])) for own in strata])

    @abstractmethod
    def refuse_small(self, subjects: Ints, least: int, hint: str) -> None: ...

    def why_no_validation(self, subjects: Ints, groups: Ints) -> str:
        """Empty if these subjects allow one."""
        for codes, least, noun in (
            (subjects, LEAST_SUBJECTS, "subjects"),
            (groups, LEAST_GROUPS, "independent groups"),
        ):
            if self.subjects_per_stratum(codes).min() < least:
                where = "class" if self.is_categorical else f"of {listing(self.names)}"
                return f"Validation needs at least {least} {noun} in each {where}."
        return ""

    def donors(self, subjects: Ints, rng: np.random.Generator, count: int) -> Ints:
        """(count, samples) permutations: each sample takes the outcome of the one given.

        Subjects with equally many outcomes swap them, and each shuffles its own.
        """
        keys = subjects * (self.codes.max() + 1) + self.codes
        _, firsts, unit = np.unique(keys, return_index=True, return_inverse=True)
        owners = subjects[firsts]
        sizes = np.bincount(owners)[owners]
        order = np.lexsort((firsts, np.where(sizes > 1, owners, 0)))
        dealt = np.empty((count, len(firsts)), dtype=np.min_scalar_type(len(subjects)))
        for size in np.unique(sizes):
            block = order[sizes[order] == size].reshape(-1, size)
            turns = np.arange(len(block), dtype=dealt.dtype)
            cards = firsts[block].astype(dealt.dtype)[
                rng.permuted(np.tile(turns, (count, 1)), axis=1)
            ]
            dealt[:, block] = rng.permuted(cards, axis=2) if size > 1 else cards
        return dealt.take(unit, axis=1)

    @property
    @abstractmethod
    def contrasts(self) -> Floats:
        """(columns, samples), against which a feature is tested."""

    @property
    def targets(self) -> Floats:
        """(rows of a model's scores, samples): what each row should follow."""
        return self.contrasts

    @property
    def score_shape(self) -> tuple[int, ...]:
        """Of one sample's score."""
        return ()

    @property
    def tamed(self) -> Self:
        """For tests that no extreme subject may decide."""
        return self

    def test(self, values: Floats, covariates: Floats, blocks: Ints) -> "TestResult":
        """The classical test of each feature."""
        from biosift.stats.linear_tests import linear_test

        return linear_test(values, self.contrasts, covariates, blocks)

    @property
    @abstractmethod
    def loss(self) -> Loss: ...

    @abstractmethod
    def effects(self, values: Floats) -> tuple[Floats, Floats]:
        """Each feature's standardised effect, and its difference. NaN does not count."""

    def margins(self, values: Floats, subjects: Ints) -> Floats:
        """Half the 95% interval of each feature's difference."""
        return slope_margins(values, self.contrasts[0], self.strata, subjects)

    @abstractmethod
    def directions(self, values: Floats, measured: Floats, shifts: Floats) -> dict[str, Any]:
        """Columns of signature.tsv. `shifts` are the adjusted differences, NaN where none is."""

    @abstractmethod
    def apparent(self, values: Floats) -> Floats:
        """Each feature's own primary metric."""

    def rate(self, raw: Floats) -> float:
        """The primary metric of one model's scores."""
        return float(self.apparent(raw.reshape(1, -1))[0])

    def expected(self, explained: Floats) -> Floats:
        """The share of pairs that normal scores order rightly, if they explain so much variance."""
        return 0.5 + np.arcsin(np.sqrt(explained.clip(0, 1))) / np.pi

    @abstractmethod
    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        """`refitted` scores come from cross-validation, whose folds share training samples."""

    @abstractmethod
    def point_values(self, scores: Scores) -> dict[Metric, float]:
        """At least the primary metric and the accuracy, without intervals."""

    def by_fold(self, scores: Scores, metric: Metric) -> Floats:
        """For comparing models on the same folds. One too small to tell counts as chance."""
        folds = (scores.take(scores.folds == fold) for fold in np.unique(scores.folds))
        return np.nan_to_num(
            [self.point_values(own)[metric] for own in folds], nan=metric.chance or 0
        )

    @abstractmethod
    def ordering(self, scores: Scores, *, refitted: bool) -> Ordering:
        """The primary metric with its variance."""

    def grade(self, primary: float) -> str:
        """How good that figure is, in a word."""
        least = zip(("excellent", "good", "moderate"), self.grades, strict=True)
        return next((word for word, bar in least if round(primary, 2) >= bar), "weak")

    def probabilities(self, scores: Scores) -> Floats | None:
        """Of the case, where they can be had."""
        return None

    def calibration(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        """How well those match what happened."""
        return {}

    def confusion(self, scores: Scores) -> dict[str, dict[str, int]]:
        return {}

    @abstractmethod
    def tally(self, scores: Scores) -> dict[str, int]: ...

    @abstractmethod
    def describe_predictions(self, scores: Scores) -> str:
        """Ends 'The model predicts...'."""

    def overview_charts(self, models: Mapping[str, Scores], *, refitted: bool) -> Iterator[Chart]:
        """Of all models at once."""
        return iter(())

    @abstractmethod
    def score_chart(self, scores: Scores, samples: Sequence[str]) -> Chart:
        """Of one model. The caller names it, and says which samples these are."""

    @abstractmethod
    def feature_chart(self, box: Box, unit: str) -> Chart: ...

    @property
    @abstractmethod
    def saved(self) -> SavedOutcome: ...

    @property
    def columns(self) -> dict[str, str]:
        """What every result table repeats about the outcome."""
        return {"case": "NA", "control": "NA"}

    @property
    @abstractmethod
    def phrases(self) -> Phrases: ...

    @abstractmethod
    def predictions(self, scores: Scores) -> dict[str, Column]:
        """`score`, `prediction` and any further columns of sampleMetadata."""

    def _named(self, calls: Floats, names: Sequence[str]) -> Column:
        return np.array([*names, None], dtype=object)[np.nan_to_num(calls, nan=-1).astype(int)]

    @abstractmethod
    def rule(self, cutoff: float, scale: str) -> str:
        """How a model's score is read, as a sentence."""


def subject_strata(outcome: Outcome, subjects: Ints) -> tuple[Ints, list[Ints]]:
    """Each sample's subject from 0; the subjects in several strata, and those in each.

    The strata come in the order of their first samples, so that their names change no split.
    """
    subject = np.unique(subjects, return_inverse=True)[1]
    strata = dict.fromkeys(outcome.strata.tolist())
    has = np.array([np.bincount(subject, outcome.strata == own) > 0 for own in strata])
    is_mixed = has.sum(axis=0) > 1
    return subject, [np.flatnonzero(own) for own in (is_mixed, *(has & ~is_mixed))]
