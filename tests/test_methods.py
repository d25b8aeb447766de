"""What is particular to each method."""

import numpy as np
import pandas as pd
import pytest

import biosift
from biosift.core.settings import Preprocessing
from biosift.core.streams import Stream
from biosift.pipeline.recipe import Recipe
from biosift.selectors.biosigner import TIERS, assign_tiers, count_significant
from biosift.selectors.panel import Panel
from tests.studies import cohort, frames, select


class Scripted:
    """Fits of 50 bootstraps in which shuffling from each cut fails to hurt so many times."""

    def __init__(self, failures):
        self.failures = failures

    def hits(self):
        return np.full(50, 10)

    def shuffled_hits(self, order, shuffle):
        return lambda cut: iter([10] * self.failures[cut] + [9] * (50 - self.failures[cut]))


@pytest.mark.parametrize(
    ("failures", "medians", "kept"),
    [
        ([3, 0, 0, 0], [1, 2, 3, 4], 0),
        ([0, 2, 3, 9], [1, 2, 3, 4], 2),
        ([0, 0, 1, 2], [1, 2, 3, 4], 4),
        ([0, 0, 9, 9], [1, 2, 2, 4], 3),
    ],
)
def test_biosigner_keeps_up_to_the_worst_significant_rank(failures, medians, kept):
    assert count_significant(Scripted(failures), np.arange(4), np.array(medians), [0], 0.05) == kept


def test_tiers_follow_the_rounds_survived():
    def letters(counts, signature):
        return "".join(TIERS[t] for t in assign_tiers(np.array(counts), np.array(signature, int)))

    assert letters([8, 7, 7, 5, 3, 2, 1, 0], [0]) == "SAABCDEE"
    assert letters([2, 1, 0], []) == "ABE"
    assert letters([1, 0], [0]) == "SE"


def test_biosigner_columns_and_tiers_agree():
    data = frames(controls=50, cases=50, shifts=(1.5,) * 9)
    narrow, wide = (select(*data, "biosigner", folds=0, tier=tier) for tier in ("S", "SA"))
    names = {"plsda": "plsda", "randomforest": "forest", "svm": "svm"}
    for result, tier in ((narrow, "S"), (wide, "SA")):
        for _, row in result.variable_metadata.iterrows():
            chosen = [
                name for name, column in names.items() if row[f"group_biosign_{column}"] in tier
            ]
            assert row[f"group_tier_{tier}"] == "|".join(chosen)
            assert row["group_biosigner_sig"] == bool(chosen)
    assert set(narrow.selected) < set(wide.selected)
    saved = {model.name: model for model in narrow.model.models}
    assert saved["biosigner_plsda_sa"].weights == wide.model.models[0].weights
    assert set(narrow.performance["verdict"]) <= {"unchecked", "empty"}


def test_a_classifier_selects_the_same_alone_as_with_the_others():
    data = frames(shifts=(1.5, 1.2, 1))
    alone = select(*data, "biosigner", folds=0, classifiers="svm").performance
    together = select(*data, "biosigner", folds=0).performance
    pd.testing.assert_frame_equal(alone, together.loc[alone.index, alone.columns])


@pytest.mark.parametrize("options", [{"shuffles": 3}, {"fixed_ranks": True}])
def test_biosigners_variants_find_a_clear_marker(options):
    assert select(*frames(shifts=(4,)), "biosigner", folds=0, **options).selected == ["f00"]


def test_an_empty_biosigner_run_on_a_small_study_points_to_other_methods():
    result = select(*frames(controls=6, cases=6, shifts=()), "biosigner", folds=0, alpha=0)
    assert "too small" in result.finding
    assert "anova or panel" in result.finding


def test_anova_screens_many_classes_and_tiny_studies_without_validation(tmp_path):
    matrix, samples = frames(controls=20, cases=10, shifts=(4,))
    samples.iloc[:10, 0] = "third"
    screen = select(matrix, samples, "anova")
    tiny = select(*frames(controls=2, cases=3, features=4, shifts=(60,)), "anova")
    for result in (screen, tiny):
        assert result.selected == ["f00"]
        assert list(result.performance["verdict"]) == ["unchecked"]
        result.write(tmp_path)
    assert list(screen.signature["highest_in"]) == ["ill"]


def test_ppea_ranks_by_successes_over_trials():
    table = select(*frames(), "ppea", folds=0).variable_metadata
    assert table["group_ppea_tried"].sum() == 2000 * 10  # Half of the 20 training samples.
    assert np.allclose(
        table["group_ppea_power"], table.eval("group_ppea_succeeded / group_ppea_tried")
    )
    everyone = select(*frames(), "ppea", folds=0, credit="all").variable_metadata
    assert (everyone["group_ppea_succeeded"] >= table["group_ppea_succeeded"]).all()
    assert everyone["group_ppea_succeeded"].sum() % 10 == 0


def test_ppea_stops_once_the_ranking_settles():
    result = select(*frames(features=12), "ppea", folds=0, max_draws=320_000)
    assert "the ranking settled" in " ".join(result.notes)
    assert result.variable_metadata["group_ppea_tried"].sum() < 100_000 * 10


def test_ppea_names_the_limit_at_which_draws_would_succeed():
    data = frames(controls=60, cases=60, shifts=(0.7, 0.7))
    finding = select(*data, "ppea", folds=0).finding
    limit = float(finding.rpartition("--max-error ")[2].rstrip("."))
    assert "0 of 2,000 draws" in finding
    assert "too few to rank" not in select(*data, "ppea", folds=0, max_error=limit).finding
    assert "too few to rank" in select(*data, "ppea", folds=0, max_error=limit - 0.02).finding


