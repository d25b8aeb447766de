"""planemo's linters and the tools' tests, on the archive that users install."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from planemo_runs import AT_ONCE, assert_passed, planemo, run_tests

from scripts import ROOT, forms


@pytest.fixture(scope="module")
def runs(request, galaxy, tmp_path_factory):
    """Starts planemo on every tool that the collected tests ask about."""
    calls = [item.callspec for item in request.session.items if "runs" in item.fixturenames]
    pool = ThreadPoolExecutor(AT_ONCE)
    yield {
        tool: pool.submit(
            run_tests, galaxy, galaxy.tool_folder / f"{tool}.xml", tmp_path_factory.mktemp(tool)
        )
        for tool in (call.params["tool"] for call in calls)
    }
    pool.shutdown(wait=False, cancel_futures=True)


def count_tests(tool):
    return len(forms.load(tool).findall("tests/test"))


@pytest.mark.parametrize("tool", sorted(forms.TOOL_IDS, key=count_tests, reverse=True))
def test_tool(runs, tool):
    # planemo passes over a tool that the server did not load, so the tests are counted.
    assert count_tests(tool) >= 2
    assert_passed(runs[tool].result(), count_tests(tool))


def test_the_archive_is_lint_clean(galaxy):
    status, log = planemo("lint", "--fail_level", "warn", galaxy.tool_folder)
    assert status == 0, log
    assert log.count("Linting tool") == len(forms.TOOL_IDS)


def test_the_repository_is_shed_lint_clean():
    # The linter of versions would ask the Tool Shed.
    status, log = planemo("shed_lint", "--tools", "--skip", "version_bumped", ROOT)
    assert status == 0, log
    assert log.count("Linting tool") == len(forms.TOOL_IDS)


def test_the_workflows_are_lint_clean():
    workflows = ROOT.glob("workflows/*/*.gxwf.yml")
    status, log = planemo("workflow_lint", "--fail_level", "warn", *workflows)
    assert status == 0, log
