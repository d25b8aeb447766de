"""What every selector promises."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import biosift
from biosift.core.settings import Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.folds import Trial
from biosift.pipeline.recipe import Recipe
from biosift.selectors import selector_class
from biosift.study import resampling
from tests.studies import QUICK, cohort, frames, read, select

pytestmark = pytest.mark.parametrize("method", list(QUICK))
TABLES = ("variable_metadata", "sample_metadata", "signature", "performance")


def with_gaps(matrix):
    return matrix.mask(np.random.default_rng(0).random(matrix.shape) < 0.05)


def own_rows(result):
    return result.performance.loc[list(result.analysis.selector.model_names)]


def test_planted_markers_are_found_validated_and_written(method, tmp_path):
    result = select(*frames(controls=25, cases=25), method, folds=3)
    prefix = f"group_{method.replace('-', '_')}"
    assert result.selected[0] in ("f00", "f01")
    assert set(own_rows(result)["verdict"]) == {"validated"}
    result.write(tmp_path)
    variables = read(tmp_path / "variableMetadata.tsv")
    assert set(variables.index[variables[f"{prefix}_sig"] == 1]) == set(result.selected)
    assert sorted(variables[f"{prefix}_rank"]) == list(range(1, 31))
    assert set(variables[f"{prefix}_rank"].nsmallest(2).index) == {"f00", "f01"}
    assert variables.loc[result.selected[0], f"{prefix}_freq"] > 0.5
    assert len(list(tmp_path.glob("boxplots/*.png"))) == min(len(result.selected), 12)
    plotted = {*read(tmp_path / "plotted.tsv")["figure"], "flow"}  # Its numbers are in flow.tsv.
    assert {path.stem for path in tmp_path.glob("figures/*.png")} | {"boxplots"} == plotted


@pytest.mark.usefixtures("always_threaded")
def test_threads_and_order_change_nothing(method):
    matrix, samples = frames(shifts=(1.5, -1))
    matrix = with_gaps(matrix)
    first = select(matrix, samples, method, folds=2, threads=1)
    shuffled = matrix.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    second = select(shuffled, samples.sample(frac=1, random_state=3), method, folds=2, threads=2)
    for name in TABLES:
        tables = (getattr(result, name).sort_index() for result in (first, second))
        assert_frame_equal(*tables, check_exact=True)
    assert first.model == second.model


def test_unusable_features_are_kept_ranked_last_and_never_selected(method):
    matrix, samples = frames(features=8)
    junk = pd.DataFrame(np.nan, ["constant", "zero", "absent", "sparse"], matrix.columns)
    junk.loc["constant"], junk.loc["zero"] = 0.1, 0
    junk.loc["sparse", matrix.columns[::5]] = matrix.loc["f00"]
    matrix.loc["f07"] = 10.0 + (np.arange(40) == 0)  # Constant within one fold only.
    result = select(pd.concat([junk, with_gaps(matrix)]), samples, method, folds=3)
    columns = result.variable_metadata.filter(regex=f"_{method.replace('-', '_')}_(sig|rank)$")
    assert_array_equal(columns.loc[sorted(junk.index)], [[0, 9], [0, 10], [0, 11], [0, 12]])
    assert result.selected[0] in ("f00", "f01")


def test_identical_classes_give_the_same_files_and_columns_and_no_finding(method, tmp_path):
    matrix, samples = frames(features=4)
    twins = matrix.copy()
    twins.iloc[:, 20:] = matrix.iloc[:, :20].to_numpy()
    found, empty = (select(m, samples, method, folds=2) for m in (matrix, twins))
    always_selects = method in ("ridge", "vip", "rfe", "splsda")
    assert set(own_rows(empty)["verdict"]) <= {"empty", "not_validated" if always_selects else ""}
    for name in TABLES:
        assert list(getattr(empty, name).columns) == list(getattr(found, name).columns)
    for name, result in (("found", found), ("empty", empty)):
        result.write(tmp_path / name)
    names = [{p.name for p in (tmp_path / n).iterdir() if p.is_file()} for n in ("found", "empty")]
    assert names[0] == names[1]


@pytest.mark.parametrize(
    "shape",
    [
        {"features": 1, "shifts": (4,)},
        {"features": 4, "shifts": (3, 3, 3, 3)},
        {"features": 3, "shifts": (100,)},
        {"controls": 90, "cases": 10, "shifts": (5,), "features": 10},
    ],
    ids=["one feature", "all informative", "perfect separation", "10% cases"],
)
def test_plain_signals_in_odd_studies_are_found(method, shape):
    result = select(*frames(**shape), method, folds=2)
    assert result.selected
    assert own_rows(result)["heldout_auc"].max() > 0.9


@pytest.mark.parametrize("kind", ["five per class", "ties", "noise", "duplicates"])
def test_hard_studies_give_a_whole_result(method, kind):
    matrix, samples = frames(controls=5, cases=5) if kind == "five per class" else frames(shifts=())
    if kind == "ties":
        matrix = (matrix > 10.8) * 1.0
    elif kind == "duplicates":
        matrix.loc[:] = matrix.iloc[0].to_numpy()
    result = select(matrix, samples, method, folds=2)
    assert own_rows(result)["heldout_auc"].between(0, 1).all()
    assert sorted(result.variable_metadata[f"group_{method.replace('-', '_')}_rank"]) == [
        *range(1, 31)
    ]


def test_held_out_values_and_labels_change_nothing_that_is_learned(method, monkeypatch):
    recipe = Recipe(Preprocessing(log="log2"), selector_class(method)(**QUICK[method]))
    learned, fit = [], Recipe.fit
    monkeypatch.setattr(Recipe, "fit", lambda *given: learned.append(fit(*given)) or learned[-1])
    original, tampered = cohort(), cohort()
    folds = resampling.folds(original, np.random.default_rng(0), 4)
    witness, *others = np.flatnonzero(folds == 0)
    for made in (original, tampered):
        made.values[:2, [witness, 1, 2]] = np.nan
    tampered.values[:, others] = np.random.default_rng(1).lognormal(5, 2, (30, len(others)))
    tampered.outcome.codes[folds == 0] ^= 1
    before, after = (
        Trial(recipe, c, 4).run_fold(folds, Stream(1), 0).models for c in (original, tampered)
    )
    assert_array_equal(learned[0].rank, learned[1].rank)
    assert_array_equal(learned[0].prepared.cohort.values, learned[1].prepared.cohort.values)
    for name, (features, scores, *_) in before.items():
        assert_array_equal(features, after[name][0])
        assert scores[0, 0] == after[name][1][0, 0]
        assert not np.array_equal(scores, after[name][1])


def test_a_saved_model_scores_one_sample_as_it_does_a_batch(method, tmp_path):
    matrix, samples = frames()
    result = select(with_gaps(matrix), samples, method, folds=0, log="log10")
    (tmp_path / "model.json").write_bytes(result.model.to_json())
    new = frames(seed=1)[0]
    new.iloc[2:, :3] = np.nan
    batch = biosift.predict(biosift.study_from_frames(new), tmp_path / "model.json").sample_metadata
    fitted = result.analysis.fitted
    for name, signature in fitted.selection.signatures.items():
        model, inputs = signature.predictor, fitted.inputs(signature, new.to_numpy())
        assert_allclose(batch[f"group_{name}_score"], model.link(model.raw_score(inputs)), 1e-12)
    one = new.iloc[::-1, [1]]
    alone = biosift.predict(biosift.study_from_frames(one), result.model).sample_metadata
    assert_frame_equal(alone, batch.iloc[[1]], check_exact=True, check_dtype=False)


def test_subjects_stay_together_in_every_split(method, monkeypatch):
    matrix, samples = frames(controls=24, cases=24)
    # Six subjects in both classes; the others have two replicates in one.
    samples["who"] = [
        *range(6),
        *np.repeat(range(6, 15), 2),
        *range(6),
        *np.repeat(range(15, 24), 2),
    ]
    splits, deal = [], resampling.subject_strata
    monkeypatch.setattr(
        resampling, "subject_strata", lambda o, who: splits.append(who) or deal(o, who)
    )
    result = select(matrix, samples, method, subject="who", folds=3)
    assert (result.sample_metadata.groupby("who")["group_fold"].nunique() == 1).all()
    assert all(len(set(subjects)) < len(subjects) for subjects in splits)
    assert result.selected[0] in ("f00", "f01")
