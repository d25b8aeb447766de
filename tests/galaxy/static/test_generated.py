"""The generated files are current, and Galaxy reads the tools as they are meant."""

import re
import tarfile

import pytest
from galaxy.tool_util.output_checker import DETECTED_JOB_STATE, check_output
from galaxy.tool_util.parser import get_tool_source

from biosift.frontends.launch import OUT_OF_MEMORY
from scripts import ROOT, archive, forms, make_labels, make_workflows


@pytest.mark.parametrize("generator", [make_labels, make_workflows])
def test_the_generated_files_are_current(generator):
    for path, text in generator.files().items():
        assert path.read_text() == text, "Run `make forms`."


@pytest.mark.parametrize("source", make_workflows.SOURCES, ids=lambda path: path.parent.name)
def test_a_workflow_asks_for_what_describes_the_study(source):
    inputs = make_workflows.workflow(source)["inputs"]
    wanted = {"Class column", "Case class", "Control class", "Subject column", "Covariate columns"}
    assert wanted <= inputs.keys()
    required = [
        label
        for label, given in inputs.items()
        if not ("format" in given or "default" in given or given["optional"])
    ]
    assert required == ["Class column"]


@pytest.mark.parametrize("tool", forms.TOOL_IDS)
def test_a_site_can_tell_a_job_that_ran_out_of_memory(tool):
    codes, patterns = get_tool_source(forms.tool_file(tool)).parse_stdio()
    states = [check_output(patterns, codes, "", "", status)[0] for status in (OUT_OF_MEMORY, 2)]
    assert states == [DETECTED_JOB_STATE.OUT_OF_MEMORY_ERROR, DETECTED_JOB_STATE.GENERIC_ERROR]


@pytest.mark.parametrize("name", ["confounders.tsv", "out/confounders.tsv"])
def test_the_detailed_tables_are_found_by_galaxy_and_by_an_old_pulsar(name):
    rule = forms.load("biosift_panel").find("outputs/collection[@name='details']/discover_datasets")
    assert re.match(rule.get("pattern"), name)["designation"] == "confounders"


def test_pulsar_is_sent_all_that_a_job_needs(tmp_path):
    folder = tmp_path / "unpacked"
    with tarfile.open(archive.build(tmp_path)) as tar:
        tar.extractall(folder, filter="data")
    package = {str(path.relative_to(ROOT)) for path in ROOT.glob("biosift/**/*.py")}
    for tool in forms.TOOL_IDS:
        required = get_tool_source(folder / f"{tool}.xml").parse_required_files()
        own = {f"wrappers/{tool}.py", f"wrappers/labels/{tool}.json"}
        assert set(required.find_required_files(str(folder))) == package | own
