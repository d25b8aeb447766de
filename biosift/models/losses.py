"""What the penalised path minimises. `descent` caches these: touch it after a change."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.models.linear import Linear

_MOST_LOG_ODDS = math.log(1e5 - 1)  # glmnet bounds probabilities by 1e-5 in the deviance.

Scorer = Callable[[Bools], Floats]  # The (steps, ..., samples) scores of these samples.


class Loss(Protocol):
    """A named tuple of arrays over the samples. `outputs`, `linearise` and `mean` are compiled,
    and take (outputs, samples) scores and residuals.
    """

    @property
    def null_score(self) -> float | Floats:
        """The best constant."""

    @property
    def null_residuals(self) -> Floats: ...

    @property
    def unit(self) -> float:
        """What one step of the kernel's scores is on the outcome's scale."""

    @property
    def prior_sd(self) -> float:
        """Of a plausible weight for a standardised feature, in those steps."""

    def outputs(self) -> int: ...

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        """Fill the working weights and residuals at these scores. Returns their total weight."""

    def mean(self, raw: Floats, residuals: Floats) -> float:
        """The loss per sample, given what `linearise` left."""

    def deviances(self, scores: Scorer, held: Bools) -> Floats:
        """(steps, held samples), of models that were fitted to the others."""

    def model(self, weights: Floats, intercept: Any, means: Floats) -> Linear:
        """`means` are the features' in training."""


class Logistic(NamedTuple):
    case: Floats

    @property
    def null_score(self) -> float:
        return math.log(self.case.mean() / (1 - self.case.mean()))

    @property
    def null_residuals(self) -> Floats:
        return self.case - self.case.mean()

    @property
    def unit(self) -> float:
        return 1

    @property
    def prior_sd(self) -> float:
        return 1

    def outputs(self) -> int:
        return 1

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        total, size = 0.0, len(variances)
        for i in range(size):
            probability = 1 / (1 + math.exp(-min(max(raw[0, i], -20.7), 20.7)))
            variances[i] = probability * (1 - probability) / size
            residuals[0, i] = (self.case[i] - probability) / size
            total += variances[i]
        return total

    def mean(self, raw: Floats, residuals: Floats) -> float:
        loss, size = 0.0, len(self.case)
        for i in range(size):
            loss -= math.log(1 - abs(residuals[0, i]) * size) / size
        return loss

    def deviances(self, scores: Scorer, held: Bools) -> Floats:
        toward_truth = scores(held) * np.where(self.case[held], 1, -1)
        return 2 * np.logaddexp(0, -toward_truth.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS))

    def model(self, weights: Floats, intercept: Any, means: Floats) -> Linear:
        """Cutting at the share of cases weighs both classes alike, however rare one is."""
        return Linear(weights, float(intercept), float(self.case.mean()), logistic=True)


class Multinomial(NamedTuple):
    codes: Ints
    shares: Floats

    @property
    def null_score(self) -> Floats:
        return np.log(self.shares) - np.log(self.shares).mean()

    @property
    def null_residuals(self) -> Floats:
        return (self.codes == np.c_[: len(self.shares)]) - self.shares[:, None]

    @property
    def unit(self) -> float:
        return 1

    @property
    def prior_sd(self) -> float:
        return 0.8

    def outputs(self) -> int:
        return len(self.shares)

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        """One weight for all of a sample's classes: Gershgorin's bound on its curvature."""
        total, size = 0.0, len(variances)
        for i in range(size):
            top, odds, variance = raw[0, i], 0.0, 1e-9
            for k in range(len(raw)):
                top = max(top, raw[k, i])
            for k in range(len(raw)):
                residuals[k, i] = math.exp(max(raw[k, i] - top, -20.7))
                odds += residuals[k, i]
            for k in range(len(raw)):
                probability = residuals[k, i] / odds
                variance = max(variance, 2 * probability * (1 - probability))
                residuals[k, i] = ((self.codes[i] == k) - probability) / size
            variances[i] = variance / size
            total += variances[i]
        return total

    def mean(self, raw: Floats, residuals: Floats) -> float:
        loss, size = 0.0, len(self.codes)
        for i in range(size):
            loss -= math.log(1 - residuals[self.codes[i], i] * size) / size
        return loss

    def deviances(self, scores: Scorer, held: Bools) -> Floats:
        raw = scores(held)
        own = raw[:, self.codes[held], np.arange(held.sum())]
        return 2 * (np.logaddexp.reduce(raw, axis=1) - own).clip(1e-5, math.log(1e5))

    def model(self, weights: Floats, intercept: Any, means: Floats) -> Linear:
        return Linear(weights, intercept, self.shares, logistic=True)


class Squared(NamedTuple):
    """As in glmnet, the outcome is fitted in units of its standard deviation."""

    target: Floats
    unit: float

    @classmethod
    def of(cls, values: Floats) -> "Squared":
        unit = float(values.std()) or 1.0
        return cls(values / unit, unit)

    @property
    def null_score(self) -> float:
        return float(self.target.mean())

    @property
    def null_residuals(self) -> Floats:
        return self.target - self.target.mean()

    @property
    def prior_sd(self) -> float:
        return 0.5

    def outputs(self) -> int:
        return 1

    def linearise(self, raw: Floats, variances: Floats, residuals: Floats) -> float:
        size = len(variances)
        for i in range(size):
            variances[i], residuals[0, i] = 1 / size, (self.target[i] - raw[0, i]) / size
        return 1.0

    def mean(self, raw: Floats, residuals: Floats) -> float:
        loss = 1e-300
        for i in range(len(self.target)):
            loss += residuals[0, i] * residuals[0, i] * len(self.target)
        return loss

    def deviances(self, scores: Scorer, held: Bools) -> Floats:
        return np.square(scores(held) - self.target[held] * self.unit)

    def model(self, weights: Floats, intercept: Any, means: Floats) -> Linear:
        return Linear(weights, float(intercept), self.null_score * self.unit)
