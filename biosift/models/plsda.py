"""PLS-DA on unit-variance features, with the component rule of Rinaudo 2016.

No resample's matrix is ever built or deflated. Scaling is folded into the products with
the one shared matrix, and deflation is a projection on the earlier scores.
"""

from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.models.linear_fits import LinearFits
from biosift.models.scaling import Scaling
from biosift.stats.components import principal_axes

MOST_COMPONENTS = 10
_FOLDS = 7
_LEAST_R2 = 0.01
_LEAST_Q2 = 0.05
_LARGE_STUDY = 100  # Above this many samples, any Q2 from 0 keeps a component.
_NEGLIGIBLE = 1e-18  # Of a score's sum of squares per sample: the matrix has no rank left.


@dataclass(frozen=True)
class Pls:
    """weights, of the scaled features: (responses, resamples, features).

    vip: (resamples, features). The rest: (resamples,).
    """

    weights: Floats
    vip: Floats
    components: Ints
    r2: Floats
    q2: Floats


def fit_plsda(
    values: Floats, case: Bools, counts: Ints, rng: np.random.Generator | None = None
) -> LinearFits:
    scaling = Scaling.learn(values, counts)
    pls = regress(values, case[None, None], counts, scaling, with_q2=False)
    weights, intercepts = scaling.unscale(pls.weights[0], counts @ case / counts.sum(axis=1))
    return LinearFits(values, case, counts, weights, intercepts, 0.5, pls.vip)


def fit_quality(values: Floats, responses: Floats) -> Pls:
    """Fit all samples to (responses, permutations, samples), to compare their Q2Y."""
    counts = np.ones(responses.shape[1:], dtype=np.int64)
    # All fits share one scaling, and PLS ignores rotations, so the principal scores will do.
    rotated = principal_axes(Scaling.learn(values, counts[:1]).apply(values))[1]
    shape = (len(counts), len(rotated))
    return regress(rotated, responses, counts, Scaling(np.zeros(shape), np.ones(shape)))


