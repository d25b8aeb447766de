"""One small study, written as each program exports it."""

import numpy as np

SAMPLES = [f"S{n:02}" for n in range(1, 13)]
CLASSES = ["control"] * 6 + ["case"] * 6
NAMES = ["alanine", "5'-AMP", "1,6-sugar", "β-ionone", "citrate", "urea"]
NUMBERS = [str(n) for n in range(6)]
_LEVELS = np.array([9, 6, 11, 8, 13, 5])[:, None]
VALUES = np.exp(np.random.default_rng(0).normal(_LEVELS, 0.2, (6, 12))).round(2)
VALUES[0, 6:] *= 8
MZ = [f"{100 + 7 * n}.0512" for n in range(6)]
MINUTES = ["1.5", "2.25", "3", "4.1", "5.05", "10"]
SECONDS = ["90", "135", "180", "246", "303", "600"]


def table(before, samples=SAMPLES, after=None, values=VALUES):
    """Features in rows. `before` and `after` are columns: six cells, or one for all."""

    def cells(columns, row):
        return [own if isinstance(own, str) else own[row] for own in columns.values()]

    after = after or {}
    rows = [[*cells(before, at), *row, *cells(after, at)] for at, row in enumerate(values.tolist())]
    return [[*before, *samples, *after], *rows]


def turned(rows):
    return [list(row) for row in zip(*rows, strict=True)]


def each(pattern):
    return [pattern.format(name, at) for at, name in enumerate(SAMPLES, 1)]


def with_rows(rows, *above):
    return [rows[0], *above, *rows[1:]]


TWICE = np.hstack([VALUES, 2 * VALUES])
PLAIN = table({"id": NAMES})
CLASS_ROW = with_rows(table({"Sample": NAMES}), ["Label", *CLASSES])
CLASS_COLUMN = turned(CLASS_ROW)
CODED_ROW = with_rows(table({"Sample": NAMES}), ["Muscle loss", *[0] * 6, *[1] * 6])
METADATA = [["id", "class"], *zip(SAMPLES, CLASSES, strict=True)]

