"""Do probabilities mean what they say? `case` is (samples,), as are the scores."""

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.estimates import UNKNOWN, Estimate
from biosift.stats.intervals import Z

_MOST_STEPS, _SETTLED = 60, 1e-9
_SUREST = 1e-12


def expit(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def logit(share: Floats | float) -> Floats:
    share = np.clip(share, _SUREST, 1 - _SUREST)
    return np.log(share / (1 - share))


def logistic_weights(
    columns: Floats, case: Bools, offset: Floats | float, prior_sd: Floats | float
) -> Floats:
    """Of a few (columns, samples), each with a normal prior around 0. A worse step is halved."""
    precision = np.broadcast_to(1 / np.square(prior_sd), len(columns))
    weights, step, least = np.zeros(len(columns)), np.zeros(len(columns)), np.inf
    for _ in range(_MOST_STEPS):
        log_odds = offset + (tried := weights + step) @ columns
        loss = np.logaddexp(0, np.where(case, -log_odds, log_odds)).sum() + precision @ tried**2 / 2
        if loss > least:
            step /= 2
            continue
        weights, least, fitted = tried, loss, expit(log_odds)
        curvature = (columns * (fitted * (1 - fitted))) @ columns.T + np.diag(precision)
        step = np.linalg.pinv(curvature) @ (columns @ (case - fitted) - precision * weights)
        if np.abs(step).max() < _SETTLED:
            break
    return weights


def calibration_slope(
    probabilities: Floats, case: Bools, subjects: Ints, factor: float
) -> Estimate:
    """Cox's (1958), with its variance times `factor`. Classes that do not overlap have none."""
    said = logit(probabilities)
    if not (said[case].min() < said[~case].max() and said[~case].min() < said[case].max()):
        return UNKNOWN
    columns = np.array([np.ones_like(said), said - said.mean()])
    weights = logistic_weights(columns, case, 0, np.inf)
    fitted = expit(weights @ columns)
    inverse = np.linalg.pinv((columns * (fitted * (1 - fitted))) @ columns.T)
    by_subject = np.square(np.bincount(subjects, inverse[1] @ columns * (case - fitted))).sum()
    margin = Z * np.sqrt(factor * max(by_subject, inverse[1, 1]))
    return Estimate(weights[1], (weights[1] - margin, weights[1] + margin))


def platt(scores: Floats, case: Bools) -> tuple[float, float]:
    """The intercept and slope that turn scores into log-odds (Platt 1999).

    A weak prior keeps the slope finite, and scores that are worse than chance get none.
    """
    mean, spread, base = scores.mean(), scores.std() or 1.0, float(logit(case.mean()))
    columns = np.array([np.ones_like(scores), (scores - mean) / spread])
    level, slope = logistic_weights(columns, case, base, 2.5)
    return (base + level - slope * mean / spread, slope / spread) if slope > 0 else (base, 0.0)


def net_benefit(probabilities: Floats, case: Bools, thresholds: Floats) -> Floats:
    """Of acting where the probability reaches each threshold (Vickers and Elkin 2006)."""
    found, raised = (
        side.sum() - np.searchsorted(np.sort(probabilities[side]), thresholds)
        for side in (case, ~case)
    )
    return (found - raised * thresholds / (1 - thresholds)) / len(case)
