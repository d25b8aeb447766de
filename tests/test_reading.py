"""The files that users bring: the same result as the clean one, or a message with the cause."""

import gzip
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import biosift
from biosift import InputError

MATRIX = (
    "dataMatrix\t001\ts-2\t17\ncafé\t1.5\t2.25\tNA\n5'-AMP\t0.125\t-3\t4000\n1,6-x\t7\t8\t9.5\n"
)
SAMPLES = "sampleMetadata\tgroup\tnote\n001\tNone\tT\ns-2\tF\t0\n17\t1\tx y\n"
FEATURES = "variableMetadata\tmz\ncafé\t1.50\n5'-AMP\t002\n1,6-x\tNA\n"
CLEAN = {"dataMatrix": MATRIX, "sampleMetadata": SAMPLES, "variableMetadata": FEATURES}


def read(folder, **changed):
    for name, content in (CLEAN | changed).items():
        if content is not None:
            data = content.encode() if isinstance(content, str) else content
            (folder / f"{name}.tsv").write_bytes(data)
    return biosift.read_study(folder)


def cells(text):
    return [line.split("\t") for line in text.splitlines()]


def joined(rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in rows)


def quoted(text, separator="\t"):
    return joined([[f'"{cell}"' for cell in row] for row in cells(text)], separator)


def numbered(text, start=1):
    header, *rows = cells(text)
    return joined([["", *header], *([str(n), *row] for n, row in enumerate(rows, start))])


def decimal_commas(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text)


def assert_clean(study, more=()):
    assert study.sample_ids == ["001", "17", "s-2"]
    assert study.feature_ids == ["1,6-x", "5'-AMP", "café"]
    np.testing.assert_array_equal(
        study.values, [[7, 9.5, 8], [0.125, 4000, -3], [1.5, np.nan, 2.25]]
    )
    assert study.samples.columns == ["group", "note", *more]
    assert study.sample_column(1) == ["None", "1", "F"]
    assert study.feature_column(1) == ["NA", "002", "1.50"]


SAVED_AS = {
    "clean": lambda t: t,
    "semicolons": lambda t: t.replace("\t", ";"),
    "commas": lambda t: t.replace("1,6-x", '"1,6-x"').replace("\t", ","),
    "quoted": quoted,
    "quoted with commas": lambda t: quoted(t, ","),
    "CRLF": lambda t: t.replace("\n", "\r\n"),
    "CR": lambda t: t.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "BOM": lambda t: t.encode("utf-8-sig"),
    "UTF-16": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda t: t.encode("cp1252"),
    "decomposed accents": lambda t: t.replace("é", "e\u0301"),
    "gzip": lambda t: gzip.compress(t.encode()),
    "empty corner": lambda t: t[t.index("\t") :],
    "another corner": lambda t: "ions" + t[t.index("\t") :],
    "header one short": lambda t: t[t.index("\t") + 1 :],
    "R's write.table": lambda t: quoted(t[t.index("\t") + 1 :]),
    "blank rows": lambda t: "\n" + t.replace("\n", "\n\n\t\t\n"),
    "trailing separators": lambda t: t.replace("\n", "\t\t\n"),
    "trailing separators in the header": lambda t: t.replace("\n", "\t\n", 1),
    "trailing separators in the rows": lambda t: t.replace("\n", "\t\n").replace("\t\n", "\n", 1),
    "title": lambda t: "Study 12, plasma\n" + t,
    "padded title": lambda t: "Study 12" + "\t" * (len(cells(t)[0]) - 1) + "\n\n" + t,
    "spaces": lambda t: joined([[f" {cell} " for cell in row] for row in cells(t)]),
    "rows reversed": lambda t: joined([cells(t)[0], *cells(t)[:0:-1]]),
}


@pytest.mark.parametrize("table", list(CLEAN))
@pytest.mark.parametrize("kind", list(SAVED_AS))
def test_any_table_saved_another_way_reads_the_same(tmp_path, kind, table):
    assert_clean(read(tmp_path, **{table: SAVED_AS[kind](CLEAN[table])}))


@pytest.mark.parametrize(
    "matrix",
    [
        decimal_commas(MATRIX),
        decimal_commas(MATRIX).replace("\t", ";"),
        quoted(decimal_commas(MATRIX), ","),
        *(MATRIX.replace("NA", spelling) for spelling in ("NaN", "N/A", "#N/A", "")),
        MATRIX.replace("4000", "4E+03"),
        joined([[row[0], *row[:0:-1]] for row in cells(MATRIX)]),
    ],
)
def test_numbers_written_another_way_read_the_same(tmp_path, matrix):
    assert_clean(read(tmp_path, dataMatrix=matrix))


