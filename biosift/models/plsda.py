"""PLS-DA on unit-variance features, with the component rule of Rinaudo 2016.

No resample's matrix is ever deflated: deflation is a projection on the earlier scores. A direction
among the features is held as a "pull", the weights of the samples that add up to it.
"""

from dataclasses import dataclass
from typing import NamedTuple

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
_NEGLIGIBLE = 1e-14  # Of what a pull could reach: the matrix has no rank left for it.
_FEW_SAMPLES = 200  # Up to here, the samples' products cost less than the folds' own.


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
    features, samples = values.shape
    is_wide = not components and samples < min(features, _FEW_SAMPLES)
    # Each block reads the whole matrix, so a large one is shared by more resamples.
    cells = max(1 << 17, values.size // 16)
    width = samples**2 // 2 if is_wide else (1 if components else _FOLDS) * (features + samples)

    def fit(part: slice) -> Pls:
        space = _Space(values, scaling.inverse_sds[part, None] ** 2)
        if is_wide:
            space = space._replace(grams=_grams(values, counts[part], scaling[part]))
        return _regress(space, each[:, part], counts[part], components, with_q2)

    parts = in_threads(fit, blocks(len(counts), width, cells))
    weights, *rest = zip(*(vars(part).values() for part in parts), strict=True)
    return Pls(np.concatenate(weights, axis=1), *map(np.concatenate, rest))


def _copies_per_fold(counts: Floats) -> Floats:
    """(resamples, folds, samples). Copies lie side by side, and row i is in fold i mod 7."""
    ends = np.pad(np.cumsum(counts, axis=1, dtype=np.int32), ((0, 0), (1, 0)))
    before = (ends[:, None] + np.arange(_FOLDS, dtype=np.int32)[::-1, None]) // _FOLDS
    return np.subtract(before[..., 1:], before[..., :-1], dtype=float)


def _grams(values: Floats, counts: Ints, scaling: Scaling) -> Floats:
    """(resamples, samples, samples). Samples that were not drawn may be left at 0."""
    rows = np.argsort(counts == 0, axis=1)[:, : np.count_nonzero(counts, axis=1).max()]
    grams = np.zeros((*counts.shape, counts.shape[1]))
    resample = np.arange(len(counts))[:, None, None]
    grams[resample, rows[..., None], rows[:, None]] = scaling.grams(values, rows)
    return grams


class _Space(NamedTuple):
    """The scaled features of each resample. precisions: (resamples, 1, features)."""

    values: Floats
    precisions: Floats
    grams: Floats | None = None

    def only(self, kept: Bools) -> "_Space":
        grams = None if self.grams is None else self.grams[kept]
        return _Space(self.values, self.precisions[kept], grams)

    def scores(self, pulls: Floats) -> Floats:
        """Of (..., resamples, views, samples) pulls that sum to 0, but for a constant."""
        if self.grams is not None:
            return pulls @ self.grams
        covariances = _times(pulls, self.values.T)
        covariances *= self.precisions
        return _times(covariances, self.values)

    def directions(self, pulls: Floats) -> Floats:
        return _times(pulls, self.values.T) * np.sqrt(self.precisions)


class _Component(NamedTuple):
    """One for each view of each resample, (resamples, views, ...); slopes by response first.

    overlap: of the scores with the earlier ones, which was taken out.
    """

    pull: Floats
    scores: Floats
    overlap: Floats
    spread: Floats
    slopes: Floats


class _Progress(NamedTuple):
    """The resamples that may still gain a component. copies: (resamples, 1, samples).

    residuals: (responses, resamples, 1, samples). basis: the earlier scores, each of unit length
    under the copies; a constant one centres the data. rotations: the pulls that give those.
    floor: the squared length below which a direction is rounding error.
    """

    space: _Space
    residuals: Floats
    resamples: Ints
    copies: Floats
    floor: Floats
    basis: Floats
    rotations: Floats

    def only(self, kept: Bools) -> "_Progress":
        if kept.all():
            return self
        space, residuals, *rest = self
        return _Progress(
            space.only(kept), residuals[:, kept], *(np.compress(kept, own, 0) for own in rest)
        )

    def component(self, views: Floats) -> _Component:
        """The next one, from so many copies of each sample, (resamples, views, samples)."""
        counted, weighted = views * self.residuals, self.copies * self.basis
        pulls = counted - counted @ self.basis.mT @ weighted
        pull, scores = _leading(pulls, self.space.scores(pulls))
        overlap = scores @ weighted.mT
        scores -= overlap @ self.basis
        spread = np.einsum("rvs,rvs,rvs->rv", views, scores, scores)
        spread[np.vecdot(pull, scores) <= self.floor] = 0
        return _Component(pull, scores, overlap, spread, ratio(np.vecdot(counted, scores), spread))

    def q2(self) -> Floats:
        """Of the next component."""
        left_out = _copies_per_fold(self.copies[:, 0])
        folds = self.component(self.copies - left_out)
        errors = folds.slopes[..., None] * folds.scores
        errors -= self.residuals
        press = np.einsum("rvs,krvs,krvs->r", left_out, errors, errors)
        return 1 - ratio(press, _squares(self.copies, self.residuals), 1)

    def after(self, added: _Component) -> "_Progress":
        shrink = ratio(1, np.sqrt(added.spread))[..., None]
        rotation = added.pull - added.overlap @ self.rotations
        return self._replace(
            residuals=self.residuals - added.slopes[..., None] * added.scores,
            basis=np.concatenate([self.basis, added.scores * shrink], axis=1),
            rotations=np.concatenate([self.rotations, rotation * shrink], axis=1),
        )


def _squares(copies: Floats, residuals: Floats) -> Floats:
    return np.vecdot(copies * residuals, residuals).sum(axis=(0, 2))


def _regress(space: _Space, responses: Floats, counts: Ints, components: int, with_q2: bool) -> Pls:
    copies, sizes = counts[:, None].astype(float), counts.sum(axis=1)
    residuals = (responses - (np.vecdot(counts, responses) / sizes)[..., None])[:, :, None]
    total, varying = _squares(copies, residuals), np.count_nonzero(space.precisions, axis=(1, 2))
    constant = np.ones_like(copies) / np.sqrt(sizes)[:, None, None]
    floor = _NEGLIGIBLE * (total * sizes * varying)[:, None]
    state = _Progress(
        space, residuals, np.arange(len(counts)), copies, floor, constant, 0 * constant
    )
    least_q2 = np.where(sizes > _LARGE_STUDY, 0, _LEAST_Q2)
    with_q2 &= not components

    model, gains, pulls = np.zeros_like(residuals), [], []
    unpredicted = np.full(len(counts), 1.0 if with_q2 else np.nan)
    for index in range(components or min(MOST_COMPONENTS, len(space.values))):
        added, is_optional = state.component(state.copies), bool(index) and not components
        gain = np.square(added.slopes[..., 0]).sum(axis=0) * added.spread[:, 0]
        keep = gain > is_optional * _LEAST_R2 * total[state.resamples]
        if keep.any() and (is_optional or with_q2):  # The folds cost most, so they come last.
            tested = state.only(keep)
            q2 = tested.q2()
            keep[keep] = passed = (q2 >= least_q2[tested.resamples]) | (not is_optional)
            unpredicted[tested.resamples[passed]] *= 1 - q2[passed]
        state = state.after(added).only(keep)
        active, lengths = state.resamples, np.sqrt(added.spread[keep])
        model[:, active] += (added.slopes[:, keep] * lengths)[..., None] * state.rotations[:, -1:]
        gains.append(np.bincount(active, gain[keep], len(counts)))
        pulls.append(np.zeros(counts.shape))
        pulls[-1][active] = added.pull[keep, 0]
        if not keep.any():
            break

    by_component, explained = np.transpose(gains), np.sum(gains, axis=0)
    loadings = np.square(space.directions(np.stack(pulls, axis=1)))
    shares = ratio(by_component, loadings.sum(axis=2) * explained[:, None]) * varying[:, None]
    return Pls(
        space.directions(model)[:, :, 0],
        np.sqrt(np.vecmat(shares, loadings)),
        np.count_nonzero(by_component, axis=1),
        ratio(explained, total),
        1 - unpredicted,
    )


def _leading(pulls: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """The blend of the responses' pulls, and of their scores, that covaries most with them."""
    if len(pulls) == 1:
        return pulls[0], scores[0]
    pulls, scores = np.moveaxis(pulls, 0, -2), np.moveaxis(scores, 0, -2)
    blend = np.linalg.eigh(pulls @ scores.mT)[1][..., -1]
    return np.vecmat(blend, pulls), np.vecmat(blend, scores)


def _times(stack: Floats, matrix: Floats) -> Floats:
    """stack @ matrix as one large product, which BLAS does far faster than many small ones."""
    return (stack.reshape(-1, stack.shape[-1]) @ matrix).reshape(*stack.shape[:-1], -1)
