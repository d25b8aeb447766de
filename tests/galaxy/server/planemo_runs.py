"""Running planemo against a server."""

import json
import subprocess

from scripts.archive import PLANEMO

AT_ONCE = 4  # A test mostly waits for Galaxy.


def planemo(*arguments):
    done = subprocess.run([PLANEMO, *arguments], capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def run_tests(galaxy, path, folder):
    _, log = planemo(
        *("test", "--engine", "external_galaxy", "--no_shed_install"),
        *("--galaxy_url", galaxy.api.base_url),
        *("--galaxy_admin_key", galaxy.api.key, "--galaxy_user_key", galaxy.api.key),
        *("--test_output_json", folder / "tests.json", "--test_output", folder / "tests.html"),
        path,
    )
    assert (folder / "tests.json").exists(), log
    return [test["data"] for test in json.loads((folder / "tests.json").read_text())["tests"]]


def assert_passed(tests, count):
    problems = [
        (test.get("test_index"), test.get("execution_problem"), test.get("output_problems"))
        for test in tests
        if test["status"] != "success"
    ]
    assert not problems, "\n".join(map(str, problems))
    assert len(tests) == count
