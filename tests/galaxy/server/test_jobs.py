"""What a job meets on a real site."""

import time
from xml.etree import ElementTree

import pytest

from scripts.client import by_name


def test_a_cold_job_is_silent_and_leaves_the_tool_folder_alone(galaxy, study):
    history, tables = study
    before = set(galaxy.tool_folder.rglob("*"))
    galaxy.configure_jobs(slots=2, cold=True)
    try:
        job = galaxy.run(history, "biosift_select", tables | by_name("class"))
    finally:
        galaxy.configure_jobs()
    assert (job["state"], job["tool_stderr"]) == ("ok", "")
    assert set(galaxy.tool_folder.rglob("*")) == before
    assert not [path for path in before if path.name == "__pycache__"]
    assert "lasso selected" in job["tool_stdout"]


def test_jobs_keep_compiled_code_in_the_cache_that_they_are_given(galaxy, study):
    history, tables = study
    job = galaxy.run(history, "biosift_select", tables | by_name("class"))
    assert job["state"] == "ok"
    assert list((galaxy.state / "caches" / "NUMBA_CACHE_DIR").rglob("descent.*.nbi"))


def test_the_server_takes_work_while_a_job_hands_in_200_pictures(galaxy):
    history = galaxy.new_history("Many pictures")
    ridge = by_name("class") | {"selector|method": "ridge", "validation|folds": 0}
    ridge["advanced|max_boxplots"] = 200
    run = galaxy.api.tools.run_tool(history, "biosift_select", galaxy.example(history, {}) | ridge)
    start, waits = time.monotonic(), []
    while galaxy.api.jobs.get_state(run["jobs"][0]["id"]) not in ("ok", "error"):
        asked = time.monotonic()
        assert asked - start < 600
        galaxy.new_history("A request that writes")
        waits.append(time.monotonic() - asked)
        time.sleep(1)
    whole = time.monotonic() - start
    (pictures,) = (c for c in run["output_collections"] if c["output_name"] == "single_boxplots")
    shown = galaxy.api.dataset_collections.show_dataset_collection(pictures["id"])
    assert shown["element_count"] == 200
    # A server that reads the pictures with its database locked keeps a request for half the job.
    assert max(waits) < whole / 4


def test_with_conda_a_job_runs_on_the_pinned_versions(request, galaxy):
    if not request.config.getoption("--conda"):
        pytest.skip("`make galaxy-test-conda` runs this.")
    job = galaxy.run(galaxy.new_history("Conda"), "biosift_example", {})
    information = galaxy.text(job["outputs"]["information"])
    macros = ElementTree.parse(galaxy.tool_folder / "macros.xml")
    pins = {pin.text: pin.get("version") for pin in macros.iter("requirement")}
    resolved = galaxy.api.tools.requirements("biosift_example")
    resolvers = {need["name"]: need["dependency_type"] for need in resolved}
    assert resolvers == dict.fromkeys(pins, "conda")
    for name in ("python", "numpy", "pandas"):
        assert f"{name} {pins[name]}" in information.lower()
