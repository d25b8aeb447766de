"""A long table, with a row for each sample and feature, as the parts of a matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from biosift.core.arrays import Ints
from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.text import tidy
from biosift.study.files.choices import chosen
from biosift.study.files.facts import Facts
from biosift.study.files.matching import Matrix
from biosift.study.files.measures import Survey
from biosift.study.files.sheet import Sheet
from biosift.study.files.splitting import Parts, gap_notes, read_cells
from biosift.study.files.words import Words, leaning, plain
from biosift.study.tables import check_size

_OCCASION = Words("plate(id)?|batch|time(point)?|visit|day|replicate|index")


def split_long(survey: Survey) -> Parts:
    sheet = survey.sheet
    of_samples, of_features, of_values = (Words(own) for own in survey.layout.marks)
    blocks = [sheet.names[at] for at in of_values.find(sheet.names)]
    if len(blocks) > 1 and not survey.choices.block:
        raise InputError(
            "The file has several columns of values.",
            f"Choose one with {named('block')}: {listing(blocks)}.",
        )
    block = chosen(sheet.names, survey.choices.block or blocks[0], "block")
    numbers, facts = read_cells(survey, sheet, [sheet.names.index(block)])
    sample, samples = _take_ids(sheet, facts, of_samples)
    feature, features = _take_ids(sheet, facts, of_features, survey.choices.id_column)
    samples, notes = _told_apart(samples, features, facts)
    rows, row_ids = pd.factorize(np.array(features, object))
    columns, column_ids = pd.factorize(np.array(samples, object))
    check_size(len(row_ids), len(column_ids))
    values = np.full((len(row_ids), len(column_ids)), np.nan)
    values[rows, columns] = numbers.values[:, 0]
    row_facts, column_facts, others = Facts(), Facts(), []
    for name, cells in facts:
        by_row, by_column = _one_each(cells, rows), _one_each(cells, columns)
        if by_column and (not by_row or leaning([name]) > 0):
            column_facts.append((name or "unnamed", by_column))
        elif by_row:
            row_facts.append((name or "unnamed", by_row))
        elif name:
            others.append(name)
    notes.append(f"Samples, features and values are from {listing([sample, feature, block])}.")
    if others:
        notes.append(f"Left out, as they vary by sample and feature: {listing(others, most=100)}.")
    matrix = Matrix(values, list(row_ids), list(column_ids), feature)
    low = None
    if numbers.low is not None:
        low = np.zeros(values.shape, bool)
        low[rows, columns] = numbers.low[:, 0]
    return Parts(matrix, row_facts, column_facts, low, [*sheet.notes, *notes, *gap_notes(numbers)])


def _take_ids(sheet: Sheet, facts: Facts, words: Words, wanted: str = "") -> tuple[str, list[str]]:
    names = [name for name, _ in facts]
    offered = [names[at] for at in words.find(names)] or names
    best = min(offered, key=lambda name: not plain(name).endswith("id"))
    name, cells = facts.pop(names.index(chosen(names, wanted or best, "id_column")))
    if "" in (ids := list(map(tidy, cells))):
        line = sheet.body[ids.index("")].number
        raise InputError(f"dataMatrix, line {line} has no {quote(name)}.", "Add one.")
    return name, ids


def _told_apart(
    samples: list[str], features: list[str], facts: Facts
) -> tuple[list[str], list[str]]:
    """A name that was measured again, such as a control on each plate, is several samples."""
    table = pd.DataFrame({"sample": samples, "feature": features})
    repeats = table[table.duplicated()]
    if repeats.empty:
        return samples, []
    repeated = set(repeats["sample"])
    for name, cells in facts:
        if name in _OCCASION and not table.assign(occasion=cells).duplicated().any():
            pairs = zip(samples, map(tidy, cells), strict=True)
            ids = [f"{own}_{occasion}" if own in repeated else own for own, occasion in pairs]
            return ids, [f"Told apart by {quote(name)}: {listing(sorted(repeated))}."]
    sample, feature = repeats.iloc[0]
    raise InputError(
        f"dataMatrix has several values of {quote(feature)} for the sample {quote(sample)}.",
        "Give each sample and each feature an id of its own.",
    )


def _one_each(cells: Sequence[str], groups: Ints) -> list[str]:
    """Each group's cell, or nothing if they differ within one."""
    texts = np.array(cells, dtype=object)
    firsts = texts[np.unique(groups, return_index=True)[1]]
    return list(firsts) if (firsts[groups] == texts).all() else []
