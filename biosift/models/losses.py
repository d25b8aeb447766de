"""What the penalised path minimises. `path` caches these in its kernel: touch it after a change."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from biosift.core.arrays import Floats
from biosift.models.linear import Linear

_MOST_LOG_ODDS = math.log(1e5 - 1)  # glmnet bounds probabilities by 1e-5 in the deviance.


class Loss(Protocol):
    """A named tuple of arrays over the samples. `linearise` and `mean` are compiled."""

    @property
    def null_score(self) -> float:
        """The best constant."""

    @property
    def null_residuals(self) -> Floats: ...

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        """Fill the working weights and residuals at these scores. Returns their total weight."""

    def mean(self, raw: Floats, residuals: Floats) -> float:
        """The loss per sample, given what `linearise` left."""

    def deviances(self, raw: Floats) -> Floats:
        """Of each held-out sample, for (steps, samples) scores."""

    def model(self, weights: Floats, intercept: float) -> Linear: ...


class Logistic(NamedTuple):
    case: Floats

    @property
    def null_score(self) -> float:
        return math.log(self.case.mean() / (1 - self.case.mean()))

    @property
    def null_residuals(self) -> Floats:
        return self.case - self.case.mean()

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        total = 0.0
        for i in range(len(raw)):
            probability = 1 / (1 + math.exp(-min(max(raw[i], -20.7), 20.7)))
            variances[i] = probability * (1 - probability) / len(raw)
            residuals[i] = (self.case[i] - probability) / len(raw)
            total += variances[i]
        return total

    def mean(self, raw: Floats, residuals: Floats) -> float:
        loss = 0.0
        for i in range(len(raw)):
            loss -= math.log(1 - abs(residuals[i]) * len(raw)) / len(raw)
        return loss

    def deviances(self, raw: Floats) -> Floats:
        toward_truth = np.where(self.case, raw, -raw)
        return 2 * np.logaddexp(0, -toward_truth.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS))

    def model(self, weights: Floats, intercept: float) -> Linear:
        """Cutting at the share of cases weighs both classes alike, however rare one is."""
        return Linear(weights, float(intercept), float(self.case.mean()), logistic=True)
