"""PAM for more than two classes, as pamr computes it. `centroids` has PPEA's kernel for two."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.models.linear import Linear
from biosift.stats.effects import class_moments


class Tuned(NamedTuple):
    """errors: at each threshold. contrasts: each feature's largest standardised difference."""

    thresholds: Floats
    errors: Floats
    best: int
    contrasts: Floats
    model: Linear


def tune_many(values: Floats, codes: Ints, folds: Ints, steps: int) -> Tuned:
    """The folds keep the whole's priors and standard-error factors."""
    sizes = np.bincount(codes)
    factors, priors = np.sqrt(1 / sizes - 1 / len(codes))[:, None], np.log(sizes / len(codes))

    def centroids(kept: Ints) -> tuple[Floats, Floats, Floats]:
        counts, means, variances = class_moments(values[:, kept], codes[kept])
        sd = np.sqrt(np.nansum(variances * (counts - 1), axis=1) / (len(kept) - len(sizes)))
        centre, scale = values[:, kept].mean(axis=1), ratio(1, sd + np.median(sd))
        return centre, scale, (means.T - centre) * scale

    def models(kept: Ints, thresholds: Floats) -> Iterator[tuple[Floats, Floats]]:
        centre, scale, gaps = centroids(kept)
        for threshold in thresholds:
            shrunk = gaps - gaps.clip(-threshold * factors, threshold * factors)
            yield shrunk * scale, priors - np.vecdot(shrunk, shrunk / 2 + scale * centre)

    everyone = np.arange(len(codes))
    contrasts = np.abs(centroids(everyone)[2] / factors).max(axis=0)
    thresholds, wrong = np.linspace(0, contrasts.max() * (1 + 1e-13), steps), np.zeros(steps)
    for held in np.unique(folds)[:, None] == folds:
        new = values[:, held]
        scores = np.array([w @ new + b[:, None] for w, b in models(everyone[~held], thresholds)])
        wrong += (scores.argmax(axis=1) != codes[held]).sum(axis=1)
    best = steps - 1 - int(wrong[::-1].argmin())
    model = Linear(*next(models(everyone, thresholds[[best]])), np.ones(len(sizes)), logistic=True)
    return Tuned(thresholds, wrong / len(codes), best, contrasts, model)
