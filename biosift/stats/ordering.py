"""How well scores order the samples, from 0 to 1 with chance at one half, and how surely."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.core.estimates import UNKNOWN, Estimate
from biosift.stats.intervals import score_interval
from biosift.stats.ranks import average_ranks

# Folds share training samples, so their scores vary more than independent ones would: most where
# a signal is just detectable, since some studies then find it in every fold and others in none.
# These are the factors at so many standard errors above chance, from simulation.
_SIGNALS, _DEPENDENCE = (0, 2, 4, 6, 10), (2.0, 2.7, 1.9, 1.3, 1.1)
# A study that misses its markers loses more than a lucky one gains, so the truth can lie further
# above an estimate than below, and the more so the more folds were left without a model.
_UPWARDS, _PER_EMPTY = 1.8, 5
_PRIOR_SUBJECTS = 5  # What the formula for a variance is worth, against the samples' own.


@dataclass(frozen=True)
class Ordering:
    """A formula gives the variance's shape. Its size follows the subjects' own influence
    (Obuchowski 1997), which knows about replicates, pairs and a class that varies more.

    fewest: the subjects that bound the information. unscored: (samples,) those without a model.
    """

    value: float
    influence: Floats
    subjects: Ints
    shape: Callable[[Floats], Floats]
    fewest: float
    unscored: Bools
    refitted: bool

    @cached_property
    def _size(self) -> float:
        own = np.square(np.bincount(self.subjects, self.influence)).sum()
        own *= self.fewest / max(self.fewest - 1, 1)
        evidence = 4 * self.value * (1 - self.value) * self.fewest * (own > 0)
        relative = ratio(own, self.shape(np.array(self.value)))
        return float((evidence * relative + _PRIOR_SUBJECTS) / (evidence + _PRIOR_SUBJECTS))

    def _dependence(self, value: Floats) -> Floats:
        signal = (value - 0.5) / np.sqrt(self.shape(np.array(0.5)))
        return np.interp(signal, _SIGNALS, _DEPENDENCE) if self.refitted else np.ones_like(value)

    def _variance(self, value: Floats) -> Floats:
        return self._size * self._dependence(value) * self.shape(value)

    @property
    def factors(self) -> tuple[float, float]:
        """On any figure's variance, towards worse values and towards better ones."""
        factor = 1 if np.isnan(self.value) else float(self._dependence(np.array(self.value)))
        return factor, factor * self._upwards

    @property
    def _upwards(self) -> float:
        return _UPWARDS + _PER_EMPTY * float(self.unscored.mean()) if self.refitted else 1

    @property
    def estimate(self) -> Estimate:
        def variance(value: Floats) -> Floats:
            return self._variance(value) * np.where(value > self.value, self._upwards, 1)

        is_known = not np.isnan(self.value)
        return Estimate(self.value, score_interval(self.value, variance)) if is_known else UNKNOWN

    @property
    def significance(self) -> float:
        """The lead over chance, in standard errors."""
        return float((self.value - 0.5) / np.sqrt(self._variance(np.array(0.5))))


def auc_influence(raw: Floats, case: Bools) -> tuple[float, Floats]:
    """The AUC, and how far each sample moves it."""
    if case.all() or not case.any():
        return np.nan, np.zeros(len(case))
    ranks, influence = average_ranks(raw), np.empty(len(case))
    area = float((ranks[case].mean() - (case.sum() + 1) / 2) / (~case).sum())
    for side, mean, sign in ((case, area, 1), (~case, 1 - area, -1)):
        placements = (ranks[side] - average_ranks(raw[side])) / (~side).sum()
        influence[side] = sign * (placements - mean) / side.sum()
    return area, influence
