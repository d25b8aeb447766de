"""The charts that every selection and prediction gets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from biosift.core.arrays import ratio
from biosift.core.charts import Chart, Series
from biosift.core.errors import counted
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.prediction import Prediction
from biosift.evaluation.replication import replication_charts
from biosift.outcomes.base import TWO_CLASSES
from biosift.selectors.base import model_title
from biosift.stats.components import principal_axes
from biosift.study.design import FAILED, Design
from biosift.study.quality import injection_order
from biosift.study.samples import BLANK, POOL

_MOST_FREQUENCIES = 20


def selection_charts(analysis: Analysis) -> list[Chart]:
    """Those that say something on the selection. `held_out_charts` has those of the scores."""
    return [*_pca(analysis), _quality(analysis.design), *_frequencies(analysis)]


def held_out_charts(analysis: Analysis) -> list[Chart]:
    return [*_held_out(analysis), *_sizes(analysis)]


def prediction_charts(prediction: Prediction) -> Iterator[Chart]:
    outcome, judged, each = prediction.samples.outcome, {}, []
    for index, scored in enumerate(prediction.scored, start=1):
        if scored.held_out.verdict != "unchecked":
            judged[title := model_title(scored.name)] = scores = scored.held_out.scores
            chart = outcome.score_chart(scores, prediction.study.samples_where(scored.judged))
            # The model's name comes from a file, so it must not become a path.
            if not scores.is_withheld or outcome.kind == TWO_CLASSES:
                each.append(replace(chart, name=f"scores_{index}", title=f"{chart.title}: {title}"))
    yield from outcome.overview_charts(judged, refitted=False)
    yield from each
    yield from replication_charts(prediction)


def _held_out(analysis: Analysis) -> Iterator[Chart]:
    outcome = analysis.design.outcome
    models = analysis.performances.items()
    scored = {name: own for name, own in models if own.size != 0 and not own.scores.unscored.all()}
    yield from outcome.overview_charts(
        {model_title(name): own.scores for name, own in scored.items()}, refitted=True
    )
    for model in filter(scored.__contains__, analysis.selector.model_names):
        chart = outcome.score_chart(scored[model].scores, analysis.design.sample_ids)
        caption = f"{chart.caption} Each sample was scored by a model that had not seen it."
        if scored[model].empty_folds:
            caption += " A fold that selected nothing gives all its samples one score."
        title = f"{chart.title}: {model_title(model)}"
        yield replace(chart, name=f"scores_{model}", title=title, caption=caption.strip())


def _sizes(analysis: Analysis) -> Iterator[Chart]:
    if not (curve := analysis.sizes):
        return
    metric, own = analysis.design.outcome.primary, analysis.performances[analysis.selector.key]
    values, low, high = np.transpose([each.primary.numbers for each in curve.lists])
    sizes, dense = np.arange(1, len(values) + 1), curve.dense
    name = f"Elastic net, {counted(dense.size or 0, 'feature')}"
    series = [
        Series("The best-ranked features", sizes, values, low=low, high=high),
        Series(name, sizes[[0, -1]], [dense.primary.value] * 2, "dashed"),
    ]
    if own.size:
        series.append(Series("This panel", [own.size], [own.primary.value], "points", area=70))
    yield Chart(
        "sizes",
        "What each further feature buys",
        "Features",
        f"Held-out {metric.label}",
        series,
        "Each fold ranked the features anew, and the lists were cut at each length, whatever the "
        "evidence. Bars are 95% intervals. The best point of this curve is optimistic: some length "
        "always comes out best.",
    )


def _frequencies(analysis: Analysis) -> Iterator[Chart]:
    if not (analysis.validation and analysis.validation.frequency.any()):
        return
    frequency, fitted = analysis.validation.frequency, analysis.fitted
    selected = fitted.mask
    order = np.lexsort((fitted.rank, -frequency, ~selected))
    shown = order[(selected | (frequency > 0))[order]][:_MOST_FREQUENCIES]
    series = [
        Series(name, places, frequency[shown[places]], "bars", colour=colour)
        for name, members, colour in (("Selected", selected, 0), ("Not selected", ~selected, -1))
        if len(places := np.flatnonzero(members[shown]))
    ]
    yield Chart(
        "frequencies",
        "Selection frequency",
        "Feature",
        "Share of the folds that selected it",
        series,
        f"A feature that few folds select may not come back in another cohort. At most "
        f"{_MOST_FREQUENCIES} are shown.",
        categories=[analysis.design.study.feature_labels[row] for row in shown],
        y_range=(0, 1),
    )


def _pca(analysis: Analysis) -> Iterator[Chart]:
    """Of the signature; of the ten best features when it is a single one."""
    cohort, chosen = analysis.fitted.prepared.cohort, analysis.selected
    subject = "the signature"
    if len(chosen) == 1:
        chosen = np.argsort(analysis.fitted.selection.rank)[:10]
        subject = f"the {len(chosen)} best-ranked features"
    if len(chosen) < 2:
        return
    scaled = cohort.values[chosen] - cohort.values[chosen].mean(axis=1, keepdims=True)
    scaled *= ratio(1, scaled.std(axis=1, ddof=1, keepdims=True))
    scores = principal_axes(scaled)[1]
    shares = np.vecdot(scores, scores) / np.sum(scaled**2)
    if len(scores) < 2:
        return
    scores *= np.where(scores @ cohort.outcome.strata < 0, -1, 1)[:, None]
    samples = analysis.design.sample_ids
    series = [
        Series(name, scores[0, own], scores[1, own], "points", [samples[at] for at in own])
        for label, name in enumerate(cohort.outcome.names)
        for own in [np.flatnonzero(cohort.outcome.strata == label)]
    ]
    first, second = shares[:2]
    yield Chart(
        "pca",
        f"PCA of {subject}",
        f"Component 1 ({first:.0%})",
        f"Component 2 ({second:.0%})",
        series,
        "Unit variance, all samples. These samples chose the features, so the separation is "
        "apparent: use it to spot outliers and subgroups.",
    )


def _quality(design: Design) -> Chart:
    study, sorting = design.study, design.sorting
    order, ids = injection_order(study), np.array(study.sample_ids, dtype=object)
    across = np.arange(1, len(ids) + 1) if order is None else order
    levels, series = sorting.samples.levels, []
    # A sample without any signal has no level, and is drawn below the others.
    levels = np.nan_to_num(levels, nan=np.fmin.reduce(levels, initial=0) - 1)
    groups = {
        name: design.members[design.outcome.strata == at]
        for at, name in enumerate(design.outcome.names)
    }
    others = {"Pools": POOL, "Blanks": BLANK, "Failed, left out": FAILED}
    for name, own in [
        *groups.items(),
        *((n, np.equal(sorting.left_out, why)) for n, why in others.items()),
    ]:
        if len(ids[own]):
            series.append(Series(name, across[own], levels[own], "points", ids[own].tolist()))
    return Chart(
        "quality",
        "Overall level of each sample",
        "Samples, in the order of their ids" if order is None else "Injection order",
        "log2 of the ratio to the median"
        if sorting.samples.scale.is_raw
        else "Difference from the median",
        series,
        "The median over the features, before any normalisation. Pools should lie on one level: a "
        "slope is drift and a step is a batch, which W4M's Batch correction tool removes.",
        y_mark=0,
    )
