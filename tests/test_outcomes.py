"""How more classes, numbers and survival are read, refused, scored and explained."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import spearmanr
from sklearn.metrics import balanced_accuracy_score, r2_score, root_mean_squared_error

import biosift
from benchmarks import outcomes
from biosift.frontends.estimator import BiosiftSelector
from tests.studies import KINDS, codes, outcome_frames, select


def run(kind, method="panel", tables=None, **options):
    return select(*(tables or outcome_frames(kind)), method, **KINDS[kind] | options)


@pytest.mark.parametrize(
    ("kind", "words"),
    [("classes", "3 classes"), ("continuous", "continuous"), ("survival", "survival")],
)
def test_the_kind_is_recognised_and_stated(kind, words):
    assert words in run(kind).finding


def test_the_option_overrides_the_kind_and_a_case_still_makes_two_classes():
    matrix, samples = outcome_frames("classes")
    tables = matrix, samples.assign(**{"class": samples["class"].str[-1]})
    assert "heldout_auc" in run("classes", tables=tables).performance
    assert "heldout_r2" in run("classes", tables=tables, outcome="continuous").performance
    assert "heldout_sensitivity" in run("classes", tables=tables, case="2").performance


def test_the_figures_are_those_of_the_returned_predictions():
    three, level = (
        run(kind, tables=outcome_frames(kind, effect=2)) for kind in ("classes", "continuous")
    )
    truth, calls = (three.sample_metadata[name] for name in ("class", "class_panel_prediction"))
    assert three.performance["heldout_balanced_accuracy"].item() == pytest.approx(
        balanced_accuracy_score(truth, calls)
    )
    assert (
        three.confusion.filter(like="predicted").to_numpy() == pd.crosstab(truth, calls).to_numpy()
    ).all()
    assert np.allclose(three.sample_metadata.filter(regex=r"class\d_score").sum(axis=1), 1)
    predicted = level.sample_metadata["severity_panel_prediction"]
    pair = level.sample_metadata["severity"].astype(float), predicted  # The input stays text.
    expected = r2_score(*pair), root_mean_squared_error(*pair), spearmanr(*pair).statistic
    assert level.performance.filter(regex="(r2|rmse|spearman)$").iloc[0].tolist() == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    "words",
    [
        ("alive", "dead"),
        ("FALSE", "TRUE"),
        ("No", "yes"),
        (1, 2),
        (0.0, 1.0),
        ("0:LIVING", "1:DECEASED"),
        ("no relapse", "relapse"),
    ],
)
def test_events_are_read_as_people_write_them(words):
    matrix, samples = outcome_frames("survival")
    samples.loc[samples["time"] < 1, "time"] = 0
    samples["time"] = samples["time"].round()
    written = samples.assign(event=np.take(words, samples["event"]))
    plain, worded = (run("survival", tables=(matrix, own), folds=3) for own in (samples, written))
    assert_frame_equal(plain.performance, worded.performance)
    assert plain.performance["verdict"].item() == "validated"
    new = biosift.study_from_frames(*outcome_frames("survival", seed=1))
    assert biosift.predict(new, worded.model).performance["heldout_c_index"].item() > 0.7


def test_a_study_in_which_everyone_had_the_event_is_analysed():
    matrix, samples = outcome_frames("survival", samples=90)
    assert (
        run("survival", tables=(matrix, samples.assign(event=1))).performance["verdict"].item()
        == "validated"
    )


@pytest.mark.parametrize("method", ["panel", "lasso"])
def test_a_skewed_outcome_is_logged_and_predicted_in_its_own_units(method):
    matrix, samples = outcome_frames("continuous", samples=100)
    skewed = np.exp(samples["severity"] / 4)
    result = run("continuous", method, (matrix, samples.assign(severity=skewed)))
    assert "logged as it is skewed" in result.finding
    assert result.performance["heldout_r2"].item() > 0.8
    assert (
        0.7 < np.median(result.sample_metadata["severity_" + method + "_prediction"] / skewed) < 1.4
    )


@pytest.mark.parametrize(
    ("kind", "column", "cells", "message"),
    [
        ("classes", "class", ["rare"] * 3, "class 'rare' of 'class' has 3 samples"),
        ("continuous", "severity", ["<5", "high"], "must hold numbers, and has '<5', 'high'"),
        ("survival", "time", ["lost"], "must hold numbers, and has 'lost'"),
        ("survival", "time", [-2], "negative time -2"),
        ("survival", "event", [2], "'event' of sampleMetadata has '0', '1', '2'"),
        ("survival", "event", [0] * 57 + [1] * 3, "3 of .. subjects had the event"),
        ("survival", "event", ["a", "b"] * 30, "has 'a', 'b'.*--case"),
    ],
)
def test_bad_outcomes_get_one_clear_error(kind, column, cells, message):
    matrix, samples = outcome_frames(kind)
    samples[column] = [*cells, *samples[column].iloc[len(cells) :]]
    with pytest.raises(biosift.InputError, match=message):
        run(kind, tables=(matrix, samples))


@pytest.mark.parametrize(
    ("kind", "method", "options", "message"),
    [
        (
            "classes",
            "biosigner",
            {},
            "does not take more than two.*panel, anova, lasso.*pam.*--case",
        ),
        ("continuous", "ppea", {}, "does not take a continuous outcome.*panel.*vip"),
        (
            "survival",
            "vip",
            {},
            "does not take survival.*panel, anova, lasso, elastic-net, ridge, fixed\\.",
        ),
        ("survival", "anova", {"test": "welch"}, "compares classes"),
        ("survival", "panel", {"event": "time"}, "both as the time and as the event"),
        ("survival", "panel", {"covariates": "event"}, "is the response"),
        ("continuous", "panel", {"outcome": "survival"}, "needs --event"),
    ],
)
def test_options_that_do_not_suit_the_outcome_are_refused(kind, method, options, message):
    with pytest.raises(biosift.InputError, match=message):
        run(kind, method, **options)


def test_times_without_their_events_draw_a_caution():
    assert "unused_events" in codes(run("survival", event=""))


def test_missing_outcomes_and_failed_samples_are_left_out_and_named():
    matrix, samples = outcome_frames("survival")
    samples.loc["s001", "time"] = samples.loc["s002", "event"] = np.nan
    matrix = np.exp(matrix).assign(s003=lambda own: own["s003"] / 1000)
    left_out = run("survival", tables=(matrix, samples)).quality["left_out"]
    assert list(left_out.index[left_out != ""]) == ["s001", "s002", "s003"]


@pytest.mark.parametrize("kind", KINDS)
def test_an_outcome_that_follows_the_injection_order_is_confounded(kind):
    matrix, samples = outcome_frames(kind, samples=90, effect=0)
    order = samples.iloc[:, 0].rank(method="first")
    matrix += np.outer(np.linspace(-4, 4, 30), order / 90)
    result = run(kind, tables=(matrix, samples.assign(injectionOrder=order)), subject="none")
    assert result.performance["verdict"].item() == "confounded"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", outcomes.REPEATS.values())
def test_noise_is_rarely_validated(kind, shape):
    assert (
        sum(outcomes.null_verdict(kind, *shape, "panel", seed) == "validated" for seed in range(6))
        <= 1
    )


@pytest.mark.parametrize("kind", KINDS)
def test_example_compare_predict_and_simulate_take_it(kind, tmp_path):
    shape = {"outcome": kind, "classes": 3, "features": 60, "effect": 2.5}
    first, second = (biosift.example(**shape, cohort=number) for number in (1, 2))
    compared = biosift.compare(first.study, **KINDS[kind], folds=4)
    assert compared.headline.startswith("Validated")
    assert "skipped" in codes(compared)
    chosen = biosift.select(first.study, **KINDS[kind], folds=0)
    assert (chosen.variable_metadata.loc[chosen.selected[:3], "truth"] == "marker").all()
    confirmed = biosift.predict(second.study, chosen.model)
    assert confirmed.headline.startswith("Validated")
    plans = [
        biosift.simulate(
            design="sample-size", outcome=kind, classes=3, effect=effect, features=40, replicates=10
        )
        for effect in (1, 2)
    ]
    assert (
        plans[0].sample_size["samples_needed"].item()
        > plans[1].sample_size["samples_needed"].item()
    )
    for index, result in enumerate((compared, confirmed, plans[1])):
        result.write(tmp_path / str(index))


@pytest.mark.parametrize("kind", KINDS)
def test_the_scikit_learn_adapter_takes_it(kind):
    matrix, samples = outcome_frames(kind)
    y = (
        np.rec.fromarrays([samples["event"] > 0, samples["time"]])
        if kind == "survival"
        else samples.iloc[:, 0]
    )
    chosen = BiosiftSelector().fit(matrix.T, y).get_feature_names_out()
    assert set(chosen) == set(run(kind, folds=0).selected)
