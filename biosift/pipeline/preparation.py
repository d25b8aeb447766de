"""Gaps, normalisation, the logarithm and exclusion, learned on training samples without labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.errors import InputError, quote
from biosift.core.parallel import in_threads
from biosift.core.settings import Preprocessing
from biosift.stats.ranks import quantiles
from biosift.study.cohort import Cohort
from biosift.study.scale import Scale, recognise_scale
from biosift.study.tables import BELOW_LIMIT, LARGEST_VALUE

LOG_BASES = {"none": 0, "log10": 10, "log2": 2}
EXCLUSIONS = ("", "all missing", "mostly missing", "all zero", "constant")
_LEAST_RANGE = 1e-100
_MOST_LOST = 1 / 3  # No more of a feature's values are taken to be lost at random.


@dataclass(frozen=True)
class Preparation:
    """What training samples taught. It is applied to whole samples, and saved with a model.

    The logarithm is of `offset` plus the value. The arrays are (features,), on the scale of the
    input: fills replace a gap, floors a measured value that has no logarithm, and the reference is
    the median sample, which only a normalisation needs.
    """

    scale: Scale
    log: str
    normalise: str
    fills: Floats
    floors: Floats
    reference: Floats
    offset: float = 0

    def levels(self, values: Floats) -> Floats | None:
        if self.normalise == "none":
            return None
        return self.scale.levels(values, self.reference, total=self.normalise == "total")

    def normalised(self, values: Floats, levels: Floats | None) -> Floats:
        """With NaN in the gaps."""
        values = self.scale.with_gaps(values)
        if levels is None:
            return values
        return ratio(values, levels, np.nan) if self.scale.is_raw else values - levels

    def completed(self, values: Floats, rows: Ints | slice) -> Floats:
        """These features' normalised values, filled and logged."""
        if np.isnan(values.sum()):
            values = np.where(np.isnan(values), self.fills[rows, None], values)
        if self.log == "none":
            return values
        values = values + self.offset
        if (is_low := values <= 0).any():
            values = np.where(is_low, self.floors[rows, None], values)
        return np.log(values) / np.log(LOG_BASES[self.log])

    def apply(self, values: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """These rows of whole (features, samples) raw samples, prepared."""
        return self.completed(self.normalised(values[rows], self.levels(values)), rows)


@dataclass(frozen=True)
class Prepared:
    """cohort: the usable features only. usable: their rows in the raw cohort.

    exclusion: (raw features,) an index into EXCLUSIONS, 0 for a usable feature.
    is_low: (raw features,) whether its gaps were taken for values too low to detect.
    """

    preparation: Preparation
    cohort: Cohort
    usable: Ints
    exclusion: Ints
    is_low: Bools


def prepare(raw: Cohort, settings: Preprocessing) -> Prepared:
    scale, count = recognise_scale(raw.values, settings), len(raw.values)
    log = {"auto": "log10" if scale.is_raw else "none"}.get(settings.log, settings.log)
    reference = np.empty(0) if settings.normalise == "none" else scale.reference(raw.values)
    fills, floors, least, middle = np.empty((4, count))
    preparation = Preparation(scale, log, settings.normalise, fills, floors, reference)
    levels, parts = preparation.levels(raw.values), blocks(*raw.values.shape)
    measured = np.empty(raw.values.shape, dtype=bool)

    def survey(part: slice) -> None:
        own = preparation.normalised(raw.values[part], levels)
        np.equal(own, own, out=measured[part])
        least[part], middle[part] = quantiles(own, (0, 0.5)).T
        floors[part] = own.min(axis=1, where=own > 0, initial=LARGEST_VALUE) / 2

    in_threads(survey, parts)
    gaps = raw.size - measured.sum(axis=1)
    is_low = _too_low(gaps, raw.size, middle) if settings.impute == "auto" else gaps < 0
    if settings.impute == "auto" and BELOW_LIMIT in raw.annotations:  # The file said so.
        is_low |= (raw.annotations[BELOW_LIMIT] >= 0) & (gaps > 0)
    fills[:] = np.where(is_low, _below(least, middle, gaps / raw.size, scale), middle)
    if settings.impute == "half-minimum":
        is_low, fills[:] = gaps > 0, least / 2
    values = raw.values
    if gaps.any() or log != "none" or levels is not None:
        values = np.empty_like(values)

        def complete(part: slice) -> None:
            own = preparation.normalised(raw.values[part], levels)
            values[part] = preparation.completed(own, part)

        in_threads(complete, parts)
    cohort = replace(
        raw, values=values, measured=measured if gaps.any() else None, log_base=LOG_BASES[log]
    )
    exclusion = _exclusion(raw, cohort, raw.size - gaps)
    usable = np.flatnonzero(exclusion == 0)
    return Prepared(preparation, cohort.features(usable), usable, exclusion, is_low)


def _too_low(gaps: Ints, samples: int, medians: Floats) -> Bools:
    """The features with more gaps than chance would give any of them.

    The more intense half is above the limit of detection, so it shows how often values are lost.
    """
    plausible = gaps <= _MOST_LOST * samples
    if not gaps.any() or not plausible.any():
        return ~plausible
    intense = gaps[plausible & (medians >= np.median(medians[plausible]))]
    rate = (intense.sum() + 1) / (len(intense) * samples + 2)
    counts = np.arange(samples)
    steps = np.log((samples - counts) / (counts + 1) * rate / (1 - rate))
    binomial = np.exp(samples * np.log1p(-rate) + np.append(0, np.cumsum(steps)))
    as_many = np.cumsum(binomial[::-1])[::-1]
    return ~plausible | (as_many[gaps] * max(len(gaps), 20) < 1)


def _below(least: Floats, middle: Floats, missing: Floats, scale: Scale) -> Floats:
    """About the mean of a normal tail that was cut off: the more is missing, the deeper it lies."""
    if scale.is_raw:
        drop = np.where(middle > least, ratio(least, middle).clip(0) ** (2 * missing), 0.5)
        return least * drop
    return least - np.where(middle > least, 2 * missing * (middle - least), 1)


def _exclusion(raw: Cohort, cohort: Cohort, measured: Ints) -> Ints:
    """A feature stays if it could fill half of the smallest class, whichever samples have it."""
    exclusion = np.zeros(len(measured), dtype=np.int8)
    exclusion[~(np.ptp(cohort.values, axis=1) > _LEAST_RANGE)] = EXCLUSIONS.index("constant")
    exclusion[2 * measured < np.bincount(raw.outcome.strata).min()] = EXCLUSIONS.index(
        "mostly missing"
    )
    exclusion[measured == 0] = EXCLUSIONS.index("all missing")
    unusable = np.flatnonzero(exclusion)
    is_zero = np.fmax.reduce(np.abs(raw.values[unusable]), axis=1) == 0
    exclusion[unusable[is_zero]] = EXCLUSIONS.index("all zero")
    return exclusion


def refuse_negatives(
    values: Floats, step: str, features: Sequence[str], samples: Sequence[str], remedy: str
) -> None:
    if (values < 0).any():
        row, column = divmod(int(np.argmax(values < 0)), values.shape[1])
        raise InputError(
            f"dataMatrix, row {quote(features[row])}, column {quote(samples[column])} holds the "
            f"negative value {values[row, column]:g}, but {step} needs raw intensities.",
            remedy,
        )
