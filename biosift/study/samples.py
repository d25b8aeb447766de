"""Which samples take part."""

import re
from itertools import compress

import numpy as np

from biosift.core.arrays import Bools
from biosift.core.errors import InputError, counted, listing, quote
from biosift.core.naming import named
from biosift.core.settings import Labelling
from biosift.core.text import MISSING, tidy
from biosift.study.tables import Study

_POOL_OR_BLANK = {"pool", "pooled", "qc", "qcpool", "blank", "blk"}
_QUALIFIERS = {"sample", "solvent", "extraction", "method", "procedural", "diluted"}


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
    """Each sample's class, or None if it takes no part, and notes on those."""
    named = {tidy(level).casefold() for level in (*labelling.case, *labelling.control)}
    wanted, cells = in_subset(study, labelling.subset), study.sample_column(response)
    is_specimen = ~pools_and_blanks(study, response)
    # Naming a class of pools asks for them. Naming "control" does not ask for its blanks.
    named -= {cell.casefold() for cell in compress(cells, is_specimen & wanted)}
    is_specimen |= [cell.casefold() in named for cell in cells]
    has_class = is_specimen & [cell not in MISSING for cell in cells]
    is_empty = np.isnan(np.fmax.reduce(study.values, axis=0))
    takes_part = wanted & has_class & ~is_empty
    levels = [cell if kept else None for cell, kept in zip(cells, takes_part, strict=True)]
    notes = []
    if empty := study.samples_where(wanted & is_empty):
        notes.append(
            f"Left out {counted(len(empty), 'sample')} without any value: {listing(empty)}."
        )
    if outside := int((~wanted).sum()):
        notes.append(
            f"Left out {counted(outside, 'sample')} outside the subset {quote(labelling.subset)}."
        )
    if unclassed := study.samples_where(wanted & ~has_class):
        notes.append(
            f"Left out {counted(len(unclassed), 'sample')} (pools, blanks or no class): "
            f"{listing(unclassed)}."
        )
    return levels, notes


def names_a_pool_or_blank(text: str) -> bool:
    words = {word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", text.casefold())}
    return bool(words & _POOL_OR_BLANK) and words <= _POOL_OR_BLANK | _QUALIFIERS


def pools_and_blanks(study: Study, response: int | None) -> Bools:
    """By their class, or by W4M's sampleType column."""
    found = np.zeros(len(study.sample_ids), dtype=bool)
    for position in filter(None, (response, study.samples.locate("sampleType"))):
        found |= list(map(names_a_pool_or_blank, study.sample_column(position)))
    return found
