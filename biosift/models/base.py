"""What every classifier offers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints

_DONOR_PERMUTATIONS = 64


class Predictor(Protocol):
    """One fitted model. A score above `cutoff` predicts the case."""

    @property
    def cutoff(self) -> float | Floats: ...

    def raw_score(self, values: Floats) -> Floats:
        """(features, samples) -> (samples,), on a scale where a prior is a constant term."""

    def link(self, raw: Floats) -> Floats:
        """Turn raw scores into the scores that users see."""


@dataclass(frozen=True)
class Shuffle:
    """For each resample and feature, the samples that lend their values to the test set.

    Test sample t takes the value of sample `donors[starts[resample, feature] + t]`.
    Windows on a shared pool of permutations stand in for one permutation per column,
    which would not fit in memory.
    """

    donors: Ints
    starts: Ints

    @classmethod
    def draw(cls, rng: np.random.Generator, resamples: int, shape: tuple[int, ...]) -> "Shuffle":
        features, samples = shape
        pool = rng.permuted(np.tile(np.arange(samples), (_DONOR_PERMUTATIONS, 1)), axis=1)
        starts = rng.integers(pool.size, size=(resamples, features), dtype=np.uint32)
        starts += starts // samples * samples  # Each permutation is stored twice in a row.
        return cls(np.tile(pool, 2).ravel().astype(np.uint32), starts)


class TestSets(NamedTuple):
    """The samples that each resample left out, (resamples, width), with their `hit_worth`.

    A row counts up to its size; the rest of it is worth nothing.
    """

    samples: Ints
    sizes: Ints
    case: Bools
    worth: Ints

    @classmethod
    def of(cls, case: Bools, counts: Ints) -> "TestSets":
        sizes = np.count_nonzero(counts == 0, axis=1)
        samples = np.argsort(counts > 0, axis=1, kind="stable")[:, : sizes.max()]
        worth = np.take_along_axis(hit_worth(case, counts), samples, axis=1)
        return cls(samples.astype(np.uint32), sizes, case.take(samples), worth)

    def part(self, resamples: slice) -> "TestSets":
        return TestSets(
            self.samples[resamples],
            self.sizes[resamples],
            self.case[resamples],
            self.worth[resamples],
        )

    def hits(self, says_case: Bools) -> Ints:
        return np.vecdot(self.worth, says_case == self.case)


class Fits(Protocol):
    """One model per resample. A resample's test set is the samples that it counts 0 times."""

    @property
    def importances(self) -> Floats:
        """(resamples, features); high is important."""

    def hits(self) -> Ints:
        """(resamples,) the `hit_worth` of each test set's right predictions, summed."""

    def shuffled_hits(self, order: Ints, shuffle: Shuffle) -> Callable[[int], Iterator[int]]:
        """A function that gives `hits` when only the first so many of `order` stay unshuffled."""

    def predictor(self, resample: int) -> Predictor: ...


class Classifier(Protocol):
    def __call__(self, values: Floats, case: Bools, counts: Ints, rng: np.random.Generator) -> Fits:
        """values: (features, samples); case: (samples,); counts: (resamples, samples)."""


def hit_worth(case: Bools, counts: Ints) -> Ints:
    """(resamples, samples) whole-number weights of the test samples, equal in total per class.

    Balanced accuracy is the share of this worth that is predicted rightly. Whole numbers
    make a tie between two accuracies exact.
    """
    tested = counts == 0
    cases = np.maximum((tested & case).sum(axis=1, keepdims=True), 1)
    controls = np.maximum((tested & ~case).sum(axis=1, keepdims=True), 1)
    return tested * np.where(case, controls, cases)


def mean_accuracy(fits: Fits, case: Bools, counts: Ints) -> float:
    """Balanced accuracy on the test sets, averaged over the resamples."""
    return float(np.mean(fits.hits() / np.maximum(hit_worth(case, counts).sum(axis=1), 1)))


def everyone(samples: int) -> Ints:
    """The one resample that holds each sample once."""
    return np.ones((1, samples), dtype=np.int64)
