"""Plain W4M tables: UTF-8, tabs, NA."""

import re
from typing import Any

import numpy as np
import pandas as pd

# R's read.table, as W4M's tools call it, takes ' and " for quotes and # for a comment.
_NEEDS_QUOTES = re.compile("[\t\n\r\"'#]")


def tsv(table: pd.DataFrame, digits: int = 6) -> bytes:
    """The table with its index as the first column."""
    header = cell_texts(np.array([table.index.name or "", *table.columns], dtype=object), digits)
    if len(table.columns) and all(dtype.kind == "f" for dtype in table.dtypes):
        layout = "\t".join([f"%.{digits}g"] * len(table.columns))  # A matrix: a row at a time.
        columns = [
            [
                (layout % tuple((row + 0.0).tolist())).replace("nan", "NA")
                for row in table.to_numpy()
            ]
        ]
    else:
        columns = [cell_texts(column.to_numpy(), digits) for _, column in table.items()]
    rows = zip(cell_texts(table.index.to_numpy(), digits), *columns, strict=True)
    return "".join("\t".join(row) + "\n" for row in (header, *rows)).encode()


def cell_texts(column: np.ndarray[Any, Any], digits: int = 6) -> list[str]:
    number = f"%.{digits}g"
    if column.dtype.kind == "f":
        return ["NA" if x != x else number % (x + 0.0) for x in column.tolist()]
    if column.dtype.kind in "iu":
        return list(map(str, column.tolist()))
    texts = [
        cell if isinstance(cell, str) else "NA" if pd.isna(cell) else number % cell
        for cell in column.tolist()
    ]
    if not _NEEDS_QUOTES.search("".join(texts)):
        return texts
    return ['"' + t.replace('"', '""') + '"' if _NEEDS_QUOTES.search(t) else t for t in texts]


def numbered(table: pd.DataFrame) -> pd.DataFrame:
    """W4M's tools take the first column for row names, which must not repeat."""
    return table.reset_index().set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
