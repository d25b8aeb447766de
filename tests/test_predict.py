import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import biosift
from biosift import InputError
from tests.studies import codes, frames, select

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(scope="module")
def model():
    return select(*frames(), folds=0).model


def predict(model, matrix, samples=None, prefix="new_", **options):
    samples = None if samples is None else samples.add_prefix(prefix, axis=0)
    study = biosift.study_from_frames(matrix.add_prefix(prefix), samples)
    return biosift.predict(study, model, **options)


def scores(result):
    return result.sample_metadata["group_panel_score"].to_numpy()


def test_labelled_samples_give_performance_with_intervals(model):
    matrix, samples = frames(seed=1, shifts=(1.5, -1.5))
    result = predict(model, matrix, samples)
    row, table = result.performance.loc["panel"], result.sample_metadata
    assert row["heldout_auc"] == pytest.approx(roc_auc_score(samples["group"], scores(result)))
    expected = balanced_accuracy_score(samples["group"], table["group_panel_prediction"])
    assert row["heldout_balanced_accuracy"] == pytest.approx(expected)
    for name in ("balanced_accuracy", "auc", "sensitivity", "specificity", "ppv", "npv"):
        assert row[f"heldout_{name}_low"] < row[f"heldout_{name}"] <= row[f"heldout_{name}_high"]
    assert (row["verdict"], result.cautions) == ("validated", [])


def test_unlabelled_samples_give_no_performance_file(model, tmp_path):
    predict(model, frames(seed=1)[0]).write(tmp_path)
    assert (tmp_path / "sampleMetadata.tsv").exists()
    assert not (tmp_path / "performance.tsv").exists()


def test_training_samples_never_count_as_held_out(model):
    result = predict(model, *frames(), prefix="")
    row = result.performance.loc["panel"]
    assert (row["verdict"], np.isnan(row["heldout_auc"])) == ("unchecked", True)
    assert row["apparent_auc"] > 0.9
    assert codes(result) == ["training_samples"]


def test_training_samples_processed_anew_are_pointed_out(model):
    matrix, samples = frames()
    assert codes(predict(model, matrix.round(2), samples, "")) == ["training_ids"]


def test_one_feature_in_other_units_is_pointed_out_and_withholds_the_calls(model):
    matrix, samples = frames(seed=1)
    matrix.loc["f00"] *= 1000
    assert codes(predict(model, matrix, samples)) == ["other_scale"]
    lasso = select(*frames(), "lasso", folds=0).model
    assert predict(lasso, matrix, samples).sample_metadata["group_lasso_prediction"].isna().all()


def test_a_marker_that_is_zero_throughout_is_pointed_out():
    matrix, samples = frames(shifts=(3, -3, 3))
    matrix = np.exp(matrix)
    model = select(matrix, samples, folds=0).model
    new = np.exp(frames(seed=1, shifts=(3, -3, 3))[0])
    new.loc["f00"] = 0
    assert codes(predict(model, new)) == ["absent"]
    matrix.iloc[0, :18] = 0  # Where training lacked it in most controls, the zeros may be true.
    assert "undetected" in codes(predict(select(matrix, samples, folds=0).model, new))


def test_labels_saved_as_decimals_are_the_same_classes():
    matrix, samples = frames()
    ill = samples["group"] == "ill"
    model = select(matrix, samples.assign(group=ill.astype(int)), folds=0).model
    new = frames(seed=1)[0], samples.assign(group=np.where(ill, "1.0", "0.0"))
    for named in ({}, {"case": "1", "control": "0"}):
        assert predict(model, *new, **named).performance["verdict"].item() == "validated"


@pytest.mark.parametrize("with_variables", [False, True])
def test_a_matrix_without_sample_metadata_may_have_samples_in_rows(model, with_variables):
    matrix = frames(seed=1)[0].add_prefix("new_").iloc[::-1, ::-1]
    variables = pd.DataFrame({"mz": 100.5}, matrix.index) if with_variables else None
    turned, plain = (
        biosift.predict(biosift.study_from_frames(table, None, variables), model)
        for table in (matrix.T, matrix)
    )
    pd.testing.assert_frame_equal(turned.sample_metadata, plain.sample_metadata)


def test_other_names_for_the_classes(model):
    matrix, samples = frames(seed=1)
    renamed = pd.DataFrame({"status": samples["group"].map({"ill": "y", "healthy": "n"})})
    unjudged = predict(model, matrix, renamed, response="status")
    assert unjudged.performance is None
    assert codes(unjudged) == ["other_classes"]
    with pytest.raises(InputError, match="No sample has the class 'yes'"):
        predict(model, matrix, renamed, response="status", case="yes")
    judged = predict(model, matrix, renamed, response="status", case="y", control="n")
    pd.testing.assert_frame_equal(judged.performance, predict(model, matrix, samples).performance)


