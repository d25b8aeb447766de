"""Each feature's name, m/z and retention time, where variableMetadata has them."""

import re
from typing import NamedTuple

from biosift.core.arrays import Ints
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.tables import Study

_COLUMNS = {
    "name": r"((compound|metabolite|feature|chemical|common)[ _.-]?)?name|compound|metabolite",
    "mz": r"(row[ _.])?m[ _./]?z(med)?|mass[ _.]to[ _.]charge",
    "rt": r"(row[ _.])?(rt(med)?|retention[ _.-]?time)([ _.]?\(?(min|s|sec)\)?)?",
}


class Annotation(NamedTuple):
    name: str | None
    mz: float | None
    rt: float | None


def annotate(study: Study, rows: Ints) -> list[Annotation]:
    def cells(pattern: str) -> list[str]:
        names = enumerate(study.features.columns, start=1)
        at = next((at for at, name in names if re.fullmatch(pattern, name, re.IGNORECASE)), None)
        return [
            tidy(study.features.rows[row][at]) if at else "" for row in study.feature_rows[rows]
        ]

    def number(cell: str) -> float | None:
        parsed = None if cell in MISSING else as_numbers([cell])
        return None if parsed is None else float(parsed[0])

    return [
        Annotation(None if name in MISSING else name, number(mz), number(rt))
        for name, mz, rt in zip(*map(cells, _COLUMNS.values()), strict=True)
    ]
