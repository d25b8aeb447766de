"""Warnings that a new cohort does not suit a saved model, or is not new."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.core.errors import counted, listing, quote
from biosift.pipeline.model import SPREAD, Feature, Model, SavedForest, SavedLinear
from biosift.stats.ranks import quantiles

MANY_SAMPLES = 8  # Fewer say little about a feature's spread, or whether it was measured.
_SPREAD_FACTOR = 4


def scale_warnings(features: Sequence[Feature], raw: Floats) -> Iterator[str]:
    """Most features have shifted, or a few lie far outside the training range."""
    least, low, old_median, high, most = np.array([feature.spread for feature in features]).T
    _, new_low, median, new_high, _ = quantiles(raw, SPREAD).T
    width, new_width = high - low, new_high - new_low
    far = (median < least - width) | (median > most + width)
    far |= (median >= 0) & (_SPREAD_FACTOR * median < least)
    # A cohort's median may shift with its mix of classes, but hardly beyond the outer deciles.
    shifted = (median < low) | (median > high)
    shifted |= (new_width > _SPREAD_FACTOR * width) | (width > _SPREAD_FACTOR * new_width)
    if raw.shape[1] >= MANY_SAMPLES and 2 * shifted.sum() > len(features):
        unlike = shifted
    elif 20 * far.sum() >= len(features):  # In a short signature, one is enough.
        unlike = far
    else:
        return
    at = int(unlike.argmax())
    yield (
        "The new intensities are on another scale than the training data, so the predictions are "
        f"unreliable. {quote(features[at].id)} has a median of {median[at]:.4g} here and had "
        f"{old_median[at]:.4g} in training; {unlike.sum()} of {len(features)} features differ this "
        "much. Normalise and transform both cohorts alike."
    )


def gap_warnings(samples: Sequence[str], raw: Floats, unscored: Bools) -> Iterator[str]:
    if names := list(compress(samples, unscored)):
        yield f"No prediction, for lack of any of a model's features: {listing(names)}."
    if names := list(compress(samples, ~unscored & (np.isnan(raw).mean(axis=0) > 0.5))):
        yield f"Most of the models' features had to be imputed for {listing(names)}."


def reuse_warnings(
    saved: SavedLinear | SavedForest, samples: Sequence[str], repeats: Bools
) -> Iterator[str]:
    """`repeats` have a training sample's id and values, or are of such a sample's subject."""
    if 2 * (saved.knows_ids(samples) & ~repeats).sum() > min(saved.training_size, len(samples)):
        yield (
            "These samples have the ids of the training samples, with other values. If they are "
            "the same samples processed anew, the figures are not held out."
        )
    if repeats.any():
        yield (
            f"{counted(repeats.sum(), 'sample')} trained this model, or came from a subject who "
            "did. Their scores are apparent, and do not count in the held-out figures."
        )


def subject_warnings(model: Model, subjects: Sequence[str], repeats: Bools) -> Iterator[str]:
    """Two cohorts may well number their subjects alike, so a shared name proves nothing."""
    if not subjects:
        return
    if shared := sorted(set(compress(subjects, model.knows_subjects(subjects) & ~repeats))):
        yield (
            f"The training cohort also had subjects named {listing(shared)}. If these are the same "
            "subjects, the model has met them, and the figures are not held out."
        )
