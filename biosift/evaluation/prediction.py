"""A saved model applied to a new cohort."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.core.errors import InputError, counted, listing
from biosift.core.naming import named
from biosift.evaluation.new_samples import NewSamples, Predicting, sort_samples
from biosift.evaluation.scoring import Performance
from biosift.outcomes.base import UNLABELLED, Scores
from biosift.pipeline.model import Feature, Landmark, Model
from biosift.pipeline.preparation import refuse_negatives
from biosift.pipeline.saved_models import SavedModel
from biosift.study.files.matching import ABSENT, match_ids, turned_to
from biosift.study.scale import MOST_NEGATIVES
from biosift.study.tables import Study

MANY_SAMPLES = 8  # Fewer say little about a feature's spread, or whether it was measured.


@dataclass(frozen=True)
class Scored:
    """(samples,) each. A sample outside the subset, or without any of the features, has NaN.

    judged: the labelled samples that the model has never seen. The others' figures are `apparent`.
    """

    name: str
    scores: Scores
    was_trained_on: Bools
    judged: Bools
    held_out: Performance
    apparent: Performance


@dataclass(frozen=True)
class Prediction:
    """raw: (features, specimens), the values of `features` that the checks see."""

    study: Study
    model: Model
    scored: Sequence[Scored]
    samples: NewSamples
    features: Sequence[Feature]
    raw: Floats

    @property
    def notes(self) -> list[str]:
        gaps = np.isnan(self.raw).sum()
        imputed = [f"Imputed {counted(gaps, 'missing value')} as learned in training."]
        return [*self.study.notes, *self.samples.notes, *(imputed if gaps else ())]


def apply_model(
    study: Study, model: Model, settings: Predicting, mapping: Mapping[str, str]
) -> Prediction:
    """`mapping` gives the new study's id for each of the model's ids that it names differently."""
    chosen = _chosen(model, settings.models)
    needed = {name for saved in chosen for name in saved.features}
    features = [feature for feature in model.features if feature.id in needed]
    study = turned_to([mapping.get(feature.id, feature.id) for feature in features], study)
    samples = sort_samples(study, model, settings)
    landmarks, landmark_rows = _landmarks(study, model, mapping)
    preparation, subjects = model.preparation_of(features, landmarks), samples.subjects.codes
    # Pools and blanks would blur every check, so those see the specimens alone.
    kept, names = samples.specimens, study.samples_where(samples.specimens)
    rows = _rows(study, [feature.id for feature in features], mapping, kept)
    whole = np.where(samples.wanted, study.values[rows + landmark_rows], np.nan)
    if model.preparation.log != "none":
        whole[(whole < 0) & ~kept] = np.nan  # A blank may have been subtracted from itself.
        if preparation.scale.not_measured != "non-positive" or (whole < 0).mean() > MOST_NEGATIVES:
            ids = [study.feature_ids[row] for row in rows + landmark_rows]
            remedy = "The model applies it by itself. Give values on the training table's scale."
            refuse_negatives(whole[:, kept], "the logarithm", ids, names, remedy)
    raw = preparation.normalised(whole[: len(rows)], preparation.levels(whole))
    values = preparation.completed(raw, slice(None))

    scored, position = [], {feature.id: at for at, feature in enumerate(features)}
    for saved in chosen:
        own, predictor = [position[name] for name in saved.features], saved.predictor()
        has_values = ~np.isnan(raw[own]).all(axis=0)
        linear = np.where(has_values, predictor.raw_score(values[own]), np.nan)
        scores = predictor.link(linear)
        # A replicate of a training sample is not new either, whichever subset that one is in.
        trained = saved.was_trained_on(study.sample_ids, study.values[np.take(rows, own)])
        seen = np.isin(subjects, subjects[trained]) & has_values
        one_fold, groups = np.zeros_like(subjects), samples.subjects.groups
        every = Scores(samples.labels, linear, scores, linear, one_fold, groups, predictor.cutoff)
        known = (samples.labels != UNLABELLED) & has_values
        new, old = (
            Performance(samples.outcome, len(own), [every.take(known & side)], refitted=False)
            for side in (~seen, seen)
        )
        scored.append(Scored(saved.name, every, seen, known & ~seen, new, old))
    return Prediction(study, model, scored, samples, features, raw[:, kept])


def _landmarks(
    study: Study, model: Model, mapping: Mapping[str, str]
) -> tuple[list[Landmark], list[int]]:
    """Those that the model's normalisation can use here, and their rows."""
    wanted = model.reference if model.preparation.normalise != "none" else []
    rows = match_ids([mapping.get(own.id, own.id) for own in wanted], study.feature_ids)
    found = [own for own, row in zip(wanted, rows, strict=True) if row != ABSENT]
    if 2 * len(found) < len(wanted):
        raise InputError(
            f"The model normalises each sample on {len(wanted):,} features, of which dataMatrix "
            f"has {len(found):,}.",
            f"Give the whole matrix, with a {named('mapping')} table if its ids differ.",
        )
    return found, [row for row in rows if row != ABSENT]


def _chosen(model: Model, names: Sequence[str]) -> list[SavedModel]:
    known = [saved.name for saved in model.models]
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"The model file has no model {listing(unknown)}.",
            f"It has {listing(known) or 'none'}.",
        )
    chosen = [s for s in model.models if (s.name in names if names else s.default)]
    if not chosen:
        remedy = (
            f"Name one of {listing(known)} with {named('models')}"
            if known
            else "Run another selection"
        )
        raise InputError(
            "The model file holds no model to apply: its selection was empty.",
            f"{remedy}.",
        )
    return chosen


def _rows(
    study: Study, ids: Sequence[str], mapping: Mapping[str, str], specimens: Bools
) -> list[int]:
    wanted = [mapping.get(name, name) for name in ids]
    rows = match_ids(wanted, study.feature_ids)
    # In a few samples a feature may be missing by chance; in many, it was not measured.
    many = specimens.sum() >= MANY_SAMPLES
    absent = [
        name if name == new else f"{name} (mapped to {new})"
        for name, new, row in zip(ids, wanted, rows, strict=True)
        if row == ABSENT or (many and np.isnan(study.values[row, specimens]).all())
    ]
    if absent:
        raise InputError(
            f"dataMatrix has no values for {counted(len(absent), 'feature')} of the model: "
            f"{listing(absent, most=20)}.",
            f"If it names them differently, give a {named('mapping')} table.",
        )
    if shared := [new for new, times in Counter(wanted).items() if times > 1]:
        raise InputError(
            f"The mapping table gives {listing(shared)} to several features of the model.",
            "Map each to a feature of its own.",
        )
    return rows
