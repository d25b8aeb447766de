"""The pictures of `select` that are no charts of their own: features, tiers and the flow."""

import re
from dataclasses import replace

import numpy as np

from biosift.core.charts import Box, Chart, Stage
from biosift.core.errors import counted, joined
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.flow import feature_flow, sample_flow
from biosift.evaluation.signature import heat_map, selected_by
from biosift.render.canvas import message
from biosift.render.chart_drawing import draw_chart
from biosift.render.flow import draw_flow
from biosift.render.heat_map import draw_heat_map
from biosift.render.pdf import Figure
from biosift.render.picture import Picture, stacked
from biosift.render.tiers import draw_tiers
from biosift.results import wording
from biosift.results.pages import Gallery
from biosift.selectors.base import CLASSIFIERS, model_title

MOST_TOGETHER, MOST_HEAT_ROWS = 12, 50
_MOST_TIER_ROWS = 40
_HEAT_CAPTION = (
    "Each column is a sample; grey values were imputed. These samples chose the features, so the "
    "contrast is apparent."
)


def unit_of(analysis: Analysis) -> str:
    log = analysis.fitted.prepared.preparation.log
    return "Intensity, as given" if log == "none" else f"{log}(intensity)"


def feature_figures(
    gallery: Gallery, analysis: Analysis, boxes: list[Box], singles: int
) -> list[Figure]:
    """Adds boxplots.png, which is a heat map of many features, and the single boxplots."""
    if not boxes:
        gallery.add("boxplots", message(wording.finding(analysis)))
        return []
    charts = _feature_charts(analysis, boxes[: max(singles, MOST_TOGETHER)])
    pictures, ids = list(map(draw_chart, charts)), analysis.feature_ids(analysis.selected[:singles])
    for place, (feature, picture) in enumerate(zip(ids, pictures, strict=False), start=1):
        gallery.add(f"boxplots/{_file_name(place, len(ids), feature)}", picture)
    lines = [
        replace(
            series, name=f"{chart.name}: {series.name}" if series.style != "boxes" else chart.name
        )
        for chart in charts
        for series in chart.series
        if series.name and series.style != "points"
    ]
    gallery.charts.append(Chart("boxplots", "", "", "", lines))
    caption = max((chart.caption for chart in charts[:MOST_TOGETHER]), key=len)
    columns = 3 if pictures[0].width < 180 else 2
    rows = [
        stacked([pictures[at : min(at + columns, MOST_TOGETHER)]])
        for at in range(0, min(len(pictures), MOST_TOGETHER), columns)
    ]
    figures = [Figure(rows, caption)]
    if len(analysis.selected) > MOST_TOGETHER:
        heat = Figure([draw_heat_map(heat_map(analysis, MOST_HEAT_ROWS))], _HEAT_CAPTION)
        figures = [Figure(rows[:2], f"The best-ranked features. {caption}"), heat]
    whole = [[picture] for picture in figures[-1].pictures]
    small_print = message(f"{figures[-1].caption} {_warning(analysis)}", whole[0][0].width, 7)
    gallery.add("boxplots", stacked([*whole, [small_print]]))
    return figures


def _feature_charts(analysis: Analysis, boxes: list[Box]) -> list[Chart]:
    """Each has its feature's id for a name."""
    charts, ids = [], analysis.feature_ids(analysis.selected[: len(boxes)])
    for box, feature, choosers in zip(boxes, ids, selected_by(analysis), strict=False):
        titles = [CLASSIFIERS[name] for name in choosers if name in CLASSIFIERS]
        chart = analysis.design.outcome.feature_chart(box, unit_of(analysis))
        charts.append(
            replace(chart, name=feature, subtitle=f"Selected by {joined(titles)}" if titles else "")
        )
    return charts


def _warning(analysis: Analysis) -> str:
    verdicts = {own.verdict for own in analysis.own_performances.values()}
    if not analysis.validation or "validated" in verdicts:
        return ""
    if "confounded" in verdicts:
        return "Confounded: something else explains it."
    return "Not validated: this separation did not hold on held-out samples."


def _file_name(place: int, count: int, feature: str) -> str:
    """The place keeps names distinct and in order; the id is reduced to harmless characters."""
    harmless = re.sub(r"[^A-Za-z0-9-]+", "_", feature).strip("_")[:60] or "feature"
    return f"{place:0{max(2, len(str(count)))}}_{harmless}"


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
    return draw_tiers(analysis.feature_labels(shown), letters, note)


def flow_picture(analysis: Analysis) -> Picture:
    def listed(counts: dict[str, int]) -> list[str]:
        return [f"{name}: {count:,}" for name, count in counts.items()]

    def losses(verb: str, counts: dict[str, int]) -> list[str]:
        return [f"{count:,} {verb} ({why})" for why, count in counts.items()]

    samples, features, subjects = (
        sample_flow(analysis),
        feature_flow(analysis),
        analysis.design.subjects,
    )
    of = f", of {counted(subjects.count, 'subject')}" * subjects.repeat
    by_sample = [
        Stage(f"{counted(samples.read, 'sample')} read"),
        Stage(
            f"{samples.kept:,} analysed{of}",
            listed(samples.parts),
            losses("left out", samples.lost),
        ),
    ]
    if analysis.validation:
        by_sample.append(Stage(f"Each held out once, in {analysis.validation.fold_count} folds"))
    models = {model_title(name): size for name, size in features.parts.items()}
    by_feature = [
        Stage(f"{counted(features.read, 'feature')} read"),
        Stage(f"{features.kept:,} analysed", losses=losses("excluded", features.lost)),
        Stage(f"{len(analysis.selected):,} selected", listed(models) * (len(models) > 1)),
    ]
    return draw_flow({"Samples": by_sample, "Features": by_feature})
