"""The boxplots and the tier picture of `select`."""

from dataclasses import replace

import numpy as np

from biosift.core.charts import Box, Chart, Series
from biosift.core.errors import joined
from biosift.core.parallel import in_threads
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.signature import selected_by
from biosift.render import boxplots
from biosift.render.boxplots import MOST_TOGETHER, BoxplotPainter
from biosift.render.canvas import Picture, png
from biosift.render.chart_drawing import draw_chart
from biosift.render.tiers import draw_tiers
from biosift.results import wording
from biosift.selectors.base import CLASSIFIERS

_MOST_TIER_ROWS = 60


def box_numbers(analysis: Analysis, boxes: list[Box]) -> Chart:
    classes, series = analysis.design.outcome.names, []
    for box in boxes:
        if chart := analysis.design.outcome.feature_chart(box, ""):
            lines = (own for own in chart.series if own.style != "points")
            series += [replace(own, name=f"{box.feature}: {own.name}") for own in lines]
            continue
        low, median, high = box.five.T[1:4]
        series.append(
            Series(box.feature, range(len(classes)), median, labels=classes, low=low, high=high)
        )
    return Chart("boxplots", "", "", "", series)


def boxplot_files(
    analysis: Analysis, boxes: list[Box], singles: int
) -> tuple[dict[str, bytes], list[Picture]]:
    if not boxes:
        return {"boxplots.png": png(boxplots.message(wording.finding(analysis)))}, []
    log = analysis.fitted.prepared.preparation.log
    unit = "Intensity" if log == "none" else f"{log}(intensity)"
    painter = BoxplotPainter(analysis.design.outcome.strata, analysis.design.outcome.names, unit)

    choosers = selected_by(analysis)

    def render(place: int) -> tuple[Picture | None, bytes]:
        titles = (CLASSIFIERS.get(name, analysis.selector.name) for name in choosers[place])
        chart = analysis.design.outcome.feature_chart(boxes[place], unit)
        image = (
            draw_chart(chart)
            if chart
            else painter.draw(boxes[place], f"Selected by {joined(titles)}")
        )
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
    if example := analysis.design.outcome.feature_chart(boxes[0], unit):
        footnotes.append(example.caption)
    elif not all(box.measured.all() for box in boxes[:MOST_TOGETHER]):
        footnotes.append("Hollow points were imputed.")
    verdicts = {own.verdict for own in analysis.own_performances.values()}
    if analysis.validation and "validated" not in verdicts:
        why = "Confounded: something else explains it." if "confounded" in verdicts else ""
        footnotes.append(why or "Not validated: this separation did not hold on held-out samples.")
    return files | {"boxplots.png": png(boxplots.together(images, " ".join(footnotes)))}, images


def tiers_picture(analysis: Analysis) -> Picture | None:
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
