"""Exports and spreadsheets: the file's own values, or a message that shows the choices."""

import csv
import gzip
import re
import shlex
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import biosift
from biosift import InputError
from biosift.frontends.cli import main
from tests import exports
from tests.exports import CLASSES, MZ, NAMES, NUMBERS, SAMPLES, SECONDS, VALUES, table, turned
from tests.studies import read
from tests.test_properties import EDITS, mangled


def save(path, rows, separator="\t", **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator, **dialect).writerows(rows)
    return path


def imported(folder, rows, samples=None, **options):
    metadata = samples and save(folder / "samples", samples)
    return biosift.import_study(save(folder / "export", rows), metadata, threads=1, **options)


def assert_whole(result, ids=NAMES, classes=None, values=VALUES):
    assert (list(result.data_matrix.index), list(result.data_matrix.columns)) == (ids, SAMPLES)
    np.testing.assert_allclose(result.data_matrix, values, rtol=1e-14)
    if classes:
        assert list(result.sample_metadata[classes]) == CLASSES


# The rows, the options, words of the layout's name, the ids, the class column, mz and rt.
XCMS_IDS = ["M100T90", "M107T135", "M114T180", "M121T246", "M128T303", "M135T600"]
LAYOUTS = {
    "class row": (exports.CLASS_ROW, {}, "samples in columns", NAMES, "Label", []),
    "class column": (exports.CLASS_COLUMN, {}, "samples in rows", NAMES, "Label", []),
    "MS-DIAL": (exports.MSDIAL, {}, "MS-DIAL", NUMBERS, "Class", [MZ, SECONDS]),
    "MZmine": (exports.MZMINE, {"block": "peak area"}, "MZmine", NUMBERS, None, [MZ, SECONDS]),
    "MZmine 3": (exports.MZMINE_FULL, {}, "MZmine", NUMBERS, None, [MZ, SECONDS]),
    "xcms": (exports.XCMS, {}, "xcms", XCMS_IDS, None, [MZ, SECONDS]),
    "Progenesis": (
        *(exports.PROGENESIS, {"block": "Normalised abundance"}),
        *("Progenesis", NAMES, "class", [MZ, SECONDS]),
    ),
    "MAF": (exports.MAF, {}, "MetaboLights", NAMES, None, [MZ]),
    "MaxQuant": (exports.MAXQUANT, {"block": "LFQ intensity"}, "MaxQuant", NAMES, None, []),
    "Compound Discoverer": (exports.DISCOVERER, {}, "Discoverer", NAMES, None, [MZ, SECONDS]),
    "DIA-NN": (exports.DIANN, {}, "DIA-NN", NAMES, None, []),
    "Biocrates": (exports.BIOCRATES, {}, "Biocrates", NAMES, "Group", []),
    "Biocrates with a status": (exports.WITH_STATUS, {}, "Biocrates", NAMES, "Group", []),
    "long": (exports.LONG, {}, "long", NAMES, "Group", []),
    "mwTab": (exports.MWTAB, {}, "mwTab", NAMES, "Diet", [MZ]),
    "mzTab-M": (exports.MZTAB, {}, "mzTab-M", NUMBERS, "class", [MZ, SECONDS]),
}


@pytest.mark.parametrize("saved", ["as it is", "by a spreadsheet", "with metadata"])
@pytest.mark.parametrize("layout", list(LAYOUTS))
def test_a_layout_gives_its_values_and_facts(tmp_path, layout, saved):
    rows, options, name, ids, classes, placed = LAYOUTS[layout]
    path, metadata = save(tmp_path / "export", rows), None
    if saved == "by a spreadsheet":
        width = max(map(len, rows))
        cells = ([*row, *[""] * (width - len(row))] for row in rows)
        commas = (
            [f"{c}".replace(".", ",") if isinstance(c, float) else c for c in r] for r in cells
        )
        path.write_bytes(save(path, commas, ";").read_text().encode("utf-16"))
    elif saved == "with metadata":
        metadata, classes = save(tmp_path / "samples", exports.ISA), "Factor Value[Group]"
    result = biosift.import_study(path, metadata, threads=1, **options)
    assert_whole(result, ids, classes)
    assert name in result.headline
    assert result.variable_metadata.filter(["mz", "rt"]).T.to_numpy().tolist() == placed


