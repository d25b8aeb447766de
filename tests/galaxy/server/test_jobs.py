"""What a job meets on a real site."""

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
    report = galaxy.api.datasets.show_dataset(job["outputs"]["report"]["id"])
    assert report["name"] == "biosift Select on dataMatrix.tsv: report"
    assert report["misc_info"].strip().startswith("lasso selected")


def test_jobs_keep_compiled_code_in_the_cache_that_they_are_given(galaxy, study):
    history, tables = study
    job = galaxy.run(history, "biosift_select", tables | by_name("class"))
    assert job["state"] == "ok"
    assert list((galaxy.state / "caches" / "NUMBA_CACHE_DIR").rglob("logistic.*.nbi"))
