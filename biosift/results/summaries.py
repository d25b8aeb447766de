"""performance.tsv and confounders.tsv."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from biosift.core.estimates import UNKNOWN
from biosift.evaluation.confounding import Association
from biosift.evaluation.scoring import Performance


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
        }
        gain = f"{own.outcome.primary.name}_gain_over_covariates"
        rows[name] |= (own.gain or UNKNOWN).columns(gain) if has_gain else {}
    return model_table(rows)


def held_out_row(performance: Performance) -> dict[str, Any]:
    row: dict[str, Any] = {"size": performance.size or 0, "verdict": performance.verdict}
    for metric, estimate in performance.figures.items():
        row |= estimate.columns(f"heldout_{metric.name}")
    return row


def model_table(rows: dict[str, dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def confounder_table(associations: Sequence[Association]) -> pd.DataFrame:
    rows = [(a.column, a.kind, a.strength, a.p, int(a.is_strong), a.summary) for a in associations]
    header = ["column", "kind", "strength", "permutation_p", "confounded", "summary"]
    return pd.DataFrame(rows, columns=header).set_index("column")
