"""Raw intensities with no option set: their scale, gaps, failed samples, pools and blanks."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import stats

import biosift
from benchmarks import intensities
from biosift import InputError
from biosift.core.settings import Preprocessing
from biosift.pipeline.preparation import prepare
from biosift.stats import adaptive_test
from biosift.stats.detection import detection_p
from biosift.study.scale import recognise_scale
from tests.studies import QUICK, codes, cohort, frames, select


def raw(seed=0, **shape):
    matrix, samples = frames(seed, **shape)
    levels = np.random.default_rng(0).normal(0, 1.5, (len(matrix), 1))
    return np.exp(0.5 * matrix + levels), samples


def results(scenario, method, runs, **options):
    return np.array([intensities.run(scenario, method, options, 10_000 + s) for s in range(runs)])


@pytest.mark.parametrize("method", intensities.METHODS)
@pytest.mark.parametrize("name", intensities.WITH_MARKERS)
def test_markers_are_found(name, method):
    assert results(intensities.WITH_MARKERS[name], method, 12)[:, 0].mean() >= 0.8


@pytest.mark.parametrize("method", intensities.METHODS)
@pytest.mark.parametrize("name", intensities.NOISE)
def test_noise_is_selected_in_one_run_in_twenty(name, method):
    selected = int(results(intensities.NOISE[name], method, 40)[:, 1].sum())
    assert stats.binomtest(selected, 40, 0.05, "greater").pvalue > 0.01


def test_the_default_test_keeps_the_classical_ones_power():
    found = [
        results(intensities.clean, "anova", 40, test=t)[:, 0].mean() for t in ("auto", "anova")
    ]
    assert found[0] >= 0.95 * found[1] > 0.3


@pytest.mark.parametrize("paired", [False, True])
def test_each_ratios_test_is_generalised_least_squares(paired, monkeypatch):
    rng, group = np.random.default_rng(0), np.arange(17) % 2
    subjects = (
        np.minimum(np.arange(17), np.arange(17) // 2 * 2 + 99 * (np.arange(17) > 9))
        if paired
        else np.arange(17)
    )
    values, age = rng.normal(size=(1, 17)), rng.normal(size=(1, 17))
    values[0, 3] = np.nan
    monkeypatch.setattr(adaptive_test, "_CLASS_RATIOS", np.full(7, 3.0))
    monkeypatch.setattr(adaptive_test, "_SUBJECT_RATIOS", np.array([5.0]))
    p = adaptive_test.adaptive_p(values, group[None] * 1.0, age, group, subjects)
    shared = (subjects[:, None] == subjects) * paired * (5 - 1) / (1 + 1 / 3)
    keep = ~np.isnan(values[0])
    root = np.linalg.cholesky((np.diag(1 + 2 * group) + shared)[np.ix_(keep, keep)])
    x, y = (
        np.linalg.solve(root, own[keep]) for own in (np.c_[np.ones(17), age.T, group], values[0])
    )
    full, reduced = (np.linalg.lstsq(own, y)[1] for own in (x, x[:, :2]))
    assert_allclose(p, stats.f.sf((reduced - full) / full * 13, 1, 13))


def test_the_test_of_detection_is_fishers():
    measured, group = np.random.default_rng(0).random((50, 23)) < 0.7, (np.arange(23) < 9) * 1
    tables = [
        pd.crosstab(group, row).reindex(columns=[False, True], fill_value=0) for row in measured
    ]
    assert_allclose(detection_p(measured, group), [stats.fisher_exact(t).pvalue for t in tables])


def test_a_classical_test_that_selects_noise_is_pointed_out():
    matrix, samples = frames(features=300, controls=40, cases=10, shifts=())
    matrix = (matrix - 10) * np.where(samples["group"] == "ill", 3, 1)
    assert codes(select(matrix, samples, "anova", test="anova", folds=0)) == ["test_assumptions"]
    assert codes(select(*frames(), "anova", test="anova", folds=0)) == []


@pytest.mark.parametrize("method", list(QUICK))
def test_zeros_are_gaps_and_units_change_nothing(method):
    matrix, samples = raw()
    matrix = matrix.mask(np.random.default_rng(0).random(matrix.shape) < 0.1)
    first, *others = (
        select(table, samples, method, folds=0)
        for table in (matrix, matrix.fillna(0), 1e-6 * matrix.fillna(0), 1e6 * matrix)
    )
    for other in others:
        assert other.selected == first.selected
        assert_allclose(other.signature["fold_change"], first.signature["fold_change"])
    assert "zeros taken as not measured" in " ".join(others[0].notes)


@pytest.mark.parametrize(
    ("change", "log"),
    [
        (lambda x: x, "log10"),
        (lambda x: x.round(), "log10"),
        (lambda x: x - np.quantile(x, 0.03), "log10"),
        (np.log10, "none"),
        (lambda x: np.log2(1 + x), "none"),
        (lambda x: np.log(x) - 5, "none"),
        (lambda x: x.sub(x.mean(axis=1), axis=0), "none"),
        (lambda x: (x > x.median(axis=None)) * 1.0, "none"),
    ],
)
def test_the_scale_is_recognised(change, log):
    matrix, samples = raw()
    assert select(change(matrix), samples, folds=0).model.preparation.log == log


def test_a_fold_change_is_the_ratio_of_geometric_means():
    matrix, samples = raw()
    means = matrix.loc["f00"].groupby(samples["group"]).agg(stats.gmean)
    for log in ("auto", "log2"):
        fold = select(matrix, samples, folds=0, log=log).signature.at["f00", "fold_change"]
        assert fold == pytest.approx(means["ill"] / means["healthy"])


def test_logging_twice_is_pointed_out():
    assert codes(select(*frames(), folds=0, log="log10")) == ["logged_twice"]
    assert codes(select(*raw(), folds=0, log="log10")) == []


def test_values_can_reach_a_method_as_they_are():
    matrix, samples = raw()
    matrix.iloc[0, 0] = 0
    seen = select(matrix, samples, folds=0, log="none", zeros="measured").analysis.fitted.prepared
    assert_array_equal(seen.cohort.values, matrix)


@pytest.mark.parametrize("normalise", ["none", "pqn", "total"])
def test_the_preparation_reads_no_label(normalise):
    made = cohort(controls=30, cases=10)
    made.values[:] = np.exp(made.values) * (
        np.random.default_rng(0).random((30, 40)) < np.c_[0.1:1:30j]
    )
    first, second = (
        prepare(own, Preprocessing(normalise=normalise))
        for own in (made, made.shuffled(np.random.default_rng(0)))
    )
    assert_array_equal(first.usable, second.usable)
    assert_array_equal(first.cohort.values, second.cohort.values)


@pytest.mark.parametrize("method", ["panel", "anova", "lasso", "biosigner"])
@pytest.mark.parametrize("logged", [False, True])
def test_a_marker_that_one_class_lacks_is_found_and_marked(method, logged):
    matrix, samples = raw(shifts=())
    matrix = np.log2(matrix) + 5 if logged else matrix
    matrix.iloc[4, :20] = 0
    result = select(matrix, samples, method, folds=3)
    row = result.signature.loc["f04"]
    assert row[["direction", "differs_in", "detected_in_control", "detected_in_case"]].tolist() == [
        "up",
        "detection",
        0,
        1,
    ]
    assert result.performance["heldout_auc"].min() > 0.95
    assert codes(result) == []


def test_a_setting_that_hides_such_a_marker_is_pointed_out():
    matrix, samples = raw(shifts=())
    matrix.iloc[4, :20] = np.nan
    assert codes(select(matrix, samples, "lasso", folds=0, impute="median")) == ["hidden_by_gaps"]


def test_the_difference_is_among_detected_values():
    matrix, samples = frames(shifts=(3,))
    matrix.iloc[0, :10] = 0
    row = select(matrix, samples, folds=0).signature.loc["f00"]
    assert row["difference"] == pytest.approx(
        matrix.iloc[0, 20:].mean() - matrix.iloc[0, 10:20].mean()
    )
    assert (row["detected_in_control"], row["differs_in"]) == (0.5, "both")


@pytest.mark.parametrize("logged", [False, True])
@pytest.mark.parametrize(
    "fail", [0, 0.004, np.c_[[1] * 3 + [0] * 27]], ids=["empty", "faint", "sparse"]
)
def test_a_failed_sample_is_left_out_and_named(fail, logged):
    matrix, samples = raw()
    matrix[["s025"]] *= fail
    matrix = np.log10(matrix.where(matrix > 0) * 1e4).fillna(0) if logged else matrix
    result = select(matrix, samples, folds=2)
    assert (codes(result), result.quality.at["s025", "left_out"]) == (["failed_samples"], "failed")
    without = select(matrix.drop(columns="s025"), samples, folds=2)
    assert_frame_equal(result.performance, without.performance)
    assert set(select(matrix, samples, folds=0, failed_samples="keep").quality["left_out"]) == {""}


def test_a_faint_class_and_diluted_samples_have_not_failed():
    matrix, samples = raw(controls=34, cases=6)
    dilution = np.random.default_rng(0).lognormal(0, 0.8, 40)
    for factors in (np.where(samples["group"] == "ill", 0.01, 1), dilution):
        assert set(select(matrix * factors, samples, folds=0).quality["left_out"]) == {""}


@pytest.mark.parametrize("normalise", ["pqn", "total"])
@pytest.mark.parametrize("logged", [False, True])
def test_a_normalisation_removes_dilution_also_from_one_new_sample(normalise, logged, tmp_path):
    def diluted(matrix, factors):
        return np.log2(matrix * factors) + 9 if logged else matrix * factors

    matrix, samples = raw(features=200, shifts=(4, -4))
    table = diluted(matrix, np.where(samples["group"] == "ill", 3, 1))
    assert len(select(table, samples, "anova", folds=0).selected) > 150
    result = select(table, samples, "anova", folds=0, normalise=normalise, fdr=0.001)
    assert sorted(result.selected) == ["f00", "f01"]
    (tmp_path / "model").write_bytes(result.model.to_json())
    new = raw(1, features=200, shifts=(4, -4))[0]
    batch, alone = (
        biosift.predict(biosift.study_from_frames(own), tmp_path / "model").sample_metadata
        for own in (diluted(new, 1), diluted(new.iloc[:, :1], 7))
    )
    assert alone["group_anova_score"].item() == pytest.approx(batch["group_anova_score"].iloc[0])
    with pytest.raises(InputError, match="normalises each sample on 200 features"):
        biosift.predict(biosift.study_from_frames(diluted(new[:20], 1)), result.model)


def test_pqn_is_the_median_quotient():
    matrix, samples = raw()
    seen = select(matrix, samples, folds=0, normalise="pqn").analysis.fitted.prepared.cohort.values
    assert_allclose(10**seen, matrix / matrix.div(matrix.median(axis=1), axis=0).median())


@pytest.mark.parametrize(
    "row",
    [
        lambda matrix, samples: samples["dose"],
        lambda matrix, samples: 1.0 * (samples["group"] == "ill"),
        lambda matrix, samples: 1.0 + (samples["group"] == "ill"),
        lambda matrix, samples: np.r_[-1:-21:-1, 1:21],
        lambda matrix, samples: np.r_[1:41],
        lambda matrix, samples: matrix.sum().round(1),
    ],
    ids=["dose", "0/1", "1/2", "signed pairs", "numbering", "total"],
)
def test_a_row_that_is_no_measurement_is_set_aside_and_named(row):
    matrix, samples = raw()
    samples["dose"] = np.linspace(0.5, 9, 40)
    clean = select(matrix, samples, "anova", folds=0)
    matrix.loc["extra"] = row(matrix, samples)
    result = select(matrix, samples, "anova", folds=0)
    assert result.selected == clean.selected
    assert [c.short.split()[2] for c in result.checks if c.code == "restated_row"] == ["'extra'"]


def test_presence_and_absence_may_be_the_measurement():
    matrix, samples = frames(shifts=(9,))
    assert select((matrix > 13) * 1.0 + (matrix < 9), samples, folds=0).selected == ["f00"]


@pytest.mark.parametrize("column", ["Sample_Type", "sample type", "Type", "group"])
@pytest.mark.parametrize("kind", ["PooledQC", "Quality control", "QC_pool 2", "ProcessBlank"])
def test_pools_and_blanks_are_known_by_any_usual_name(column, kind):
    matrix, samples = raw()
    samples.loc[samples.index[:3], column] = kind
    assert select(matrix, samples, folds=0, case="ill").analysis.design.sample_ids == [
        *samples.index[3:]
    ]


@pytest.fixture
def with_pools():
    matrix, samples = raw(shifts=(3, -3, 3))
    pools = pd.DataFrame({f"QC{n}": matrix.mean(axis=1) * (1 + n % 2 / 50) for n in range(8)})
    pools.loc["f00"] *= np.geomspace(1, 0.2, 8)
    matrix = matrix.join(pools).assign(blank1=matrix.mean(axis=1) * (matrix.index == "f01"))
    order = [*range(1, 80, 2), *range(0, 80, 10), 81]
    return matrix, samples.reindex(matrix.columns).assign(
        injectionOrder=np.random.default_rng(0).permutation(order[:40]).tolist() + order[40:]
    )


def test_pools_and_blanks_describe_each_marker(with_pools):
    result = select(*with_pools, folds=0)
    assert codes(result) == ["unsteady_in_pools", "in_the_blanks"]
    assert "Batch correction" in result.cautions[0]
    pools = with_pools[0].filter(like="QC")
    assert_allclose(
        result.variable_metadata["quality_pool_cv"], pools.std(axis=1) / pools.mean(axis=1)
    )
    assert result.signature.at["f00", "drift"] == pytest.approx(-1)
    assert result.signature["blank_ratio"].sort_index().tolist() == pytest.approx([0, 1, 0])


@pytest.mark.parametrize("most", [0.3, 30])
def test_unsteady_features_can_be_excluded(with_pools, most):
    assert sorted(select(*with_pools, folds=0, max_pool_cv=most).selected) == ["f01", "f02"]
    with pytest.raises(InputError, match="needs three pools"):
        select(*raw(), max_pool_cv=most)


def test_the_model_knows_each_features_name_mass_and_time():
    matrix, samples = raw()
    variables = pd.DataFrame(
        {"Compound name": "x", "mzmed": 1.5, "rt": ["2,5", *[None] * 29]}, matrix.index
    )
    model = select(matrix, samples, "panel", variables, folds=0).model
    assert [(f.name, f.mz, f.rt) for f in model.features] == [("x", 1.5, 2.5), ("x", 1.5, None)]
    assert_allclose([own.level for own in model.reference], matrix.iloc[2:].median(axis=1))


def test_logarithms_with_a_long_tail_of_intense_features_are_not_logged_again():
    rng = np.random.default_rng(0)
    logs = 6 + rng.gamma(2, 2, (300, 1)) + rng.normal(0, 0.4, (300, 40))
    assert not recognise_scale(logs, Preprocessing()).is_raw
    assert recognise_scale(2**logs, Preprocessing()).is_raw
