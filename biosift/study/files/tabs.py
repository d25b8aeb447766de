"""Which sheet of a workbook holds the measures, and which describe its samples or features."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from biosift.core.errors import InputError, listing
from biosift.core.naming import named
from biosift.study.files.choices import Reading, chosen
from biosift.study.files.layouts import TABLE, recognise
from biosift.study.files.matching import loosely
from biosift.study.files.measures import Survey, listed_by
from biosift.study.files.metadata import readable
from biosift.study.files.orientation import unclear_orientation
from biosift.study.files.sheet import Sheet
from biosift.study.files.words import FACT, leaning
from biosift.study.tables import FEATURES, SAMPLES


def sheet_of_measures(sheets: Sequence[Sheet], wanted: str) -> Sheet:
    tabs = [sheet.tab for sheet in sheets]
    if wanted:
        return sheets[tabs.index(chosen(tabs, wanted, "sheet"))]
    if len(sheets) == 1:
        return sheets[0]
    numeric = {}
    for sheet in sheets:
        with suppress(InputError):
            layout, table, _ = recognise(sheet)
            texts = Survey(table, layout, Reading()).texts
            measures = [n for at, n in enumerate(table.names) if at not in texts and n not in FACT]
            if layout is not TABLE or 2 * len(measures) >= len(table.names):
                numeric[sheet.tab] = table

    def describes_another(own: Sheet) -> bool:
        return any(
            listed_by(own, it.names[1:], loosely) for it in numeric.values() if it is not own
        )

    fits = [tab for tab, own in numeric.items() if not describes_another(own)]
    if len(fits) != 1:
        raise InputError(
            "The workbook has several sheets that could hold the measures.",
            f"Choose one with {named('sheet')}: {listing(fits or tabs, most=30)}.",
        )
    return sheets[tabs.index(fits[0])]


def describing(survey: Survey, others: Sequence[Sheet]) -> list[Sheet]:
    """The sheets that list the measures' columns or rows, each named for what it describes."""
    sheet, found = survey.sheet, []
    columns = [name for at, name in enumerate(sheet.names) if at and at not in survey.texts]
    for other in readable(others, sheet):
        if 2 * len(other.column_ids.intersection(columns)) > len(columns):
            continue  # The same measures again, such as before their normalisation.
        labels = (sheet.column(at) for at in sorted({0} | survey.texts)[:3])
        if listed_by(other, columns, loosely):
            found.append((other, -1))
        elif any(len(listed_by(other, ids, loosely)) * 2 > len(ids) for ids in labels):
            found.append((other, 1))
    side = survey.choices.samples_in
    side = survey.layout.samples_in if side == "auto" else side
    votes = leaning(sheet.names[at] for at in {0} | survey.texts)
    votes += sum(axis * leaning([other.tab, *other.names]) for other, axis in found)
    rows_are_samples = {"rows": 1, "columns": -1}.get(side, votes)
    if found and not rows_are_samples:
        raise unclear_orientation()
    return [
        replace(other, name=SAMPLES if axis * rows_are_samples > 0 else FEATURES)
        for other, axis in found
    ]
