import numpy as np
import pandas as pd
import pytest
from scipy import stats

import biosift
from biosift import InputError
from biosift.core.streams import Stream
from biosift.evaluation import simulation
from biosift.evaluation.scenarios import SpikeIn
from biosift.evaluation.simulation_settings import Simulating
from biosift.selectors.panel import Panel
from biosift.stats.multiplicity import adjust
from tests.studies import codes, cohort, frames, read, select

DATA = frames(shifts=(2, -1.5, 1))


def compare(methods, **options):
    study = biosift.study_from_frames(*DATA)
    return biosift.compare(study, methods, **{"response": "group", "folds": 4, **options})


def test_a_method_scores_the_same_in_a_comparison_as_alone():
    result = compare("lasso,biosigner:bootstraps=20:trees=40,panel")
    for method in ("lasso", "biosigner", "panel"):
        alone = select(*DATA, method, folds=4)
        shared = alone.performance.columns.intersection(result.performance.columns)
        pd.testing.assert_frame_equal(
            alone.performance[shared], result.performance.loc[alone.performance.index, shared]
        )
        columns = [f"group_{method}_{end}" for end in ("sig", "rank", "freq")]
        pd.testing.assert_frame_equal(
            alone.variable_metadata[columns], result.variable_metadata[columns]
        )
    variables = result.variable_metadata
    assert (variables["group_compare_count"] == variables.filter(like="_sig").sum(axis=1)).all()
    assert result.overlap["features"].sum() == (variables["group_compare_count"] > 0).sum()
    accuracy, pair = result.performance["heldout_balanced_accuracy"], result.differences.iloc[-1]
    assert len(result.differences) == 10
    assert pair["accuracy_difference"] == pytest.approx(
        accuracy[pair.name] - accuracy[pair["minus"]]
    )
    assert codes(result) == ["optimism"]


@pytest.mark.parametrize(
    ("methods", "folds", "models"),
    [
        ("ridge", 2, ["ridge"]),
        ("vip,vip:threshold=1.5", 0, ["vip", "vip_threshold_1.5"]),
        ("pam,anova,panel,elastic-net", 2, ["pam", "anova", "panel", "elastic_net"]),
    ],
)
def test_comparisons_of_any_size_are_written(methods, folds, models, tmp_path):
    compare(methods, folds=folds).write(tmp_path)
    assert list(read(tmp_path / "performance.tsv").index) == models
    assert (tmp_path / "figures" / "overlap.png").exists()


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ("pls", "Unknown method 'pls'"),
        ("vip:trees=3", "In the method 'vip:trees=3': Unknown option"),
    ],
)
def test_faulty_method_lists_are_refused(methods, message):
    with pytest.raises(InputError, match=message):
        compare(methods)


def test_simulated_anova_has_the_exact_power_and_type_i_error():
    table = biosift.simulate(methods="anova:adjustment=none", replicates=400).simulation
    power = table.query("measure == 'power' and effect == 0.8")
    errors = table.query("measure == 'type_i_error'")
    for rows, exact in ((power, [0.201, 0.395, 0.562, 0.791, 0.977]), (errors, [0.05] * 5)):
        assert list(rows["samples"]) == [10, 20, 30, 50, 100]
        standard_error = (rows["high"] - rows["low"]) / (2 * 1.96)
        assert standard_error.max() < 0.02
        assert (np.abs(rows["value"] - exact) < 3 * standard_error).all()


def test_kirpichs_design_has_its_blocks_and_correlations():
    replicate = Simulating().scenario(4000, 205, 0.8).draw(Stream(0))
    sizes = {key: rows.sum() for key, rows in replicate.groups.items()}
    assert (sizes["power", 0.5], sizes["correlated_rate", 0.5], sizes["type_i_error", 0]) == (
        4,
        31,
        100,
    )
    values = replicate.cohort.values
    block, noise = (
        values[replicate.groups[key]] for key in (("correlated_rate", 0.2), ("type_i_error", 0))
    )
    assert np.median(np.corrcoef(block)) == pytest.approx(0.8, abs=0.02)
    assert np.median(np.corrcoef(noise)) == pytest.approx(0, abs=0.02)
    assert (block.var(), noise.mean()) == pytest.approx((1, 1), abs=0.06)
    assert Simulating().scenario(10, 2050, 0.4).block == 350


def test_results_do_not_depend_on_how_the_work_is_split(monkeypatch):
    options = {"methods": "anova,lasso", "replicates": 6, "features": 30}
    alone = biosift.simulate(samples=20, threads=1, **options).simulation
    monkeypatch.setattr(simulation, "_WORTH_PROCESSES", 0)
    grid = biosift.simulate(samples=(10, 20), threads=2, **options).simulation
    pd.testing.assert_frame_equal(
        alone, grid.query("samples == 20").reset_index(drop=True), check_exact=True
    )