@pytest.mark.parametrize(
    ("matrix", "note"),
    [
        (joined(zip(*cells(MATRIX), strict=True)), "transposed"),
        (MATRIX.replace("\t17", "\tX17").replace("s-2", "s.2"), "s.2 = s-2.*X17 = 17"),
        (MATRIX.replace("5'-AMP", "X5..AMP"), "X5..AMP = 5'-AMP"),
        (MATRIX.replace("s-2", "S-2"), "S-2 = s-2"),
        (MATRIX.replace("s-2", "D:\\runs\\s-2.mzML"), "s-2.mzML = s-2"),
        (MATRIX + "Total\t8.625\t7.25\t4009.5\n", "to sampleMetadata: 'Total'"),
        (MATRIX + "\nSource: the core facility\n", "skipped the line 'Source: the core"),
    ],
)
def test_what_was_assumed_is_noted(tmp_path, matrix, note):
    study = read(tmp_path, dataMatrix=matrix)
    assert_clean(study, ["Total"] * ("Total" in note))
    assert re.search(note, " ".join(study.notes))


@pytest.mark.parametrize("table", list(CLEAN))
@pytest.mark.parametrize(
    "moved",
    [
        numbered,
        lambda t: quoted(numbered(t)[1:], ";"),
        lambda t: joined([*row[1:], row[0]] for row in cells(t)),
        lambda t: joined(["", "", *row] for row in cells(t)),
    ],
    ids=["row numbers", "R's row numbers", "ids last", "a margin"],
)
def test_ids_need_not_be_in_the_first_column(tmp_path, table, moved):
    assert_clean(read(tmp_path, **{table: moved(CLEAN[table])}))


def test_rows_that_only_one_table_has_are_kept(tmp_path):
    features = FEATURES.replace("café", "tea")
    study = read(tmp_path, variableMetadata=features, sampleMetadata=SAMPLES + "spare\tF\t1\n")
    assert study.features.ids == ["tea", "5'-AMP", "1,6-x", "café"]
    assert study.samples.ids[-1] == "spare"
    assert all(name in " ".join(study.notes) for name in ("café", "tea", "spare"))


