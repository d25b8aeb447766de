"""A saved model applied to a new cohort."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.arrays import Bools, Floats, Ints
from biosift.design import in_subset, sample_levels, subject_codes
from biosift.errors import InputError, counted, listing, quote
from biosift.model import SPREAD, Feature, Model, SavedForest, SavedLinear, fingerprints
from biosift.options import option
from biosift.preparation import refuse_negatives, transform
from biosift.settings import Labelling
from biosift.stats.effects import auc
from biosift.stats.intervals import auc_variance, effective_size, score_interval, share_interval
from biosift.stats.ranks import quantiles
from biosift.study import Study, tidy
from biosift.tables.matching import ABSENT, match_ids

UNLABELLED = -1
_MANY_SAMPLES = 8
_SPREAD_FACTOR = 4


@dataclass(frozen=True, kw_only=True)
class Predicting(Labelling):
    """The classes default to the model's own; name them where the new cohort's differ."""

    response: str = option("", "Class column", "Only if its name differs from the training one.")
    case: tuple[str, ...] = option(
        (), "Case class", "Only if the new cohort spells it differently.", repeated=True
    )
    control: tuple[str, ...] = option(
        (), "Control class", "Only if the new cohort spells it differently.", repeated=True
    )
    subject: str = option("", "Subject column", "Replicates then count as one in the intervals.")
    models: tuple[str, ...] = option(
        (), "Models to apply", "Comma-separated names. The default is those that were selected."
    )


@dataclass(frozen=True)
class Scored:
    """(samples,) each. A sample outside the subset, or without any of the features, has NaN."""

    name: str
    size: int
    scores: Floats
    cutoff: float
    was_trained_on: Bools


@dataclass(frozen=True)
class Prediction:
    """labels: (samples,) 1 for case, 0 for control, or UNLABELLED. `warnings` are to be seen."""

    study: Study
    model: Model
    scored: Sequence[Scored]
    labels: Ints
    subjects: Ints
    notes: Sequence[str]
    warnings: Sequence[str]

    def judged(self, scored: Scored) -> Bools:
        """The labelled samples that the model has never seen."""
        return (self.labels != UNLABELLED) & ~np.isnan(scored.scores) & ~scored.was_trained_on

    def figures(self, scored: Scored) -> dict[str, float | str]:
        """A row of performance.tsv. Training samples count only in the apparent figures."""
        new = self._figures(scored, self.judged(scored))
        old = self._figures(scored, (self.labels != UNLABELLED) & scored.was_trained_on)
        holds = min(new["auc_low"], new["balanced_accuracy_low"]) > 0.5
        verdict = "validated" if holds else "not_validated"
        return {
            "size": scored.size,
            "verdict": "unchecked" if np.isnan(new["auc"]) else verdict,
            **{f"heldout_{name}": value for name, value in new.items()},
            **{f"apparent_{name}": old[name] for name in ("balanced_accuracy", "auc")},
        }

    def _figures(self, scored: Scored, keep: Bools) -> dict[str, float]:
        case, scores, subjects = self.labels[keep] == 1, scored.scores[keep], self.subjects[keep]
        says_case = scores > scored.cutoff

        def share(right: Bools, among: Bools) -> tuple[float, float, float]:
            if not among.any():
                return np.nan, np.nan, np.nan
            value = float(right[among].mean())
            return value, *share_interval(value, effective_size(subjects[among]))

        sensitivity, specificity = share(says_case, case), share(~says_case, ~case)
        # Newcombe's square-and-add joins the two intervals.
        below, above = (
            np.hypot(sensitivity[end] - sensitivity[0], specificity[end] - specificity[0]) / 2
            for end in (1, 2)
        )
        accuracy = (sensitivity[0] + specificity[0]) / 2
        area = (np.nan, np.nan, np.nan)
        if case.any() and not case.all():
            sizes = effective_size(subjects[case]), effective_size(subjects[~case])
            value = float(auc(scores, case))
            area = (value, *score_interval(value, lambda true: auc_variance(true, *sizes)))
        triples = {
            "balanced_accuracy": (accuracy, accuracy - below, accuracy + above),
            "auc": area,
            "sensitivity": sensitivity,
            "specificity": specificity,
            "ppv": share(case, says_case),
            "npv": share(~case, ~says_case),
        }
        figures = {
            name + end: value
            for name, triple in triples.items()
            for end, value in zip(("", "_low", "_high"), triple, strict=True)
        }
        return figures | {"cases": int(case.sum()), "controls": int((~case).sum())}


def apply_model(
    study: Study, model: Model, settings: Predicting, mapping: Mapping[str, str]
) -> Prediction:
    """`mapping` gives the new study's id for each of the model's ids that it names differently."""
    chosen = _chosen(model, settings.models)
    needed = {name for saved in chosen for name in saved.features}
    features = [feature for feature in model.features if feature.id in needed]
    rows = _rows(study, [feature.id for feature in features], mapping)
    wanted = np.array(in_subset(study, settings.subset))
    raw = np.where(wanted, study.values[rows], np.nan)
    refuse_negatives(
        raw, model.preprocessing, [study.feature_ids[r] for r in rows], study.sample_ids
    )
    values = transform(raw, np.array([f.fill for f in features]), model.preparation.log)

    scored, position = [], {feature.id: at for at, feature in enumerate(features)}
    for saved in chosen:
        own, predictor = [position[name] for name in saved.features], saved.predictor()
        scores = predictor.link(predictor.raw_score(values[own]))
        scores[np.isnan(raw[own]).all(axis=0)] = np.nan
        seen = np.isin(fingerprints(study.sample_ids, raw[own]), saved.trained_on.split())
        scored.append(Scored(saved.name, len(own), scores, saved.cutoff, seen & ~np.isnan(scores)))

    labels, subjects, notes = _labels(study, model, settings)
    warnings = _scale_warnings(features, raw[:, wanted])
    if gaps := np.isnan(raw[:, wanted]).sum():
        notes.append(f"Imputed {counted(gaps, 'missing value')} as learned in training.")
    mostly_missing = wanted & (np.isnan(raw).mean(axis=0) > 0.5)
    lacking = wanted & np.isnan([result.scores for result in scored]).any(axis=0)
    if unscored := [study.sample_ids[at] for at in np.flatnonzero(lacking).tolist()]:
        warnings.append(
            f"No prediction, for lack of any of a model's features: {listing(unscored)}."
        )
    if thin := [study.sample_ids[at] for at in np.flatnonzero(mostly_missing & ~lacking).tolist()]:
        warnings.append(f"Most of the models' features had to be imputed for {listing(thin)}.")
    training = {mark.partition(":")[0] for mark in chosen[0].trained_on.split()}
    marks = fingerprints(study.sample_ids, raw[:0])
    namesakes = np.array([mark.partition(":")[0] in training for mark in marks]) & wanted
    if 2 * (namesakes & ~scored[0].was_trained_on).sum() > min(len(training), wanted.sum()):
        warnings.append(
            "These samples have the ids of the training samples, with other values. If they are "
            "the same samples processed anew, the figures are not held out."
        )
    if repeats := max(result.was_trained_on.sum() for result in scored):
        warnings.append(
            f"{counted(repeats, 'sample')} trained this model. Their scores are apparent, and do "
            "not count in the held-out figures."
        )
    return Prediction(study, model, scored, labels, subjects, [*study.notes, *notes], warnings)


def _chosen(model: Model, names: Sequence[str]) -> list[SavedLinear | SavedForest]:
    known = [saved.name for saved in model.models]
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            f"The model file has no model {listing(unknown)}. It has {listing(known) or 'none'}."
        )
    chosen = [s for s in model.models if (s.name in names if names else s.default)]
    if not chosen:
        remedy = f"Name one of {listing(known)} with --models" if known else "Run another selection"
        raise InputError(
            "The model file holds no model to apply: its selection was empty, or a screen of more "
            f"than two classes. {remedy}."
        )
    return chosen


def _rows(study: Study, ids: Sequence[str], mapping: Mapping[str, str]) -> list[int]:
    wanted = [mapping.get(name, name) for name in ids]
    rows = match_ids(wanted, study.feature_ids)
    # In a few samples a feature may be missing by chance; in many, it was not measured.
    many = len(study.sample_ids) >= _MANY_SAMPLES
    absent = [
        name if name == new else f"{name} (mapped to {new})"
        for name, new, row in zip(ids, wanted, rows, strict=True)
        if row == ABSENT or (many and np.isnan(study.values[row]).all())
    ]
    if absent:
        raise InputError(
            f"dataMatrix has no values for {counted(len(absent), 'feature')} of the model: "
            f"{listing(absent, most=20)}. If it names them differently, give a --mapping table."
        )
    if shared := [new for new, times in Counter(wanted).items() if times > 1]:
        raise InputError(
            f"The mapping table gives {listing(shared)} to several features of the model. Map "
            "each to a feature of its own."
        )
    return rows


def _labels(study: Study, model: Model, settings: Predicting) -> tuple[Ints, Ints, list[str]]:
    labels, subjects = np.full(len(study.sample_ids), UNLABELLED), np.arange(len(study.sample_ids))
    if settings.response:
        position: int | None = study.samples.require(settings.response, "--response")
    else:
        position = study.samples.locate(model.response)
    if position is None:
        return labels, subjects, [f"No column {quote(model.response)}, so no performance figures."]
    case, control = settings.case or tuple(model.case), settings.control or tuple(model.control)
    levels, notes = sample_levels(study, position, replace(settings, case=case, control=control))
    present = {level.casefold() for level in levels if level}
    for flag, names in (("--case", settings.case), ("--control", settings.control)):
        if unknown := [name for name in names if tidy(name).casefold() not in present]:
            raise InputError(
                f"No sample has the class {listing(unknown)}, which {flag} names. sampleMetadata "
                f"has {listing(sorted(set(filter(None, levels))))}."
            )
    for spelling in (str.casefold, str):  # An exact spelling comes last, and so wins.
        for label, names in ((0, control), (1, case)):
            spelt = {spelling(tidy(name)) for name in names}
            labels[[level is not None and spelling(level) in spelt for level in levels]] = label
    if others := sorted({v for v, label in zip(levels, labels, strict=True) if v and label < 0}):
        notes.append(
            f"The classes {listing(others)} are neither the case ({listing(case)}) nor the "
            f"control ({listing(control)}), so they are scored but not judged. Use --case and "
            "--control if they are other names for those."
        )
    known = np.flatnonzero(labels != UNLABELLED)
    subjects[known] = subject_codes(study, settings.subject, known, position)[1]
    return labels, subjects, notes


def _scale_warnings(features: Sequence[Feature], raw: Floats) -> list[str]:
    """A cohort's median may shift with its mix of classes, but hardly beyond the outer deciles."""
    old, new = np.array([feature.spread for feature in features]).T, quantiles(raw, SPREAD).T
    old_width, new_width = old[3] - old[1], new[3] - new[1]
    far = (new[2] < old[0] - old_width) | (new[2] > old[4] + old_width)
    off = far = far | ((new[2] > 0) & (_SPREAD_FACTOR * new[2] < old[0]))
    if raw.shape[1] >= _MANY_SAMPLES:
        off = (new[2] < old[1]) | (new[2] > old[3])
        off |= (new_width > _SPREAD_FACTOR * old_width) | (old_width > _SPREAD_FACTOR * new_width)
    if 2 * off.sum() <= len(features):
        if 20 * far.sum() < len(features):  # In a short signature, one feature far off is enough.
            return []
        off = far
    at = int(off.argmax())
    return [
        "The new intensities are on another scale than the training data, so the predictions are "
        f"unreliable. {quote(features[at].id)} has a median of {new[2, at]:.4g} here and had "
        f"{old[2, at]:.4g} in training; {off.sum()} of {len(features)} features differ this much. "
        "Normalise and transform both cohorts alike."
    ]
