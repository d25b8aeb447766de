"""Bootstraps, subsamples, folds and label permutations. All keep a subject together.

A resample is a vector that counts how often each sample is used.
"""

from collections.abc import Callable

import numpy as np

from biosift.core.arrays import Bools, Ints
from biosift.study.cohort import Cohort

BOOTSTRAP_POOL = 0.8
TUNING_FOLDS = 10
HELD_OUT = -1


def _strata(cohort: Cohort) -> tuple[Ints, tuple[Ints, Ints, Ints]]:
    """Each sample's subject as 0, 1, 2..., and the subjects in both classes, cases, controls."""
    subject = np.unique(cohort.subjects, return_inverse=True)[1]
    has_case = np.bincount(subject, cohort.case) > 0
    has_control = np.bincount(subject, ~cohort.case) > 0
    both = np.flatnonzero(has_case & has_control)
    return subject, (both, np.flatnonzero(~has_control), np.flatnonzero(~has_case))


def _deal(
    cohort: Cohort, rng: np.random.Generator, count: int, deck: Callable[[int, int], Ints]
) -> Ints:
    """Shuffle `deck(size, stratum)` among each stratum's subjects. Returns (count, samples)."""
    subject, strata = _strata(cohort)
    dealt = np.empty((count, subject.max() + 1), dtype=np.int16)
    for index, members in enumerate(strata):
        if len(members):
            cards = np.broadcast_to(deck(len(members), index), (count, len(members)))
            dealt[:, members] = rng.permuted(cards, axis=1)
    return dealt.take(subject, axis=1)


def everyone(case: Bools) -> Ints:
    """The one resample that holds each sample once."""
    return np.ones((1, len(case)), dtype=np.int64)


def bootstraps(cohort: Cohort, rng: np.random.Generator, count: int) -> Ints:
    """biosigner's resamples: n draws with replacement from 80% of each stratum."""
    subject, strata = _strata(cohort)
    counts = np.zeros((count, subject.max() + 1), dtype=np.int64)
    for members in strata:
        if size := len(members):
            pool = max(1, min(round(BOOTSTRAP_POOL * size), size - 1))
            drawn = np.zeros((count, size), dtype=np.int64)
            drawn[:, :pool] = rng.multinomial(size, np.full(pool, 1 / pool), count)
            counts[:, members] = rng.permuted(drawn, axis=1)
    return counts.take(subject, axis=1)


def fold_count(cohort: Cohort, wanted: int) -> int:
    """At most `wanted` folds, so that each has both classes."""
    return min(wanted, int(cohort.subjects_per_class.min()))


def folds(cohort: Cohort, rng: np.random.Generator, wanted: int) -> Ints:
    """Each sample's stratified fold, from 0."""
    count = fold_count(cohort, wanted)
    paired = len(_strata(cohort)[1][0])

    def deck(size: int, stratum: int) -> Ints:
        # One-class subjects start at the first fold that has no paired subject yet.
        return (np.arange(size) + (paired if stratum else 0)) % count

    return _deal(cohort, rng, 1, deck)[0].astype(np.int64)


def half_splits(cohort: Cohort, rng: np.random.Generator, count: int, wanted: int) -> Ints:
    """(count, samples): HELD_OUT for the test half, and a fold within the training half."""
    paired, *single = ((len(members) + 1) // 2 for members in _strata(cohort)[1])
    inner = min(wanted, paired + min(single))

    def deck(size: int, stratum: int) -> Ints:
        place = np.arange(size)
        fold = (place + (paired if stratum else 0)) % inner
        return np.where(place < (size + 1) // 2, fold, HELD_OUT)

    return _deal(cohort, rng, count, deck)


def permuted_labels(cohort: Cohort, rng: np.random.Generator, count: int) -> Ints:
    """(count, samples): labels swapped within paired subjects and shuffled between the others."""
    subject, (both, cases, controls) = _strata(cohort)
    flipped = np.zeros((count, subject.max() + 1), dtype=bool)
    flipped[:, both] = rng.random((count, len(both))) < 0.5
    single = np.sort(np.concatenate([cases, controls]))
    was_case = np.broadcast_to(np.isin(single, cases), (count, len(single)))
    flipped[:, single] = rng.permuted(was_case, axis=1) != was_case
    return (cohort.case ^ flipped.take(subject, axis=1)).astype(np.int8)