def test_variable_metadata_is_optional_or_a_bare_list(tmp_path):
    assert read(tmp_path, variableMetadata=None).features.ids == ["café", "5'-AMP", "1,6-x"]
    assert read(tmp_path, variableMetadata="id\n1,6-x\ncafé\n5'-AMP\n").features.ids[0] == "1,6-x"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (['"', '"', "x"], ['"', '"', "x"]),
        (['"open', "a", 'shut"'], ['"open', "a", 'shut"']),
        (['5" disk', '"a" form', "#1"], ['5" disk', '"a" form', "#1"]),
        (['"two\n\nlines"', '"a\tb"', '"say ""x"""'], ["two\n\nlines", "a\tb", 'say "x"']),
    ],
)
def test_quotes_never_merge_rows(tmp_path, written, meant):
    rows = zip(["id", "001", "s-2", "17"], ["note", *written], "gABC", strict=True)
    study = read(tmp_path, sampleMetadata=joined(rows))
    assert [row[1:] for row in study.samples.rows] == [[*p] for p in zip(meant, "ABC", strict=True)]


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"sampleMetadata": SAMPLES.replace("s-2", "s3")}, "lacks 1 sample of dataMatrix: 's-2'"),
        ({"sampleMetadata": SAMPLES + " 17\tF\t1\n"}, "sampleMetadata has the id '17' 2 times"),
        ({"sampleMetadata": SAMPLES.replace("note", "group")}, "the column 'group' 2 times"),
        ({"dataMatrix": MATRIX + "café\t1\t2\t3\n"}, "dataMatrix has the id 'café' 2 times"),
        ({"dataMatrix": MATRIX.replace("s-2", "17")}, "dataMatrix has the column '17' 2 times"),
        ({"dataMatrix": MATRIX.replace("\t-3", "")}, r"line 3 \('5'-AMP'\) has 3 cells"),
        (
            {"dataMatrix": MATRIX.replace("-3", "1\t2")},
            "line 3 .* has 5 cells, but the header has 4",
        ),
        ({"dataMatrix": MATRIX.replace("\t-3", "").replace("8", "8\t8")}, "line 3 .* has 3 cells"),
        ({"dataMatrix": MATRIX.replace("\t-3", "").replace("\t7", "\t7\tinf")}, "has 3 cells"),
        ({"dataMatrix": "id;001;17\ncafé;1\t2\n5'-AMP;1;2\n1,6-x;3;4\n"}, "line 2 .* has 2 cells"),
        ({"dataMatrix": MATRIX.replace("café", " ")}, "dataMatrix, line 2 has no id"),
        ({"sampleMetadata": SAMPLES.replace("\tT", "")}, "sampleMetadata, line 2 .* has 2 cells"),
        ({"sampleMetadata": SAMPLES + "\tF\t1\n"}, "line 5 has no id"),
        ({"dataMatrix": MATRIX.replace("-3", "3 mg")}, "row '5'-AMP'.*column 's-2' holds '3 mg'"),
        ({"dataMatrix": MATRIX.replace("-3", "-Inf")}, "column 's-2' holds '-Inf'"),
        ({"dataMatrix": MATRIX.replace("-3", "TRUE")}, "column 's-2' holds 'TRUE'"),
        ({"dataMatrix": MATRIX.replace("-3", "1e200")}, "column 's-2' holds '1e200'"),
        ({"dataMatrix": MATRIX.replace("4000", "4,000")}, "'4,000', while other numbers have"),
        ({"dataMatrix": "id\t001\t17\ncafé\t4,000\t12\n"}, "decimals or thousands"),
        ({"dataMatrix": "id,001,17\ncafé,1,5,2,5\n5'-AMP,3,5,4,5\n"}, "decimal commas"),
        ({"dataMatrix": MATRIX.replace("\t", " ").replace(",", "")}, "only one column"),
        ({"dataMatrix": SAMPLES, "sampleMetadata": MATRIX}, "sampleMetadata looks like the dataM"),
        ({"dataMatrix": FEATURES, "variableMetadata": MATRIX}, "variableMetadata looks like the"),
        ({"variableMetadata": SAMPLES}, "same table was given as sampleMetadata and as variableM"),
        ({"variableMetadata": "id\tmz\na\t1\n"}, "none of the features of dataMatrix"),
        ({"sampleMetadata": SAMPLES.replace("note", "")}, "one name fewer than its rows"),
        ({"sampleMetadata": "sex\tnote\n001\tF\t\ns-2\tM\t\n17\tF\t\n"}, "one name fewer"),
        ({"dataMatrix": "id;001;17\ncafé;1.013;987\n"}, "points mark decimals or thousands"),
        ({"dataMatrix": "id\t001\t17\ncafé\t1.010\t987\n"}, "points mark decimals or thousands"),
        ({"dataMatrix": "id;001;17\ncafé;1,010;987\n"}, "commas mark decimals or thousands"),
        ({"sampleMetadata": ""}, "sampleMetadata is empty"),
        ({"dataMatrix": MATRIX.splitlines()[0]}, "only a header"),
        ({"dataMatrix": b"\xd0\xcf\x11\xe0\xa1\xb1"}, "workbook or another binary"),
        ({"dataMatrix": gzip.compress(MATRIX.encode())[:-9]}, "compression is damaged"),
        (
            {"dataMatrix": joined(zip(*cells(MATRIX.replace("s-2", "s3")), strict=True))},
            "lacks 1 sample of dataMatrix: 's3'",
        ),
        ({"dataMatrix": None}, "has no dataMatrix.tsv"),
    ],
)
def test_faults_are_refused_with_their_cause(tmp_path, changed, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, **changed)


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("table", list(CLEAN))
def test_row_numbers_are_not_matched_to_numbered_ids(tmp_path, table, start):
    tables = {
        "dataMatrix": "id\t1\t2\t3\n2\t5\t6\t7\n3\t8\t9\t10\n1\t11\t12\t13\n",
        "sampleMetadata": "patient\tgroup\n3\ta\n1\tb\n2\tb\n",
        "variableMetadata": "peak\tmz\n2\t90.5\n3\t120.5\n1\t140.5\n",
    }
    clean = read(tmp_path, **tables)
    tables[table] = numbered(tables[table], start)
    if start and table != "dataMatrix":  # Both columns hold 1, 2 and 3.
        with pytest.raises(InputError, match=f"first column of {table} seems to count its rows"):
            read(tmp_path, **tables)
        return
    study = read(tmp_path, **tables)
    assert study.values.tolist() == clean.values.tolist()
    assert (study.samples.rows, study.features.rows) == (clean.samples.rows, clean.features.rows)


