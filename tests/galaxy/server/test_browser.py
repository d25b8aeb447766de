"""A biologist's first run, in Chromium."""

import pytest
from playwright.sync_api import expect

from scripts import browser

pytestmark = pytest.mark.skipif(not browser.CHROMIUM, reason="Chromium is not on the PATH.")


def assert_shown(picture):
    expect(picture).to_have_js_property("complete", True, timeout=60_000)
    assert picture.evaluate("image => image.naturalWidth") > 300


def test_fill_in_a_form_run_it_and_open_the_boxplots(galaxy, study):
    history, _ = study
    with browser.galaxy_page(galaxy, history) as page:
        browser.open_form(page, "biosift_panel")
        assert_shown(page.get_by_alt_text("Boxplots of a panel"))
        browser.fill_study(page, ": {}.tsv")
        page.locator("#execute").first.click()
        browser.view(page, "biosift Panel on dataMatrix.tsv: boxplots")
        assert_shown(page.locator('#center img[src*="/display"]'))

    (job,) = galaxy.api.jobs.get_jobs(history_id=history, tool_id="biosift_panel")
    assert galaxy.finished(job["id"])["tool_stdout"].startswith("panel selected 3 features")
