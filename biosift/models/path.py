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
from biosift.core.cautions import give_up
from biosift.core.jit import dot, kernel, method_step, signed, step, summing_step, unsigned
from biosift.models.base import everyone
from biosift.models.linear import Linear, Squash
from biosift.models.losses import Loss, Squared
from biosift.models.scaling import Scaling
from biosift.stats.components import principal_axes

STEPS = 100
TOLERANCE = 1e-7
_RESTING, _ADMITTED, _ENTERED = range(3)
_USED, _SCREENED, _SWEEPS, _NULL_LOSS, _FINISHED = range(5)
_MOST_SWEEPS = 100_000
_SINGLE_ERROR = 1e-7
_LEAST_STEPS = 5
_LEAST_GAIN = 1e-5  # The path ends when a step explains less of the deviance than this...
_SATURATED = 0.999  # ...or when this much is explained.
_FULL_WEIGHT_FEATURES = 4
_outputs, _linearise, _mean_loss = map(method_step, ("outputs", "linearise", "mean"))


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
    for used, fitted, intercepts in _descend(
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


def _descend(
    design: Floats,
    loss: Loss,
    penalties: Floats,
    mixing: float,
    tolerance: float,
    stops: Sequence[int],
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """The features used, their (steps, outputs, used) weights, and (steps, outputs) intercepts."""
    (features, samples), outputs = design.shape, loss.outputs()
    weights = np.zeros((len(penalties), features, outputs))
    intercepts, progress = np.zeros((len(penalties), outputs)), np.zeros(5)
    entered, screened = np.empty((2, features + 1), dtype=np.uint32)  # `_screen` writes one ahead.
    by_sample, by_output = np.zeros((5, outputs, samples)), np.zeros((3, outputs))
    intercepts[0] = by_output[0] = by_sample[0].T[:] = loss.null_score
    by_sample[4] = 1
    by_feature = np.array(
        [np.zeros(features), np.full(features, np.inf), np.sqrt(np.vecdot(design, design))]
    )
    designs = np.ascontiguousarray(design), np.ascontiguousarray(design, dtype=np.float32)
    status, by_weight, steps = (
        np.zeros(features, np.uint8),
        np.zeros((2, features, outputs)),
        stops[0],
    )
    for stop in stops[1:]:
        if not progress[_FINISHED]:
            steps = _path(
                *designs, loss, not isinstance(loss, Squared), penalties[:stop], float(mixing),
                tolerance, steps, weights, intercepts, entered, screened, status, by_weight,
                by_feature, by_sample, by_output, progress,
            )  # fmt: skip
        if progress[_SWEEPS] >= _MOST_SWEEPS:
            give_up("the penalised regression")
        order = np.argsort(entered[: int(progress[_USED])])
        yield entered[order].astype(np.int64), weights[:steps, order].mT, intercepts[:steps]


@summing_step
def _weighted_square(row: Floats, weights: Floats) -> float:
    total = 0.0
    for i in range(len(row)):
        total += weights[i] * row[i] * row[i]
    return total


@step
def _slope(row: Floats, residuals: Floats, outputs: int) -> float:
    """Its length over the outputs, which enter and leave together."""
    total = 0.0
    for k in range(outputs):
        own = dot(row, residuals[k])
        total += own * own
    return math.sqrt(total)


@step
def _screen(
    design: Floats,
    rough: Floats,
    residuals: Floats,
    outputs: int,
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
    moved, size, doubtful, found = 0.0, 0.0, 0, 0
    for k in range(outputs):
        for i in range(residuals.shape[1]):
            moved += (residuals[k, i] - checked[k, i]) * (residuals[k, i] - checked[k, i])
            checked[k, i] = residuals[k, i]
        size += dot(residuals[k], residuals[k])
    moved, rounding = math.sqrt(moved), _SINGLE_ERROR * math.sqrt(size)
    for j in range(len(design)):
        slope_bound[j] += moved * lengths[j]
        screened[unsigned(doubtful)] = j
        doubtful += (slope_bound[j] > limit) & (status[j] == _RESTING)
    for place in range(doubtful):
        row = screened[place]
        slope_bound[row] = _slope(rough[row], residuals, outputs) + rounding * lengths[row]
        if slope_bound[row] > limit and _slope(design[row], residuals, outputs) > limit:
            status[row], screened[found] = _ADMITTED, row
            found += 1
    return found


@step
def _sweep(
    design: Floats,
    members: Ints,
    l1: float,
    l2: float,
    outputs: int,
    beta: Floats,
    curvature: Floats,
    variances: Floats,
    residuals: Floats,
    slopes: Floats,
) -> float:
    """Update each member's weights once. Returns the largest gain. Curvature -1 is unknown."""
    largest = 0.0
    for place in range(len(members)):
        j, pull, held = members[place], 0.0, 0.0
        row = design[j]
        for k in range(outputs):
            slopes[k] = dot(row, residuals[k])
            pull, held = pull + slopes[k] * slopes[k], held + abs(beta[j, k])
        if held == 0 and pull <= l1 * l1:
            continue
        if curvature[j] < 0:
            curvature[j] = _weighted_square(row, variances)
        pull = 1e-300
        for k in range(outputs):
            slopes[k] += curvature[j] * beta[j, k]
            pull += slopes[k] * slopes[k]
        pull = abs(slopes[0]) + 1e-300 if outputs == 1 else math.sqrt(pull)
        shrink = max(pull - l1, 0.0) / (pull * (curvature[j] + l2))
        for k in range(outputs):
            change, own = shrink * slopes[k] - beta[j, k], residuals[k]
            beta[j, k] = shrink * slopes[k]
            largest = max(largest, curvature[j] * change * change)
            for i in range(len(row)):
                own[i] -= change * variances[i] * row[i]
    return largest


@kernel
def _path(
    design: Floats,
    rough: Floats,
    loss: Loss,
    bends: bool,
    penalties: Floats,
    mixing: float,
    tolerance: float,
    first: int,
    weights: Floats,
    intercepts: Floats,
    entered: Ints,
    screened: Ints,
    status: Ints,
    by_weight: Floats,
    by_feature: Floats,
    by_sample: Floats,
    by_output: Floats,
    progress: Floats,
) -> int:
    """Coordinate descent within Newton steps, on the features that the strong rule admits.

    Row r of a step's `weights` is feature entered[r]. Returns the steps that are done.
    The arrays keep the state, so that a second call goes on where the first stopped.
    """
    samples, outputs = design.shape[1], _outputs(loss)
    beta, before = by_weight[0], by_weight[1]
    curvature, slope_bound, lengths = by_feature[0], by_feature[1], by_feature[2]
    raw, residuals, checked = by_sample[0], by_sample[1], by_sample[2]
    variances, ones = by_sample[3, 0], by_sample[4, 0]
    intercept, start, slopes = by_output[0], by_output[1], by_output[2]
    total = _linearise(loss, raw, variances, residuals)
    now = _mean_loss(loss, raw, residuals)
    progress[_NULL_LOSS] = null_loss = progress[_NULL_LOSS] or now
    precision, explained = tolerance * null_loss, 1 - now / null_loss
    used, admitted, sweeps = (
        signed(progress[_USED]),
        signed(progress[_SCREENED]),
        signed(progress[_SWEEPS]),
    )
    for place in range(first, len(penalties)):
        l1, l2 = mixing * penalties[place], (1 - mixing) * penalties[place]
        limit, solved = 2 * l1 - mixing * penalties[max(place - 1, 0)], False
        while sweeps < _MOST_SWEEPS:
            room = screened[admitted:]
            found = _screen(
                design,
                rough,
                residuals,
                outputs,
                limit,
                checked,
                slope_bound,
                lengths,
                status,
                room,
            )
            if solved and not found:
                break
            admitted, limit, solved, unsettled = admitted + found, l1, True, True
            while unsettled and sweeps < _MOST_SWEEPS:  # A Newton step.
                is_full, unsettled = True, False
                for k in range(outputs):
                    start[k] = intercept[k]
                    for r in range(admitted):
                        before[screened[r], k], curvature[screened[r]] = beta[screened[r], k], -1.0
                while sweeps < _MOST_SWEEPS:  # Sweep those that entered; then check the others.
                    members, sweeps = screened[:admitted] if is_full else entered[:used], sweeps + 1
                    gain = _sweep(
                        design,
                        members,
                        l1,
                        l2,
                        outputs,
                        beta,
                        curvature,
                        variances,
                        residuals,
                        slopes,
                    )
                    for k in range(outputs):
                        for r in range(admitted * is_full):
                            if status[screened[r]] == _ADMITTED and beta[screened[r], k]:
                                status[screened[r]], entered[used] = _ENTERED, screened[r]
                                used += 1
                        own = residuals[k]
                        change = dot(own, ones) / total
                        intercept[k], gain = (
                            intercept[k] + change,
                            max(gain, total * change * change),
                        )
                        for i in range(samples):
                            own[i] -= change * variances[i]
                    if gain < precision and is_full:
                        break
                    is_full = gain < precision
                for k in range(outputs):
                    own, change = raw[k], intercept[k] - start[k]
                    unsettled |= total * change * change >= precision
                    for i in range(samples):
                        own[i] += change
                    for r in range(used):
                        member = entered[r]
                        row, change = design[member], beta[member, k] - before[member, k]
                        unsettled |= curvature[member] * change * change >= precision
                        for i in range(samples):
                            own[i] += change * row[i]
                total = _linearise(loss, raw, variances, residuals)
                unsettled &= bends  # One step solves a quadratic loss.

        share = 1 - _mean_loss(loss, raw, residuals) / null_loss
        for k in range(outputs):
            intercepts[place, k] = intercept[k]
            for r in range(used):
                weights[place, r, k] = beta[entered[r], k]
        gain, explained = share - explained, share
        finished = place + 1 >= _LEAST_STEPS and (gain < _LEAST_GAIN or explained > _SATURATED)
        progress[_USED], progress[_SCREENED], progress[_SWEEPS] = used, admitted, sweeps
        if finished or sweeps >= _MOST_SWEEPS:
            progress[_FINISHED] = 1
            return place + 1
    return len(penalties)
