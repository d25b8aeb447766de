"""The process that `workbook.py` starts. It imports nothing of biosift, to start at once."""

import csv
import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

# The library gives an empty cell for a formula that no spreadsheet program has computed yet.
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def main(path: Path, most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        limit = most_bytes if ceiling == resource.RLIM_INFINITY else min(most_bytes, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with path.open("rb") as file:  # Galaxy's datasets have no telling file ending.
        book = CalamineWorkbook.from_filelike(file)
    texts = {
        sheet.name: _text(book.get_sheet_by_name(sheet.name))
        for sheet in book.sheets_metadata
        if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    }
    print(json.dumps([texts, _uncomputed(path)]))


def _text(sheet: CalamineSheet) -> str:
    rows = sheet.to_python(skip_empty_area=False)
    with suppress(CalamineError):  # The library does not know the merged cells of an .ods file.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in rows[top + 1 : bottom + 1]:  # One class, merged over its samples' rows.
                row[left : left + 1] = rows[top][left : left + 1]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value).replace("\r", "")


def _uncomputed(path: Path) -> str:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                xml = archive.read(name) if name.startswith("xl/worksheets/") else b""
                if b"</f>" in xml and (found := _UNCOMPUTED.search(xml)):
                    return found[1].decode()
    return ""


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
