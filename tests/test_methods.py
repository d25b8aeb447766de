"""What is particular to each method."""

import numpy as np
import pandas as pd
import pytest

from biosift.selectors.biosigner import TIERS, assign_tiers, count_significant
from tests.studies import frames, select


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


def test_anova_screens_tiny_studies_without_validation(tmp_path):
    matrix, samples = frames(controls=6, cases=3, features=4, shifts=(60,))
    samples.iloc[:3, 0] = "third"
    three = select(matrix, samples, "anova")
    two = select(*frames(controls=2, cases=3, features=4, shifts=(60,)), "anova")
    for result in (three, two):
        assert result.selected == ["f00"]
        assert list(result.performance["verdict"]) == ["unchecked"]
        result.write(tmp_path)
    assert three.signature.loc["f00", ["highest_in", "differing_classes"]].tolist() == [
        "ill",
        "ill>healthy|ill>third",
    ]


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
