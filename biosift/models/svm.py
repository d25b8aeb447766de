"""Linear SVM with C = 1 on unit-variance features and an unpenalised intercept, as in libsvm.

The dual is solved by an interior-point method (Mehrotra's predictor-corrector). It takes
some fifteen steps at any size, and each step solves a system as large as the smaller of the
distinct samples and the features.
"""

from collections.abc import Callable

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks
from biosift.core.cautions import give_up
from biosift.core.jit import dot, kernel
from biosift.core.parallel import in_threads
from biosift.models.linear_fits import LinearFits
from biosift.models.scaling import Scaling

COST = 1.0
_MOST_STEPS = 200
_GAP = 1e-8  # The duality gap at which to stop, relative to the objective.
_INSIDE = 0.995  # A step goes this far toward the nearest bound.

Solver = Callable[[Floats], Floats]


def fit_svm(
    values: Floats,
    case: Bools,
    counts: Ints,
    rng: np.random.Generator | None = None,
    *,
    variance_weighted: bool = False,
) -> LinearFits:
    scaling = Scaling.learn(values, counts)
    rows, costs = _distinct_samples(counts)
    signs = np.where(case, 1.0, -1.0)[rows]

    def solve(part: slice) -> Floats:
        geometry = _Wide if len(values) > rows.shape[1] else _Tall
        problem = geometry(values, rows[part], scaling[part])
        return problem.weights(_dual(problem, signs[part], costs[part]))

    size = rows.shape[1] * min(rows.shape[1], len(values))
    scaled = np.concatenate(in_threads(solve, blocks(len(counts), size, 1 << 17)))
    weights, _ = scaling.unscale(scaled, np.zeros(len(counts)))
    intercepts = _intercepts(np.take_along_axis(weights @ values, rows, axis=1), signs, costs)
    importances = scaled**2
    if variance_weighted:
        importances /= np.where(scaling.inverse_sds > 0, scaling.inverse_sds, 1) ** 2
    return LinearFits(values, case, counts, weights, intercepts, 0.0, importances)


def _distinct_samples(counts: Ints) -> tuple[Ints, Floats]:
    """Each resample's samples and their costs, (resamples, width).

    Copies add up to one cost. A short row repeats its first sample and shares out that cost.
    """
    distinct = np.count_nonzero(counts, axis=1)[:, None]
    width = int(distinct.max())
    rows = np.argsort(counts == 0, axis=1, kind="stable")[:, :width]
    rows = np.where(np.arange(width) < distinct, rows, rows[:, :1])
    shares = np.where(rows == rows[:, :1], width - distinct + 1, 1)
    return rows, COST * np.take_along_axis(counts, rows, axis=1) / shares


class _Wide:
    """More features than samples: work on the samples' Gram matrices."""

    def __init__(self, values: Floats, rows: Ints, scaling: Scaling) -> None:
        self.values, self.rows, self.scaling = values, rows, scaling
        self.gram = scaling.grams(values, rows)
        self.squared_lengths = np.einsum("rss->rs", self.gram)

    def times(self, duals: Floats) -> Floats:
        return np.matvec(self.gram, duals)

    def solver(self, diagonal: Floats) -> Solver:
        return _cholesky_solver(self.gram.copy(), diagonal)

    def weights(self, duals: Floats) -> Floats:
        by_sample = np.zeros((len(duals), self.values.shape[1]))
        np.add.at(by_sample, (np.arange(len(duals))[:, None], self.rows), duals)
        centring = self.scaling.means * duals.sum(axis=1, keepdims=True)
        return (by_sample @ self.values.T - centring) * self.scaling.inverse_sds


class _Tall:
    """More samples than features: Woodbury's identity avoids any samples x samples matrix."""

    def __init__(self, values: Floats, rows: Ints, scaling: Scaling) -> None:
        self.scaled = np.ascontiguousarray(values.take(rows, axis=1).swapaxes(0, 1))
        self.scaled -= scaling.means[..., None]
        self.scaled *= scaling.inverse_sds[..., None]
        self.squared_lengths = np.einsum("rfs,rfs->rs", self.scaled, self.scaled)

    def times(self, duals: Floats) -> Floats:
        return np.vecmat(self.weights(duals), self.scaled)

    def solver(self, diagonal: Floats) -> Solver:
        weighted = self.scaled / np.sqrt(diagonal)[:, None, :]
        inner = _cholesky_solver(weighted @ weighted.mT, np.ones(weighted.shape[:2]))
        return lambda b: (b - np.vecmat(inner(self.weights(b / diagonal)), self.scaled)) / diagonal

    def weights(self, duals: Floats) -> Floats:
        return np.matvec(self.scaled, duals)


