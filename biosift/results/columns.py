"""New columns appended to a metadata table, whose own cells stay as they came."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.arrays import Floats, Ints
from biosift.evaluation.analysis import Analysis
from biosift.study.files.frames import metadata_frame
from biosift.study.tables import Metadata, tidy

Columns = dict[str, np.ndarray[Any, Any]]


def append_columns(table: Metadata, columns: Mapping[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """The extended table, and a note for each old column that had to give up its name."""
    frame, notes = metadata_frame(table), []
    taken = {*table.columns, *columns}
    renamed = {}
    for old in frame.columns:
        if tidy(old) in columns:
            spare = (f"{tidy(old)}_old{n if n > 1 else ''}" for n in count(1))
            renamed[old] = next(name for name in spare if name not in taken)
            notes.append(f"{table.name} had a column '{old}'; it is kept as '{renamed[old]}'.")
    added = pd.DataFrame(columns)
    joined = pd.concat([frame.rename(columns=renamed).reset_index(drop=True), added], axis=1)
    return joined.set_axis(frame.index), notes


def spread_out(values: np.ndarray[Any, Any], rows: Ints, size: int, filler: Any) -> Any:
    """A column of `size` rows that holds `values` at `rows`."""
    is_text = values.dtype.kind in "UO"
    column = np.full(size, filler, dtype=object if is_text else np.result_type(values, filler))
    column[rows] = values
    return column


def selection_columns(analysis: Analysis, label: str) -> Columns:
    """_sig, _rank and _freq. Rows that the matrix lacks rank after the excluded features."""
    study, fitted = analysis.design.study, analysis.fitted
    rows, size = study.feature_rows, len(study.features.rows)
    rank = spread_out(fitted.rank, rows, size, 0)
    ids = study.features.ids
    absent = sorted(np.flatnonzero(rank == 0), key=ids.__getitem__)
    rank[absent] = np.arange(len(rows), size) + 1
    frequency = np.full(size, np.nan)
    if analysis.validation:
        frequency = spread_out(analysis.validation.frequency, rows, size, 0.0)
    prefix = f"{analysis.design.response}_{label}"
    return {
        f"{prefix}_sig": spread_out(fitted.mask.astype(int), rows, size, 0),
        f"{prefix}_rank": rank,
        f"{prefix}_freq": frequency,
    }


def method_columns(analysis: Analysis) -> Columns:
    study = analysis.design.study
    rows, size = study.feature_rows[analysis.fitted.prepared.usable], len(study.features.rows)
    return {
        f"{analysis.design.response}_{name}": spread_out(column.values, rows, size, column.excluded)
        for name, column in analysis.details.columns.items()
    }


def score_columns(
    prefix: str, scores: Floats, says_case: Floats, classes: Sequence[str], rows: Ints, size: int
) -> Columns:
    """_score and _prediction; a sample without a score has neither."""
    names = np.array([classes[0], classes[1], None], dtype=object)
    predictions = names[np.where(np.isnan(scores), 2, says_case).astype(int)]
    return {
        f"{prefix}_score": spread_out(scores, rows, size, np.nan),
        f"{prefix}_prediction": spread_out(predictions, rows, size, None),
    }


def held_out_columns(analysis: Analysis) -> Columns:
    design, validation = analysis.design, analysis.validation
    rows, size = design.study.sample_rows[design.members], len(design.study.samples.rows)
    nothing = np.full(len(rows), np.nan)
    folds = validation.folds + 1.0 if validation else nothing
    columns = {f"{design.response}_fold": spread_out(folds, rows, size, np.nan)}
    for model in analysis.sizes:
        held = analysis.held_out(model)
        scores, calls = (held.per_sample(f) if held else nothing for f in ("scores", "says_case"))
        prefix = f"{design.response}_{model}"
        columns |= score_columns(prefix, scores, calls, design.class_names, rows, size)
    return columns
