"""Does a new cohort repeat the training one in each feature's effect?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from biosift.core.charts import Chart, Series
from biosift.evaluation.prediction import Prediction
from biosift.study.cohort import Cohort
from biosift.study.units import averaged

_MOST_SHOWN = 25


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
            categories=[prediction.called(prediction.features[at]) for at in shown],
            y_mark=0,
        )
