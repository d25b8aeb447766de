"""A saved model applied to a new cohort."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.arrays import Bools, Floats, Ints
from biosift.design.columns import subject_codes
from biosift.design.samples import in_subset, pools_and_blanks, sample_levels
from biosift.errors import InputError, counted, listing, quote
from biosift.evaluation import new_cohort
from biosift.model import Model, SavedForest, SavedLinear
from biosift.options import option
from biosift.preparation import refuse_negatives, transform
from biosift.settings import Labelling
from biosift.stats.effects import auc
from biosift.stats.intervals import auc_variance, effective_size, score_interval, share_interval
from biosift.study import Study, tidy
from biosift.tables.matching import ABSENT, match_ids

UNLABELLED = -1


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
    """labels: (samples,) 1 for case, 0 for control, or UNLABELLED.

    specimens: (samples,) those in the subset, less pools and blanks.
    """

    study: Study
    model: Model
    scored: Sequence[Scored]
    labels: Ints
    subjects: Ints
    specimens: Bools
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
    wanted = in_subset(study, settings.subset)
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
        seen = saved.was_trained_on(study.sample_ids, raw[own]) & ~np.isnan(scores)
        scored.append(Scored(saved.name, len(own), scores, saved.cutoff, seen))

    response = _response(study, model, settings)
    labels, subjects, notes = _labels(study, model, settings, response)
    specimens = wanted & ((labels != UNLABELLED) | ~pools_and_blanks(study, response))
    if not specimens.any():  # Pools may be all that the user wants scored.
        specimens = wanted
    if technical := int((wanted & ~specimens).sum()):
        notes.append(f"Scored but did not count {counted(technical, 'sample')} (pools, blanks).")
    if gaps := np.isnan(raw[:, wanted]).sum():
        notes.append(f"Imputed {counted(gaps, 'missing value')} as learned in training.")
    unscored = wanted & np.isnan([result.scores for result in scored]).any(axis=0)
    warnings = [
        *new_cohort.scale_warnings(features, raw[:, specimens]),
        *new_cohort.gap_warnings(study, raw, wanted, unscored),
        *new_cohort.reuse_warnings(
            chosen[0].knows_ids(study.sample_ids) & wanted & ~scored[0].was_trained_on,
            min(chosen[0].training_size, wanted.sum()),
            max(result.was_trained_on.sum() for result in scored),
        ),
    ]
    notes = [*study.notes, *notes]
    return Prediction(study, model, scored, labels, subjects, specimens, notes, warnings)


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
    many = len(study.sample_ids) >= new_cohort.MANY_SAMPLES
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


def _response(study: Study, model: Model, settings: Predicting) -> int | None:
    if settings.response:
        return study.samples.require(settings.response, "--response")
    return study.samples.locate(model.response)


def _labels(
    study: Study, model: Model, settings: Predicting, position: int | None
) -> tuple[Ints, Ints, list[str]]:
    labels, subjects = np.full(len(study.sample_ids), UNLABELLED), np.arange(len(study.sample_ids))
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
