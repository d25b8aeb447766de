"""Does a new cohort repeat the training one: each feature's effect, and the probabilities?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from biosift.core.charts import Chart, Series
from biosift.evaluation.prediction import Prediction
from biosift.outcomes.base import TWO_CLASSES
from biosift.pipeline.saved_models import SavedLinear
from biosift.stats.intervals import share_interval
from biosift.study.cohort import Cohort
from biosift.study.units import averaged

_MOST_SHOWN, _PER_BIN, _MOST_BINS = 25, 12, 10


def effect_columns(prediction: Prediction) -> dict[str, Any]:
    """Empty without new samples of known outcome. The effects are those of signature.tsv."""
    scored = [own for own in prediction.scored if own.held_out.verdict != "unchecked"]
    if not (scored and prediction.measured and prediction.features):
        return {}
    judged, measured = scored[0].judged, prediction.measured
    rows = np.flatnonzero(measured.stand_ins.is_own[: prediction.needed])
    values = np.where(np.isnan(measured.raw), np.nan, measured.values)[rows][:, judged]
    outcome, subjects = prediction.samples.outcome.take(judged), prediction.samples.subjects.codes
    units = averaged(Cohort(values, outcome, subjects[judged], values[:0]), values)
    old = np.array([feature.effect for feature in prediction.features], dtype=float)
    new = units.outcome.effects(units.values)[0]
    is_signed = not outcome.score_shape

    def directions(effects: Any) -> Any:
        return np.select([is_signed & (effects > 0), effects < 0], ["up", "down"], "NA")

    return {
        "feature": [feature.id for feature in prediction.features],
        "training_direction": directions(old),
        "new_direction": directions(new),
        "training_effect_size": old,
        "new_effect_size": new,
    }


def replication_charts(prediction: Prediction) -> Iterator[Chart]:
    yield from _calibration(prediction)
    if effects := effect_columns(prediction):
        shown = np.argsort(-np.abs(effects["training_effect_size"]), kind="stable")[:_MOST_SHOWN]
        yield Chart(
            "effects",
            "Each feature in both cohorts",
            "Feature",
            "Effect size",
            [
                Series(name, np.arange(len(shown)), effects[f"{key}_effect_size"][shown], "points")
                for name, key in (("Training", "training"), ("New cohort", "new"))
            ],
            f"The effect size is {prediction.samples.outcome.phrases.effect}. Selection inflated "
            "those of training, so expect smaller ones on the same side of 0.",
            categories=[effects["feature"][at] for at in shown],
            y_mark=0,
        )


def _calibration(prediction: Prediction) -> Iterator[Chart]:
    models = prediction.model.models
    probable = {
        own.name for own in models if isinstance(own, SavedLinear) and own.link == "logistic"
    }
    series = []
    for scored in prediction.scored:
        scores = scored.held_out.scores
        if scored.name in probable and scored.held_out.verdict != "unchecked":
            count = int(np.clip(len(scores.truth) // _PER_BIN, 2, _MOST_BINS))
            bins = np.array_split(np.argsort(scores.shown, kind="stable"), count)
            said, was = (
                [side[own].mean() for own in bins] for side in (scores.shown, scores.truth)
            )
            low, high = np.transpose(
                [share_interval(share, len(own)) for share, own in zip(was, bins, strict=True)]
            )
            series.append(Series(scored.name, said, was, low=low, high=high))
    if series and prediction.samples.outcome.kind == TWO_CLASSES:
        caption = (
            "Samples are grouped by their probability, with 95% intervals. Points off the diagonal "
            "mean another scale, or another share of cases, than in training."
        )
        labels = "Predicted probability of the case", "Share of cases"
        yield Chart("calibration", "Calibration", *labels, series, caption, diagonal=True)
