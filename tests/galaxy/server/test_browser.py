"""What a biologist does, in Chromium."""

import re
from itertools import combinations

import pytest
import yaml
from playwright.sync_api import expect

from scripts import ROOT, browser, forms
from scripts.client import TABLES, by_name

pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason="Chromium is not on the PATH.")
expect.set_options(timeout=60_000)

DATA = ROOT / "test-data"
EXPORT = "export_semicolons.csv"
NEW_COHORT = ("cohort2_dataMatrix.tsv", "cohort2_sampleMetadata.tsv")


def assert_shown(picture):
    expect(picture).to_have_js_property("complete", True)
    assert picture.evaluate("image => image.naturalWidth") > 300


def test_fill_in_a_form_run_it_and_open_the_boxplots(galaxy, new_study):
    history, _ = new_study
    with browser.galaxy_page(galaxy, history) as page:
        browser.open_form(page, "biosift_panel")
        assert_shown(page.get_by_alt_text("Boxplots of a panel"))
        expect(page.locator(".csl-entry").first).to_contain_text("Zuber")
        browser.fill_study(page, ": {}.tsv")
        page.locator("#execute").first.click()
        browser.view(page, "biosift Panel for class on dataMatrix.tsv (data 1): boxplots")
        assert_shown(page.locator('#center img[src*="/display"]'))

    (job,) = galaxy.api.jobs.get_jobs(history_id=history, tool_id="biosift_panel")
    assert "selected 3 features" in galaxy.finished(job["id"])["tool_stdout"]


def test_the_history_shows_the_verdict_and_the_gravest_caution_without_scrolling(galaxy):
    history = galaxy.new_history("Older cases")
    older = galaxy.example(history, {"design|confounder": "age", "design|no_signal": True})
    job = galaxy.run(history, "biosift_panel", older | by_name("class"))
    first_line = job["tool_stdout"].splitlines()[0]
    assert re.fullmatch(r".+ Caution: .*\bage\b.*", first_line)
    with browser.galaxy_page(galaxy, history) as page:
        page.goto("/")
        assert first_line in browser.info_in_sight(page, ": report")


def import_workflow(galaxy, name):
    workflow = yaml.safe_load((ROOT / "workflows" / name / f"{name}.gxwf.yml").read_bytes())
    return galaxy.api.workflows.import_workflow_dict(workflow)["id"]


def run_with_defaults(galaxy, history, name, tables):
    """Gives the names of the results that the run leaves in sight."""
    workflow, before = import_workflow(galaxy, name), galaxy.in_sight(history)
    defaults = {f.label: f for f in forms.fields(forms.load("biosift_panel").find("inputs"))}
    with browser.galaxy_page(galaxy, history) as page:
        page.goto(f"/workflows/edit?id={workflow}")
        assert_no_step_covers_another(page, galaxy.api.workflows.show_workflow(workflow))

        page.goto(f"/workflows/run?id={workflow}")
        for label in ("Logarithm", "Missing values"):
            shown = defaults[label].choices[defaults[label].default]
            expect(browser.asked(page, label).locator(".multiselect__single")).to_have_text(shown)
        browser.asked(page, "Class column").locator("input").fill("class")
        browser.run_workflow(page, tables)
    assert {job["state"] for job in galaxy.invoked(history, workflow)} == {"ok"}
    return galaxy.in_sight(history)[len(before) :]


def assert_no_step_covers_another(page, workflow):
    nodes = page.locator(".workflow-node")
    expect(nodes).to_have_count(len(workflow["steps"]))
    expect(page.get_by_text("Issues loading this workflow")).to_be_hidden()
    for one, other in combinations([node.bounding_box() for node in nodes.all()], 2):
        assert any(
            one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at]
            for at, size in (("x", "width"), ("y", "height"))
        )


def test_discovery_runs_from_its_page(galaxy, new_study):
    history, _ = new_study
    tables = {table: f": {table}.tsv" for table in TABLES}
    results = run_with_defaults(galaxy, history, "discovery", tables)
    assert sorted(results) == sorted(
        f"biosift {tool} for class on dataMatrix.tsv (data 1): {output}"
        for tool, outputs in {
            "ANOVA": ["report"],
            "Biosigner": ["report", "tiers"],
            "Panel": ["report", "signature", "boxplots", "model", "sampleMetadata"],
            "Compare": ["report", "performance", "variableMetadata"],
        }.items()
        for output in outputs
    )
    (annotated,) = (name for name in results if name.endswith("variableMetadata"))
    (dataset,) = galaxy.api.histories.show_matching_datasets(history, re.escape(annotated))
    columns = galaxy.text(dataset).splitlines()[0].split("\t")
    assert {"class_anova_sig", "class_biosigner_sig", "class_panel_sig"} <= set(columns)
    assert [name for name in columns if "_old" in name] == []


def test_train_and_validate_runs_from_its_page(galaxy, new_study):
    history, _ = new_study
    for name in NEW_COHORT:
        galaxy.upload(history, DATA / name)
    tables = {f"Training {table}": f": {table}.tsv" for table in TABLES}
    tables |= dict(
        zip(["Validation dataMatrix", "Validation sampleMetadata"], NEW_COHORT, strict=True)
    )
    results = run_with_defaults(galaxy, history, "train-and-validate", tables)
    assert len(set(results)) == len(results) == 6
    assert (
        "biosift Predict on cohort2_dataMatrix.tsv (data 4) "
        "with Panel for class on dataMatrix.tsv (data 1): report"
    ) in results


