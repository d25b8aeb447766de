"""Parts that several reports share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from biosift.core.charts import Chart
from biosift.core.estimates import Estimate, Metric
from biosift.core.parallel import in_threads
from biosift.evaluation.scoring import Performance
from biosift.render.canvas import Picture, png
from biosift.render.chart_drawing import draw_chart, plotted_numbers
from biosift.render.pdf import Block, Paragraph, Pictures, Table, heading
from biosift.results.base import Result
from biosift.results.references import entry
from biosift.results.tsv import tsv

_VERDICT: dict[str, Callable[[Performance], Any]] = {
    "Features": lambda own: own.size or 0,
    "Verdict": lambda own: own.verdict.replace("_", " "),
}
STABILITY: dict[str, Callable[[Performance], Any]] = {"Stability": lambda p: p.stability.nogueira}


def chart_outputs(
    charts: Sequence[Chart], unpictured: Sequence[Chart] = ()
) -> tuple[dict[str, bytes], dict[str, Pictures]]:
    """The charts as files with plotted.tsv, and as blocks of the report by name."""

    def render(chart: Chart) -> tuple[Picture, bytes]:
        image = draw_chart(chart)
        return image, png(image)

    files, blocks = {"plotted.tsv": tsv(plotted_numbers([*charts, *unpictured]))}, {}
    for chart, (image, encoded) in zip(charts, in_threads(render, charts), strict=True):
        files[f"figures/{chart.name}.png"] = encoded
        blocks[chart.name] = Pictures([image], chart.caption)
    return files, blocks


def numbers_table(frame: pd.DataFrame, columns: Mapping[str, str]) -> Table:
    """`columns` maps a header to a column."""
    return Table(
        [str(frame.index.name).capitalize(), *columns],
        [[str(name), *map(_cell, row)] for name, *row in frame[[*columns.values()]].itertuples()],
    )


def figures_table(
    models: Mapping[str, Performance],
    more: Mapping[str, Callable[[Performance], Any]],
    *,
    lead: bool,
) -> Table:
    """The `lead` table has the verdict and the metrics that bear on it; the other has the rest."""
    metrics = [m for m in next(iter(models.values())).figures if (m.chance is not None) == lead]
    columns = (
        (_VERDICT if lead else {}) | {m.label: partial(_figure, m) for m in metrics} | {**more}
    )
    rows = [[name, *(_cell(of(own)) for of in columns.values())] for name, own in models.items()]
    return Table(["Model", *columns], rows)


def _figure(metric: Metric, performance: Performance) -> Estimate:
    return performance.figures[metric]


def _cell(value: Any) -> str:
    if isinstance(value, str | int):
        return value if isinstance(value, str) else f"{value:,}"
    estimate = value if isinstance(value, Estimate) else Estimate(value)
    return format(estimate, ".2g" if 0 < abs(estimate.value) < 0.01 else ".2f")


def opening(result: Result) -> list[Block]:
    sources = [Paragraph(" | ".join(result.call.sources), "caption")] if result.call.sources else []
    return [*sources, Paragraph(result.finding, "lead")]


def caution_blocks(result: Result) -> list[Block]:
    return [Paragraph(str(check), "caution" if check.weight else "body") for check in result.checks]


def closing(notes: Iterable[str], methods: str, references: Iterable[str]) -> list[Block]:
    blocks: list[Block] = [*map(Paragraph, notes)]
    blocks = [heading("Notes on the data"), *blocks] if blocks else []
    blocks += [heading("Methods, for a manuscript"), Paragraph(methods)]
    if entries := sorted(map(entry, set(references))):
        blocks += [heading("References"), *(Paragraph(text, "caption") for text in entries)]
    return blocks
