"""A study: W4M's three tables, matched by id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.options import Settings
from biosift.core.text import r_name, tidy

MATRIX, SAMPLES, FEATURES = TABLES = ("dataMatrix", "sampleMetadata", "variableMetadata")
MOST_SAMPLES = 500_000
MOST_FEATURES = 1_000_000
MOST_CELLS = 200_000_000
BELOW_LIMIT = "below_limit"  # The column that marks features whose gaps are known to be low.
LARGEST_VALUE = 1e100  # Squares of larger numbers overflow.
_WRAPPER = re.compile(r"^attribute_(.+)|^(?:factor value|characteristics) ?\[(.+)\]$")


@dataclass(frozen=True)
class Metadata:
    """A table of text, exactly as it came. The first column holds the ids."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names_its_ids: bool = True  # Else the first column may be row numbers.
    file_header: Sequence[str] = ()  # In the file's order, in which the ids need not come first.

    @cached_property
    def ids(self) -> list[str]:
        return self.column(0)

    @property
    def columns(self) -> list[str]:
        """The names after the id column's."""
        return [tidy(name) for name in self.header[1:]]

    def column(self, position: int) -> list[str]:
        return [tidy(row[position]) for row in self.rows]

    def with_ids(self, ids: Sequence[str]) -> "Metadata":
        """With a row for each, of which nothing is known."""
        padding = ["NA"] * len(self.columns)
        return replace(self, rows=[*self.rows, *([name, *padding] for name in ids)])

    def locate(self, wanted: str) -> int | None:
        """A column's position, forgiving letter case, R's rewriting and a wrapper if one fits."""
        for spelling in (str, str.casefold, lambda name: r_name(name).casefold(), unwrapped):
            target = spelling(tidy(wanted))
            fits = [at for at, name in enumerate(self.columns, 1) if spelling(name) == target]
            if len(fits) == 1:
                return fits[0]
        return None

    def require(self, wanted: str, option: str) -> int:
        if (position := self.locate(wanted)) is None:
            raise InputError(
                f"{self.name} has no column {quote(wanted)}, which {named(option)} names.",
                "Choose one of: "
                f"{listing(self.columns, most=30) or '(it has only the id column)'}.",
            )
        return position


@dataclass(frozen=True)
class Study:
    """values: (features, samples), both sorted by id, NaN where missing.

    sample_rows and feature_rows give each sample's and feature's row in its metadata.
    notes say what the reader assumed; sources are its files, by option; layout is what it took
    them for, and reading what the user said of them.
    """

    values: Floats
    samples: Metadata
    features: Metadata
    sample_rows: Ints
    feature_rows: Ints
    sample_ids: Sequence[str]
    feature_ids: Sequence[str]
    notes: Sequence[str] = ()
    sources: Mapping[str, Path] = field(default_factory=dict)
    layout: str = "a table"
    reading: Settings = field(default_factory=Settings)
    labels: Sequence[str] = ()

    @property
    def feature_labels(self) -> Sequence[str]:
        """What sentences and figures call the features. No two are equal."""
        return self.labels or self.feature_ids

    def samples_where(self, mask: Bools) -> list[str]:
        return list(compress(self.sample_ids, mask))

    def sample_column(self, position: int, members: Ints | None = None) -> list[str]:
        """A sampleMetadata column in the order of `values`."""
        rows = self.sample_rows if members is None else self.sample_rows[members]
        return [tidy(self.samples.rows[row][position]) for row in rows]

    def feature_column(self, position: int) -> list[str]:
        return [tidy(self.features.rows[row][position]) for row in self.feature_rows]


def unwrapped(name: str) -> str:
    """In lower case, and without GNPS's 'ATTRIBUTE_' or ISA-Tab's 'Factor Value[]'."""
    return _WRAPPER.sub(r"\1\2", name.strip().casefold())


def check_size(features: int, samples: int) -> None:
    for count, most, noun in (
        (samples, MOST_SAMPLES, "samples"),
        (features, MOST_FEATURES, "features"),
        (features * samples, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(
                f"dataMatrix has {count:,} {noun}, and the limit is {most:,}.", "Filter it first."
            )
