"""An F test that learns from all features how uneven the classes' variances are, or how alike a
subject's samples. NaN marks a value that was not measured.

Given those ratios of variances, generalised least squares is exact. So a feature's p-value is its
exact one, averaged over what it and the other features say about the ratios: the partially Bayes
p-value of Ignatiadis and Sen, doi:10.48550/arXiv.2303.02887. Where all features agree that the
classes vary alike, this is the classical test.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.parallel import in_threads
from biosift.stats.effects import class_moments

_CLASS_RATIOS = 2 ** (np.arange(-15, 16) / 3)
_SUBJECT_RATIOS = 2 ** (np.arange(-6, 26) / 2)
_MOST_SUSPECTS = 3
_TEACHERS, _STEPS = 2000, 100  # Of the prior's fit.
_ALIASED = 1e-9


class _Part(NamedTuple):
    """Units whose variance the ratio sets. weights and log_variances: (ratios,) each.

    columns: the design's, then the values, each (features or 1, units).
    """

    weights: Floats
    log_variances: Floats
    columns: Sequence[Floats]
    units: Floats


def adaptive_p(
    values: Floats, contrasts: Floats, covariates: Floats, groups: Ints, subjects: Ints
) -> Floats:
    """`groups` may differ in variance. A subject is a random effect."""
    design = np.vstack([covariates, contrasts])
    design = np.vstack([np.ones(len(groups)), design - design.mean(axis=1, keepdims=True)])
    is_paired = len(np.unique(subjects)) < len(subjects)
    suspects = _suspects(values, groups)
    has_gaps = np.isnan(values.sum(axis=1))

    def fit(rows: Ints) -> tuple[Floats, Floats, Ints]:
        # Complete features share one mask, and so all that depends on the design alone.
        measured = ~np.isnan(values[rows] if has_gaps[rows[0]] else values[rows[:1]])
        own = np.nan_to_num(values[rows] - np.fmin.reduce(values[rows], axis=1)[:, None])
        columns = [*(column * measured for column in design), own]
        parts = (
            _by_subject(columns, subjects, suspects[0])
            if is_paired
            else _by_group(columns, suspects)
        )
        return _least_squares(list(parts), len(contrasts), measured.sum(axis=1))

    kinds = np.flatnonzero(~has_gaps), np.flatnonzero(has_gaps)
    cells = max(len(groups), 16 * len(design)) * len(design)
    tasks = [rows[part] for rows in kinds for part in blocks(len(rows), cells, 1 << 17)]
    order = np.argsort(np.concatenate(kinds))
    fits = zip(*in_threads(fit, tasks), strict=True)
    statistics, likelihoods, degrees = (np.hstack(own)[:, order] for own in fits)
    testable = (degrees > 0).all(axis=0)
    p = np.full(len(values), np.nan)
    if testable.any():
        plain = None if is_paired else len(_CLASS_RATIOS) // 2
        weights = _posterior(likelihoods[:, testable], plain)
        p[testable] = _mean_tail(statistics[:, testable], weights, degrees[:, testable])
    return p


def _suspects(values: Floats, groups: Ints) -> Bools:
    """(suspects, samples): the groups whose means are least certain, of which one may stand out."""
    if groups.max() == 1:
        return groups[None] == 1
    sizes, _, variances = class_moments(values[:: -(-len(values) // _TEACHERS)], groups)
    errors = np.nan_to_num(variances / sizes)
    doubt = ratio(errors, errors.sum(axis=1, keepdims=True)).sum(axis=0)
    return groups == np.argsort(-doubt, kind="stable")[:_MOST_SUSPECTS, None]


def _by_group(columns: Sequence[Floats], suspects: Bools) -> Iterator[_Part]:
    for index, members in enumerate([*suspects, ~suspects.any(axis=0)]):
        is_its_turn = np.arange(len(suspects))[:, None] == index
        variances = np.where(is_its_turn, _CLASS_RATIOS, 1).ravel()
        own = [column.compress(members, axis=1) for column in columns]
        yield _Part(1 / variances, np.log(variances), own, own[0].sum(axis=1))


def _by_subject(columns: Sequence[Floats], subjects: Ints, suspect: Bools) -> Iterator[_Part]:
    """All samples, less a share of each subject's weighted total."""
    order = np.argsort(subjects, kind="stable")
    _, starts, sizes = np.unique(subjects[order], return_index=True, return_counts=True)
    class_ratios = _CLASS_RATIOS[3:-3:2]
    if np.bincount(subjects, suspect).max() > 1:  # Visits are no classes, and vary alike.
        class_ratios, suspect = np.ones(1), suspect & False
    weight, ratios = (own.ravel() for own in np.meshgrid(1 / class_ratios, _SUBJECT_RATIOS))
    marked = np.add.reduceat(suspect[order], starts, dtype=int)
    heaviest = (np.unique([sizes - marked, marked], axis=1).T @ [weight**0, weight]).max(axis=0)
    shared, ones = (ratios - 1) / heaviest, np.ones_like(weight)
    totals = []
    for members, own_weight in ((~suspect, ones), (suspect, weight)):
        own = [column * members for column in columns]
        yield _Part(own_weight, -np.log(own_weight), own, own[0].sum(axis=1))
        totals.append([np.add.reduceat(column[:, order], starts, axis=1) for column in own])
    others, suspects = totals
    both = [a + b for a, b in zip(others, suspects, strict=True)]
    for size, has_suspect in product(range(sizes.max() + 1), (0, 1)):
        if (fits := (others[0] == size) & (suspects[0] == has_suspect)).any():
            variances = 1 + shared * (size + has_suspect * weight)
            # (others + weight * suspects) squared, as a sum of three squares.
            terms = ((both, weight), (others, 1 - weight), (suspects, weight * (weight - 1)))
            for sums, factor in terms:
                own = [total * fits for total in sums]
                yield _Part(
                    -factor * shared / variances, np.log(variances) / 3, own, fits.sum(axis=1)
                )


