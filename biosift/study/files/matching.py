"""Three tables become one study: ids are matched, then sorted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.errors import InputError, counted, listing, quote
from biosift.core.text import r_name
from biosift.study.files.matrix import Matrix
from biosift.study.files.row_numbers import refuse_ids_among_values, refuse_numbered_metadata
from biosift.study.tables import Metadata, Study, check_size

ABSENT = -1
TURNED = "dataMatrix has samples in rows, so it was transposed."


def match_ids(wanted: Sequence[str], offered: Sequence[str]) -> list[int]:
    """Each wanted id's position among those offered, or ABSENT.

    A name that R rewrote (X17 for 17, a.b for a-b) matches when the match is one to one.
    """
    position = {name: at for at, name in enumerate(offered)}
    found = [position.get(name, ABSENT) for name in wanted]
    if ABSENT not in found:
        return found
    groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for at, name in enumerate(wanted):
        if found[at] == ABSENT:
            groups[r_name(name)][0].append(at)
    for at in set(range(len(offered))).difference(found):
        groups[r_name(offered[at])][1].append(at)
    for key, (lost, spare) in groups.items():
        if len(lost) == len(spare) == 1 and key in (wanted[lost[0]], offered[spare[0]]):
            found[lost[0]] = spare[0]
    return found


def assemble(matrix: Matrix, samples: Metadata | None, features: Metadata | None) -> Study:
    notes = []
    refuse_ids_among_values(matrix.values, matrix.row_ids, matrix.column_ids[0])
    if _lies_on_its_side(matrix, samples, features):
        matrix = Matrix(matrix.values.T, matrix.column_ids, matrix.row_ids)
        notes.append(TURNED)
    check_size(*matrix.values.shape)
    samples = samples or _ids_only("sampleMetadata", matrix.column_ids)
    features = features or _ids_only("variableMetadata", matrix.row_ids)
    refuse_numbered_metadata(samples, matrix.column_ids)
    refuse_numbered_metadata(features, matrix.row_ids)
    sample_rows = match_ids(matrix.column_ids, samples.ids)
    feature_rows = match_ids(matrix.row_ids, features.ids)
    if absent := _absent(matrix.column_ids, sample_rows):
        raise InputError(
            f"sampleMetadata lacks {counted(len(absent), 'sample')} of dataMatrix: "
            f"{listing(absent)}.",
            _remedy(absent, samples),
        )
    if matrix.corner in set(samples.ids).difference(matrix.column_ids):
        raise InputError(
            f"dataMatrix names the sample {quote(matrix.corner)} above its id column.",
            "Start the header with a cell for that column.",
        )
    absent = _absent(matrix.row_ids, feature_rows)
    if len(absent) == len(feature_rows):
        raise InputError(
            "variableMetadata has none of the features of dataMatrix, such as "
            f"{quote(absent[0])}; its first column holds {listing(features.ids, most=3)}.",
            "Check that the tables belong together.",
        )
    notes += _matching_notes(matrix.column_ids, sample_rows, samples)
    notes += _matching_notes(matrix.row_ids, feature_rows, features)
    if absent:
        notes.append(
            f"Added to variableMetadata, from dataMatrix: {listing(sorted(absent), most=20)}."
        )
        padding = ["NA"] * len(features.columns)
        features = replace(
            features, rows=[*features.rows, *([n, *padding] for n in sorted(absent))]
        )
        feature_rows = match_ids(matrix.row_ids, features.ids)

    feature_ids, feature_order = _sorted(feature_rows, features)
    sample_ids, sample_order = _sorted(sample_rows, samples)
    values = np.ascontiguousarray(matrix.values)
    _reorder(values, feature_order, np.array(sample_order))
    return Study(
        values,
        samples,
        features,
        np.array(sample_rows)[sample_order],
        np.array(feature_rows)[feature_order],
        sample_ids,
        feature_ids,
        notes,
    )


def turned_to(features: Sequence[str], study: Study) -> Study:
    """A lone dataMatrix does not show which way it lies; the features that a model needs do."""
    if study.samples.columns or study.features.columns:
        return study
    if not _runs_across(features, study.feature_ids, study.sample_ids):
        return study
    matrix = Matrix(study.values.copy(), [*study.feature_ids], [*study.sample_ids])
    samples = _ids_only("sampleMetadata", study.features.ids)
    turned = assemble(matrix, samples, None)
    return replace(turned, notes=[*study.notes, *turned.notes], sources=study.sources)


def _reorder(values: Floats, rows: list[int], columns: Ints) -> None:
    """values[rows][:, columns] in place, cycle by cycle: a copy would double the memory."""
    is_placed = [False] * len(rows)
    for start in range(len(rows)):
        if is_placed[start]:
            continue
        first, row = values[start].copy(), start
        while not is_placed[row]:
            source = first if rows[row] == start else values[rows[row]]
            source.take(columns, out=values[row], mode="clip")
            is_placed[row], row = True, rows[row]


def _lies_on_its_side(matrix: Matrix, samples: Metadata | None, features: Metadata | None) -> bool:
    """Beyond doubt: the rows are all samples, and the columns are not, or are all features."""
    if samples is None:
        return features is not None and _runs_across(
            features.ids, matrix.row_ids, matrix.column_ids
        )
    if len(matrix.row_ids) > 2 * len(samples.rows):
        return False
    strays = match_ids(matrix.row_ids, samples.ids).count(ABSENT)
    as_samples = match_ids(matrix.column_ids, samples.ids)
    if set(as_samples) == {ABSENT}:  # A few stray rows are then named as the samples they are.
        return 2 * strays < len(matrix.row_ids)
    if strays:
        return False
    # Numbered ids match either way round, so the counts or the features must decide.
    if features is None:
        if ABSENT not in as_samples and len(samples.rows) not in matrix.values.shape:
            raise InputError(
                "Both the rows and the columns of dataMatrix have the ids of samples, so it is "
                "not clear which way it lies.",
                "Give variableMetadata too, or name the features.",
            )
        return len(matrix.column_ids) != len(samples.rows) == len(matrix.row_ids)
    fits_as_it_is = ABSENT not in as_samples + match_ids(matrix.row_ids, features.ids)
    return not fits_as_it_is and ABSENT not in match_ids(matrix.column_ids, features.ids)


def _runs_across(features: Sequence[str], rows: Sequence[str], columns: Sequence[str]) -> bool:
    """Whether these features are the matrix's columns, and none is a row."""
    is_absent = set(features).isdisjoint(rows)
    return is_absent and 2 * len(set(features).intersection(columns)) > len(features)


