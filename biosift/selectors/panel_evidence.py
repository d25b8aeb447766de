"""Panel's evidence: each feature's tie to the outcome, alone and beside the others."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.stats.decorrelation import decorrelated, joint_test, unit
from biosift.stats.multiplicity import adjust
from biosift.stats.ranks import average_ranks, outlier_bounds
from biosift.study.cohort import Cohort
from biosift.study.units import averaged, robust_p, strata

_PERMUTATIONS = 399
_MOST_JOINTLY = 1000  # Features or samples: the cost of a joint view is their cube.
# What sets two equally telling features apart should not change with the samples. These are the
# most that being intense, and changing by a larger fold, add to a score.
_INTENSITY_WORTH, _FOLD_WORTH = 0.2, 0.1
# Hidden batches and replicates raise every statistic a little. A real signal does more.
_LEAST_EXCESS = 1.2


@dataclass(frozen=True)
class Evidence:
    """units: one sample for each subject and outcome. The rest is (features,) but for:

    rows: (features, units) and targets: (contrasts, units), unit vectors without the covariates.
    effects: (features, contrasts) their correlations. p, q: of each feature alone.
    scores: the same once shared variation is damped. preference: a factor on those.
    """

    units: Cohort
    rows: Floats
    targets: Floats
    effects: Floats
    p: Floats
    q: Floats
    scores: Floats
    preference: Floats
    level: Floats
    sd: Floats

    @cached_property
    def strength(self) -> Floats:
        return np.linalg.norm(self.effects, axis=1)

    def merit(self, left: Floats) -> Floats:
        """`left` is what the entries leave of the targets. Its largest contrasts count most."""
        weights = left @ left.T
        squares = np.vecdot(
            self.scores @ ratio(weights, np.linalg.eigvalsh(weights)[-1]), self.scores
        )
        return np.arctanh(np.sqrt(squares.clip(0, 0.998)).round(5)) * self.preference

    def joint_p(self, tested: Bools, stream: Stream) -> float:
        """Whether these features, as a whole, are tied to the outcome."""
        subjects = np.unique(self.units.grouped.subjects, return_inverse=True)[1]
        kept = subjects % -(-len(subjects) // _MOST_JOINTLY) == 0
        units = self.units.samples(kept)
        adjuster = _Adjuster(units.covariates, strata(units))
        donors = units.grouped.permutations(stream.generator(), _PERMUTATIONS)
        outcomes = units.outcome.contrasts[:, np.vstack([np.arange(units.size), donors])]
        p, excess = joint_test(
            unit(adjuster.residuals(self.rows[:, kept])),
            tested,
            adjuster.columns,
            outcomes,
        )
        return p if excess >= _LEAST_EXCESS else 1


def weigh_evidence(cohort: Cohort) -> Evidence:
    """A feature is seen as the mean of its values and of its normal scores.

    Ranks resist outliers. Values tell a wide gap from a narrow one, which small studies need.
    """
    units = averaged(cohort, cohort.values)
    covariates = np.vstack([units.covariates, _normal(units.covariates)])
    units = replace(units, covariates=covariates, outcome=units.outcome.tamed)
    measured = replace(units, values=averaged(cohort, cohort.measured_values).values)
    p = np.nan_to_num(robust_p(measured), nan=1)
    del measured  # As large as the cohort.
    # A new sample comes without its pair, so features are judged between subjects.
    between = _Adjuster(units.covariates, np.zeros(units.size, dtype=np.int64))
    targets = np.linalg.qr(between.residuals(units.outcome.contrasts).T)[0].T.astype(np.float32)
    rows, (level, sd) = np.empty(units.values.shape, np.float32), np.empty((2, len(units.values)))

    def blend(part: slice) -> None:
        values = units.values[part]
        low, high = outlier_bounds(values)  # One failed integration must not hide a marker.
        clipped = values.clip(low[:, None], high[:, None])
        level[part], sd[part] = clipped.mean(axis=1), clipped.std(axis=1)
        views = unit(clipped - level[part, None]) + unit(_normal(values))
        rows[part] = unit(between.residuals(views))

    in_threads(blend, blocks(len(rows), units.size, 1 << 17))

    effects, scores = rows @ targets.T, np.zeros((len(rows), len(targets)))
    strongest = np.argsort(-np.vecdot(effects, effects), kind="stable")[:_MOST_JOINTLY]
    seen = strongest if min(rows.shape) > _MOST_JOINTLY else slice(None)
    scores[seen] = decorrelated(rows[seen], targets)
    usual = np.median(sd)
    preference = _INTENSITY_WORTH * np.tanh(ratio(level - np.median(level), 3 * usual))
    preference += _FOLD_WORTH * np.log2(ratio(sd, usual, 1).clip(0.5, 2))
    return Evidence(
        units, rows, targets, effects, p, adjust(p), scores, np.exp(preference), level, sd
    )


class _Adjuster:
    """Takes the strata's means and the covariates out of rows of values."""

    def __init__(self, covariates: Floats, groups: Ints) -> None:
        _, self.group, self.sizes = np.unique(groups, return_inverse=True, return_counts=True)
        scaled = unit(covariates - covariates.mean(axis=1, keepdims=True))
        _, lengths, axes = np.linalg.svd(self._centred(scaled), full_matrices=False)
        self.axes = axes[lengths > 1e-8]

    @property
    def columns(self) -> Floats:
        return np.vstack([self.group == np.c_[: len(self.sizes)], self.axes])

    def _centred(self, rows: Floats) -> Floats:
        if len(self.sizes) == 1:
            return rows - rows.mean(axis=1, keepdims=True)
        ordered = rows[:, np.argsort(self.group, kind="stable")]
        sums = np.add.reduceat(ordered, np.cumsum(self.sizes) - self.sizes, axis=1)
        return rows - (sums / self.sizes)[:, self.group]

    def residuals(self, rows: Floats) -> Floats:
        """For rows of ordinary size: what is left of one that is fully explained is set to 0."""
        left = self._centred(rows)
        if len(self.axes):
            left -= left @ self.axes.T @ self.axes
        left[np.vecdot(left, left) < 1e-16] = 0
        return left


def _normal(rows: Floats) -> Floats:
    """Centred normal quantiles of the ranks, looked up because a rank is a multiple of 0.5."""
    scores = _quantile_table(rows.shape[1]).take((2 * average_ranks(rows) - 2).astype(np.int64))
    return scores - scores.mean(axis=1, keepdims=True)


@lru_cache(4)
def _quantile_table(size: int) -> Floats:
    return ndtri((np.arange(2, 2 * size + 1) / 2 - 0.375) / (size + 0.25))
