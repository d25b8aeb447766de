"""MetaboLights' ISA-Tab. A MAF's columns are named after samples, or after their assays.

The s_ file has the samples' factors, and the a_ file says which sample each assay measured.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.study.files.facts import Facts, distinct, looked_up
from biosift.study.files.header import with_header
from biosift.study.files.matching import ABSENT, match_ids
from biosift.study.files.sheet import Sheet, open_sheets
from biosift.study.files.words import Words
from biosift.study.tables import FEATURES, MATRIX, SAMPLES

_SAMPLE = "Sample Name"
_NAMING = [Words(own) for own in ("samplename", ".*assayname", ".*(name|datafile)")]
_REFERENCES = Words("termsourceref|termaccessionnumber|protocolref")


def study_in(folder: Path) -> dict[str, Path]:
    """The MAF and the s_ file of a study's folder, or nothing."""
    mafs, studies = sorted(folder.glob("m_*.tsv")), list(folder.glob("s_*.txt"))
    if len(mafs) > 1:
        raise InputError(
            f"{quote(folder)} has several MAFs: {listing(path.name for path in mafs)}.",
            f"Give one of them, with the s_ file as {named('sample_metadata')}.",
        )
    if not mafs:
        return {}
    return {MATRIX: mafs[0]} | ({SAMPLES: studies[0]} if len(studies) == 1 else {})


def joined(
    given: Mapping[str, Sheet], paths: Mapping[str, Path], columns: Sequence[str]
) -> dict[str, Sheet]:
    """The s_ and the a_ file become one sampleMetadata, whose ids are the MAF's `columns`."""
    kinds = {name: _kind(sheet) for name, sheet in given.items()}
    if not kinds.get(SAMPLES) or kinds[SAMPLES] == kinds.get(FEATURES):
        return dict(given)
    tables = {kind: given[name] for name, kind in kinds.items() if kind}
    notes = [note for table in tables.values() for note in table.notes]
    is_enough = "a_" not in tables and ABSENT not in match_ids(columns, _samples(tables["s_"]))
    if len(tables) == 1 and not is_enough:
        for path, table in _companion(given[SAMPLES], paths):
            tables[_kind(table)] = table
            notes.append(f"Read {quote(path.name)} too, which lies beside sampleMetadata.")
    facts = _facts(tables)
    names = [name for name, _ in facts]
    counts = {
        at: len(columns) - match_ids(columns, [*dict.fromkeys(facts[at][1])]).count(ABSENT)
        for words in _NAMING
        for at in words.find(names)
    }
    best = max(counts, key=counts.__getitem__)
    if "a_" not in tables and 2 * counts[best] < len(columns):
        raise InputError(
            f"The s_ file lacks most of the MAF's samples, such as {listing(columns[-2:])}. "
            "These may be the names of assays.",
            f"Give the a_ file of this MAF too, as {named('variable_metadata')}.",
        )
    ids, facts = _one_row_each(facts.pop(best)[1], facts)
    header = distinct([SAMPLES, *(name for name, _ in facts)])
    rows = map(list, zip(ids, *(cells for _, cells in facts), strict=True))
    notes.append(
        f"The ids of sampleMetadata are from {quote(names[best])}. Its empty columns, and those "
        "that refer to an ontology or a protocol, are left out."
    )
    others = {name: sheet for name, sheet in given.items() if not kinds[name]}
    return {SAMPLES: Sheet.of_rows(SAMPLES, header, rows).noting(*notes), **others}


def _kind(table: Sheet) -> str:
    """Nothing for a user's own table, which may have a column 'Sample Name' too."""
    if _SAMPLE not in table.names or not _REFERENCES.find(table.names):
        return ""
    return "s_" if "Source Name" in table.names else "a_"


def _samples(table: Sheet) -> list[str]:
    return table.column(table.names.index(_SAMPLE))


def _companion(table: Sheet, paths: Mapping[str, Path]) -> list[tuple[Path, Sheet]]:
    """The one a_ file that names the MAF, or the one s_ file. A folder may mix studies."""
    kind = "a_" if _kind(table) == "s_" else "s_"
    found = [
        (path, own)
        for path, own in _tables_in(paths[SAMPLES].parent, kind)
        if kind == "s_" or any(paths[MATRIX].name in row for row in own.rows)
    ]
    return found if len(found) == 1 and set(_samples(found[0][1])) & {*_samples(table)} else []


def _tables_in(folder: Path, kind: str) -> Iterator[tuple[Path, Sheet]]:
    for path in folder.glob(f"{kind}*.txt"):
        with suppress(InputError):
            table = with_header(open_sheets(path, SAMPLES)[0])
            if _kind(table) == kind and table.rows:
                yield path, table


def _facts(tables: Mapping[str, Sheet]) -> Facts:
    """A row for each assay if there are any, and else for each sample."""
    columns = {
        kind: [
            (name, cells)
            for at, name in enumerate(table.names)
            if name not in _REFERENCES and (any(cells := table.column(at)) or name == _SAMPLE)
        ]
        for kind, table in tables.items()
    }
    if len(columns) == 1:
        return columns.popitem()[1]
    ids, facts = _one_row_each(_samples(tables["s_"]), columns["s_"])
    assayed = _samples(tables["a_"])
    once = [*dict.fromkeys(assayed)]
    row_of = {name: at for at, name in enumerate(once)}
    facts = looked_up(once, ids, [fact for fact in facts if fact[0] != _SAMPLE])
    facts = [(name, [cells[row_of[own]] for own in assayed]) for name, cells in facts]
    return facts + [fact for fact in columns["a_"] if fact not in facts]


def _one_row_each(ids: Sequence[str], facts: Facts) -> tuple[list[str], Facts]:
    """A pool has a row for each source, and a sample one for each run. What differs is unknown."""
    rows = defaultdict(list)
    for at, name in enumerate(ids):
        if name:
            rows[name].append(at)

    def agreed(cells: Sequence[str]) -> list[str]:
        values = ({cells[at] for at in own} - {""} for own in rows.values())
        return [own.pop() if len(own) == 1 else "NA" for own in values]

    return list(rows), [(name, agreed(cells)) for name, cells in facts]
