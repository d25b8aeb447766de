"""One recipe on one study: fitted to all samples, and validated."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.errors import InputError, counted, listing
from biosift.core.settings import Checking, Contrast, Preprocessing
from biosift.core.streams import Stream
from biosift.evaluation.heldout import HeldOut, verdict
from biosift.evaluation.validation import (
    COVARIATES,
    LEAST_SUBJECTS,
    Validation,
    validate,
    with_covariates,
)
from biosift.pipeline.preparation import EXCLUSIONS, refuse_negatives
from biosift.pipeline.recipe import Fitted, Recipe
from biosift.selectors.base import Details, Selector
from biosift.study.design import Design, make_design
from biosift.study.tables import Study

_RAW_INTENSITY = 1e4
_CHANCE_GAP = 3.5  # Standard errors between two classes' shares of measured values.
_TELLING_GAP, _MARKING_GAP = 0.2, 0.7


@dataclass(frozen=True)
class Analysis:
    """`why_unchecked` says why there is no validation."""

    design: Design
    fitted: Fitted
    validation: Validation | None
    why_unchecked: str

    @property
    def selector(self) -> Selector:
        return self.fitted.recipe.selector

    @cached_property
    def details(self) -> Details:
        ids = self.design.study.feature_ids
        return self.fitted.selection.describe([ids[row] for row in self.fitted.prepared.usable])

    @cached_property
    def selected(self) -> Ints:
        """The selected features' positions among the usable ones, best first."""
        selection = self.fitted.selection
        chosen = np.flatnonzero(selection.mask)
        return chosen[np.argsort(selection.rank[chosen])]

    def feature_ids(self, positions: Iterable[int]) -> list[str]:
        return [self.design.study.feature_ids[self.fitted.prepared.usable[at]] for at in positions]

    def held_out(self, model: str) -> HeldOut | None:
        return self.validation.models[model] if self.validation else None

    @property
    def sizes(self) -> dict[str, int]:
        """Each model's number of features. A covariate model has those of its signature."""
        own = {name: len(s.features) for name, s in self.fitted.selection.signatures.items()}
        names = self.validation.models if self.validation else own
        return {name: own.get(name.removesuffix(with_covariates("")), 0) for name in names}

    def verdict(self, model: str) -> str:
        """Beside covariates, the features' gain must hold too: age alone may beat chance."""
        must_add = self.sizes[model] and model.endswith(with_covariates(""))
        if self.validation and must_add and self.validation.gain(model)[1] <= 0:
            return "not_validated"
        return verdict(model != COVARIATES and not self.sizes[model], self.held_out(model))

    @cached_property
    def _uneven_gaps(self) -> Floats:
        """(usable features,) how far the classes' shares of measured values differ.

        It is 0 if that may be chance, or if the recipe takes missing values for low ones.
        """
        cohort, impute = self.fitted.prepared.cohort, self.fitted.recipe.preprocessing.impute
        if cohort.measured is None or (impute != "median" and self.selector.uses_imputed):
            return np.zeros(len(cohort.values))
        sizes, shares = np.bincount(cohort.labels), cohort.measured_shares
        gaps, share = np.ptp(shares, axis=0), np.average(shares, axis=0, weights=sizes)
        error = np.sqrt(share * (1 - share) * np.sum(1 / np.sort(sizes)[:2]))
        return np.where(gaps >= _CHANCE_GAP * error, gaps, 0)

    @property
    def selected_with_uneven_gaps(self) -> list[str]:
        return self.feature_ids(self.selected[self._uneven_gaps[self.selected] >= _TELLING_GAP])

    @property
    def hidden_by_gaps(self) -> list[str]:
        """The unselected features whose absence marks a class."""
        is_hidden = (self._uneven_gaps >= _MARKING_GAP) & ~self.fitted.selection.mask
        return self.feature_ids(np.flatnonzero(is_hidden))

    @property
    def copies_of_the_class(self) -> list[str]:
        """The selected features that have one value in each class."""
        cohort = self.fitted.prepared.cohort
        values = cohort.values[self.selected]
        spans = [np.ptp(values[:, cohort.labels == c], axis=1) for c in np.unique(cohort.labels)]
        return self.feature_ids(self.selected[~np.any(spans, axis=0)])

    @property
    def exclusions(self) -> dict[str, list[str]]:
        """The excluded features' ids by reason."""
        codes, ids = self.fitted.prepared.exclusion, self.design.study.feature_ids
        return {
            EXCLUSIONS[code]: [ids[row] for row in np.flatnonzero(codes == code).tolist()]
            for code in np.unique(codes[codes > 0])
        }

    @property
    def data_notes(self) -> list[str]:
        """What was read, excluded and assumed."""
        design, cohort = self.design, self.fitted.prepared.cohort
        preprocessing = self.fitted.recipe.preprocessing
        features, samples = design.study.values.shape
        notes = [
            f"Read {counted(features, 'feature')} and {counted(samples, 'sample')}.",
            *design.study.notes,
            *design.notes,
        ]
        if column := design.subjects.column:
            subjects = counted(design.subjects.count, "subject")
            notes.append(f"The samples come from {subjects} (column '{column}').")
        for reason, names in self.exclusions.items():
            notes.append(f"Excluded {counted(len(names), 'feature')}, {reason}: {listing(names)}.")
        if cohort.measured is not None and (gaps := (~cohort.measured).sum()):
            notes.append(
                f"Imputed {counted(gaps, 'missing value')} ({gaps / cohort.measured.size:.1%}) "
                f"with each feature's {preprocessing.impute}."
            )
        low, high = cohort.values.min(), cohort.values.max()
        if not cohort.log_base and low >= 0 and high > _RAW_INTENSITY:
            notes.append("The intensities look raw. Most methods do better with --log log10.")
        return notes


def checked_design(
    study: Study,
    contrast: Contrast,
    preprocessing: Preprocessing,
    selectors: Iterable[Selector],
    *,
    may_screen: bool = False,
) -> Design:
    """The design, refused now if any of the selectors could not run on it."""
    selectors = list(selectors)
    design = make_design(
        study,
        contrast,
        least_subjects=max(selector.least_subjects for selector in selectors),
        many_classes=may_screen and all(selector.screens_many_classes for selector in selectors),
        annotations=[name for selector in selectors for name in selector.annotation_columns],
    )
    values = design.cohort.values
    refuse_negatives(values, preprocessing, study.feature_ids, design.sample_ids)
    for selector in selectors:
        selector.check(design.cohort)
    return design


def analyse(design: Design, recipe: Recipe, checking: Checking, seed: int) -> Analysis:
    stream, cohort = Stream(seed), design.validated_cohort
    fitted = recipe.fit(design.cohort, stream / "all")
    if not len(fitted.prepared.usable):
        raise InputError(
            "Every feature of dataMatrix is constant or mostly missing in the samples of these "
            "classes. Check that it is the table of intensities."
        )
    if design.is_screen:
        why = "With more than two classes this is a screen. Name a --case to get a validated model."
    elif cohort.subjects_per_class.min() < LEAST_SUBJECTS:
        why = f"Validation needs at least {LEAST_SUBJECTS} subjects in each class."
    elif not checking.folds:
        why = "Validation was turned off with --folds 0."
    else:
        recipe = replace(recipe, ignores_subjects=design.subjects.is_doubtful)
        return Analysis(design, fitted, validate(recipe, cohort, checking, stream), "")
    return Analysis(design, fitted, None, why)
