"""One recipe on one study: fitted to all samples, and validated."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.errors import InputError, counted, joined, listing
from biosift.core.estimates import Estimate
from biosift.core.naming import named
from biosift.core.parallel import threaded_if, using_any_cores
from biosift.core.settings import Aim, Checking, Contrast, Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.confounding import Association, associations
from biosift.evaluation.final_models import final_signature
from biosift.evaluation.folds import COVARIATES, Trial, with_covariates
from biosift.evaluation.rivals import Rival, adds_to_covariates, leveller, weigh_rivals
from biosift.evaluation.scoring import NO_SCORES, Performance
from biosift.evaluation.validation import Validation, validate
from biosift.outcomes.base import TWO_CLASSES, Outcome
from biosift.pipeline.preparation import EXCLUSIONS, refuse_negatives
from biosift.pipeline.recipe import Fitted, Recipe
from biosift.selectors.base import Details, Selector, Signature
from biosift.selectors.lists import refuse_kind, refuse_size, taking
from biosift.stats.neighbours import closest
from biosift.study.design import Design, make_design
from biosift.study.tables import Study

if TYPE_CHECKING:
    from biosift.evaluation.sizes import SizeCurve


@dataclass(frozen=True)
class Analysis:
    """`why_unchecked` says why there is no validation."""

    design: Design
    fitted: Fitted
    validation: Validation | None
    why_unchecked: str
    associations: Sequence[Association]

    @property
    def selector(self) -> Selector:
        return self.fitted.recipe.selector

    @cached_property
    def details(self) -> Details:
        labels = self.design.study.feature_labels
        return self.fitted.selection.describe([labels[row] for row in self.fitted.prepared.usable])

    @cached_property
    def selected(self) -> Ints:
        """The selected features' positions among the usable ones, best first."""
        selection = self.fitted.selection
        chosen = np.flatnonzero(selection.mask)
        return chosen[np.argsort(selection.rank[chosen])]

    @cached_property
    def substitutes(self) -> list[tuple[Ints, Floats]]:
        """For each selected feature, its closest features' positions and their correlations."""
        return list(
            closest(self.fitted.prepared.cohort.values, self.selected, self.details.substitutes)
        )

    def feature_ids(self, positions: Iterable[int]) -> list[str]:
        return [self.design.study.feature_ids[self.fitted.prepared.usable[at]] for at in positions]

    def feature_labels(self, positions: Iterable[int]) -> list[str]:
        labels, usable = self.design.study.feature_labels, self.fitted.prepared.usable
        return [labels[usable[at]] for at in positions]

    @property
    def aim(self) -> Aim | None:
        return self.validation.trial.aim if self.validation else None

    @cached_property
    def signatures(self) -> Mapping[str, Signature]:
        """As they are saved."""
        fitted, cohort = self.fitted.selection.signatures, self.fitted.prepared.cohort
        if not self.validation:
            return fitted
        models = self.validation.models
        return {
            n: final_signature(own, cohort, models[n].scores, self.aim) for n, own in fitted.items()
        }

    @cached_property
    def rivals(self) -> dict[str, list[Rival]]:
        """For each of the selector's models that beats chance."""
        models = self.validation.models if self.validation else {}
        return {
            name: weigh_rivals(self.design, self.associations, own.scores)
            for name, own in models.items()
            if name in self.selector.model_names and own.verdict == "validated"
        }

    @cached_property
    def performances(self) -> dict[str, Performance]:
        """The selector's models, then those with covariates, which must add to them."""
        if not self.validation:
            return {
                name: Performance(
                    self.design.outcome,
                    size,
                    [replace(NO_SCORES, scale=self.selector.scale_of(name))],
                )
                for name, size in self.fitted.sizes.items()
            }
        models = dict(self.validation.models)
        for name in self.selector.model_names:
            explaining = [r.name for r in self.rivals.get(name, ()) if r.explains and r.decides]
            models[name] = replace(models[name], explained_by=list(dict.fromkeys(explaining)))
            if both := models.get(with_covariates(name)):
                if not adds_to_covariates(self.design, both.scores):
                    explaining = [joined(self.design.covariates)]
                gain = _gain(both, models[COVARIATES])
                models[with_covariates(name)] = replace(both, explained_by=explaining, gain=gain)
        return models

    @cached_property
    def sizes(self) -> "SizeCurve | None":
        if not (self.validation and self.selector.charted_sizes):
            return None
        from biosift.evaluation.sizes import size_curve

        own = self.validation.models[self.selector.key]
        rankings = self.validation.rankings[own.typical]
        if not all(map(len, rankings)):
            return None
        with using_any_cores(), threaded_if(self.selector.gains_by_threads(self.design.cohort)):
            return size_curve(self.validation.trial, own.scores.folds, rankings)

    @property
    def own_performances(self) -> dict[str, Performance]:
        return {name: self.performances[name] for name in self.selector.model_names}

    @property
    def recurring(self) -> Bools:
        """Which of the selected features most folds chose too."""
        return self.frequency[self.fitted.prepared.usable[self.selected]] > 0.5

    @property
    def frequency(self) -> Floats:
        """(features,) the share of the folds that selected each."""
        unknown = np.full(len(self.fitted.raw.values), np.nan)
        return self.validation.frequency if self.validation else unknown

    @cached_property
    def gap_counts(self) -> dict[str, int]:
        """The zeros that were taken for gaps, and how the usable features' gaps were filled."""
        prepared, values = self.fitted.prepared, self.fitted.raw.values
        measured = prepared.cohort.measured
        gaps = np.zeros(len(prepared.usable), int) if measured is None else (~measured).sum(axis=1)
        zeros = (
            np.isnan(prepared.preparation.scale.with_gaps(values)).sum() - np.isnan(values).sum()
        )
        low = gaps[prepared.is_low[prepared.usable]].sum()
        return {"zeros": int(zeros), "low": int(low), "median": int(gaps.sum() - low)}

    @cached_property
    def preparation_summary(self) -> str:
        """What was decided, in one line."""
        prepared, settings = self.fitted.prepared, self.fitted.recipe.preprocessing
        preparation, counts = prepared.preparation, self.gap_counts
        steps = [f"{preparation.log} of raw intensities"]
        if preparation.log == "none":
            steps = ["no logarithm" + ", as the values do not look raw" * (settings.log == "auto")]
        if preparation.normalise != "none":
            steps.append(f"{preparation.normalise} normalisation")
        values = self.fitted.raw.values
        if zeros := counts["zeros"]:
            noun = "zero or negative value" if np.fmin.reduce(values, axis=None) < 0 else "zero"
            steps.append(f"{counted(zeros, noun)} taken as not measured")
        fates = {
            "as too low to detect": counts["low"],
            "with the feature's median": counts["median"],
        }
        if filled := [f"{counted(n, 'gap')} filled {how}" for how, n in fates.items() if n]:
            steps.append(joined(filled))
        if failed := self.design.sorting.samples.failed.sum():
            steps.append(f"{counted(failed, 'failed sample')} left out")
        return "; ".join(steps)

    @property
    def data_notes(self) -> list[str]:
        """What was read, excluded and assumed."""
        design = self.design
        features, samples = design.study.values.shape
        notes = [
            f"{design.outcome.column}: {design.outcome.phrases.description}.",
            f"Read {counted(features, 'feature')} and {counted(samples, 'sample')}.",
            *design.study.notes,
            *design.notes,
        ]
        if column := design.subjects.column:
            subjects = counted(design.subjects.count, "subject")
            notes.append(f"The samples come from {subjects} (column '{column}').")
        codes, labels = self.fitted.prepared.exclusion, design.study.feature_labels
        codes = codes.copy()
        codes[[*design.sorting.restated, *design.sorting.unsteady]] = (
            0  # These have their own words.
        )
        for code in np.unique(codes[codes > 0]):
            names, reason = list(compress(labels, codes == code)), EXCLUSIONS[code]
            notes.append(f"Excluded {counted(len(names), 'feature')}, {reason}: {listing(names)}.")
        return [*notes, f"Prepared: {self.preparation_summary}."]


