"""Penalised regression for any loss, with glmnet's objective, path and stopping rules.

Friedman, Hastie and Tibshirani 2010, doi:10.18637/jss.v033.i01.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from biosift.core.arrays import Floats, Ints, take_rows
from biosift.core.cautions import give_up
from biosift.core.jit import dot, kernel, method_step, signed, step, summing_step, unsigned
from biosift.models.base import everyone
from biosift.models.linear import Linear, Squash
from biosift.models.losses import Loss
from biosift.models.scaling import Scaling
from biosift.stats.components import principal_axes

STEPS = 100
TOLERANCE = 1e-7
_RESTING, _ADMITTED, _ENTERED = range(3)
_MOST_SWEEPS = 100_000
_SINGLE_ERROR = 1e-7
_LEAST_STEPS = 5
_LEAST_GAIN = 1e-5  # The path ends when a step explains less of the deviance than this...
_SATURATED = 0.999  # ...or when this much is explained.
_FULL_WEIGHT_FEATURES = 4
_linearise, _mean_loss = method_step("linearise"), method_step("mean")


@dataclass(frozen=True)
class Path:
    """Models from the strongest penalty to the weakest, in the features' own units.

    penalties, intercepts: (steps,). features: those that any step uses. sds: (features,).
    coefficients: (steps, features used), or (steps, axes) on the (axes, features used) `axes`.
    """

    penalties: Floats
    features: Ints
    coefficients: Floats
    axes: Floats | None
    intercepts: Floats
    sds: Floats

    @cached_property
    def weights(self) -> Floats:
        """(steps, features used). Scores do without them, which spares a ridge most of its time."""
        return self.coefficients if self.axes is None else self.coefficients @ self.axes

    def model(self, loss: Loss, place: int) -> tuple[Ints, Linear | None]:
        """The features that this step uses, and their model if there are any."""
        used = np.flatnonzero(self.weights[place])
        model = loss.model(self.weights[place, used], self.intercepts[place]) if len(used) else None
        return self.features[used], model

    def raw_scores(self, values: Floats, penalties: Floats) -> Floats:
        """(penalties, samples), interpolated between this path's own steps as glmnet does."""
        used = take_rows(values, self.features)
        scores = self.coefficients @ (used if self.axes is None else self.axes @ used)
        scores += self.intercepts[:, None]
        place = np.interp(-penalties, -self.penalties, np.arange(len(scores)))
        before, share = place.astype(int), (place % 1)[:, None]
        return (1 - share) * scores[before] + share * scores[np.ceil(place).astype(int)]


def fit_path(
    values: Floats,
    loss: Loss,
    mixing: float,
    *,
    penalties: Floats | None = None,
    shares: Floats | None = None,
    emphasis: Floats | float = 1.0,
    tolerance: float = TOLERANCE,
) -> Path:
    """Fit on standardised features. `emphasis` stretches a feature, which lowers its penalty.

    The penalties are given, or are these shares of the strongest that matters, or are glmnet's.
    """
    features, samples = values.shape
    standard = Scaling.learn(values, everyone(samples), lost_degrees=0)
    scaling = Scaling(standard.means, standard.inverse_sds * emphasis)
    design = scaling.apply(values)
    whole_path = penalties is None and shares is None
    if penalties is None:
        strongest = np.abs(design @ loss.null_residuals).max() / samples / max(mixing, 1e-3)
        weakest = 0.01 if samples < features else 1e-4
        shares = weakest ** np.linspace(0, 1, STEPS) if shares is None else shares
        penalties = max(strongest, 1e-12) * shares
    if mixing:
        used, fitted, intercepts = _descend(design, loss, penalties, mixing, tolerance, whole_path)
        fitted, axes = fitted * scaling.inverse_sds[0, used], None
        centre = scaling.means[0, used]
    else:
        # A ridge penalty ignores rotations, and descent is quick on orthogonal directions.
        axes, rotated = principal_axes(design)
        order, fitted, intercepts = _descend(rotated, loss, penalties, 0, tolerance, whole_path)
        used, axes = np.arange(features), take_rows(axes, order)
        axes *= scaling.inverse_sds
        centre = axes @ scaling.means[0]
    sds = 1 / np.where(standard.inverse_sds[0] > 0, standard.inverse_sds[0], np.inf)
    return Path(penalties[: len(fitted)], used, fitted, axes, intercepts - fitted @ centre, sds)


