"""sampleMetadata and variableMetadata, read as text, with their ids in front."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace

from biosift.core.errors import InputError, listing, quote
from biosift.study.files import sections
from biosift.study.files.facts import distinct
from biosift.study.files.header import names_ids, with_header
from biosift.study.files.ids import counts_rows, metadata_ids
from biosift.study.files.matching import ABSENT, UNLISTED, match_ids
from biosift.study.files.sheet import Sheet, refuse_repeats
from biosift.study.tables import Metadata


def metadata_sheet(sheets: Sequence[Sheet], known_ids: Container[str]) -> Sheet:
    """Of a workbook, the sheet with the most ids of the matrix."""
    if sections.is_mwtab(sheets[0]):
        return sections.mwtab_samples(sheets[0])
    if len(sheets) == 1 or not (tables := readable(sheets, known_ids)):
        return with_header(sheets[0], known_ids)
    counts = [sum(cell.strip() in known_ids for row in own.rows for cell in row) for own in tables]
    best = tables[counts.index(max(counts))]
    return best.noting(f"{best.name} is the sheet {quote(best.tab)}.")


def readable(sheets: Sequence[Sheet], known_ids: Container[str]) -> list[Sheet]:
    """A workbook may also have sheets of prose."""
    tables = []
    for sheet in sheets:
        with suppress(InputError):
            table = with_header(sheet, known_ids)
            tables += [table] if table.rows else []
    return tables


def read_metadata(sheet: Sheet, *axes: Sequence[str]) -> tuple[Metadata, list[str]]:
    """`axes` are the matrix's ids. Returns notes too."""
    header, at = sheet.header, metadata_ids(sheet, *axes)
    if "Term Source REF" in sheet.names or "Source Name" in sheet.names:  # ISA-Tab repeats names.
        header = distinct(header)
    for line in (
        line for line, row in zip(sheet.body, sheet.rows, strict=True) if not row[at].strip()
    ):
        raise InputError(f"{sheet.name}, line {line.number} has no id.", "Add one.")
    names_them = bool(at) or (sheet.names_first_column and names_ids(header[0]))
    table = Metadata(sheet.name, header, sheet.rows, names_them, [""] * sheet.margin + header)
    if not at:
        return checked(table), [*sheet.notes]
    has_numbers = counts_rows(header[0] * sheet.names_first_column, sheet.column(0))
    order = [at, *(own for own in range(has_numbers, len(header)) if own != at)]
    header, *rows = ([row[own] for own in order] for row in (header, *sheet.rows))
    note = f"The ids of {sheet.name} are in its column {quote(header[0])}."
    return checked(replace(table, header=header, rows=rows)), [*sheet.notes, note]


def with_unlisted(table: Metadata, samples: Sequence[str]) -> tuple[Metadata, list[str]]:
    """A program exports every injection, and a study's metadata often omits pools and blanks."""
    rows = zip(samples, match_ids(samples, table.ids), strict=True)
    absent = [name for name, row in rows if row == ABSENT]
    if not 0 < 2 * len(absent) < len(samples):
        return table, []
    return table.with_ids(absent), [
        f"{UNLISTED}, so they have no class there: {listing(absent, 100)}."
    ]


def checked(table: Metadata) -> Metadata:
    refuse_repeats(filter(None, table.columns), table.name, "column")
    refuse_repeats(table.ids, table.name, "id")
    return table
