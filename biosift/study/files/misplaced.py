"""Tables that were given in each other's place, or in place of the matrix."""

import re
from collections.abc import Mapping
from itertools import permutations

import numpy as np

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.text import as_numbers, tidy
from biosift.stats.ranks import average_ranks
from biosift.study.files.sheet import Sheet, split
from biosift.study.tables import FEATURES, MATRIX, SAMPLES, Metadata, Study

_OF_SAMPLES = re.compile(
    r"sample|class|group|subject|patient|batch|injection|treat|diagnos|status|condition|genotype"
    r"|^(sex|gender|age|bmi)$"
)
_OF_FEATURES = re.compile(
    r"variable|feature|^(m/?z|rt)(med|min|max|$|\W)|retention|pcgroup|adduct|isotop|formula|mass"
    r"|hmdb|kegg|chebi|inchi|pathway|compound|metabolite|chemical|^gene|probe"
)
_FEW_CELLS = 200  # Along each side: enough to see which way the levels differ.


def swapped(evidence: str, otherwise: str = "") -> InputError:
    remedy = f"Give each one its own place. {otherwise}".strip()
    return InputError(f"The tables seem swapped: {evidence}.", remedy)


def refuse_misplaced(sheets: Mapping[str, Sheet]) -> None:
    """For tables that could not be read. A matrix's columns are another table's rows."""
    matrix, samples = sheets[MATRIX], sheets.get(SAMPLES)
    matrices = [
        name
        for (name, own), (_, other) in permutations(sheets.items(), 2)
        if 2 * len(own.column_ids & other.row_ids) > len(own.column_ids)
    ]
    if matrices and MATRIX not in matrices:
        raise swapped(f"the table given as {matrices[0]} looks like the dataMatrix")
    ids = matrix.column_ids | matrix.row_ids
    is_foreign = samples is not None and ids.isdisjoint(samples.row_ids)
    if is_foreign and FEATURES in sheets and set() < matrix.column_ids <= sheets[FEATURES].row_ids:
        raise swapped(f"the table given as {FEATURES} lists the samples")
    first = split(matrix.body[0].text(matrix.data), matrix.separator)[1:]
    holds_text = as_numbers(list(map(tidy, first))) is None
    is_metadata = matrix.header[0] in (SAMPLES, FEATURES) or any(
        own.column_ids and own.column_ids <= matrix.column_ids
        for own in sheets.values()
        if own is not matrix
    )
    if not matrices and (is_metadata or (holds_text and is_foreign)):
        raise InputError(
            f"{named('data_matrix')} holds the wrong table.",
            f"Choose the intensities; this one has the columns {listing(matrix.header[1:], 4)}.",
        )


def refuse_swapped_metadata(study: Study, *, is_turned: bool) -> None:
    """Their ids fit a matrix that lies the other way just as well, so other signs must decide."""
    evidence = _speaks_of_samples(study.samples) - _speaks_of_samples(study.features)
    if is_turned and not evidence:
        steps = [-(-side // _FEW_CELLS) for side in study.values.shape]
        few = study.values[:: steps[0], :: steps[1]]
        ranks = average_ranks(few.ravel()).reshape(few.shape) / few.size
        # Features differ in level far more than samples do, and are usually more.
        spread = ranks.mean(axis=1).std() - ranks.mean(axis=0).std()
        evidence = np.sign(spread if abs(spread) > 0.1 else np.subtract(*study.values.shape))
    if evidence < (0 if is_turned else -2):
        raise swapped(
            f"{named('sample_metadata')} lists features, such as {quote(study.sample_ids[0])}",
            f"If those are samples, name their column '{SAMPLES}'.",
        )


def _speaks_of_samples(table: Metadata) -> int:
    """Positive if its columns are named like a sample's facts, negative if like a feature's."""
    if table.header[0] in (SAMPLES, FEATURES) and table.names_its_ids and table.columns:
        return 10 if table.header[0] == SAMPLES else -10
    names = [name.casefold() for name in table.header[not table.names_its_ids :]]
    signs = (-1 if _OF_FEATURES.search(n) else bool(_OF_SAMPLES.search(n)) for n in names)
    return int(np.clip(sum(signs), -4, 4)) if table.columns else 0
