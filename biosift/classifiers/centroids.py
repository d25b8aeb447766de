"""PAM, or nearest shrunken centroids, for two classes, as pamr computes it.

Tibshirani et al. 2002, doi:10.1073/pnas.082099299. One kernel tunes a model on all features
for `pam`, and thousands of small ones for PPEA. All 30 thresholds are scored side by side.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from biosift.arrays import Bools, Floats, Ints
from biosift.classifiers.linear import Linear
from biosift.jit import instruction, kernel, load_vector, splat, step, unsigned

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
        np.full(count, np.nan),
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
        sums=np.empty((fold_count + 1, 3, drawn)),
        sizes=np.empty((fold_count + 1, 2)),
        grouped=np.empty(samples, dtype=np.uint32),
        ends=np.empty(fold_count + 2, dtype=np.int64),
        by_feature=np.empty((7, drawn)),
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
    """total += factor * row, over all lanes as one vector operation."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[2])(context, builder, args[2]).data
        product = builder.fmul(load_vector(builder, data, _LANES), splat(builder, args[1], _LANES))
        summed = builder.fadd(load_vector(builder, args[0], _LANES), product)
        builder.store(summed, builder.bitcast(args[0], summed.type.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(total, types.float64, row), emit


@step
def _median(values: Floats) -> float:
    """By quickselect, which reorders `values`."""
    middle, low, high = len(values) // 2, 0, len(values)
    while high - low > 1:
        pivot, smaller, equal = values[unsigned((low + high) // 2)], low, 0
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
def _shrink(difference: float, amount: float) -> float:
    return math.copysign(max(abs(difference) - amount, 0.0), difference)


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
    by_feature: Floats,
    shrunk: Floats,
) -> None:
    """A fold's statistics are the training set's minus the fold's own sums.

    Group 0 is the test set and group f + 1 is fold f. Leaving out group 0 removes nothing,
    so that pass fits the whole training set.
    """
    samples, drawn = block.shape
    lanes = shrunk.shape[1]  # Loops of a constant length would be unrolled, and not vectorised.
    means, squares, centre = by_feature[:2], by_feature[2], by_feature[3]
    inverse_sd, difference, scratch = by_feature[4], by_feature[5], by_feature[6]
    thresholds, constant, score, wrong = _lanes(), _lanes(), _lanes(), _lanes()
    for draw in range(len(features)):
        for group in range(len(sizes)):
            sizes[group, 0] = sizes[group, 1] = 0
        for sample in range(samples):
            sizes[unsigned(folds[draw, sample] + 1), labels[sample]] += 1
        controls = cases = 0.0
        ends[0] = ends[1] = 0
        for group in range(1, len(sizes)):
            controls, cases = controls + sizes[group, 0], cases + sizes[group, 1]
            ends[group + 1] = ends[group] + int(sizes[group - 1, 0] + sizes[group - 1, 1])
        for sample in range(samples):
            slot = unsigned(folds[draw, sample] + 2)
            grouped[ends[slot]] = sample
            ends[slot] += 1

        for j in range(drawn):
            row = values[features[draw, j]]
            means[0, j] = means[1, j] = squares[j] = 0
            for place in range(ends[1], samples):
                block[unsigned(place), j] = row[grouped[unsigned(place)]]
        for place in range(ends[1], samples):
            row, mean = block[place], means[labels[grouped[place]]]
            for j in range(drawn):
                mean[j] += row[j]
        for j in range(drawn):
            means[0, j], means[1, j] = means[0, j] / controls, means[1, j] / cases
        for group in range(len(sizes)):
            own, own_squares = sums[group], sums[group, 2]
            for j in range(drawn):
                own[0, j] = own[1, j] = own_squares[j] = 0
            for place in range(ends[max(group, 1)], ends[group + 1]):
                label = labels[grouped[place]]
                row, mean, own_sum = block[place], means[label], own[label]
                for j in range(drawn):
                    deviation = row[j] - mean[j]
                    own_sum[j] += deviation
                    own_squares[j] += deviation * deviation
            for j in range(drawn):
                squares[j] += own_squares[j]

        total = controls + cases
        # As in pamr, the folds keep the whole training set's priors and standard-error factors.
        control_factor = math.sqrt(1 / controls - 1 / total)
        case_factor = math.sqrt(1 / cases - 1 / total)
        prior = 0.0 if balanced else math.log(cases / controls)
        for t in range(lanes):
            wrong[t] = 0
        # The last pass refits the whole training set, for the chosen threshold.
        for turn in range(len(sizes) + 1):
            group = turn % len(sizes)
            own = sums[group]
            kept_controls = controls - sizes[group, 0] if group else controls
            kept_cases = cases - sizes[group, 1] if group else cases
            per_control, per_case = 1 / max(kept_controls, 1.0), 1 / max(kept_cases, 1.0)
            case_share = kept_cases / max(kept_controls + kept_cases, 1.0)
            per_degree = 1 / max(kept_controls + kept_cases - 2, 1.0)
            for j in range(drawn):
                control_shift, case_shift = own[0, j] * per_control, own[1, j] * per_case
                within = squares[j] - own[2, j] - own[0, j] * control_shift - own[1, j] * case_shift
                scratch[j] = inverse_sd[j] = math.sqrt(
                    within * per_degree if within > 1e-14 * squares[j] else 0.0
                )
                difference[j] = means[1, j] - case_shift - means[0, j] + control_shift
                centre[j] = means[0, j] - control_shift + case_share * difference[j]
            offset = _median(scratch)
            for j in range(drawn):
                spread = inverse_sd[j] + offset + 1e-9 * abs(difference[j])
                inverse_sd[j] = 1 / spread if spread > 0 else 0.0
                difference[j] *= inverse_sd[j]
            if turn == len(sizes):
                break
            if turn == 0:
                largest = 0.0
                for j in range(drawn):
                    contrasts[j] = difference[j] * (1 - case_share) / case_factor
                    largest = max(largest, abs(contrasts[j]))
                largest_thresholds[draw] = largest
                for t in range(lanes):
                    thresholds[t] = largest * (1 + 1e-13) * t / (THRESHOLDS - 1)
                continue

            for t in range(lanes):
                constant[t] = prior
            for j in range(drawn):
                up, down = (1 - case_share) * difference[j], case_share * difference[j]
                scale, pull = inverse_sd[j], shrunk[j]
                for t in range(lanes):
                    case_centroid = _shrink(up, thresholds[t] * case_factor)
                    control_centroid = _shrink(down, thresholds[t] * control_factor)
                    apart = case_centroid + control_centroid
                    pull[t] = apart * scale
                    constant[t] -= 0.5 * apart * (case_centroid - control_centroid)
            for place in range(ends[group], ends[group + 1]):
                for t in range(lanes):
                    score[t] = constant[t]
                for j in range(drawn):
                    _add_multiple(score, block[unsigned(place), j] - centre[j], shrunk[j])
                is_case = labels[grouped[place]] == 1
                cost = (controls if is_case else cases) if balanced else 1.0
                for t in range(lanes):
                    wrong[t] += cost if (score[t] > 0) != is_case else 0.0

        chosen = 0
        for t in range(THRESHOLDS):
            errors[draw, t] = wrong[t] / (2 * cases * controls if balanced else total)
            chosen = t if wrong[t] <= wrong[chosen] else chosen
        best[draw], intercept = chosen, prior
        for j in range(drawn):
            case_centroid = _shrink(
                difference[j] * controls / total, thresholds[chosen] * case_factor
            )
            control_centroid = _shrink(
                difference[j] * cases / total, thresholds[chosen] * control_factor
            )
            apart = case_centroid + control_centroid
            weights[draw, j] = apart * inverse_sd[j]
            intercept -= weights[draw, j] * centre[j]
            intercept -= 0.5 * apart * (case_centroid - control_centroid)
        intercepts[draw] = intercept
        if not sizes[0, 0] * sizes[0, 1]:
            continue
        missed = 0.0
        for place in range(ends[1]):
            sample, raw = grouped[place], intercept
            for j in range(drawn):
                raw += weights[draw, j] * values[features[draw, j], sample]
            missed += ((raw > 0) != labels[sample]) * sizes[0, 1 - labels[sample]]
        test_errors[draw] = missed / (2 * sizes[0, 0] * sizes[0, 1])
