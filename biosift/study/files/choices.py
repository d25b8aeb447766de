"""What the user can say about a file that allows several readings."""

from dataclasses import dataclass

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
    id_column: str = option("", "Id column", "The column that names the file's rows.")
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
