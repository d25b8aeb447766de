"""Penalised regression for any loss, with glmnet's objective, path and stopping rules.

Friedman, Hastie and Tibshirani 2010, doi:10.18637/jss.v033.i01.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, take_rows
from biosift.models.base import everyone
from biosift.models.descent import descend
from biosift.models.linear import Linear, Squash
from biosift.models.losses import Loss
from biosift.models.scaling import Scaling
from biosift.stats.components import principal_axes

STEPS = 100
TOLERANCE = 1e-7
_FULL_WEIGHT_FEATURES = 4


@dataclass(frozen=True)
class Path:
    """Models from the strongest penalty to the weakest, in the features' own units.

    penalties, intercepts: (steps,). features: those that any step uses. means, sds: (features,).
    coefficients: (steps, features used), or (steps, axes) on the (axes, features used) `axes`.
    With more than two classes, those come after the steps in the intercepts and coefficients.
    """

    penalties: Floats
    features: Ints
    coefficients: Floats
    axes: Floats | None
    intercepts: Floats
    means: Floats
    sds: Floats

    @cached_property
    def weights(self) -> Floats:
        """(steps, features used). Scores do without them, which spares a ridge most of its time."""
        return self.coefficients if self.axes is None else self.coefficients @ self.axes

    @cached_property
    def sizes(self) -> Floats:
        """(steps, features used) the lengths of the standardised weights."""
        weights = self.weights.reshape(
            len(self.penalties), -1 if self.weights.size else 1, len(self.features)
        )
        return np.linalg.norm(weights, axis=1) * self.sds[self.features]

    def model(self, loss: Loss, place: int) -> tuple[Ints, Linear | None]:
        """The features that this step uses, and their model if there are any."""
        used = np.flatnonzero(self.sizes[place])
        rows, weights = self.features[used], self.weights[place][..., used]
        return rows, loss.model(weights, self.intercepts[place], self.means[rows]) if len(
            rows
        ) else None

    def deviances(self, values: Floats, loss: Loss, held: Bools, penalties: Floats) -> Floats:
        """(penalties, held samples), for a path that was fitted to the other samples."""
        return loss.deviances(lambda some: self.raw_scores(values[:, some], penalties), held)

    def raw_scores(self, values: Floats, penalties: Floats) -> Floats:
        """(penalties, samples), interpolated between this path's own steps as glmnet does."""
        used = take_rows(values, self.features)
        scores = self.coefficients @ (used if self.axes is None else self.axes @ used)
        scores += self.intercepts[..., None]
        place = np.interp(-penalties, -self.penalties, np.arange(len(scores)))
        before, share = place.astype(int), (place % 1).reshape(-1, *[1] * (scores.ndim - 1))
        return (1 - share) * scores[before] + share * scores[np.ceil(place).astype(int)]


def fit_path(values: Floats, loss: Loss, mixing: float, **options: Any) -> Path:
    return next(walk_path(values, loss, mixing, [STEPS], **options))


def walk_path(
    values: Floats,
    loss: Loss,
    mixing: float,
    stops: Sequence[int],
    *,
    penalties: Floats | None = None,
    shares: Floats | None = None,
    emphasis: Floats | float = 1.0,
    tolerance: float = TOLERANCE,
) -> Iterator[Path]:
    """The path up to each of these steps in turn, on standardised features.

    The penalties are given, or are these shares of the strongest that matters, or are glmnet's.
    `emphasis` stretches a feature, which lowers its penalty.
    """
    features, samples = values.shape
    standard = Scaling.learn(values, everyone(samples), lost_degrees=0)
    sds = 1 / np.where(standard.inverse_sds[0] > 0, standard.inverse_sds[0], np.inf)
    means, scales = standard.means[0], standard.inverse_sds[0] * emphasis
    design, axes = Scaling(standard.means, scales[None]).apply(values), None
    first = int(penalties is None and shares is None)  # glmnet's first step is the null model.
    if penalties is None:
        strongest = null_slopes(design, loss).max() / samples / max(mixing, 1e-3)
        weakest = 0.01 if samples < features else 1e-4
        shares = weakest ** np.linspace(0, 1, STEPS) if shares is None else shares
        penalties = max(strongest, 1e-12) * shares
    if not mixing:  # A ridge penalty ignores rotations, and descent is quick on orthogonal ones.
        axes, design = principal_axes(design)
        axes *= scales
    del values
    for used, fitted, intercepts in descend(
        design, loss, penalties, mixing, tolerance, [first, *stops]
    ):
        if loss.outputs() == 1:
            fitted, intercepts = fitted[:, 0], intercepts[:, 0]
        if axes is None:
            fitted, centre, own_axes = fitted * scales[used], means[used], None
        else:
            own_axes, used = take_rows(axes, used), np.arange(features)
            centre = own_axes @ means
        numbers = penalties[: len(fitted)], fitted, intercepts - fitted @ centre
        steps, fitted, intercepts = (own * loss.unit for own in numbers)
        yield Path(steps, used, fitted, own_axes, intercepts, means, sds)


def null_slopes(values: Floats, loss: Loss) -> Floats:
    return np.linalg.norm(np.atleast_2d(loss.null_residuals) @ values.T, axis=0)


def fit_ridge(values: Floats, loss: Loss, emphasis: Floats | float = 1.0) -> Linear:
    """One model, with a normal prior on each standardised weight."""
    penalty = np.array([1 / values.shape[1]])
    path = fit_path(values, loss, 0, penalties=penalty, emphasis=emphasis * loss.prior_sd)
    return loss.model(path.weights[0], path.intercepts[0], path.means)


def list_emphasis(features: int) -> float:
    """A long list shares the prior of a short one: its later entries owe more to chance."""
    return math.sqrt(_FULL_WEIGHT_FEATURES / max(features, _FULL_WEIGHT_FEATURES))


def fit_short_list(values: Floats, loss: Loss) -> Linear:
    squash = Squash.learn(values)
    return replace(fit_ridge(squash.apply(values), loss, list_emphasis(len(values))), squash=squash)
