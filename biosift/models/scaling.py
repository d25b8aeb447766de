"""Unit-variance scaling, learned on each resample."""

import math
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Floats, Ints, blocks
from biosift.core.jit import kernel

_FEATURES_AT_ONCE = 1024


@dataclass(frozen=True)
class Scaling:
    """Means and 1 / standard deviations, (resamples, features). A constant feature has 0."""

    means: Floats
    inverse_sds: Floats

    @classmethod
    def learn(cls, values: Floats, counts: Ints, lost_degrees: int = 1) -> "Scaling":
        means, inverse_sds = np.empty((2, len(counts), len(values)))
        by_sample = np.ascontiguousarray(counts.T, dtype=float)
        sizes, scratch = by_sample.sum(axis=0), np.empty((3, len(counts)))
        _moments(
            np.ascontiguousarray(values, dtype=float), by_sample, counts.argmax(axis=1), sizes,
            lost_degrees, means, inverse_sds, scratch,
        )  # fmt: skip
        return cls(means, inverse_sds)

    def __getitem__(self, resamples: slice | Ints) -> "Scaling":
        return Scaling(self.means[resamples], self.inverse_sds[resamples])

    def apply(self, values: Floats, resample: int = 0) -> Floats:
        scaled = values - self.means[resample, :, None]
        scaled *= self.inverse_sds[resample, :, None]
        return scaled

    def grams(self, values: Floats, rows: Ints) -> Floats:
        """The products of each resample's scaled samples, which `rows` lists."""
        grams = np.zeros((*rows.shape, rows.shape[1]))
        for part in blocks(len(values), 1, _FEATURES_AT_ONCE):
            by_sample = np.ascontiguousarray(values[part].T)
            for some in blocks(len(rows), rows.shape[1] * by_sample.shape[1], 1 << 16):
                scaled = by_sample.take(rows[some], axis=0)
                scaled -= self.means[some, None, part]
                scaled *= self.inverse_sds[some, None, part]
                grams[some] += scaled @ scaled.mT
        return grams

    def unscale(self, weights: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        """Express linear models of the scaled features in the features' own units."""
        raw = weights * self.inverse_sds
        return raw, intercepts - np.einsum("rf,rf->r", raw, self.means)


@kernel
def _moments(
    values: Floats,
    counts: Floats,
    firsts: Ints,
    sizes: Floats,
    lost_degrees: int,
    means: Floats,
    inverse_sds: Floats,
    scratch: Floats,
) -> None:
    """Sums start from a value of the resample. So one pass loses few digits, and a constant
    feature's variance is exactly 0.
    """
    samples, resamples = counts.shape
    origin, total, square = scratch[0], scratch[1], scratch[2]
    for feature in range(len(values)):
        for r in range(resamples):
            origin[r], total[r], square[r] = values[feature, firsts[r]], 0, 0
        for sample in range(samples):
            value, count = values[feature, sample], counts[sample]
            for r in range(resamples):
                weighted = count[r] * (value - origin[r])
                square[r] += weighted * (value - origin[r])
                total[r] += weighted
        for r in range(resamples):
            shift = total[r] / sizes[r]
            means[r, feature], spread = origin[r] + shift, square[r] - shift * total[r]
            degrees = sizes[r] - lost_degrees
            inverse_sds[r, feature] = math.sqrt(degrees / spread) if spread > 1e-280 else 0
