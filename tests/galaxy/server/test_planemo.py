"""planemo's linters and tests, on the archive that users install."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from scripts import ROOT
from scripts.archive import PLANEMO

# planemo passes over a tool that the server did not load, so the tests are counted.
TOOL_TESTS = {
    "select": 7,
    "biosigner": 4,
    "anova": 4,
    "panel": 4,
    "simulate": 4,
    "compare": 3,
    "predict": 3,
    "example": 3,
    "ppea": 2,
}
WORKFLOWS = sorted(ROOT.glob("workflows/*/*.gxwf.yml"))
AT_ONCE = 4  # A test mostly waits for Galaxy.


def planemo(*arguments):
    done = subprocess.run([PLANEMO, *arguments], capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture(scope="module")
def runs(request, galaxy, tmp_path_factory):
    """Starts planemo on every file that the collected tests ask about."""

    def run(path, folder):
        _, log = planemo(
            *("test", "--engine", "external_galaxy", "--no_shed_install"),
            *("--galaxy_url", galaxy.api.base_url),
            *("--galaxy_admin_key", galaxy.api.key, "--galaxy_user_key", galaxy.api.key),
            *("--test_output_json", folder / "tests.json", "--test_output", folder / "tests.html"),
            path,
        )
        assert (folder / "tests.json").exists(), log
        return [test["data"] for test in json.loads((folder / "tests.json").read_text())["tests"]]

    paths = {path.parent.name: path for path in WORKFLOWS}
    paths |= {name: galaxy.tool_folder / f"biosift_{name}.xml" for name in TOOL_TESTS}
    calls = [item.callspec for item in request.session.items if "runs" in item.fixturenames]
    pool = ThreadPoolExecutor(AT_ONCE)
    yield {
        name: pool.submit(run, paths[name], tmp_path_factory.mktemp(name))
        for name in (call.params["name"] for call in calls)
    }
    pool.shutdown(wait=False, cancel_futures=True)


def assert_passed(tests, count):
    problems = [
        (test.get("test_index"), test.get("execution_problem"), test.get("output_problems"))
        for test in tests
        if test["status"] != "success"
    ]
    assert not problems, "\n".join(map(str, problems))
    assert len(tests) == count


@pytest.mark.parametrize("name", [path.parent.name for path in WORKFLOWS])
def test_workflow(runs, name):
    assert_passed(runs[name].result(), 1)


@pytest.mark.parametrize("name", TOOL_TESTS)
def test_tool(runs, name):
    assert_passed(runs[name].result(), TOOL_TESTS[name])


def test_the_server_has_no_untested_tool(galaxy):
    loaded = {tool["id"] for tool in galaxy.api.tools.get_tools()}
    assert {tool for tool in loaded if tool.startswith("biosift_")} == {
        f"biosift_{name}" for name in TOOL_TESTS
    }


def test_the_archive_is_lint_clean(galaxy):
    status, log = planemo("lint", "--fail_level", "warn", galaxy.tool_folder)
    assert status == 0, log
    assert log.count("Linting tool") == len(TOOL_TESTS)


def test_the_repository_is_shed_lint_clean():
    # The linter of versions would ask the Tool Shed.
    status, log = planemo("shed_lint", "--tools", "--skip", "version_bumped", ROOT)
    assert status == 0, log
    assert log.count("Linting tool") == len(TOOL_TESTS)


def test_the_workflows_are_lint_clean():
    status, log = planemo("workflow_lint", "--fail_level", "warn", *WORKFLOWS)
    assert status == 0, log
