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
        "samples": {"case": [], "control": [], "subset": None, "impute": "auto"},
        "validation": {"folds": 3, "seed": 5},
        **fields,
    }


@pytest.fixture
def run(history_of):
    """Runs a form as the job of a tool, and gives the exit status."""

    def job(filled, out, tool="select", **history):
        return galaxy.main(tool, filled, history_of(tool, **history), out)

    return job


def tables(folder):
    return {path.name: path.read_text() for path in folder.glob("*.tsv")}


def command(*words, out):
    shared = ["--response", "class", "--log", "log10", "--folds", "3", "--seed", "5"]
    assert cli.main([*words, str(DATA), *shared, "--out", str(out)]) == 0
    return tables(out)


def test_a_wrapper_writes_the_tables_of_the_command_line(tmp_path, history_of):
    filled = form(biosigner={"classifiers": ["plsda", "svm"], "bootstraps": 20})
    filled["columns"] |= {"subject_position": [4], "covariate_positions": [5, 6]}
    filled["samples"]["case"] = [{"level": "control"}, {"level": None}]
    (tmp_path / "form.json").write_text(json.dumps(filled))
    history = {"datasets": history_of("biosigner").datasets, "in_workflow": False}
    (tmp_path / "history.json").write_text(json.dumps(history))
    wrapper = ROOT / "wrappers" / "biosift_biosigner.py"
    job = subprocess.run(
        [sys.executable, wrapper, "form.json", "history.json", "out"],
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
    _, in_full = job.stdout.split("\n\n", 1)
    assert in_full.split() == finding.split()[2:]  # After the heading and its rule.


def test_clicked_methods_are_those_of_the_command_line(tmp_path, run):
    tuned = {"method": "rfe", "classifiers": ["svm", "plsda"], "bootstraps": 5, "trees": 500}
    filled = form(methods=["anova"], tuned_methods=[{"selector": tuned}])
    assert run(filled, tmp_path / "out", "compare") == 0
    methods = "anova,rfe:classifiers=svm+plsda:bootstraps=5"
    expected = command("compare", "--methods", methods, out=tmp_path / "cli")
    for name in ("variableMetadata.tsv", "differences.tsv"):  # performance.tsv holds timings.
        assert tables(tmp_path / "out")[name] == expected[name]


@pytest.mark.parametrize("width", [2, 8])
def test_the_dropdown_counts_the_id_column_when_the_header_lacks_it(run, tmp_path, capsys, width):
    rows = [line.split("\t") for line in (DATA / "sampleMetadata.tsv").read_text().splitlines()]
    rows = [[row[0], row[2], row[1], *row[3:]][:width] for row in rows]
    short = tmp_path / "short.tsv"
    short.write_text("\n".join(map("\t".join, [rows[0][1:], *rows[1:]])))
    assert run(form(2, short, method="anova"), tmp_path / "out") == 0
    assert "to tell case from control" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("position", "fault"), [(1, "holds the samples' ids"), (9, "does not exist")]
)
def test_a_wrong_position_is_one_message(run, tmp_path, capsys, position, fault):
    assert run(form(position, method="panel"), tmp_path / "out") == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith(f"Column {position} {fault}. As 'Class column', choose")
    assert printed.err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_the_id_column_as_the_subject_says_that_there_are_no_replicates(run, tmp_path):
    filled = form(method="panel")
    filled["columns"]["subject_position"] = [1]
    assert run(filled, tmp_path) == 0
    assert "--subject none" in (tmp_path / "information.txt").read_text()


def test_a_covariate_without_a_name_is_not_dropped(run, tmp_path, capsys):
    nameless = tmp_path / "nameless.tsv"
    nameless.write_text((DATA / "sampleMetadata.tsv").read_text().replace("\tage\t", "\t\t"))
    filled = form(3, nameless, method="panel")
    filled["columns"]["covariate_positions"] = [5]
    assert run(filled, tmp_path / "out") == 2
    assert "Column 5 has no name" in capsys.readouterr().err


def test_a_form_left_on_the_newest_dataset_is_told_so(run, tmp_path, capsys):
    untouched = form(1, DATA / "dataMatrix.tsv", method="panel")
    assert run(untouched, tmp_path / "out") == 2
    assert "same table was given as dataMatrix and as sampleM" in capsys.readouterr().err


@pytest.mark.parametrize("where", [{"in_workflow": True}, {"listed": {"sampleMetadata_in": "a"}}])
def test_a_position_is_refused_where_nobody_saw_the_list(run, tmp_path, capsys, where):
    assert run(form(method="panel"), tmp_path / "out", **where) == 2
    assert "Set 'Choose the columns' to 'By name'" in capsys.readouterr().err
    named = form(method="panel", columns={"choose_by": "name", "response": "class"})
    assert run(named, tmp_path / "out", **where) == 0


@pytest.mark.parametrize(
    ("environment", "threads", "scheduler"),
    [({}, 1, None), ({"GALAXY_SLOTS": "3", "BIOSIFT_SCHEDULER": "cluster"}, "3", "cluster")],
)
def test_resources_come_from_the_administrator(run, monkeypatch, environment, threads, scheduler):
    given = {}
    monkeypatch.setattr(os, "environ", environment)
    monkeypatch.setattr(galaxy, "run", lambda job, out, options, late: given.update(options))
    monkeypatch.setattr(galaxy, "told", str)
    assert run({"study_name": "x"}, "out", "example") == 0
    assert given == {"threads": threads, "scheduler": scheduler}


def test_a_listed_column_is_the_files_own_wherever_the_ids_are(tmp_path, run, capsys):
    rows = [line.split("\t") for line in (DATA / "sampleMetadata.tsv").read_text().splitlines()]
    moved = tmp_path / "moved.tsv"
    moved.write_text("".join("\t".join(["", *row[1:], row[0]]) + "\n" for row in rows))
    assert run(form(3, moved, method="anova"), tmp_path / "out") == 0
    assert "to tell case from control" in capsys.readouterr().out
    assert run(form(len(rows[0]) + 1, moved, method="anova"), tmp_path / "ids") == 2
    assert "holds the samples' ids" in capsys.readouterr().err


def test_another_tool_sends_the_user_to_import_for_a_choice(tmp_path, run, capsys):
    filled = form(method="anova") | {"dataMatrix_in": str(DATA / "export_utf16.txt")}
    assert run(filled, tmp_path / "out") == 2
    assert "'Intensity block' in biosift Import" in capsys.readouterr().err
