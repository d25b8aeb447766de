"""Held-out figures, verdicts, confounders, and the promise about noise."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, roc_auc_score

import biosift
from benchmarks import calibration
from biosift.evaluation.scoring import Performance
from biosift.outcomes.base import Scores
from biosift.outcomes.class_charts import roc_chart
from biosift.results.manuscript import selector_text
from biosift.stats.intervals import fold_difference, share_interval
from biosift.stats.stability import lustgarten, nogueira, tradeoff
from tests.studies import classes, codes, frames, select


@pytest.mark.parametrize("paired", [False, True])
def test_tables_predictions_and_figures_agree(paired):
    matrix, samples = frames(controls=33, cases=21, shifts=(1.2, 1))
    samples["who"] = np.arange(54) % (33 if paired else 54)
    result = select(matrix, samples, "ridge", subject="who")
    written, row = result.sample_metadata, result.performance.loc["ridge"]
    truth, calls = written["group"], written["group_ridge_prediction"]
    area = roc_auc_score(truth == "ill", written["group_ridge_score"])
    curve, point = roc_chart(
        {"": result.analysis.performances["ridge"].scores}, refitted=True
    ).series
    assert (1 - point.x[0], point.y[0]) == pytest.approx(
        (row["heldout_specificity"], row["heldout_sensitivity"])
    )
    assert row["heldout_auc"] == pytest.approx(area) == np.trapezoid(curve.y, curve.x)
    assert row["heldout_balanced_accuracy"] == pytest.approx(balanced_accuracy_score(truth, calls))
    (tn, fp), (fn, tp) = counts = confusion_matrix(truth, calls)
    assert sorted(result.confusion.select_dtypes("number").to_numpy().ravel()) == sorted(
        counts.ravel()
    )
    shares = {"sensitivity": (tp, fn), "specificity": (tn, fp), "ppv": (tp, fp), "npv": (tn, fn)}
    for name, (right, wrong) in shares.items():
        low, value, high = (row[f"heldout_{name}{end}"] for end in ("_low", "", "_high"))
        assert low < value == pytest.approx(right / (right + wrong))
        assert value < high
    assert (row["case"], row["control"], row["repeats"] > 1) == ("ill", "healthy", True)


def held_out(*fold_scores, replicates=1):
    """Folds of two controls, then two cases."""
    raw = np.array(fold_scores, float).ravel()
    place = np.arange(len(raw))
    truth = (place % 4 > 1) * 1
    scores = Scores(truth, raw, raw, raw, place // 4, place // replicates, 0.0)
    return Performance(classes(truth), 1, [scores])


def test_empty_folds_score_a_half_and_no_auc_is_flipped():
    row = select(*frames(shifts=()), "anova").performance.loc["anova"]
    assert row[["empty_folds", "heldout_auc", "heldout_balanced_accuracy"]].tolist() == [
        10,
        0.5,
        0.5,
    ]
    backward = held_out(*[[2, 1, -1, -2]] * 10)
    assert (backward.primary.value, backward.verdict) == (0, "not_validated")


def test_replicates_do_not_narrow_the_interval():
    verdicts = [held_out(*[[-2, -1, 1, 2]] * 4, replicates=n).verdict for n in (1, 2)]
    assert verdicts == ["validated", "not_validated"]


def test_enough_permutations_decide_the_verdict():
    good = held_out(*[[-2, -1, 1, 2]] * 10)
    assert replace(good, permuted=[9.0] + [0.5] * 18).verdict == "not_validated"
    assert replace(good, permuted=[0.5] * 19).verdict == "validated"
    assert replace(good, permuted=[0.5] * 3).verdict == "validated"


def test_permutation_p_is_small_for_a_signal_and_not_for_noise():
    signal, noise = (
        select(*frames(shifts=shifts), "pam", folds=4, permutations=19).performance
        for shifts in ((3,), ())
    )
    assert signal.at["pam", "permutation_p"] == 1 / 20
    assert noise.at["pam", "permutation_p"] > 0.1


def test_stability_indices():
    a, b, none, full = np.array([0, 1]), np.array([0, 2, 3]), np.arange(0), np.arange(10)
    assert nogueira([a, a], 10) == 1
    assert nogueira([a, b], 10) == pytest.approx(1 - 0.15 / (0.25 * 0.75))
    assert lustgarten([a, b], 10) == pytest.approx((1 - 0.6) / 2)
    assert lustgarten([a, a, none], 10) == pytest.approx(0.8 / 3)
    for same in (none, full):
        assert np.isnan([nogueira([same] * 2, 10), lustgarten([same] * 2, 10)]).all()
    assert (tradeoff(0.9, 0.6), tradeoff(0.9, -0.1)) == (pytest.approx(0.72), 0)


def test_intervals_equal_their_references():
    assert share_interval(0.8, 20) == pytest.approx(
        binomtest(16, 20).proportion_ci(method="wilson")
    )
    margin = 4.302653 * np.sqrt(0.01 * (1 / 3 + 1 / 2))
    assert fold_difference(np.array([0, 0.1, 0.2])).numbers == pytest.approx(
        (0.1, 0.1 - margin, 0.1 + margin)
    )


def test_noise_is_not_validated():
    """A small version of the study in docs/validation.md, with methods that do select noise."""
    sources = [(20, 0.5, 1), (40, 0.2, 1), (60, 0.5, 1), (16, 0.5, 3)]
    runs = calibration.null_results(("pam", "vip"), sources, 25)
    for _, own in runs.groupby("model"):
        assert (own["verdict"] != "empty").mean() > 0.4
        assert (
            binomtest((own["verdict"] == "validated").sum(), len(own), 0.05, "greater").pvalue
            > 0.05
        )
        assert abs(own["auc"].mean() - 0.5) < 3 * own["auc"].sem()


def test_the_intervals_cover_the_figures_on_fresh_samples():
    runs = calibration.signal_results(("pam",), [(40, 0.5, 1, 1.2), (80, 0.3, 1, 0.9)], 40)
    assert (runs["too_high"] | runs["too_low"]).mean() <= 0.1
    assert runs.query("metric == 'AUC'").eval("high - low").mean() < 0.5


@pytest.mark.parametrize("confounder", ["none", "age", "batch"])
def test_confounders_are_reported_unasked(confounder):
    result = biosift.select(biosift.example(confounder=confounder).study, response="class", folds=0)
    flagged = set(result.confounders.query("confounded == 1").index) - {"injectionOrder"}
    assert flagged == {confounder} - {"none"}
    assert ("confounder" in codes(result)) == bool(flagged)
    assert "subject" not in result.confounders.index


def test_a_signature_that_only_mirrors_a_covariate_adds_nothing():
    study = biosift.example(confounder="age", no_signal=True, samples=120).study
    result = biosift.select(study, "lasso", response="class", covariates="age", log="log10")
    table = result.performance
    assert list(table.index) == ["lasso", "covariates", "lasso_with_covariates"]
    assert list(table["verdict"]) == ["confounded", "validated", "confounded"]
    assert table.at["lasso_with_covariates", "auc_gain_over_covariates_low"] < 0
    assert codes(result) == ["explained", "covariates"]


def test_noise_does_not_add_to_a_covariate_that_is_balanced_between_the_classes():
    matrix, samples = frames(controls=50, cases=50, shifts=())
    samples["batch"] = np.arange(100) % 5
    table = select(matrix, samples, "vip", covariates="batch").performance
    assert table.at["covariates", "heldout_auc"] < 0.35
    assert table.at["vip_with_covariates", "auc_gain_over_covariates_low"] < 0
    assert set(table["verdict"]) == {"not_validated"}
    assert (
        "not clearly add to chance"
        in select(matrix, samples, "vip", covariates="batch").cautions[0]
    )


def test_the_finding_says_when_a_covariate_may_explain_the_signature():
    matrix, samples = frames(controls=40, cases=40, shifts=())
    samples["batch"] = ["a"] * 36 + ["b"] * 4 + ["a"] * 4 + ["b"] * 36
    matrix.iloc[:10] += 3.0 * (samples["batch"] == "b")
    study, proviso = biosift.study_from_frames(matrix, samples), "not clearly beyond batch"
    assert proviso in select(matrix, samples, "vip", covariates="batch").finding
    assert (
        proviso in biosift.compare(study, "vip,pam", response="group", covariates="batch").finding
    )


def test_the_finding_says_when_a_signature_needs_its_covariate():
    matrix, samples = frames(controls=40, cases=40, shifts=(3,))
    samples["batch"] = np.arange(80) % 4
    matrix.iloc[0] += 10.0 * samples["batch"]
    finding = select(matrix, samples, "anova", covariates="batch").finding
    assert "validated only together with batch" in finding


def pairs_and_dropouts(dropouts):
    matrix, samples = frames(controls=15 + dropouts, cases=15, shifts=(2,))
    who = np.concatenate([np.arange(15 + dropouts), np.arange(15)])
    levels = 4 * np.random.default_rng(1).normal(size=(30, 15 + dropouts))
    levels[0, 15:] = 20
    return matrix + levels[:, who], samples.assign(who=who)


def test_dropouts_neither_turn_a_pairs_direction_nor_hide_markers():
    result = select(*pairs_and_dropouts(5), "anova", test="paired-t", subject="who", folds=0)
    assert result.signature.at["f00", "difference"] < 0
    assert result.signature.at["f00", "direction"] == "up"
    assert "f00" in select(*pairs_and_dropouts(5), "anova", subject="who", folds=0).selected


def test_the_effect_counts_a_subject_once():
    matrix, samples = frames(shifts=(4,))
    samples["who"] = [*range(20), *[20] * 10, *range(21, 31)]
    result = select(matrix, samples, "anova", subject="who", folds=0)
    expected = result.variable_metadata.loc["f00", ["group_anova_dif", "group_anova_effect"]]
    found = result.signature.loc["f00", ["difference", "effect_size"]]
    assert found.tolist() == pytest.approx(expected.tolist())


def test_substitutes_are_the_closest_features_with_their_correlations():
    matrix, samples = frames(shifts=(3,))
    matrix.loc["f09"] = matrix.loc["f00"] + matrix.loc["f09"]
    assert select(matrix, samples, "anova", folds=0).signature.at["f00", "substitutes"] == ""
    row = select(matrix, samples, "fixed", features="f00", folds=0).signature.loc["f00"]
    expected = matrix.loc["f00"].corr(matrix.loc["f09"], method="spearman")
    assert (row["substitutes"], row["substitute_correlations"]) == ("f09", f"{expected:.2f}")
    assert row["direction"] == "up"
    assert row["apparent_auc"] == pytest.approx(roc_auc_score(samples["group"], matrix.loc["f00"]))


def test_batches_that_are_numbered_count_as_categories():
    matrix, samples = frames(controls=60, cases=60, shifts=())
    samples["batch"] = [1, 3] * 25 + [2] * 60 + [1, 3] * 5
    matrix.iloc[:10] += 3.0 * (samples["batch"] == 2)
    assert cautions(matrix, samples) == "confounder"
    summary = select(matrix, samples, folds=0).confounders.at["batch", "summary"]
    assert summary == "2 in 17% of healthy, 83% of ill"
    adjusted = select(matrix, samples, "anova", covariates="batch", folds=0)
    assert adjusted.selected == []
    assert "'batch' was read as 3 categories" in " ".join(adjusted.notes)


def test_the_direction_is_the_adjusted_one_where_the_test_adjusts():
    matrix, samples = frames(shifts=(-3,))
    samples["age"] = np.linspace(0, 3, 40) + np.tile([0, 1.5], 20)
    matrix.iloc[0] += 4 * samples["age"]
    row = select(matrix, samples, "anova", covariates="age", folds=0).signature.loc["f00"]
    assert row["direction"] == "down"
    assert row["adjusted_difference"] < 0 < row["difference"]


def test_the_methods_paragraph_says_what_the_test_allowed_for():
    matrix, samples = frames()
    samples = samples.assign(who=np.arange(40) // 2 % 10, age=np.arange(40) % 7 + 0.5)
    options = {"subject": "who", "covariates": "age", "folds": 0}
    text = selector_text(select(matrix, samples, "anova", **options).analysis)
    assert all(
        words in text for words in ("adjusted for age", "averaged", "random effect", "Ridge")
    )
    screen = select(matrix, samples.assign(group=list("abcd") * 10), "anova")
    assert not re.search("adjusted|averaged|random", selector_text(screen.analysis))


def test_compare_gives_the_cautions_of_every_method():
    matrix, samples = frames()
    matrix.iloc[4, :20] = np.nan
    study = biosift.study_from_frames(matrix, samples)
    result = biosift.compare(study, "panel,anova:test=welch", response="group", folds=0)
    assert codes(result) == ["hidden_by_gaps"]


def test_a_covariate_with_one_value_is_left_out():
    matrix, samples = frames()
    result = select(matrix, samples.assign(sex="M"), covariates="sex", folds=2)
    assert list(result.performance.index) == ["panel"]
    assert "has one value" in " ".join(result.notes)


def cautions(matrix, samples, method="panel", **options):
    return " ".join(codes(select(matrix, samples, method, folds=0, **options)))


@pytest.mark.parametrize(
    ("name", "values", "caution"),
    [
        ("rat", np.repeat(range(20), 2), "subject_column"),
        ("rat", np.repeat([1, 3, 5, 7, 9, 2, 4, 6, 8, 10], [3, 5, 3, 5, 4] * 2), "subject_column"),
        ("litter", np.repeat(range(10), 4), "related_samples"),
        ("age", [*range(20, 30), *range(22, 32), *range(50, 60), *range(53, 63)], "confounder"),
        ("batch", np.repeat(list("ABCDEFGH"), 5), "confounder"),
    ],
)
def test_a_column_nested_in_the_class_draws_the_fitting_caution(name, values, caution):
    matrix, samples = frames()
    assert cautions(matrix, samples.assign(**{name: values})) == caution


def test_scores_from_a_run_on_another_response_are_no_confounders():
    matrix, samples = frames()
    scored = select(matrix, samples.assign(first=samples["group"]), response="first")
    columns = select(matrix, scored.sample_metadata, folds=0).confounders.index
    assert list(columns) == ["first"]
