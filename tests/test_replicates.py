"""Replicates that no --subject declares."""

import numpy as np
import pandas as pd
import pytest

import biosift
from benchmarks.replicates import Layout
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


@pytest.mark.parametrize(
    "trace",
    [
        {"patient": [f"P{mouse}" for mouse in MICE]},
        {"mouse": MICE % 10},
        {"tube": MICE % 10, "injection": INJECTION},
        {"weight": 20 + MICE / 10},
        {"Patient ID": MICE, "extract": MICE * 2 + (INJECTION == 3)},
        {"ids": list(map("P{:02}_{}".format, MICE, INJECTION))},
        {"ids": [f"P{m}{['', 'b', 'c'][i - 1]}" for m, i in zip(MICE, INJECTION, strict=True)]},
        {"ids": [f"run{at}_M{mouse}_pos" for at, mouse in enumerate(MICE)]},
        {"ids": [f"{at}_{'FM'[m % 2]}{m % 10 // 2}_{at % 3}" for at, m in enumerate(MICE)]},
    ],
)
def test_replicates_are_recognised_by_any_trace(trace):
    assert subjects(*injections(**trace)).tolist() == MICE.tolist()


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
    assert first.repeat == bool(first.assumption)


def test_a_subject_in_both_classes_is_a_pair():
    tables = injections(mice=MICE % 10, mouse=MICE % 10)
    assert subjects(*tables).tolist() == (MICE % 10).tolist()


@pytest.mark.parametrize("method", ["vip", "ridge"])
def test_noise_in_replicates_is_not_validated(method):
    tables = injections(mouse=MICE % 10)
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


def test_a_weak_likeness_changes_the_folds_and_not_the_selection():
    study = Layout(20, 2, 0.3, "code").draw(0)
    found, plain = (
        biosift.select(study, "anova", response="class", subject=s) for s in ("", "none")
    )
    assert "replicates" in codes(found)
    assert found.variable_metadata["class_anova_p"].equals(plain.variable_metadata["class_anova_p"])
    folds = found.sample_metadata.groupby(["class", "code"])["class_fold"]
    assert folds.nunique().eq(1).all()


def test_too_few_recognised_subjects_are_refused_with_the_way_out():
    with pytest.raises(biosift.InputError, match=r"has 4 subjects.*'ko1_1' and 'ko1_2'.*'none'"):
        biosift.select(Layout(4, 6, 0.8).draw(0), response="class")


@pytest.mark.parametrize(
    "layout",
    [
        Layout(10, 3, 0),
        Layout(6, 3, 0.6, shared=1),
        Layout(15, 3, 0.6, shared=1),
        Layout(6, 3, 0.6, shared=0.6),
        Layout(4, 4, 0.6, "time"),
        Layout(6, 3, 0.6, prefix="_day"),
        Layout(4, 4, 0.3, "plant", shared=1),
        Layout(6, 3, 0.6, in_one_class=True),
        Layout(8, 6, 0.4, "batch", shared=1),
        Layout(2, 10, 0.7, "batch"),
    ],
)
def test_factors_and_independent_samples_are_left_alone(layout):
    for seed in range(5):
        assert not make_design(layout.draw(seed), Contrast(response="class")).subjects.repeat


def test_a_covariate_is_a_factor_unless_it_tells_the_subjects_apart():
    study = Layout(6, 3, 0.5, "code").draw(0)
    assert make_design(study, Contrast(response="class")).subjects.repeat
    assert not make_design(study, Contrast(response="class", covariates="code")).subjects.repeat
    assert subjects(*injections(weight=20 + MICE / 10), covariates="weight").max() == 19


def test_a_few_doubtful_subjects_leave_the_selection_unchecked():
    result = biosift.select(Layout(4, 3, 0.35).draw(0), "vip", response="class")
    assert result.performance["verdict"].tolist() == ["unchecked"]
    assert "replicates" in codes(result)


def test_pairs_are_recognised_however_much_the_people_differ():
    study = Layout(12, 3, 0.98, shared=0.9).draw(0)
    assert make_design(study, Contrast(response="class")).subjects.count == 12


def test_replicates_of_training_samples_across_a_subset_are_not_held_out():
    tables = injections(code=MICE, set=np.where(INJECTION < 3, "train", "test"))
    model = select(*tables, "vip", folds=0, subset="set=train").model
    result = biosift.predict(biosift.study_from_frames(*tables), model, subset="set=test")
    assert result.performance["verdict"].tolist() == ["unchecked"]


def test_a_spike_in_says_which_subjects_it_assumed():
    study = biosift.study_from_frames(*injections(mouse=MICE))
    result = biosift.simulate(study, "anova", response="group", replicates=2)
    assert "60 samples count as 20 subjects" in " ".join(result.notes)


def test_a_new_cohorts_replicates_count_once():
    model = select(*injections(), "vip", folds=0).model
    ids = list(map("P{:02}_{}".format, MICE, INJECTION))
    study = biosift.study_from_frames(*injections(1, ids, animal=MICE))
    found, declared, plain = (
        biosift.predict(study, model, subject=s) for s in ("", "animal", "none")
    )
    pd.testing.assert_frame_equal(found.performance, declared.performance)
    assert found.performance["heldout_auc_low"].item() < plain.performance["heldout_auc_low"].item()
    assert "replicates" in codes(found)