@pytest.mark.parametrize(
    "prefilter", [{"max_p": 1e-4}, {"min_fold_change": 1.15}, {"min_mean": 11}]
)
def test_ppeas_prefilter_keeps_features_from_being_drawn(prefilter):
    table = select(*frames(shifts=(3, 3)), "ppea", folds=0, **prefilter).variable_metadata
    assert list(table.index[table["group_ppea_tried"] > 0]) == ["f00", "f01"]


def test_ridge_keeps_every_feature_and_the_one_se_rule_keeps_fewer():
    data = frames(shifts=(1.5, 1, 1, 0.7))
    assert len(select(*data, "ridge", folds=0).selected) == 30
    sizes = [len(select(*data, "lasso", folds=0, penalty_rule=r).selected) for r in ("1se", "min")]
    assert sizes[0] < sizes[1]


def test_rfe_keeps_the_smallest_of_the_most_accurate_subsets():
    assert select(*frames(shifts=(30, 30, 30)), "rfe", folds=0).performance["size"].max() == 1


def null_cohort(seed, design):
    made = cohort(seed, 40, *((36, 6) if design == "unbalanced" else (12, 12)), shifts=())
    made.values[:] = np.exp(made.values)
    subjects = {"replicates": np.arange(24) // 2, "pairs": np.arange(24) % 12}.get(design)
    if subjects is not None:
        made.subjects[:] = subjects
        made.values[:] *= made.values[::-1, subjects] ** 2
    return made


@pytest.mark.parametrize("design", ["plain", "unbalanced", "replicates", "pairs"])
def test_panel_selects_noise_in_about_one_run_in_twenty(design):
    runs = [
        Recipe(Preprocessing(), Panel()).fit(null_cohort(s, design), Stream(s)).mask.any()
        for s in range(400)
    ]
    assert 5 <= sum(runs) <= 31  # The 0.001 and 0.99 quantiles for a rate of 5%.


def test_panel_is_not_filled_with_noise():
    sizes = [Panel().select(cohort(s, 100, shifts=(3,)), Stream(s)).mask.sum() for s in range(100)]
    assert min(sizes) == 1
    assert np.mean(np.array(sizes) > 1) <= 0.1


def test_panel_finds_a_wide_gap_with_five_samples_a_class():
    assert select(*frames(controls=5, cases=5, features=99, shifts=(12,)), folds=0).selected == [
        "f00"
    ]


def test_panel_takes_one_ion_of_a_compound_and_lists_the_others():
    matrix, samples = frames(shifts=(4, 0, 0, 0, 0, 0, 2))
    noise = np.random.default_rng(1).normal(0, 0.15, (5, 40))
    matrix.iloc[1:6] = matrix.iloc[0].to_numpy() + noise + np.c_[[-1, 2, -2, 1, -3]]
    signature = select(matrix, samples, folds=0).signature
    assert list(signature.index) == ["f02", "f06"]  # The most intense ion.
    assert set(signature.at["f02", "substitutes"].split("|")) >= {"f00", "f01", "f03", "f04", "f05"}


def test_panel_merges_by_a_column_and_respects_its_size():
    matrix, samples = frames(shifts=(3,) * 8)
    variables = pd.DataFrame({"pcgroup": [1] * 6 + [None] * 24}, matrix.index)
    assert len(select(matrix, samples, folds=0).selected) == 5
    assert len(select(matrix, samples, folds=0, max_features=2).selected) == 2
    grouped = select(matrix, samples, "panel", variables, folds=0, group_column="pcgroup").selected
    assert sorted(grouped)[1:] == ["f06", "f07"]


def test_panel_selects_what_adds_to_the_covariates():
    matrix, samples = frames(controls=50, cases=50, shifts=(0, 2))
    samples["age"] = np.random.default_rng(1).normal(size=100) + 1.5 * (samples["group"] == "ill")
    matrix.iloc[0] += 2 * samples["age"]
    assert sorted(select(matrix, samples, folds=0).selected) == ["f00", "f01"]
    adjusted = select(matrix, samples, covariates="age")
    assert adjusted.selected == ["f01"]
    assert "chosen for what it adds to the covariates" in " ".join(adjusted.notes)


def test_panel_is_the_same_on_raw_and_logged_intensities_and_with_other_seeds():
    study = biosift.example(markers=8).study
    runs = [{}, {"log": "log10"}, {"seed": 1}, {"seed": 2}]
    panels = [biosift.select(study, response="class", folds=0, **run).selected for run in runs]
    assert len(panels[0]) == 5
    assert all(panel == panels[0] for panel in panels)


def test_panels_probabilities_are_calibrated_on_new_cohorts():
    said, was = [], []
    for seed in range(12):
        old, new = (
            biosift.example(seed=seed, features=60, case_share=0.3, **own).study
            for own in ({"samples": 100}, {"samples": 400, "cohort": 2})
        )
        model = biosift.select(old, response="class", folds=0).model
        table = biosift.predict(new, model).sample_metadata.query("sampleType == 'sample'")
        said += list(table["class_panel_score"])
        was += list(table["class"] == "case")
    bins = pd.DataFrame({"said": said, "was": was}).groupby(
        np.digitize(said, [0.1, 0.35, 0.65, 0.9])
    )
    assert np.abs(bins.mean().eval("said - was")).max() < 0.07


def test_one_failed_integration_does_not_hide_a_marker_from_panel():
    matrix, samples = frames(features=99, shifts=(3,))
    matrix = np.exp(matrix)
    matrix.iloc[0, -1] = 0
    for log in ("auto", "log10"):
        assert select(matrix, samples, folds=0, log=log).selected == ["f00"]
