"""The charts that every selection gets."""

from collections.abc import Iterator, Sequence

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.core.charts import Chart, Series
from biosift.evaluation.analysis import Analysis
from biosift.stats.components import principal_axes

_MOST_FREQUENCIES = 25


def selection_charts(analysis: Analysis) -> list[Chart]:
    return [*_held_out(analysis), *_frequencies(analysis), *_pca(analysis)]


def roc_series(name: str, scores: Floats, case: Bools) -> Series:
    order = np.argsort(-scores, kind="stable")
    ends = np.append(np.diff(scores[order]) != 0, True)
    found, raised = (
        np.append(0, np.cumsum(side[order])[ends]) / side.sum() for side in (case, ~case)
    )
    return Series(name, raised, found, "curve")


def roc_chart(curves: Sequence[Series], caption: str) -> Chart:
    title = "ROC curve" if len(curves) > 1 else f"ROC curve: {curves[0].name}"
    return Chart("roc", title, "1 - specificity", "Sensitivity", curves, caption, diagonal=True)


def score_chart(
    name: str, model: str, scores: Floats, case: Bools, samples: Sequence[str],
    classes: Sequence[str], cutoff: float, caption: str,
) -> Chart:  # fmt: skip
    """Samples in the order of their scores, so that mistakes stand out."""
    place = np.argsort(np.argsort(scores, kind="stable")) + 1
    series = []
    for label, members in enumerate((~case, case)):
        shown = np.flatnonzero(members & ~np.isnan(scores))
        ids = [samples[at] for at in shown.tolist()]
        series.append(Series(classes[label], place[shown], scores[shown], "points", ids))
    title = f"Scores: {model}"
    return Chart(name, title, "Samples, in order of score", "Score", series, caption, y_mark=cutoff)


def _held_out(analysis: Analysis) -> Iterator[Chart]:
    if not analysis.validation:
        return
    design, case = analysis.design, analysis.design.cohort.case
    scored = {
        model: (held, centred)
        for model, held in analysis.validation.models.items()
        if not np.isnan(centred := held.per_sample("centred")).all()
    }
    if not scored:
        return
    curves = [
        roc_series(f"{model}, AUC {held.auc:.2f}", np.nan_to_num(centred), case)
        for model, (held, centred) in scored.items()
    ]
    yield roc_chart(
        curves,
        "From held-out samples. The curve pools the folds, each less its training mean; the AUC "
        "compares samples within a fold, so it can differ a little from the curve's area.",
    )
    for model in analysis.selector.model_names:
        if model in scored:
            yield score_chart(
                f"scores_{model}", model, scored[model][1], case, design.sample_ids,
                design.class_names, 0,
                "Each sample was scored by a model that had not seen it, less that model's "
                "training mean. Separate colours mean separable classes. A fold that selected "
                "nothing has no scores.",
            )  # fmt: skip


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
        categories=[analysis.design.study.feature_ids[row] for row in shown],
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
    scores *= np.where(scores @ cohort.labels < 0, -1, 1)[:, None]
    samples = analysis.design.sample_ids
    series = [
        Series(name, scores[0, own], scores[1, own], "points", [samples[at] for at in own])
        for label, name in enumerate(analysis.design.class_names)
        for own in [np.flatnonzero(cohort.labels == label)]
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
