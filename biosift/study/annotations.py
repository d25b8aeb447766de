"""Each feature's name, m/z and retention time, where variableMetadata has them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.errors import InputError, listing
from biosift.core.naming import named
from biosift.core.text import MISSING, as_numbers, plain_name, tidy
from biosift.study.columns import codes
from biosift.study.tables import Study

NAME_COLUMN = r"((compound|metabolite|feature|chemical|common)[ _.-]?)?names?|compound|metabolite"
_COLUMNS = {
    "mz": r"(row[ _.])?m[ _./]?z(med)?|mass[ _.]to[ _.]charge",
    "rt": r"(row[ _.])?(rt(med)?|retention[ _.-]?time)([ _.]?\(?(min|s|sec)\)?)?",
}

# Keys of a cohort's annotations. No column's name starts with a space.
MZ, RT, COMPOUND, LISTED = " mz", " rt", " pcgroup", " listed "
_XCMS_ID = re.compile(r"M[\d.]+T(\d+(?:\.\d+)?)(?:_\d+)?")  # M141T605 elutes at 605.
_MOST_COMMAS = 6  # In a name, such as 1,2,3-trimethylbenzene.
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
    names = _cells(study, NAME_COLUMN, rows)
    numbers = ([None if n != n else n for n in own.tolist()] for own in _places(study, rows))
    return list(map(Annotation, [None if name in MISSING else name for name in names], *numbers))


def ions(study: Study) -> dict[str, Floats | Ints]:
    """What tells the ions of one compound, for each feature."""
    rows = np.arange(len(study.values))
    (mz, rt), groups = _places(study, rows), codes(_cells(study, "pcgroup", rows))
    # One value for most of the table stands for features without a group.
    groups[np.bincount(groups + 1)[groups + 1] > max(len(groups) / 2, _MOST_IONS)] = -1
    return {MZ: mz, RT: rt, COMPOUND: groups}


def _places(study: Study, rows: Ints) -> tuple[Floats, Floats]:
    """m/z and retention time."""
    mz, rt = (_cells(study, _COLUMNS[name], rows) for name in ("mz", "rt"))
    if not any(rt):
        found = map(_XCMS_ID.fullmatch, map(study.feature_ids.__getitem__, rows.tolist()))
        rt = [own[1] if own else "" for own in found]
    return _numbers(mz), _numbers(rt)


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
    if at is None:
        return [""] * len(rows)
    return [tidy(study.features.rows[row][at]) for row in study.feature_rows[rows].tolist()]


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


def rows_by_name(
    wanted: Sequence[Iterable[str | None]], offered: Sequence[Iterable[str | None]]
) -> dict[int, int]:
    """Each wanted feature's position among those offered, where their names pair one to one."""
    sides: dict[str, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for side, features in enumerate((wanted, offered)):
        for at, names in enumerate(features):
            for name in filter(None, names):
                sides[plain_name(name)][side].add(at)
    pairs = {(*old, *new) for key, (old, new) in sides.items() if key and len(old) == len(new) == 1}
    olds, news = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    return {old: new for old, new in pairs if olds[old] == news[new] == 1}


def list_places(study: Study, pieces: Sequence[str]) -> Ints:
    """Each feature's place in a list of ids or names that was split at every comma, or -1."""
    rows = defaultdict(list)
    names = _cells(study, NAME_COLUMN, np.arange(len(study.values)))
    for row, spellings in enumerate(
        zip(names, study.feature_ids, study.feature_labels, strict=True)
    ):
        for key in set(map(plain_name, spellings)) - {""}:
            rows[key].append(row)
    exact = {name: [row] for row, name in enumerate(study.feature_ids)}
    places, unknown, start = np.full(len(study.values), -1), [], 0
    while start < len(pieces):
        found, end = exact.get(tidy(pieces[start]), []), start + 1
        for stop in (
            range(start + 1, min(start + _MOST_COMMAS, len(pieces)) + 1) if not found else ()
        ):
            text = tidy(",".join(pieces[start:stop]))
            if len(fits := exact.get(text) or rows.get(plain_name(text), [])) == 1:
                found, end = fits, stop
        places[found] = start
        unknown += [] if found else [pieces[start]]
        start = end
    if unknown:
        raise InputError(
            f"No one feature of the study is called {listing(unknown, most=20)}.",
            f"Give {named('features')} the ids of dataMatrix, or leave these out.",
        )
    return places
