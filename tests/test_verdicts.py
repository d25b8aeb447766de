"""A verdict that neither the seed nor the study's structure can fool."""

import numpy as np
import pandas as pd
import pytest

import biosift
from benchmarks import designs, verdicts
from tests.studies import codes, frames, select


def run(design, method="panel", **options):
    return biosift.select(design(np.random.default_rng(0)), method, response="class", **options)


@pytest.mark.parametrize("name", [n for n in designs.WITHOUT_MARKERS if "with no trace" not in n])
def test_structure_without_markers_is_not_validated(name):
    design = designs.WITHOUT_MARKERS[name]
    assert sum(verdicts.verdict(design, "panel", seed) == "validated" for seed in range(4)) <= 1


@pytest.mark.parametrize(
    ("design", "rival", "code"),
    [
        (designs.diluted, "overall level", "sample_level"),
        (designs.drifting, "injectionOrder", "explained"),
        (designs.batched, "batch", "explained"),
    ],
)
def test_an_artefact_is_confounded_and_named(design, rival, code):
    result = run(design)
    assert result.performance["verdict"].item() == "confounded"
    assert rival in result.finding
    assert code in codes(result)


def test_normalising_is_the_remedy_for_dilution():
    assert run(designs.diluted, normalise="pqn").performance["verdict"].item() == "empty"


@pytest.mark.parametrize("sign", [0, 1])
def test_many_true_shifts_are_not_taken_for_dilution(sign):
    result = run(lambda rng: designs.independent(20, 20, 0, 1.2, rng, 1 / 3, sign))
    assert result.performance["verdict"].item() == "validated"


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_perfect_result_on_few_samples_gets_an_exact_test(size):
    row = run(lambda rng: designs.independent(size, size, 5, 6, rng)).performance.iloc[0]
    assert (row["verdict"], row["permutation_p"] <= 0.05) == ("validated", True)


def test_a_clear_result_stops_after_one_pass():
    row = select(*frames(controls=30, cases=30)).performance.iloc[0]
    assert (row["verdict"], row["repeats"], np.isnan(row["permutation_p"])) == (
        "validated",
        1,
        True,
    )
    assert select(*frames(), repeats=3).performance["repeats"].item() == 3


def test_a_modest_signal_barely_changes_with_the_seed():
    tables = frames(controls=40, cases=40, shifts=(0.9, 0.9))
    rows = pd.concat(select(*tables, "vip", seed=seed).performance for seed in range(5))
    assert rows["verdict"].nunique() == 1
    assert rows["heldout_auc"].std() < 0.015


@pytest.mark.parametrize("method", ["panel", "lasso", "anova", "vip", "pam"])
def test_naming_the_other_class_as_the_case_only_mirrors_the_figures(method):
    tables = frames(controls=26, cases=19, shifts=(1.5, -1.2))
    ill, healthy = (select(*tables, method, case=name) for name in ("ill", "healthy"))
    assert ill.selected == healthy.selected
    first, second = ill.performance.iloc[0], healthy.performance.iloc[0]
    mirrored = {"sensitivity": "specificity", "ppv": "npv"}
    for one, other in (mirrored | {m: m for m in ("auc", "balanced_accuracy")}).items():
        for end in ("", "_low", "_high"):
            assert first[f"heldout_{one}{end}"] == pytest.approx(second[f"heldout_{other}{end}"])


def pairs(seed, count):
    rng = np.random.default_rng(seed)
    matrix, samples = frames(seed, controls=count, cases=count, shifts=(2.4,) * 5)
    who = np.arange(2 * count) % count
    return matrix / 2 + 3 * rng.normal(size=(30, count))[:, who] + 20, samples.assign(who=who)


def test_the_auc_of_pairs_is_that_of_a_new_single_sample():
    fresh, rows = biosift.study_from_frames(*pairs(99, 400)), []
    for seed in range(8):
        result = select(*pairs(seed, 15), subject="who")
        new = biosift.predict(fresh, result.model, subject="none").performance["heldout_auc"]
        rows.append(
            [*result.performance.iloc[0][["heldout_auc", "heldout_auc_within_pairs"]], *new]
        )
    single, within, truth = np.mean(rows, axis=0)
    assert single == pytest.approx(truth, abs=0.05)
    assert within > single + 0.2