def _dual(problem: _Wide | _Tall, signs: Floats, costs: Floats) -> Floats:
    """The multipliers times their signs, (resamples, width)."""
    # room[0] is each multiplier and room[1] its distance from its cost; prices are their duals.
    room = np.stack([costs, costs]) / 2
    prices = 1 / room
    sides = np.array([1.0, -1.0])[:, None, None]
    intercept = np.zeros((len(signs), 1))
    # Keeps the system positive definite when samples coincide.
    floor = 1e-12 * (1 + problem.squared_lengths.mean(axis=1, keepdims=True))
    for _ in range(_MOST_STEPS):
        duals = signs * room[0]
        excess = signs * (problem.times(duals) + intercept) - 1
        gap = _total(room * prices)
        infeasible = np.abs(excess - prices[0] + prices[1]).max(axis=1, keepdims=True)
        unsolved = (gap > _GAP * room[0].sum(axis=1, keepdims=True)) | (infeasible > 1e-5)
        if not unsolved.any():
            break
        stiffness = prices / room
        solve = problem.solver(stiffness[0] + stiffness[1] + floor)
        level = solve(np.ones_like(duals))
        level_sum, imbalance = level.sum(axis=1, keepdims=True), duals.sum(axis=1, keepdims=True)
        target = np.zeros_like(room)
        for corrector in (False, True):
            free = solve(signs * (target[0] - target[1] - excess))
            shift = (free.sum(axis=1, keepdims=True) + imbalance) / level_sum
            room_step = sides * (signs * (free - shift * level))
            price_step = target - prices - stiffness * room_step
            steepest = np.minimum(room_step / room, price_step / prices).min(axis=(0, 2))
            length = _INSIDE / np.maximum(-steepest, _INSIDE)[:, None]
            if not corrector:
                reached = _total((room + length * room_step) * (prices + length * price_step))
                centre = (reached / gap) ** 3 * gap / (2 * signs.shape[1])
                target = (centre - room_step * price_step) / room
        length *= unsolved
        room += length * room_step
        prices += length * price_step
        intercept += length * shift
    else:
        give_up("the SVM")
    return signs * room[0]


def _total(both_sides: Floats) -> Floats:
    return both_sides.sum(axis=(0, 2))[:, None]


def _intercepts(scores: Floats, signs: Floats, costs: Floats) -> Floats:
    """The intercepts of least hinge loss: a weighted quantile, or the middle of a flat stretch."""
    kinks = signs - scores
    order = np.argsort(kinks, axis=1)
    kinks = np.take_along_axis(kinks, order, axis=1)
    slope = np.cumsum(np.take_along_axis(costs, order, axis=1), axis=1)
    slope -= (costs * (signs > 0)).sum(axis=1, keepdims=True)
    ends = np.stack([(slope > -1e-9).argmax(axis=1), (slope > 1e-9).argmax(axis=1)], axis=1)
    return np.take_along_axis(kinks, ends, axis=1).mean(axis=1)


def _cholesky_solver(matrices: Floats, diagonal: Floats) -> Solver:
    """Solve (matrices + diagonal) x = b for many b. Overwrites `matrices`."""
    np.einsum("rss->rs", matrices)[:] += diagonal
    lower = np.linalg.cholesky(matrices)

    def solve(right: Floats) -> Floats:
        solution = np.array(right, order="C")
        _substitute(lower, solution)
        return solution

    return solve


@kernel
def _substitute(lower: Floats, solutions: Floats) -> None:
    """NumPy has no batched triangular solve."""
    for index in range(len(lower)):
        factor, solution = lower[index], solutions[index]
        for row in range(len(solution)):
            known = dot(factor[row, :row], solution)
            solution[row] = (solution[row] - known) / factor[row, row]
        for row in range(len(solution) - 1, -1, -1):
            line = factor[row]
            value = solution[row] = solution[row] / line[row]
            for column in range(row):
                solution[column] -= value * line[column]
