"""Workbooks: their sheets, their formulas, and those that would fill the memory."""

import re
import sys
import time
import zipfile

import pytest
import xlsxwriter

import biosift
from biosift import InputError
from tests import exports
from tests.exports import MZ, NAMES, VALUES, table, turned
from tests.test_import import assert_whole

SHEET = "xl/worksheets/sheet1.xml"
PEAKS = [["Idx", "Name", "m/z", "QC_RSD"], *zip(range(6), NAMES, MZ, range(6), strict=True)]
DATA = turned(
    exports.with_rows(
        table({"SampleID": NAMES}), ["Class", *exports.CLASSES], ["Grade", *[1, 2, 3] * 4]
    )
)


def workbook(folder, edit=lambda sheet: None, **sheets):
    with xlsxwriter.Workbook(path := folder / "dataset.dat") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
        edit(book.worksheets()[0])
    return path


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name, content in members.items():
            with new.open(name, "w") as member:
                for piece in change(content) if name == SHEET else [content]:
                    member.write(piece)
    return path


@pytest.mark.parametrize(
    ("sheets", "classes"),
    [
        ({"Data": DATA, "Peak": PEAKS}, "Class"),
        (
            {"about": [["Plasma"], ["Run in May"]], "a": exports.METADATA, "b": exports.PLAIN},
            "class",
        ),
        ({"one": [[], *(["", *row] for row in exports.CLASS_COLUMN)], "empty": []}, "Label"),
        ({"MS-DIAL": exports.MSDIAL}, "Class"),
    ],
)
def test_the_sheets_find_their_roles(tmp_path, sheets, classes):
    result = biosift.import_study(workbook(tmp_path, **sheets))
    assert_whole(result, exports.NUMBERS if "MS-DIAL" in sheets else NAMES, classes)
    if "Peak" in sheets:
        assert list(result.variable_metadata["mz"]) == MZ
        assert result.notes[0] == "Sheet 'Data': the measures; 'Peak': variableMetadata."


def test_two_sheets_of_measures_are_the_users_to_choose_from(tmp_path):
    doubled = table({"id": NAMES}, values=2 * VALUES)
    path = workbook(tmp_path, raw=doubled, scaled=exports.PLAIN, design=exports.METADATA)
    with pytest.raises(InputError, match=r"--sheet: 'raw', 'scaled'\.$"):
        biosift.import_study(path)
    assert_whole(biosift.import_study(path, sheet="scaled"), classes="class")


def test_formulas_give_their_stored_values_and_merged_cells_fill_their_rows(tmp_path):
    def edit(sheet):
        sheet.write_formula("C2", "=1+1", None, VALUES[0, 0])
        sheet.merge_range("B2:B7", "control")

    rows = [list(row) for row in exports.CLASS_COLUMN]
    for row in rows[1:7]:
        row[1] = ""
    path = workbook(tmp_path, edit, one=rows)
    assert_whole(biosift.import_study(path), classes="Label")
    rewritten(path, lambda xml: [re.sub(rb"</f><v>.*?</v>", b"</f><v/>", xml)])
    with pytest.raises(InputError, match="cell C2 has a formula without a stored value"):
        biosift.import_study(path)


def test_an_ods_file_is_read(tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p>'
        return f'<table:table-cell office:value-type="float" office:value="{value}">'

    cells = ("".join(f"{cell(own)}</table:table-cell>" for own in row) for row in exports.CLASS_ROW)
    rows = "".join(f"<table:table-row>{own}</table:table-row>" for own in cells)
    with zipfile.ZipFile(tmp_path / "dataMatrix.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    assert_whole(biosift.import_study(tmp_path), classes="Label")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory.")
@pytest.mark.parametrize("kind", ["padding", "a far cell", "one long text in every cell"])
def test_a_workbook_that_unpacks_hugely_is_refused_at_once(tmp_path, kind):
    rows = [["x" * 30_000] * 200] * 200 if "text" in kind else exports.PLAIN
    path = workbook(tmp_path, lambda sheet: "far" in kind and sheet.write("XFD1048576", 1), a=rows)
    if kind == "padding":
        rewritten(path, lambda xml: [xml, *[b" " * 2**20] * 500])
    start = time.monotonic()
    with pytest.raises(InputError, match="unpacks to too much"):
        biosift.read_study(path)
    assert time.monotonic() - start < 10
