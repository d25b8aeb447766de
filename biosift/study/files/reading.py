"""The one reader behind every command."""

import filecmp
import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.parallel import using_any_cores
from biosift.study.files.matching import TURNED, assemble
from biosift.study.files.matrix import read_matrix
from biosift.study.files.metadata import read_metadata
from biosift.study.files.misplaced import refuse_misplaced, refuse_swapped_metadata
from biosift.study.files.sheet import open_sheet
from biosift.study.tables import FEATURES, MATRIX, SAMPLES, TABLES, Study

_OPTIONS = {MATRIX: "data_matrix", SAMPLES: "sample_metadata", FEATURES: "variable_metadata"}
_ENDINGS = [
    kind + packing for kind in (".tsv", ".csv", ".txt", ".tabular") for packing in ("", ".gz")
]

PathLike = str | Path


def read_study(
    folder: PathLike | None = None,
    *,
    data_matrix: PathLike | None = None,
    sample_metadata: PathLike | None = None,
    variable_metadata: PathLike | None = None,
) -> Study:
    """Read a folder of W4M tables, or tables named one by one, which take precedence."""
    given = dict(zip(TABLES, (data_matrix, sample_metadata, variable_metadata), strict=True))
    paths = _locate(folder, given)
    sheets = {MATRIX: open_sheet(paths[MATRIX], MATRIX, holds_text=False)}
    known = sheets[MATRIX].row_ids | sheets[MATRIX].column_ids
    sheets |= {name: open_sheet(paths[name], name, known) for name in paths if name != MATRIX}
    for first, second in combinations(paths, 2):
        if filecmp.cmp(paths[first], paths[second], shallow=False):
            raise InputError(
                f"The same table was given as {first} and as {second}.", "Choose each table once."
            )
    notes = [note for sheet in sheets.values() for note in sheet.notes]
    try:
        with using_any_cores():
            matrix = read_matrix(sheets[MATRIX])
        metadata = [read_metadata(sheets[n]) if n in sheets else None for n in (SAMPLES, FEATURES)]
        study = assemble(matrix, *metadata)
    except InputError:
        refuse_misplaced(sheets)
        raise
    refuse_swapped_metadata(study, is_turned=TURNED in study.notes)
    sources = {_OPTIONS[table]: path for table, path in paths.items()}
    return replace(study, notes=[*notes, *study.notes], sources=sources)


def _locate(folder: PathLike | None, files: Mapping[str, PathLike | None]) -> dict[str, Path]:
    if folder is not None and not os.path.isdir(folder):  # noqa: PTH112  A name may be too long.
        raise InputError(
            f"{quote(folder)} is not a folder.",
            "Give the folder that holds dataMatrix.tsv and sampleMetadata.tsv, or name the files "
            f"with {named('data_matrix')} and {named('sample_metadata')}.",
        )
    paths = {}
    for table, given in files.items():
        if given is not None:
            paths[table] = Path(given)
        elif folder is not None:
            found = [path for e in _ENDINGS if (path := Path(folder, table + e)).is_file()]
            if len(found) > 1 and found[0].suffix != ".tsv":
                raise InputError(
                    f"{quote(folder)} holds {listing(path.name for path in found)}.", "Keep one."
                )
            if found:
                paths[table] = found[0]
    if MATRIX not in paths:
        where = f"{quote(folder)} has no dataMatrix.tsv" if folder else "No study was given"
        raise InputError(f"{where}.", f"Give a folder of W4M tables, or {named('data_matrix')}.")
    return paths
