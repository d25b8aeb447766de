"""Signs that a new cohort does not suit a saved model, or is not new."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from biosift.core.cautions import DOUBT, GRAVE, NOTE, Caution
from biosift.core.errors import counted, listing, quote
from biosift.core.naming import named, output
from biosift.evaluation.alignment import MANY_SAMPLES
from biosift.evaluation.prediction import Prediction
from biosift.selectors.base import model_title
from biosift.stats.ranks import medians


def scale(prediction: Prediction) -> Iterator[Caution]:
    if not (measured := prediction.measured):
        return
    if shift := measured.level.shift:
        size = (
            f"{np.exp(shift):.2g} times"
            if prediction.model.preparation.raw
            else f"{shift:+.2g} from"
        )
        yield NOTE.caution(
            "level_corrected",
            f"The overall level was {size} that of training, and was corrected.",
            f"It was measured on {measured.level.landmarks:,} features outside the signature; "
            f"{named('align', 'none')} leaves it.",
            "align",
        )
    if prediction.settings.align == "features":
        more = (
            "If this cohort has another mix of outcomes than training had, its "
            "predictions are biased."
        )
        yield DOUBT.caution(
            "features_aligned",
            "Each feature was aligned, which assumes a similar share of cases.",
            more,
            "align",
        )
    if measured.is_off:
        at = int(measured.off.argmax())
        feature, median = (
            measured.stand_ins.features[at],
            medians(measured.raw[None, at, prediction.samples.specimens])[0],
        )
        yield GRAVE.caution(
            "other_scale",
            "The intensities are on another scale, so the samples are only ranked.",
            f"{quote(prediction.called(feature))} has a median of {median:.4g} here and had "
            f"{feature.spread[2]:.4g} in training. "
            "If this cohort has about the share of cases that training had, "
            f"{named('align', 'features')} gives predictions.",
            "align",
        )


def training(prediction: Prediction) -> Iterator[Caution]:
    for text in prediction.model.cautions:
        yield DOUBT.caution("from_training", f"In training: {text}", "")


def gaps(prediction: Prediction) -> Iterator[Caution]:
    if not prediction.scored:
        return
    kept = prediction.samples.specimens
    samples = prediction.study.samples_where(kept)
    unscored = np.any([scored.scores.unscored[kept] for scored in prediction.scored], axis=0)
    if names := list(compress(samples, unscored)):
        short = f"No prediction for {counted(len(names), 'sample')}."
        yield DOUBT.caution(
            "unscored", short, f"A model has none of its features in {listing(names)}."
        )
    if names := list(
        compress(
            samples, ~unscored & (2 * np.isnan(prediction.raw).sum(axis=0) > len(prediction.raw))
        )
    ):
        short = f"{counted(len(names), 'sample')} had few of the models' features."
        yield DOUBT.caution("mostly_imputed", short, f"Most were imputed for {listing(names)}.")
    is_undetected = np.isnan(prediction.raw).sum(axis=1) >= max(len(samples), MANY_SAMPLES)
    if names := list(map(prediction.called, compress(prediction.features, is_undetected))):
        short = f"No sample has a measured value of {listing(names)}."
        yield GRAVE.caution("undetected", short, "If it was not looked for, the scores are wrong.")
    for scored in prediction.scored:
        if absence := scored.absence:
            lacking = {*absence.replaced, *absence.dropped}
            names = [own.label or own.id for own in prediction.model.features if own.id in lacking]
            short = f"{model_title(scored.name)} lacks {counted(len(names), 'feature')}."
            more = f"They are {listing(names)}; see {output('matches.tsv')}."
            yield DOUBT.caution("absent", short, more, "mapping")


def reuse(prediction: Prediction) -> Iterator[Caution]:
    if not prediction.scored:
        return
    model, kept = prediction.model, prediction.samples.specimens
    saved = next(saved for saved in model.models if saved.name == prediction.scored[0].name)
    repeats = np.any([scored.was_trained_on for scored in prediction.scored], axis=0) & kept
    same_ids = saved.knows_ids(prediction.study.sample_ids) & kept & ~repeats
    if 2 * same_ids.sum() > min(saved.training_size, int(kept.sum())):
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
    if (lacking := prediction.samples.lacking) and prediction.study.samples.columns:
        option = "response" if lacking == prediction.model.outcome.column else "event"
        short = f"No column {quote(lacking)}, so no accuracy: set {named(option)}."
        more = f"sampleMetadata has {listing(prediction.study.samples.columns, most=20)}."
        yield DOUBT.caution("no_outcome", short, more, option)
    if others := prediction.samples.other_classes:
        yield DOUBT.caution(
            "other_classes",
            "Samples of other classes are scored but not judged.",
            f"If {listing(others)} are other names for {listing(prediction.model.target.names)}, "
            f"set {named('case')} and {named('control')}.",
            "case",
        )
