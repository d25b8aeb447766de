"""A model in another run: other ids, absent features, another scale, and a list brought along."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

import biosift
from benchmarks import matching
from biosift.stats.ion_matching import match_ions
from tests.studies import KINDS, codes, frames, outcome_frames, read, select
from tests.test_predict import predict


@pytest.fixture(scope="module")
def first():
    return biosift.select(biosift.example().study, response="class")


def second(change=lambda matrix: matrix, **options):
    matrix, *metadata = vars(biosift.example(cohort=2, **options).tables).values()
    return biosift.study_from_frames(change(matrix), *metadata)


@pytest.mark.parametrize("seed", range(3))
def test_ions_are_matched_across_a_warp_and_never_between_unrelated_runs(seed):
    right, wrong = matching.simulated(seed)
    assert right > 0.95
    assert wrong < 0.015
    old, new, _ = matching.simulated_runs(seed)
    scrambled = new._replace(rt=np.random.default_rng(0).permutation(new.rt))
    for other in (scrambled, matching.simulated_runs(seed + 9)[1]):
        assert not len(match_ions(old, other, 30).old)
    old, new, truth = matching.simulated_runs(seed, 40)
    pairs = match_ions(old, new, 30)
    assert (truth[pairs.old] == pairs.new).sum() >= 0.8 * (truth >= 0).sum()


@pytest.mark.parametrize("unit", [1, 1 / 60], ids=["seconds", "minutes"])
def test_another_run_is_matched_levelled_and_confirms_the_first(first, unit, tmp_path):
    matrix, samples, variables = vars(biosift.example(cohort=2, new_run=True).tables).values()
    study = biosift.study_from_frames(matrix, samples, variables.assign(rt=variables["rt"] * unit))
    result = biosift.predict(study, first.model)
    assert set(result.matches["matched_by"]) == {"mz_rt"}
    found = variables.loc[result.matches["new_feature"], ["pcgroup", "adduct"]].astype(str)
    assert (
        found.to_numpy()
        == first.variable_metadata.loc[result.matches.index, list(found)].to_numpy()
    ).all()
    assert codes(result) == ["level_corrected"]
    low, high = first.performance.filter(like="balanced_accuracy_").iloc[0]
    assert low < result.performance["heldout_balanced_accuracy"].item() < high
    assert result.effects["training_direction"].equals(result.effects["new_direction"])
    result.write(tmp_path)
    assert {"calibration", "effects"} < set(read(tmp_path / "plotted.tsv")["figure"])
    assert len(first.model.to_json()) < 60_000


def test_an_id_that_another_run_gave_to_another_mass_is_no_match():
    runs = [biosift.example(cohort=number, new_run=True).tables for number in (1, 2)]
    model = biosift.select(
        biosift.study_from_frames(*vars(runs[0]).values()), response="class"
    ).model
    ids = runs[1].data_matrix.index
    shifted = (
        table.set_axis(np.roll(ids, 5))
        for table in (runs[1].data_matrix, runs[1].variable_metadata)
    )
    result = biosift.predict(
        biosift.study_from_frames(next(shifted), runs[1].sample_metadata, next(shifted)), model
    )
    assert set(result.matches["matched_by"]) == {"mz_rt"}
    assert result.performance["heldout_auc"].item() > 0.9


def test_names_match_without_case_and_punctuation_unless_they_are_shared():
    matrix, samples = frames(shifts=(2, 2, 2))
    names = ["L-Alanine", "1,5-AG", "unknown", *(f"x{n}" for n in range(27))]
    model = select(
        matrix, samples, "panel", pd.DataFrame({"name": names}, matrix.index), folds=0
    ).model
    new = frames(seed=1, shifts=(2, 2, 2))[0].set_axis([f"n{n}" for n in range(30)])
    variables = pd.DataFrame(
        {"Name": ["l alanine", "1_5_ag", "Unknown", "unknown", *names[4:]]}, new.index
    )
    matches = biosift.predict(biosift.study_from_frames(new, None, variables), model).matches
    assert matches["matched_by"].tolist() == ["name", "name", "absent"]


def test_a_substitute_stands_in_and_the_cost_of_an_absent_feature_is_foretold(first):
    """On the training samples, changed just enough not to be known."""
    entry, (matrix, samples, _) = first.selected[0], vars(biosift.example().tables).values()
    whole, replaced, dropped = (
        biosift.predict(biosift.study_from_frames(matrix.drop(gone) + 0.1, samples), first.model)
        for gone in ([], [entry], [entry, *first.signature.at[entry, "substitutes"].split("|")])
    )
    areas = [own.performance["heldout_auc"].item() for own in (whole, replaced, dropped)]
    assert [own.matches.at[entry, "matched_by"] for own in (replaced, dropped)] == [
        "substitute",
        "absent",
    ]
    for result, area in zip((replaced, dropped), areas[1:], strict=True):
        absence = result.prediction.scored[0].absence
        assert absence.before - absence.after == pytest.approx(areas[0] - area, abs=0.025)
        assert f"to {absence.after:.2f}" in result.finding
    assert areas[2] + 0.01 < areas[1]


@pytest.mark.parametrize("factor", [2, 0.1])
def test_another_level_is_corrected_and_said(first, factor):
    plain, shifted = (
        biosift.predict(second(lambda m, f=f: m * f), first.model) for f in (1, factor)
    )
    assert (codes(plain), codes(shifted)) == ([], ["level_corrected"])
    calls = (own.sample_metadata["class_panel_prediction"] for own in (plain, shifted))
    assert (next(calls) == next(calls)).mean() > 0.95
    left = biosift.predict(second(lambda m: m * factor), first.model, align="none")
    assert codes(left) == ["other_scale"]


def test_each_sample_of_the_training_scale_scores_alone_as_in_a_batch(first):
    matrix = biosift.example(cohort=2).tables.data_matrix.filter(like="_S").iloc[:, :40]
    batch = biosift.predict(biosift.study_from_frames(matrix), first.model).sample_metadata
    alone = [
        biosift.predict(biosift.study_from_frames(matrix[[name]]), first.model).sample_metadata
        for name in matrix
    ]
    pd.testing.assert_frame_equal(
        pd.concat(alone), batch, check_dtype=False, check_index_type=False
    )


def test_features_on_scales_of_their_own_are_ranked_until_they_are_aligned(first, tmp_path):
    study = second(lambda m: m * np.random.default_rng(0).lognormal(0, 1.5, (len(m), 1)))
    ranked, aligned = (
        biosift.predict(study, first.model, align=how) for how in ("auto", "features")
    )
    assert "other_scale" in codes(ranked)
    assert ranked.sample_metadata["class_panel_prediction"].isna().all()
    assert ranked.sample_metadata["class_panel_rank"].notna().all()
    assert ranked.performance.filter(regex="accuracy|sensitivity").isna().all(axis=None)
    assert ranked.performance["heldout_auc"].item() > 0.7
    assert codes(aligned) == ["features_aligned"]
    assert aligned.performance["heldout_balanced_accuracy"].item() > 0.85
    ranked.write(tmp_path)


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_another_share_of_cases_is_no_other_scale(first, share):
    assert codes(biosift.predict(second(case_share=share), first.model)) == []


def test_the_training_samples_are_known_under_new_ids():
    matrix, samples = frames(shifts=(), features=200)
    result = predict(select(matrix, samples, "vip", folds=0).model, matrix, samples)
    assert (result.performance["verdict"].item(), codes(result)) == (
        "unchecked",
        ["training_samples"],
    )


def test_a_class_column_of_another_name_draws_a_caution_that_names_the_option():
    matrix, samples = frames(seed=1)
    (caution,) = predict(select(*frames(), folds=0).model, matrix, samples.add_prefix("my_")).checks
    assert (caution.option, "--response" in caution.short) == ("response", True)


def test_the_cautions_of_training_travel_with_the_model():
    old, new = (biosift.example(confounder="age", no_signal=True, cohort=n).study for n in (1, 2))
    cautions = biosift.predict(new, biosift.select(old, response="class").model).cautions
    assert any("In training: It may only reflect age" in text for text in cautions)


def test_a_peak_list_is_scored_without_its_annotations(first, tmp_path):
    matrix, _, variables = vars(biosift.example(cohort=2, new_run=True).tables).values()
    variables[["mz", "rt"]].join(matrix).to_csv(tmp_path / "peaks.tsv", sep="\t")
    result = biosift.predict(tmp_path / "peaks.tsv", first.model)
    assert list(result.sample_metadata.index) == list(matrix)
    assert set(result.matches["matched_by"]) == {"mz_rt"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_fixed_list_is_fitted_validated_and_warned_about(kind):
    matrix, samples = outcome_frames(kind)
    variables = pd.DataFrame({"name": ["1,1,2-triol", *matrix.index[1:]]}, matrix.index)
    result = select(
        matrix, samples, "fixed", variables, **KINDS[kind], features="f02,1,1,2-Triol, f09"
    )
    assert result.selected == ["f02", "f00", "f09"]
    assert (result.performance["verdict"].item(), "given_list" in codes(result)) == (
        "validated",
        True,
    )


@pytest.mark.parametrize(
    ("features", "message"), [("f00,nope", "called 'nope'"), ("", "--features")]
)
def test_a_fixed_list_must_name_features_of_the_study(features, message):
    with pytest.raises(biosift.InputError, match=message):
        select(*frames(), "fixed", features=features)


def test_the_assay_table_has_intervals_and_only_sound_substitutes(tmp_path):
    tables = biosift.example().tables
    result = biosift.select(biosift.example().study, "elastic-net", response="class", folds=0)
    selected, substitutes = (
        result.assay.query(f"role == '{role}'") for role in ("selected", "substitute")
    )
    assert list(selected.index) == result.selected
    assert (substitutes["correlation"] > 0).all()
    assert len(substitutes)
    assert not set(substitutes.index) & set(result.selected)
    name, row = next(selected.iterrows())
    logs, classes = np.log(tables.data_matrix.loc[name]), tables.sample_metadata["class"]
    interval = ttest_ind(
        logs[classes == "case"], logs[classes == "control"], equal_var=False
    ).confidence_interval()
    assert row[["fold_change_low", "fold_change_high"]].tolist() == pytest.approx(np.exp(interval))
    assert row[["mz", "rt"]].tolist() == tables.variable_metadata.loc[name, ["mz", "rt"]].tolist()
    result.write(tmp_path)
    assert read(tmp_path / "assay.tsv")["mz"].iloc[0] == row["mz"]
    assert row["pool_cv"] == result.signature.at[name, "pool_cv"]
