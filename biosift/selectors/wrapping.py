"""What biosigner and RFE share: three classifiers, their bootstraps, and median ranks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from biosift.core.arrays import Floats, Ints, take_rows
from biosift.core.options import option
from biosift.core.streams import Stream
from biosift.models.base import Classifier, everyone
from biosift.models.forest import fit_forests
from biosift.models.plsda import fit_plsda
from biosift.models.svm import fit_svm
from biosift.selectors.base import CLASSIFIERS, PLS_SCALE, Selector, Signature
from biosift.stats.ranks import average_ranks, places
from biosift.study.cohort import Cohort

_MANY_FEATURES, _MANY_SAMPLES = 2500, 250
_TREES_FOR_ONE, _TREES_FOR_MANY = 64, 250  # The least, by the number of features.
_LEAST_THREADED = 2000  # Cells, with forests, which grow outside the GIL.
_SCALES = {
    "plsda": PLS_SCALE,
    "randomforest": "Share of the trees that vote for the case",
    "svm": "Distance from the SVM's boundary",
}


def classifiers_option(*default: str) -> Any:
    return option(default, "Classifiers", "Each gives its own signature.", choices=CLASSIFIERS)


@dataclass(frozen=True, kw_only=True)
class Wrapper(Selector):
    classifiers: tuple[str, ...] = classifiers_option(*CLASSIFIERS)
    bootstraps: int = option(50, "Bootstraps", "Resamples in each round.", bounds=(2, 1000))
    trees: int = option(
        500,
        "Trees per forest",
        "Bootstraps of few features or many samples need, and get, fewer.",
        bounds=(1, 5000),
    )
    svm_ranking: str = option(
        "weight",
        "SVM ranking",
        "R biosigner multiplies by the variance, which depends on the units but is steadier on "
        "unlogged microarrays.",
        choices={"weight": "Squared weight", "variance": "Squared weight times variance"},
    )

    @property
    def chosen(self) -> list[str]:
        """The chosen classifiers in their usual order, however they were listed."""
        return [name for name in CLASSIFIERS if name in self.classifiers]

    @property
    def model_names(self) -> tuple[str, ...]:
        return tuple(f"{self.key}_{name}" for name in self.chosen)

    def gains_by_threads(self, cohort: Cohort) -> bool:
        has_forests = "randomforest" in self.chosen and cohort.values.size >= _LEAST_THREADED
        return has_forests or super().gains_by_threads(cohort)

    def scale_of(self, model: str) -> str:
        return next(scale for name, scale in _SCALES.items() if name in model.split("_"))

    def only(self, models: Iterable[str]) -> "Wrapper":
        return replace(self, classifiers=tuple(m.removeprefix(f"{self.key}_") for m in models))

    def classifier(self, name: str, shape: tuple[int, ...] | None = None) -> Classifier:
        """`shape` is that of a matrix to be bootstrapped."""
        if name == "randomforest":
            return partial(fit_forests, trees=self._trees_for(*shape) if shape else self.trees)
        if name == "svm":
            return partial(fit_svm, variance_weighted=self.svm_ranking == "variance")
        return fit_plsda

    def _trees_for(self, features: int, samples: int) -> int:
        """With few features each is tried more often, and many samples judge it better."""
        width = features / _MANY_FEATURES * min(1, _MANY_SAMPLES / samples)
        least = min(_TREES_FOR_ONE * math.cbrt(features), _TREES_FOR_MANY)
        return round(min(max(self.trees * math.sqrt(width), least), self.trees))

    def classifier_text(self) -> str:
        forest = f" (up to {self.trees} trees a forest)" if "randomforest" in self.chosen else ""
        return ", ".join(CLASSIFIERS[name] for name in self.chosen) + forest


def final_signature(fit: Classifier, cohort: Cohort, features: Ints, stream: Stream) -> Signature:
    """Fit one model to all samples."""
    if not len(features):
        return Signature()
    values = take_rows(cohort.values, features)
    fits = fit(values, cohort.case, everyone(cohort.size), stream.generator())
    return Signature(features, fits.predictor(0))


def median_ranks(importances: Floats) -> tuple[Floats, Ints]:
    """Each feature's median rank over the resamples, and the features from best to worst."""
    ranks = average_ranks(-importances)
    ordered = ranks.T.astype(np.float32, order="C")  # Exact, and far faster to sort.
    ordered.sort()
    median = ordered[:, [(len(ranks) - 1) // 2, len(ranks) // 2]].mean(axis=1, dtype=float)
    return median, np.lexsort((ranks.mean(axis=0), median))


def consensus(ranks: Sequence[Ints], group: Ints) -> Ints:
    """One ranking from several classifiers': by `group` (low first), then by median rank."""
    return places(group, np.median(ranks, axis=0), np.min(ranks, axis=0))
