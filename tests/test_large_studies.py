"""What only a large cohort or a long job meets. Thresholds are lowered so that it is quick."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn.ensemble import RandomForestClassifier

from biosift import InputError
from biosift.core import progress
from biosift.evaluation import folds
from biosift.frontends.cli import main
from biosift.models.forest import fit_forests
from biosift.selectors.biosigner import Biosigner
from biosift.study import replicates
from biosift.study.resampling import bootstraps
from tests.studies import cohort, frames, save, select


@pytest.fixture(scope="module")
def biobank():
    return frames(controls=14_000, cases=7_000, features=12, shifts=(0.3, -0.3))


@pytest.mark.parametrize("method", ["panel", "anova", "lasso"])
def test_a_biobank_is_analysed(biobank, method):
    result = select(*biobank, method, folds=3, repeats=1, subject="none")
    assert set(result.selected[:2]) == {"f00", "f01"}
    assert result.performance["heldout_auc"].item() == pytest.approx(0.618, abs=0.015)


@pytest.mark.parametrize("method", ["biosigner", "ppea", "rfe", "splsda"])
def test_a_method_that_could_not_finish_names_those_that_can(biobank, method):
    with pytest.raises(InputError, match=r"at most 20,000 samples.*21,000.*panel, anova, lasso"):
        select(*biobank, method)


def test_replicates_are_found_without_comparing_all_pairs(monkeypatch):
    monkeypatch.setattr(replicates, "_ALL_PAIRS", 1000)
    rng, subject = np.random.default_rng(0), np.arange(6000) // 2
    values = rng.normal(size=(100, 3000))[:, subject] + 0.25 * rng.normal(size=(100, 6000))
    first, second = replicates.Likeness(values, np.arange(6000), subject % 2).links()
    assert (subject[first] == subject[second]).all()
    assert len(set(subject[first])) > 0.97 * 3000


@pytest.mark.usefixtures("always_threaded")
def test_folds_in_turn_give_the_same_tables(monkeypatch):
    together = select(*frames(shifts=(1, 1)), repeats=2, permutations=3)
    monkeypatch.setattr(folds, "_LARGE", 0)
    in_turn = select(*frames(shifts=(1, 1)), repeats=2, permutations=3)
    assert_frame_equal(together.performance, in_turn.performance, check_exact=True)


def test_a_smaller_forest_of_many_samples_ranks_and_predicts_as_scikit_learns():
    made, new = (
        cohort(seed, 40, size, size, (1, -0.7, 0.5)) for seed, size in ((1, 600), (2, 2000))
    )
    rng, fit = np.random.default_rng(0), Biosigner().classifier("randomforest", made.values.shape)
    counts = bootstraps(made, rng, 1)
    small, whole = (own(made.values, made.case, counts, rng) for own in (fit, fit_forests))
    assert [len(own.predictor(0).starts) - 1 for own in (small, whole)] == [219, 500]
    rows = np.repeat(np.arange(made.size), counts[0])
    reference = RandomForestClassifier(random_state=0).fit(made.values.T[rows], made.case[rows])
    for own in (small, whole):
        assert list(np.argsort(-own.importances[0])[:3]) == [0, 1, 2]
        right = (own.predictor(0).raw_score(new.values) > 0.5) == new.case
        assert right.mean() == pytest.approx(reference.score(new.values.T, new.case), abs=0.012)


@pytest.mark.parametrize("seed", range(3))
def test_fewer_early_bootstraps_reach_the_same_signature(seed, monkeypatch):
    def run():
        study = frames(controls=300, cases=300, features=150, shifts=(1.2, -1.2))
        options = {"bootstraps": 50, "classifiers": "plsda,svm", "folds": 0, "seed": seed}
        return select(*study, "biosigner", **options)

    assert [Biosigner().bootstraps_of((rows, 600)) for rows in (150, 100)] == [20, 50]
    fewer = run()
    monkeypatch.setattr(Biosigner, "bootstraps_of", lambda self, shape: 50)
    whole = run()
    assert set(fewer.selected) == set(whole.selected) == {"f00", "f01"}
    accuracies = (own.performance["apparent_accuracy_full"].tolist() for own in (fewer, whole))
    assert next(accuracies) == pytest.approx(next(accuracies), abs=0.02)


def test_fewer_trees_for_few_features_reach_the_same_signatures(monkeypatch):
    study = frames(controls=120, cases=120, features=20, shifts=(1.8, -1.8))

    def runs():
        options = {"classifiers": "randomforest", "bootstraps": 50, "trees": 500, "folds": 0}
        results = [select(*study, "biosigner", seed=seed, **options) for seed in range(6)]
        accuracies = [own.performance["apparent_accuracy_s"].iloc[0] for own in results]
        return [set(own.selected) for own in results], np.mean(accuracies)

    fewer, accuracy = runs()
    monkeypatch.setattr(Biosigner, "_trees_for", lambda *_: 500)
    whole, expected = runs()
    assert fewer == whole == [{"f00", "f01"}] * 6
    assert accuracy == pytest.approx(expected, abs=0.01)


def test_ppea_gives_up_once_too_few_draws_succeed():
    result = select(*frames(controls=60, cases=60, shifts=()), "ppea", folds=0, max_draws=320_000)
    assert "0 of 20,000 draws" in result.finding


@pytest.mark.parametrize("every", [0, progress.LOG_EVERY])
def test_only_a_long_job_logs_its_progress(every, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_EVERY", every)
    study = save(tmp_path / "in", *frames())
    assert main(["select", "anova", str(study), "--response", "group", "--out", str(tmp_path)]) == 0
    log = capsys.readouterr().err
    assert "Validating anova: 50%, about " in log if every == 0 else log == ""