def test_w4ms_names_and_where_the_other_columns_went(tmp_path):
    result = imported(tmp_path, exports.MSDIAL)
    assert result.headline == (
        "Read an MS-DIAL alignment: 12 samples, 6 features, 2 classes in 'Class'."
    )
    assert list(result.sample_metadata) == [
        "Class",
        "File type",
        "injectionOrder",
        "batch",
        "sampleType",
    ]
    facts = result.sample_metadata[["sampleType", "batch", "injectionOrder"]]
    assert facts[-3:].to_numpy().tolist() == [
        ["sample", "2", "3"],
        ["pool", "1", "2"],
        ["blank", "2", "1"],
    ]
    notes = " ".join(result.notes)
    for name in [*exports.MSDIAL[4][1:5], "Average of case", "Stdev of control", "File type"]:
        assert f"'{name}'" in notes


def test_metadata_gets_w4ms_names_and_the_matrixs_rows(tmp_path):
    rows = [
        [name, own, "QC" if at == 3 else "Sample", at]
        for at, (name, own) in enumerate(exports.METADATA)
    ]
    rows = [["filename", "ATTRIBUTE_diet", "ATTRIBUTE_Sample_Type", "Run order"], *rows[1:]]
    result = imported(tmp_path, exports.PLAIN, [*rows, ["spare", "case", "Sample", 13]])
    assert_whole(result, classes="ATTRIBUTE_diet")
    assert result.sample_metadata.loc["S03", ["sampleType", "injectionOrder"]].tolist() == [
        "pool",
        "3",
    ]
    assert "In sampleMetadata but not in dataMatrix, and so left out: 'spare'." in result.notes
    assert biosift.select(result.study, "anova", response="Diet", folds=0).selected[0] == "alanine"


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("RT (min)", {}, SECONDS),
        ("rt", {}, exports.MINUTES),
        ("retention_time", {"rt_unit": "minutes"}, SECONDS),
    ],
)
def test_minutes_become_seconds_where_they_are_named(tmp_path, name, options, expected):
    result = imported(tmp_path, table({"id": NAMES, name: exports.MINUTES}), **options)
    assert list(result.variable_metadata["rt"]) == expected
    assert ("say so with --rt-unit" in str(result)) == (expected != SECONDS)


WAIST = [80.5 + n for n in range(12)]
AGES = ["age", *range(30, 42)]
MEANS = {"Mean": [f"{n:.1f}" for n in VALUES.mean(axis=1)], "SD": "1.5"}
REMARKS = ["", "check; noisy", "", "", "2nd try", ""]
ORDINARY = {
    "remarks last": table({"id": NAMES}, after={"Remarks": REMARKS}),
    "unnamed remarks": table({"id": NAMES}, after={"": REMARKS}),
    "remarks among the samples": [
        [*r[:4], own, *r[4:]] for r, own in zip(exports.PLAIN, ["note", *REMARKS], strict=True)
    ],
    "annotations": table({"id": NAMES, "RI": MZ, "odd number": MZ, "formula": "C6H12O6"}),
    "summaries": [*table({"id": NAMES}, after=MEANS), ["Total", *VALUES.sum(axis=0), "", ""]],
    "group means": table({"id": NAMES, "p-value (t)": MZ}, after={"case_mean": MZ, "case_sd": MZ}),
    "named like a long table": turned(
        [*table({"Sample ID": NAMES}), ["Compound", *CLASSES], ["Height", *WAIST]]
    ),
    "row numbers": table({"No.": NUMBERS, "Compound": NAMES}),
    "ids last": table({}, after={"Metabolite": NAMES}),
    "classes over the header": [["", "control", *[""] * 5, "case", *[""] * 5], *exports.PLAIN],
    "title and footnote": [["Plasma, run 2"], [], *exports.PLAIN, [], ["* Peak areas"]],
    "rows of ages": exports.with_rows(exports.PLAIN, AGES, ["sex", *"FM" * 6]),
    "units": exports.with_rows(turned(table({"Sample ID": NAMES})), ["", *["µmol/L"] * 6]),
    "facts last": turned([*table({"Sample ID": NAMES}), ["diet", *CLASSES], AGES]),
}