def _gain(both: Performance, alone: Performance) -> Estimate:
    """A covariate that is balanced between the classes scores far below chance, so chance is the
    least baseline: what a fold takes away, it leaves tilted the other way.
    """
    metric = alone.outcome.primary
    if alone.primary.value > (chance := metric.chance or 0):
        return both.minus(alone, metric)
    value, low, high = np.subtract(both.primary.numbers, chance)
    return Estimate(value, (low, high))


def checked_design(
    study: Study, contrast: Contrast, preprocessing: Preprocessing, selectors: Sequence[Selector]
) -> Design:
    """The design, refused now if none of the selectors takes its outcome, or one could not run."""

    def admit(outcome: Outcome) -> None:
        refuse_kind(selectors, outcome)
        refuse_size(taking(selectors, outcome), len(outcome.codes))

    design = make_design(
        study,
        contrast,
        preprocessing,
        least_subjects=max(selector.least_subjects for selector in selectors),
        admit=admit,
        annotations=[name for selector in selectors for name in selector.annotation_columns],
        lists=[selector.listed_features for selector in selectors],
    )
    if preprocessing.log in ("log10", "log2") or preprocessing.impute == "half-minimum":
        step = "the logarithm" if preprocessing.log.startswith("log") else "half-minimum imputation"
        remedy = "If these are logged or scaled already, leave that option on automatic."
        refuse_negatives(design.cohort.values, step, study.feature_ids, design.sample_ids, remedy)
    for selector in taking(selectors, design.outcome):
        selector.check(design.cohort)
    return design


def analyse(
    study: Study,
    contrast: Contrast,
    preprocessing: Preprocessing,
    selectors: Sequence[Selector],
    checking: Checking,
    seed: int,
) -> list[Analysis]:
    """One for each selector that takes the outcome."""
    design = checked_design(study, contrast, preprocessing, selectors)
    stream, groups = Stream(seed), design.subjects.groups
    why, tied = (
        design.outcome.why_no_validation(design.subjects.codes, groups),
        associations(design, stream),
    )
    if not (why or checking.folds):
        why = f"Validation was turned off with {named('folds', 0)}."
    if checking.aim and (why or design.outcome.kind != TWO_CLASSES):
        cause = f"{named(checking.aim.option)} needs held-out scores of two classes."
        raise InputError(cause, f"{why or f'This outcome is {design.outcome.kind}.'} Set it to 0.")
    analyses = []
    for recipe in (
        Recipe(preprocessing, selector) for selector in taking(selectors, design.outcome)
    ):
        with threaded_if(recipe.selector.gains_by_threads(design.cohort)):
            fitted = recipe.fit(design.cohort, stream / "all")
            if not len(fitted.prepared.usable):
                raise InputError(
                    "Every feature of dataMatrix is constant or mostly missing in these samples.",
                    "Check that it is the table of intensities.",
                )
            trial = Trial(recipe, design.cohort, checking.folds, leveller(design), checking.aim)
            validation = None if why else validate(trial, fitted.sizes, checking, stream)
        analyses.append(Analysis(design, fitted, validation, why, tied))
    return analyses
