"""A saved model applied to a new cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.errors import InputError, counted, listing
from biosift.core.naming import named
from biosift.evaluation import alignment
from biosift.evaluation.alignment import MANY_SAMPLES, Level
from biosift.evaluation.counterparts import Match, find_counterparts
from biosift.evaluation.new_samples import NewSamples, Predicting, sort_samples
from biosift.evaluation.scoring import Performance
from biosift.evaluation.stand_ins import Absence, StandIns, absence_in
from biosift.outcomes.base import PROBABILITY, UNLABELLED, Scores
from biosift.pipeline.model import Model
from biosift.pipeline.preparation import Preparation, refuse_negatives
from biosift.pipeline.saved_features import Feature
from biosift.pipeline.saved_models import SavedLinear, SavedModel
from biosift.study.files.matching import turned_to
from biosift.study.scale import MOST_NEGATIVES, Scale
from biosift.study.tables import Study

_LEAST_KEPT = 0.4  # Of what the model explained in training.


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
    absence: Absence | None


@dataclass(frozen=True)
class Measured:
    """The models' features and their substitutes in the new cohort, (features, samples) each.

    given: as in the file. raw: normalised and levelled. values: prepared, and aligned if asked.
    off: (features,) how far each is from the training scale, if the calls must be withheld.
    """

    matches: Mapping[str, Match]
    stand_ins: StandIns
    level: Level
    given: Floats
    raw: Floats
    values: Floats
    off: Floats

    @property
    def is_off(self) -> bool:
        return bool(self.off.any())


@dataclass(frozen=True)
class Prediction:
    """The first `needed` of the measured features are the models' own.

    renames: whether the user chose the new cohort's names.
    """

    study: Study
    model: Model
    settings: Predicting
    samples: NewSamples
    scored: Sequence[Scored] = ()
    measured: Measured | None = None
    needed: int = 0
    renames: bool = False

    @property
    def features(self) -> Sequence[Feature]:
        """Those of the models that the cohort has."""
        own = self.measured.stand_ins if self.measured else None
        return list(compress(own.features, own.is_own[: self.needed])) if own else []

    def called(self, feature: Feature) -> str:
        """By its name in training, or else in the new cohort."""
        match = self.measured.matches.get(feature.id) if self.measured else None
        is_renamed = match and self.study.labels and (self.renames or not feature.label)
        return self.study.labels[match.row] if match and is_renamed else feature.label or feature.id

    @property
    def raw(self) -> Floats:
        """(features, specimens)."""
        if not self.measured:
            return np.empty((0, self.samples.specimens.sum()))
        rows = np.flatnonzero(self.measured.stand_ins.is_own[: self.needed])
        return self.measured.raw[np.ix_(rows, np.flatnonzero(self.samples.specimens))]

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
    features = sorted(model.features + model.substitutes, key=lambda own: own.id not in needed)
    study = (
        turned_to([mapping.get(name, name) for name in sorted(needed)], study) if chosen else study
    )
    samples = sort_samples(study, model, settings)
    if not chosen:
        return Prediction(study, model, settings, samples)
    measured = _measure(study, model, features, len(needed), samples, settings, mapping)
    scored = [_score(saved, model, study, samples, measured) for saved in chosen]
    return Prediction(study, model, settings, samples, scored, measured, len(needed))


def _measure(
    study: Study,
    model: Model,
    features: Sequence[Feature],
    needed: int,
    samples: NewSamples,
    settings: Predicting,
    mapping: Mapping[str, str],
) -> Measured:
    # Pools and blanks would blur every check, so those see the specimens alone.
    kept, ids = samples.specimens, {own.id for own in features}
    others = [own for own in model.reference if own.id not in ids]
    scale = Scale(
        model.preparation.raw, model.preparation.not_measured, base=10 * (not model.preparation.raw)
    )
    matches = find_counterparts(study, [*features, *others], scale, mapping, settings)
    landmarks = [own for own in model.reference if own.id in matches]
    if model.preparation.normalise != "none" and 2 * len(landmarks) < len(model.reference):
        raise InputError(
            f"The model normalises each sample on {len(model.reference):,} features, of which "
            f"dataMatrix has {len(landmarks):,}.",
            f"Give the whole matrix, with {named('variable_metadata')} or {named('mapping')} if "
            "its ids differ.",
        )
    preparation, count = model.preparation_of(features, landmarks), len(features)
    rows = np.array(
        [matches[own.id].row if own.id in matches else -1 for own in (*features, *landmarks)]
    )
    given = np.where(rows[:, None] >= 0, study.values[rows], np.nan)
    whole = _without_negatives(
        np.where(samples.wanted, given, np.nan), preparation, study, rows, kept
    )
    outside = count + np.flatnonzero([own.id not in ids for own in landmarks])
    level = alignment.overall_level(
        model,
        preparation,
        whole[np.ix_(outside, np.flatnonzero(kept))],
        preparation.reference[outside],
        settings.align,
    )
    raw = preparation.normalised(whole[:count], preparation.levels(whole))
    raw = raw / np.exp(level.shift) if scale.is_raw else raw - level.shift
    # A feature that none of many samples has was not measured, unless it was often too low to be.
    is_lost = np.array([own.fill >= own.spread[0] for own in features])
    is_lost &= np.isnan(raw[:, kept]).all(axis=1)
    is_present = (rows[:count] >= 0) & ~(is_lost & (kept.sum() >= MANY_SAMPLES))
    moments = alignment.moments(preparation, np.array([own.spread for own in features]))
    stand_ins, off = StandIns.choose(features, is_present, *moments), np.zeros(count)
    if settings.align == "features":
        if kept.sum() < MANY_SAMPLES:
            raise InputError(
                f"{named('align', 'features')} needs {MANY_SAMPLES} samples or more, of "
                "both classes.",
                f"Give the whole cohort, or use {named('align', 'auto')}.",
            )
        values = alignment.aligned(preparation, features, raw, kept)
    else:
        values, read = preparation.completed(raw, slice(None)), np.unique(stand_ins.source[:needed])
        if len(read := read[is_present[read]]):
            own = [features[at] for at in read]
            off[read] = level.scatters + alignment.unlike_training(
                model, model.preparation_of(own, []), own, raw[np.ix_(read, kept)]
            )
    return Measured(matches, stand_ins, level, given[:count], raw, stand_ins.fill(values), off)


def _without_negatives(
    whole: Floats, preparation: Preparation, study: Study, rows: Ints, kept: Bools
) -> Floats:
    if preparation.log != "none":
        whole[(whole < 0) & ~kept] = np.nan  # A blank may have been subtracted from itself.
        is_baseline = preparation.scale.not_measured == "non-positive"
        if not is_baseline or (whole < 0).mean() > MOST_NEGATIVES:
            own = slice(None) if is_baseline else slice(len(preparation.fills))
            ids, names = [study.feature_ids[row] for row in rows], study.samples_where(kept)
            remedy = "The model applies it by itself. Give values on the training table's scale."
            refuse_negatives(whole[own, kept], "the logarithm", ids, names, remedy)
    return whole


def _score(
    saved: SavedModel, model: Model, study: Study, samples: NewSamples, measured: Measured
) -> Scored:
    stand_ins, predictor, subjects = measured.stand_ins, saved.predictor(), samples.subjects.codes
    position = {feature.id: at for at, feature in enumerate(stand_ins.features)}
    own = [position[name] for name in saved.features]
    if (absence := absence_in(model, stand_ins, own, predictor)) and absence.kept < _LEAST_KEPT:
        absent = [*absence.dropped, *absence.replaced]
        raise InputError(
            f"dataMatrix has no values for {counted(len(absent), 'feature')} of the model: "
            f"{listing(absent, most=20)}. Too little of {saved.name} is left.",
            f"If it names them differently, give {named('variable_metadata')} with m/z and "
            f"retention times, or a {named('mapping')} table.",
        )
    has_values = ~np.isnan(measured.raw[np.take(stand_ins.source, own)]).all(axis=0)
    linear = np.where(has_values, predictor.raw_score(measured.values[own]), np.nan)
    # A replicate of a training sample is not new either, whichever subset that one is in.
    trained = saved.was_trained_on(study.sample_ids, measured.given[own])
    seen = np.isin(subjects, subjects[trained]) & has_values
    one_fold, groups = np.zeros_like(subjects), samples.subjects.groups
    every = Scores(
        samples.labels, linear, predictor.link(linear), linear, one_fold, groups, predictor.cutoff
    )
    is_logistic = isinstance(saved, SavedLinear) and saved.link == "logistic"
    scale = saved.scale or (PROBABILITY if is_logistic else "Score")
    every = replace(every, is_withheld=measured.is_off, scale=scale, calibration=saved.calibration)
    known = (samples.labels != UNLABELLED) & has_values
    new, old = (
        Performance(samples.outcome, len(own), [every.take(known & side)], refitted=False)
        for side in (~seen, seen)
    )
    return Scored(saved.name, every, seen, known & ~seen, new, old, absence)


def _chosen(model: Model, names: Sequence[str]) -> list[SavedModel]:
    known = [saved.name for saved in model.models]
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"The model file has no model {listing(unknown)}.",
            f"It has {listing(known) or 'none'}.",
        )
    return [saved for saved in model.models if (saved.name in names if names else saved.default)]
