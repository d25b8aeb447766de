"""Columns of text as subjects, covariates and categories."""

import re
from collections.abc import Sequence

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.text import MISSING, as_numbers
from biosift.outcomes.levels import MOST_LEVELS, MOST_NUMERIC_LEVELS
from biosift.study.tables import Study

_SUBJECT_NAME = re.compile(
    r"(subject|patient|donor|individual|participant|volunteer|person"
    r"|animal|mouse|rat|pig|fish|plant)s?[ _.-]?(id|no|nr|number|code|name)?|id",
    re.IGNORECASE,
)
_TECHNICAL = {
    *("order", "runorder", "injectionorder", "injection", "inj", "run", "acquisition", "date"),
    *("instrument", "operator", "tray", "rack", "chip", "slide", "lane", "lot", "storage"),
    *("centre", "center", "hospital", "site", "lab"),
}


def codes(cells: Sequence[str]) -> Ints:
    """Number the distinct texts in sorted order, with -1 for missing."""
    code = {cell: at for at, cell in enumerate(sorted(set(cells).difference(MISSING)))}
    return np.array([code.get(cell, -1) for cell in cells], dtype=np.int64)


def subject_codes(names: Sequence[str]) -> Ints:
    """Numbered from 0 without gaps. A sample without a subject's name is a subject of its own."""
    named = codes(names)
    return np.where(named < 0, named.max() + np.cumsum(named < 0), named)


def event_column(study: Study, times: int, name: str) -> tuple[str, list[str | None]]:
    if (position := study.samples.require(name, "event")) == times:
        raise InputError(
            f"{quote(name)} is given both as the time and as the event.",
            f"Give the times as {named('response')}, and another column as {named('event')}.",
        )
    cells = [None if cell in MISSING else cell for cell in study.sample_column(position)]
    return study.samples.columns[position - 1], cells


def other_columns(study: Study, sources: Sequence[str]) -> list[tuple[int, str]]:
    """Positions and names, without the outcome's and those that earlier analyses fitted."""
    columns = study.samples.columns
    responses = [*sources, *(name for name in columns if f"{name}_fold" in columns)]
    prefix = "|".join(map(re.escape, responses))
    w4m = r".+_(X|Y)SCOR-.+|.+PLS.*_(predictions|predicted)"  # Fitted by its Multivariate tool.
    ours = re.compile(
        rf"({prefix})_(fold|.+_(score|rank|probability)|.+_predictions?)(_old\d*)?|{w4m}"
    )
    return [
        (position, name)
        for position, name in enumerate(columns, start=1)
        if name and name not in sources and not ours.fullmatch(name)
    ]


def names_subjects(column: str) -> bool:
    return bool(_SUBJECT_NAME.fullmatch(column))


def names_batches(column: str) -> bool:
    return bool(re.search("batch|plate(?!let)", column, re.IGNORECASE))


def is_technical(column: str) -> bool:
    """Whether it says how a sample was handled, and not what it is."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", column)
    return names_batches(column) or not _TECHNICAL.isdisjoint(word.lower() for word in words)


def looks_like_codes(name: str, numbers: Floats) -> bool:
    """Batches numbered 1, 2, 3 are no trend. As categories, a real trend is still covered."""
    levels = np.unique(numbers[~np.isnan(numbers)])
    few = len(levels) <= MOST_NUMERIC_LEVELS or names_batches(name)
    return few and 2 * len(levels) <= len(numbers) and not (levels % 1).any()


def read_covariate(study: Study, position: int, members: Ints) -> tuple[Floats, str]:
    """(columns, samples): the numbers, or a 0/1 column for each category but the first."""
    cells = complete_column(study, position, members, "covariate")
    name, levels = study.samples.columns[position - 1], sorted(set(cells))
    numbers = as_numbers(cells)
    if len(levels) == 1:
        return np.empty((0, len(cells))), "has one value in these samples, and was left out"
    if numbers is not None and not looks_like_codes(name, numbers):
        return numbers[None], "was read as a number"
    texts = [level for level in levels if as_numbers([level]) is None]
    if len(levels) > MOST_NUMERIC_LEVELS and 0 < 2 * len(texts) < len(levels):
        raise InputError(
            f"The covariate column {quote(name)} of sampleMetadata mixes numbers with "
            f"{listing(texts)}.",
            "Write numbers only.",
        )
    if len(levels) > min(MOST_LEVELS, len(cells) / 2):
        raise InputError(
            f"The covariate column {quote(name)} of sampleMetadata has {len(levels)} categories "
            f"for {len(cells)} samples.",
            f"Merge some, or remove it from {named('covariates')}.",
        )
    columns = codes(cells) == np.arange(1, len(levels))[:, None]
    return columns.astype(float), f"was read as {len(levels)} categories"


def complete_column(study: Study, position: int, members: Ints, role: str) -> list[str]:
    cells = study.sample_column(position, members)
    pairs = zip(members, cells, strict=True)
    if lacking := [study.sample_ids[member] for member, cell in pairs if cell in MISSING]:
        raise InputError(
            f"The {role} column {quote(study.samples.columns[position - 1])} of sampleMetadata "
            f"has no value for {listing(lacking)}.",
            "Fill it in, or remove those samples.",
        )
    return cells
