"""Replicates that no --subject declares."""

import numpy as np
import pandas as pd
import pytest

import biosift
from benchmarks import designs
from biosift.core.settings import Contrast
from biosift.study.design import make_design
from tests.studies import codes, select

MICE = np.repeat(np.arange(20), 3)
INJECTION = np.tile([1, 2, 3], 20)


def injections(seed=0, ids=None, mice=MICE, **columns):
    """Noise from 20 mice, in three injections each."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(100, 20))[:, mice] + 0.4 * rng.normal(size=(100, 60))
    ids = ids or [f"s{at:02}" for at in range(60)]
    samples = pd.DataFrame({"group": np.repeat(["healthy", "ill"], 30), **columns}, ids)
    return pd.DataFrame(values, [f"f{at:02}" for at in range(100)], ids), samples


def subjects(matrix, samples, **contrast):
    study = biosift.study_from_frames(matrix, samples)
    design = make_design(study, Contrast(response="group", **contrast))
    return pd.Series(design.cohort.subjects, design.sample_ids)[samples.index].factorize()[0]


def grouped(*shape, seed=0, **options):
    return designs.grouped(*shape, np.random.default_rng(seed), **options)


def found(study):
    return make_design(study, Contrast(response="class"), least_subjects=1).subjects


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"patient": [f"P{mouse}" for mouse in MICE]},
        {"weight": 20 + MICE / 10},
        {"Patient ID": MICE, "extract": MICE * 2 + (INJECTION == 3)},
    ],
)
def test_replicates_are_recognised_with_or_without_a_column(columns):
    assert subjects(*injections(**columns)).tolist() == MICE.tolist()


def test_one_feature_is_enough_beside_a_named_column():
    matrix, samples = injections(mouse=MICE)
    assert subjects(matrix[:1], samples).tolist() == MICE.tolist()


@pytest.mark.parametrize("seed", range(40))
def test_any_study_has_the_same_subjects_in_any_order(seed):
    rng = np.random.default_rng(seed)
    mice = rng.integers(rng.integers(1, 21), size=60)
    ids = [f"{rng.choice(['', 'a_', 'é-b.'])}{mouse}_{at}" for at, mouse in enumerate(mice)]
    columns = {"rat": np.where(rng.random(60) < rng.random(), None, mice), "x": mice // 2}
    matrix, samples = injections(seed, ids, mice, **columns)
    matrix = matrix[: rng.integers(1, 30)].round(rng.integers(-1, 2))
    matrix = matrix.mask(rng.random(matrix.shape) < rng.random() / 2).fillna(matrix[:1])
    first, second = (
        make_design(
            biosift.study_from_frames(matrix[order], samples.loc[order]),
            Contrast(response="group"),
            least_subjects=1,
        ).subjects
        for order in (ids, ids[::-1])
    )
    assert first.codes.tolist() == second.codes.tolist()
    assert first.groups.tolist() == second.groups.tolist()
    assert (first.groups.max() < 59) == bool(first.assumptions)


def test_a_subject_in_both_classes_is_a_pair():
    tables = injections(mice=MICE % 10, mouse=MICE % 10)
    assert subjects(*tables).tolist() == (MICE % 10).tolist()


@pytest.mark.parametrize("method", ["vip", "ridge"])
def test_noise_in_replicates_is_not_validated(method):
    tables = injections()
    result = select(*tables, method)
    assert result.performance["verdict"].tolist() == ["not_validated"]
    assert [(c.code, c.short) for c in result.checks] == [
        ("replicates", "60 samples count as 20 subjects.")
    ]
    assert result.sample_metadata.groupby(MICE)["group_fold"].nunique().eq(1).all()
    assert select(*tables, method, subject="none").performance["verdict"].tolist() == ["validated"]


def test_recognised_subjects_act_as_declared_ones():
    tables = injections(patient=MICE)
    recognised, declared = (select(*tables, "anova", subject=name) for name in ("", "patient"))
    pd.testing.assert_frame_equal(recognised.variable_metadata, declared.variable_metadata)
    assert recognised.model.subjects == declared.model.subjects != ""


@pytest.mark.parametrize(
    ("shape", "column"), [((20, 2, 0.4), ""), ((10, 3, 0.1), "code"), ((4, 5, 0.265), "cage")]
)
def test_a_weak_likeness_changes_the_folds_and_weakens_the_tests(shape, column):
    study = grouped(*shape, column=column)
    kept, plain = (
        biosift.select(study, "anova", response="class", subject=s) for s in ("", "none")
    )
    assert "related_samples" in codes(kept)
    assert found(study).groups.max() + 1 == pytest.approx(2 * shape[0], abs=3)
    if column:
        allowing, naive = (own.variable_metadata["class_anova_p"] for own in (kept, plain))
        assert (allowing > naive).all()
        assert (allowing <= 0.05).mean() <= 0.05 < (naive <= 0.05).mean()
        assert kept.sample_metadata.groupby(column)["class_fold"].nunique().eq(1).all()


def test_too_few_recognised_subjects_are_refused_with_the_way_out():
    with pytest.raises(biosift.InputError, match=r"has 4 subjects.*as alike as replicates.*'none'"):
        biosift.select(grouped(4, 6, 0.8), response="class")


@pytest.mark.parametrize(
    "shape", [(10, 3, 0), (6, 3, 0.6), (15, 3, 0.6), (8, 6, 0.4), (2, 10, 0.7)]
)
@pytest.mark.parametrize("column", ["", "batch", "time"])
def test_independent_samples_and_factors_of_both_classes_are_left_alone(shape, column):
    for seed in range(5):
        assert not found(grouped(*shape, seed=seed, column=column, shared=1)).repeat


def test_injections_are_recognised_however_much_the_people_differ():
    study = grouped(12, 3, 0.98, shared=0.8, column="person")
    assert (found(study).count, found(grouped(12, 3, 0.98, shared=0.8)).count) == (12, 24)


def test_replicates_of_training_samples_across_a_subset_are_not_held_out():
    tables = injections(code=MICE, set=np.where(INJECTION < 3, "train", "test"))
    model = select(*tables, "vip", folds=0, subset="set=train").model
    result = biosift.predict(biosift.study_from_frames(*tables), model, subset="set=test")
    assert result.performance["verdict"].tolist() == ["unchecked"]


def test_a_spike_in_says_which_subjects_it_assumed():
    study = biosift.study_from_frames(*injections(mouse=MICE))
    result = biosift.simulate(study, "anova", response="group", replicates=2)
    assert "'mouse' was taken for the subjects" in " ".join(result.notes)


def test_a_new_cohorts_replicates_count_once():
    model = select(*injections(), "vip", folds=0).model
    study = biosift.study_from_frames(*injections(1, code=MICE))
    seen, declared, plain = (biosift.predict(study, model, subject=s) for s in ("", "code", "none"))
    pd.testing.assert_frame_equal(seen.performance, declared.performance)
    assert seen.performance["heldout_auc_low"].item() < plain.performance["heldout_auc_low"].item()
    assert "replicates" in codes(seen)
