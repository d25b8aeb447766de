"""A fitted linear model, as it is scored and saved."""

from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.stats.effects import skewness
from biosift.stats.ranks import outlier_bounds

_LEAST_SKEW = 0.5


@dataclass(frozen=True)
class Squash:
    """Tames outliers and skew: clip each feature to its bounds, then take log10 where logged."""

    low: Floats
    high: Floats
    logged: Bools

    @classmethod
    def learn(cls, values: Floats) -> "Squash":
        """Log the features that are skewed to the right and more symmetric once logged."""
        low, high = values.min(axis=1), values.max(axis=1)
        floor = np.minimum(np.where(values > 0, values, np.inf).min(axis=1) / 2, high)
        floor = np.where(low > 0, low, floor)
        logs = np.log10(np.maximum(values, np.where(high > 0, floor, 1)[:, None]))
        skew = skewness(values)
        logged = (low >= 0) & (skew > _LEAST_SKEW) & (np.abs(skewness(logs)) < skew)
        bounds = np.array(outlier_bounds(np.where(logged[:, None], logs, values)))
        bounds[:, logged] = 10 ** bounds[:, logged]
        return cls(bounds[0], bounds[1], logged)

    def apply(self, values: Floats) -> Floats:
        clipped = np.clip(values, self.low[:, None], self.high[:, None])
        clipped[self.logged] = np.log10(clipped[self.logged])
        return clipped


@dataclass(frozen=True)
class Linear:
    """intercept + weights . values, through the logistic function when it gives a probability."""

    weights: Floats
    intercept: float
    cutoff: float
    logistic: bool = False
    squash: Squash | None = None

    def raw_score(self, values: Floats) -> Floats:
        terms = self.weights[:, None] * (self.squash.apply(values) if self.squash else values)
        # A running sum rounds alike for one sample and for a batch; BLAS does not.
        return np.cumsum(terms, axis=0, out=terms)[-1] + self.intercept

    def link(self, raw: Floats) -> Floats:
        return expit(raw) if self.logistic else raw


def expit(raw: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -raw))
