"""The one scorer: a model's figures and verdict, from cross-validation or from a new cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.estimates import Estimate, Metric
from biosift.outcomes.base import Outcome, Scores
from biosift.stats.stability import Stability

SIGNIFICANCE = 0.05
NO_SCORES = Scores(*np.empty((6, 0), dtype=np.int64))


@dataclass(frozen=True)
class Performance:
    """size: the signature's features; None for a model of the covariates alone.

    selections: each fold's features. permuted: the primary metric under each permutation.
    gain: in the primary metric over the covariates, which must then be positive too.
    """

    outcome: Outcome
    size: int | None
    scores: Scores = NO_SCORES
    refitted: bool = True
    selections: Sequence[Ints] = ()
    feature_count: int = 0
    permuted: Sequence[float] = ()
    gain: Estimate | None = None

    @cached_property
    def figures(self) -> dict[Metric, Estimate]:
        return self.outcome.measure(self.scores, refitted=self.refitted)

    @cached_property
    def by_fold(self) -> dict[Metric, Floats]:
        return self.outcome.by_fold(self.scores)

    @property
    def primary(self) -> Estimate:
        return self.figures[self.outcome.primary]

    @property
    def accuracy(self) -> Estimate:
        return self.figures[self.outcome.accuracy]

    @property
    def permutation_p(self) -> float:
        as_good = sum(null >= self.primary.value - 1e-12 for null in self.permuted)
        return (as_good + 1) / (len(self.permuted) + 1) if self.permuted else np.nan

    @property
    def verdict(self) -> str:
        if self.size == 0:
            return "empty"
        if np.isnan(self.primary.value):
            return "unchecked"
        adds = self.gain is None or self.gain.low > 0
        return "validated" if adds and self._beats_chance else "not_validated"

    @property
    def _beats_chance(self) -> bool:
        """The exact test decides, if it has enough permutations to reach significance."""
        if len(self.permuted) + 1 >= 1 / SIGNIFICANCE:
            is_above = self.primary.value > (self.outcome.primary.chance or 0)
            return is_above and self.permutation_p <= SIGNIFICANCE
        judged = [(m.chance, own) for m, own in self.figures.items() if m.chance is not None]
        return all(own.low > chance for chance, own in judged if own.interval)

    @property
    def empty_folds(self) -> float:
        lacking = self.scores.fold_masks @ np.isnan(self.scores.calls)
        return int(lacking.sum()) if self.selections else np.nan

    @cached_property
    def stability(self) -> Stability:
        return Stability.of(self.selections, self.feature_count, self.accuracy.value)
