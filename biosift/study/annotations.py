"""Each feature's name, m/z and retention time, where variableMetadata has them."""

import re
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.columns import codes
from biosift.study.tables import Study

_COLUMNS = {
    "name": r"((compound|metabolite|feature|chemical|common)[ _.-]?)?name|compound|metabolite",
    "mz": r"(row[ _.])?m[ _./]?z(med)?|mass[ _.]to[ _.]charge",
    "rt": r"(row[ _.])?(rt(med)?|retention[ _.-]?time)([ _.]?\(?(min|s|sec)\)?)?",
}

MZ, RT, COMPOUND = " mz", " rt", " pcgroup"  # No column's name starts with a space.
# Between the common ions of one compound: isotopes, adducts, and the loss of water or ammonia.
_MASS_GAPS: tuple[float, ...] = (
    0.5017,
    1.0034,
    1.997,
    2.0067,
    4.9554,
    15.9739,
    17.0265,
    18.0106,
    21.9819,
)
_MASS_GAPS += (35.9767, 37.9559, 46.0055, 60.0211, 67.9874)
_MASS_TOLERANCE = 0.02
_MOST_IONS = 50
_PEAK_WIDTH = 0.005  # Of the run's length.
_ION_CORRELATION = 0.3


class Annotation(NamedTuple):
    name: str | None
    mz: float | None
    rt: float | None


def annotate(study: Study, rows: Ints) -> list[Annotation]:
    names, mz, rt = (_cells(study, pattern, rows) for pattern in _COLUMNS.values())
    numbers = ([None if n != n else n for n in _numbers(own).tolist()] for own in (mz, rt))
    return list(map(Annotation, [None if name in MISSING else name for name in names], *numbers))


def ions(study: Study) -> dict[str, Floats | Ints]:
    """What tells the ions of one compound, for each feature."""
    patterns, rows = (_COLUMNS["mz"], _COLUMNS["rt"], "pcgroup"), np.arange(len(study.values))
    mz, rt, compounds = (_cells(study, pattern, rows) for pattern in patterns)
    groups = codes(compounds)
    # One value for most of the table stands for features without a group.
    groups[np.bincount(groups + 1)[groups + 1] > max(len(groups) / 2, _MOST_IONS)] = -1
    return {MZ: _numbers(mz), RT: _numbers(rt), COMPOUND: groups}


def same_compound(
    mz: Floats, rt: Floats, correlations: Floats, feature: int, closely: float
) -> Bools:
    """The features that elute with this one, and follow it closely or have the mass of its ion."""
    found = np.abs(rt - rt[feature]) < _PEAK_WIDTH * np.fmax.reduce(rt, initial=0)
    if found.any():
        misses = np.abs(np.abs(mz[found, None] - mz[feature]) - _MASS_GAPS)
        is_ion = (misses <= _MASS_TOLERANCE).any(axis=1)
        found[found] = correlations[found] > np.where(is_ion, _ION_CORRELATION, closely)
    return found


def _cells(study: Study, pattern: str, rows: Ints) -> list[str]:
    names = enumerate(study.features.columns, start=1)
    at = next((at for at, name in names if re.fullmatch(pattern, name, re.IGNORECASE)), None)
    return [tidy(study.features.rows[row][at]) if at else "" for row in study.feature_rows[rows]]


def _numbers(cells: list[str]) -> Floats:
    """NaN for text."""
    numbers = as_numbers(cells)
    if numbers is None:
        return (
            np.concatenate([_numbers([cell]) for cell in cells])
            if cells[1:]
            else np.full(1, np.nan)
        )
    return numbers
