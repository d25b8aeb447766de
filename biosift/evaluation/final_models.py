"""What validation teaches the model that is saved: how far to trust it, and where to cut."""

from dataclasses import replace

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.settings import Aim
from biosift.evaluation.cutoffs import cut_for
from biosift.evaluation.folds import score_fold
from biosift.models.linear import Linear
from biosift.outcomes.base import PROBABILITY, TWO_CLASSES, Scores
from biosift.selectors.base import Signature
from biosift.stats.calibration import logistic_weights, logit, platt
from biosift.study.cohort import Cohort

_FACTOR_SD, _LEAST_FACTOR = 1.0, 0.05
_SUREST = 1e-15


def boldness(scores: Scores) -> float:
    """The factor on the log-odds that held-out samples ask for, drawn towards 1 if they are few."""
    if scores.scale != PROBABILITY or scores.unscored.all():
        return 1
    own = scores.take(~scores.unscored)
    case = own.truth == 1
    evidence = own.raw - float(logit(float(scores.truth.mean())))
    change = logistic_weights(evidence[None], case, own.raw, _FACTOR_SD)[0]
    return max(1 + float(change), _LEAST_FACTOR)


def final_signature(
    signature: Signature, cohort: Cohort, scores: Scores, aim: Aim | None
) -> Signature:
    """No sample changes its rank, nor its class unless there is an aim."""
    model, calibration = signature.predictor, None
    if model is None or cohort.outcome.kind != TWO_CLASSES or scores.unscored.all():
        return signature
    if isinstance(model, Linear) and scores.scale == PROBABILITY:
        factor, pivot = boldness(scores), logit(model.cutoff)
        intercept = float(pivot + factor * (model.intercept - pivot))
        model = replace(model, weights=factor * model.weights, intercept=intercept)
    seen: Floats = cohort.features(signature.features).values
    own = score_fold(signature.features, model, seen, [seen[:, :1]], cohort.outcome)
    if scores.scale != PROBABILITY and own.spread and scores.spread:
        level, slope = platt((scores.raw - scores.centre) / scores.spread, scores.truth == 1)
        calibration = float(level - slope * own.centre / own.spread), float(slope / own.spread)
    if aim:
        cutoff = float(model.link(np.array([own.centre + own.spread * cut_for(aim, scores)]))[0])
        if isinstance(model, Linear) and model.logistic:
            cutoff = float(np.clip(cutoff, _SUREST, 1 - _SUREST))
        model = replace(model, cutoff=cutoff)  # type: ignore[type-var]
    return Signature(signature.features, model, calibration)
