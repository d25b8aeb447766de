"""The published workflows and their tests, on a Galaxy whose tools have only Tool Shed ids."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from planemo_runs import AT_ONCE, assert_passed, run_tests

from scripts import forms, make_workflows
from scripts.publish import Author, publish
from scripts.server import new_galaxy
from scripts.toolbox import Repository

REPOSITORY = Repository("localhost", "account", "0123456789ab")
NAMES = [f"biosift-{source.parent.name}" for source in make_workflows.SOURCES]


@pytest.fixture(scope="module")
def site():
    with new_galaxy(repository=REPOSITORY) as galaxy:
        yield galaxy


@pytest.fixture(scope="module")
def workflow_runs(site, tmp_path_factory):
    out = tmp_path_factory.mktemp("published")
    publish(out, REPOSITORY, [Author("A Name", "name")])
    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield {
            path.stem: pool.submit(run_tests, site, path, tmp_path_factory.mktemp(path.stem))
            for path in out.glob("iwc/**/*.ga")
        }


def test_the_site_knows_the_suite_by_long_ids_only(site):
    loaded = {tool["id"] for tool in site.api.tools.get_tools() if "biosift" in tool["id"]}
    assert loaded == set(map(REPOSITORY.full_id, forms.TOOL_IDS))


@pytest.mark.parametrize("name", NAMES)
def test_workflow(workflow_runs, name):
    assert_passed(workflow_runs[name].result(), 1)
