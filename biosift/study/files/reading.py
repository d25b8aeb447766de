"""The one reader behind every command."""

import filecmp
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from biosift.core.errors import InputError, listing, quote
from biosift.core.parallel import using_any_cores
from biosift.study.files.matching import assemble
from biosift.study.files.matrix import read_matrix
from biosift.study.files.metadata import read_metadata
from biosift.study.files.sheet import Sheet, open_sheet
from biosift.study.tables import Study, tidy

MATRIX, SAMPLES, FEATURES = TABLES = ("dataMatrix", "sampleMetadata", "variableMetadata")
_FLAGS = {MATRIX: "--data-matrix", SAMPLES: "--sample-metadata", FEATURES: "--variable-metadata"}
_ENDINGS = [
    kind + packing for kind in (".tsv", ".csv", ".txt", ".tabular") for packing in ("", ".gz")
]
_IDS_COMPARED = 20_000

PathLike = str | Path


def read_study(
    folder: PathLike | None = None,
    *,
    data_matrix: PathLike | None = None,
    sample_metadata: PathLike | None = None,
    variable_metadata: PathLike | None = None,
) -> Study:
    """Read a folder of W4M tables, or tables named one by one, which take precedence."""
    named = dict(zip(TABLES, (data_matrix, sample_metadata, variable_metadata), strict=True))
    paths = _locate(folder, named)
    sheets = {MATRIX: open_sheet(paths[MATRIX], MATRIX, holds_text=False)}
    known = _row_ids(sheets[MATRIX]) | _column_ids(sheets[MATRIX])
    sheets |= {name: open_sheet(paths[name], name, known) for name in paths if name != MATRIX}
    for first, second in combinations(paths, 2):
        if filecmp.cmp(paths[first], paths[second], shallow=False):
            raise InputError(
                f"The same table was given as {first} and as {second}. Choose each table once."
            )
    notes = [note for sheet in sheets.values() for note in sheet.notes]
    try:
        with using_any_cores():
            matrix = read_matrix(sheets[MATRIX])
        metadata = [read_metadata(sheets[n]) if n in sheets else None for n in (SAMPLES, FEATURES)]
        study = assemble(matrix, *metadata)
    except InputError:
        _refuse_swapped(sheets)
        raise
    sources = {_FLAGS[table]: path for table, path in paths.items()}
    return replace(study, notes=[*notes, *study.notes], sources=sources)


def _locate(folder: PathLike | None, named: Mapping[str, PathLike | None]) -> dict[str, Path]:
    if folder is not None and not Path(folder).is_dir():
        raise InputError(
            f"{quote(folder)} is not a folder. Give the folder that holds dataMatrix.tsv and "
            "sampleMetadata.tsv, or name the files with --data-matrix and --sample-metadata."
        )
    paths = {}
    for table, given in named.items():
        if given is not None:
            paths[table] = Path(given)
        elif folder is not None:
            found = [path for e in _ENDINGS if (path := Path(folder, table + e)).is_file()]
            if len(found) > 1 and found[0].suffix != ".tsv":
                raise InputError(
                    f"{quote(folder)} holds {listing(path.name for path in found)}. Keep one."
                )
            if found:
                paths[table] = found[0]
    if MATRIX not in paths:
        where = f"{quote(folder)} has no dataMatrix.tsv" if folder else "No study was given"
        raise InputError(f"{where}. Give a folder of W4M tables, or --data-matrix.")
    return paths


def _row_ids(sheet: Sheet) -> set[str]:
    """Roughly, and without parsing the rest of each row."""
    cells = (
        sheet.data[line.start : min(line.stop, line.start + 300)].split(sheet.separator.encode())[0]
        for line in sheet.body[:_IDS_COMPARED]
    )
    return {tidy(cell.decode(errors="ignore")).strip('"') for cell in cells}


def _column_ids(sheet: Sheet) -> set[str]:
    return {tidy(name) for name in sheet.header[1:]}


def _refuse_swapped(sheets: Mapping[str, Sheet]) -> None:
    """A matrix is the table whose columns are another table's rows."""
    rows = {name: _row_ids(sheet) for name, sheet in sheets.items()}

    def is_matrix(name: str) -> bool:
        columns = _column_ids(sheets[name])
        return any(2 * len(columns & rows[other]) > len(columns) for other in rows if other != name)

    matrices = [name for name in sheets if is_matrix(name)]
    remedy = "The tables seem to be swapped; give each one its own place."
    if matrices and MATRIX not in matrices:
        raise InputError(f"The table given as {matrices[0]} looks like the dataMatrix. {remedy}")
    columns = _column_ids(sheets[MATRIX])
    lists_samples = columns and columns <= rows.get(FEATURES, set())
    if lists_samples and not (columns | rows[MATRIX]) & rows.get(SAMPLES, set()):
        raise InputError(f"The table given as {FEATURES} lists the samples. {remedy}")
