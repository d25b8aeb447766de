"""What the user can say about a file that allows several readings."""

from collections.abc import Sequence
from dataclasses import dataclass

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.options import Settings, option


@dataclass(frozen=True, kw_only=True)
class Reading(Settings):
    sheet: str = option("", "Sheet", "The one with the measures, if a workbook has several.")
    block: str = option(
        "", "Intensity block", "Such as Raw abundance or LFQ intensity, if the file has several."
    )
    first_measure: str = option(
        "", "First measure", "The name of the column, or row, at which the metadata has ended."
    )
    last_measure: str = option(
        "", "Last measure", "The name of the column, or row, after which more metadata follows."
    )
    id_column: str = option(
        "", "Id column", "The column that names the file's rows. Its repeats get a number."
    )
    samples_in: str = option(
        "auto",
        "Samples are in",
        "Automatic goes by the layout, the metadata's ids and the columns' names.",
        choices={"auto": "Automatic", "rows": "Rows", "columns": "Columns"},
    )
    rt_unit: str = option(
        "auto",
        "Unit of retention time",
        "In the file. Minutes become W4M's seconds. Automatic converts where the file names them.",
        choices={"auto": "Automatic", "minutes": "Minutes", "seconds": "Seconds"},
    )


def chosen(offered: Sequence[str], wanted: str, option: str) -> str:
    for spell in (str, str.casefold):
        if fits := [name for name in offered if spell(name) == spell(wanted)]:
            return fits[0]
    raise InputError(
        f"The file has no {quote(wanted)}, which {named(option)} names.",
        f"Choose one of: {listing(offered, most=30)}." if any(offered) else "Leave it empty.",
    )
