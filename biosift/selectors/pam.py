"""PAM on all features: those that survive the cross-validated shrinkage are selected."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.charts import Chart, Series
from biosift.core.streams import Stream
from biosift.models.centroids import THRESHOLDS, Draws, tune
from biosift.selectors.base import Column, Details, Selection, Selector, Signature
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort


@dataclass(frozen=True, kw_only=True)
class Pam(Selector):
    name: ClassVar[str] = "pam"
    references: ClassVar[tuple[str, ...]] = ("tibshirani",)

    def description(self) -> str:
        return (
            "Features were selected by nearest shrunken centroids (PAM), at the largest threshold "
            "with the lowest cross-validated error."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        everything = np.arange(len(cohort.values))
        tuned, signature = tuned_signature(cohort, everything, stream, balanced=False)

        def describe(ids: Sequence[str]) -> Details:
            return Details(
                {"pam_score": Column(tuned.contrasts)},
                charts=[tuning_chart(tuned)],
                why_empty="No set of features had a lower cross-validated error than none at all.",
            )

        return Selection({self.key: signature}, places(-np.abs(tuned.contrasts)), describe)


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
    return Chart(
        "tuning",
        "Choice of PAM's threshold",
        "Shrinkage threshold",
        "Cross-validated error",
        [Series("Error", thresholds, tuned.errors[0])],
        "A larger threshold keeps fewer features. The dashed line is the choice.",
        x_mark=thresholds[tuned.best[0]],
    )
