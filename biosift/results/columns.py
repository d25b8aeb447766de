"""New columns appended to a metadata table, whose own cells stay as they came."""

from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.arrays import Ints
from biosift.core.text import tidy
from biosift.evaluation.analysis import Analysis
from biosift.outcomes.base import Outcome, Scores
from biosift.results.tsv import cell_texts
from biosift.selectors.base import Column
from biosift.study.design import Design
from biosift.study.files.frames import metadata_frame
from biosift.study.tables import Metadata

Columns = dict[str, np.ndarray[Any, Any]]


def append_columns(table: Metadata, columns: Mapping[str, Any]) -> tuple[pd.DataFrame, list[str]]:
    """The extended table, and a note for each old column that had to give up its name.

    An old column that the new one only repeats is not kept twice.
    """
    frame, notes, taken = metadata_frame(table), [], {*table.columns, *columns}
    for old in [name for name in frame.columns if tidy(name) in columns]:
        if cell_texts(columns[tidy(old)]) == cell_texts(frame[old].to_numpy()):
            del frame[old]
            continue
        spares = (f"{tidy(old)}_old{n if n > 1 else ''}" for n in count(1))
        frame = frame.rename(columns={old: (spare := next(s for s in spares if s not in taken))})
        notes.append(f"{table.name} had a column '{old}'; it is kept as '{spare}'.")
    joined = pd.concat([frame.reset_index(drop=True), pd.DataFrame(columns)], axis=1)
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
    frequency = spread_out(analysis.frequency, rows, size, 0.0 if analysis.validation else np.nan)
    prefix = f"{analysis.design.outcome.column}_{label}"
    return {
        f"{prefix}_sig": spread_out(fitted.mask.astype(int), rows, size, 0),
        f"{prefix}_rank": rank,
        f"{prefix}_freq": frequency,
    }


def method_columns(analysis: Analysis) -> Columns:
    study = analysis.design.study
    rows, size = study.feature_rows[analysis.fitted.prepared.usable], len(study.features.rows)

    def cells(column: Column) -> np.ndarray[Any, Any]:
        if not column.names_features:
            return column.values
        return np.array([*analysis.feature_ids(range(len(rows))), ""], dtype=object)[column.values]

    return {
        f"{analysis.design.outcome.column}_{name}": spread_out(
            cells(column), rows, size, column.excluded
        )
        for name, column in analysis.details.columns.items()
    }


def score_columns(outcome: Outcome, model: str, scores: Scores, rows: Ints, size: int) -> Columns:
    """_score and _prediction; a sample without a score has neither."""
    rows, prefix = rows[: len(scores.truth)], f"{outcome.column}_{model}"
    return {
        f"{prefix}_{name}": spread_out(own, rows, size, None if own.dtype == object else np.nan)
        for name, own in outcome.predictions(scores).items()
    }


def held_out_columns(analysis: Analysis) -> Columns:
    design, validation = analysis.design, analysis.validation
    rows, size = design.study.sample_rows[design.members], len(design.study.samples.rows)
    first = next(iter(analysis.performances.values()))
    folds = first.scores.folds + 1.0 if validation else np.full(len(rows), np.nan)
    columns = {f"{design.outcome.column}_fold": spread_out(folds, rows, size, np.nan)}
    for model, own in analysis.performances.items():
        columns |= score_columns(design.outcome, model, own.scores, rows, size)
    return columns


def quality_columns(design: Design) -> Columns:
    rows, size = design.study.feature_rows, len(design.study.features.rows)
    measures = design.sorting.measures.items()
    return {f"quality_{name}": spread_out(own, rows, size, np.nan) for name, own in measures}
