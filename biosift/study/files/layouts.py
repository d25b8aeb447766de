"""The layouts that programs write: what marks each one, and where its parts lie."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.text import MISSING, as_numbers, tidy
from biosift.study.files import sections
from biosift.study.files.cells import is_number
from biosift.study.files.header import with_header
from biosift.study.files.sheet import Sheet
from biosift.study.files.words import SUMMARY, Words
from biosift.study.tables import MOST_SAMPLES

_TOP_LINES, _FIRST_COLUMNS = 60, 100


@dataclass(frozen=True)
class Layout:
    """Patterns are for `words.plain` names, but `blocks` is for names as they are written.

    marks: columns that the header must all have.
    ids: the columns that may name the rows, the best first.
    after: the measures lie to the right of all such columns.
    blocks: a measure's column, with the groups `block` and `id`.
    arrange: brings what is peculiar into the usual shape of a sheet.
    """

    name: str
    marks: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    after: str = ""
    blocks: str = ""
    samples_in: str = "columns"
    rt_unit: str = "auto"
    pads: bool = False
    arrange: Callable[[Sheet], Sheet] = lambda sheet: sheet

    def fits(self, names: list[str]) -> bool:
        if self.marks:
            return all(Words(mark).find(names) for mark in self.marks)
        return sum(bool(self.block_of(name)) for name in names) > 1

    def block_of(self, name: str) -> re.Match[str] | None:
        return re.fullmatch(self.blocks, name, re.IGNORECASE) if self.blocks else None


def spread_right(cells: list[str]) -> list[str]:
    """A heading over several columns is written once, in the first."""
    spread = list(map(tidy, cells))
    for at in range(1, len(spread)):
        spread[at] = spread[at] or spread[at - 1]
    return spread


def _progenesis(sheet: Sheet) -> Sheet:
    """Two rows of headings: the block, then the condition. Each block has the same samples."""
    if not sheet.above:
        return sheet
    blocks, *conditions = sheet.above
    start = next(at for at, cell in enumerate(blocks) if cell.strip())
    # No heading marks the end of the last block.
    ends = [at for at in range(start + 1, len(blocks)) if blocks[at].strip()]
    ends += [at for at in Words("accepted.*|notes|tags").find(sheet.names) if at > start]
    samples = set(sheet.names[start : min(ends, default=None)])
    header = [
        f"{block}: {name}" if block and name in samples else name
        for block, name in zip(spread_right(blocks), sheet.names, strict=True)
    ]
    return replace(
        sheet, header=header, above=[["class", *spread_right(r)[1:]] for r in conditions]
    )


def _msdial(sheet: Sheet) -> Sheet:
    """Each class's average and deviation follow the samples, under the class's name."""
    header = list(sheet.header)
    for row in sheet.above[-1:]:
        for at in SUMMARY.find(row):
            header[at] = f"{row[at]} of {header[at]}"
    return replace(sheet, header=header)


def _xcms(sheet: Sheet) -> Sheet:
    """After npeaks, a column for each sample group counts its samples that have the peak."""
    header = list(sheet.header)
    if (start := min(Words("npeaks").find(header), default=None)) is None:
        return sheet
    rows = [sheet.row(line) for line in sheet.body[:: len(sheet.body) // 200 + 1]]
    rows = [row for row in rows if is_number(row[start])] or rows  # Not a row of units.
    peaks = as_numbers([tidy(row[start]) for row in rows])
    most = len(header) - 1 if peaks is None else np.fmax(peaks, len(header) - 1)
    for at in range(start + 1, len(header)):
        counts = as_numbers([tidy(row[at]) for row in rows])
        if counts is None or not ((counts % 1 == 0) & (counts <= most)).all():
            break
        if header[at] != "ms_level":
            header[at] = f"npeaks of {header[at]}"
    return replace(sheet, header=header)


def _maxquant(sheet: Sheet) -> Sheet:
    """Each label of each experiment is a sample. The sums over either are named like samples."""
    totals = set()
    for found in filter(None, map(_LABELLED.fullmatch, sheet.names)):
        kind, gap, label, experiment = found.groups()
        if (of_label := kind + gap + label) in sheet.column_ids:
            totals |= {of_label} if label.isdecimal() else {of_label, kind + gap + experiment}
    header = [f"Total {name}" if name in totals else name for name in sheet.names]
    return replace(sheet, header=header)


def _biocrates(sheet: Sheet) -> Sheet:
    """Rows without a sample's bar code describe the analytes. A legend may stand beside them."""
    code, label = (Words(name).find(sheet.names)[0] for name in _BIOCRATES)
    rows = dict(zip(sheet.body, map(sheet.row, sheet.body), strict=True))
    above = [row for row in rows.values() if not row[code].strip()]
    labels = spread_right([row[label] for row in above])
    for name, row in zip(labels, above, strict=True):
        row[: label + 1] = [""] * label + [name]
    return replace(sheet, above=above, body=[at for at, row in rows.items() if row[code].strip()])


_LABELLED = re.compile(
    r"(Reporter.intensity\D*|Intensity(?=.[LMH])|iBAQ(?=.[LMH]))([ .])(\d+|[LMH])\2(.+)"
)
_BIOCRATES = ("samplebarcode", "measurementtime")
_MZMINE_BLOCKS = r"(?P<id>.+?)( filtered)? (?P<block>Peak (area|height))"