@pytest.mark.parametrize("samples", [exports.METADATA, None], ids=["with metadata", "alone"])
@pytest.mark.parametrize("kind", list(ORDINARY))
def test_no_annotation_becomes_a_sample_or_a_feature(tmp_path, kind, samples):
    assert_whole(imported(tmp_path, ORDINARY[kind], samples))


def test_a_lone_remark_far_down_is_found(tmp_path):
    rows = [
        ["id", "S1", "S2", "S3", "seen by"],
        *([f"f{n}", n + 0.1, n + 0.5, n + 2.5, ""] for n in range(999)),
    ]
    rows[503][-1] = "the vendor"
    result = imported(tmp_path, rows)
    assert result.data_matrix.shape == (999, 3)
    assert result.variable_metadata.at["f502", "seen by"] == "the vendor"


@pytest.mark.parametrize("rows", [exports.CODED_ROW, turned(exports.CODED_ROW)])
def test_classes_may_be_numbers(tmp_path, rows):
    result = imported(tmp_path, rows)
    assert_whole(result)
    assert result.classes == {"Muscle loss": {"0": 6, "1": 6}}


@pytest.mark.parametrize("mark", [",", ".", " ", "'", "\u202f"])
def test_thousands_separators(tmp_path, mark):
    marks = str.maketrans({",": mark, ".": "," if mark in ". " else "."})
    rows = [
        [f"{c:,.2f}".translate(marks) if isinstance(c, float) else c for c in row]
        for row in exports.CLASS_ROW
    ]
    assert_whole(imported(tmp_path, rows), classes="Label")


@pytest.mark.parametrize("turn", [list, turned])
def test_words_for_a_gap_are_missing_values_and_the_low_ones_are_counted(tmp_path, turn):
    rows, values = [list(row) for row in exports.CLASS_ROW], VALUES.copy()
    for row, column, word in [(1, 0, "<LOD"), (1, 1, "n.d."), (2, 5, "< 0.5"), (3, 2, "-")]:
        rows[row + 2][column + 1], values[row, column] = word, np.nan
    result = imported(tmp_path, turn(rows))
    assert_whole(result, values=values)
    assert list(result.variable_metadata["below_limit"]) == ["NA", "2", "1", "NA", "NA", "NA"]
    assert "Read as missing values: '-', '< 0.5', '<LOD', 'n.d.'." in result.notes


CLINICAL = exports.with_rows(
    exports.CLASS_ROW[:1] + exports.CLASS_ROW[2:], ["diet", *CLASSES], AGES, ["waist", *WAIST]
)
AMONG_FACTS = exports.with_rows(exports.CLASS_ROW[:1] + exports.PLAIN[1:], ["waist", *WAIST], AGES)


@pytest.mark.parametrize(
    ("rows", "message", "options"),
    [
        (
            turned(CLINICAL),
            "--first-measure to one of: 'waist', 'alanine'",
            {"first_measure": "alanine"},
        ),
        (CLINICAL, "--first-measure to one of: 'waist', 'alanine'", {"first_measure": "alanine"}),
        (turned(AMONG_FACTS), "one of: 'waist', 'alanine'", {"first_measure": "alanine"}),
        (table({"id": NAMES, "drift time": MZ}), "measures begin", {"first_measure": "S01"}),
        (table({"id": NAMES}, after={"purity": MZ}), "measures end", {"last_measure": "S12"}),
        (exports.MZMINE, "--block: 'Peak area', 'Peak height'", {"block": "Peak area"}),
        (table({"id": NAMES, "class": "lipid"}), "--samples-in rows or", {"samples_in": "columns"}),
        (
            table({"id": "x", "label": NAMES}),
            "id 'x' 6 times.*--id-column",
            {"id_column": "label", "samples_in": "columns"},
        ),
    ],
)
def test_two_readings_are_the_users_to_choose_from(tmp_path, rows, message, options):
    with pytest.raises(InputError, match=message):
        imported(tmp_path, rows)
    assert_whole(imported(tmp_path, rows, **options), NUMBERS if "block" in options else NAMES)


