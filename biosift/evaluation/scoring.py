"""The one scorer: a model's figures and verdict, from cross-validation or from a new cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.estimates import UNKNOWN, Estimate, Metric
from biosift.outcomes.base import Outcome, Scores
from biosift.stats.intervals import fold_difference
from biosift.stats.stability import Stability

SIGNIFICANCE = 0.05
GIVE_UP_AT = 5  # Permutations that do as well. Of 99, so many rule out significance.
NO_SCORES = Scores(*np.empty((6, 0), dtype=np.int64))
_ACCURACY_WEIGHT = 0.25  # Beside the primary metric, in choosing the typical pass.


@dataclass(frozen=True)
class Performance:
    """size: the signature's features; None for a model of the covariates alone.

    passes: the scores of each dealing of the folds. selections: the features of all those folds.
    permuted: the significance under each permutation. explained_by: what the model does not beat.
    gain: in the primary metric, over the covariates alone.
    """

    outcome: Outcome
    size: int | None
    passes: Sequence[Scores] = (NO_SCORES,)
    refitted: bool = True
    selections: Sequence[Ints] = ()
    feature_count: int = 0
    permuted: Sequence[float] = ()
    explained_by: Sequence[str] = ()
    gain: Estimate | None = None

    @cached_property
    def pass_figures(self) -> list[dict[Metric, Estimate]]:
        return list(map(self._measure, self.passes))

    def _measure(self, scores: Scores) -> dict[Metric, Estimate]:
        unknown, primary = dict.fromkeys(self.outcome.metrics, UNKNOWN), self.outcome.primary
        figures = (
            self.outcome.measure(scores, refitted=self.refitted) if len(scores.truth) else unknown
        )
        return unknown | {primary: figures[primary]} if scores.is_withheld else figures

    @cached_property
    def typical(self) -> int:
        """The pass nearest to the mean of all. Every figure, table and chart shows this one."""
        metrics = self.outcome.primary, self.outcome.accuracy
        values = np.array([[own[metric].value for metric in metrics] for own in self.pass_figures])
        distances = np.abs(values - values.mean(axis=0)) @ (1, _ACCURACY_WEIGHT)
        return int(np.nan_to_num(distances).round(9).argmin())

    @property
    def scores(self) -> Scores:
        return self.passes[self.typical]

    @property
    def figures(self) -> dict[Metric, Estimate]:
        return self.pass_figures[self.typical]

    @cached_property
    def all_figures(self) -> dict[Metric, Estimate]:
        """With those of calibration, which no verdict needs."""
        return self.figures | self.outcome.calibration(self.scores, refitted=self.refitted)

    @property
    def primary(self) -> Estimate:
        return self.figures[self.outcome.primary]

    @property
    def accuracy(self) -> Estimate:
        return self.figures[self.outcome.accuracy]

    @cached_property
    def significance(self) -> float:
        return self.outcome.ordering(self.scores, refitted=self.refitted).significance

    @property
    def as_good(self) -> int:
        """How many permutations did as well."""
        return sum(null >= self.significance - 1e-9 for null in self.permuted)

    @property
    def permutation_p(self) -> float:
        return (self.as_good + 1) / (len(self.permuted) + 1) if self.permuted else np.nan

    @property
    def verdict(self) -> str:
        if self.size == 0:
            return "empty"
        if np.isnan(self.primary.value):
            return "unchecked"
        if not self.beats_chance:
            return "not_validated"
        return "confounded" if self.explained_by else "validated"

    @property
    def beats_chance(self) -> bool:
        """The exact test decides if it could. A new cohort's calls must be right, too."""
        if len(self.permuted) + 1 >= 1 / SIGNIFICANCE or self.as_good >= GIVE_UP_AT:
            return self.significance > 0 and self.permutation_p <= SIGNIFICANCE
        judged = (
            [self.outcome.primary] if self.refitted or self.scores.is_withheld else self.figures
        )
        return all(m.chance is None or self.figures[m].low > m.chance for m in judged)

    def minus(self, other: "Performance", metric: Metric) -> Estimate:
        """The interval comes from the first dealing of the folds, which all models share."""
        ours, theirs = (own.outcome.by_fold(own.passes[0], metric) for own in (self, other))
        difference = self.figures[metric].value - other.figures[metric].value
        return fold_difference(ours - theirs - np.mean(ours - theirs) + difference)

    @property
    def empty_folds(self) -> float:
        if not self.selections:
            return np.nan
        own = np.reshape([len(rows) for rows in self.selections], (len(self.passes), -1))
        return int(np.sum(own[self.typical] == 0)) if self.size is not None and not self.gain else 0

    @cached_property
    def stability(self) -> Stability:
        return Stability.of(self.selections, self.feature_count, self.accuracy.value)
