"""Three tables become one study: ids are matched, then sorted."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.errors import InputError, counted, listing, quote
from biosift.core.naming import named
from biosift.core.text import r_name
from biosift.study.files.sheet import refuse_repeats
from biosift.study.tables import Metadata, Study, check_size

ABSENT = -1
UNLISTED = "sampleMetadata does not list these"
KEPT = "kept in the output"
TURNED = "dataMatrix has samples in rows, so it was transposed."
_LEAST_NUMBERED_ROWS = 8
_FILE_NAME = re.compile(
    r"(.*[\\/])?(.+?)\.(mzx?ml|mzdata|raw|d|cdf|wiff2?|abf|dia)( \(F\d+\))?", re.IGNORECASE
)


@dataclass(frozen=True)
class Matrix:
    """values: (rows, columns), as they lie in the file."""

    values: Floats
    row_ids: list[str]
    column_ids: list[str]
    corner: str = ""

    def __post_init__(self) -> None:
        refuse_repeats(self.column_ids, "dataMatrix", "column")
        refuse_repeats(self.row_ids, "dataMatrix", "id")


def loosely(name: str) -> str:
    """What is left of a name whatever R, letter case or a raw file's path did to it."""
    found = _FILE_NAME.fullmatch(name := name.strip())
    return r_name(found[2] if found else name).casefold()


def match_ids(wanted: Sequence[str], offered: Sequence[str]) -> list[int]:
    """Each wanted id's position among those offered, or ABSENT.

    Another spelling (X17 for 17, a.b for a-b, s1 or S1.raw for S1) matches when it is one to one.
    """
    position = {name: at for at, name in enumerate(offered)}
    found = [position.get(name, ABSENT) for name in wanted]
    for spell in (r_name, loosely):
        if ABSENT not in found:
            break
        groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for at, name in enumerate(wanted):
            if found[at] == ABSENT:
                groups[spell(name)][0].append(at)
        for at in set(range(len(offered))).difference(found):
            groups[spell(offered[at])][1].append(at)
        for lost, spare in groups.values():
            if len(lost) == len(spare) == 1 and _are_alike(wanted[lost[0]], offered[spare[0]]):
                found[lost[0]] = spare[0]
    return found


def _are_alike(one: str, other: str) -> bool:
    """R gives a+b and a-b one name, but neither is the other's spelling."""
    bare = {_FILE_NAME.sub(r"\2", n) if _FILE_NAME.fullmatch(n) else n for n in (one, other)}
    return len({*map(str.casefold, bare)}) == 1 or any(name == r_name(name) for name in bare)


def assemble(
    matrix: Matrix, samples: Metadata | None, features: Metadata | None, turn: bool | None = None
) -> Study:
    """`turn` says whether the samples are in rows. Without it, the ids must show that."""
    notes = []
    _refuse_ids_among_values(matrix)
    if _lies_on_its_side(matrix, samples, features) if turn is None else turn:
        matrix = Matrix(matrix.values.T, matrix.column_ids, matrix.row_ids)
        notes.append(TURNED)
    check_size(*matrix.values.shape)
    samples = samples or _ids_only("sampleMetadata", matrix.column_ids)
    features = features or _ids_only("variableMetadata", matrix.row_ids)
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
        features = features.with_ids(sorted(absent))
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


def _refuse_ids_among_values(matrix: Matrix) -> None:
    """Intensities do not number the rows, unless every column holds ranks."""
    ids, count = matrix.row_ids, len(matrix.row_ids)
    numbered = enumerate(ids, 0 if "0" in ids[:1] else 1)
    if count >= _LEAST_NUMBERED_ROWS and all(name == str(number) for number, name in numbered):
        numbers = np.arange(2 * count)
        first, *others = (len(np.intersect1d(own, numbers)) == count for own in matrix.values.T[:2])
        if first and not any(others):
            raise InputError(
                "The first column of dataMatrix seems to count its rows, and the column "
                f"{quote(matrix.column_ids[0])} to hold the ids.",
                "If so, put that in its place.",
            )


def _remedy(absent: Sequence[str], table: Metadata) -> str:
    for position, column in enumerate(table.columns, start=1):
        if set(absent) <= set(table.column(position)):
            return f"They are in its column {quote(column)}. Move that column to the front."
    return (
        f"Its ids are {listing(table.ids, most=3)}. Add the rows or correct the ids. If these are "
        f"no samples, set {named('first_measure')} or {named('last_measure')}."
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
        notes.append(f"Matched to {table.name} by another spelling: {listing(renamed)}.")
    if unused := sorted(set(range(len(spelling))).difference(rows)):
        names = listing(spelling[row] for row in unused)
        notes.append(f"In {table.name} but not in dataMatrix, and {KEPT}: {names}.")
    return notes
