"""Which samples take part."""

import re
from functools import cache
from itertools import compress

import numpy as np

from biosift.core.arrays import Bools
from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.settings import Labelling
from biosift.core.text import MISSING, tidy
from biosift.study.tables import Study

SAMPLE, POOL, BLANK = "sample", "pool", "blank"
_WORDS = {
    BLANK: "blank|blk",
    "diluted pool": "dilut(?:ed|ion)|dil",
    POOL: "pool(?:ed)?|qc|qualitycontrol",
    "": "sample|solvent|extraction|method|procedural|process|reagent|instrument|system|study|total",
}
_NO_SPECIMEN = re.compile(f"(?:(?:{'|'.join(_WORDS.values())})s?)+")
_TYPE_COLUMN = re.compile(r"(sample|injection|run)?[ _.-]?(type|role|kind|category|class)", re.I)


def in_subset(study: Study, subset: str) -> Bools:
    if not subset:
        return np.ones(len(study.sample_ids), dtype=bool)
    column, equals, value = subset.partition("=")
    if not equals:
        raise InputError(f"{named('subset')} must read column=value; got {quote(subset)}.")
    cells = study.sample_column(study.samples.require(column, "subset"))
    if tidy(value) not in cells:
        raise InputError(
            f"The column {quote(column)} of sampleMetadata never holds {quote(value)}, which "
            f"{named('subset')} names.",
            f"It holds {listing(sorted(set(cells)))}.",
        )
    return np.array([cell == tidy(value) for cell in cells])


def sample_levels(
    study: Study, response: int, labelling: Labelling
) -> tuple[list[str | None], list[str]]:
    """Each sample's class or, if it takes no part, None; and why it takes none, or ''."""
    asked = {tidy(level).casefold() for level in (*labelling.case, *labelling.control)}
    wanted, cells = in_subset(study, labelling.subset), study.sample_column(response)
    kinds = np.array(sample_kinds(study, response))
    # Naming a class of pools asks for them. Naming "control" does not ask for its blanks.
    asked -= {cell.casefold() for cell in compress(cells, (kinds == SAMPLE) & wanted)}
    reasons = np.select(
        [
            ~wanted,
            (kinds != SAMPLE) & [cell.casefold() not in asked for cell in cells],
            np.isin(cells, MISSING),
            np.isnan(np.fmax.reduce(study.values, axis=0)),
        ],
        ["outside the subset", kinds, "no class", "no value"],
        "",
    ).tolist()
    return [None if why else cell for cell, why in zip(cells, reasons, strict=True)], reasons


def kind_of(text: str) -> str:
    """Such as POOL for 'PooledQC' or 'Quality control 2', and SAMPLE for 'pooled plasma'."""
    letters = re.sub(r"[\W\d_]", "", text.casefold())
    kinds = [kind for kind, words in _WORDS.items() if kind and re.search(words, letters)]
    return kinds[0] if {POOL, BLANK} & {*kinds} and _NO_SPECIMEN.fullmatch(letters) else SAMPLE


def sample_kinds(study: Study, response: int | None) -> list[str]:
    """By their class, by a column like W4M's sampleType, or without a class by their id."""
    names = enumerate(study.samples.columns, start=1)
    positions = [at for at, name in names if at == response or _TYPE_COLUMN.fullmatch(name)]
    columns = [study.sample_column(position) for position in positions]
    if response:
        classes = zip(study.sample_ids, study.sample_column(response), strict=True)
        columns.append([name if cell in MISSING else "" for name, cell in classes])
    kinds, known = [SAMPLE] * len(study.sample_ids), cache(kind_of)
    for column in columns:
        kinds = [
            known(c) if kind == SAMPLE else kind for kind, c in zip(kinds, column, strict=True)
        ]
    return kinds