def _least_squares(parts: Sequence[_Part], tested: int, sizes: Ints) -> tuple[Floats, Floats, Ints]:
    """F and the restricted log-likelihood, (ratios, features); and F's (2, features) degrees."""
    weights, last = np.array([part.weights for part in parts]).T, len(parts[0].columns) - 1
    gram = {
        (a, b): weights @ np.array([np.vecdot(part.columns[a], part.columns[b]) for part in parts])
        for a, b in combinations_with_replacement(range(last + 1), 2)
    }
    floors = [_ALIASED * gram[a, a] for a in range(last + 1)]
    volume = np.array([p.log_variances for p in parts]).T @ np.array([p.units for p in parts])
    kept, before = [], gram[last, last]
    for pivot in range(last):
        before = gram[last, last] if pivot == last - tested else before
        kept.append((gram[pivot, pivot] > floors[pivot]).all(axis=0))
        length = np.where(kept[-1], gram[pivot, pivot], 1)
        volume += np.log(length)
        for a in range(pivot + 1, last + 1):
            slope = gram[pivot, a] * (kept[-1] / length)
            for b in range(a, last + 1):
                gram[a, b] = gram[a, b] - slope * gram[pivot, b]
    left = np.maximum(gram[last, last], 1e-6 * floors[last] + 1e-300)
    varies = (before > floors[last]).all(axis=0)
    degrees = varies * np.array([np.sum(kept[-tested:], axis=0), sizes - np.sum(kept, axis=0)])
    statistic = np.maximum(before - left, 0) / left * ratio(degrees[1], degrees[0])
    return statistic, -(volume + degrees[1] * np.log(left)) / 2, degrees


def _posterior(log_likelihoods: Floats, plain: int | None) -> Floats:
    """The prior is the likeliest one, with one more feature's worth spread over all ratios.

    Its rival puts all on the `plain` ratio, and they share by Schwarz's criterion.
    """
    likelihoods = np.exp(np.maximum(log_likelihoods - log_likelihoods.max(axis=0), -300))
    teachers = np.ascontiguousarray(likelihoods[:, :: -(-likelihoods.shape[1] // _TEACHERS)])
    prior = np.ones(len(likelihoods))
    for _ in range(_STEPS):
        prior = prior * (teachers @ (1 / (prior @ teachers))) + 1 / len(prior)
    if plain is not None:
        lead = np.log(teachers[plain] * prior.sum() / (prior @ teachers)).sum()
        prior[plain] += prior.sum() * np.exp(lead) * np.sqrt(teachers.shape[1])
    return prior[:, None] * likelihoods / (prior @ likelihoods)


def _mean_tail(statistics: Floats, weights: Floats, degrees: Ints) -> Floats:
    """Ratios too unlikely to change the mean are spared their tail, which is slow."""
    likeliest = np.take_along_axis(statistics, weights.argmax(axis=0)[None], axis=0)[0]
    tails = np.tile(fdtrc(degrees[0], degrees[1], likeliest), (len(weights), 1))
    ratios, features = np.nonzero((weights > 0.01 * tails) & (statistics != likeliest))

    def fill(part: slice) -> None:
        cells = ratios[part], features[part]
        tails[cells] = fdtrc(degrees[0, cells[1]], degrees[1, cells[1]], statistics[cells])

    in_threads(fill, blocks(len(ratios), 1, 1 << 13))
    return np.minimum((weights * tails).sum(axis=0), 1)
