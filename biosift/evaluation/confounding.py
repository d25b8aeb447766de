"""Which other sampleMetadata columns go together with the class."""

from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.core.streams import Stream
from biosift.core.text import as_numbers
from biosift.stats.ranks import average_ranks, medians, unit_ranks
from biosift.study.columns import (
    codes,
    is_technical,
    looks_like_codes,
    names_subjects,
    other_columns,
)
from biosift.study.design import Design
from biosift.study.files.header import names_ids

PERMUTATIONS, _LEAST_PERMUTATIONS, _MOST_CELLS = 1999, 199, 10_000_000
STRONG_P = 0.01
STRONG_ASSOCIATION = 0.3
_LEAST_VALUES = 6


@dataclass(frozen=True)
class Association:
    """strength runs from 0 to 1: a rank correlation for numbers, Cramer's V for categories."""

    column: str
    kind: str
    strength: float
    p: float
    summary: str
    columns: Floats  # (columns, samples) for adjusting; NaN where it has no value.
    restates_class: bool = False

    @property
    def is_strong(self) -> bool:
        is_tied = self.p <= STRONG_P and self.strength >= STRONG_ASSOCIATION
        return is_tied and not self.restates_class


def associations(design: Design, stream: Stream) -> list[Association]:
    """Every usable column, strongest first. Permutations follow the subject design."""
    outcome, others = design.outcome, other_columns(design.study, design.outcome.sources)
    if not (others := [pair for pair in others if pair[1] != design.subjects.column]):
        return []
    count = int(np.clip(_MOST_CELLS // design.cohort.size, _LEAST_PERMUTATIONS, PERMUTATIONS))
    donors = design.cohort.grouped.permutations((stream / "confounding").generator(), count)
    strata = outcome.strata.astype(np.int8)
    labels = np.vstack([strata, strata[donors]])
    members = [(labels == label).astype(np.float32) for label in range(len(outcome.names))]
    found = [
        _associate(design, members, name, design.column(position)) for position, name in others
    ]
    return sorted(filter(None, found), key=lambda a: (-a.strength, a.column))


def _associate(
    design: Design, members: list[Floats], name: str, cells: list[str]
) -> Association | None:
    """None for a column that is nearly empty, constant, an identifier or a free text."""
    categories, numbers, labels = codes(cells), as_numbers(cells), design.outcome.strata
    known, levels = categories >= 0, categories.max() + 1
    if known.sum() < _LEAST_VALUES or levels < 2 or np.ptp(labels[known]) == 0:
        return None

    def tested(kind: str, summary: str, strengths: Floats, columns: Floats) -> Association:
        p = float(np.mean(strengths >= strengths[0] - 1e-6))
        return Association(
            name, kind, float(strengths[0]), p, summary, np.where(known, columns, np.nan)
        )

    if numbers is not None and not looks_like_codes(name, numbers):
        if _numbers_the_samples(name, numbers[known]):
            return None
        ranks = np.where(known, average_ranks(numbers), 0)
        place = ranks / known.sum() - 0.5
        # Drift bends, so a technical number gets a curve.
        columns = place ** np.c_[1:4] if is_technical(name) else np.array([numbers, place])
        found = tested(
            "numeric", _medians(design, numbers), _rank_correlation(members, ranks), columns
        )
        # Such as the age in months, beside the age in years.
        same = unit_ranks(numbers[known]) @ unit_ranks(design.outcome.codes[known].astype(float))
        return replace(found, restates_class=bool(abs(same) > 0.999) and not is_technical(name))
    if levels > known.sum() / 2:
        return None
    summary, columns = _commonest(design, cells, categories), categories == np.c_[1:levels]
    found = tested("categorical", summary, _cramers_v(members, categories), 1.0 * columns)
    if len(set(zip(categories[known], labels[known], strict=True))) > levels:
        return found
    return replace(found, restates_class=not is_technical(name))


def _numbers_the_samples(name: str, numbers: Floats) -> bool:
    is_named = (
        names_subjects(name)
        or names_ids(name)
        or name.casefold() in ("no", "nr", "number", "index")
    )
    steps = np.diff(np.sort(numbers))
    counts_up = (
        not (steps % 1).any() and steps.all() and np.median(steps) == 1 and numbers.min() <= 1
    )
    return bool(is_named or counts_up) and not is_technical(name)


def _rank_correlation(members: list[Floats], ranks: Floats) -> Floats:
    """The root of the share of the ranks' variance that lies between classes. 0 marks missing."""
    known = ranks > 0
    centred = np.where(known, ranks - ranks[known].mean(), 0)
    columns = np.column_stack([centred, known]).astype(np.float32)
    totals = [(member @ columns).astype(float) for member in members]
    between = np.sum([ratio(total[:, 0] ** 2, total[:, 1]) for total in totals], axis=0)
    return np.sqrt(ratio(between, centred @ centred))


def _cramers_v(members: list[Floats], categories: Ints) -> Floats:
    indicators = (categories[:, None] == np.arange(categories.max() + 1)).astype(np.float32)
    table = np.stack([member @ indicators for member in members], axis=1).astype(float)
    margins = table.sum(axis=2, keepdims=True) * table.sum(axis=1, keepdims=True)
    phi_squared = np.maximum(ratio(table**2, margins).sum(axis=(1, 2)) - 1, 0)
    return np.sqrt(phi_squared / (min(table.shape[1:]) - 1))


def _medians(design: Design, numbers: Floats) -> str:
    parts = (
        f"{medians(numbers[None, design.outcome.strata == label])[0]:.4g} in {name}"
        for label, name in enumerate(design.outcome.names)
    )
    return f"median {', '.join(parts)}"


def _commonest(design: Design, cells: list[str], categories: Ints) -> str:
    """The category whose share differs most between the classes."""
    classes = [categories[design.outcome.strata == c] for c in range(len(design.outcome.names))]
    counts = np.array([np.bincount(c[c >= 0], minlength=categories.max() + 1) for c in classes])
    shares = ratio(counts, counts.sum(axis=1, keepdims=True))
    telling = int(np.ptp(shares, axis=0).round(9).argmax())
    parts = (
        f"{s:.0%} of {n}" for s, n in zip(shares[:, telling], design.outcome.names, strict=True)
    )
    return f"{cells[int(np.argmax(categories == telling))]} in {', '.join(parts)}"
