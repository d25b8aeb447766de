"""Tests, adjustments and tuned models against frozen output of R, on the same folds."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from biosift.models.centroids import tune
from biosift.models.linear import probability
from biosift.models.path import TOLERANCE
from biosift.models.scaling import Scaling
from biosift.selectors.anova import Anova
from biosift.selectors.penalised import cross_validate
from biosift.selectors.splsda import Splsda, sparse_fits
from biosift.stats.multiplicity import adjust
from biosift.study.cohort import Cohort
from tests.studies import classes


def numbers(nested):
    return np.array(nested, dtype=float)


@pytest.mark.parametrize(
    ("expected", "test", "labels", "covariates", "paired"),
    [
        ("plain", "anova", "y", (), False),
        ("adjusted", "anova", "y", ("age", "site"), False),
        ("blocked", "anova", "y", ("age",), True),
        ("classes", "anova", "three", ("age",), False),
        ("welch", "welch", "y", (), False),
        ("welch_classes", "welch", "three", (), False),
        ("mann_whitney", "mann-whitney", "y", (), False),
        ("kruskal", "mann-whitney", "three", (), False),
        ("paired_t", "paired-t", "y", (), True),
        ("wilcoxon", "wilcoxon", "y", (), True),
    ],
)
def test_univariate_tests(frozen, expected, test, labels, covariates, paired):
    r = frozen["univariate"]
    columns = {"age": [r["age"]], "site": [np.array(r["site"]) == level for level in "bc"]}
    design = numbers([column for name in covariates for column in columns[name]]).reshape(-1, 40)
    subjects = np.array(r["subject"]) if paired else np.arange(40)
    result = Anova(test=test).run_test(
        Cohort(numbers(r["x"]), classes(r[labels]), subjects, design)
    )
    wanted = numbers(r[expected])
    assert_allclose(
        [result.p, result.difference] if wanted.ndim == 2 else result.p, wanted, 1e-7, 1e-12
    )


def test_mann_whitney_is_exact_below_fifty_and_approximate_above(oracle):
    values, case, _, r = oracle
    p = Anova(test="mann-whitney").run_test(Cohort.independent(values, case)).p
    assert_allclose(p, r["mann_whitney"], rtol=1e-7)


def test_replicates_are_averaged_before_testing(frozen):
    r = frozen["univariate"]
    values = numbers(r["x"])
    twice = Cohort.independent(np.hstack([values + 1, values - 1]), np.tile(r["y"], 2))
    result = Anova(test="anova").run_test(replace(twice, subjects=np.tile(np.arange(40), 2)))
    assert_allclose(result.p, r["plain"][0], rtol=1e-7)


@pytest.mark.parametrize("method", ["BH", "BY", "holm", "hochberg", "bonferroni", "none"])
def test_adjustments(frozen, method):
    r = frozen["univariate"]["adjustments"]
    assert_allclose(adjust(numbers(r["none"]), method.lower()), numbers(r[method]), rtol=1e-8)


@pytest.mark.parametrize("index", [0, 1, 2], ids=["ridge", "elastic-net", "lasso"])
@pytest.mark.parametrize(("precision", "tolerance"), [(1e-13, 1e-4), (TOLERANCE, 2e-2)])
def test_penalised_paths(oracle, index, precision, tolerance):
    """R ran at 1e-13. glmnet's default precision, which is ours, is looser."""
    values, case, folds, r = oracle
    r = r["penalised"][index]
    given = values, classes(case * 1), folds, r["mixing"], precision
    tuning = cross_validate(*given, whole=precision != TOLERANCE)
    path, steps = tuning.path, r["min"] + 5 if precision == TOLERANCE else None
    assert_allclose(path.penalties[:steps], r["penalties"][:steps], rtol=1e-7)
    assert_allclose(tuning.deviance[:steps], r["deviance"][:steps], atol=tolerance)
    assert_allclose(tuning.standard_error[:steps], r["error"][:steps], atol=tolerance)
    assert (tuning.best("min"), tuning.best("1se")) == (r["min"], r["se"])
    weights = np.zeros(len(values))
    weights[path.features] = path.weights[r["min"]]
    assert_allclose(weights, r["coefficients"][1:], atol=tolerance)
    assert_allclose(path.intercepts[r["min"]], r["coefficients"][0], atol=10 * tolerance)
    assert list(weights != 0) == [value != 0 for value in r["coefficients"][1:]]


@pytest.mark.parametrize("index", [0, 1], ids=["class priors", "equal priors"])
def test_pam(oracle, index):
    values, case, folds, r = oracle
    r = r["pam"][index]
    tuned = tune(values, case, np.arange(len(values))[None], folds[None], balanced=r["balanced"])
    assert_allclose(tuned.largest_thresholds[0], r["thresholds"][-1], rtol=1e-8)
    # With equal priors and no feature left, pamr breaks the tie at random.
    compared = slice(-8 if r["balanced"] else None)
    assert_allclose(tuned.errors[0, compared], r["errors"][compared], atol=1e-9)
    kept, model = tuned.model()
    assert list(kept) == r["kept"]
    assert_allclose(model.link(model.raw_score(values[kept])), r["scores"], atol=1e-7)


def test_a_ppea_draw_is_pam_on_its_training_half_and_features(oracle):
    values, case, folds, _ = oracle
    features, split = np.array([[7, 0, 12, 3, 15]]), np.where(folds < 5, folds, -1)
    draw = tune(values, case, features, split[None], balanced=True)
    train = split >= 0
    own = np.ascontiguousarray(values[features[0]][:, train])
    alone = tune(own, case[train], np.arange(5)[None], split[None, train], balanced=True)
    assert_allclose(draw.errors, alone.errors)
    kept, model = alone.model()
    wrong = (model.raw_score(values[features[0, kept]]) > 0) != case
    assert_allclose(
        draw.test_errors, (wrong[~train & case].mean() + wrong[~train & ~case].mean()) / 2
    )


def test_sparse_plsda(oracle):
    values, case, folds, r = oracle
    counts = np.ones((1, len(case)), dtype=int)
    scaling = Scaling.learn(values, counts)
    outcome = classes(case.astype(int))
    for path in r["splsda"]:
        ours = sparse_fits(values, outcome, counts, scaling, path["sparsity"], 3)
        for fits, expected in zip(ours, path["steps"], strict=True):
            assert list(np.flatnonzero(fits.active[0])) == expected["active"]
            assert_allclose(
                probability(fits.weights[0, 0] @ values + fits.intercepts.item()),
                expected["scores"],
                atol=1e-7,
            )
        errors = Splsda(sparsities=path["sparsity"], max_components=3).errors(
            values, outcome, folds
        )
        assert_allclose(errors[0], [step["error"] for step in path["steps"]], atol=1e-9)
