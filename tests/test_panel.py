"""Panel keeps noise out, takes one ion of a compound, and uses features that work together."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import biosift
from benchmarks import designs, panel
from biosift.core.settings import Preprocessing
from biosift.core.streams import Stream
from biosift.pipeline.recipe import Recipe
from biosift.selectors.panel import Panel
from tests.studies import cohort, frames, read, select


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
    assert len(select(matrix, samples, folds=0).selected) == 8
    assert len(select(matrix, samples, folds=0, max_features=2).selected) == 2
    for name, options in (("pcgroup", {}), ("compound", {"group_column": "compound"})):
        named = variables.set_axis([name], axis=1)
        grouped = select(matrix, samples, "panel", named, folds=0, **options).selected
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
    assert len(panels[0]) == 8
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


@pytest.mark.parametrize("spread", [0.4, 2.5])
def test_a_small_class_that_varies_differently_is_no_signal(spread):
    made = (cohort(s, 60, 40, 10, shifts=()) for s in range(300))
    uneven = (replace(c, values=(c.values - 10) * np.where(c.case, spread, 1)) for c in made)
    assert sum(Panel().select(own, Stream(1)).mask.any() for own in uneven) <= 24


def test_cages_are_no_signal():
    design = designs.NOISE["4 cages of 5 a class, in a column"]
    assert sum(panel.selects(design, seed) for seed in range(40)) <= 5


def test_a_reference_without_an_effect_of_its_own_enters_as_a_helper():
    matrix, samples = frames(controls=60, cases=60, features=99, shifts=(3,))
    matrix.iloc[[0, 50]] += np.random.default_rng(1).normal(0, 3, 120)
    result = select(matrix, samples)
    reasons = {"f00": "strong alone", "f50": "helpful beside the others"}
    assert result.signature["reason"].to_dict() == reasons
    assert (
        result.signature.at["f00", "q_value"] < 0.001 < 0.2 < result.signature.at["f50", "q_value"]
    )
    areas = result.sizes["heldout_auc"]
    assert areas["panel_1"] + 0.1 < areas["panel_2"]


def test_a_spread_signal_fills_the_panel_and_the_finding_gives_the_dense_model(tmp_path):
    result = select(*frames(controls=50, cases=50, features=99, shifts=(0.35,) * 70))
    assert len(result.selected) >= 10
    assert (result.signature["q_value"] > 0.05).any()
    dense = result.sizes.iloc[-1]
    assert (
        f"spread over many features: an elastic net of about {dense['size']:.0f}" in result.finding
    )
    assert f"AUC of {dense['heldout_auc']:.2f}" in result.finding
    result.write(tmp_path)
    assert read(tmp_path / "sizes.tsv")["size"].tolist()[:-1] == list(range(1, 13))
    assert (tmp_path / "figures/sizes.png").exists()


def test_the_size_curve_agrees_with_a_panel_of_that_size_and_is_flat_on_noise():
    result = select(*frames(shifts=(2,) * 6), max_features=3)
    assert (
        result.sizes.at["panel_3", "heldout_auc"] == result.performance.at["panel", "heldout_auc"]
    )
    curves = [
        select(*frames(seed, shifts=())).sizes["heldout_auc"].to_numpy() for seed in range(20)
    ]
    assert np.abs(np.mean(curves, axis=0) - 0.5).max() < 0.08


def test_two_dominant_markers_make_a_panel_of_two():
    shifts = (3.5, -3.5, *(0.5,) * 20)
    made = frames(controls=50, cases=50, features=99, shifts=shifts)
    assert sorted(select(*made, folds=0).selected) == ["f00", "f01"]


@pytest.mark.parametrize(
    ("mz", "rt", "entries"), [(301.104, 200.5, 1), (301.104, 260, 2), (340.7, 200.5, 2)]
)
def test_an_isotope_is_known_by_its_mass_and_retention_time(mz, rt, entries):
    matrix, samples = frames(shifts=(2, 2))
    variables = pd.DataFrame({"mzmed": np.arange(30) + 500.3, "rtmed": 900.0}, matrix.index)
    variables.iloc[:2] = [[300.1, 200], [mz, rt]]
    assert len(select(matrix, samples, "panel", variables, folds=0).selected) == entries


@pytest.mark.parametrize(("other", "entries"), [("M142T605", 1), ("M142T420_2", 2)])
def test_xcms_ids_give_the_retention_times_that_no_table_gives(other, entries):
    matrix, samples = frames(shifts=(3,))
    matrix.iloc[1] += matrix.iloc[0]  # A correlation of 0.7 within the classes, and 0.87 in all.
    matrix = matrix.rename(index={"f00": "M141T605", "f01": other})
    assert len(select(matrix, samples, folds=0).selected) == entries
