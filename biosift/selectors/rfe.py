"""Recursive feature elimination, with biosigner's classifiers, bootstraps and ranks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Ints, take_rows
from biosift.core.charts import Chart, Series
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.models.base import mean_accuracy
from biosift.selectors.base import CLASSIFIERS, Column, Details, Selection, Signature
from biosift.selectors.pls_quality import pls_quality
from biosift.selectors.wrapping import (
    Wrapper,
    classifiers_option,
    consensus,
    final_signature,
    median_ranks,
)
from biosift.study.cohort import Cohort
from biosift.study.resampling import bootstraps

DROPPED_SHARE = 0.2


@dataclass(frozen=True)
class _Elimination:
    rank: Ints
    accuracy_by_size: dict[int, float]
    signature: Signature


@dataclass(frozen=True, kw_only=True)
class Rfe(Wrapper):
    name: ClassVar[str] = "rfe"
    references: ClassVar[tuple[str, ...]] = ("guyon", "rinaudo")

    classifiers: tuple[str, ...] = classifiers_option("svm")

    def description(self) -> str:
        return (
            f"Features were selected by recursive elimination around {self.classifier_text()}: "
            f"the worst {DROPPED_SHARE:.0%} over {self.bootstraps} bootstraps were dropped at "
            "each step, and the most accurate subset was kept."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        runs = in_threads(lambda name: self._eliminate(name, cohort, stream / name), self.chosen)
        left_out = np.ones(len(cohort.values), dtype=np.int64)
        for run in runs:
            left_out[run.signature.features] = 0

        def describe(labels: Sequence[str]) -> Details:
            columns, figures, lines = {}, {}, []
            for name, model, run in zip(self.chosen, self.model_names, runs, strict=True):
                columns[f"{model}_rank"] = Column(run.rank)
                sizes, accuracies = zip(*run.accuracy_by_size.items(), strict=True)
                lines.append(Series(CLASSIFIERS[name], sizes, accuracies))
                if name == "plsda":
                    figures[model] = pls_quality(cohort, run.signature.features, stream)
            chart = Chart(
                "tuning",
                "Accuracy along the elimination",
                "Features left",
                "Apparent balanced accuracy",
                lines,
                "The peak is kept. It is optimistic: these samples also chose the features.",
                log_x=True,
            )
            return Details(columns, figures, charts=[chart])

        signatures = {
            model: run.signature for model, run in zip(self.model_names, runs, strict=True)
        }
        return Selection(signatures, consensus([run.rank for run in runs], left_out), describe)

    def _eliminate(self, name: str, cohort: Cohort, stream: Stream) -> _Elimination:
        rng, fit = stream.generator(), self.classifier(name)
        # The same bootstraps at every size, so that accuracies differ by the features alone.
        counts = bootstraps(cohort, rng, self.bootstraps)
        remaining = np.arange(len(cohort.values))
        rank = np.zeros(len(remaining), dtype=np.int64)
        accuracy_by_size = {}
        while size := len(remaining):
            fits = fit(take_rows(cohort.values, remaining), cohort.case, counts, rng)
            accuracy_by_size[size] = round(mean_accuracy(fits, cohort.case, counts), 12)
            ordered = remaining[median_ranks(fits.importances)[1]]
            rank[ordered] = np.arange(1, size + 1)
            remaining = np.sort(ordered[: size - max(1, round(DROPPED_SHARE * size))])
        best = max(accuracy_by_size, key=lambda size: (accuracy_by_size[size], -size))
        signature = final_signature(fit, cohort, np.flatnonzero(rank <= best), stream / "final")
        return _Elimination(rank, accuracy_by_size, signature)
