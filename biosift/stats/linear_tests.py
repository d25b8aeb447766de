"""F tests of the class, for every feature at once. NaN marks a value that was not measured."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.stats.effects import class_difference, class_moments

_ALIASED = 1e-10  # Of a column's sum of squares: what is left of it is rounding.


@dataclass(frozen=True)
class TestResult:
    """(features,) each; p is NaN where no test is possible.

    difference: class 1 minus class 0; with more classes, the highest minus the lowest.
    """

    p: Floats
    difference: Floats


def linear_test(
    values: Floats, classes: Floats, covariates: Floats | None = None, strata: Ints | None = None
) -> TestResult:
    """The partial F test of the class in `value ~ strata + covariates + class`, as R's lm gives.

    `classes` are the outcome's contrasts.
    """
    samples = values.shape[1]
    strata = np.zeros(samples, dtype=np.int64) if strata is None else strata
    design = classes if covariates is None else np.vstack([covariates, classes])
    p, difference = np.full((2, len(values)), np.nan)
    has_gaps = np.isnan(values.sum(axis=1))

    def test(rows: Ints) -> None:
        part = values[rows]
        # Complete features share one mask, and so one decomposition of the design.
        measured = ~np.isnan(part if has_gaps[rows[0]] else part[:1])
        p[rows], difference[rows] = _f_test(part, measured, design, len(classes), strata)

    kinds = np.flatnonzero(~has_gaps), np.flatnonzero(has_gaps)
    cells = samples * (len(design) + 1)
    in_threads(test, [rows[part] for rows in kinds for part in blocks(len(rows), cells, 1 << 17)])
    return TestResult(p, difference)


def _f_test(
    values: Floats, measured: Bools, design: Floats, class_columns: int, strata: Ints
) -> tuple[Floats, Floats]:
    """Gram-Schmidt on the design, after the strata's means are taken out of everything."""
    order = np.argsort(strata, kind="stable")
    _, starts, position = np.unique(strata[order], return_index=True, return_inverse=True)
    if len(starts) > 1:
        values, measured = values.take(order, axis=1), measured.take(order, axis=1)
    sizes = np.add.reduceat(measured, starts, axis=1, dtype=float)
    is_complete = measured.all()

    def zeroed(rows: Floats) -> Floats:
        return np.atleast_2d(rows) if is_complete else np.where(measured, rows, 0)

    def centred(rows: Floats) -> Floats:
        means = ratio(np.add.reduceat(rows, starts, axis=1), sizes)
        return zeroed(rows - (means if len(starts) == 1 else means[:, position]))

    values = zeroed(values)
    residuals = centred(values)
    noise = 1e-28 * np.vecdot(values, values) + 1e-24 * np.vecdot(residuals, residuals)
    axes: list[Floats] = []
    # triangle[:, i, j] is class column j along the axis of class column i.
    triangle = np.zeros((len(measured), class_columns, class_columns))
    effects = np.zeros((len(values), class_columns))
    first_class = len(design) - class_columns
    error_degrees = measured.sum(axis=1) - np.count_nonzero(sizes, axis=1)
    for index, original in enumerate(design[:, order]):
        column, overlaps = centred(zeroed(original - original.mean())), []
        for axis in axes:
            overlaps.append(np.vecdot(column, axis))
            column -= overlaps[-1][:, None] * axis
        square = np.vecdot(column, column)
        length = np.sqrt(square) * (square > _ALIASED * np.var(original) * len(original))
        axes.append(ratio(column, length[:, None]))
        error_degrees -= length > 0
        effect = np.vecdot(residuals, axes[-1])
        residuals -= effect[:, None] * axes[-1]
        if (j := index - first_class) >= 0:
            triangle[:, : j + 1, j] = np.transpose([*overlaps[first_class:], length])
            effects[:, j] = effect

    diagonal = np.einsum("fjj->fj", triangle)
    class_degrees = np.count_nonzero(diagonal, axis=1)
    explained, left = np.vecdot(effects, effects), np.vecdot(residuals, residuals)
    testable = (class_degrees > 0) & (error_degrees > 0) & (explained + left > noise)
    statistic = ratio(explained * error_degrees, left * class_degrees, np.inf)
    p = np.where(testable, fdtrc(class_degrees, error_degrees, statistic), np.nan)
    diagonal += diagonal == 0
    shifts = np.matvec(np.linalg.inv(triangle), effects)
    difference = class_difference(np.column_stack([np.zeros(len(values)), shifts]))
    return p, np.where(class_degrees > 0, difference, np.nan)


def welch_test(values: Floats, labels: Ints) -> TestResult:
    """Welch's test for unequal variances: R's t.test, and oneway.test for more classes."""
    sizes, means, variances = class_moments(values, labels)
    classes = sizes.shape[1]
    # A constant class beside a varying one is the limit of a vanishing variance.
    variances = np.maximum(variances, 1e-14 * variances.max(axis=1, keepdims=True))
    weights = ratio(sizes, variances, np.nan)
    shares = weights / weights.sum(axis=1, keepdims=True)
    centre = np.vecdot(shares, means)[:, None]
    spread = ratio((1 - shares) ** 2, sizes - 1, np.nan).sum(axis=1) / (classes**2 - 1)
    between = np.vecdot(weights, (means - centre) ** 2) / (classes - 1)
    p = fdtrc(classes - 1, 1 / (3 * spread), between / (1 + 2 * (classes - 2) * spread))
    return TestResult(p, class_difference(means))