def _remedy(absent: Sequence[str], table: Metadata) -> str:
    for position, column in enumerate(table.columns, start=1):
        if set(absent) <= set(table.column(position)):
            return f"They are in its column {quote(column)}. Move that column to the front."
    if {name.casefold() for name in absent} <= {name.casefold() for name in table.ids}:
        return "Its ids differ from these in letter case. Spell them alike in both tables."
    return (
        f"Its first column holds {listing(table.ids, most=3)}. Add the rows or correct the ids. "
        "Columns that describe the features, such as m/z, belong in variableMetadata."
    )


def _ids_only(name: str, ids: Sequence[str]) -> Metadata:
    return Metadata(name, [name], [[identifier] for identifier in ids])


def _absent(ids: Sequence[str], rows: Sequence[int]) -> list[str]:
    return [name for name, row in zip(ids, rows, strict=True) if row == ABSENT]


def _sorted(rows: Sequence[int], table: Metadata) -> tuple[list[str], list[int]]:
    """The ids in sorted order as the metadata spells them, and the matrix's positions of those."""
    spelling = table.ids
    ids = [spelling[row] for row in rows]
    order = sorted(range(len(ids)), key=ids.__getitem__)
    return [ids[at] for at in order], order


def _matching_notes(ids: Sequence[str], rows: Sequence[int], table: Metadata) -> list[str]:
    spelling, notes = table.ids, []
    pairs = ((name, spelling[row]) for name, row in zip(ids, rows, strict=True) if row != ABSENT)
    if renamed := [f"{name} = {own}" for name, own in pairs if name != own]:
        notes.append(f"Matched to {table.name} as R rewrites names: {listing(renamed)}.")
    if unused := sorted(set(range(len(spelling))).difference(rows)):
        names = listing(spelling[row] for row in unused)
        notes.append(f"In {table.name} but not in dataMatrix, and kept in the output: {names}.")
    return notes
