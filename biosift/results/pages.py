"""Parts that several reports share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.charts import Chart
from biosift.core.estimates import Estimate
from biosift.evaluation.scoring import Performance
from biosift.outcomes.base import TWO_CLASSES
from biosift.render.chart_drawing import draw_chart
from biosift.render.pdf import Block, Figure, Paragraph, Table, heading
from biosift.render.picture import Picture, picture_files
from biosift.results.base import Result
from biosift.results.references import entries_cited_in
from biosift.results.summaries import plotted_table
from biosift.results.tsv import numbered, tsv
from biosift.selectors.base import model_title

METHODS, RESULTS = "Methods, for a manuscript", "Results, for a manuscript"
_MOST_COLUMNS = 4


class Gallery:
    """Collects a report's pictures, for their files and plotted.tsv."""

    def __init__(self) -> None:
        self.pictures: dict[str, Picture] = {}
        self.charts: list[Chart] = []

    def add(self, path: str, picture: Picture, caption: str = "") -> Figure:
        self.pictures[path] = picture
        return Figure([picture], caption)

    def draw(self, charts: Iterable[Chart]) -> list[Figure]:
        self.charts += (charts := list(charts))
        return [self.add(f"figures/{own.name}", draw_chart(own), own.caption) for own in charts]

    def files(self) -> dict[str, bytes]:
        plotted = tsv(numbered(plotted_table(self.charts)))
        return picture_files(self.pictures) | {"plotted.tsv": plotted}


def numbers_table(frame: pd.DataFrame, columns: Mapping[str, str]) -> Table:
    """`columns` maps a header to a column."""
    return Table(
        [str(frame.index.name).capitalize(), *columns],
        [[str(name), *map(cell, row)] for name, *row in frame[[*columns.values()]].itertuples()],
    )


def verdict_table(models: Mapping[str, Performance]) -> Table:
    metric = next(iter(models.values())).outcome.primary
    rows = [
        [model_title(name), cell(own.size or 0), own.verdict.replace("_", " "), cell(own.primary)]
        for name, own in models.items()
    ]
    return Table(["Model", "Features", "Verdict", metric.label], rows)


def figures_tables(models: Mapping[str, Performance]) -> list[Block]:
    """A row for each figure, and a column for each of a few models."""
    columns: dict[str, dict[str, str]] = {}
    for name, own in models.items():
        figures = own.all_figures.items()
        columns[model_title(name)] = {
            "Features": cell(own.size or 0),
            **{m.label: f"{e:{m.decimals}}" for m, e in figures if not np.isnan(e.value)},
            **({"Stability": cell(own.stability.nogueira)} if own.selections and own.size else {}),
            **(
                {"Folds that selected nothing": cell(own.empty_folds)}
                if own.empty_folds > 0
                else {}
            ),
            **({"Permutation p": cell(own.permutation_p)} if own.permuted else {}),
        }
    frame = pd.DataFrame(columns).rename_axis("")
    parts = np.array_split(frame.columns.to_numpy(), -(-len(columns) // _MOST_COLUMNS))
    shown = (frame[part].dropna(how="all").fillna("") for part in parts)
    return [numbers_table(own, {title: title for title in own.columns}) for own in shown]


def confusion_tables(models: Mapping[str, Performance]) -> list[Block]:
    """Of two classes. More have theirs as a figure."""
    rows, names = [], next(iter(models.values())).outcome.names
    for name, own in models.items():
        if own.size and not own.scores.is_withheld and own.outcome.kind == TWO_CLASSES:
            counts = own.outcome.confusion(own.scores).items()
            rows += [[model_title(name), truth, *map(cell, row.values())] for truth, row in counts]
    header = ["Confusion table", "True class", *(f"Predicted {name}" for name in names)]
    return [Table(header, rows)] if rows else []


def cell(value: Any) -> str:
    if isinstance(value, str | int):
        return value if isinstance(value, str) else f"{value:,}"
    estimate = value if isinstance(value, Estimate) else Estimate(value)
    return format(estimate, ".2g" if 0 < abs(estimate.value) < 0.01 else ".2f")


def opening(result: Result) -> list[Block]:
    sources = [Paragraph(" | ".join(result.call.sources), "caption")] if result.call.sources else []
    cautions = [Paragraph(str(own), "caution" if own.weight else "body") for own in result.checks]
    return [*sources, Paragraph(result.finding, "lead"), *cautions]


def section(title: str, blocks: Sequence[Block]) -> list[Block]:
    return [heading(title), *blocks] if blocks else []


def closing(notes: Iterable[str], methods: str, results: str = "") -> list[Block]:
    entries = entries_cited_in(methods)
    return [
        *section("Notes on the data", [*map(Paragraph, notes)]),
        *section(METHODS, [Paragraph(methods)]),
        *section(RESULTS, [Paragraph(results)] if results else []),
        *section("References", [Paragraph(text, "caption") for text in entries]),
    ]
