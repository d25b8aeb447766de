"""A fitted linear model, as it is scored and saved."""

from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.stats.ranks import outlier_bounds


@dataclass(frozen=True)
class Squash:
    """Tames outliers: clip each feature to its bounds. A saved model may then ask for a log10."""

    low: Floats
    high: Floats
    logged: Bools

    @classmethod
    def learn(cls, values: Floats) -> "Squash":
        return cls(*outlier_bounds(values), np.zeros(len(values), dtype=bool))

    def apply(self, values: Floats) -> Floats:
        clipped = np.clip(values, self.low[:, None], self.high[:, None])
        clipped[self.logged] = np.log10(clipped[self.logged])
        return clipped


@dataclass(frozen=True)
class Linear:
    """intercept + weights . values, through the logistic function when it gives a probability.

    For more than two classes each has a row of weights, an intercept and a cutoff. The class
    whose probability is highest against its cutoff is predicted.
    """

    weights: Floats
    intercept: float | Floats
    cutoff: float | Floats
    logistic: bool = False
    squash: Squash | None = None

    def raw_score(self, values: Floats) -> Floats:
        values = self.squash.apply(values) if self.squash else values
        # Adding row by row rounds alike for one sample and for a batch, which BLAS does not.
        # NumPy would add a lone column in another order.
        columns = np.hstack([values, values]) if values.shape[1] == 1 else values
        totals = np.multiply(self.weights[..., None], columns, order="C").sum(axis=-2)
        return totals[..., : values.shape[1]] + np.expand_dims(self.intercept, -1)

    def link(self, raw: Floats) -> Floats:
        return probability(raw) if self.logistic else raw


def probability(raw: Floats) -> Floats:
    """Of the case from its log-odds, or of each class from (classes, samples) scores."""
    with np.errstate(invalid="ignore"):  # NaN is no score, and stays so.
        return np.exp(-np.logaddexp(0, -raw) if raw.ndim == 1 else raw - np.logaddexp.reduce(raw))
