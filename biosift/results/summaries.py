"""performance.tsv, and the smaller tables beside it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from biosift import __version__
from biosift.core.charts import Chart
from biosift.core.estimates import UNKNOWN
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.characteristics import characteristics
from biosift.evaluation.confounding import Association
from biosift.evaluation.flow import feature_flow, sample_flow
from biosift.evaluation.scoring import Performance
from biosift.results.base import Call
from biosift.results.tsv import numbered, tsv
from biosift.study.design import Design


def performance_table(models: Mapping[str, Performance], *, has_gain: bool) -> pd.DataFrame:
    """The held-out figures. Whatever is apparent is added after them by the caller."""
    rows = {}
    for name, own in models.items():
        rows[name] = held_out_row(own) | {
            "stability_nogueira": own.stability.nogueira,
            "stability_lustgarten": own.stability.lustgarten,
            "tradeoff": own.stability.tradeoff,
            "empty_folds": own.empty_folds,
            "permutation_p": own.permutation_p,
            "repeats": len(own.passes) * bool(own.selections),
            **evidence(own),
        }
        gain = f"{own.outcome.primary.name}_gain_over_covariates"
        rows[name] |= (own.gain or UNKNOWN).columns(gain) if has_gain else {}
        rows[name] |= calibration_row(own)
    return model_table(rows)


def held_out_row(performance: Performance) -> dict[str, Any]:
    row: dict[str, Any] = {"size": performance.size or 0, "verdict": performance.verdict}
    for metric, estimate in performance.figures.items():
        row |= estimate.columns(f"heldout_{metric.name}")
    return row


def calibration_row(performance: Performance) -> dict[str, float]:
    return {
        name: number
        for metric, estimate in performance.all_figures.items()
        if metric not in performance.figures
        for name, number in estimate.columns(f"heldout_{metric.name}").items()
    }


def unless_empty(**tables: pd.DataFrame) -> dict[str, bytes]:
    """The files of tables that only some outcomes or methods have."""
    return {f"{name}.tsv": tsv(table) for name, table in tables.items() if not table.empty}


def model_table(rows: dict[str, dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def size_table(analysis: Analysis) -> pd.DataFrame:
    curve, key = analysis.sizes, analysis.selector.key
    models = [*((key, own) for own in curve.lists), ("elastic_net", curve.dense)] if curve else []
    rows = [{"model": f"{name}_{own.size}", **held_out_row(own)} for name, own in models]
    return pd.DataFrame(rows).drop(columns="verdict").set_index("model") if rows else pd.DataFrame()


def confounder_table(associations: Sequence[Association]) -> pd.DataFrame:
    rows = [(a.column, a.kind, a.strength, a.p, int(a.is_strong), a.summary) for a in associations]
    header = ["column", "kind", "strength", "permutation_p", "confounded", "summary"]
    return pd.DataFrame(rows, columns=header).set_index("column")


def quality_table(design: Design) -> pd.DataFrame:
    samples, ids = design.sorting.samples, pd.Index(design.study.sample_ids, name="sample")
    levels = np.exp2(samples.levels) if samples.scale.is_raw else samples.levels
    columns = {"level": levels, "missing": samples.missing, "left_out": design.sorting.left_out}
    return pd.DataFrame(columns, ids).iloc[np.argsort(design.study.sample_rows)]


def confusion_table(models: Mapping[str, Performance]) -> pd.DataFrame:
    rows = [
        {"model": name, "true_class": truth, **counts}
        for name, own in models.items()
        for truth, counts in own.outcome.confusion(own.scores).items()
        if not own.scores.is_withheld
    ]
    return pd.DataFrame(rows).set_index("model") if rows else pd.DataFrame()


def evidence(performance: Performance) -> dict[str, str]:
    return {"evidence": "cross_validation" if performance.refitted else "new_cohort"}


def confusion_file(models: Mapping[str, Performance]) -> dict[str, bytes]:
    return unless_empty(confusion=numbered(confusion_table(models)))


def characteristics_table(analysis: Analysis) -> pd.DataFrame:
    rows, names = characteristics(analysis), analysis.design.outcome.names
    table = pd.DataFrame([[*row.cells, row.p] for row in rows], [row.name for row in rows])
    titles = ["all_samples", *(f"in_{name}" for name in names), "permutation_p"]
    return table.set_axis(titles, axis=1).rename_axis("characteristic")


def flow_table(analysis: Analysis) -> pd.DataFrame:
    samples, features, gaps = sample_flow(analysis), feature_flow(analysis), analysis.gap_counts
    counts = {
        "samples read": samples.read,
        **{f"samples left out: {why}": count for why, count in samples.lost.items()},
        "samples analysed": samples.kept,
        **{f"samples analysed: {name}": count for name, count in samples.parts.items()},
        **({"events": samples.events} if samples.events else {}),
        "subjects": analysis.design.subjects.count,
        "features read": features.read,
        **{f"features excluded: {why}": count for why, count in features.lost.items()},
        "features analysed": features.kept,
        "features selected": len(analysis.selected),
        "features selected in most folds too": int(analysis.recurring.sum()),
        "zeros taken as not measured": gaps["zeros"],
        "gaps filled as too low to detect": gaps["low"],
        "gaps filled with the median": gaps["median"],
    }
    return pd.DataFrame({"count": counts}).rename_axis("step")


def settings_table(call: Call, analysis: Analysis) -> pd.DataFrame:
    """As they ran."""
    permuted = max(len(own.permuted) for own in analysis.performances.values())
    values = {
        "biosift": __version__,
        **call.texts,
        "permutations": str(permuted),
        "confidence": "0.95",
    }
    return pd.DataFrame({"value": values}).rename_axis("setting")


def plotted_table(charts: Iterable[Chart]) -> pd.DataFrame:
    """One row for each point of every chart."""
    columns: dict[str, list[Any]] = {
        name: [] for name in ("figure", "series", "label", "x", "y", "low", "high")
    }
    for chart in charts:
        for series in chart.series:
            size = len(series.x)
            labels = series.labels or [""] * size
            if chart.categories and not series.labels:
                labels = [chart.categories[round(x)] for x in series.x]
            columns["figure"] += [chart.name] * size
            columns["series"] += [series.name] * size
            columns["label"] += labels
            for name in ("x", "y", "low", "high"):
                numbers = getattr(series, name)
                columns[name] += (
                    [np.nan] * size if numbers is None else np.asarray(numbers, float).tolist()
                )
    return pd.DataFrame(columns).set_index("figure")
