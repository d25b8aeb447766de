"""The result of `import`: W4M's three tables, with the same ids in the same order."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from biosift.core.arrays import Ints
from biosift.core.errors import counted, listing, quote
from biosift.core.naming import named
from biosift.core.text import MISSING, as_numbers
from biosift.results.base import Result
from biosift.results.tsv import tsv
from biosift.study.columns import is_technical
from biosift.study.files import w4m
from biosift.study.files.facts import Facts, distinct, facts_of
from biosift.study.files.matching import KEPT, UNLISTED
from biosift.study.files.words import CLASS, REMARK, SAMPLE_TYPE
from biosift.study.tables import FEATURES, MATRIX, SAMPLES, Metadata, Study

_DIGITS = 15  # As many as every float keeps of the text that it came from.
_MOST_CLASSES, _COLUMNS_TOLD = 12, 3


@dataclass(frozen=True, repr=False)
class ImportResult(Result):
    study: Study

    @cached_property
    def data_matrix(self) -> pd.DataFrame:
        order = np.ix_(np.argsort(self.study.feature_rows), np.argsort(self.study.sample_rows))
        features = self.variable_metadata.index.rename(MATRIX)
        samples = self.sample_metadata.index.rename(None)
        return pd.DataFrame(self.study.values[order], features, samples, copy=False)

    @cached_property
    def sample_metadata(self) -> pd.DataFrame:
        return _frame(SAMPLES, self.study.samples, self.study.sample_rows, self._samples[0])

    @cached_property
    def variable_metadata(self) -> pd.DataFrame:
        return _frame(FEATURES, self.study.features, self.study.feature_rows, self._features[0])

    @cached_property
    def _samples(self) -> tuple[Facts, list[str]]:
        return w4m.for_samples(_facts(self.study.samples, self.study.sample_rows))

    @cached_property
    def _features(self) -> tuple[Facts, list[str]]:
        facts = _facts(self.study.features, self.study.feature_rows)
        is_converted = any(w4m.NOW_SECONDS in note for note in self.study.notes)
        unit = "seconds" if is_converted else self.call.parameters["rt_unit"]
        return w4m.for_features(facts, unit)

    @cached_property
    def classes(self) -> dict[str, Counter[str]]:
        """The columns that could hold the classes, the likeliest first, with their counts."""
        found = {}
        for name, cells in self._samples[0]:
            counts = Counter(cell.strip() for cell in cells if cell.strip() not in MISSING)
            is_few = 1 < len(counts) <= min(_MOST_CLASSES, counts.total() - 1)
            is_other = is_technical(name) or name in SAMPLE_TYPE or name in REMARK
            is_text = as_numbers(list(counts)) is None
            if is_few and (name in CLASS or (not is_other and (is_text or len(counts) == 2))):
                found[name] = counts
        likeliest = sorted(found, key=lambda name: (name not in CLASS, "Factor Value" not in name))
        return {name: found[name] for name in likeliest}

    @property
    def headline(self) -> str:
        features, samples = self.study.values.shape
        classes = [f"{len(own)} classes in {quote(name)}" for name, own in self.classes.items()]
        sizes = f"{counted(samples, 'sample')}, {counted(features, 'feature')}"
        return f"Read {self.study.layout}: {sizes}, {next(iter(classes), 'no classes')}."

    @property
    def finding(self) -> str:
        classes = [
            f"{quote(name)} has {', '.join(f'{quote(k)}: {n}' for k, n in counts.items())}."
            for name, counts in list(self.classes.items())[:_COLUMNS_TOLD]
        ]
        if others := list(self.classes)[_COLUMNS_TOLD:]:
            classes.append(f"Other columns of classes: {listing(others)}.")
        advice = f"To select features, give the classes as {named('sample_metadata')}."
        unlisted = [note for note in self.study.notes if note.startswith(UNLISTED)]
        return " ".join([self.headline, *unlisted, *(classes or [advice])])

    @property
    def notes(self) -> list[str]:
        read = [note.replace(KEPT, "so left out") for note in self.study.notes]
        renamed = [*self._samples[1], *self._features[1]]
        # The reader has given W4M's names to the file's own columns, and said so.
        return read + [own for own in renamed if not any(own[-40:] in note for note in read)]

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [self.finding, "\n".join(self.notes)]))

    def _files(self) -> dict[str, bytes]:
        return {
            "dataMatrix.tsv": tsv(self.data_matrix, _DIGITS),
            "sampleMetadata.tsv": tsv(self.sample_metadata),
            "variableMetadata.tsv": tsv(self.variable_metadata),
        }


def _facts(table: Metadata, rows: Ints) -> Facts:
    return facts_of(["", *table.columns], [table.rows[at] for at in np.sort(rows)])


def _frame(name: str, table: Metadata, rows: Ints, facts: Facts) -> pd.DataFrame:
    ids = pd.Index([table.ids[at] for at in np.sort(rows)], name=name, dtype=object)
    names = distinct(own or "unnamed" for own, _ in facts)
    columns = ([cell.strip() or "NA" for cell in cells] for _, cells in facts)
    return pd.DataFrame(dict(zip(names, columns, strict=True)), ids, dtype=object)
