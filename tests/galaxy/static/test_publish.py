"""`make publish` writes what IUC, IWC and the training network ask for."""

import json
import re
import subprocess
import sys

import pytest
import yaml

from scripts import ROOT, forms
from scripts.archive import PLANEMO

ORCID = "0000-0000-0000-000X"
URL = "https://example.org/source"


def publish(*arguments):
    command = [sys.executable, "-m", "scripts.publish", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    done = publish(
        *("--owner", "account", "--authors", f"Zoé O'Test @zoe {ORCID}; Other Name @other-name"),
        *("--revision", "0123456789ab", "--url", URL, "--out", folder),
    )
    assert done.returncode == 0, done.stderr
    return folder


def test_the_workflows_pass_the_linter_of_iwc(out):
    folders = sorted(out.glob("iwc/workflows/metabolomics/*"))
    # The linter of tool ids would ask the Tool Shed.
    lint = [PLANEMO, "workflow_lint", "--iwc", "--fail_level", "warn", "--skip", "tool_ids"]
    done = subprocess.run([*lint, *folders], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("Tests appear structurally correct") == 4


def test_a_workflow_names_its_authors_and_where_to_install_its_tools_from(out):
    (path,) = out.glob("iwc/**/biosift-many-studies.ga")
    workflow = json.loads(path.read_bytes())
    assert workflow["creator"] == [
        {"class": "Person", "name": "Zoé O'Test", "identifier": f"https://orcid.org/{ORCID}"},
        {"class": "Person", "name": "Other Name"},
    ]
    *_, sort, panel = workflow["steps"].values()
    assert sort["tool_id"] == "__SORTLIST__"
    assert panel["tool_id"] == (
        f"toolshed.g2.bx.psu.edu/repos/account/biosift/biosift_panel/{panel['tool_version']}"
    )
    assert panel["tool_shed_repository"]["changeset_revision"] == "0123456789ab"


def test_the_tutorial_has_its_authors_full_tool_ids_and_pictures(out):
    (path,) = out.glob("gtn/topics/metabolomics/tutorials/*/tutorial.md")
    _, head, text = path.read_text().split("---\n", 2)
    assert yaml.safe_load(head)["contributions"] == {"authorship": ["zoe", "other-name"]}
    tools = re.findall(r"\{% tool \[.*?\]\((.*?)\) %\}", text)
    assert len(tools) == text.count("{% tool") > 0
    assert set(tools) <= {
        f"toolshed.g2.bx.psu.edu/repos/account/biosift/{tool}/{forms.version(tool)}"
        for tool in forms.TOOL_IDS
    }
    pictures = re.findall(r"!\[.*?\]\((\S+)", text)
    assert pictures
    assert [name for name in pictures if not (path.parent / name).is_file()] == []


def test_the_tools_have_their_owner_and_address(out):
    folder = out / "iuc" / "tools" / "biosift"
    shed = yaml.safe_load((folder / ".shed.yml").read_bytes())
    assert (shed["owner"], shed["homepage_url"], shed["remote_repository_url"]) == (
        "account",
        URL,
        URL,
    )
    assert sorted(path.stem for path in folder.glob("biosift_*.xml")) == forms.TOOL_IDS


@pytest.mark.parametrize(
    ("owner", "authors", "fault"),
    [("", "A Name @name", "--owner"), ("account", "", "--authors"), ("account", "A", "--authors")],
)
def test_no_owner_or_author_is_made_up(tmp_path, owner, authors, fault):
    done = publish("--owner", owner, "--authors", authors, "--out", tmp_path)
    assert done.returncode == 2
    assert fault in done.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())