def test_an_annotation_that_is_named_like_a_sample_is_asked_about(tmp_path):
    rng = np.random.default_rng(0)
    values = np.exp(rng.normal(rng.normal(9, 2, (30, 1)), 0.3, (30, 12)))
    rows = table(
        {"id": [f"f{n}" for n in range(30)], "formula": "C", "Q1": rng.random(30)}, values=values
    )
    with pytest.raises(InputError, match="one of: 'Q1', 'S01'"):
        imported(tmp_path, rows)


@pytest.mark.parametrize("option", ["sheet", "block", "first_measure", "last_measure", "id_column"])
def test_a_choice_that_the_file_lacks_is_refused(tmp_path, option):
    with pytest.raises(InputError, match=f"no 'other', which --{option.replace('_', '-')} names"):
        imported(tmp_path, exports.CLASS_ROW, **{option: "other"})


def test_an_exports_columns_without_metadata_are_named_and_a_plain_matrix_is_refused(tmp_path):
    result = imported(tmp_path, exports.DISCOVERER, exports.METADATA[:-1])
    assert list(result.sample_metadata["class"]) == [*CLASSES[:-1], "NA"]
    assert "no class there: 'S12'." in result.finding
    result = imported(tmp_path, ORDINARY["annotations"], exports.METADATA[:-1])
    assert list(result.data_matrix.columns) == SAMPLES[:-1]
    assert "count as annotations: 'S12'." in result.finding
    with pytest.raises(InputError, match="lacks 1 sample of dataMatrix: 'S12'"):
        imported(tmp_path, exports.PLAIN, exports.METADATA[:-1])


def test_a_column_of_names_is_not_taken_for_classes(tmp_path):
    centred = VALUES - VALUES.mean(axis=1, keepdims=True)
    with pytest.raises(InputError, match="--samples-in"):
        imported(tmp_path, table({"id": NUMBERS, "name": NAMES}, values=centred))


def test_remarks_beyond_the_header_do_not_shift_the_samples(tmp_path):
    with pytest.raises(InputError, match="one name fewer than its rows"):
        imported(tmp_path, [exports.PLAIN[0], *([*row, "fine"] for row in exports.PLAIN[1:])])


def test_a_matrix_without_ids_does_not_lose_its_first_sample(tmp_path):
    with pytest.raises(InputError, match="no column of ids"):
        imported(tmp_path, table({}))


def test_an_exports_empty_and_repeated_names_are_made_distinct(tmp_path):
    rows = [list(row) for row in exports.MAF]
    rows[2][1], rows[3][1], rows[5][1] = "", "", "alanine"
    assert_whole(
        imported(tmp_path, rows), ["alanine", "CHEBI:1", "row 3", "β-ionone", "alanine_2", "urea"]
    )


def test_a_long_tables_repeats_are_told_apart_by_their_plate_or_refused(tmp_path):
    rows = [["QC", plate, name, value] for value, plate in enumerate("AB") for name in "xy"]
    result = imported(tmp_path, [["SampleID", "PlateID", "Assay", "NPX"], *rows])
    assert result.data_matrix.to_dict("list") == {"QC_A": [0, 0], "QC_B": [1, 1]}
    with pytest.raises(InputError, match="several values of 'x' for the sample 'QC'"):
        imported(tmp_path, [["SampleID", "Site", "Assay", "NPX"], *rows])


def test_an_mwtab_file_without_measures_describes_its_results_file(tmp_path):
    described = exports.MWTAB[:14]
    assert_whole(imported(tmp_path, exports.PLAIN, described), classes="Diet")
    with pytest.raises(InputError, match=r"holds no measures.*--sample-metadata"):
        imported(tmp_path, described)


