"""Measured tables go between markers in the docs, so that each figure stands in one place."""

import io
import re
from collections.abc import Iterable, Sequence

from PIL import Image

from benchmarks.studies import ROOT
from biosift.core.charts import Chart
from biosift.render.chart_drawing import draw_chart
from biosift.render.picture import picture_files


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def claims(rows: Iterable[tuple[str, str, bool]]) -> str:
    marked = ([claim, found, "yes" if holds else "**no**"] for claim, found, holds in rows)
    return table(["Claim", "Our figure", "Reproduced"], marked)


def publish_figure(chart: Chart) -> None:
    folder = ROOT / "docs" / "figures"
    folder.mkdir(exist_ok=True)
    png = picture_files({"": draw_chart(chart)})[".png"]
    Image.open(io.BytesIO(png)).quantize(64).save(folder / f"{chart.name}.png", optimize=True)


def cell(value: object) -> str:
    if isinstance(value, float):
        return "NA" if value != value else f"{value:.2f}"
    return str(value)


def publish(page: str, name: str, text: str) -> None:
    """Print the text, and put it between `<!-- name -->` and `<!-- end -->` in the page."""
    print(f"\n{page}: {name}\n\n{text}", flush=True)
    path = ROOT / "docs" / page
    block = re.compile(rf"<!-- {name} -->\n.*?<!-- end -->", re.DOTALL)
    updated, found = block.subn(
        lambda _: f"<!-- {name} -->\n\n{text}\n\n<!-- end -->", path.read_text()
    )
    if found != 1:
        raise SystemExit(f"{path} needs one block named {name}.")
    path.write_text(updated)
