"""Cox's test of each feature, Kaplan-Meier curves and concordance. NaN is not measured."""

import numpy as np
from scipy.special import chdtrc

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.jit import kernel
from biosift.core.parallel import in_threads
from biosift.stats.linear_tests import TestResult

_MOST_STEPS, _SETTLED, _LONGEST_STEP = 40, 1e-7, 2


def kaplan_meier(times: Floats, events: Bools) -> tuple[Floats, Floats]:
    """The distinct times, and the share without an event after each."""
    moments, at, counts = np.unique(times, return_inverse=True, return_counts=True)
    return moments, np.cumprod(1 - np.bincount(at, events) / np.cumsum(counts[::-1])[::-1])


def cox_test(values: Floats, times: Floats, events: Bools, covariates: Floats) -> TestResult:
    """The likelihood-ratio test and log hazard ratio of R's coxph, with Efron's rule for ties."""
    order = np.lexsort((events, -times))  # Each event's risk set is then a prefix.
    times, events, covariates = times[order], events[order], _standard(covariates[:, order])[0]
    p, difference = np.full((2, len(values)), np.nan)
    has_gaps = np.isnan(values.sum(axis=1))

    def test(rows: Ints) -> None:
        own = values[rows].take(order, axis=1)
        measured, (own, sds) = ~np.isnan(own), _standard(own)
        others = np.broadcast_to(covariates, (len(own), *covariates.shape))
        # Complete features share the model without them.
        few = slice(None if has_gaps[rows[0]] else 1)
        before = _maximise(others[few], measured[few], times, events)[0]
        after, beta = _maximise(
            np.concatenate([others, own[:, None]], axis=1), measured, times, events
        )
        testable = (sds > 0) & (measured & events).any(axis=1)
        p[rows] = np.where(testable, chdtrc(1, 2 * np.maximum(after - before, 0)), np.nan)
        difference[rows] = ratio(beta[:, -1], sds * testable, np.nan)

    kinds, cells = (
        (np.flatnonzero(~has_gaps), np.flatnonzero(has_gaps)),
        len(times) * (len(covariates) + 1) ** 2,
    )
    in_threads(test, [rows[part] for rows in kinds for part in blocks(len(rows), cells, 1 << 16)])
    return TestResult(p, difference)


def _standard(rows: Floats) -> tuple[Floats, Floats]:
    counts = np.sum(~np.isnan(rows), axis=1)
    centred = np.nan_to_num(rows - ratio(np.nansum(rows, axis=1), counts)[:, None])
    sds = np.sqrt(ratio(np.vecdot(centred, centred), counts))
    sds *= sds > 1e-12 * np.nanmax(np.abs(rows), axis=1, initial=0)
    return ratio(centred, sds[:, None]), sds


def _maximise(x: Floats, measured: Bools, times: Floats, events: Bools) -> tuple[Floats, Floats]:
    """Newton's method for (models, columns, samples), latest first. A worse step is halved."""
    at = np.flatnonzero(events)
    _, group, sizes = np.unique(-times[at], return_inverse=True, return_counts=True)
    starts = np.cumsum(sizes) - sizes
    first, last, counted = at[starts][group], at[starts + sizes - 1][group], measured[:, at]
    tied, seen = (
        np.add.reduceat(counted, starts, axis=1, dtype=float)[:, group],
        np.cumsum(counted, axis=1),
    )
    gone = ratio(seen - (seen - counted)[:, starts[group]] - 1, tied).clip(0)

    def at_risk(weights: Floats) -> Floats:
        """(..., models, events) sums over the risk set, less Efron's share of the tied events."""
        sums = np.cumsum(weights, axis=-1)
        whole = sums.take(last, axis=-1)
        if len(sizes) == len(at):  # No ties.
            return whole
        return whole - gone * (whole - (sums - weights).take(first, axis=-1))

    x = np.moveaxis(x, 1, 0)
    observed = x.take(at, axis=-1)
    beta, step, best = np.zeros(x.shape[:2]), np.zeros(x.shape[:2]), np.full(len(measured), -np.inf)
    for _ in range(_MOST_STEPS):
        raw = np.einsum("cm,cms->ms", beta + step, x).clip(-300, 300)
        risks = np.exp(raw) * measured
        total = np.where(counted, at_risk(risks), 1)
        likelihood = np.vecdot(raw.take(at, axis=1) - np.log(total), counted)
        pulls = risks * x
        means = at_risk(pulls) / total
        slope = np.vecdot(observed - means, counted)
        curvature = np.vecdot(at_risk(pulls * x[:, None]) / total - means * means[:, None], counted)
        is_better = likelihood >= best - 1e-12
        beta, best = beta + step * is_better, np.where(is_better, likelihood, best)
        newton = np.linalg.solve(curvature.T + 1e-9 * np.eye(len(x)), slope.T[..., None])[..., 0].T
        step = np.where(is_better, newton.clip(-_LONGEST_STEP, _LONGEST_STEP), step / 2)
        if (np.abs((step * slope).sum(axis=0)) < _SETTLED).all():
            break
    return best, (beta + step).T


def concordance(scores: Floats, times: Floats, events: Bools) -> tuple[float, Floats]:
    """Harrell's C of scores that are high for early events, and how far each sample moves it."""
    order, (right, pairs) = np.lexsort((~events, times)), np.zeros((2, len(times)))
    moments = 2.0 * np.unique(times, return_inverse=True)[1] + ~events  # Censored outlive a tie.
    later = np.searchsorted(moments[order], moments[order], side="right")
    _count_pairs(
        scores[order].astype(float), np.where(events[order], later, len(times)), right, pairs
    )
    value, influence = float(ratio(right.sum(), pairs.sum(), np.nan)), np.empty(len(times))
    influence[order] = ratio(right - value * pairs, pairs.sum() / 2)
    return value, influence


@kernel
def _count_pairs(scores: Floats, later: Ints, right: Floats, pairs: Floats) -> None:
    for i in range(len(scores)):
        own = 0.0
        for j in range(later[i], len(scores)):
            worth = (scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j])
            own += worth
            right[j] += worth
            pairs[j] += 1
        right[i] += own
        pairs[i] += len(scores) - later[i]
