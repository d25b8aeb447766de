"""Which samples are compared, and the options' refusals."""

import msgspec
import numpy as np
import pandas as pd
import pytest

import biosift
from biosift import InputError
from biosift.core.settings import Contrast
from biosift.study.design import make_design
from tests.studies import frames, select


def design(levels, columns=None, **contrast):
    matrix, samples = frames(controls=15, cases=15)
    samples = samples.assign(group=np.resize(levels, 30), **(columns or {}))
    study = biosift.study_from_frames(matrix, samples)
    return make_design(study, Contrast(**{"response": "group", **contrast}))


@pytest.mark.parametrize(
    ("control", "case"),
    [
        *((name, "A") for name in ("Control", "CTRL", "healthy", "normal", "WT", "Placebo")),
        *(("Control group", "AD"), ("healthy", "a non-healthy"), ("blanc", "rouge")),
        *(("Control1", "Case1"), ("Ctrl.", "Case"), ("control", "1"), ("WT", "WT2")),
        *(("F", "T"), ("0", "1"), ("2", "10"), ("mild", "None"), ("female", "Male")),
    ],
)
def test_the_control_is_named_like_one_or_comes_first(control, case):
    assert design([case, control]).outcome.names == [control, case]


def test_contrasts_of_several_levels():
    assert design(list("abc"), case="b").outcome.names == ["a+c", "b"]
    assert design(list("abc"), control="B").outcome.names == ["b", "a+c"]
    chosen = design(list("abc"), case=["c"], control=["a"])
    assert (chosen.outcome.names, len(chosen.members)) == (["a", "c"], 20)
    assert design(["x,y", "z"], case="x,y").outcome.names == ["z", "x,y"]


def test_the_response_may_differ_in_letter_case_when_one_column_fits():
    assert design(["a", "b"], response="Group").outcome.column == "group"
    with pytest.raises(InputError, match="no column 'Group'"):
        design(["a", "b"], {"GROUP": "x"}, response="Group")


def test_pools_blanks_and_unclassed_samples_are_left_out_and_kept():
    matrix, samples = frames()
    samples["sampleType"] = "sample"
    samples.iloc[[0, 1, 2], 0] = [None, "QC", "blank"]
    samples.iloc[3, 1] = "pool"
    result = select(matrix, samples, folds=2)
    assert list(result.sample_metadata["group_fold"].isna()) == [True] * 4 + [False] * 36
    assert list(result.quality["left_out"][:5]) == ["no class", "pool", "blank", "pool", ""]
    plain = select(matrix.iloc[:, 4:], samples.iloc[4:], folds=2).model
    assert msgspec.structs.replace(result.model, cautions=[]) == plain


def test_a_sample_without_any_value_is_left_out():
    matrix, samples = frames()
    matrix["s003"] = np.nan
    assert "1 sample (no value): 's003'" in " ".join(select(matrix, samples, folds=0).notes)


def test_frames_with_plain_positions_and_samples_in_rows():
    matrix, samples = frames()
    study = biosift.study_from_frames(
        pd.DataFrame(matrix.T.to_numpy()), pd.Series([*samples["group"]], name="y")
    )
    assert sorted(biosift.select(study, response="y", folds=0).selected) == ["0", "1"]


def test_a_subset_leaves_the_other_samples_out():
    chosen = design(["a", "b"], {"set": ["train"] * 20 + ["test"] * 10}, subset="set=train")
    assert list(chosen.members) == list(range(20))