def test_a_column_named_like_a_subject_is_used_as_one():
    matrix, samples = pairs(0, 15)
    unasked = select(matrix, samples.rename(columns={"who": "subject"}))
    assert unasked.selected == select(matrix, samples, subject="who").selected != []
    assert "subject_column" in codes(unasked)


@pytest.mark.parametrize("seed", range(10))
def test_declared_copies_leave_the_panel_as_it_is(seed):
    matrix, samples = frames(seed, shifts=(1.8, 1.5, 1.3, 1.2))
    samples["who"] = samples.index
    copies = pd.concat([matrix.add_suffix(end) for end in "abc"], axis=1)
    about = pd.concat([samples.add_suffix(end, axis=0) for end in "abc"])
    options = {"subject": "who", "folds": 0}
    assert select(copies, about, **options).selected == select(matrix, samples, **options).selected


def test_the_finding_separates_the_features_that_recur():
    result = select(*frames(features=300, shifts=(3, 3)), "anova", adjustment="none")
    steady, others = result.finding.split("The other")
    frequency = result.variable_metadata.loc[result.selected, "group_anova_freq"]
    assert "f00" in steady
    assert others.split()[0] == str((frequency <= 0.5).sum())


def test_columns_that_restate_number_or_were_fitted_raise_no_alarm():
    matrix, samples = frames()
    is_ill = samples["group"] == "ill"
    samples = samples.assign(
        diagnosis=np.where(is_ill, np.tile(["adeno", "squamous"], 20), "none"),
        Samples=np.arange(40) + 1,
        group_PLSDA_predictions=samples["group"],
        **{"group_PLSDA_XSCOR-h1": matrix.loc["f00"] - matrix.loc["f01"]},
    )
    result = select(matrix, samples)
    assert (result.performance["verdict"].item(), codes(result)) == (
        "validated",
        ["restated_class"],
    )
    batch = select(matrix, samples.assign(batch=np.where(is_ill, "b", "a")))
    assert batch.performance["verdict"].item() == "confounded"


def test_a_subjects_age_is_tested_once():
    flagged = 0
    for seed in range(40):
        matrix, samples = frames(seed, controls=36, cases=36, shifts=(), features=5)
        who = np.arange(72) // 4
        ages = np.random.default_rng(seed).uniform(20, 70, 18)[who]
        samples = samples.assign(group=np.array(list("abc"))[who // 6], who=who, age=ages)
        flagged += select(matrix, samples, "anova", subject="who").confounders["confounded"].sum()
    assert flagged <= 2


def test_the_finding_says_what_the_features_add_to_a_tied_biological_column():
    matrix, samples = frames(controls=40, cases=40)
    samples["age"] = np.random.default_rng(0).normal(50, 8, 80) + 9 * (samples["group"] == "ill")
    result = select(matrix, samples)
    assert result.performance["verdict"].item() == "validated"
    assert "that age has alone" in result.finding


def test_information_holds_the_folds_that_ran(tmp_path):
    select(*frames(controls=12, cases=12), folds=24).write(tmp_path / "out")
    assert "--folds 12" in (tmp_path / "out" / "information.txt").read_text()


def test_compare_recommends_one_model_and_none_on_noise():
    signal, noise = (
        biosift.compare(
            biosift.study_from_frames(*frames(shifts=shifts)), "ridge,panel,vip", response="group"
        )
        for shifts in ((2.5, -2.5), ())
    )
    assert (signal.headline, noise.headline) == ("Validated: use panel.", "Use none.")


def test_a_clear_classifier_spares_the_doubtful_ones_their_repeats():
    table = select(*frames(controls=30, cases=30, shifts=(2, 2)), "biosigner").performance
    assert (table["repeats"] > 1).sum() <= 1
    assert "validated" in set(table["verdict"])


def test_folds_without_a_model_favour_neither_class():
    tables, options = frames(shifts=(0.9,)), {"classifiers": "plsda", "repeats": 1}
    ill, healthy = (
        select(*tables, "biosigner", case=name, **options).performance.iloc[0]
        for name in ("ill", "healthy")
    )
    assert 0 < ill["empty_folds"] < 10
    assert ill["heldout_sensitivity"] == pytest.approx(healthy["heldout_specificity"])
