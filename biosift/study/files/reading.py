"""The one reader behind every command."""

import filecmp
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.options import refuse_unknown
from biosift.core.parallel import using_any_cores
from biosift.study.files import isa, w4m
from biosift.study.files.choices import Reading
from biosift.study.files.facts import extended, facts_of
from biosift.study.files.layouts import LONG, MAF, TABLE, recognise
from biosift.study.files.long import split_long
from biosift.study.files.matching import TURNED, assemble
from biosift.study.files.measures import Survey
from biosift.study.files.metadata import metadata_sheet, read_metadata, with_unlisted
from biosift.study.files.misplaced import (
    refuse_metadata_as_matrix,
    refuse_misplaced,
    refuse_swapped_metadata,
)
from biosift.study.files.orientation import has_samples_in_rows
from biosift.study.files.sheet import Sheet, open_sheets
from biosift.study.files.splitting import Parts, split_sheet
from biosift.study.files.tabs import describing, sheet_of_measures
from biosift.study.tables import BELOW_LIMIT, FEATURES, MATRIX, SAMPLES, TABLES, Study

_OPTIONS = {MATRIX: "data_matrix", SAMPLES: "sample_metadata", FEATURES: "variable_metadata"}
_ENDINGS = [
    kind + packing for kind in (".tsv", ".csv", ".txt", ".tabular") for packing in ("", ".gz")
] + [".xlsx", ".xls", ".xlsb", ".ods"]

PathLike = str | Path


def read_study(
    folder: PathLike | None = None,
    *,
    data_matrix: PathLike | None = None,
    sample_metadata: PathLike | None = None,
    variable_metadata: PathLike | None = None,
    **options: Any,
) -> Study:
    """Read a folder of W4M tables, or one export. Tables named one by one take precedence.

    The options are those of `import_study`.
    """
    choices = Reading.take(options)
    refuse_unknown(options, Reading)
    given = dict(zip(TABLES, (data_matrix, sample_metadata, variable_metadata), strict=True))
    paths = _locate(folder, given)
    opened = {name: open_sheets(path, name) for name, path in paths.items()}
    for first, second in combinations(paths, 2):
        if filecmp.cmp(paths[first], paths[second], shallow=False):
            raise InputError(
                f"The same table was given as {first} and as {second}.", "Choose each table once."
            )
    tabs = opened.pop(MATRIX)
    main = sheet_of_measures(tabs, choices.sheet)
    layout, matrix, described = recognise(main)
    sheets = {name: metadata_sheet(own, matrix) for name, own in opened.items()}
    survey = Survey(matrix, layout, choices)
    if layout is MAF:
        sheets = isa.joined(sheets, paths, survey.filled_columns())
    siblings = describing(survey, [tab for tab in tabs if tab is not main]) if tabs[1:] else []
    try:
        with using_any_cores():
            study = _read(survey, described, sheets, siblings)
    except InputError:
        if layout is TABLE:
            refuse_misplaced({MATRIX: matrix, **sheets})
        raise
    notes = [*_sheet_notes(tabs, main, siblings), *study.notes]
    sources = {_OPTIONS[table]: path for table, path in paths.items()}
    side = f" with samples in {'rows' if TURNED in notes else 'columns'}" * (layout is TABLE)
    return replace(study, notes=notes, sources=sources, layout=layout.name + side, reading=choices)


