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
from biosift.models.path import null_slopes
from biosift.models.pls_model import comparable, pls_model
from biosift.models.plsda import regress
from biosift.models.scaling import Scaling
from biosift.outcomes.base import CONTINUOUS, MORE_CLASSES, TWO_CLASSES, Kinds, Outcome
from biosift.selectors.base import PLS_SCALE, Column, Details, Selection, Selector, Signature
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort


@dataclass(frozen=True)
class SparseFits:
    """weights: (targets, resamples, features). intercepts: (targets, resamples)."""

    active: Bools
    weights: Floats
    intercepts: Floats

    def as_log_odds(self, values: Floats, case: Bools, counts: Ints) -> "SparseFits":
        """A discriminant on the PLS scores points the same way as the regression on them."""
        rows, sizes = self.active.any(axis=0), counts.sum(axis=1)
        fitted, share = self.weights[0][:, rows] @ values[rows], counts @ case / sizes
        case_mean = (counts * fitted) @ case / (sizes * share)
        control_mean = (counts * fitted) @ ~case / (sizes * (1 - share))
        within = fitted - np.where(case, case_mean[:, None], control_mean[:, None])
        variance = np.vecdot(counts * within, within) / np.maximum(sizes - 2, 1)
        slope = (case_mean - control_mean) / np.maximum(variance, 1e-9)
        intercepts = np.log(share / (1 - share)) - slope * (case_mean + control_mean) / 2
        return SparseFits(self.active, slope[:, None] * self.weights, intercepts[None])


def sparse_fits(
    values: Floats,
    outcome: Outcome,
    counts: Ints,
    scaling: Scaling,
    sparsity: float,
    components: int,
) -> Iterator[SparseFits]:
    """The models with 1, 2... components, as the SIMPLS form of the method gives them.

    Its deflation leaves the active features no covariance with the outcome, and the others all
    of theirs. So each step thresholds the covariances of the features that are still out.
    """
    targets = comparable(outcome.targets)
    means = targets @ counts.T / counts.sum(axis=1)
    covariance = np.linalg.norm((counts * (targets[:, None] - means[..., None])) @ values.T, axis=0)
    covariance *= scaling.inverse_sds
    active = np.zeros(covariance.shape, dtype=bool)
    for component in range(1, components + 1):
        left = np.where(active, 0, covariance)
        active = active | (left > sparsity * left.max(axis=1, keepdims=True))
        rows = np.flatnonzero(active.any(axis=0))
        masked = Scaling(scaling.means[:, rows], (scaling.inverse_sds * active)[:, rows])
        pls = regress(values[rows], targets[:, None], counts, masked, component)
        weights = np.zeros((len(targets), *active.shape))
        weights[..., rows] = used = pls.weights * masked.inverse_sds
        fits = SparseFits(active, weights, means - np.vecdot(used, masked.means))
        is_binary = outcome.kind == TWO_CLASSES
        yield fits.as_log_odds(values, outcome.codes == 1, counts) if is_binary else fits


@dataclass(frozen=True, kw_only=True)
class Splsda(Selector):
    name: ClassVar[str] = "splsda"
    scale: ClassVar[str] = PLS_SCALE
    least_threaded: ClassVar[int] = 200_000
    references: ClassVar[tuple[str, ...]] = ("chun",)
    outcomes: ClassVar[Kinds] = frozenset({TWO_CLASSES, MORE_CLASSES, CONTINUOUS})

    sparsities: tuple[float, ...] = option(
        (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
        "Sparsities to try",
        "Comma-separated values of eta. A higher one keeps fewer features.",
        bounds=(0, 0.999),
    )
    max_components: int = option(5, "Most components", bounds=(1, 10))

    def description(self) -> str:
        return (
            "Features were selected by sparse PLS, with the sparsity and "
            f"the number of components (at most {self.max_components}) chosen by cross-validation."
        )

    def errors(self, values: Floats, outcome: Outcome, folds: Ints) -> Floats:
        """(sparsities, components) held out: the share misclassified, or the squared error."""
        counts = (folds != np.arange(folds.max() + 1)[:, None]).astype(np.int64)
        scaling = Scaling.learn(values, counts)

        def error(fits: SparseFits) -> float:
            raw = (fits.weights @ values)[:, folds, np.arange(len(folds))] + fits.intercepts[
                :, folds
            ]
            if outcome.kind == TWO_CLASSES:
                return float(np.mean((raw > 0) != outcome.targets))
            return float(np.mean(np.square(raw - comparable(outcome.targets))))

        def paths(part: slice) -> list[list[float]]:
            fit = partial(sparse_fits, values, outcome, counts, scaling)
            return [
                list(map(error, fit(eta, self.max_components))) for eta in self.sparsities[part]
            ]

        return np.vstack(in_threads(paths, blocks(len(self.sparsities), values.size)))

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        values, outcome = cohort.values, cohort.outcome
        folds = resampling.folds(cohort, stream.generator(), resampling.TUNING_FOLDS)
        errors = self.errors(values, outcome, folds)
        row, column = min(
            np.ndindex(errors.shape), key=lambda at: (errors[at], at[1], -self.sparsities[at[0]])
        )
        whole = everyone(cohort.size)
        scaling = Scaling.learn(values, whole)
        *_, fits = sparse_fits(values, outcome, whole, scaling, self.sparsities[row], column + 1)
        chosen, signature, weights = np.flatnonzero(fits.active[0]), Signature(), fits.weights[:, 0]
        if len(chosen):
            model = pls_model(values[chosen], weights[:, chosen], outcome.targets, outcome.loss)
            if outcome.kind == TWO_CLASSES:
                model = Linear(model.weights, fits.intercepts.item(), 0.5, logistic=True)
            signature = Signature(chosen, model)
        weights = weights[0] if len(weights) == 1 else np.linalg.norm(weights, axis=0)
        correlation = null_slopes(values, outcome.loss) * scaling.inverse_sds[0]
        rank = places(
            ~fits.active[0], -ratio(np.abs(weights), scaling.inverse_sds[0]), -correlation
        )

        def describe(labels: Sequence[str]) -> Details:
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

        return Selection({self.key: signature}, rank, describe)
