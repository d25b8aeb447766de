"""What a referee reads: the figures of probabilities, the paragraphs, names, and the pictures."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, confusion_matrix

import biosift
from biosift import InputError
from biosift.core.estimates import Estimate
from biosift.core.settings import Aim
from biosift.core.streams import Stream
from biosift.evaluation.signature import selected_boxes
from biosift.render.lettering import legible, wrap
from biosift.results.manuscript import methods_text, results_text
from tests.studies import KINDS, codes, frames, outcome_frames, read, select

MODEST = {"controls": 60, "cases": 40, "shifts": (1.2, -1)}


def text_of(folder):
    pages = PdfReader(folder / "report.pdf").pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def images_in(folder):
    return sum(len(page.images) for page in PdfReader(folder / "report.pdf").pages)


@pytest.mark.parametrize(("method", "column"), [("panel", "score"), ("vip", "probability")])
def test_calibration_and_net_benefit_equal_a_reference(method, column, tmp_path):
    result = select(*frames(**MODEST), method)
    result.write(tmp_path)
    samples, figures = result.sample_metadata, result.performance.iloc[0]
    case, said = samples["group"] == "ill", samples[f"group_{method}_{column}"].to_numpy(float)
    fit = LogisticRegression(alpha=1e-12, tol=1e-12).fit(np.log(said / (1 - said))[:, None], case)
    assert figures["heldout_brier"] == pytest.approx(brier_score_loss(case, said))
    assert figures["heldout_calibration_slope"] == pytest.approx(fit.coef_.item(), rel=1e-5)
    curve = read(tmp_path / "plotted.tsv").query("figure == 'decision' and series == @method")
    assert len(curve) == 99
    for threshold, benefit in zip(curve["x"], curve["y"], strict=True):
        _, false, _, true = confusion_matrix(case, said >= threshold, normalize="all").ravel()
        assert benefit == pytest.approx(true - false * threshold / (1 - threshold), abs=1e-5)


@pytest.mark.parametrize("method", ["panel", "elastic-net", "vip", "pam"])
def test_saved_probabilities_are_calibrated_on_fresh_samples(method):
    matrix, samples = frames(99, controls=900, cases=600, shifts=MODEST["shifts"])
    fresh = biosift.study_from_frames(matrix, samples)
    slopes = [
        biosift.predict(
            fresh, select(*frames(seed, **MODEST), method, repeats=1).model, subject="none"
        )
        .performance["heldout_calibration_slope"]
        .iloc[0]
        for seed in range(15)
    ]
    assert 0.8 < np.median(slopes) < 1.25


@pytest.mark.parametrize("measure", ["sensitivity", "specificity"])
def test_a_cut_off_reaches_its_aim_in_folds_and_on_fresh_samples(measure):
    fresh = biosift.study_from_frames(*frames(99, controls=500, cases=500, shifts=MODEST["shifts"]))
    reached = []
    for seed in range(8):
        result = select(
            *frames(seed, **MODEST), "vip", folds=4, repeats=1, **{f"min_{measure}": 90}
        )
        new = biosift.predict(fresh, result.model, subject="none").performance
        reached.append([own[f"heldout_{measure}"].iloc[0] for own in (result.performance, new)])
    assert np.mean(reached, axis=0) == pytest.approx([0.91, 0.91], abs=0.035)


def test_a_folds_cut_off_does_not_see_its_samples():
    trial = select(*frames(**MODEST), min_sensitivity=0.9, folds=4).analysis.validation.trial
    folds = np.arange(trial.cohort.size) % 4
    assert trial.aim == Aim(True, 0.9)
    before = trial.run_fold(folds, Stream(1), 0).models["panel"]
    trial.cohort.values[:, folds == 0] *= 2
    trial.cohort.outcome.codes[folds == 0] ^= 1
    after = trial.run_fold(folds, Stream(1), 0).models["panel"]
    assert before.cut == after.cut
    assert (before.centred != after.centred).any()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_specificity": 0.8}, "cannot serve both"),
        ({"folds": 0}, "cannot be 0"),
        ({"response": "dose"}, "two classes"),
    ],
)
def test_an_aim_that_cannot_be_met_is_refused(options, words):
    matrix, samples = frames()
    with pytest.raises(InputError, match=words):
        select(matrix, samples.assign(dose=np.sin(range(40))), min_sensitivity=0.9, **options)


@pytest.mark.parametrize("paired", [False, True])
def test_a_fold_changes_interval_is_welchs_or_the_paired_one(paired):
    matrix, samples = frames()
    matrix += np.tile(np.random.default_rng(1).normal(size=20), 2) * paired
    samples["donor"] = np.arange(40) % (20 if paired else 40)
    signature = select(2**matrix, samples, "anova", log="log2", subject="donor", folds=0).signature
    sides = matrix.loc["f00"].iloc[20:], matrix.loc["f00"].iloc[:20]
    test = stats.ttest_rel(*sides) if paired else stats.ttest_ind(*sides, equal_var=False)
    ends = signature.loc["f00", ["fold_change_low", "fold_change_high"]].tolist()
    assert np.log2(ends) == pytest.approx(test.confidence_interval())


def rough_study():
    """Raw, with zeros, a dead feature, a pool, pairs and a covariate."""
    matrix, samples = frames(features=41)
    matrix = (10 ** (matrix / 3)).mask(np.random.default_rng(2).random(matrix.shape) < 0.03, 0)
    matrix.iloc[-1], matrix["pool1"] = 0, matrix.mean(axis=1)
    samples = samples.assign(donor=np.arange(40) % 20, age=np.arange(40) * 7 % 33 + 20.5)
    return matrix, pd.concat([samples, pd.DataFrame({"group": "pool"}, ["pool1"])])


RUNS = {
    "rough": lambda: select(*rough_study(), subject="donor", covariates="age", min_sensitivity=85),
    "biosigner": lambda: select(*frames(), "biosigner", folds=3, permutations=19),
    "anova": lambda: select(*rough_study(), "anova", folds=0, normalise="pqn"),
    "empty": lambda: select(*frames(shifts=())),
    **{
        kind: lambda kind=kind: select(*outcome_frames(kind), "elastic-net", folds=4, **KINDS[kind])
        for kind in KINDS
    },
}
NUMBER = re.compile(r"(?<![\w.-])-?\d[\d,]*(?:\.\d+)?(?:e-?\d+)?%?(?![\w.]\d|\w)")


@pytest.fixture(scope="module", params=RUNS)
def run(request, tmp_path_factory):
    result, folder = RUNS[request.param](), tmp_path_factory.mktemp(request.param)
    result.write(folder)
    return result, folder


def test_each_number_of_the_two_paragraphs_is_in_a_table(run):
    result, folder = run
    methods, results = (
        methods_text(result.analysis, 123),
        results_text(result.analysis, result.signature),
    )
    printed = re.sub(r"biosift \S+ \| page \d+|\s", "", text_of(folder))
    assert all(re.sub(r"\s", "", paragraph) in printed for paragraph in (methods, results))
    for paragraph, names in (
        (methods, "flow settings performance"),
        (results, "flow signature performance"),
    ):
        tables = [read(folder / f"{name}.tsv") for name in names.split()]
        if paragraph is methods:
            tables[-1] = tables[-1][["repeats"]]
        cells = pd.to_numeric(
            pd.Series(np.concatenate([t.to_numpy().ravel() for t in tables])), "coerce"
        )
        bare = re.sub(r"(al\.|and \w+) \d{4}|doi:\S+|'\w+'|95% interval", "", paragraph)
        numbers = NUMBER.findall(bare.replace(biosift.__version__, ""))
        assert len(numbers) >= 3
        for number in numbers:
            digits, _, power = number.strip("%,").replace(",", "").partition("e")
            unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
            gap = (cells - float(digits) * 10.0 ** int(power or 0)).abs().min()
            assert gap <= 0.501 * unit, number


def test_the_methods_say_what_was_done():
    result = RUNS["rough"]()
    methods = methods_text(result.analysis, 1)
    for words in (
        "Of 41 samples, 40 were",
        "Of 41 features, 40 were",
        "log10-transformed",
        "clipped",
        "sensitivity of 85%",
    ):
        assert words in methods
    plain = methods_text(select(*frames(), "lasso", folds=0).analysis, 1)
    assert not re.search("clipped|transformed|filled|cut-off|cross-validation", plain)


def test_a_report_is_tidy_and_drawn_as_vectors(run):
    result, folder = run
    assert not re.search(
        r"-0\.00\b|biosigner_|elastic_net|with_cov|Lustgarten|\bnan\b", text_of(folder)
    )
    assert bool(images_in(folder)) == (len(result.selected) > 12)  # The heat map.
    pictures = list(folder.rglob("*.png"))
    assert len(pictures) > 3
    for path in pictures:
        assert PdfReader(path.with_suffix(".pdf")).pages[0].extract_text()


def test_every_table_has_distinct_row_names(run):
    for path in run[1].glob("*.tsv"):
        assert read(path).index.is_unique, path.name


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_opens_every_table_of_every_job(tmp_path):
    study = biosift.study_from_frames(*rough_study())
    chosen = biosift.select(study, "anova", response="group", folds=3)
    for name, result in {
        "select": chosen,
        "compare": biosift.compare(study, "panel,anova,pam", response="group", folds=3),
        "predict": biosift.predict(
            biosift.study_from_frames(10 ** (frames(1)[0] / 3), frames(1)[1]), chosen.model
        ),
        "simulate": biosift.simulate(design="sample-size", methods="anova", replicates=5),
    }.items():
        result.write(tmp_path / name)
    script = """
        for (name in list.files(pattern = "tsv$", recursive = TRUE))
          cat(name, nrow(read.table(name, sep = "\t", header = TRUE, check.names = FALSE,
                                    row.names = 1)),  "\n")
    """
    printed = subprocess.check_output(["Rscript", "-"], input=script, cwd=tmp_path, text=True)
    rows = {name: int(count) for name, count in map(str.split, printed.splitlines())}
    assert rows == {str(p.relative_to(tmp_path)): len(read(p)) for p in tmp_path.glob("*/*.tsv")}


def test_features_go_by_their_names_and_ids_stay_the_keys(tmp_path):
    matrix, samples = frames(features=6, shifts=(3, -3, 3, -3))
    names = pd.DataFrame({"Label": ["Alanine", "Unknown", "Unknown", None, "a", "b"]}, matrix.index)
    names["other"] = list("UVWXYZ")
    result = select(matrix, samples, "anova", names)
    expected = {"f00": "Alanine", "f01": "Unknown (f01)", "f02": "Unknown (f02)", "f03": "f03"}
    assert result.signature["label"].to_dict() == expected
    result.write(tmp_path / "first")
    biosift.predict(biosift.study_from_frames(*frames(1, features=6)), result.model).write(
        tmp_path / "next"
    )
    for folder in tmp_path.iterdir():
        assert "Alanine" in text_of(folder)
        assert "f00" not in text_of(folder)
    for column, first in (("other", "U"), ("none", "f00")):
        assert (
            select(matrix, samples, "anova", names, label_column=column, folds=0).signature[
                "label"
            ]["f00"]
            == first
        )
    with pytest.raises(InputError, match="no column 'nmae'"):
        select(matrix, samples, "anova", names, label_column="nmae")


def test_the_characteristics_are_by_class():
    matrix, samples = frames()
    samples = samples.assign(
        age=[*np.arange(39) * 1.5 + 20, None], sex=list("ffmf") * 5 + list("fm") * 10
    )
    table = select(matrix, samples, folds=0).characteristics.drop(columns="permutation_p")
    assert table.loc["sex: f"].tolist() == ["25 (62%)", "15 (75%)", "10 (50%)"]
    assert table.loc["age, median (quartiles)", "in_ill"] == "63.5 (56.8 to 70.2)"
    assert table.loc["age: (missing)"].tolist() == ["1 (2%)", "0 (0%)", "1 (5%)"]


def test_pairs_are_joined_by_lines():

    analysis = select(*rough_study(), subject="donor", folds=0).analysis
    (box,) = selected_boxes(analysis, 1)
    (links,) = (
        s for s in analysis.design.outcome.feature_chart(box, "").series if s.style == "links"
    )
    assert {*map(tuple, links.y.reshape(-1, 3)[:, :2])} == {
        *zip(box.values[:20], box.values[20:], strict=True)
    }


def test_names_in_any_script_can_be_told_apart():
    names = ["病例", "对照", "男", "南", "환자", "ผู้ป่วย", "रोगी", "больной", "ασθενής"]
    assert len({*map(legible, names)}) == len(names)
    assert legible("病例 β-alanine") == "BingLi β-alanine"


def test_words_and_zeros_stay_whole():
    assert wrap("alpha-N-Phenylacetyl-glutamine PLS-DA", 62, 8).split("\n") == [
        "alpha-N-",
        "Phenylacetyl-",
        "glutamine",
        "PLS-DA",
    ]
    assert f"{Estimate(-0.001, (-0.004, 0.3)):.2f}" == "0.00 (0.00 to 0.30)"


def test_the_report_of_ten_thousand_samples_is_small(tmp_path):
    shape = {"controls": 5000, "cases": 5000, "features": 14, "shifts": (0.5,) * 12}
    select(*frames(**shape), "anova", folds=2, subject="none", fdr=1e-6).write(tmp_path)
    assert images_in(tmp_path) == 0
    assert (tmp_path / "report.pdf").stat().st_size < 2e6


def test_a_test_that_ignores_covariates_is_not_blamed_for_them():
    matrix, samples = frames()
    samples["age"] = (samples["group"] == "ill") * 30 + np.sin(np.arange(40))
    result = select(matrix, samples, "anova", test="welch", covariates="age", folds=0)
    assert result.selected
    assert "test_assumptions" not in codes(result)
