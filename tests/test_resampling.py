import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from biosift.stats.ranks import average_ranks, byte_ranks, quantiles
from biosift.study import resampling
from biosift.study.cohort import Cohort
from tests.studies import classes


@st.composite
def cohorts(draw):
    """Any mix of paired and one-class subjects, with replicates."""
    paired = draw(st.integers(0, 8))
    single = st.integers(max(0, 5 - paired), 12)
    kinds = [(0, 1)] * paired + [(1,)] * draw(single) + [(0,)] * draw(single)
    rows = [(s, c) for s, kind in enumerate(kinds) for c in kind * draw(st.integers(1, 3))]
    subjects, labels = np.array(draw(st.permutations(rows))).T
    return Cohort(np.empty((0, len(rows))), classes(labels), subjects, np.empty((0, len(rows))))


def rng():
    return np.random.default_rng(0)


def alike_within_subjects(cohort, rows):
    first = np.unique(cohort.subjects, return_index=True)[1]
    return (rows == rows[..., first[cohort.subjects]]).all()


def has_both_classes(cohort, members):
    return set(cohort.outcome.codes[members]) == {0, 1}


@given(cohorts(), st.integers(2, 10))
def test_folds_keep_subjects_together_and_hold_both_classes(cohort, wanted):
    folds = resampling.folds(cohort, rng(), wanted)
    assert alike_within_subjects(cohort, folds)
    assert folds.max() + 1 == min(wanted, cohort.fewest_subjects)
    assert all(has_both_classes(cohort, folds == fold) for fold in range(folds.max() + 1))


@given(cohorts())
def test_bootstraps_keep_subjects_together_and_both_classes_on_both_sides(cohort):
    counts = resampling.bootstraps(cohort, rng(), 5)
    assert alike_within_subjects(cohort, counts)
    assert all(has_both_classes(cohort, c > 0) and has_both_classes(cohort, c == 0) for c in counts)


def test_a_bootstrap_draws_each_class_from_four_fifths_of_it():
    cohort = Cohort.independent(np.empty((0, 15)), np.arange(15) < 5)
    counts = resampling.bootstraps(cohort, rng(), 5000)
    assert set(counts[:, :5].sum(axis=1)) == {5}
    assert set(counts[:, 5:].sum(axis=1)) == {10}
    assert (counts[:, :5] > 0).sum(axis=1).max() == 4
    assert np.mean(counts[:, 5:] == 0) == pytest.approx(1 - 0.8 * (1 - (7 / 8) ** 10), abs=0.005)


@given(cohorts())
def test_half_splits_keep_subjects_together(cohort):
    splits = resampling.half_splits(cohort, rng(), 5, 10)
    assert alike_within_subjects(cohort, splits)
    for split in splits:
        assert all(has_both_classes(cohort, split == part) for part in range(-1, split.max() + 1))


@given(cohorts())
def test_permutations_flip_whole_subjects_and_keep_the_classes_sizes(cohort):
    permuted = cohort.outcome.codes[cohort.permutations(rng(), 20)]
    assert alike_within_subjects(cohort, permuted != cohort.outcome.codes)
    assert (permuted != cohort.outcome.codes).any()
    for labels in permuted:
        sizes = (
            own.subjects_per_stratum(cohort.subjects) for own in (classes(labels), cohort.outcome)
        )
        assert np.array_equal(*sizes)


@given(st.integers(0, 1000), st.integers(1, 30))
def test_ranks_and_quantiles_equal_scipys_and_numpys(seed, size):
    values = np.random.default_rng(seed).integers(0, 6, (4, size)) * 1.0
    assert (average_ranks(values) == rankdata(values, axis=1)).all()
    assert (byte_ranks(values) == rankdata(values, "dense", axis=1) - 1).all()
    gappy = np.column_stack([np.full(4, np.nan), values])
    assert np.allclose(quantiles(gappy, (0.1, 0.5)), np.quantile(values, (0.1, 0.5), axis=1).T)


def test_many_values_share_256_ranks_evenly_and_in_order():
    values = np.random.default_rng(0).normal(size=(2, 1024))
    assert (byte_ranks(values) == (rankdata(values, axis=1) - 1) // 4).all()
