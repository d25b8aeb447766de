"""Parts that several reports share."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
from PIL.Image import Image

from biosift.core.charts import Chart
from biosift.core.parallel import in_threads
from biosift.render.canvas import png
from biosift.render.chart_drawing import draw_chart, plotted_numbers
from biosift.render.pdf import Block, Pictures, Table, Text, heading
from biosift.results.references import entry
from biosift.results.tsv import tsv
from biosift.results.wording import interval_of, number


def chart_outputs(
    charts: Sequence[Chart], unpictured: Sequence[Chart] = ()
) -> tuple[dict[str, bytes], dict[str, Pictures]]:
    """The charts as files with plotted.tsv, and as blocks of the report by name."""

    def render(chart: Chart) -> tuple[Image, bytes]:
        image = draw_chart(chart)
        return image, png(image)

    files, blocks = {"plotted.tsv": tsv(plotted_numbers([*charts, *unpictured]))}, {}
    for chart, (image, encoded) in zip(charts, in_threads(render, charts), strict=True):
        files[f"figures/{chart.name}.png"] = encoded
        blocks[chart.name] = Pictures([image], chart.caption)
    return files, blocks


def numbers_table(frame: pd.DataFrame, columns: Mapping[str, str]) -> Table:
    """`columns` maps a header to a column. One with _low and _high beside it shows its interval."""

    def cell(row: "pd.Series[float]", column: str) -> str:
        value = row[column]
        if isinstance(value, str):
            return value.replace("_", " ") if column == "verdict" else value
        if f"{column}_low" in row:
            return interval_of(row, column)
        is_count = frame[column].dtype.kind in "iu" or column.endswith(("_folds", "_needed"))
        return number(
            value, ",.0f" if is_count else ".3g" if column.endswith(("_p", "seconds")) else ".2f"
        )

    rows = [
        [str(name), *(cell(row, c) for c in columns.values())]
        for name, row in frame.astype(object).iterrows()
    ]
    return Table([str(frame.index.name).capitalize(), *columns], rows)


HELD_OUT_SUMMARY = {
    "Features": "size",
    "Verdict": "verdict",
    "Balanced accuracy": "heldout_balanced_accuracy",
    "AUC (95% interval)": "heldout_auc",
}
HELD_OUT_RATES = {
    "Sensitivity": "heldout_sensitivity",
    "Specificity": "heldout_specificity",
    "PPV": "heldout_ppv",
    "NPV": "heldout_npv",
}


def closing(notes: Iterable[str], methods: str, references: Iterable[str]) -> list[Block]:
    blocks: list[Block] = [*map(Text, notes)]
    blocks = [heading("Notes on the data"), *blocks] if blocks else []
    blocks += [heading("Methods, for a manuscript"), Text(methods)]
    if entries := sorted(map(entry, set(references))):
        blocks += [heading("References"), *(Text(text, "caption") for text in entries)]
    return blocks