def test_the_planned_sample_size_is_that_of_a_t_test(tmp_path):
    options = {"methods": "anova:adjustment=none", "features": 30, "correlations": 0}
    result = biosift.simulate(design="sample-size", replicates=300, **options)
    assert result.sample_size["samples_needed"].item() in (50, 52, 54)  # Exactly 52.
    short = biosift.simulate(design="sample-size", replicates=20, max_samples=20, **options)
    assert "more than 20 samples" in short.finding
    short.write(tmp_path)
    assert np.isnan(read(tmp_path / "sample_size.tsv")["samples_needed"].item())


@pytest.mark.parametrize("log_base", [0, 10])
def test_a_spike_is_as_large_as_can_stay_undetected(log_base):
    made = cohort(controls=60, cases=60)
    made.values[:] /= 4
    scenario = SpikeIn.of(made, log_base)
    replicate = scenario.draw(Stream(0))
    values, target = replicate.cohort.values, replicate.is_true

    def adjusted_p():
        p = stats.mannwhitneyu(values[:, made.case], values[:, ~made.case], axis=1).pvalue
        return adjust(p)[target].item()

    assert len(values) == 28
    changed = values != scenario.cohort.values
    assert (changed == np.outer(target, made.case)).all()
    assert adjusted_p() > 0.05
    values[changed] = values[changed] + np.log10(1.011) if log_base else values[changed] * 1.011
    assert adjusted_p() <= 0.05


def test_spike_in_and_sweep_write_their_figures(tmp_path):
    study = biosift.study_from_frames(*DATA)
    spike = biosift.simulate(
        study, "anova:adjustment=none", response="group", replicates=10, scale="raw"
    )
    assert spike.simulation.set_index("measure").at["sensitivity", "value"] == 1
    spike.write(tmp_path / "spike")
    assert (tmp_path / "spike" / "figures" / "specificity.png").exists()
    sweep = biosift.simulate(None, "lasso", samples=20, features=30, mixings="0, 1", replicates=3)
    assert set(
        sweep.simulation.query("method == 'elastic_net_mixing_0.0' and measure == 'power'")["value"]
    ) == {1}
    sweep.write(tmp_path / "sweep")
    assert (tmp_path / "sweep" / "figures" / "mixing_power_n20_rho0.4.png").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"design": "spike-in"}, "needs a study"),
        ({"methods": "anova:test=wilcoxon"}, "a sample in both"),
        ({"methods": "panel:group-column=x"}, "no variableMetadata"),
        ({"log": "log2"}, "--log concerns a study"),
        ({"samples": 6}, "needs 10 samples or more"),
        ({"features": 10}, "do not fit"),
        ({"samples": 20_000, "features": 10**6}, "cells"),
        ({"replicates": 100_000}, "selections, and the limit"),
    ],
)
def test_impossible_simulations_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        biosift.simulate(**options)


@pytest.mark.parametrize("column", ["CAMERA:pcgroup", "a, b+c", "CV%3A"])
def test_a_method_keeps_any_column_name_in_a_comparison(column):
    variables = pd.DataFrame({column: 1}, DATA[0].index)
    study = biosift.study_from_frames(*DATA, variables)
    result = biosift.compare(study, [Panel(group_column=column)], response="group", folds=0)
    assert result.performance.at["panel", "size"] == 1


@pytest.mark.parametrize(
    ("methods", "remedy"),
    [
        ("rfe:classifiers=svm,plsda", r"with \+, not commas"),
        ("panel:group_column", "needs a value"),
    ],
)
def test_a_slip_in_the_list_of_methods_is_named(methods, remedy):
    with pytest.raises(InputError, match=remedy):
        compare(methods)


def test_a_plan_is_one_number_with_its_assumptions():
    plan = biosift.simulate(design="sample-size", effect=1.5, shifted=10, replicates=10)
    (size,) = plan.sample_size["samples_needed"]
    assert plan.headline == f"You need {size:.0f} samples."
    assert "panel finds 80%" in plan.finding
    assert "assumes 10 true markers among 205 measured features" in plan.finding


def test_a_plan_leads_with_a_method_that_can_be_believed():
    methods = "anova:adjustment=none,anova"
    plan = biosift.simulate(design="sample-size", methods=methods, effect=1.5, replicates=10)
    assert (
        plan.headline == f"You need {plan.sample_size.at['anova', 'samples_needed']:.0f} samples."
    )


def test_a_plan_says_why_no_study_is_enough():
    options = {"methods": "panel:max-features=5", "shifted": 10, "replicates": 5}
    assert "holds at most 5 features" in biosift.simulate(design="sample-size", **options).finding
