"""What outcomes that are numbers share: reading them, two strata, and a direction."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.errors import InputError, listing, quote
from biosift.core.text import as_numbers
from biosift.outcomes.base import UNLABELLED, Outcome


@dataclass(frozen=True)
class Numeric(Outcome):
    """numbers, is_upper: (codes,) each code's value, and whether it lies in the second stratum."""

    numbers: Floats
    is_upper: Bools

    @property
    def values(self) -> Floats:
        return self.numbers[self.codes]

    @property
    def strata(self) -> Ints:
        return self.is_upper[self.codes].astype(np.int64)

    @property
    @abstractmethod
    def extremes(self) -> tuple[str, str]:
        """Where a feature is highest that falls, or rises, with the contrast."""

    def directions(self, values: Floats, measured: Floats, shifts: Floats) -> dict[str, Any]:
        rises = (
            np.where(np.isnan(shifts), self.apparent(values) - (self.primary.chance or 0), shifts)
            > 0
        )
        words = np.where(rises, "up", "down")
        return {"direction": words, "highest_in": np.take(self.extremes, rises.astype(int))}


def read_numbers(column: str, cells: Sequence[str | None]) -> Floats:
    """NaN for a sample that takes no part."""
    numbers = as_numbers([cell or "" for cell in cells])
    if numbers is None:
        texts = sorted({cell for cell in cells if cell and as_numbers([cell]) is None})
        raise InputError(
            f"The column {quote(column)} of sampleMetadata must hold numbers, and has "
            f"{listing(texts)}.",
            "Write numbers only, without units or signs such as <, and NA for a missing one.",
        )
    return numbers


def coded(keys: Floats) -> tuple[Floats, Ints]:
    """The distinct columns of (parts, samples), in order, and each sample's code."""
    known, codes = ~np.isnan(keys).any(axis=0), np.full(keys.shape[1], UNLABELLED)
    distinct, codes[known] = np.unique(keys[:, known], axis=1, return_inverse=True)
    return distinct, codes


def upper_half(counts: Floats | Ints) -> Bools:
    """The cut between ordered codes that comes closest to halving their counts."""
    below = np.cumsum(counts)[:-1]
    cut = int(np.abs(2 * below - np.sum(counts)).argmin()) if len(below) else 0
    return np.arange(len(counts)) > cut
