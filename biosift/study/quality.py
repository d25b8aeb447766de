"""What the samples' levels, the pools and the blanks say about the measurements."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, blocks, ratio
from biosift.core.settings import Preprocessing
from biosift.core.text import as_numbers
from biosift.stats.effects import class_moments
from biosift.stats.ranks import average_ranks, medians
from biosift.study.columns import codes, names_batches
from biosift.study.scale import MOST_NEGATIVES, Scale, recognise_scale
from biosift.study.tables import Study

_ORDER_COLUMN = re.compile(
    r"((injection|inj|run|acquisition|analytical)[ _.-]?)?order|injection", re.I
)
_LEAST_POOLS = 3
_LEAST_FEATURES = 10  # Fewer have no overall level that their markers would not move.
_FAILED_LEVEL, _FAILED_DETECTION = 0.1, 1 / 3  # Of what the sample's class usually has...
_OUTLYING = 4  # ...and so many of the study's standard deviations below it.


@dataclass(frozen=True)
class SampleQuality:
    """(all samples,) each. levels: log2 of a ratio to the median sample, or a plain difference."""

    scale: Scale
    levels: Floats
    missing: Floats
    failed: Bools


def judge_samples(
    values: Floats, classes: Sequence[str | None], settings: Preprocessing
) -> SampleQuality:
    """A sample fails only beside others of its class, which may be a faint tissue."""
    judged = np.array([own is not None for own in classes])
    few = values[:: -(-values.size // 2_000_000)]
    groups, failed = (
        np.unique([own or "" for own in classes], return_inverse=True)[1],
        judged & False,
    )
    scale = recognise_scale(few[:, judged], settings)
    if settings.failed_samples != "keep" and scale.is_continuous:
        detected = (np.nan_to_num(few) != 0).mean(axis=0)
        failed = judged & (detected == 0)
        if len(few) >= _LEAST_FEATURES:
            failed |= _is_far_below(np.log(detected + 1e-9), groups, judged, _FAILED_DETECTION)
            for view, factor in _views(few[:, judged], scale):
                levels = view.levels(few, view.reference(few[:, judged]))
                logs = np.log(levels) if view.is_raw else levels * factor
                failed |= _is_far_below(np.nan_to_num(logs), groups, judged, _FAILED_LEVEL)
        if (judged & ~failed).any():
            scale = recognise_scale(few[:, judged & ~failed], settings)
    levels = scale.levels(few, scale.reference(few[:, judged]))
    levels = np.log2(np.where(levels > 0, levels, np.nan)) if scale.is_raw else levels
    missing = sum(np.isnan(scale.with_gaps(values[p])).sum(axis=0) for p in blocks(*values.shape))
    return SampleQuality(scale, levels, np.divide(missing, len(values)), failed)


def _views(values: Floats, scale: Scale) -> Iterator[tuple[Scale, float]]:
    """A failed sample can make raw values look logged, so ratios count in either case."""
    if (values < 0).mean() <= MOST_NEGATIVES:
        yield Scale(True, "non-positive"), 1
    if scale.base:
        yield scale, np.log(scale.base)


def _is_far_below(logs: Floats, groups: Ints, judged: Bools, share: float) -> Bools:
    usual = medians(np.where(groups == np.arange(groups.max() + 1)[:, None], logs, np.nan))
    gaps = logs - np.minimum(usual[groups], np.median(logs[judged]))
    spread = 1.48 * np.median(np.abs(logs - usual[groups])[judged])
    return judged & (gaps < min(np.log(share), -_OUTLYING * spread))


def injection_order(study: Study) -> Floats | None:
    names = enumerate(study.samples.columns, start=1)
    columns = (as_numbers(study.sample_column(at)) for at, n in names if _ORDER_COLUMN.fullmatch(n))
    return next((own for own in columns if own is not None and np.isfinite(own).any()), None)


def judge_features(
    study: Study, scale: Scale, members: Ints, pools: Ints, blanks: Ints
) -> dict[str, Floats]:
    """The measures that the study's pools and blanks allow, (features,) each."""

    def intensities(columns: Ints, rows: slice = slice(None)) -> Floats:
        own = scale.with_gaps(study.values[rows, columns])
        return float(scale.base) ** own if scale.base else own

    def mean(columns: Ints, of: Callable[[Floats], Any]) -> Floats:
        parts = blocks(*study.values.shape)
        return np.concatenate([of(intensities(columns, part)).mean(axis=1) for part in parts])

    measures = {"detection_rate": mean(members, np.isfinite)}
    if len(pools) >= _LEAST_POOLS:
        sizes, means, variances = class_moments(intensities(pools), np.zeros_like(pools))
        cvs = ratio(np.sqrt(variances), means, np.nan)
        measures["pool_cv"] = np.where(sizes >= _LEAST_POOLS, cvs, np.nan)[:, 0]
        if (order := injection_order(study)) is not None:
            measures["drift"] = _drift(intensities(pools), order[pools], _batches(study, pools))
    if len(blanks):
        in_blanks, in_samples = (mean(columns, np.nan_to_num) for columns in (blanks, members))
        measures["blank_ratio"] = ratio(in_blanks, in_samples, np.nan)
    return measures


def _batches(study: Study, members: Ints) -> Ints:
    names = enumerate(study.samples.columns, start=1)
    position = next((at for at, name in names if names_batches(name)), None)
    return codes(study.sample_column(position, members)) if position else np.zeros_like(members)


def _drift(values: Floats, order: Floats, batches: Ints) -> Floats:
    """Spearman's correlation with the injection order, within the batches."""
    known, sums = ~np.isnan(values + order), np.zeros((3, len(values)))
    for batch in np.unique(batches):
        own = known[:, batches == batch]
        middle = (own.sum(axis=1, keepdims=True) + 1) / 2
        sides = (np.where(own, side[..., batches == batch], np.nan) for side in (values, order))
        x, y = ((average_ranks(side) - middle) * own for side in sides)
        sums += np.vecdot(x, y), np.vecdot(x, x), np.vecdot(y, y)
    drift = ratio(sums[0], np.sqrt(sums[1] * sums[2]), np.nan)
    return np.where(known.sum(axis=1) > _LEAST_POOLS, drift, np.nan)
