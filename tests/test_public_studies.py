"""The public studies and the tables that other software wrote. Skipped without ../shared."""

import csv

import pandas as pd
import pytest

import biosift
from biosift import InputError
from biosift.frontends.cli import main
from tests.studies import read

AS_IN_R = {"log": "none", "zeros": "measured"}
RESPONSES = {
    "sacurine": "gender",
    "spikedApples": "group",
    "diaplasma": "type",
    "leukemia": "ALL.AML",
}


def select(shared, name, method, **options):
    return biosift.select(shared / "data" / name, method, response=RESPONSES[name], **options)


@pytest.mark.parametrize("name", list(RESPONSES))
def test_biosigner_agrees_with_r_and_is_validated(shared, name):
    reference = pd.read_csv(shared / "reference" / "biosigner_runs.tsv", sep="\t")
    expected = reference.query("study == @name").groupby("classifier")["accuracy_full"].mean()
    runs = [select(shared, name, "biosigner", seed=seed, folds=0, **AS_IN_R) for seed in (1, 2)]
    runs.append(select(shared, name, "biosigner", **AS_IN_R))
    ours = sum(run.performance["apparent_accuracy_full"] for run in runs) / 3
    assert ours.to_numpy() == pytest.approx(expected.to_numpy(), abs=0.04)
    assert set(runs[-1].performance["verdict"].iloc[:2]) == {"validated"}
    if name == "spikedApples":
        assert all(
            run.variable_metadata.at["449.1/327", "group_biosign_plsda"] == "S" for run in runs
        )
    if name == "diaplasma":
        assert set(runs[-1].confounders.query("confounded == 1").index) == {"age", "bmi"}


@pytest.mark.parametrize(("name", "count"), [("sacurine", 45), ("spikedApples", 26)])
def test_mann_whitney_finds_the_papers_features(shared, name, count):
    assert (
        len(select(shared, name, "anova", test="mann-whitney", folds=0, **AS_IN_R).selected)
        == count
    )


def test_ppea_ranks_zyxin_and_cd33_high_with_any_seed(shared):
    tables = [select(shared, "leukemia", "ppea", seed=s, folds=0).variable_metadata for s in (1, 2)]
    tops = [set(table["ALL.AML_ppea_rank"].nsmallest(10).index) for table in tables]
    assert tops[0] & tops[1] >= {"X95735_at", "M23197_at"}
    assert len(tops[0] & tops[1]) >= 7


def test_a_model_of_leukemias_training_set_predicts_its_test_set(shared, tmp_path):
    study = shared / "data" / "leukemia"
    for words in (
        f"select biosigner {study} --response ALL.AML --subset set=train --folds 0 "
        f"--out {tmp_path}",
        f"predict {study} --model {tmp_path}/model.json --subset set=test --out {tmp_path}/new",
    ):
        assert main(words.split()) == 0
    table = read(tmp_path / "new" / "performance.tsv")
    assert set(table["heldout_cases"] + table["heldout_controls"]) == {34}
    assert (table["heldout_auc_low"] > 0.5).all()
    assert table.at["biosigner_plsda", "verdict"] == "validated"


@pytest.mark.parametrize(
    ("name", "contrast", "samples", "rows", "note"),
    [
        ("phenomis_sacurine", {"response": "gender"}, 183, 113, "Left out 26 samples"),
        ("phenomis_prometis_metabo", {"response": "gene"}, 28, 100, ""),
        ("W4MRUtils_mini", {"response": "C"}, 17, 17, ""),
        ("checkformat_Xprefix", {"response": "ageGrp", "case": "junior"}, 30, 3, "X17 = 17"),
        ("checkformat_sampleOrder", {"response": "ageGrp", "case": "junior"}, 30, 3, ""),
        (
            "w4mcorcov_issue1",
            {"response": "tissue_flowering", "case": "leaf_no"},
            178,
            285,
            "Added to",
        ),
        ("genericfilter_input", {"response": "Group", "case": "A", "control": "B"}, 17, 745, ""),
    ],
)
def test_wild_tables_run_and_come_back_unchanged(
    shared, tmp_path, name, contrast, samples, rows, note
):
    folder = shared / "wild" / name
    result = biosift.select(folder, "biosigner", folds=0, trees=50, **contrast)
    result.write(tmp_path)
    assert (len(result.analysis.design.members), len(result.variable_metadata)) == (samples, rows)
    assert note in (tmp_path / "information.txt").read_text()
    for table in ("sampleMetadata.tsv", "variableMetadata.tsv"):
        old, new = (
            list(csv.reader((where / table).read_text().splitlines(), delimiter="\t"))
            for where in (folder, tmp_path)
        )
        assert [row[: len(old[0])] for row in new[: len(old)]] == old


@pytest.mark.parametrize(
    ("name", "response", "message"),
    [
        ("w4mclassfilter_input", "gender", "'HMDB01101'"),
        ("genericfilter_input", "Group", "A: 9, B: 8, C: 7, D: 1, F: 4; left out, E: 20"),
    ],
)
def test_wild_faults_are_refused(shared, name, response, message):
    with pytest.raises(InputError, match=message):
        biosift.select(shared / "wild" / name, "biosigner", response=response)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("lungSerum", {"response": "class"}, ["restated_class"]),
        (
            "ST000291",
            {"response": "Treatment", "case": "Cranberry", "control": "Baseline"},
            ["subject_column"],
        ),
    ],
)
def test_a_real_studys_columns_are_taken_for_what_they_are(shared, name, options, expected):
    result = biosift.select(shared / "data" / name, folds=0, **options)
    assert [check.code for check in result.checks] == expected
