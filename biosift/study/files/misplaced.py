"""Tables that were given in each other's place, or in place of the matrix."""

from collections.abc import Mapping
from itertools import chain, permutations

import numpy as np

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.text import tidy
from biosift.study.files.cells import holds_text
from biosift.study.files.orientation import level_spreads
from biosift.study.files.sheet import Sheet
from biosift.study.files.splitting import Parts
from biosift.study.files.words import leaning
from biosift.study.tables import FEATURES, MATRIX, SAMPLES, Metadata, Study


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
    is_foreign = samples is not None and ids.isdisjoint(map(tidy, chain(*samples.rows)))
    if is_foreign and FEATURES in sheets and set() < matrix.column_ids <= sheets[FEATURES].row_ids:
        raise swapped(f"the table given as {FEATURES} lists the samples")
    first = matrix.cells(matrix.body[0])[1:]
    texts = sum(holds_text([tidy(cell)]) for cell in first)
    is_narrow = len(first) <= 10 * (texts + 2)  # An export has its annotations beside many samples.
    if not matrices and is_narrow and (_is_metadata(sheets) or (texts and is_foreign)):
        raise _wrong_table(matrix)


def refuse_metadata_as_matrix(sheets: Mapping[str, Sheet], parts: Parts) -> None:
    """Its numeric columns would pass for the measures of a study in one file."""
    if len(parts.row_facts) >= len(parts.matrix.column_ids) and _is_metadata(sheets):
        raise _wrong_table(sheets[MATRIX])


def _is_metadata(sheets: Mapping[str, Sheet]) -> bool:
    matrix = sheets[MATRIX]
    others = (own.column_ids for own in sheets.values() if own is not matrix)
    return matrix.header[0] in (SAMPLES, FEATURES) or any(
        set() < columns <= matrix.column_ids for columns in others
    )


def _wrong_table(matrix: Sheet) -> InputError:
    return InputError(
        f"{named('data_matrix')} holds the wrong table.",
        f"Choose the intensities; this one has the columns {listing(matrix.header[1:], 4)}.",
    )


def refuse_swapped_metadata(study: Study, *, is_turned: bool) -> None:
    """Their ids fit a matrix that lies the other way just as well, so other signs must decide."""
    evidence = _speaks_of_samples(study.samples) - _speaks_of_samples(study.features)
    if is_turned and not evidence:
        # Features differ in level far more than samples do, and are usually more.
        spread = np.subtract(*level_spreads(study.values))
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
    names = table.header[not table.names_its_ids :]
    return int(np.clip(leaning(names), -4, 4)) if table.columns else 0
