"""Coordinate descent along a path of penalties, on standardised features."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.cautions import give_up
from biosift.core.jit import dot, kernel, method_step, signed, step, summing_step, unsigned
from biosift.models.losses import Loss, Squared

_RESTING, _ADMITTED, _ENTERED = range(3)
_USED, _SCREENED, _SWEEPS, _NULL_LOSS, _FINISHED = range(5)
_MOST_SWEEPS = 100_000
_SINGLE_ERROR = 1e-7
_LEAST_STEPS = 5
_LEAST_GAIN = 1e-5  # The path ends when a step explains less of the deviance than this...
_SATURATED = 0.999  # ...or when this much is explained.
_outputs, _linearise, _mean_loss = map(method_step, ("outputs", "linearise", "mean"))


def descend(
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
