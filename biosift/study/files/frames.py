"""Studies from pandas DataFrames, and tables back into them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.errors import InputError, quote
from biosift.core.text import tidy
from biosift.study.files.matching import Matrix, assemble
from biosift.study.files.metadata import read_metadata
from biosift.study.files.sheet import Sheet
from biosift.study.tables import LARGEST_VALUE, Metadata, Study


def study_from_frames(
    data_matrix: pd.DataFrame,
    sample_metadata: "pd.DataFrame | pd.Series[Any] | None" = None,
    variable_metadata: pd.DataFrame | None = None,
) -> Study:
    """Each frame's index holds its ids. The matrix has features in rows, or samples."""
    if not isinstance(data_matrix, pd.DataFrame) or data_matrix.empty:
        raise InputError("dataMatrix must be a DataFrame with values, indexed by its ids.")
    try:
        values = data_matrix.to_numpy(dtype=float, na_value=np.nan, copy=True)
        unusable = np.abs(values) > LARGEST_VALUE
    except (TypeError, ValueError):
        values = data_matrix.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=float)
        unusable = ~np.isfinite(values) & data_matrix.notna().to_numpy()
    for row, column in np.argwhere(unusable)[:1]:
        raise InputError(
            f"dataMatrix, row {quote(data_matrix.index[row])}, column "
            f"{quote(data_matrix.columns[column])} holds {quote(data_matrix.iat[row, column])}, "
            "which is not a usable number.",
            "Use NaN for a missing value.",
        )
    matrix = Matrix(values, _ids(data_matrix.index), _ids(data_matrix.columns))
    axes = matrix.column_ids, matrix.row_ids
    samples = _metadata("sampleMetadata", sample_metadata, *axes)
    return assemble(matrix, samples, _metadata("variableMetadata", variable_metadata, *axes[::-1]))


def _ids(labels: Iterable[object]) -> list[str]:
    return [tidy(str(label)) for label in labels]


def _metadata(
    name: str, frame: "pd.DataFrame | pd.Series[Any] | None", *axes: list[str]
) -> Metadata | None:
    if frame is None:
        return None
    frame = pd.DataFrame(frame)
    cells = frame.astype(object).where(frame.notna(), "NA").to_numpy()
    rows = [[str(i), *map(_text, row)] for i, row in zip(frame.index, cells, strict=True)]
    header = [str(frame.index.name or name), *map(str, frame.columns)]
    sheet = replace(Sheet.of_rows(name, header, rows), names_first_column=bool(frame.index.name))
    return read_metadata(sheet, *axes)[0]


def _text(cell: object) -> str:
    """One missing value turns a column of 0 and 1 into floats; the labels are still 0 and 1."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def metadata_frame(table: Metadata) -> pd.DataFrame:
    """The table's text, indexed by its ids."""
    ids = pd.Index([row[0] for row in table.rows], name=table.header[0], dtype=object)
    cells = [row[1:] for row in table.rows]
    return pd.DataFrame(cells, index=ids, columns=list(table.header[1:]), dtype=object)
