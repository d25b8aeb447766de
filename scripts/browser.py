"""Galaxy's web page in Chromium, for the browser test and the screenshots."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Locator, Page, sync_playwright

from scripts.client import TABLES, Galaxy

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def galaxy_page(galaxy: Galaxy, history: str, height: int = 900) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[_LOOPBACK_ONLY])
        page = browser.new_page(
            base_url=galaxy.api.base_url, viewport={"width": 1280, "height": height}
        )
        page.set_default_timeout(120_000)
        # Or opening a form would make the server look up each DOI.
        page.route("**/api/tools/*/citations", lambda route: route.fulfill(json=[]))
        page.goto(f"/history/set_as_current?id={history}")
        yield page


def open_form(page: Page, tool: str) -> None:
    page.goto(f"/?tool_id={tool}")
    page.locator("#execute").first.wait_for()


def field(page: Page, name: str) -> Locator:
    return page.locator(f'[id="form-element-{name}"]')


def choose(page: Page, name: str, entry: str) -> None:
    """Pick from a dropdown, and wait until the server has rebuilt the form."""
    dropdown = field(page, name).locator(".multiselect")
    if entry in dropdown.locator(".multiselect__single").all_inner_texts():
        return
    dropdown.click()
    dropdown.locator(".multiselect__option", has_text=entry).first.click()
    page.wait_for_load_state("networkidle")


def fill_study(page: Page, dataset_name: str) -> None:
    """Choose an example study, its class column and a logarithm. `{}` is a table's name."""
    for table in TABLES:
        choose(page, f"{table}_in", dataset_name.format(table))
    choose(page, "columns|response_position", "c3: class")
    choose(page, "log", "log10")


def view(page: Page, name: str) -> None:
    """Click the eye of the history's newest dataset with this name, once it is green."""
    item = page.locator('.content-item[data-state="ok"]', has_text=name).first
    item.locator(".display-btn").click()
