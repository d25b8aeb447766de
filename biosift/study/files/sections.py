"""mwTab and mzTab-M, which hold several tables in one file."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.study.files.facts import distinct
from biosift.study.files.sheet import Row, Sheet
from biosift.study.files.text import TOP_LINES, Line
from biosift.study.tables import FEATURES, SAMPLES

Records = Mapping[str, Mapping[str, str]]

_ABUNDANCE = re.compile(r"(?:smallmolecule_)?abundance_(assay\[\d+\])")
_DATA = re.compile(r"(MS|NMR)_(METABOLITE|BINNED)_DATA_START")


def is_mwtab(sheet: Sheet) -> bool:
    return any(word.startswith("#METABOLOMICS WORKBENCH") for word in _first_words(sheet))


def is_mztab(sheet: Sheet) -> bool:
    return "MTD" in _first_words(sheet) and sheet.data.find(b"mzTab-version", 0) >= 0


def read_mwtab(sheet: Sheet) -> tuple[Sheet, list[Sheet]]:
    blocks: dict[str, list[Line]] = {}
    lines: list[Line] = []
    for line in sheet.body:
        word = sheet.cells(line)[0].strip()
        if word.endswith(("_START", "_END")):
            lines = blocks[word] = []
        else:
            lines.append(line)
    measures = next((own for word, own in blocks.items() if _DATA.fullmatch(word)), [])
    if len(measures) < 2:
        raise InputError(
            "This mwTab file holds no measures.",
            f"Give the study's results file, and this one as {named('sample_metadata')}.",
        )
    facts, table = [mwtab_samples(sheet)], _table(sheet, measures)
    if len(described := blocks.get("METABOLITES_START", [])) > 1:
        facts.append(replace(_table(sheet, described), name=FEATURES))
    return table, facts


def mwtab_samples(sheet: Sheet) -> Sheet:
    samples = {}
    for word, subject, sample, factors, more, *_ in (
        [cell.strip() for cell in sheet.cells(line)] + [""] * 4 for line in sheet.body
    ):
        if word == "SUBJECT_SAMPLE_FACTORS":
            facts = pairs(factors) | ({"subject": subject} if subject.strip("-") else {})
            others = pairs(more, ";", "=")
            samples[sample] = facts | {key: others[key] for key in others if key not in facts}
    return _records(SAMPLES, samples)


def pairs(text: str, between: str = "|", within: str = ":") -> dict[str, str]:
    """Such as 'Diet:fat | Sex:F'. The values of a repeated name are joined."""
    found = defaultdict(list)
    for name, _, value in (pair.partition(within) for pair in text.split(between)):
        if name.strip():
            found[name.strip()].append(value.strip())
    return {name: "; ".join(values) for name, values in found.items()}


def read_mztab(sheet: Sheet) -> tuple[Sheet, list[Sheet]]:
    """pyteomics reads these too, but it turns an id such as 001 into a number."""
    kinds = defaultdict(list)
    for line in sheet.body:
        rest = sheet.data.find(sheet.separator.encode(), line.start, line.stop) + 1
        kinds[sheet.cells(line)[0].strip()].append(line._replace(start=rest or line.stop))
    about = {row[0].strip(): row[1].strip() for row in map(sheet.cells, kinds["MTD"]) if row[1:]}
    molecules = _table(sheet, kinds["SMH"][:1] + kinds["SML"]) if kinds["SMH"] else None
    found = filter(None, map(_ABUNDANCE.fullmatch, molecules.names if molecules else ()))
    assays = {own[1]: own[0] for own in found}
    if not molecules or not molecules.body or not assays:
        raise InputError(
            "This mzTab file has no abundances of small molecules by assay.",
            "Export it as mzTab-M, with quantities.",
        )
    ids = dict(zip(assays, distinct(about.get(own) or own for own in assays), strict=True))
    samples = {ids[assay]: _assay(about, assay) for assay in assays}
    titles = {assays[assay]: f"abundance_assay: {name}" for assay, name in ids.items()}
    molecules = replace(molecules, header=[titles.get(name, name) for name in molecules.names])
    facts = [_records(SAMPLES, samples)]
    if kinds["SFH"] and "SMF_ID_REFS" in molecules.names:
        ions = _table(sheet, kinds["SFH"][:1] + kinds["SMF"])
        facts.append(_records(FEATURES, _first_ions(molecules, ions)))
    return molecules, facts


def _assay(about: Mapping[str, str], assay: str) -> dict[str, str]:
    lists = (
        key for key, assays in about.items() if key.endswith("-assay_refs") and assay in assays
    )
    variables = [key.removesuffix("-assay_refs") for key in lists]
    classes = (about.get(own) or about.get(f"{own}-description", own) for own in variables)
    sample = about.get(about.get(f"{assay}-sample_ref", ""), "")
    facts = {"class": " | ".join(classes), "sample": sample}
    return {name: value for name, value in facts.items() if value}


def _first_ions(molecules: Sheet, ions: Sheet) -> Records:
    """A molecule takes the m/z and the time of the first feature that it refers to."""
    wanted = ("exp_mass_to_charge", "retention_time_in_seconds")
    records = (dict(zip(ions.names, row, strict=True)) for row in ions.rows)
    facts = {own.get("SMF_ID"): {key: own.get(key, "") for key in wanted} for own in records}
    own_ids, references = (molecules.column(at) for at in (0, molecules.names.index("SMF_ID_REFS")))
    return {
        name: facts.get(listed.split("|")[0].strip(), {})
        for name, listed in zip(own_ids, references, strict=True)
    }


def _first_words(sheet: Sheet) -> list[str]:
    return [sheet.cells(line)[0].strip() for line in sheet.body[:TOP_LINES]]


def _table(sheet: Sheet, lines: list[Line]) -> Sheet:
    header = sheet.cells(lines[0])
    while len(header) > 1 and not header[-1].strip():
        header.pop()
    return replace(sheet, header=header, body=lines[1:], pads=True)


def _records(table: str, records: Records) -> Sheet:
    columns: Row = list(dict.fromkeys(name for facts in records.values() for name in facts))
    rows = ([name, *(facts.get(c, "NA") for c in columns)] for name, facts in records.items())
    return Sheet.of_rows(table, [table, *columns], rows)
