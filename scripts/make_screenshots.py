"""Take the tutorial's screenshots in a real Galaxy."""

import io
from typing import Any

from PIL import Image
from playwright.sync_api import Page

from scripts import ROOT, browser
from scripts.client import Galaxy, by_name
from scripts.pictures import save_small
from scripts.server import temporary_galaxy


def main() -> None:
    with temporary_galaxy() as galaxy:
        history = galaxy.new_history("Biomarker signatures")
        first = galaxy.example(history, {"study_name": "first"})
        with browser.galaxy_page(galaxy, history, height=1240) as page:
            browser.open_form(page, "biosift_biosigner")
            browser.fill_study(page, "first {}")
            _save(page, "biosigner-form")

            page.set_viewport_size({"width": 1280, "height": 600})
            _open_panel_output(galaxy, history, page, first, "boxplots")
            _save(page, "panel-boxplots")

            pitfall = {"study_name": "older", "design|confounder": "age", "design|no_signal": True}
            older = galaxy.example(history, pitfall)
            _open_panel_output(galaxy, history, page, older, "information")
            browser.info_in_sight(page, ": report")
            _save(page, "confounder")


def _open_panel_output(
    galaxy: Galaxy, history: str, page: Page, study: dict[str, Any], output: str
) -> None:
    job = galaxy.run(history, "biosift_panel", study | by_name("class"))
    page.goto(f"/datasets/{job['outputs'][output]['id']}/preview")


def _save(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    page.wait_for_timeout(2000)  # Panels fade in.
    image = Image.open(io.BytesIO(page.screenshot()))
    save_small(image, ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
