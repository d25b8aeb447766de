"""Exclusion, imputation and the logarithm, learned on training samples alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Floats, Ints, blocks
from biosift.core.errors import InputError, quote
from biosift.core.parallel import in_threads
from biosift.core.settings import Preprocessing
from biosift.stats.ranks import medians
from biosift.study.cohort import Cohort

LOG_BASES = {"none": 0, "log10": 10, "log2": 2}
EXCLUSIONS = ("", "all missing", "mostly missing in every class", "all zero", "constant")
_LEAST_RANGE = 1e-100


@dataclass(frozen=True)
class Preparation:
    """What training samples taught. It is applied to whole samples, and saved with a model.

    fills: (features,) what replaces a missing value, on the raw scale.
    """

    settings: Preprocessing
    fills: Floats

    @classmethod
    def fit(cls, values: Floats, settings: Preprocessing) -> "Preparation":
        is_median = settings.impute == "median"
        return cls(settings, medians(values) if is_median else np.fmin.reduce(values, axis=1) / 2)

    def apply(self, values: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """These rows of (features, samples) raw values, prepared."""
        own, base = values[rows], LOG_BASES[self.settings.log]
        if np.isnan(own.sum()):
            own = np.where(np.isnan(own), self.fills[rows, None], own)
        return np.log1p(own) / np.log(base) if base else own


@dataclass(frozen=True)
class Prepared:
    """cohort: the usable features only. usable: their rows in the raw cohort.

    exclusion: (raw features,) an index into EXCLUSIONS, 0 for a usable feature.
    """

    preparation: Preparation
    cohort: Cohort
    usable: Ints
    exclusion: Ints


def prepare(raw: Cohort, settings: Preprocessing) -> Prepared:
    values, preparation = raw.values, Preparation.fit(raw.values, settings)
    complete = not np.isnan(values.sum())
    measured = None if complete else ~np.isnan(values)
    if not complete or settings.log != "none":
        values = np.empty_like(values)

        def fill(part: slice) -> None:
            values[part] = preparation.apply(raw.values, part)

        in_threads(fill, blocks(*values.shape))
    low, high = values.min(axis=1), values.max(axis=1)
    exclusion = np.zeros(len(values), dtype=np.int8)
    exclusion[high - low <= _LEAST_RANGE] = EXCLUSIONS.index("constant")
    exclusion[(low == 0) & (high == 0)] = EXCLUSIONS.index("all zero")
    cohort = replace(raw, values=values, measured=measured, log_base=LOG_BASES[settings.log])
    best_share = cohort.measured_shares.max(axis=0)
    exclusion[best_share < 0.5] = EXCLUSIONS.index("mostly missing in every class")
    exclusion[best_share == 0] = EXCLUSIONS.index("all missing")
    usable = np.flatnonzero(exclusion == 0)
    return Prepared(preparation, cohort.features(usable), usable, exclusion)


def refuse_negatives(
    values: Floats,
    settings: Preprocessing,
    features: Sequence[str],
    samples: Sequence[str],
    remedy: str = "If these are logged or scaled already, leave that option out.",
) -> None:
    needs_raw = settings.log != "none" or settings.impute == "half-minimum"
    if needs_raw and (values < 0).any():
        row, column = divmod(int(np.argmax(values < 0)), values.shape[1])
        step = (
            "half-minimum imputation"
            if settings.log == "none"
            else f"the logarithm ({settings.log})"
        )
        raise InputError(
            f"dataMatrix, row {quote(features[row])}, column {quote(samples[column])} holds the "
            f"negative value {values[row, column]:g}, but {step} needs raw intensities.",
            remedy,
        )
