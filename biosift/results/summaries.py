"""performance.tsv, and the smaller tables beside it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.estimates import UNKNOWN
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.confounding import Association
from biosift.evaluation.scoring import Performance
from biosift.results.tsv import tsv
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
    return model_table(rows)


def held_out_row(performance: Performance) -> dict[str, Any]:
    row: dict[str, Any] = {"size": performance.size or 0, "verdict": performance.verdict}
    for metric, estimate in performance.figures.items():
        row |= estimate.columns(f"heldout_{metric.name}")
    return row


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