@pytest.mark.parametrize(
    "table", ["old\tnew\nf00\tA\nf01\tB\n", "f00,A\nf01,B\n", "new;old\nA;f00\nB;f01\nC;f29\n"]
)
def test_a_mapping_table_renames_features(model, table, tmp_path):
    matrix = frames(seed=1)[0]
    renamed = matrix.rename({"f00": "A", "f01": "B"})
    with pytest.raises(InputError, match=r"2 features of the model: 'f00', 'f01'.*--mapping"):
        predict(model, renamed)
    (tmp_path / "map").write_text(table)
    assert (
        scores(predict(model, renamed, mapping=tmp_path / "map")) == scores(predict(model, matrix))
    ).all()


def test_missing_values_take_the_training_fill_but_an_empty_sample_gets_no_prediction(model):
    matrix = frames(seed=1)[0]
    gappy, filled = matrix.copy(), matrix.copy()
    gappy.iloc[0, 0], gappy.iloc[:2, 1] = np.nan, np.nan
    filled.iloc[0, 0] = frames()[0].iloc[0].median()
    result = predict(model, gappy)
    assert scores(result)[0] == pytest.approx(scores(predict(model, filled))[0])
    assert pd.isna(result.sample_metadata["group_panel_prediction"].iloc[1])
    assert codes(result) == ["unscored"]


@pytest.mark.parametrize("samples", [1, 40])
@pytest.mark.parametrize("change", [np.log10, np.exp, lambda x: 3 * x])
def test_another_scale_is_pointed_out(model, change, samples):
    matrix = frames(seed=1)[0].iloc[:, :samples]
    assert codes(predict(model, change(matrix))) == ["other_scale"]
    assert predict(model, matrix).cautions == []


def test_a_cohort_of_cases_alone_is_not_taken_for_another_scale(model):
    matrix, samples = frames(seed=1)
    result = predict(model, matrix.iloc[:, 20:], samples)
    assert result.cautions == []
    assert result.performance.at["panel", "heldout_sensitivity"] > 0.8


def test_the_formula_gives_the_scores():
    matrix, samples = frames()
    saved = select(matrix, samples, "lasso", folds=0, log="log10").model
    formula = saved.models[0].formula.partition("=")[2].replace("[", "x.loc['").replace("]", "']")
    log_odds = eval(formula, {"x": matrix, "log10": np.log10})
    table = predict(saved, matrix).sample_metadata
    assert np.allclose(1 / (1 + np.exp(-log_odds)), table["group_lasso_score"], atol=0.02)


def test_other_tiers_are_applied_on_request():
    saved = select(*frames(), "biosigner", folds=0, classifiers="plsda").model
    table = predict(saved, frames(seed=1)[0], models="biosigner_plsda_sa").sample_metadata
    assert list(table.columns) == [
        f"group_biosigner_plsda_sa_{end}" for end in ("score", "prediction", "probability")
    ]


