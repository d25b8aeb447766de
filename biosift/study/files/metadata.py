"""sampleMetadata and variableMetadata, read as text."""

from biosift.core.errors import InputError
from biosift.study.files.sheet import Sheet, refuse_repeats
from biosift.study.tables import Metadata

_MOST_CELLS = 20_000_000


def read_metadata(sheet: Sheet) -> Metadata:
    if len(sheet.body) * len(sheet.header) > _MOST_CELLS:
        raise InputError(
            f"{sheet.name} has more than {_MOST_CELLS:,} cells.",
            "Check that it is not the dataMatrix, or remove columns.",
        )
    return checked(Metadata(sheet.name, sheet.header, sheet.rows(sheet.body), sheet.names_its_ids))


def checked(table: Metadata) -> Metadata:
    refuse_repeats(filter(None, table.columns), table.name, "column")
    refuse_repeats(table.ids, table.name, "id")
    return table
