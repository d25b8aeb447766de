"""Who is in the study: each column of sampleMetadata, by class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools
from biosift.core.text import MISSING, as_numbers
from biosift.evaluation.analysis import Analysis
from biosift.stats.ranks import quantiles
from biosift.study.columns import other_columns

_MOST_LEVELS = 8


class Characteristic(NamedTuple):
    """cells: of all samples, then of each stratum. p: of its column's tie to the outcome."""

    name: str
    cells: Sequence[str]
    p: float = np.nan


def characteristics(analysis: Analysis) -> list[Characteristic]:
    """The outcome's numbers, and the columns that were weighed against it: no ids or remarks."""
    design, measured = analysis.design, analysis.fitted.prepared.cohort.measured
    outcome, tied = design.outcome, {own.column: own for own in analysis.associations}
    sides = [outcome.strata >= 0, *(outcome.strata == np.c_[: len(outcome.names)])]
    rows = [Characteristic("Samples", [f"{own.sum():,}" for own in sides])]
    if design.subjects.repeat:
        counts = (len(np.unique(design.subjects.codes[own])) for own in sides)
        rows.append(Characteristic("Subjects", [f"{count:,}" for count in counts]))
    if measured is not None:
        gaps = 1 - measured.mean(axis=0)
        rows.append(
            Characteristic("Intensities missing", [f"{gaps[own].mean():.1%}" for own in sides])
        )
    for name in () if outcome.is_categorical else outcome.sources:
        cells = design.column(design.study.samples.require(name, "response"))
        rows += _described(name, cells, sides, is_number=name == outcome.column)
    for position, name in other_columns(design.study, outcome.sources):
        if association := tied.get(name):
            is_number = association.kind == "numeric"
            first, *rest = _described(name, design.column(position), sides, is_number=is_number)
            rows += [first._replace(p=association.p), *rest]
    return rows


def _described(
    name: str, cells: list[str], sides: Sequence[Bools], *, is_number: bool
) -> Iterator[Characteristic]:
    def counted(level: str, has: Bools) -> Characteristic:
        cells = [f"{has[own].sum():,} ({has[own].mean():.0%})" for own in sides]
        return Characteristic(f"{name}: {level}", cells)

    is_missing = np.isin(cells, MISSING)
    if is_number and (numbers := as_numbers(cells)) is not None:
        quartiles = (quantiles(numbers[None, own], (0.5, 0.25, 0.75))[0] for own in sides)
        texts = ["{} ({} to {})".format(*map(rounded, own)) for own in quartiles]
        yield Characteristic(f"{name}, median (quartiles)", texts)
    else:
        counts = Counter(cell for cell in sorted(cells) if cell not in MISSING)
        common = sorted(level for level, _ in counts.most_common(_MOST_LEVELS))
        yield from (counted(level, np.equal(cells, level)) for level in common)
        if len(counts) > len(common):
            yield counted("(any other)", ~np.isin(cells, common) & ~is_missing)
    if is_missing.any():
        yield counted("(missing)", is_missing)


def rounded(number: float) -> str:
    return (
        "NA"
        if np.isnan(number)
        else f"{number:z,.0f}"
        if 1e3 <= abs(number) < 1e9
        else f"{number:z.3g}"
    )
