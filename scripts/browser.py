"""Galaxy's web page in Chromium, for the browser test and the screenshots."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from playwright.sync_api import Locator, Page, sync_playwright

from scripts.client import TABLES, Galaxy

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_UNSCROLLED_TEXT = """value => {
    const bottom = value.closest(".info").getBoundingClientRect().bottom;
    const text = value.firstChild, range = new Range();
    range.selectNodeContents(text);
    while (range.getBoundingClientRect().bottom > bottom) range.setEnd(text, range.endOffset - 1);
    return range.toString();
}"""


@contextmanager
def galaxy_page(galaxy: Galaxy, history: str, height: int = 900) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[_LOOPBACK_ONLY])
        page = browser.new_page(
            base_url=galaxy.api.base_url, viewport={"width": 1280, "height": height}
        )
        page.set_default_timeout(120_000)
        page.goto(f"/history/set_as_current?id={history}")
        yield page


def open_form(page: Page, tool: str) -> None:
    page.goto(f"/?tool_id={tool}")
    page.locator("#execute").first.wait_for()


def field(page: Page, name: str) -> Locator:
    return page.locator(f'[id="form-element-{name}"]')


def asked(page: Page, label: str) -> Locator:
    """An input on a workflow's run form."""
    return page.locator(f'.ui-form-field[data-label="{label}"]')


def choose(within: Locator, entry: str) -> None:
    """Pick from a dropdown, and wait until the server has rebuilt the form."""
    dropdown = within.locator(".multiselect").first
    dropdown.wait_for()
    if any(entry in shown for shown in dropdown.locator(".multiselect__single").all_inner_texts()):
        return
    dropdown.click()
    dropdown.locator(".multiselect__option", has_text=entry).first.click()
    within.page.wait_for_load_state("networkidle")


def fill_study(page: Page, dataset_name: str) -> None:
    """Choose an example study and its class column. `{}` is a table's name."""
    for table in TABLES:
        choose(field(page, f"{table}_in"), dataset_name.format(table))
    choose(field(page, "columns|response_position"), "c3: class")


def run_workflow(page: Page, tables: Mapping[str, str]) -> None:
    """On a workflow's run form, choose a dataset for each label and start the run."""
    for label, dataset_name in tables.items():
        choose(asked(page, label), dataset_name)
    page.locator("#run-workflow").click()
    page.wait_for_url("**/workflows/invocations/**")


def extract_workflow(page: Page, history: str, name: str) -> None:
    page.goto(f"/histories/{history}/extract_workflow")
    page.locator('[data-description="workflow-name-input"]').fill(name)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator('[data-description="create-workflow-button"]').click()


def info_in_sight(page: Page, name: str) -> str:
    """Open a dataset in the history, and read as much of its info as shows without scrolling."""
    item = page.locator(".content-item", has_text=name).first
    item.locator(".content-title").click()
    info = item.locator(".info .value").filter(has_not_text="Loading")
    return str(info.evaluate(_UNSCROLLED_TEXT))


def view(page: Page, name: str) -> None:
    """Click the eye of the history's newest dataset with this name, once it is green."""
    item = page.locator('.content-item[data-state="ok"]', has_text=name).first
    item.locator(".display-btn").click()
