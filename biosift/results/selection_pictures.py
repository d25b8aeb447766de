"""The boxplots and the tier picture of `select`."""

from typing import TYPE_CHECKING

import numpy as np
from PIL.Image import Image

from biosift.core.charts import Chart, Series
from biosift.core.parallel import in_threads
from biosift.evaluation.analysis import Analysis
from biosift.render import boxplots
from biosift.render.boxplots import MOST_TOGETHER, Box, BoxplotPainter
from biosift.render.canvas import png
from biosift.render.tiers import draw_tiers
from biosift.results import wording
from biosift.results.summaries import selected_by
from biosift.selectors.base import CLASSIFIERS

if TYPE_CHECKING:
    from biosift.results.selection import SelectionResult

_MOST_TIER_ROWS = 60


def selected_boxes(analysis: Analysis, most: int) -> list[Box]:
    cohort, chosen = analysis.fitted.prepared.cohort, analysis.selected[:most]
    everywhere = np.ones(len(cohort.labels), dtype=bool)
    return [
        Box(
            feature,
            "Selected by "
            + wording.joined(CLASSIFIERS.get(name, analysis.selector.name) for name in choosers),
            cohort.values[at],
            everywhere if cohort.measured is None else cohort.measured[at],
        )
        for at, feature, choosers in zip(
            chosen, analysis.feature_ids(chosen), selected_by(analysis), strict=False
        )
    ]


def box_numbers(analysis: Analysis, boxes: list[Box]) -> Chart:
    classes, series = analysis.design.class_names, []
    for box in boxes:
        low, median, high = box.quartiles(analysis.design.cohort.labels).T
        series.append(
            Series(box.feature, range(len(classes)), median, labels=classes, low=low, high=high)
        )
    return Chart("boxplots", "", "", "", series)


def boxplot_files(
    result: "SelectionResult", boxes: list[Box], singles: int
) -> tuple[dict[str, bytes], list[Image]]:
    analysis = result.analysis
    if not boxes:
        return {"boxplots.png": png(boxplots.message(result.finding))}, []
    log = analysis.fitted.recipe.preprocessing.log
    unit = "Intensity" if log == "none" else f"{log}(1 + intensity)"
    painter = BoxplotPainter(analysis.design.cohort.labels, analysis.design.class_names, unit)

    def render(place: int) -> tuple[Image | None, bytes]:
        image = painter.draw(boxes[place])
        return image if place < MOST_TOGETHER else None, png(image) if place < singles else b""

    rendered = in_threads(render, range(len(boxes)))
    files = {
        f"boxplots/{boxplots.file_name(place + 1, len(boxes), box.feature)}": encoded
        for place, (box, (_, encoded)) in enumerate(zip(boxes, rendered, strict=True))
        if encoded
    }
    images = [image for image, _ in rendered if image is not None]
    footnotes = []
    if len(analysis.selected) > len(images):
        footnotes.append(f"The best {len(images)} of {len(analysis.selected):,} selected features.")
    if not all(box.measured.all() for box in boxes[:MOST_TOGETHER]):
        footnotes.append("Hollow points were imputed.")
    verdicts = set(result.performance.loc[list(analysis.selector.model_names), "verdict"])
    if analysis.validation and "validated" not in verdicts:
        footnotes.append("Not validated: this separation did not hold on held-out samples.")
    return files | {"boxplots.png": png(boxplots.together(images, " ".join(footnotes)))}, images


def tiers_picture(analysis: Analysis) -> Image | None:
    """Every feature in tier S or A, or the best five if there is none."""
    if not (tiers := analysis.details.tiers):
        return None
    order = np.argsort(analysis.fitted.selection.rank)
    leading = np.logical_or.reduce([np.isin(column, ["S", "A"]) for column in tiers.values()])
    shown = order[leading[order]][:_MOST_TIER_ROWS] if leading.any() else order[:5]
    note = "" if leading.any() else "No feature was ever significant."
    if leading.sum() > len(shown):
        note = f"The best {len(shown)} of {leading.sum():,} features in S or A."
    letters = {title: column[shown].tolist() for title, column in tiers.items()}
    return draw_tiers(analysis.feature_ids(shown), letters, note)