def fit_ridge(values: Floats, loss: Loss, emphasis: Floats | float = 1.0) -> Linear:
    """One model, with a standard normal prior on each standardised weight."""
    path = fit_path(values, loss, 0, penalties=np.array([1 / values.shape[1]]), emphasis=emphasis)
    return loss.model(path.weights[0], path.intercepts[0])


def list_emphasis(features: int) -> float:
    """A long list shares the prior of a short one: its later entries owe more to chance."""
    return math.sqrt(_FULL_WEIGHT_FEATURES / max(features, _FULL_WEIGHT_FEATURES))


def fit_short_list(values: Floats, loss: Loss) -> Linear:
    squash = Squash.learn(values)
    return replace(fit_ridge(squash.apply(values), loss, list_emphasis(len(values))), squash=squash)


def _descend(
    design: Floats, loss: Loss, penalties: Floats, mixing: float, tolerance: float, whole: bool
) -> tuple[Ints, Floats, Floats]:
    features, samples = design.shape
    weights, intercepts = np.zeros((len(penalties), features)), np.zeros(len(penalties))
    entered, screened = np.empty((2, features + 1), dtype=np.uint32)  # `_screen` writes one ahead.
    intercepts[0] = loss.null_score
    steps, used, sweeps = _path(
        np.ascontiguousarray(design),
        np.ascontiguousarray(design, dtype=np.float32),
        loss,
        penalties,
        float(mixing),
        tolerance,
        whole,
        weights,
        intercepts,
        entered,
        screened,
        np.zeros(features, dtype=np.uint8),
        np.zeros((5, features)),
        np.zeros((5, samples)),
    )
    if sweeps >= _MOST_SWEEPS:
        give_up("the penalised regression")
    order = np.argsort(entered[:used])
    return entered[order].astype(np.int64), weights[:steps, order], intercepts[:steps]


@summing_step
def _weighted_square(row: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(row)):
        total += weights[i] * row[i] * row[i]
    return total


@step
def _screen(
    design: Floats,
    rough: Floats,
    residuals: Floats,
    limit: float,
    checked: Floats,
    slope_bound: Floats,
    lengths: Floats,
    status: Ints,
    screened: Ints,
) -> int:
    """List in `screened` the resting features whose slope exceeds the limit. Returns how many.

    A slope moves no further than the residuals did since `checked`, so most need no new product.
    The others first try `rough`, the design in single precision, which may fit the cache.
    """
    moved, doubtful, found = 0.0, 0, 0
    for i in range(len(residuals)):
        moved += (residuals[i] - checked[i]) * (residuals[i] - checked[i])
        checked[i] = residuals[i]
    moved = math.sqrt(moved)
    for j in range(len(design)):
        slope_bound[j] += moved * lengths[j]
        screened[unsigned(doubtful)] = j
        doubtful += (slope_bound[j] > limit) & (status[j] == _RESTING)
    rounding = _SINGLE_ERROR * math.sqrt(dot(residuals, residuals))
    for k in range(doubtful):
        row = screened[k]
        slope_bound[row] = abs(dot(rough[row], residuals)) + rounding * lengths[row]
        if slope_bound[row] > limit and abs(dot(design[row], residuals)) > limit:
            status[row], screened[found] = _ADMITTED, row
            found += 1
    return found


@step
def _sweep(
    design: Floats,
    members: Ints,
    l1: float,
    l2: float,
    beta: Floats,
    curvature: Floats,
    variances: Floats,
    residuals: Floats,
) -> float:
    """Update each member's weight once. Returns the largest gain. Curvature -1 is not yet known."""
    largest = 0.0
    for k in range(len(members)):
        j = members[k]
        row, old = design[j], beta[j]
        slope = dot(row, residuals)
        if old == 0 and abs(slope) <= l1:
            continue
        if curvature[j] < 0:
            curvature[j] = _weighted_square(row, variances)
        slope += curvature[j] * old
        beta[j] = math.copysign(max(abs(slope) - l1, 0.0), slope) / (curvature[j] + l2)
        change = beta[j] - old
        largest = max(largest, curvature[j] * change * change)
        for i in range(len(row)):
            residuals[i] -= change * variances[i] * row[i]
    return largest


