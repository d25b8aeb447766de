"""What every selector promises for each further outcome that it takes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import biosift
from biosift.core.streams import Stream
from biosift.outcomes.base import CONTINUOUS, MORE_CLASSES, SURVIVAL
from biosift.pipeline.recipe import Recipe
from biosift.selectors import selector_class
from tests.studies import KINDS, QUICK, outcome_frames, read, select
from tests.test_contract import TABLES, with_gaps

TAKEN = [
    (method, kind)
    for method in QUICK
    for kind, name in zip(KINDS, (MORE_CLASSES, CONTINUOUS, SURVIVAL), strict=True)
    if name in selector_class(method).outcomes
]
pytestmark = pytest.mark.parametrize(("method", "kind"), TAKEN)
MARKERS = {"f00", "f01", "f02"}


def run(matrix, samples, method, kind, **options):
    return select(matrix, samples, method, **KINDS[kind] | {"folds": 3, "repeats": 1} | options)


def test_planted_markers_are_found_validated_and_written(method, kind, tmp_path):
    result = run(*outcome_frames(kind), method, kind, max_boxplots=2)
    assert set(result.selected[:2]) < MARKERS
    assert result.performance["verdict"].item() == "validated"
    result.write(tmp_path)
    prefix = f"{KINDS[kind]['response']}_{method.replace('-', '_')}"
    variables = read(tmp_path / "variableMetadata.tsv")
    assert set(variables.index[variables[f"{prefix}_sig"] == 1]) == set(result.selected)
    assert sorted(variables[f"{prefix}_rank"]) == list(range(1, 31))
    assert read(tmp_path / "sampleMetadata.tsv")[f"{prefix}_prediction"].notna().all()
    assert len(list(tmp_path.glob("boxplots/*.png"))) == 2
    plotted = {*read(tmp_path / "plotted.tsv")["figure"], "flow"}  # Its numbers are in flow.tsv.
    assert {path.stem for path in tmp_path.glob("figures/*.png")} | {"boxplots"} == plotted


@pytest.mark.usefixtures("always_threaded")
def test_threads_and_order_change_nothing(method, kind):
    matrix, samples = outcome_frames(kind)
    matrix = with_gaps(matrix)
    first = run(matrix, samples, method, kind, threads=1)
    shuffled = matrix.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    second = run(shuffled, samples.sample(frac=1, random_state=3), method, kind, threads=2)
    for name in TABLES:
        assert_frame_equal(
            *(getattr(r, name).sort_index() for r in (first, second)), check_exact=True
        )
    assert first.model == second.model


@pytest.mark.parametrize("shape", ["noise", "one feature", "ties", "duplicates", "small"])
def test_hard_studies_give_a_whole_result(method, kind, shape):
    size, effect = 21 if shape == "small" else 45, 4 * (shape == "one feature")
    matrix, samples = outcome_frames(kind, 1, size, 8, effect)
    found = run(*outcome_frames(kind, 1, 45, 8), method, kind) if shape == "noise" else None
    changed = {
        "one feature": matrix[:1],
        "ties": (matrix > 10.8) * 1.0,
        "duplicates": matrix * 0 + matrix.iloc[0],
    }
    result = run(changed.get(shape, matrix), samples, method, kind, subject="none")
    assert not np.isnan(
        result.analysis.performances[method.replace("-", "_")].primary.numbers
    ).any()
    assert (result.performance["verdict"].item() == "validated") == (shape == "one feature")
    for name in TABLES if found else ():
        assert list(getattr(result, name).columns) == list(getattr(found, name).columns)


def test_held_out_values_and_outcomes_change_nothing_that_is_learned(method, kind, monkeypatch):
    analysis = run(*outcome_frames(kind), method, kind).analysis
    trial, folds = (
        analysis.validation.trial,
        next(iter(analysis.performances.values())).scores.folds,
    )
    learned, fit = [], Recipe.fit
    monkeypatch.setattr(Recipe, "fit", lambda *given: learned.append(fit(*given)) or learned[-1])
    (witness, *others), donors = np.flatnonzero(folds == 0), np.arange(len(folds))
    values, donors[folds == 0] = trial.cohort.values.copy(), 0
    values[:, others] *= 3
    tampered = replace(trial.cohort, values=values, outcome=trial.cohort.outcome.take(donors))
    before, after = (
        next(iter(own.run_fold(folds, Stream(1), 0).models.values()))
        for own in (trial, replace(trial, cohort=tampered))
    )
    assert_array_equal(learned[0].rank, learned[1].rank)
    assert_array_equal(before.centred[0, ..., 0], after.centred[0, ..., 0], str(witness))
    assert not np.array_equal(before.centred, after.centred)


def test_a_saved_model_is_confirmed_and_scores_one_sample_as_a_batch(method, kind, tmp_path):
    result = run(*outcome_frames(kind), method, kind, folds=0)
    (tmp_path / "model.json").write_bytes(result.model.to_json())
    matrix, samples = (table.copy() for table in outcome_frames(kind, seed=1))
    predicted = biosift.predict(biosift.study_from_frames(matrix, samples), tmp_path / "model.json")
    assert predicted.performance["verdict"].item() == "validated"
    (signature,) = result.analysis.fitted.selection.signatures.values()
    raw = signature.predictor.raw_score(result.analysis.fitted.inputs(signature, matrix.to_numpy()))
    assert_allclose(predicted.prediction.scored[0].scores.raw, raw, 1e-12)
    alone = biosift.predict(biosift.study_from_frames(matrix.iloc[::-1, [1]]), result.model)
    batch = predicted.sample_metadata.drop(columns=list(samples))
    assert_frame_equal(alone.sample_metadata, batch.iloc[[1]], check_exact=True, check_dtype=False)


def test_replicates_stay_together_and_covariates_are_weighed(method, kind):
    matrix, samples = outcome_frames(kind, samples=45)
    rng = np.random.default_rng(5)
    samples = samples.assign(who=samples.index, age=rng.normal(50, 9, 45))
    again = (matrix + rng.normal(0, 0.4, matrix.shape)).add_suffix("b")
    tables = pd.concat([matrix, again], axis=1), pd.concat([samples, samples.add_suffix("b", 0)])
    result = run(*tables, method, kind, subject="who", covariates="age")
    assert (
        result.sample_metadata.groupby("who")[f"{KINDS[kind]['response']}_fold"].nunique() == 1
    ).all()
    assert result.performance["verdict"].tolist() == ["validated", "not_validated", "validated"]