MSDIAL = [
    ["", "", "", "", "Class", *CLASSES, "NA", "NA"],
    ["", "", "", "", "File type", *["Sample"] * 10, "QC", "Blank", "NA", "NA"],
    ["", "", "", "", "Injection order", *range(12, 0, -1), "NA", "NA"],
    ["", "", "", "", "Batch ID", *[1, 2] * 6, "Average", "Stdev"],
    *table(
        {"Alignment ID": NUMBERS, "Average Rt(min)": MINUTES, "Average Mz": MZ}
        | {"S/N average": "3.5", "MS/MS spectrum": ""},
        after={"case": "1.5", "control": "2.5"},
    ),
]
MZMINE = table(
    {"row ID": NUMBERS, "row m/z": MZ, "row retention time": MINUTES, "identified by n=": "2"},
    each("{} Peak area") + each("{} Peak height"),
    {"": ""},
    TWICE,
)
MZMINE_FULL = table(
    {"id": NUMBERS, "area": "5.5", "mz": MZ, "mz_range:min": MZ, "rt": MINUTES},
    each("datafile:{}:area") + each("datafile:{}:fwhm"),
    values=TWICE,
)
XCMS = table(
    {"mz": MZ, "mzmin": MZ, "mzmax": MZ, "rt": SECONDS, "rtmin": SECONDS, "rtmax": SECONDS}
    | {"npeaks": "11", "case": "5", "control": "6"},
    after={"isotopes": "", "adduct": "[M+H]+", "pcgroup": NUMBERS},
)
PROGENESIS = [
    ["", "", "", "Normalised abundance", *[""] * 11, "Raw abundance", *[""] * 13],
    ["", "", "", *["control", *[""] * 5, "case", *[""] * 5] * 2, "", ""],
    *table(
        {"Compound": NAMES, "m/z": MZ, "Retention time (min)": MINUTES},
        SAMPLES * 2,
        {"Accepted Compound ID": "", "Mass Error (ppm)": "1.2"},
        TWICE,
    ),
]
MAF = table(
    {"database_identifier": ["", "CHEBI:1"] * 3, "metabolite_identification": NAMES}
    | {"mass_to_charge": MZ, "taxid": "9606", "smallmolecule_abundance_std_error_sub": ""}
)
ISA = [
    ["Source Name", "Term Source REF", "Sample Name", "Factor Value[Group]", "Term Source REF"],
    *([f"mouse {s}", "NCBITAXON", s, own, ""] for s, own in METADATA[1:]),
]
MAXQUANT = table(
    {"Protein IDs": NAMES, "Peptides": "4", "Intensity": "1e9"},
    each("LFQ intensity {}") + each("Intensity {}"),
    {"Reverse": "", "id": NUMBERS},
    TWICE,
)
DISCOVERER = table(
    {"Name": NAMES, "Calc. MW": MZ, "m/z": MZ, "RT [min]": MINUTES, "Area (Max.)": "1e9"},
    each("Area: {} (F{})") + each("Gap Status: {} (F{})"),
    {"Group Area: case": "5.5"},
    TWICE,
)
DIANN = table({"Protein.Group": NAMES, "Protein.Names": "X", "Genes": "G", "N.Sequences": "3"})
BIOCRATES = [
    ["WebIDQ | Concentration"],
    ["Plate bar code", "Sample bar code", "Group", "Sample volume", "Measurement time", *NAMES],
    ["Color code:", "", "", "", "LOD (calc.)", *MINUTES],
    *(
        ["P1", name, own, 10, "2025-03-29 21:47", *row]
        for (name, own), row in zip(METADATA[1:], VALUES.T.tolist(), strict=True)
    ),
]
WITH_STATUS = [
    [*row[:5], *(c for cell in row[5:] for c in (cell, f"{cell} Status" if at == 0 else "Valid"))]
    for at, row in enumerate(BIOCRATES[1:])
]
LONG = [
    ["SampleID", "Group", "OlinkID", "UniProt", "LOD", "QC_Warning", "NPX"],
    *(
        [name, own, feature, f"P{row}", row / 2, "Warn" if row == at else "Pass", VALUES[row, at]]
        for row, feature in enumerate(NAMES)
        for at, (name, own) in enumerate(METADATA[1:])
    ),
]
MWTAB = [
    ["#METABOLOMICS WORKBENCH STUDY_ID:ST999999"],
    ["ST:STUDY_SUMMARY", 'A 5" column'],
    *(
        ["SUBJECT_SAMPLE_FACTORS ", "-", s, f"Diet:{own} | Sex:F", "Batch=1"]
        for s, own in METADATA[1:]
    ),
    ["MS_METABOLITE_DATA_START"],
    *with_rows(table({"Samples": NAMES}), ["Factors", *(f"Diet:{c} | Sex:F" for c in CLASSES)]),
    ["MS_METABOLITE_DATA_END"],
    ["METABOLITES_START"],
    ["metabolite_name", "moverz_quant", "kegg_id"],
    *map(list, zip(NAMES[::-1], MZ[::-1], strict=True)),
    ["METABOLITES_END"],
]
MZTAB = [
    ["MTD", "mzTab-version", "2.0.0-M"],
    *(["MTD", f"assay[{at}]", name] for at, name in enumerate(SAMPLES, 1)),
    ["MTD", "study_variable[1]", "control"],
    ["MTD", "study_variable[1]-assay_refs", " | ".join(each("assay[{1}]")[:6])],
    ["MTD", "study_variable[2]", "case"],
    ["MTD", "study_variable[2]-assay_refs", " | ".join(each("assay[{1}]")[6:])],
    *table(
        {"SMH": "SML", "SML_ID": NUMBERS, "SMF_ID_REFS": NUMBERS[::-1], "chemical_name": "null"},
        each("abundance_assay[{1}]"),
        {"abundance_study_variable[1]": "5.5"},
    ),
    ["SFH", "SMF_ID", "exp_mass_to_charge", "retention_time_in_seconds"],
    *(["SMF", *row] for row in zip(NUMBERS[::-1], MZ, SECONDS, strict=True)),
]
