"""A saved model applied to a new cohort."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.core.errors import InputError, counted, listing
from biosift.evaluation import cohort_checks
from biosift.evaluation.new_samples import UNLABELLED, NewSamples, Predicting, sort_samples
from biosift.pipeline.model import Model, SavedForest, SavedLinear
from biosift.pipeline.preparation import refuse_negatives, transform
from biosift.stats.effects import auc
from biosift.stats.intervals import auc_variance, effective_size, score_interval, share_interval
from biosift.study.files.matching import ABSENT, match_ids, turned_to
from biosift.study.tables import Study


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
    study: Study
    model: Model
    scored: Sequence[Scored]
    samples: NewSamples
    notes: Sequence[str]
    warnings: Sequence[str]

    def judged(self, scored: Scored) -> Bools:
        """The labelled samples that the model has never seen."""
        return (
            (self.samples.labels != UNLABELLED) & ~np.isnan(scored.scores) & ~scored.was_trained_on
        )

    def figures(self, scored: Scored) -> dict[str, float | str]:
        """A row of performance.tsv. Training samples count only in the apparent figures."""
        new = self._figures(scored, self.judged(scored))
        old = self._figures(scored, (self.samples.labels != UNLABELLED) & scored.was_trained_on)
        holds = min(new["auc_low"], new["balanced_accuracy_low"]) > 0.5
        verdict = "validated" if holds else "not_validated"
        return {
            "size": scored.size,
            "verdict": "unchecked" if np.isnan(new["auc"]) else verdict,
            **{f"heldout_{name}": value for name, value in new.items()},
            **{f"apparent_{name}": old[name] for name in ("balanced_accuracy", "auc")},
        }

    def _figures(self, scored: Scored, keep: Bools) -> dict[str, float]:
        case, subjects = self.samples.labels[keep] == 1, self.samples.subjects.codes[keep]
        scores = scored.scores[keep]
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
    study = turned_to([mapping.get(feature.id, feature.id) for feature in features], study)
    samples = sort_samples(study, model, settings)
    subjects = samples.subjects
    # Pools and blanks would blur every check, so those see the specimens alone.
    kept, names = samples.specimens, study.samples_where(samples.specimens)
    rows = _rows(study, [feature.id for feature in features], mapping, kept)
    raw = np.where(samples.wanted, study.values[rows], np.nan)
    if model.preparation.log != "none":  # A blank may have been subtracted from itself.
        raw[(raw < 0) & ~kept] = np.nan
    ids = [study.feature_ids[row] for row in rows]
    remedy = "The model applies it by itself. Give values on the scale of the training table."
    refuse_negatives(raw[:, kept], model.preprocessing, ids, names, remedy)
    values = transform(raw, np.array([f.fill for f in features]), model.preparation.log)

    scored, position = [], {feature.id: at for at, feature in enumerate(features)}
    for saved in chosen:
        own, predictor = [position[name] for name in saved.features], saved.predictor()
        scores = predictor.link(predictor.raw_score(values[own]))
        scores[np.isnan(raw[own]).all(axis=0)] = np.nan
        # A replicate of a training sample is not new either, whichever subset that one is in.
        trained = saved.was_trained_on(study.sample_ids, study.values[np.take(rows, own)])
        seen = np.isin(subjects.codes, subjects.codes[trained]) & ~np.isnan(scores)
        scored.append(Scored(saved.name, len(own), scores, saved.cutoff, seen))

    raw, notes = raw[:, kept], [*study.notes, *samples.notes]
    if gaps := np.isnan(raw).sum():
        notes.append(f"Imputed {counted(gaps, 'missing value')} as learned in training.")
    unscored = np.isnan(sum(result.scores[kept] for result in scored))
    repeats = np.logical_or.reduce([result.was_trained_on[kept] for result in scored])
    warnings = [
        *cohort_checks.scale_warnings(features, raw),
        *cohort_checks.gap_warnings(names, raw, unscored),
        *cohort_checks.reuse_warnings(chosen[0], names, repeats),
        *cohort_checks.subject_warnings(model, list(compress(subjects.names, kept)), repeats),
        *samples.warnings,
    ]
    return Prediction(study, model, scored, samples, notes, warnings)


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


def _rows(
    study: Study, ids: Sequence[str], mapping: Mapping[str, str], specimens: Bools
) -> list[int]:
    wanted = [mapping.get(name, name) for name in ids]
    rows = match_ids(wanted, study.feature_ids)
    # In a few samples a feature may be missing by chance; in many, it was not measured.
    many = specimens.sum() >= cohort_checks.MANY_SAMPLES
    absent = [
        name if name == new else f"{name} (mapped to {new})"
        for name, new, row in zip(ids, wanted, rows, strict=True)
        if row == ABSENT or (many and np.isnan(study.values[row, specimens]).all())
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
