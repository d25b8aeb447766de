"""More classes, continuous outcomes and survival against R's frozen results."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from biosift.core.streams import Stream
from biosift.models.many_centroids import tune_many
from biosift.outcomes.continuous import Continuous
from biosift.outcomes.survival import Survival
from biosift.selectors.anova import Anova
from biosift.selectors.penalised import cross_validate
from biosift.selectors.pls_quality import pls_quality
from biosift.selectors.vip import Vip
from biosift.stats.survival import concordance, kaplan_meier
from biosift.study.cohort import Cohort
from tests.studies import classes

R = json.loads((Path(__file__).parent / "oracles/outcomes.json").read_text())
X, TIMES, EVENTS = (np.array(R[name], dtype=float) for name in ("x", "time", "event"))
FOLDS = np.array(R["folds"]) - 1
OUTCOMES = {
    "multinomial": classes(R["class"]),
    "gaussian": Continuous.of("y", np.array(R["y"], dtype=float)),
    "cox": Survival.of("time", TIMES, EVENTS),
}


@pytest.mark.parametrize("family", OUTCOMES)
@pytest.mark.parametrize("index", range(3), ids=["ridge", "elastic net", "lasso"])
def test_the_paths_and_their_tuning_equal_glmnet(family, index):
    r = R[family][index]
    tuning = cross_validate(X, OUTCOMES[family], FOLDS, r["mixing"], tolerance=1e-13, whole=True)
    assert_allclose(tuning.path.penalties[:30], r["penalties"], rtol=1e-6)
    for step, expected in zip(r["steps"], map(np.array, r["weights"]), strict=True):
        weights = np.zeros(expected.shape)
        weights[..., tuning.path.features] = tuning.path.weights[step]
        assert_allclose(weights, expected, atol=1e-3 * np.abs(expected).max())
    per = len(EVENTS) / EVENTS.sum() if family == "cox" else 1  # glmnet divides by the events.
    assert_allclose(per * tuning.deviance[1:30], r["deviance"][1:], rtol=2e-3)
    assert tuning.best("min") == r["min"]
    assert cross_validate(X, OUTCOMES[family], FOLDS, r["mixing"], 1e-13).best("min") == r["min"]


@pytest.mark.parametrize("adjusted", [False, True])
@pytest.mark.parametrize(("family", "test"), [("gaussian", "lm"), ("cox", "cox")])
def test_the_classical_tests_equal_lm_and_coxph(family, test, adjusted):
    cohort = Cohort.independent(np.array(R["gappy"], dtype=float), OUTCOMES[family])
    cohort = replace(cohort, covariates=np.array([R["age"]], dtype=float)[: int(adjusted)])
    result = Anova(test="anova").run_test(cohort)
    expected = R["adjusted" if adjusted else "plain"][test]
    assert_allclose([result.p, result.difference], expected, rtol=1e-5)


def test_survival_curves_and_concordance_equal_r():
    assert_allclose(kaplan_meier(TIMES, EVENTS > 0), list(R["survfit"].values()), atol=1e-8)
    assert concordance(X[0].round(), TIMES, EVENTS > 0)[0] == pytest.approx(R["concordance"])


@pytest.mark.parametrize("family", R["pls"])
def test_pls_equals_ropls(family):
    r, cohort = R["pls"][family], Cohort.independent(X[:20], OUTCOMES[family])
    selection = Vip(threshold=0).select(cohort, Stream(1))
    assert_allclose(
        selection.describe("abcdefghijklmnopqrst").columns["vip_score"].values, r["vip"], atol=1e-4
    )
    quality = list(pls_quality(cohort, np.arange(20), Stream(1)).values())
    assert_allclose(quality[:3], [r["components"], r["r2"], r["q2"]], atol=6e-4)
    if r["scores"]:
        assert_allclose(selection.signatures["vip"].predictor.raw_score(X[:20]), r["scores"], 1e-6)


def test_pam_of_three_classes_equals_pamr():
    tuned = tune_many(X, np.array(R["class"]), FOLDS, 30)
    assert_allclose(tuned.errors, R["pam"]["errors"], atol=1e-8)
    probabilities = tuned.model.link(tuned.model.raw_score(X))
    assert_allclose(probabilities.T, R["pam"]["probabilities"], atol=1e-6)