@kernel
def _path(
    design: Floats,
    rough: Floats,
    loss: Loss,
    penalties: Floats,
    mixing: float,
    tolerance: float,
    whole_path: bool,
    weights: Floats,
    intercepts: Floats,
    entered: Ints,
    screened: Ints,
    status: Ints,
    by_feature: Floats,
    by_sample: Floats,
) -> tuple[int, int, int]:
    """Coordinate descent within Newton steps, on the features that the strong rule admits.

    Column k of `weights` is feature entered[k]. Returns the steps, features and sweeps used.
    """
    features, samples = design.shape
    beta, before, curvature = by_feature[0], by_feature[1], by_feature[2]
    slope_bound, lengths = by_feature[3], by_feature[4]
    raw, variances, residuals = by_sample[0], by_sample[1], by_sample[2]
    checked, ones = by_sample[3], by_sample[4]
    intercept = intercepts[0]
    for i in range(samples):
        raw[i], ones[i] = intercept, 1
    total = _linearise(loss, raw, variances, residuals)
    null_loss = _mean_loss(loss, raw, residuals)
    precision = tolerance * null_loss
    for j in range(features):
        slope_bound[j], lengths[j] = np.inf, math.sqrt(dot(design[j], design[j]))

    used, admitted, sweeps, explained = 0, 0, 0, 0.0
    for place in range(signed(whole_path), len(penalties)):
        l1, l2 = mixing * penalties[place], (1 - mixing) * penalties[place]
        limit, solved = 2 * l1 - mixing * penalties[max(place - 1, 0)], False
        while sweeps < _MOST_SWEEPS:
            room = screened[admitted:]
            found = _screen(
                design, rough, residuals, limit, checked, slope_bound, lengths, status, room
            )
            if solved and not found:
                break
            admitted, limit, solved, unsettled = admitted + found, l1, True, True
            while unsettled and sweeps < _MOST_SWEEPS:  # A Newton step.
                start, is_full = intercept, True
                for k in range(admitted):
                    before[screened[k]], curvature[screened[k]] = beta[screened[k]], -1.0
                while sweeps < _MOST_SWEEPS:  # Sweep those that entered; then check the others.
                    members = screened[:admitted] if is_full else entered[:used]
                    gain = _sweep(design, members, l1, l2, beta, curvature, variances, residuals)
                    for k in range(admitted * is_full):
                        if status[screened[k]] == _ADMITTED and beta[screened[k]]:
                            status[screened[k]], entered[used] = _ENTERED, screened[k]
                            used += 1
                    change = dot(residuals, ones) / total
                    intercept, sweeps = intercept + change, sweeps + 1
                    for i in range(samples):
                        residuals[i] -= change * variances[i]
                    settled = max(gain, total * change * change) < precision
                    if settled and is_full:
                        break
                    is_full = settled
                unsettled = total * (intercept - start) * (intercept - start) >= precision
                for i in range(samples):
                    raw[i] += intercept - start
                for k in range(used):
                    member = entered[k]
                    row, change = design[member], beta[member] - before[member]
                    unsettled |= curvature[member] * change * change >= precision
                    for i in range(samples):
                        raw[i] += change * row[i]
                total = _linearise(loss, raw, variances, residuals)

        intercepts[place], share = intercept, 1 - _mean_loss(loss, raw, residuals) / null_loss
        for k in range(used):
            weights[place, k] = beta[entered[k]]
        gain, explained = share - explained, share
        finished = place + 1 >= _LEAST_STEPS and (gain < _LEAST_GAIN or explained > _SATURATED)
        if finished or sweeps >= _MOST_SWEEPS:
            return place + 1, used, sweeps
    return len(penalties), used, sweeps