RUNS = exports.each("run {1}")
ASSAYS = [
    ["Sample Name", "Protocol REF", "MS Assay Name", "Metabolite Assignment File"],
    *([s, "Mass spectrometry", run, "m_x.tsv"] for s, run in zip(SAMPLES, RUNS, strict=True)),
]


def isa_study(folder, columns=RUNS, assays=ASSAYS, **more):
    facts = dict(zip(exports.MAF[0][:5], turned(exports.MAF[1:]), strict=False))
    tables = {"m_x.tsv": table(facts, columns, **more), "s_x.txt": exports.ISA, "a_x.txt": assays}
    return [save(folder / name, rows) for name, rows in tables.items()]


@pytest.mark.parametrize("runs", [RUNS, [str(n) for n in range(12, 0, -1)]])
@pytest.mark.parametrize("given", ["the folder", "s_", "a_", "both", "both, swapped"])
def test_a_maf_that_names_assays_gets_the_factors_of_their_samples(tmp_path, given, runs):
    assays = [ASSAYS[0], *([*r[:2], run, r[3]] for r, run in zip(ASSAYS[1:], runs, strict=True))]
    maf, study, assay = isa_study(tmp_path, runs, assays)
    if "both" in given:  # As Galaxy names them.
        study, assay = (path.rename(tmp_path / f"{path.name[0]}.dat") for path in (study, assay))
    files = {"the folder": [tmp_path], "s_": [maf, study], "a_": [maf, assay]}
    files |= {"both": [maf, study, assay], "both, swapped": [maf, assay, study]}
    result = biosift.import_study(*files[given], threads=1)
    np.testing.assert_allclose(result.data_matrix[runs], VALUES, rtol=1e-14)
    facts = result.sample_metadata.loc[runs]
    assert (list(facts["Sample Name"]), list(facts["Factor Value[Group]"])) == (SAMPLES, CLASSES)
    assert result.headline.endswith("12 samples, 6 features, 2 classes in 'Factor Value[Group]'.")


def test_a_sample_may_have_several_assays(tmp_path):
    twice = [*ASSAYS, *([*row[:2], f"{row[2]} again", row[3]] for row in ASSAYS[1:])]
    isa_study(tmp_path, [row[2] for row in twice[1:]], twice, values=exports.TWICE)
    facts = biosift.import_study(tmp_path).sample_metadata
    assert list(facts["Factor Value[Group]"]) == 2 * CLASSES
    maf, _, assay = isa_study(tmp_path, SAMPLES, twice)
    result = biosift.import_study(maf, assay)
    assert_whole(result, classes="Factor Value[Group]")
    assert set(result.sample_metadata["MS Assay Name"]) == {"NA"}


def test_a_mafs_empty_columns_of_assays_are_no_samples(tmp_path):
    isa_study(tmp_path, SAMPLES, after=dict.fromkeys([*RUNS, "run 13"], ""))
    assert_whole(biosift.import_study(tmp_path), classes="Factor Value[Group]")


def test_a_missing_a_file_is_asked_for_and_that_of_another_maf_is_not_taken(tmp_path):
    maf, study, _ = isa_study(tmp_path)
    other = save(tmp_path / "m_y.tsv", csv.reader(maf.read_text().splitlines(), delimiter="\t"))
    with pytest.raises(InputError, match=r"names of assays.*a_ file.*--variable-metadata"):
        biosift.import_study(other, study)
    with pytest.raises(InputError, match=r"several MAFs: 'm_x.tsv', 'm_y.tsv'"):
        biosift.import_study(tmp_path)


def test_a_maf_may_hold_a_peak_list(tmp_path):
    rows = [[*own[:5], *more] for own, more in zip(exports.MAF, exports.XCMS, strict=True)]
    result = imported(tmp_path, rows)
    assert_whole(result)
    assert "MAF" in result.headline


PEAKS = {"name": NAMES, "mzmed": MZ, "mzmin": MZ, "rtmed": SECONDS, "npeaks": "97", ".": "95"}