TABLE = Layout("a table", samples_in="auto")
LONG = Layout(
    "a long table",
    marks=(
        "sample(id|name)?|run|replicate(name)?|file(name)?",
        "olinkid|assay|precursorid|(feature|variable|metabolite|compound|analyte|protein|gene|"
        "molecule|lipid)(id|name)?",
        "(pcnormalized|ext)?npx|quantifiedvalue|ct|value|intensity|(peak)?(area|height)|"
        "abundance|conc(entration)?|amount|precursor(quantity|normalised)",
    ),
)
MAF = Layout(
    "a MetaboLights MAF",
    marks=("databaseidentifier", "metaboliteidentification"),
    ids=("metaboliteidentification", "databaseidentifier"),
    after="metaboliteidentification|taxid|reliability|searchengine.*|smallmoleculeabundance.*|"
    "npeaks",
    pads=True,
    arrange=_xcms,  # Some have a whole peak list after their own columns.
)
MWTAB = Layout("an mwTab file", ids=(".*",))
MZTAB = Layout(
    "an mzTab-M file",
    ids=("chemicalname", "smlid", "identifier"),
    blocks=r"(?P<block>abundance_assay): (?P<id>.+)",
)
_BY_HEADER = (
    Layout(
        "an MS-DIAL alignment",
        marks=("alignmentid", "average(rtmin|mz)"),
        ids=("alignmentid",),
        after="(msms|ei)spectrum",
        arrange=_msdial,
    ),
    Layout(
        "a Biocrates export",
        marks=_BIOCRATES,
        ids=("sampleidentification", "samplebarcode"),
        after="measurementtime",
        samples_in="rows",
        arrange=_biocrates,
    ),
    Layout(
        "an MZmine feature list",
        marks=("rowid|rowmz", "rowmz|rowretentiontime"),
        ids=("rowid",),
        after="row(id|mz|retentiontime|ionmobility|ccs)|neutralmmass",
        blocks=_MZMINE_BLOCKS,
        rt_unit="minutes",
    ),
    Layout(
        "an MZmine feature list",
        marks=("id", "mzrangemin|rtrangemin|datafile.+area"),
        ids=("id",),
        blocks=r"datafile:(?P<id>.+):(?P<block>area|height)",
        rt_unit="minutes",
    ),
    MAF,
    Layout("an xcms peak list", marks=("mzmin", "npeaks"), after="npeaks", arrange=_xcms),
    Layout(
        "a MaxQuant table",
        marks=("(majority)?proteinids", "peptides|fastaheaders|(lfq)?intensity.*|ibaq.*"),
        ids=("proteinids", "majorityproteinids"),
        # R writes a point for a space or a slash. The first group gives back none of its words.
        blocks=r"(?P<block>(?>(LFQ.|Reporter.)?intensity((.not)?.corrected)?|iBAQ|"
        r"Ratio.[HM].[LM](.normalized)?))[ .]"
        r"(?!peptides$|((iso.)?count|variability|type)\b)(?P<id>.+)",
        arrange=_maxquant,
    ),
    LONG,
    Layout(
        "a DIA-NN matrix",
        marks=("proteingroup", "proteinnames", "genes"),
        ids=("precursorid", "proteingroup"),
        after="genes|firstproteindescription|n(proteotypic)?sequences|precursorid",
        pads=True,
    ),
    Layout(
        "a Compound Discoverer table",
        ids=(".*compounds?id", "name"),
        blocks=r"(?P<block>(Norm\.? )?Area)(:|(?= .* F\d+$)) (?P<id>.+?)( \(?F\d+\)?)?",
    ),
    Layout("a MaxQuant table", blocks=r"(?P<block>LFQ[ .]intensity)[ .](?P<id>.+)"),
    Layout("a table of peak areas", blocks=_MZMINE_BLOCKS, samples_in="auto"),
)
_PROGENESIS = Layout(
    "a Progenesis export",
    marks=("(normali[sz]ed|raw)abundance",),
    ids=("compound", "accession", ""),
    blocks=r"(?P<block>(Normali[sz]ed|Raw) abundance): (?P<id>.+)",
    arrange=_progenesis,
)


def recognise(sheet: Sheet) -> tuple[Layout, Sheet, list[Sheet]]:
    """The layout, the sheet with its header, and any tables of facts that the file holds too."""
    if sections.is_mwtab(sheet):
        return MWTAB, *sections.read_mwtab(sheet)
    if sections.is_mztab(sheet):
        return MZTAB, *sections.read_mztab(sheet)
    layout, at = _find_header(sheet)
    sheet = with_header(replace(sheet, pads=layout.pads), at=at, is_matrix=True)
    sheet = layout.arrange(sheet)
    return layout if _holds(layout, sheet) else TABLE, sheet, []


def _holds(layout: Layout, sheet: Sheet) -> bool:
    """Another table may have the same columns, or someone may have renamed the measures."""
    if layout is LONG:
        at = Words(layout.marks[0]).find(sheet.names)[0]
        samples = [sheet.row(line)[at] for line in sheet.body[: MOST_SAMPLES + 1]]
        return len(set(samples)) < len(samples)
    return bool(layout.after) or any(map(layout.block_of, sheet.names))


def _find_header(sheet: Sheet) -> tuple[Layout, int | None]:
    for at, line in enumerate(sheet.body[:_TOP_LINES]):
        cells = map(tidy, sheet.cells(line)[:_FIRST_COLUMNS])
        names = [cell for cell in cells if not is_number(cell) and cell not in MISSING]
        if _PROGENESIS.fits(names) and not sheet.cells(line)[0].strip():
            below = map(sheet.cells, sheet.body[at + 1 : at + 2])
            return _PROGENESIS, at + 1 + sum(not row[0].strip() for row in below)
        if layout := next((own for own in _BY_HEADER if own.fits(names)), None):
            return layout, at
    return TABLE, None