def _read(
    survey: Survey, described: list[Sheet], given: Mapping[str, Sheet], siblings: list[Sheet]
) -> Study:
    """Metadata comes from its own file, or else from another sheet. The facts are added to it."""
    sheets = {own.name: own for own in reversed(siblings)} | dict(given)
    survey = replace(survey, samples=sheets.get(SAMPLES), features=sheets.get(FEATURES))
    parts = split_long(survey) if survey.layout is LONG else split_sheet(survey, described)
    refuse_metadata_as_matrix({MATRIX: survey.sheet, **given}, parts)
    sides = (survey.choices.samples_in, survey.layout.samples_in)
    turn = next((side == "rows" for side in sides if side != "auto"), None)
    may_be_swapped = turn is None and bool(given)
    if turn is None and not sheets:
        turn = has_samples_in_rows(parts)
    axes = (parts.matrix.column_ids, parts.matrix.row_ids)[:: -1 if turn else 1]
    axes_of = {SAMPLES: axes, FEATURES: axes[::-1]}
    tables, notes = {}, list(parts.notes)
    for name, sheet in sheets.items():
        tables[name], said = read_metadata(sheet, *axes_of[name])
        notes += said
    for sheet in (own for own in siblings if own is not sheets[own.name]):
        more, _ = read_metadata(sheet, *axes_of[sheet.name])
        tables[sheet.name] = extended(
            tables[sheet.name], more.ids, facts_of(more.header, more.rows)
        )
    if survey.layout is not TABLE and SAMPLES in tables:
        tables[SAMPLES], said = with_unlisted(tables[SAMPLES], axes[0])
        notes += said
    study = assemble(parts.matrix, tables.get(SAMPLES), tables.get(FEATURES), turn)
    if may_be_swapped:
        refuse_swapped_metadata(study, is_turned=TURNED in study.notes)
    units = (survey.choices.rt_unit, survey.layout.rt_unit)
    rt_unit = next((unit for unit in units if unit != "auto"), "auto")
    return _with_facts(replace(study, notes=[*notes, *study.notes]), parts, rt_unit)


def _with_facts(study: Study, parts: Parts, rt_unit: str) -> Study:
    is_turned, matrix = TURNED in study.notes, parts.matrix
    axes = [(matrix.row_ids, parts.row_facts), (matrix.column_ids, parts.column_facts)]
    (features, of_features), (samples, of_samples) = axes[:: -1 if is_turned else 1]
    notes = [
        f"From the file to {table}: {listing((name for name, _ in facts), most=100)}."
        for table, facts in ((SAMPLES, of_samples), (FEATURES, of_features))
        if facts
    ]
    of_samples, sample_notes = w4m.for_samples(of_samples)
    of_features, feature_notes = w4m.for_features(of_features, rt_unit)
    if parts.low is not None:
        counts = parts.low.sum(axis=0 if is_turned else 1)
        of_features.append((BELOW_LIMIT, [str(count or "NA") for count in counts]))
        notes.append(f"{quote(BELOW_LIMIT)} counts each feature's values that were too low.")
    return replace(
        study,
        samples=extended(study.samples, samples, of_samples),
        features=extended(study.features, features, of_features),
        notes=[*study.notes, *notes, *sample_notes, *feature_notes],
    )


def _sheet_notes(tabs: Sequence[Sheet], main: Sheet, siblings: Sequence[Sheet]) -> list[str]:
    uses = {main.tab: "the measures"} | {own.tab: own.name for own in siblings}
    said = (f"{quote(own.tab)}: {uses.get(own.tab, 'not read')}" for own in tabs)
    return [f"Sheet {'; '.join(said)}."] if tabs[1:] else []


def _locate(folder: PathLike | None, files: Mapping[str, PathLike | None]) -> dict[str, Path]:
    if folder is not None and not os.path.isdir(folder):  # noqa: PTH112  A name may be too long.
        if not os.path.exists(folder):  # noqa: PTH110
            raise InputError(
                f"{quote(folder)} is not a folder or a file.",
                "Give an export, or the folder that holds dataMatrix.tsv and sampleMetadata.tsv.",
            )
        if files[MATRIX] is not None:
            raise InputError(f"Give {quote(folder)} or {named('data_matrix')}, not both.")
        folder, files = None, {**files, MATRIX: folder}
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
    if MATRIX not in paths and folder is not None:
        paths = isa.study_in(Path(folder)) | paths
    if MATRIX not in paths:
        where = f"{quote(folder)} has no dataMatrix.tsv" if folder else "No study was given"
        raise InputError(f"{where}.", "Give a folder of W4M tables, or one file.")
    return paths