def test_an_empty_model_has_nothing_to_apply(tmp_path):
    result = predict(select(*frames(shifts=()), folds=0).model, *frames())
    assert result.finding.startswith("Nothing to apply")
    assert "sampleMetadata.tsv" in [
        result.write(tmp_path),
        *(path.name for path in tmp_path.iterdir()),
    ]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: m.update(format_version=3), "newer release"),
        (lambda m: m.update(format_version=1), "damaged"),
        (lambda m: m["models"][0].update(link="logistic", cutoff=7), "cut-off"),
        (lambda m: m.pop("format"), "not a biosift model"),
        (lambda m: m["features"].clear(), "described once"),
        (lambda m: m["models"][0]["weights"].append(1), "one weight"),
        (
            lambda m: m["models"][1]["trees"][0]["feature"].__setitem__(0, 99),
            "model's features only",
        ),
        (lambda m: m["models"][1]["trees"][0]["low"].__setitem__(0, 2), "leaf or a later split"),
        (lambda m: m["models"][1]["trees"][0]["high"].__setitem__(0, 999), "leaf or a later split"),
        (lambda m: m["models"][1]["trees"][0]["threshold"].pop(), "one length"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(damage, message, tmp_path):
    result = select(*frames(shifts=(4,)), "biosigner", folds=0, classifiers="plsda,randomforest")
    content = json.loads(result.model.to_json())
    damage(content)
    (tmp_path / "model.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        biosift.load_model(tmp_path / "model.json")


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_a_released_model_file_still_opens_and_scores_alike(path):
    """The files in released/ are never remade: each new format adds its own."""
    expected = pd.read_csv(path.with_suffix(".tsv"), sep="\t", index_col=0)
    study = biosift.read_study(data_matrix=RELEASED / "dataMatrix.tsv")
    table = biosift.predict(study, path).sample_metadata
    assert np.allclose(table[expected.columns], expected, atol=1e-6)


def test_pools_and_blanks_are_scored_but_neither_counted_nor_taken_for_another_scale(model):
    matrix, samples = frames(seed=1)
    alone = predict(model, matrix, samples)
    blanks = pd.DataFrame(0.1, matrix.index, [f"blank{n}" for n in range(45)])
    samples = pd.concat([samples, pd.DataFrame({"group": "blank"}, blanks.columns)])
    result = predict(model, matrix.join(blanks), samples)
    assert not np.isnan(scores(result)).any()
    assert (result.finding, result.cautions) == (alone.finding, [])
    assert "not counted: 45 samples" in " ".join(result.notes)


def with_blanks(matrix, samples, count=20, **columns):
    blanks = pd.DataFrame(np.linspace([1] * len(matrix), 2, count).T, matrix.index).add_prefix("b")
    about = pd.DataFrame({"sampleType": "blank", **columns}, blanks.columns)
    return matrix.join(blanks), pd.concat([samples.assign(sampleType="sample"), about])


@pytest.mark.parametrize("named", [{}, {"case": "ill", "control": "healthy"}])
def test_blanks_filed_under_a_class_are_not_its_samples(model, named):
    noise = frames(seed=1, shifts=())
    padded = with_blanks(*noise, group="healthy")
    pd.testing.assert_frame_equal(
        predict(model, *padded, **named).performance, predict(model, *noise).performance
    )
    assert select(*padded, folds=0, **named).analysis.design.sample_ids == list(noise[0].columns)


def test_a_model_of_blanks_is_judged_on_blanks():
    tables = [with_blanks(*frames(seed), group="blank") for seed in (0, 1)]
    model = select(*tables[0], folds=0, case="blank").model
    assert (
        predict(model, tables[1][0] + 0.01, tables[1][1]).performance.at["panel", "heldout_cases"]
        == 20
    )


def test_a_feature_that_only_uncounted_samples_have_is_absent(model):
    matrix, samples = frames(seed=1)
    matrix.loc["f00", samples["group"] == "ill"] = np.nan
    assert (
        predict(model, matrix, samples, subset="group=ill").matches.at["f00", "matched_by"]
        == "absent"
    )
    matrix.loc["f00"] = np.nan
    assert predict(model, *with_blanks(matrix, samples)).matches.at["f00", "matched_by"] == "absent"


def test_blanks_do_not_hide_reprocessed_training_samples(model):
    matrix, samples = frames()
    result = predict(model, *with_blanks(1.01 * matrix.iloc[:, 14:26], samples[14:26]), prefix="")
    assert "training_ids" in codes(result)


def test_a_class_cannot_be_on_both_sides(model):
    with pytest.raises(InputError, match="'healthy' would be both"):
        predict(model, *frames(seed=1), case="healthy")


def test_replicates_of_training_subjects_are_not_held_out():
    matrix, samples = frames(features=100, shifts=())
    samples = samples.assign(rat=range(40))
    again = matrix + np.random.default_rng(1).normal(0, 0.3, matrix.shape), samples
    both = (
        matrix.join(again[0].add_prefix("again_")),
        pd.concat([samples.assign(run="1"), samples.assign(run="2").add_prefix("again_", axis=0)]),
    )
    model = select(*both, "vip", folds=0, subject="rat", subset="run=1").model
    row = predict(model, *both, prefix="", subset="run=2").performance.loc["vip"]
    assert (row["verdict"], row["heldout_cases"]) == ("unchecked", 0)
    assert row["apparent_auc"] > 0.9
    assert "training_subjects" in codes(predict(model, *again))
    assert predict(model, again[0], samples.assign(rat=range(40, 80))).cautions == []


def test_a_negative_value_stops_a_logged_model_in_a_specimen_only():
    model = select(*frames(), folds=0, log="log2").model
    matrix, samples = with_blanks(*frames(seed=1))
    matrix.loc["f00", "b0"] = -5
    assert predict(model, matrix, samples).performance.at["panel", "verdict"] == "validated"
    matrix.loc["f00", "s000"] = -5
    with pytest.raises(InputError, match="'new_s000' holds the negative value -5"):
        predict(model, matrix, samples)