@pytest.mark.parametrize(
    ("levels", "columns", "contrast", "message"),
    [
        ("ab", {"age": 1}, {"response": "sex"}, "no column 'sex'.*'group', 'age'"),
        ("ab", {}, {"response": ""}, "Name the class column"),
        ("a", {}, {}, "only one class"),
        (["1", "1.0", "0"], {}, {"case": "1"}, "also has '1.0'"),
        (["Case", "case", "x"], {}, {}, "'Case', 'case' differ only in letter case"),
        (["Case", "case", "x"], {}, {"case": "case"}, "also has 'Case'"),
        (np.arange(30) / 2, {}, {"outcome": "classes"}, "has 30 classes"),
        ("ab", {}, {"case": "c"}, "no class 'c'.*a: 15, b: 15"),
        ("ab", {}, {"case": "a", "control": "a"}, "classes of their own"),
        ("aaaaaab", {}, {}, "class 'b' of 'group' has 4 samples, and at least 5"),
        ("ab", {"who": np.arange(30) % 8}, {"subject": "who"}, "has 4 subjects"),
        ("ab", {"who": [None, *range(29)]}, {"subject": "who"}, "no value for 's000'"),
        ("ab", {"age": [1, None, *range(28)]}, {"covariates": "age"}, "'age'.*no value for 's001'"),
        ("ab", {"age": [">90", *range(29)]}, {"covariates": "age"}, "mixes numbers with '>90'"),
        ("ab", {}, {"covariates": "group"}, "is the response"),
        ("ab", {}, {"subset": "group=z"}, "never holds 'z'"),
    ],
)
def test_faulty_designs_are_refused(levels, columns, contrast, message):
    with pytest.raises(InputError, match=message):
        design(list(levels), columns, **contrast)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("panel", {"log": "log10"}, "row 'f03', column 's002' holds the negative value -1"),
        ("panel", {"impute": "half-minimum"}, "half-minimum imputation needs raw"),
        ("panel", {"folds": 1}, "--folds must be 0"),
        ("panel", {"folds": 0, "permutations": 9}, "--folds cannot be 0"),
        ("panel", {"seed": 1.5}, "--seed must be a whole number"),
        ("panel", {"trees": 5}, "Unknown option 'trees'"),
        ("panel", {"group_column": "pc"}, "variableMetadata has no column 'pc'"),
        ("panel", {"covariates": "twin"}, "cannot be told from the covariates"),
        ("anova", {"covariates": "twin"}, "cannot be told from the covariates"),
        ("anova", {"test": "wilcoxon"}, "needs at least two subjects with a sample in both"),
        ("biosigner", {"trees": 10**12}, "--trees must be a whole number from 1 to 5000"),
        ("biosigner", {"alpha": "nan"}, "--alpha must be a number from 0 to 1"),
        ("biosigner", {"classifiers": "knn"}, "must be one of 'plsda'"),
        ("biosigner", {"classifiers": ""}, "at least one value"),
    ],
)
def test_faulty_options_are_refused(method, options, message):
    matrix, samples = frames()
    matrix.iloc[3, 2] = -1
    with pytest.raises(InputError, match=message):
        select(matrix, samples.assign(twin=samples["group"].str.upper()), method, **options)


def test_a_study_without_a_usable_feature_is_refused():
    matrix, samples = frames()
    with pytest.raises(InputError, match="Every feature of dataMatrix is constant"):
        select(matrix * 0, samples)


def test_half_minimum_comes_before_the_logarithm():
    matrix, samples = frames(features=2)
    matrix.iloc[0, 0] = np.nan
    prepared = select(matrix, samples, impute="half-minimum", log="log2").analysis.fitted.prepared
    expected = np.log2(matrix.fillna(matrix.iloc[0].min() / 2))
    np.testing.assert_allclose(prepared.cohort.values, expected)


def test_frames_are_checked_and_left_untouched():
    matrix, samples = frames()
    before = matrix.copy()
    select(matrix, samples, log="log2", folds=0)
    pd.testing.assert_frame_equal(matrix, before)
    for bad in (np.inf, "low"):
        changed = matrix.astype(object)
        changed.iloc[1, 2] = bad
        with pytest.raises(InputError, match=f"row 'f01', column 's002' holds '{bad}'"):
            biosift.study_from_frames(changed, samples)


def test_screened_classes_are_in_counting_order():
    matrix, samples = frames()
    samples["group"] = ["day 10", "day 2", "day 1", "Day 3"] * 10
    classes = select(matrix, samples, "anova").analysis.design.outcome.names
    assert classes == ["day 1", "day 2", "Day 3", "day 10"]


@pytest.mark.parametrize("kind", ["QC pool", "pooled QCs", "pool.1", "Solvent blank", "blk"])
def test_pools_are_left_out_unless_they_are_asked_for(kind):
    matrix, samples = frames()
    samples["sampleType"] = [kind, "pooled plasma of patients"] * 20
    assert select(matrix, samples, folds=0).analysis.design.sample_ids == [*samples.index[1::2]]
    asked = {"subset": f"sampleType={kind}", "case": "ill", "control": "healthy"}
    design = select(matrix, samples, folds=0, **asked).analysis.design
    assert design.sample_ids == [*samples.index[::2]]
