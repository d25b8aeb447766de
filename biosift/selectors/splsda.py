"""Sparse PLS-DA: sparse PLS regression on the class, then a discriminant on its scores.

Chun and Keles 2010, doi:10.1111/j.1467-9868.2009.00723.x.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.charts import Chart, Series
from biosift.core.errors import counted
from biosift.core.options import option
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.models.base import everyone
from biosift.models.linear import Linear
from biosift.models.plsda import regress
from biosift.models.scaling import Scaling
from biosift.selectors.base import Column, Details, Selection, Selector, Signature
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort


@dataclass(frozen=True)
class SparseFits:
    """Log-odds of the case: weights (resamples, features), intercepts (resamples,)."""

    active: Bools
    weights: Floats
    intercepts: Floats


def sparse_fits(
    values: Floats, case: Bools, counts: Ints, scaling: Scaling, sparsity: float, components: int
) -> Iterator[SparseFits]:
    """The models with 1, 2... components, as the SIMPLS form of the method gives them.

    Its deflation leaves the active features no covariance with the class, and the others all
    of theirs. So each step thresholds the covariances of the features that are still out.
    """
    responses = np.broadcast_to(case, counts.shape)
    sizes = counts.sum(axis=1)
    share = counts @ case / sizes
    covariance = np.abs((counts * (case - share[:, None])) @ values.T) * scaling.inverse_sds
    active = np.zeros(covariance.shape, dtype=bool)
    for component in range(1, components + 1):
        left = np.where(active, 0, covariance)
        active = active | (left > sparsity * left.max(axis=1, keepdims=True))
        rows = np.flatnonzero(active.any(axis=0))
        masked = Scaling(scaling.means[:, rows], (scaling.inverse_sds * active)[:, rows])
        pls = regress(values[rows], responses, counts, masked, component)
        used_weights, intercepts = masked.unscale(pls.weights, np.zeros(len(counts)))
        fitted = used_weights @ values[rows] + intercepts[:, None]

        # A discriminant on the PLS scores points the same way as the regression on them.
        case_mean = (counts * fitted) @ case / (sizes * share)
        control_mean = (counts * fitted) @ ~case / (sizes * (1 - share))
        within = fitted - np.where(case, case_mean[:, None], control_mean[:, None])
        variance = np.vecdot(counts * within, within) / np.maximum(sizes - 2, 1)
        slope = (case_mean - control_mean) / np.maximum(variance, 1e-9)
        weights = np.zeros(active.shape)
        weights[:, rows] = slope[:, None] * used_weights
        middle = (case_mean + control_mean) / 2
        yield SparseFits(
            active, weights, slope * (intercepts - middle) + np.log(share / (1 - share))
        )


@dataclass(frozen=True, kw_only=True)
class Splsda(Selector):
    name: ClassVar[str] = "splsda"
    references: ClassVar[tuple[str, ...]] = ("chun",)

    sparsities: tuple[float, ...] = option(
        (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
        "Sparsities to try",
        "Comma-separated values of eta. A higher one keeps fewer features.",
        bounds=(0, 0.999),
    )
    max_components: int = option(5, "Most components", bounds=(1, 10))

    def description(self) -> str:
        return (
            "Features were selected by sparse PLS discriminant analysis, with the sparsity and "
            f"the number of components (at most {self.max_components}) chosen by cross-validation."
        )

    def errors(self, values: Floats, case: Bools, folds: Ints) -> Floats:
        """The share of samples misclassified when held out, (sparsities, components)."""
        counts = (folds != np.arange(folds.max() + 1)[:, None]).astype(np.int64)
        scaling = Scaling.learn(values, counts)

        def error(fits: SparseFits) -> float:
            raw = (fits.weights @ values)[folds, np.arange(len(case))] + fits.intercepts[folds]
            return float(np.mean((raw > 0) != case))

        def paths(part: slice) -> list[list[float]]:
            fit = partial(sparse_fits, values, case, counts, scaling)
            return [
                list(map(error, fit(eta, self.max_components))) for eta in self.sparsities[part]
            ]

        return np.vstack(in_threads(paths, blocks(len(self.sparsities), values.size)))

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        values, case = cohort.values, cohort.case
        folds = resampling.folds(cohort, stream.generator(), resampling.TUNING_FOLDS)
        errors = self.errors(values, case, folds)
        row, column = min(
            np.ndindex(errors.shape), key=lambda at: (errors[at], at[1], -self.sparsities[at[0]])
        )
        whole = everyone(cohort.size)
        scaling = Scaling.learn(values, whole)
        *_, fits = sparse_fits(values, case, whole, scaling, self.sparsities[row], column + 1)
        weights, chosen = fits.weights[0], np.flatnonzero(fits.active[0])
        model = Linear(weights[chosen], float(fits.intercepts[0]), 0.5, logistic=True)
        correlation = np.abs(values @ (case - case.mean())) * scaling.inverse_sds[0]
        rank = places(
            ~fits.active[0], -ratio(np.abs(weights), scaling.inverse_sds[0]), -correlation
        )

        def describe(ids: Sequence[str]) -> Details:
            order = np.argsort(self.sparsities)
            lines = [
                Series(counted(count, "component"), sorted(self.sparsities), line[order])
                for count, line in enumerate(errors.T, start=1)
            ]
            choice = f"Chosen: sparsity {self.sparsities[row]:g}, {lines[column].name}."
            chart = Chart(
                "tuning",
                "Choice of sparsity and components",
                "Sparsity (eta)",
                "Cross-validated error",
                lines,
                choice,
                x_mark=self.sparsities[row],
            )
            return Details({"splsda_coef": Column(weights, 0.0)}, charts=[chart], notes=[choice])

        signature = Signature(chosen, model) if len(chosen) else Signature()
        return Selection({self.key: signature}, rank, describe)
