"""The whole recipe, repeated in outer folds and scored on the samples that it never saw."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.parallel import spread
from biosift.core.settings import Checking
from biosift.core.streams import Stream
from biosift.evaluation.heldout import FoldScores, HeldOut
from biosift.models.base import Predictor
from biosift.models.linear import Squash
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import NO_FEATURES
from biosift.stats.intervals import fold_difference
from biosift.stats.stability import frequencies
from biosift.study import resampling
from biosift.study.cohort import Cohort

COVARIATES = "covariates"
LEAST_SUBJECTS = 5
_FULL_WEIGHT_FEATURES = 5  # A larger signature shares this much prior weight, beside covariates.


def with_covariates(model: str) -> str:
    return f"{model}_with_{COVARIATES}"


@dataclass(frozen=True)
class Validation:
    """folds: (samples,) from 0. models: by name, the covariate models included."""

    folds: Ints
    models: Mapping[str, HeldOut]
    frequency: Floats  # (features,) the share of folds in which any model selected it.
    seconds: float  # The median time of one selection.

    def gain(self, model: str) -> tuple[float, float, float]:
        """A model's AUC less that of the covariates alone, or of chance, with its interval.

        A covariate that is balanced between the classes scores far below chance: what a fold
        takes away, it leaves tilted the other way.
        """
        alone = self.models[COVARIATES]
        baseline = alone.fold_aucs if alone.auc > 0.5 else 0.5
        return fold_difference(self.models[model].fold_aucs - baseline)


def validate(recipe: Recipe, cohort: Cohort, checking: Checking, stream: Stream) -> Validation:
    """The folds depend on the seed and the samples alone, so every recipe meets the same ones."""
    validation = _cross_validate(recipe, cohort, checking.folds, stream)
    if not checking.permutations:
        return validation
    permute = partial(_permuted_aucs, recipe, cohort, checking.folds, stream / "permutation")
    nulls = spread(permute, range(checking.permutations), "Permuting labels")
    models = {
        name: replace(model, permuted_aucs=np.array([null[name] for null in nulls]))
        for name, model in validation.models.items()
    }
    return replace(validation, models=models)


def _cross_validate(recipe: Recipe, cohort: Cohort, wanted: int, stream: Stream) -> Validation:
    folds = resampling.folds(cohort, (stream / "folds").generator(), wanted)
    run = partial(run_fold, recipe, cohort, folds, stream / "fold")
    title = f"Validating {recipe.selector.name}"
    scores, seconds = zip(*spread(run, range(folds.max() + 1), title), strict=True)
    features = len(cohort.values)
    models = {
        name: HeldOut(
            [fold[name] for fold in scores], folds, cohort.case, cohort.subjects, features
        )
        for name in scores[0]
    }
    unions = [np.unique(np.concatenate([s.features for s in fold.values()])) for fold in scores]
    return Validation(folds, models, frequencies(unions, features), float(np.median(seconds)))


def _permuted_aucs(
    recipe: Recipe, cohort: Cohort, folds: int, stream: Stream, index: int
) -> dict[str, float]:
    labels = resampling.permuted_labels(cohort, (stream / index).generator(), 1)[0]
    shuffled = replace(cohort, labels=labels.astype(np.int64))
    models = _cross_validate(recipe, shuffled, folds, stream / index).models
    return {name: model.auc for name, model in models.items()}


def run_fold(
    recipe: Recipe, cohort: Cohort, folds: Ints, stream: Stream, fold: int
) -> tuple[dict[str, FoldScores], float]:
    """Learn from the other folds. Held-out labels are never read, and values only scored."""
    held = folds == fold
    start = perf_counter()
    fitted = recipe.fit(cohort.samples(~held), stream / fold)
    seconds = perf_counter() - start
    training, new_values = fitted.prepared.cohort, cohort.values[:, held]
    new_covariates = cohort.covariates[:, held]
    alone, adjusted = {}, {}
    if len(new_covariates):
        none = np.empty((0, len(training.case))), np.empty((0, held.sum()))
        adjusted[COVARIATES] = _beside_covariates(NO_FEATURES, *none, training, new_covariates)
    for name, signature in fitted.selection.signatures.items():
        rows, seen = fitted.rows(signature), training.features(signature.features).values
        new = fitted.inputs(signature, new_values)
        alone[name] = _score(rows, signature.predictor, seen, new)
        if len(new_covariates):
            both = _beside_covariates(rows, seen, new, training, new_covariates)
            adjusted[with_covariates(name)] = both
    return alone | adjusted, seconds


def _score(rows: Ints, predictor: Predictor | None, seen: Floats, new: Floats) -> FoldScores:
    if predictor is None:
        return FoldScores(rows)
    raw = predictor.raw_score(new)
    scores = predictor.link(raw)
    prior = predictor.raw_score(seen).mean()
    return FoldScores(rows, scores, scores > predictor.cutoff, raw - prior)


def _beside_covariates(
    rows: Ints, seen: Floats, new: Floats, training: Cohort, new_covariates: Floats
) -> FoldScores:
    """Ridge logistic regression on the covariates and these features, whatever chose them."""
    from biosift.models.logistic import fit_ridge

    squash = Squash.learn(seen)
    emphasis = np.ones(len(rows) + len(new_covariates))
    emphasis[: len(rows)] = np.sqrt(_FULL_WEIGHT_FEATURES / max(len(rows), _FULL_WEIGHT_FEATURES))
    seen = np.vstack([squash.apply(seen), training.covariates])
    model = fit_ridge(seen, training.case, emphasis)
    return _score(rows, model, seen, np.vstack([squash.apply(new), new_covariates]))