def regress(
    values: Floats,
    responses: Bools | Floats,
    counts: Ints,
    scaling: Scaling,
    components: int = 0,
    *,
    with_q2: bool = True,
) -> Pls:
    """responses: (responses, resamples or 1, samples). With 0 `components`, Q2 chooses them.

    The first is always kept, so its folds are fitted only `with_q2`; otherwise Q2 is NaN.
    """
    each = np.broadcast_to(np.asarray(responses, float), (len(responses), *counts.shape))
    # Each block reads the whole matrix, so a large one is shared by more resamples.
    cells, views = max(1 << 19, values.size // 16), 1 if components else _FOLDS + 1
    parts = in_threads(
        lambda part: _regress(
            values, each[:, part], counts[part], scaling[part], components, with_q2
        ),
        blocks(len(counts), views * sum(values.shape), cells),
    )
    weights, *rest = zip(*(vars(part).values() for part in parts), strict=True)
    return Pls(np.concatenate(weights, axis=1), *map(np.concatenate, rest))


def _copies_per_fold(counts: Ints) -> Ints:
    """(resamples, folds, samples). Copies lie side by side, and row i is in fold i mod 7."""
    ends = np.cumsum(counts, axis=1)[:, None, :] + (_FOLDS - 1 - np.arange(_FOLDS))[:, None]
    return ends // _FOLDS - (ends - counts[:, None, :]) // _FOLDS


def _regress(
    values: Floats,
    responses: Bools | Floats,
    counts: Ints,
    scaling: Scaling,
    components: int,
    with_q2: bool,
) -> Pls:
    resamples, features = scaling.means.shape
    sizes = counts.sum(axis=1)
    # View 0 is the whole resample; each further view leaves one fold out.
    left_out = np.zeros((resamples, 1 if components else _FOLDS + 1, counts.shape[1]))
    if not components:
        left_out[:, 1:] = _copies_per_fold(counts)
    views = counts[:, None, :] - left_out
    residuals = responses - ((counts * responses).sum(axis=2) / sizes)[..., None]
    total = np.vecdot(counts * residuals, residuals).sum(axis=0)
    least_q2 = np.where(sizes > _LARGE_STUDY, 0, _LEAST_Q2)

    weights = np.zeros((len(responses), resamples, features))
    squared_loadings = np.zeros((resamples, features))
    kept, explained = np.zeros(resamples, int), np.zeros(resamples)
    unpredicted = np.full(resamples, 1.0 if with_q2 else np.nan)
    active = np.arange(resamples)
    # Earlier scores, each of unit length under the counts. The constant one centres the data.
    basis = np.broadcast_to(1 / np.sqrt(sizes)[:, None, None], (resamples, 1, counts.shape[1]))
    rotations = np.zeros((resamples, 1, features))  # The weights that give those scores.
    for component in range(components or min(MOST_COMPONENTS, features)):
        copies, inverse_sds = views[:, :1], scaling.inverse_sds[active, None, :]
        fitted = views if component or with_q2 else copies
        pull = fitted * residuals[:, :, None]
        pull -= copies * (pull @ basis.mT @ basis)
        covariances = _times(pull, values.T)
        covariances *= inverse_sds
        directions = _leading(covariances)
        shrink = ratio(1, np.sqrt(np.vecdot(directions, directions)))[..., None]
        loadings = directions[:, :1] * shrink[:, :1]
        directions *= inverse_sds
        scores = _times(directions, values) * shrink
        overlap = scores @ (copies * basis).mT
        scores -= overlap @ basis
        spread = np.vecdot(fitted * scores, scores)
        spread[spread < _NEGLIGIBLE * sizes[active, None]] = 0
        slopes = ratio(np.vecdot(fitted * scores, residuals[:, :, None]), spread)
        gain = np.square(slopes[..., 0]).sum(axis=0) * spread[:, 0]
        errors = residuals[:, :, None] - slopes[..., None] * scores
        press = np.einsum("krvs,krvs->r", left_out[:, : fitted.shape[1]] * errors, errors)
        q2 = 1 - ratio(press, np.vecdot(copies[:, 0] * residuals, residuals).sum(axis=0), 1)

        keep = gain > 0
        if component and not components:
            keep &= (gain >= _LEAST_R2 * total[active]) & (q2 >= least_q2[active])
        if not keep.any():
            break
        active = active[keep]
        rotation = (loadings - overlap[:, :1] @ rotations)[keep]
        weights[:, active] += slopes[:, keep, :1] * rotation[:, 0]
        squared_loadings[active] += gain[keep, None] * loadings[keep, 0] ** 2
        kept[active] += 1
        explained[active] += gain[keep]
        unpredicted[active] *= 1 - q2[keep]
        length = np.sqrt(spread[keep, :1, None])
        basis = np.concatenate([basis[keep], scores[keep, :1] / length], axis=1)
        rotations = np.concatenate([rotations[keep], rotation / length], axis=1)
        views, left_out, residuals = views[keep], left_out[keep], errors[:, keep, 0]

    varying = np.count_nonzero(scaling.inverse_sds, axis=1)
    vip = np.sqrt(squared_loadings * ratio(varying, explained)[:, None])
    return Pls(weights, vip, kept, ratio(explained, total), 1 - unpredicted)


def _leading(covariances: Floats) -> Floats:
    """The direction of (responses, ..., features) that covaries most with the responses."""
    if len(covariances) == 1:
        return covariances[0]
    stack = np.moveaxis(covariances, 0, -2)
    return np.vecmat(np.linalg.eigh(stack @ stack.mT)[1][..., -1], stack)


def _times(stack: Floats, matrix: Floats) -> Floats:
    """stack @ matrix as one large product, which BLAS does far faster than many small ones."""
    return (stack.reshape(-1, stack.shape[-1]) @ matrix).reshape(*stack.shape[:-1], -1)
