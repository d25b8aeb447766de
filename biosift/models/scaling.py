"""Unit-variance scaling, learned on each resample."""

from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.core.jit import kernel


@dataclass(frozen=True)
class Scaling:
    """Means and 1 / standard deviations, (resamples, features). A constant feature has 0."""

    means: Floats
    inverse_sds: Floats

    @classmethod
    def learn(cls, values: Floats, counts: Ints, lost_degrees: int = 1) -> "Scaling":
        shape = (len(values), len(counts))
        means, squares = np.zeros(shape), np.zeros(shape)
        sizes = counts.sum(axis=1).astype(float)
        by_sample = np.ascontiguousarray(counts.T, dtype=float)
        origins = np.ascontiguousarray(values.take(counts.argmax(axis=1), axis=1))
        _two_passes(values, by_sample, sizes, origins, means, squares)
        inverse_sds = np.sqrt(ratio(sizes - lost_degrees, np.where(squares > 1e-280, squares, 0)))
        return cls(np.ascontiguousarray(means.T), np.ascontiguousarray(inverse_sds.T))

    def __getitem__(self, resamples: slice | Ints) -> "Scaling":
        return Scaling(self.means[resamples], self.inverse_sds[resamples])

    def apply(self, values: Floats, resample: int = 0) -> Floats:
        scaled = values - self.means[resample, :, None]
        scaled *= self.inverse_sds[resample, :, None]
        return scaled

    def unscale(self, weights: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        """Express linear models of the scaled features in the features' own units."""
        raw = weights * self.inverse_sds
        return raw, intercepts - np.einsum("rf,rf->r", raw, self.means)


@kernel
def _two_passes(
    values: Floats, counts: Floats, sizes: Floats, origins: Floats, means: Floats, squares: Floats
) -> None:
    """Summing from a value of the resample makes a constant feature's variance exactly 0."""
    samples, resamples = counts.shape
    for feature in range(len(values)):
        origin, mean, square = origins[feature], means[feature], squares[feature]
        for sample in range(samples):
            value, count = values[feature, sample], counts[sample]
            for r in range(resamples):
                mean[r] += count[r] * (value - origin[r])
        for r in range(resamples):
            mean[r] = origin[r] + mean[r] / sizes[r]
        for sample in range(samples):
            value, count = values[feature, sample], counts[sample]
            for r in range(resamples):
                square[r] += count[r] * (value - mean[r]) * (value - mean[r])
