"""PAM, or nearest shrunken centroids, for two classes, as pamr computes it.

Tibshirani et al. 2002, doi:10.1073/pnas.082099299. One kernel tunes a model on all features
for `pam`, and thousands of small ones for PPEA. All 30 thresholds are scored side by side.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.jit import dot, instruction, kernel, signed, step, unsigned
from biosift.models.linear import Linear

THRESHOLDS = 30
_LANES = 32  # The thresholds, padded to whole vectors.


@dataclass(frozen=True)
class Draws:
    """One tuned model per draw. A test error is NaN without a test set.

    errors: (draws, THRESHOLDS) cross-validated. best: (draws,) index of the chosen threshold.
    weights: (draws, features drawn), 0 where shrinkage removed the feature.
    """

    largest_thresholds: Floats
    errors: Floats
    best: Ints
    weights: Floats
    intercepts: Floats
    test_errors: Floats
    contrasts: Floats  # The last draw's standardised class differences.

    @property
    def best_errors(self) -> Floats:
        return self.errors[np.arange(len(self.best)), self.best]

    def model(self) -> tuple[Ints, Linear]:
        """The first draw's surviving features, by position, and its probability of the case."""
        kept = np.flatnonzero(self.weights[0])
        return kept, Linear(self.weights[0, kept], float(self.intercepts[0]), 0.5, logistic=True)


def tune(
    values: Floats,
    case: Bools,
    features: Ints,
    folds: Ints,
    *,
    balanced: bool,
) -> Draws:
    """Tune a model per row of `features` (draws, drawn) and `folds` (draws, samples).

    A negative fold marks a test sample. `balanced` makes the priors equal and weighs each
    class's errors alike.
    """
    count, drawn = features.shape
    samples, fold_count = len(case), int(folds.max()) + 1
    draws = Draws(
        np.empty(count),
        np.zeros((count, THRESHOLDS)),
        np.empty(count, dtype=np.int64),
        np.empty((count, drawn)),
        np.empty(count),
        np.empty(count),
        np.empty(drawn),
    )
    _tune(
        values,
        case.astype(np.uint8),
        np.ascontiguousarray(features, dtype=np.uint32),
        np.ascontiguousarray(folds, dtype=np.int16),
        balanced,
        **vars(draws),
        block=np.empty((samples, drawn)),
        sums=np.zeros((fold_count + 1, 3, drawn)),
        sizes=np.empty((fold_count + 1, 2)),
        grouped=np.empty(samples, dtype=np.uint32),
        ends=np.empty(fold_count + 2, dtype=np.int64),
        whole=np.empty((3, drawn)),
        fits=np.empty((2, 4, drawn)),
        shrunk=np.empty((drawn, _LANES)),
    )
    return draws


@instruction
def _lanes(context: Any) -> Any:
    """One number per threshold. On the stack it overlaps no array, so it can live in registers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(types.float64), size=_LANES)

    return types.CPointer(types.float64)(), emit


@instruction
def _add_multiple(context: Any, total: Any, factor: Any, row: Any) -> Any:
    """total += factor * row, as one vector operation that LLVM splits to fit the processor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector, index = ir.VectorType(ir.DoubleType(), _LANES), ir.IntType(32)
        data = context.make_array(signature.args[2])(context, builder, args[2]).data
        total, row = (builder.bitcast(own, vector.as_pointer()) for own in (args[0], data))
        first = builder.insert_element(vector(None), args[1], index(0))
        factor = builder.shuffle_vector(first, first, ir.VectorType(index, _LANES)(None))
        product = builder.fmul(builder.load(row, align=8), factor)
        builder.store(builder.fadd(builder.load(total, align=8), product), total, align=8)
        return context.get_dummy_value()

    return types.none(total, types.float64, row), emit


