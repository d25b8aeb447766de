"""Whether held-out scores follow the outcome beyond some other explanation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.core.errors import joined
from biosift.evaluation.confounding import Association
from biosift.outcomes.base import Scores
from biosift.study.cohort import Cohort
from biosift.study.columns import is_technical
from biosift.study.design import Design
from biosift.study.scale import Scale
from biosift.study.units import averaged, pairs

LEVEL = "the samples' overall level"
_CLEAR_P = 0.005  # Two-sided. About 2.5% one-sided, as the folds' dependence doubles the variance.
_KEPT = 0.5  # A rival that leaves this much of the evidence explains too little to matter.
_LEAST_FEATURES = 20  # Fewer have no overall level but that of their markers.


@dataclass(frozen=True)
class Rival:
    """One explanation against one model. alone, together: the primary metric without and with it.

    decides: whether it bears on the verdict, as all but an undeclared biological column do.
    """

    name: str
    explains: bool
    decides: bool = True
    alone: float = np.nan
    together: float = np.nan


def leveller(design: Design) -> Callable[[Floats, Bools], Floats] | None:
    samples = design.sorting.samples
    levels = np.nan_to_num(samples.levels[design.members])
    is_wide = len(design.cohort.values) >= _LEAST_FEATURES
    return (
        partial(_levelled, samples.scale, levels)
        if is_wide and samples.scale.is_continuous
        else None
    )


def _levelled(scale: Scale, levels: Floats, values: Floats, columns: Bools) -> Floats:
    return (
        values / 2 ** levels[columns] if scale.is_raw else scale.with_gaps(values) - levels[columns]
    )


def weigh_rivals(design: Design, tied: Iterable[Association], scores: Scores) -> list[Rival]:
    """The overall level, the declared covariates, and each other column tied to the class."""
    if np.isnan(scores.raw).any():
        return []
    cohort = replace(
        design.cohort.grouped,
        values=np.atleast_2d(scores.raw),
        covariates=np.empty((0, len(scores.truth))),
    )
    plain = _evidence(cohort)

    def explains(adjusted: Cohort) -> bool:
        left = _evidence(adjusted)
        return left.t < _KEPT * plain.t and not left.is_clear

    found = [Rival(LEVEL, explains(replace(cohort, values=np.atleast_2d(scores.levelled))))]
    if design.covariates:
        declared = replace(cohort, covariates=design.cohort.covariates)
        found.append(Rival(joined(design.covariates), explains(declared)))
    for own in tied:
        if own.is_strong and (own.column not in design.covariates or is_technical(own.column)):
            known = replace(cohort, covariates=own.columns).samples(~np.isnan(own.columns[0]))
            fits = (_fit(known, np.vstack([known.covariates, known.values[:n]])) for n in (0, None))
            found.append(Rival(own.column, explains(known), is_technical(own.column), *fits))
    return found


def adds_to_covariates(design: Design, scores: Scores) -> bool:
    rows = np.nan_to_num(np.atleast_2d(scores.raw))
    return _evidence(replace(design.cohort.grouped, values=rows)).is_clear


class _Evidence(NamedTuple):
    t: float
    p: float

    @property
    def is_clear(self) -> bool:
        return self.t > 0 and self.p <= _CLEAR_P


def _evidence(scores: Cohort) -> _Evidence:
    """Of the outcome, in a linear model of the scores; with several classes, the mean of each's.

    It is none if the covariates determine the outcome.
    """
    from scipy.special import stdtr, stdtrit

    from biosift.stats.linear_tests import linear_test

    units, each = averaged(scores, scores.values), []
    freedom = max(units.size - len(units.covariates) - 2, 1)
    for row, target in zip(units.values, units.outcome.tamed.targets, strict=True):
        test = linear_test(row[None], target[None], units.covariates, pairs(units))
        each.append(np.copysign(stdtrit(freedom, test.p.clip(1e-300) / 2), test.difference))
    t = float(np.nan_to_num(each).mean())
    return _Evidence(t, float(2 * stdtr(freedom, -abs(t))))


def _fit(cohort: Cohort, columns: Floats) -> float:
    """The primary metric of these few columns, combined by least squares."""
    centred = columns - columns.mean(axis=1, keepdims=True)
    weights = np.linalg.lstsq(centred.T, cohort.outcome.tamed.targets.T)[0]
    return cohort.outcome.rate((weights.T @ centred).round(9))
