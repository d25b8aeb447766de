"""What the history says after ordinary work, and after ordinary slips."""

import re

import pytest

from scripts import ROOT, forms
from scripts.client import by_name

DATA = ROOT / "test-data"
QUICK = {"validation|folds": 0}


def refusal(galaxy, job):
    assert job["state"] == "error"
    assert not re.search(r"--[a-z]", job["tool_stderr"])
    return galaxy.info(job)


def test_swapped_metadata_is_refused(galaxy, study):
    history, tables = study
    swapped = tables | {
        "sampleMetadata_in": tables["variableMetadata_in"],
        "variableMetadata_in": tables["sampleMetadata_in"],
    }
    job = galaxy.run(history, "biosift_anova", swapped | {"columns|response_position": 6})
    assert "The tables seem swapped" in refusal(galaxy, job)


def test_a_data_matrix_left_on_the_newest_dataset_is_refused(galaxy, study):
    history, tables = study
    left = {
        "dataMatrix_in": tables["variableMetadata_in"],
        "sampleMetadata_in": tables["sampleMetadata_in"],
    }
    job = galaxy.run(history, "biosift_panel", left | {"columns|response_position": 3})
    assert "'Data matrix' holds the wrong table" in refusal(galaxy, job)


def test_an_error_names_the_field_that_mends_it_and_its_section(galaxy, study):
    history, tables = study
    job = galaxy.run(history, "biosift_panel", tables | by_name("subject"))
    assert "'Control class' (under 'Classes, samples and preparation')" in refusal(galaxy, job)


def mapped(galaxy, history, tables, matrices, samples, columns):
    """Runs Panel over two lists, whose elements have these names."""
    lists = {
        field: galaxy.new_list(history, field, dict.fromkeys(names, tables[field]))
        for field, names in (("dataMatrix_in", matrices), ("sampleMetadata_in", samples))
    }
    batches = {field: {"batch": True, "values": [given]} for field, given in lists.items()}
    run = galaxy.api.tools.run_tool(history, "biosift_panel", batches | columns | QUICK)
    return run, [galaxy.finished(job["id"]) for job in run["jobs"]]


def test_lists_are_paired_by_name_or_refused(galaxy, study):
    matrices = ["foie d'été_dataMatrix.tsv", "urine", "serum"]
    samples = ["foie d'été_sampleMetadata.tsv", "serum", "urine"]
    run, (paired, *crossed) = mapped(galaxy, *study, matrices, samples, by_name("class"))
    assert paired["state"] == "ok"
    assert galaxy.report(paired)["name"] == f"biosift Panel for class on {matrices[0]}: report"
    assert samples[0] in galaxy.first_page(paired)
    assert [refusal(galaxy, job).partition(" each")[0] for job in crossed] == [
        "The lists pair 'urine' with 'serum'. Sort",
        "The lists pair 'serum' with 'urine'. Sort",
    ]
    for results in run["implicit_collections"]:
        assert re.fullmatch(r"biosift Panel for class on \D+\d+ and \d+: [\w ]+", results["name"])


def test_over_a_list_a_column_is_not_taken_by_its_position(galaxy, study):
    _, (job,) = mapped(galaxy, *study, ["one"], ["one"], {"columns|response_position": 3})
    assert refusal(galaxy, job).startswith("A list needs columns by name.")


def test_outputs_and_reports_name_their_study_column_method_and_model(galaxy):
    history, name = galaxy.new_history("Names"), "Müller's étude #2"
    tables = galaxy.example(history, {"study_name": name, "samples": 30, "features": 40})
    assert f"{name} dataMatrix" in galaxy.in_sight(history)
    study = f"{name} dataMatrix (data 4)"

    inputs = tables | QUICK | {"columns|response_position": 3, "selector|method": "pam"}
    selection = galaxy.run(history, "biosift_select", inputs)
    fitted = f"Select pam for class on {study}"
    assert galaxy.report(selection)["name"] == f"biosift {fitted}: report"
    assert study in galaxy.first_page(selection)

    model = {"src": "hda", "id": selection["outputs"]["model"]["id"]}
    inputs = {"model": model, "dataMatrix_in": tables["dataMatrix_in"]}
    prediction = galaxy.run(history, "biosift_predict", inputs)
    assert galaxy.report(prediction)["name"] == f"biosift Predict on {study} with {fitted}: report"
    assert f"{fitted}: model" in galaxy.first_page(prediction)


def test_simulate_answers_its_default_question_with_one_number(galaxy):
    job = galaxy.run(galaxy.new_history("Planning"), "biosift_simulate", {})
    assert galaxy.report(job)["name"] == "biosift Simulate sample size for an effect of 0.8: report"
    header, answer = (
        row.split("\t") for row in galaxy.text(job["outputs"]["sample_size"]).splitlines()
    )
    plan = dict(zip(header, answer, strict=True))
    assert plan["method"] == "panel"
    assert f"{plan['samples_needed']} samples" in galaxy.info(job).splitlines()[0]


@pytest.mark.parametrize("tool", forms.TOOL_IDS)
def test_a_form_has_each_of_its_citations_without_a_look_up(galaxy, tool):
    dois = [citation.text for citation in forms.load(tool).iter("citation")]
    served = [entry["content"] for entry in galaxy.api.tools.get_citations(tool)]
    assert dois
    assert [re.search(r"journal = .*doi = \{(.+?)\}", entry)[1] for entry in served] == dois
