"""Signs that a new cohort does not suit a saved model, or is not new."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from biosift.core.cautions import DOUBT, GRAVE, Caution
from biosift.core.errors import counted, listing, quote
from biosift.core.naming import named
from biosift.evaluation.prediction import MANY_SAMPLES, Prediction
from biosift.pipeline.model import SPREAD
from biosift.stats.ranks import quantiles

_SPREAD_FACTOR = 4


def scale(prediction: Prediction) -> Iterator[Caution]:
    """Most features have shifted, or a few lie far outside the training range."""
    features, raw = prediction.features, prediction.raw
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
    yield GRAVE.caution(
        "other_scale",
        "The intensities are on another scale than in training.",
        f"The predictions are unreliable. {quote(features[at].id)} has a median of "
        f"{median[at]:.4g} here and had {old_median[at]:.4g} in training; {unlike.sum()} of "
        f"{len(features)} features differ this much. Normalise and transform both cohorts alike.",
    )


def gaps(prediction: Prediction) -> Iterator[Caution]:
    kept = prediction.samples.specimens
    samples = prediction.study.samples_where(kept)
    unscored = np.any([scored.scores.unscored[kept] for scored in prediction.scored], axis=0)
    if names := list(compress(samples, unscored)):
        short = f"No prediction for {counted(len(names), 'sample')}."
        yield DOUBT.caution(
            "unscored", short, f"A model has none of its features in {listing(names)}."
        )
    if names := list(compress(samples, ~unscored & (np.isnan(prediction.raw).mean(axis=0) > 0.5))):
        short = f"{counted(len(names), 'sample')} had few of the models' features."
        yield DOUBT.caution("mostly_imputed", short, f"Most were imputed for {listing(names)}.")
    is_absent = (np.isnan(prediction.raw).sum(axis=1) == len(samples)) & (
        len(samples) >= MANY_SAMPLES
    )
    if names := [feature.id for feature in compress(prediction.features, is_absent)]:
        short = f"No sample has a measured value of {listing(names)}."
        yield GRAVE.caution("undetected", short, "If it was not looked for, the scores are wrong.")


def reuse(prediction: Prediction) -> Iterator[Caution]:
    model, kept = prediction.model, prediction.samples.specimens
    saved = next(saved for saved in model.models if saved.name == prediction.scored[0].name)
    repeats = np.any([scored.was_trained_on for scored in prediction.scored], axis=0) & kept
    same_ids = saved.knows_ids(prediction.study.sample_ids) & kept & ~repeats
    if 2 * same_ids.sum() > min(saved.training_size, kept.sum()):
        yield GRAVE.caution(
            "training_ids",
            "These samples have the ids of the training samples.",
            "If they are those samples processed anew, the figures are not held out.",
        )
    if repeats.any():
        yield DOUBT.caution(
            "training_samples",
            f"{counted(repeats.sum(), 'sample')} or their subjects trained this model.",
            "Their scores are apparent, and do not count in the held-out figures.",
        )
    # Two cohorts may well number their subjects alike, so a shared name proves nothing.
    names = list(compress(prediction.samples.subjects.names, kept & ~repeats))
    if shared := sorted(set(compress(names, model.knows_subjects(names)))):
        yield DOUBT.caution(
            "training_subjects",
            "The training cohort had subjects of the same names.",
            f"If {listing(shared)} are the same subjects, the figures are not held out.",
        )


def labels(prediction: Prediction) -> Iterator[Caution]:
    yield from prediction.samples.subjects.assumptions
    if others := prediction.samples.other_classes:
        yield DOUBT.caution(
            "other_classes",
            "Samples of other classes are scored but not judged.",
            f"If {listing(others)} are other names for {listing(prediction.model.target.names)}, "
            f"set {named('case')} and {named('control')}.",
            "case",
        )
