"""Each kernel against an independent reference."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import spearmanr
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import RandomForestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from biosift.models import forest as forests
from biosift.models.base import Shuffle, hit_worth
from biosift.models.forest import fit_forests
from biosift.models.plsda import fit_plsda, fit_quality, regress
from biosift.models.scaling import Scaling
from biosift.models.svm import fit_svm
from biosift.study.resampling import bootstraps
from tests.studies import cohort


def rng(seed=0):
    return np.random.default_rng(seed)


def test_scaling_counts_copies_and_keeps_precision():
    values = np.array([1e9 + rng().normal(size=6) * 1e-3, [0.1, 0.1, 0.1, 7, 0.1, 0.1]])
    counts = np.array([[2, 0, 1, 0, 3, 1]])
    scaling = Scaling.learn(values, counts)
    copies = np.repeat(values[0] - 1e9, counts[0])
    assert_allclose(1 / scaling.inverse_sds[0, 0], copies.std(ddof=1), rtol=1e-6)
    assert scaling.inverse_sds[0, 1] == 0


def test_plsda_equals_ropls(oracle):
    values, case, _, r = oracle
    counts = np.array([fit["counts"] for fit in r["plsda"]])
    pls = regress(values, case[None, None], counts, Scaling.learn(values, counts))
    fits = fit_plsda(values, case, counts)
    for index, expected in enumerate(r["plsda"]):
        assert pls.components[index] == expected["components"]
        # ropls rounds these two to three digits.
        assert_allclose([pls.r2[index], pls.q2[index]], [expected["r2"], expected["q2"]], atol=6e-4)
        assert_allclose(fits.importances[index], expected["vip"], atol=1e-7)
        assert_allclose(fits.predictor(index).raw_score(values), expected["scores"], atol=1e-7)
    assert max(pls.components) > 1


def test_q2_of_the_permutation_test_equals_ropls(oracle):
    values, case, _, r = oracle
    assert_allclose(fit_quality(values, case[None, None]).q2, r["plsda"][0]["q2"], atol=6e-4)


@pytest.mark.parametrize("components", [1, 4])
def test_pls_with_fixed_components_equals_scikit_learn(oracle, components):
    values, case, _, _ = oracle
    counts = np.ones((1, len(case)), dtype=int)
    scaling = Scaling.learn(values, counts)
    weights = (
        regress(values, case[None, None], counts, scaling, components).weights[0]
        * scaling.inverse_sds
    )
    assert_allclose(weights, PLSRegression(components).fit(values.T, case * 1.0).coef_, atol=1e-5)


@pytest.mark.parametrize("rank", [1, 2])
def test_pls_of_many_copies_equals_that_of_the_originals(rank):
    made = cohort(1, rank, 12, 10, (1.5,))
    counts = bootstraps(made, rng(), 20)
    copies = np.tile(made.values, (2000, 1)) * rng().uniform(0.1, 1e4, (2000 * rank, 1))
    wide = fit_plsda(copies, made.case, counts)
    tall = fit_plsda(made.values, made.case, counts)
    assert_allclose(wide.weights @ copies, tall.weights @ made.values, atol=1e-7)
    assert_allclose(wide.importances[:, :rank], tall.importances, atol=1e-7)


def libsvm(values, case, counts):
    rows = np.repeat(np.arange(len(case)), counts)
    scaler = StandardScaler().fit(values.T[rows])
    shrink = np.sqrt(1 - 1 / len(rows))  # scikit-learn divides by n, not n - 1.
    scaled = scaler.transform(values.T) * shrink * (scaler.var_ > 1e-20)
    return SVC(kernel="linear", tol=1e-5).fit(scaled[rows], case[rows]), scaled


@pytest.mark.parametrize(("features", "size"), [(2, 20), (8, 20), (30, 20), (400, 12), (60, 250)])
def test_svm_equals_libsvm(features, size):
    made = cohort(1, features, size + 5, size, (1, -0.5))
    counts = bootstraps(made, rng(), 3)
    fits = fit_svm(made.values, made.case, counts)
    for index, own in enumerate(counts):
        reference, scaled = libsvm(made.values, made.case, own)
        assert_allclose(np.sqrt(fits.importances[index]), np.abs(reference.coef_[0]), atol=5e-4)
        scores = fits.predictor(index).raw_score(made.values)
        assert_allclose(scores, reference.decision_function(scaled), atol=3e-3)


@given(st.integers(0, 10**6), st.integers(1, 25), st.integers(3, 12), st.integers(1, 4))
def test_svm_reaches_libsvms_optimum_on_ties_and_outliers(seed, features, size, levels):
    generator = rng(seed)
    made = cohort(seed, features, size, 4, (0,))
    values = generator.integers(0, levels + 1, made.values.shape) * 1.0
    values[0, 0] = generator.choice([0, 1e8])
    counts = bootstraps(made, generator, 2)
    fits, signs = fit_svm(values, made.case, counts), np.where(made.case, 1, -1)
    for index, own in enumerate(counts):
        reference, scaled = libsvm(values, made.case, own)
        ours = fits.predictor(index).raw_score(values), fits.importances[index].sum()
        theirs = reference.decision_function(scaled), (reference.coef_**2).sum()
        loss = [norm / 2 + own @ np.maximum(0, 1 - signs * s) for s, norm in (ours, theirs)]
        assert loss[0] <= loss[1] + 1e-4


def test_variance_weighted_ranking_depends_on_units_and_the_default_does_not():
    made = cohort()
    counts, rescaled = bootstraps(made, rng(), 2), made.values * np.arange(1, 31)[:, None]
    plain = fit_svm(made.values, made.case, counts).importances
    assert_allclose(fit_svm(rescaled, made.case, counts).importances, plain, atol=1e-7)
    weighted = fit_svm(rescaled, made.case, counts, variance_weighted=True).importances
    variances = np.repeat(rescaled, counts[0], axis=1).var(axis=1, ddof=1)
    assert_allclose(weighted[0], plain[0] * variances, atol=1e-4)


def test_forest_importances_agree_with_randomforest(oracle):
    values, case, _, r = oracle
    counts = np.ones((60, len(case)), dtype=int)
    ours = fit_forests(values, case, counts, rng(), trees=1000).importances.mean(axis=0)
    theirs = np.array(r["forest"]["importance"])
    assert spearmanr(ours, theirs).statistic > 0.85
    assert list(np.argsort(-ours)[:3]) == list(np.argsort(-theirs)[:3])
    assert_allclose(ours, theirs, atol=0.002)


def test_forest_predicts_as_scikit_learns_does():
    made, new = cohort(1, 25, 70, 50, (1.2, -1, 0.8)), cohort(2, 25, 700, 500, (1.2, -1, 0.8))
    counts = bootstraps(made, rng(), 1)
    ours = fit_forests(made.values, made.case, counts, rng()).predictor(0).raw_score(new.values)
    rows = np.repeat(np.arange(120), counts[0])
    reference = RandomForestClassifier(500, random_state=0).fit(
        made.values.T[rows], made.case[rows]
    )
    theirs = reference.predict_proba(new.values.T)[:, 1]
    assert np.corrcoef(ours, theirs)[0, 1] > 0.97
    assert abs(np.mean((ours > 0.5) == new.case) - np.mean((theirs > 0.5) == new.case)) < 0.02


@pytest.mark.parametrize("controls", [30, 3000])
@pytest.mark.parametrize("side", [1, -1])
def test_one_split_parts_a_few_cases_from_any_number_of_controls(controls, side):
    case = rng().permutation(controls + 8) < 8
    values = np.array([rng(1).integers(100, size=len(case)) + 200.0 * side * case])
    counts = 1 + rng(2).integers(3, size=(1, len(case)))
    forest = fit_forests(values, case, counts, rng(), trees=50).predictor(0)
    assert (np.diff(forest.starts) == 1).all()
    assert (forest.raw_score(values) == case).all()


def walk(forest, tree, sample):
    slot = 2
    while slot >= 2:
        split = forest.starts[tree] + slot - 2
        high = sample[forest.features[split]] > forest.thresholds[split]
        slot = int(forest.children[2 * split + high])
    return slot


def test_votes_equal_a_plain_walk_down_each_tree():
    made = cohort(3, 6, 80, 70, (1,))
    values = made.values.round(1)
    forest = fit_forests(values, made.case, bootstraps(made, rng(), 1), rng(), trees=7).predictor(0)
    expected = [np.mean([walk(forest, tree, sample) for tree in range(7)]) for sample in values.T]
    assert_allclose(forest.raw_score(values), expected)


@pytest.mark.parametrize("size", [7, 110])
def test_importance_is_the_mean_over_every_permutation(size, monkeypatch):
    made = cohort(4, 3, size, size, (1,))
    seen, kernel = [], forests.add_importances
    monkeypatch.setattr(forests, "add_importances", lambda *a: (seen.append(a[6:8]), kernel(*a)))
    fits = fit_forests(made.values, made.case, bootstraps(made, rng(), 1), rng(), trees=2)
    expected, forest = np.zeros(3), fits.batches[0].trees
    for tree, (spare, count) in enumerate(zip(*seen[0], strict=True)):
        out = spare[:count]
        intact = np.mean([walk(forest, tree, made.values[:, s]) == made.case[s] for s in out])
        for feature in range(3):
            # Under a random permutation, each sample meets each donor equally often.
            pairs = [*permutations(range(count), 2), *zip(range(count), range(count), strict=True)]
            hits = 0
            for own, donor in out[pairs]:
                sample = made.values[:, own].copy()
                sample[feature] = made.values[feature, donor]
                hits += walk(forest, tree, sample) == made.case[own]
            expected[feature] += (intact - hits / count**2) / 2
    assert_allclose(fits.importances[0], expected, atol=1e-12)


@pytest.mark.parametrize("fit", [fit_plsda, fit_svm, fit_forests])
def test_shuffled_hits_equal_predictions_on_a_shuffled_matrix(fit):
    made = cohort(5, 6, 15, 12, (2, 1))
    counts, order = bootstraps(made, rng(), 4), rng().permutation(6)
    fits, shuffle = fit(made.values, made.case, counts, rng()), Shuffle.draw(rng(), 4, (6, 27))
    at_cut = fits.shuffled_hits(order, shuffle)
    for intact in range(7):
        expected = []
        for resample, worth in enumerate(hit_worth(made.case, counts)):
            test = np.flatnonzero(worth)
            values = made.values[:, test]
            for feature in order[intact:]:
                donors = shuffle.donors[shuffle.starts[resample, feature] :][: len(test)]
                assert len(set(donors)) == len(test)
                values[feature] = made.values[feature, donors]
            model = fits.predictor(resample)
            expected.append(
                worth[test] @ ((model.raw_score(values) > model.cutoff) == made.case[test])
            )
        assert list(at_cut(intact) if intact < 6 else fits.hits()) == expected


@pytest.mark.parametrize("fit", [fit_plsda, fit_svm, fit_forests])
def test_a_feature_constant_in_training_has_no_importance(fit):
    made = cohort()
    counts = bootstraps(made, rng(), 1)
    made.values[5, counts[0] > 0] = 0.1
    importances = fit(made.values, made.case, counts, rng()).importances[0]
    assert importances[5] == 0
    assert importances[:2].min() > 0


@pytest.mark.parametrize("features", [1, 2, 8, 9, 70, 300])
def test_a_tree_finds_the_one_feature_that_varies(features):
    made = cohort(6, features, 40, 40, (0,))
    values = np.zeros_like(made.values)
    values[-1] = np.arange(80) * 1.0
    forest = fit_forests(values, made.case, np.ones((1, 80), int), rng(), trees=50).predictor(0)
    assert set(forest.features) == {features - 1}
    assert np.mean((forest.raw_score(values) > 0.5) == made.case) > 0.97


@pytest.mark.parametrize("features", [3, 20, 90])
def test_copies_of_a_feature_are_split_on_equally_often(features):
    made = cohort(7, 1, 20, 20, (1,))
    values = np.repeat(made.values, features, axis=0)
    fits = fit_forests(values, made.case, np.ones((40, 40), int), rng())
    splits = np.bincount(np.concatenate([fits.predictor(at).features for at in range(40)]))
    assert_allclose(splits, np.full(features, splits.mean()), rtol=0.15)