@pytest.mark.parametrize(
    "rows",
    [
        table(PEAKS, [], {"pcgroup": NUMBERS, "pcgroup.1": NUMBERS}, VALUES[:, :0]),
        [exports.MAF[0], *([*row[:5], *[""] * 12] for row in exports.MAF[1:])],
    ],
)
def test_an_export_of_annotations_alone_is_refused(tmp_path, rows):
    with pytest.raises(InputError, match=r"with no measures.*--variable-metadata"):
        imported(tmp_path, rows)


@pytest.mark.parametrize(
    "before",
    [
        PEAKS | {"peakidx": "c(1, 2)", "ms_level": "1"},
        PEAKS | {"ms_level": "1"},
        {"": NUMBERS, "name": NAMES, "fold": MZ, "tstat": MZ, "pvalue": "0.1", "anova": "0.2"}
        | PEAKS
        | {"metlin": "http://example.org"},
    ],
    ids=["featureDefinitions", "without peakidx", "diffreport"],
)
def test_xcms_other_tables(tmp_path, before):
    result = imported(tmp_path, table(before))
    assert_whole(result)
    assert ("ms_level" in result.variable_metadata) == ("ms_level" in before)


@pytest.mark.parametrize(("rows", "ids"), [(exports.XCMS, XCMS_IDS), (exports.MAF, NAMES)])
def test_a_row_of_dashes_under_the_header_is_no_feature(tmp_path, rows, ids):
    assert_whole(imported(tmp_path, exports.with_rows(rows, ["-"] * len(rows[0]))), ids)


SILAC = [f"{label} {run}" for run in "abcdef" for label in "LH"]
TMT = [f"{channel} {run}" for run in "ab" for channel in range(6)]
RATIO_FACTS = ["", "normalized", "count", "count S01", "variability [%] S01", "iso-count S01"]


@pytest.mark.parametrize("gap", [" ", "."], ids=["as it is", "through R"])
@pytest.mark.parametrize(
    ("block", "samples", "others"),
    [
        ("LFQ intensity", SAMPLES, exports.each("Intensity {}")),
        ("iBAQ", SAMPLES, ["iBAQ", "iBAQ peptides"]),
        ("Intensity", SILAC, [f"Intensity {own}" for own in "LHabcdef"]),
        ("Reporter intensity", TMT, [f"Reporter intensity not corrected {own}" for own in TMT]),
        ("Reporter intensity corrected", TMT, [f"Reporter intensity corrected {n}" for n in "01"]),
        ("Ratio H/L normalized", SAMPLES, [f"Ratio H/L {own}" for own in RATIO_FACTS]),
        ("Ratio H/L", SAMPLES, [f"Ratio H/L {own}" for own in RATIO_FACTS]),
    ],
)
def test_maxquants_sums_and_other_quantities_are_no_samples(tmp_path, block, samples, others, gap):
    columns = [f"{block} {name}" for name in samples]
    header, *rows = table(
        {"Protein IDs": NAMES, "Peptides": "4"}, columns, dict.fromkeys(others, "7.5")
    )

    def spelled(name):
        return name.strip() if gap == " " else re.sub(r"\W", gap, name.strip())

    matrix = imported(tmp_path, [[*map(spelled, header)], *rows], block=spelled(block)).data_matrix
    assert list(matrix) == [*map(spelled, samples)]
    np.testing.assert_allclose(matrix, VALUES, rtol=1e-14)


def test_mztab_assays_may_share_a_name(tmp_path):
    rows = [[*row[:2], "S01"] if row[1] == "assay[2]" else row for row in exports.MZTAB]
    assert list(imported(tmp_path, rows).data_matrix)[:3] == ["S01", "S01_2", "S03"]


def test_olinks_ct_values_are_a_long_table(tmp_path):
    rows = [[*exports.LONG[0][:-1], "Ct"], *exports.LONG[1:]]
    assert_whole(imported(tmp_path, rows), classes="Group")