@pytest.mark.parametrize(
    ("header", "samples"),
    [
        ("X1\tX2\tX3", "\tsample\tgroup\n1\t3\ta\n2\t1\tb\n3\t2\tb\n"),
        ("1\t2\t3", "\tsample\tgroup\n2\t3\ta\n3\t1\tb\n1\t2\tb\n"),
        ("1\t2\t3", "group\tRunID\n1\ta\t3\n2\tb\t1\n3\tb\t2\n"),
    ],
)
def test_row_numbers_are_noticed_in_any_order_until_they_are_named_as_ids(
    tmp_path, header, samples
):
    tables = {"dataMatrix": f"id\t{header}\nf\t5\t6\t7\n", "variableMetadata": None}
    with pytest.raises(InputError, match="name the first column 'id'"):
        read(tmp_path, sampleMetadata=samples, **tables)
    named = "id\t" + samples.removeprefix("\t")
    assert read(tmp_path, sampleMetadata=named, **tables).sample_ids == ["1", "2", "3"]


def test_a_numbered_matrix_is_not_guessed():
    rng, numbers = np.random.default_rng(0), np.arange(1, 13)
    samples = pd.DataFrame({"group": list("ab") * 6}, numbers)
    turned = pd.DataFrame(rng.random((12, 3)), numbers, ["mouse", "f1", "f2"])
    with pytest.raises(InputError, match="the column 'mouse' to hold the ids"):
        biosift.study_from_frames(turned.assign(mouse=rng.permutation(numbers)), samples)
    assert biosift.study_from_frames(turned.rank(), samples).values.shape == (3, 12)
    with pytest.raises(InputError, match="which way it lies"):
        biosift.study_from_frames(turned[:11].set_axis([1, 2, 3], axis=1), samples)


def test_numbered_ids_beside_an_injection_order_are_ids(tmp_path):
    samples = "\tinjectionOrder\tgroup\n1\t3\ta\n2\t1\tb\n3\t2\tb\n"
    matrix = "\t1\t2\t3\n1\t2\t6\t7\n2\t1\t9\t10\n"
    study = read(tmp_path, dataMatrix=matrix, sampleMetadata=samples, variableMetadata=None)
    assert (study.sample_column(2), study.values[0].tolist()) == (["a", "b", "b"], [2, 6, 7])


def test_rs_header_above_an_empty_last_column_and_a_title_of_two_cells(tmp_path):
    written = quoted("sex\tnote\n001\tF\t\ns-2\tM\t\n17\tF\t\n")
    assert read(tmp_path, sampleMetadata=written).samples.columns == ["sex", "note"]
    assert_clean(read(tmp_path, sampleMetadata="Exported\t2020\n" + SAMPLES))


@pytest.mark.parametrize(
    "row", ["1.010\t987.000", "1.011\t987", "1.010\t1", "1.010\t9870", "12.500\t250"]
)
def test_three_decimals_are_decimals(tmp_path, row):
    study = read(tmp_path, dataMatrix=f"id\t001\t17\ncafé\t{row}\n")
    assert study.values.tolist() == [list(map(float, row.split()))]


def test_rs_escaped_quote_and_its_empty_cells_far_down_a_last_column(tmp_path):
    rows = [f'"{n}\\"-O"\t1\t{"" if n < 50 else 2}\n' for n in range(10, 60)]
    study = read(tmp_path, dataMatrix="".join(['"001"\t"17"\n', *rows]), variableMetadata=None)
    assert (study.feature_ids[0], study.sample_ids) == ('10"-O', ["001", "17"])
    assert np.nansum(study.values, axis=0).tolist() == [50, 20]


def test_a_workbook_is_named_as_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(InputError, match="dataMatrix is a workbook"):
        biosift.read_study(data_matrix=tmp_path / "book.xlsx")


@pytest.mark.parametrize("rows", ["s+2\tF\t0\n", "S-2\tF\t0\nS-2.raw\tT\t0\n"])
def test_ids_that_differ_otherwise_or_fit_twice_are_not_matched(tmp_path, rows):
    with pytest.raises(InputError, match="lacks 1 sample of dataMatrix: 's-2'"):
        read(tmp_path, sampleMetadata=SAMPLES.replace("s-2\tF\t0\n", rows))


def test_an_r_name_that_fits_two_ids_is_not_guessed(tmp_path):
    samples = SAMPLES + "s 2\tF\t1\n"
    with pytest.raises(InputError, match=r"lacks 1 sample of dataMatrix: 's\.2'"):
        read(tmp_path, dataMatrix=MATRIX.replace("s-2", "s.2"), sampleMetadata=samples)


def test_swapped_metadata_tables_are_refused(tmp_path):
    with pytest.raises(InputError, match="swapped"):
        read(tmp_path, sampleMetadata=FEATURES, variableMetadata=SAMPLES)
