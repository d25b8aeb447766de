"""Whether a study suits the test that anova was asked for."""

from collections.abc import Iterator

import numpy as np

from biosift.core.arrays import Bools, ratio
from biosift.core.cautions import DOUBT, GRAVE, Caution
from biosift.core.naming import named
from biosift.stats.effects import class_moments, skewness
from biosift.study.cohort import Cohort
from biosift.study.units import UNPAIRED, averaged, strata

_RANK_TESTS = ("mann-whitney", "wilcoxon")
_POOLING_TESTS = ("anova", "mann-whitney")
_STRONG_SKEW = 2
_UNDERSTATED, _OVERSTATED = 1.25, 2  # Factors by which the pooled error variance is wrong.
_MOST_FEATURES = 2000


def assumption_cautions(test: str, cohort: Cohort, selected: Bools) -> Iterator[Caution]:
    skews = np.abs(skewness(cohort.values[selected]))
    if test not in _RANK_TESTS and len(skews) and np.median(skews) > _STRONG_SKEW:
        yield DOUBT.caution(
            "skew",
            "The selected features are strongly skewed.",
            "The p-values may be too "
            f"small, above all with unequal classes. Use a rank test, or {named('log', 'log10')} "
            "on raw intensities; write NA for a zero that means not measured.",
        )
    step = -(-len(cohort.values) // _MOST_FEATURES)
    units = averaged(cohort, cohort.values[::step])
    is_single = strata(units) == UNPAIRED
    if is_single.all():
        if test in _POOLING_TESTS and len(skews) and _understatement(units) > _UNDERSTATED:
            yield GRAVE.caution(
                "uneven_variance",
                "A small class varies more than the others.",
                f"The p-values are too small. Use {named('test', 'welch')}.",
            )
    elif test == "anova" and is_single.any() and _overstatement(units, is_single) > _OVERSTATED:
        yield DOUBT.caution(
            "dropouts",
            "Unpaired subjects may hide markers.",
            f"The {is_single.sum()} unpaired subjects add much more noise than evidence, "
            f"so markers may be missed. {named('test', 'paired-t')} uses the pairs alone.",
        )


def _understatement(units: Cohort) -> float:
    """The variance of a difference between classes, over what their pooled variance implies."""
    sizes, _, variances = class_moments(units.values, units.outcome.codes)
    pooled = np.average(variances, axis=1, weights=sizes - 1)
    return float(ratio(np.average(variances, axis=1, weights=1 / sizes), pooled, 1).mean())


def _overstatement(units: Cohort, is_single: Bools) -> float:
    """The error variance with the unpaired subjects, over that within the paired ones alone."""
    values = (
        units.values - class_moments(units.values, units.outcome.codes)[1][:, units.outcome.codes]
    )
    subjects = np.unique(units.subjects[~is_single], return_inverse=True)[1]
    sizes, _, variances = class_moments(values[:, ~is_single], subjects)
    within, degrees = np.average(variances, axis=1, weights=sizes - 1), (sizes[0] - 1).sum()
    singles = values[:, is_single].var(axis=1) * is_single.sum()
    together = (within * degrees + singles) / (degrees + is_single.sum() - 1)
    return float(np.median(ratio(together, within, 1)))