def test_every_job_takes_an_export_as_it_takes_the_imported_tables(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    export = save(tmp_path / "export", exports.PROGENESIS, ",")
    export.write_bytes(gzip.compress(export.read_bytes()))
    block, select = "--block 'Raw abundance'", "select lasso --response class --folds 0"
    for words in (
        f"import export {block} --out tables",
        f"{select} tables --out first",
        f"{select} export {block} --out second",
        f"predict export {block} --model first/model.json --out predicted",
    ):
        assert main(shlex.split(words)) == 0
    assert "From the file to variableMetadata: 'm/z'" in capsys.readouterr().out
    np.testing.assert_allclose(read("tables/dataMatrix.tsv"), 2 * VALUES, rtol=1e-14)
    for name in ("signature.tsv", "variableMetadata.tsv", "sampleMetadata.tsv"):
        pd.testing.assert_frame_equal(
            *(read(f"{d}/{name}").rename_axis(None) for d in ("first", "second"))
        )
    assert list(read("predicted/sampleMetadata.tsv")["class_lasso_prediction"]) == CLASSES
    assert all(
        block in (tmp_path / d / "information.txt").read_text() for d in ("tables", "second")
    )
    options = {"response": "class", "folds": 0, "block": "Raw abundance"}
    assert biosift.select(export, "anova", **options).selected[0] == "alanine"


@settings(max_examples=300)
@given(st.sampled_from(list(LAYOUTS)), EDITS)
def test_a_mangled_export_gives_tables_or_an_input_error(tmp_path_factory, layout, edits):
    rows, options, *_ = LAYOUTS[layout]
    path = save(tmp_path_factory.getbasetemp() / "mangled", rows)
    path.write_bytes(mangled(path.read_bytes(), edits))
    with suppress(InputError):
        result = biosift.import_study(path, threads=1, **options)
        assert result.data_matrix.shape == (
            len(result.variable_metadata),
            len(result.sample_metadata),
        )
        assert str(result).startswith("Read ")


@pytest.mark.parametrize(
    ("files", "options", "size", "first_and_last"),
    [
        (["biocrates/*"], {}, (20, 1019), (16.4, 17.3)),
        (["clinical_wide/*"], {"first_measure": "MEDDM_T0"}, (39, 690), None),
        (["diann/*"], {}, (20, 10), None),
        (["metaboanalyst_rows/*"], {}, (77, 63), None),
        (["msdial/*"], {}, (8, 823), None),
        (["mwtab/*"], {}, (12, 142), (6047, 1007)),
        (["secim/*data*", "secim/*design*"], {}, (101, 109), None),
        (["workbench_r_export/f*", "workbench_r_export/m*"], {}, (45, 1541), None),
        (["workbench_results/*Results*", "workbench_results/*.csv"], {}, (110, 137), None),
        (["workbench_results/*Results*", "workbench_results/*17.txt"], {}, (110, 137), None),
    ],
)
def test_real_exports_have_their_size_and_values(shared, files, options, size, first_and_last):
    paths = [next((shared / "exports").glob(pattern)) for pattern in files]
    matrix = biosift.import_study(*paths, threads=1, **options).data_matrix
    assert matrix.T.shape == size
    if first_and_last:
        assert (matrix.iat[0, 0], matrix.iat[-1, -1]) == first_and_last
        return
    separator = {"f": ";", "D": ",", "h": ","}.get(paths[0].name[0], "\t")
    own = pd.read_csv(
        paths[0], sep=separator, skiprows=3 * ("msdial" in files[0]), skipinitialspace=True
    )
    own = own.rename(columns=str.strip)
    wanted = matrix if matrix.columns[0] in own else matrix.T
    np.testing.assert_allclose(wanted, own[wanted.columns].astype(float), rtol=1e-14)


@pytest.mark.parametrize(("word", "is_low"), [("<LOD", True), ("NA", False)])
def test_a_value_below_the_limit_is_imputed_as_low(tmp_path, word, is_low):
    rows = [list(row) for row in exports.CLASS_ROW]
    rows[2][1] = word
    imported(tmp_path, rows).write(tmp_path / "tables")
    model = biosift.select(tmp_path / "tables", "anova", response="Label", folds=0).model
    (fill,) = (feature.fill for feature in model.features if feature.id == "alanine")
    assert (fill < VALUES[0, 1:].min()) == is_low
