"""The wrappers, given the file that Galaxy writes for a form."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from biosift.frontends import cli, galaxy

ROOT = Path(__file__).parents[2]
DATA = ROOT / "test-data"


def form(position=3, samples=DATA / "sampleMetadata.tsv", **fields):
    return {
        "dataMatrix_in": str(DATA / "dataMatrix.tsv"),
        "sampleMetadata_in": str(samples),
        "variableMetadata_in": str(DATA / "variableMetadata.tsv"),
        "columns": {
            "choose_by": "list",
            "response_position": [position],
            "subject_position": [None],
            "covariate_positions": [],
        },
        "log": "log10",
        "samples": {"case": [], "control": [], "subset": None, "impute": "median"},
        "validation": {"folds": 3, "seed": 5},
        **fields,
    }


def tables(folder):
    return {path.name: path.read_text() for path in folder.glob("*.tsv")}


def command(*words, out):
    shared = ["--response", "class", "--log", "log10", "--folds", "3", "--seed", "5"]
    assert cli.main([*words, str(DATA), *shared, "--out", str(out)]) == 0
    return tables(out)


def test_a_wrapper_writes_the_tables_of_the_command_line(tmp_path):
    filled = form(biosigner={"classifiers": ["plsda", "svm"], "bootstraps": 20})
    filled["columns"] |= {"subject_position": [4], "covariate_positions": [5, 6]}
    filled["samples"]["case"] = [{"level": "control"}, {"level": None}]
    (tmp_path / "form.json").write_text(json.dumps(filled))
    job = subprocess.run(
        [sys.executable, ROOT / "wrappers" / "biosift_biosigner.py", "form.json", "out"],
        cwd=tmp_path,
        env=os.environ | {"MPLCONFIGDIR": str(tmp_path / "form.json" / "unusable")},
        capture_output=True,
        text=True,
        check=True,
    )
    options = "--classifiers plsda,svm --bootstraps 20 --subject subject --covariates age,sex"
    words = ["select", "biosigner", *options.split(), "--case", "control"]
    assert "signature.tsv" in tables(tmp_path / "out")
    assert tables(tmp_path / "out") == command(*words, out=tmp_path / "cli")
    assert job.stderr == ""
    finding = (tmp_path / "out" / "information.txt").read_text().split("\n\n")[0]
    assert job.stdout.split() == finding.split()[2:]  # After the heading and its rule.


def test_clicked_methods_are_those_of_the_command_line(tmp_path):
    tuned = {"method": "rfe", "classifiers": ["svm", "plsda"], "bootstraps": 5, "trees": 500}
    filled = form(methods=["anova"], tuned_methods=[{"selector": tuned}])
    assert galaxy.main("compare", filled, tmp_path / "out") == 0
    methods = "anova,rfe:classifiers=svm+plsda:bootstraps=5"
    expected = command("compare", "--methods", methods, out=tmp_path / "cli")
    for name in ("variableMetadata.tsv", "differences.tsv"):  # performance.tsv holds timings.
        assert tables(tmp_path / "out")[name] == expected[name]


@pytest.mark.parametrize("width", [2, 8])
def test_the_dropdown_counts_the_id_column_when_the_header_lacks_it(tmp_path, capsys, width):
    rows = [line.split("\t") for line in (DATA / "sampleMetadata.tsv").read_text().splitlines()]
    rows = [[row[0], row[2], row[1], *row[3:]][:width] for row in rows]
    short = tmp_path / "short.tsv"
    short.write_text("\n".join(map("\t".join, [rows[0][1:], *rows[1:]])))
    assert galaxy.main("select", form(2, short, method="anova"), tmp_path / "out") == 0
    assert "to tell case from control" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("position", "fault"), [(1, "holds the samples' ids"), (9, "does not exist")]
)
def test_a_wrong_position_is_one_message(tmp_path, capsys, position, fault):
    assert galaxy.main("select", form(position, method="panel"), tmp_path / "out") == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith(f"Error: Column {position} of sampleMetadata {fault}")
    assert printed.err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_the_id_column_as_the_subject_says_that_there_are_no_replicates(tmp_path):
    filled = form(method="panel")
    filled["columns"]["subject_position"] = [1]
    assert galaxy.main("select", filled, tmp_path) == 0
    assert "--subject none" in (tmp_path / "information.txt").read_text()


def test_a_covariate_without_a_name_is_not_dropped(tmp_path, capsys):
    nameless = tmp_path / "nameless.tsv"
    nameless.write_text((DATA / "sampleMetadata.tsv").read_text().replace("\tage\t", "\t\t"))
    filled = form(3, nameless, method="panel")
    filled["columns"]["covariate_positions"] = [5]
    assert galaxy.main("select", filled, tmp_path / "out") == 2
    assert "Column 5 of sampleMetadata has no name" in capsys.readouterr().err


def test_a_form_left_on_the_newest_dataset_is_told_so(tmp_path, capsys):
    untouched = form(1, DATA / "dataMatrix.tsv", method="panel")
    assert galaxy.main("select", untouched, tmp_path / "out") == 2
    assert "same table was given as dataMatrix and as sampleM" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("environment", "threads", "scheduler"),
    [({}, 1, None), ({"GALAXY_SLOTS": "3", "BIOSIFT_SCHEDULER": "cluster"}, "3", "cluster")],
)
def test_resources_come_from_the_administrator(monkeypatch, environment, threads, scheduler):
    given = {}
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(galaxy, "run", lambda job, out, options, late: given.update(options))
    assert galaxy.main("example", {"study_name": "x"}, "out") == 0
    assert given == {"threads": threads, "scheduler": scheduler}
