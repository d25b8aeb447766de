"""PAM on all features: those that survive the cross-validated shrinkage are selected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.charts import Chart, Series
from biosift.core.streams import Stream
from biosift.models.centroids import THRESHOLDS, Draws, tune
from biosift.models.many_centroids import tune_many
from biosift.outcomes.base import MORE_CLASSES, TWO_CLASSES, Kinds
from biosift.selectors.base import PAM_SCALE, Column, Details, Selection, Selector, Signature
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort


@dataclass(frozen=True, kw_only=True)
class Pam(Selector):
    name: ClassVar[str] = "pam"
    scale: ClassVar[str] = PAM_SCALE
    references: ClassVar[tuple[str, ...]] = ("tibshirani",)
    outcomes: ClassVar[Kinds] = frozenset({TWO_CLASSES, MORE_CLASSES})

    def description(self) -> str:
        return (
            "Features were selected by nearest shrunken centroids (PAM), at the largest threshold "
            "with the lowest cross-validated error."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        if cohort.outcome.kind == TWO_CLASSES:
            everything = np.arange(len(cohort.values))
            draws, signature = tuned_signature(cohort, everything, stream, balanced=False)
            contrasts, chart = draws.contrasts, tuning_chart(draws)
        else:
            folds = resampling.folds(cohort, stream.generator(), resampling.TUNING_FOLDS)
            thresholds, errors, best, contrasts, model = tune_many(
                cohort.values, cohort.outcome.codes, folds, THRESHOLDS
            )
            kept, chart = (
                np.flatnonzero(model.weights.any(axis=0)),
                _chart(thresholds, errors, best),
            )
            signature = Signature(
                kept, replace(model, weights=model.weights[:, kept]) if len(kept) else None
            )

        def describe(labels: Sequence[str]) -> Details:
            return Details(
                {"pam_score": Column(contrasts)},
                charts=[chart],
                why_empty="No set of features had a lower cross-validated error than none at all.",
            )

        return Selection({self.key: signature}, places(-np.abs(contrasts)), describe)


def tuned_signature(
    cohort: Cohort, features: Ints, stream: Stream, *, balanced: bool
) -> tuple[Draws, Signature]:
    """Tune PAM on these sorted features and all samples."""
    folds = resampling.folds(cohort, stream.generator(), resampling.TUNING_FOLDS)
    tuned = tune(cohort.values, cohort.case, features[None], folds[None], balanced=balanced)
    kept, model = tuned.model()
    return tuned, Signature(features[kept], model) if len(kept) else Signature()


def tuning_chart(tuned: Draws) -> Chart:
    thresholds = np.linspace(0, tuned.largest_thresholds[0], THRESHOLDS)
    return _chart(thresholds, tuned.errors[0], tuned.best[0])


def _chart(thresholds: Floats, errors: Floats, best: int) -> Chart:
    return Chart(
        "tuning",
        "Choice of PAM's threshold",
        "Shrinkage threshold",
        "Cross-validated error",
        [Series("Error", thresholds, errors)],
        "A larger threshold keeps fewer features. The dashed line is the choice.",
        x_mark=thresholds[best],
    )
