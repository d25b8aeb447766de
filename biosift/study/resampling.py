"""Bootstraps, subsamples and folds. All keep a subject together.

A resample is a vector that counts how often each sample is used.
"""

from collections.abc import Callable

import numpy as np

from biosift.core.arrays import Ints
from biosift.outcomes.base import subject_strata
from biosift.study.cohort import Cohort

BOOTSTRAP_POOL = 0.8
TUNING_FOLDS = 10
HELD_OUT = -1


def _deal(
    cohort: Cohort, rng: np.random.Generator, count: int, deck: Callable[[int, int], Ints]
) -> Ints:
    """Shuffle `deck(size, stratum)` among each stratum's subjects. Returns (count, samples)."""
    subject, strata = subject_strata(cohort.outcome, cohort.subjects)
    dealt = np.empty((count, subject.max() + 1), dtype=np.int16)
    for index, members in enumerate(strata):
        if len(members):
            cards = np.broadcast_to(deck(len(members), index), (count, len(members)))
            dealt[:, members] = rng.permuted(cards, axis=1)
    return dealt.take(subject, axis=1)


def bootstraps(cohort: Cohort, rng: np.random.Generator, count: int) -> Ints:
    """biosigner's resamples: n draws with replacement from 80% of each stratum."""
    subject, strata = subject_strata(cohort.outcome, cohort.subjects)
    counts = np.zeros((count, subject.max() + 1), dtype=np.int64)
    for members in strata:
        if size := len(members):
            pool = max(1, min(round(BOOTSTRAP_POOL * size), size - 1))
            drawn = np.zeros((count, size), dtype=np.int64)
            drawn[:, :pool] = rng.multinomial(size, np.full(pool, 1 / pool), count)
            counts[:, members] = rng.permuted(drawn, axis=1)
    return counts.take(subject, axis=1)


def folds(cohort: Cohort, rng: np.random.Generator, wanted: int) -> Ints:
    """Each sample's fold, from 0. There are at most `wanted`, so that each has every stratum."""
    count = min(wanted, cohort.fewest_subjects)
    paired = len(subject_strata(cohort.outcome, cohort.subjects)[1][0])

    def deck(size: int, stratum: int) -> Ints:
        # One-class subjects start at the first fold that has no paired subject yet.
        return (np.arange(size) + (paired if stratum else 0)) % count

    return _deal(cohort, rng, 1, deck)[0].astype(np.int64)


def half_splits(cohort: Cohort, rng: np.random.Generator, count: int, wanted: int) -> Ints:
    """(count, samples): HELD_OUT for the test half, and a fold within the training half."""
    strata = subject_strata(cohort.outcome, cohort.subjects)[1]
    paired, *single = ((len(members) + 1) // 2 for members in strata)
    inner = min(wanted, paired + min(single))

    def deck(size: int, stratum: int) -> Ints:
        place = np.arange(size)
        fold = (place + (paired if stratum else 0)) % inner
        return np.where(place < (size + 1) // 2, fold, HELD_OUT)

    return _deal(cohort, rng, count, deck)