def test_many_studies_runs_from_its_page_and_pairs_the_lists_by_name(galaxy, new_study):
    history, tables = new_study
    matrix, samples, features = tables.values()
    shuffled = galaxy.upload(history, DATA / "shuffled_sampleMetadata.tsv")
    galaxy.new_list(history, "matrices", {"real": matrix, "shuffled": matrix})
    galaxy.new_list(history, "samples", {"shuffled": shuffled, "real": samples})
    galaxy.new_list(history, "features", {"real": features, "shuffled": features})
    lists = {
        f"{table} list": name
        for table, name in zip(TABLES, ("matrices", "samples", "features"), strict=True)
    }
    results = run_with_defaults(galaxy, history, "many-studies", lists)
    assert len(set(results)) == len(results) == 6
    items = galaxy.api.histories.show_history(history, contents=True, visible=True)
    (signatures,) = (item["id"] for item in items if item["name"].endswith(": signature"))
    elements = galaxy.api.dataset_collections.show_dataset_collection(signatures)["elements"]
    rows = {e["element_identifier"]: galaxy.text(e["object"]).splitlines()[1:] for e in elements}
    assert {study: len(found) for study, found in rows.items()} == {"real": 3, "shuffled": 0}


def test_many_studies_refuses_lists_that_hold_different_studies(galaxy, new_study):
    history, tables = new_study
    inputs = {
        f"{table} list": galaxy.new_list(history, table, {study: tables[f"{table}_in"]})
        for table, study in zip(TABLES, ("liver", "urine", "liver"), strict=True)
    }
    workflow = import_workflow(galaxy, "many-studies")
    galaxy.api.workflows.invoke_workflow(
        workflow, inputs | {"Class column": "class"}, history_id=history, inputs_by="name"
    )
    (job,) = (job for job in galaxy.invoked(history, workflow) if job["tool_id"] == "biosift_panel")
    assert job["state"] == "error"
    assert galaxy.info(job).startswith("The lists pair 'liver' with 'urine'.")


def test_an_extracted_workflow_never_takes_another_column(galaxy, new_study, tmp_path):
    history, tables = new_study
    del tables["variableMetadata_in"]
    for columns in ({"columns|response_position": 3}, by_name("class")):
        assert galaxy.run(history, "biosift_panel", tables | columns)["state"] == "ok"

    rows = [line.split("\t") for line in (DATA / NEW_COHORT[1]).read_text().splitlines()]
    sex = rows[0].index("sex")
    for row in rows:
        row[2], row[sex] = row[sex], row[2]
    (moved := tmp_path / "moved.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    other = galaxy.new_history("Columns in another order")
    for path in (DATA / NEW_COHORT[0], moved):
        galaxy.upload(other, path)

    with browser.galaxy_page(galaxy, history) as page:
        browser.extract_workflow(page, history, name := f"From {history}")
        (workflow,) = galaxy.api.workflows.get_workflows(name=name)
        page.goto(f"/history/set_as_current?id={other}")
        page.goto(f"/workflows/run?id={workflow['id']}")
        browser.run_workflow(
            page, {"dataMatrix.tsv": NEW_COHORT[0], "sampleMetadata.tsv": moved.name}
        )
    refused, by_its_name = sorted(galaxy.invoked(other, workflow["id"]), key=lambda j: j["state"])
    assert (refused["state"], by_its_name["state"]) == ("error", "ok")
    assert galaxy.info(refused).startswith(
        "A workflow needs columns by name. Set 'Choose the columns' to 'By name'"
    )
    assert "to tell case from control" in by_its_name["tool_stdout"]


def test_a_semicolon_csv_reaches_the_signature_of_the_clean_tables(galaxy, new_study):
    history, tables = new_study
    clean = galaxy.run(history, "biosift_panel", tables | by_name("class"))
    export = galaxy.api.datasets.show_dataset(galaxy.upload(history, DATA / EXPORT, "auto")["id"])
    imported = f"Imported {EXPORT} (data {export['hid']})"
    with browser.galaxy_page(galaxy, history) as page:
        browser.open_form(page, "biosift_panel")
        expect(browser.field(page, "dataMatrix_in")).to_contain_text("run biosift Import first")
        browser.open_form(page, "biosift_import")
        browser.choose(browser.field(page, "dataMatrix_in"), EXPORT)
        page.locator("#execute").first.click()
        page.locator(
            '.content-item[data-state="ok"]', has_text=f"{imported}: dataMatrix"
        ).wait_for()
        assert "44 samples, 60 features" in browser.info_in_sight(page, f"{imported}: dataMatrix")
        browser.open_form(page, "biosift_panel")
        browser.fill_study(page, imported + ": {}")
        page.locator("#execute").first.click()
        browser.view(page, f"on {imported}: dataMatrix")
    jobs = galaxy.api.jobs.get_jobs(history_id=history, tool_id="biosift_panel")
    (job,) = (galaxy.finished(own["id"]) for own in jobs if own["id"] != clean["id"])
    ours, theirs = (galaxy.text(own["outputs"]["signature"]) for own in (job, clean))
    assert ours == theirs
    assert len(ours.splitlines()) == 4


def test_from_export_runs_from_its_page(galaxy):
    history = galaxy.new_history("One export")
    galaxy.upload(history, DATA / EXPORT, "auto")
    results = run_with_defaults(galaxy, history, "from-export", {"Export": EXPORT})
    assert sorted(name.rpartition(": ")[2] for name in results) == [
        *("dataMatrix", "information", "model", "report"),
        *("sampleMetadata", "signature", "variableMetadata"),
    ]