@step
def _median(values: Floats) -> float:
    """By quickselect, which reorders `values`."""
    middle, low, high = len(values) // 2, 0, len(values)
    while high - low > 1:
        pivot, smaller = values[unsigned((low + high) // 2)], low
        for index in range(low, high):
            value = values[unsigned(index)]
            values[unsigned(index)], values[unsigned(smaller)] = values[unsigned(smaller)], value
            smaller += value < pivot
        if middle < smaller:
            high = smaller
            continue
        equal = smaller
        for index in range(smaller, high):
            value = values[unsigned(index)]
            values[unsigned(index)], values[unsigned(equal)] = values[unsigned(equal)], value
            equal += not value > pivot
        if middle < equal:
            break
        low = equal
    below = values[0]
    for index in range(len(values) - middle):
        below = max(below, values[index])
    return float(below + values[middle]) / 2


@step
def _shrunken_gap(difference: float, case_share: float, amounts: Any) -> tuple[float, float]:
    """The distance between a feature's shrunken centroids, and its term in the intercept."""
    case = max(abs(difference) * (1 - case_share) - amounts[1], 0.0)
    control = max(abs(difference) * case_share - amounts[0], 0.0)
    return math.copysign(case + control, difference), 0.5 * (control * control - case * case)


@step
def _group_samples(folds: Ints, labels: Ints, sizes: Floats, ends: Ints, grouped: Ints) -> None:
    """Sort the samples by group, so that group g is grouped[ends[g] : ends[g + 1]]."""
    for group in range(len(sizes)):
        sizes[group, 0] = sizes[group, 1] = 0
    for sample in range(len(folds)):
        sizes[unsigned(folds[sample] + 1), labels[sample]] += 1
    ends[0] = ends[1] = 0
    for group in range(1, len(sizes)):
        ends[group + 1] = ends[group] + signed(sizes[group - 1, 0] + sizes[group - 1, 1])
    for sample in range(len(folds)):
        slot = unsigned(folds[sample] + 2)
        grouped[ends[slot]] = sample
        ends[slot] += 1


@step
def _sum_deviations(
    block: Floats, labels: Ints, grouped: Ints, ends: Ints, counts: Any, whole: Floats, sums: Floats
) -> None:
    """Fill `whole` with the training set's class means and squared deviations from them.

    Fill `sums` likewise for each fold: the deviations' sums by class, and their squares.
    """
    drawn = block.shape[1]
    for j in range(drawn):
        whole[0, j] = whole[1, j] = whole[2, j] = 0
    for place in range(ends[1], len(block)):
        row, mean = block[place], whole[labels[grouped[place]]]
        for j in range(drawn):
            mean[j] += row[j]
    for j in range(drawn):
        whole[0, j], whole[1, j] = whole[0, j] / counts[0], whole[1, j] / counts[1]
    for group in range(1, len(sums)):
        own, squares = sums[group], sums[group, 2]
        for j in range(drawn):
            own[0, j] = own[1, j] = squares[j] = 0
        for place in range(ends[group], ends[group + 1]):
            label = labels[grouped[place]]
            row, mean, total = block[place], whole[label], own[label]
            for j in range(drawn):
                total[j] += row[j] - mean[j]
                squares[j] += (row[j] - mean[j]) * (row[j] - mean[j])
        for j in range(drawn):
            whole[2, j] += squares[j]


@step
def _fit_without(whole: Floats, own: Floats, controls: float, cases: float, fit: Floats) -> float:
    """Fill `fit` with centres, scales and scaled class differences, less the sums in `own`.

    The counts are of the samples that remain. Returns their share of cases.
    """
    centre, scale, difference, scratch = fit[0], fit[1], fit[2], fit[3]
    per_control, per_case = 1 / max(controls, 1.0), 1 / max(cases, 1.0)
    case_share, per_degree = cases / max(controls + cases, 1.0), 1 / max(controls + cases - 2, 1.0)
    for j in range(len(centre)):
        control_shift, case_shift = own[0, j] * per_control, own[1, j] * per_case
        within = whole[2, j] - own[2, j] - own[0, j] * control_shift - own[1, j] * case_shift
        is_rounding = within <= 1e-14 * whole[2, j]
        scratch[j] = scale[j] = math.sqrt(0.0 if is_rounding else within * per_degree)
        difference[j] = whole[1, j] - case_shift - whole[0, j] + control_shift
        centre[j] = whole[0, j] - control_shift + case_share * difference[j]
    offset = _median(scratch)
    for j in range(len(centre)):
        spread = scale[j] + offset + 1e-9 * abs(difference[j])
        scale[j] = 1 / spread if spread > 0 else 0.0
        difference[j] *= scale[j]
    return case_share


@kernel
def _tune(
    values: Floats,
    labels: Ints,
    features: Ints,
    folds: Ints,
    balanced: bool,
    largest_thresholds: Floats,
    errors: Floats,
    best: Ints,
    weights: Floats,
    intercepts: Floats,
    test_errors: Floats,
    contrasts: Floats,
    block: Floats,
    sums: Floats,
    sizes: Floats,
    grouped: Ints,
    ends: Ints,
    whole: Floats,
    fits: Floats,
    shrunk: Floats,
) -> None:
    """Group 0 is the test set and group f + 1 is fold f. sums[0] stays 0.

    A fold's statistics are the training set's minus the fold's own sums.
    """
    samples, drawn = block.shape
    lanes = shrunk.shape[1]  # Loops of a constant length would be unrolled, and not vectorised.
    thresholds, constant, score, wrong = _lanes(), _lanes(), _lanes(), _lanes()
    for draw in range(len(features)):
        _group_samples(folds[draw], labels, sizes, ends, grouped)
        controls = cases = 0.0
        for group in range(1, len(sizes)):
            controls, cases = controls + sizes[group, 0], cases + sizes[group, 1]
        for j in range(drawn):
            row = values[features[draw, j]]
            for place in range(samples):
                block[place, j] = row[grouped[place]]
        _sum_deviations(block, labels, grouped, ends, (controls, cases), whole, sums)

        # As in pamr, the folds keep the whole training set's priors and standard-error factors.
        total, prior = controls + cases, 0.0 if balanced else math.log(cases / controls)
        factors = math.sqrt(1 / controls - 1 / total), math.sqrt(1 / cases - 1 / total)
        largest = 0.0
        for group in range(len(sizes)):
            fit, is_fold = fits[min(group, 1)], group > 0
            left = controls - is_fold * sizes[group, 0], cases - is_fold * sizes[group, 1]
            case_share = _fit_without(whole, sums[group], left[0], left[1], fit)
            if not is_fold:
                for j in range(drawn):
                    contrasts[j] = fit[2, j] * (1 - case_share) / factors[1]
                    largest = max(largest, abs(contrasts[j]))
                for t in range(lanes):
                    thresholds[t], wrong[t] = largest * (1 + 1e-13) * t / (THRESHOLDS - 1), 0
                continue
            for t in range(lanes):
                constant[t] = prior
            for j in range(drawn):
                scale, difference, pull = fit[1, j], fit[2, j], shrunk[j]
                for t in range(lanes):
                    amounts = thresholds[t] * factors[0], thresholds[t] * factors[1]
                    gap, term = _shrunken_gap(difference, case_share, amounts)
                    pull[t] = gap * scale
                    constant[t] += term
            for place in range(ends[group], ends[group + 1]):
                for t in range(lanes):
                    score[t] = constant[t]
                for j in range(drawn):
                    _add_multiple(score, block[unsigned(place), j] - fit[0, j], shrunk[j])
                is_case = labels[grouped[place]] == 1
                cost = (controls if is_case else cases) if balanced else 1.0
                for t in range(lanes):
                    wrong[t] += cost if (score[t] > 0) != is_case else 0.0

        chosen, intercept, missed = 0, prior, 0.0
        for t in range(THRESHOLDS):
            errors[draw, t] = wrong[t] / (2 * cases * controls if balanced else total)
            chosen = t if wrong[t] <= wrong[chosen] else chosen
        amounts = thresholds[chosen] * factors[0], thresholds[chosen] * factors[1]
        for j in range(drawn):
            gap, term = _shrunken_gap(fits[0, 2, j], cases / total, amounts)
            weights[draw, j] = gap * fits[0, 1, j]
            intercept += term - weights[draw, j] * fits[0, 0, j]
        for place in range(ends[1]):
            label, raw = labels[grouped[place]], intercept + dot(weights[draw], block[place])
            missed += ((raw > 0) != label) * sizes[0, 1 - label]
        largest_thresholds[draw], best[draw], intercepts[draw] = largest, chosen, intercept
        test_errors[draw] = missed / (2 * sizes[0, 0] * sizes[0, 1])
