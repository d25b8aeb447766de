"""The table that pairs a model's feature ids with a new cohort's."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from biosift.core.errors import InputError, listing
from biosift.core.text import MISSING, tidy
from biosift.study.files.header import with_header
from biosift.study.files.sheet import open_sheets, refuse_repeats

_NAME = "The mapping table"


def read_mapping(path: str | Path, model_ids: Collection[str]) -> dict[str, str]:
    """The first two columns, either way round, with or without a header."""
    sheet = open_sheets(Path(path), _NAME, least_lines=1)[0]
    is_one_pair = len(sheet.body) == 1
    sheet = replace(sheet, header=sheet.cells(sheet.body[0])) if is_one_pair else with_header(sheet)
    if len(sheet.header) < 2:
        raise InputError(f"{_NAME} needs two columns: the model's id, then the new study's.")
    rows = [sheet.header, *map(sheet.row, sheet.body)]
    pairs = [(tidy(row[0]), tidy(row[1])) for row in rows]
    if sum(new in model_ids for _, new in pairs) > sum(old in model_ids for old, _ in pairs):
        pairs = [(new, old) for old, new in pairs]
    pairs = [
        pair for pair in dict.fromkeys(pairs) if pair[0] in model_ids and pair[1] not in MISSING
    ]
    if not pairs:
        raise InputError(
            f"{_NAME} maps none of the model's features ({listing(sorted(model_ids))}).",
            "Put those in its first column and the new ids in its second.",
        )
    refuse_repeats((old for old, _ in pairs), _NAME, "feature")
    return dict(pairs)
