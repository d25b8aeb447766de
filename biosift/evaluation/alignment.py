"""A new cohort's intensities against the training scale. Nothing here reads a label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Bools, Floats, ratio
from biosift.pipeline.model import Model
from biosift.pipeline.preparation import Preparation
from biosift.pipeline.saved_features import SPREAD, Feature, measure_levels
from biosift.stats.ranks import medians, quantiles

MANY_SAMPLES = 8  # Fewer say little about a feature's spread, or whether it was measured.
LEAST_LANDMARKS = 10
_DECILES = 2.563  # Standard deviations from the lowest decile to the highest.
_CLEAR, _NOTABLE = 4.5, 0.05  # A shift of the level, in standard errors and in logarithms.
_SCATTER = (0.35, 2.2)  # Of the landmarks, against that in training.
_SPREAD_FACTOR = 4
_OFF, _MOST_MIX = 0.55, 2  # In standard deviations: of the features, and of the outcome.


@dataclass(frozen=True)
class Level:
    """shift: in logarithms, 0 if it is left alone. scatters: no one shift fits the landmarks."""

    shift: float = 0
    landmarks: int = 0
    scatters: bool = False


def overall_level(
    model: Model, preparation: Preparation, values: Floats, reference: Floats, align: str
) -> Level:
    """From the (landmarks, specimens) values outside the signature."""
    if len(reference) < LEAST_LANDMARKS or preparation.normalise != "none":
        return Level()
    levels, scatter = measure_levels(preparation.scale, values, reference)
    shift = float(np.nan_to_num(medians(levels[None])[0]))
    if not model.levels:
        return Level(shift * (align == "level"), len(reference))
    error = model.levels.sd * np.sqrt(1 / len(levels) + 1 / max(sum(model.strata), 1))
    is_due = align == "level" or (align == "auto" and abs(shift) > max(_CLEAR * error, _NOTABLE))
    relative = ratio(scatter, model.levels.scatter, 1)
    scatters = bool(relative > _SCATTER[1] or (is_due and relative < _SCATTER[0]))
    return Level(shift * (is_due and (align == "level" or not scatters)), len(reference), scatters)


def moments(preparation: Preparation, spreads: Floats) -> tuple[Floats, Floats]:
    """The prepared features' centres and standard deviations, from their SPREAD quantiles."""
    least, low, middle, high, most = preparation.completed(spreads, slice(None)).T
    return (low + 2 * middle + high) / 4, np.where(high > low, high - low, most - least) / _DECILES


def aligned(
    preparation: Preparation, features: Sequence[Feature], raw: Floats, kept: Bools
) -> Floats:
    """Prepared values, with the centre and spread that each feature had in training."""
    centre, sd = moments(preparation, np.array([feature.spread for feature in features]))
    own_centre, own_sd = moments(preparation, quantiles(raw[:, kept], SPREAD))
    values = preparation.completed(raw, slice(None))
    moved = centre[:, None] + (values - own_centre[:, None]) * ratio(sd, own_sd, 1)[:, None]
    return np.where(np.isnan(raw), values, moved)


def unlike_training(
    model: Model, preparation: Preparation, features: Sequence[Feature], raw: Floats
) -> Floats:
    """How far each feature is off, in standard deviations, if they are too far off for the cut-off.

    Else zeros. Another mix of cases moves the features too, but only as the outcome does.
    """
    spreads, own = np.array([feature.spread for feature in features]), quantiles(raw, SPREAD)
    (centre, sd), (own_centre, own_sd) = moments(preparation, spreads), moments(preparation, own)
    is_measured, size = ~np.isnan(own[:, 2]), raw.shape[1]
    shifts = ratio(own_centre - centre, sd) * is_measured
    along = np.array([own.loadings[: len(model.strata) - 1] for own in features]).reshape(
        len(sd), -1
    )
    mix = np.linalg.lstsq(along, shifts)[0].clip(-_MOST_MIX, _MOST_MIX)
    left = np.abs(shifts - along @ mix)
    noise = np.sqrt(1 / size + 1 / max(model.models[0].training_size, 1))
    allowance = max(_OFF, 3.5 * noise) + (0 if along.size else 1)
    is_wide = (
        is_measured & (sd > 0) & ((own_sd > _SPREAD_FACTOR * sd) | (sd > _SPREAD_FACTOR * own_sd))
    )
    is_off = np.sqrt(np.mean(left**2)) > allowance or (
        size >= MANY_SAMPLES and is_wide.mean() > 0.5
    )
    return (left + is_wide) * is_off
