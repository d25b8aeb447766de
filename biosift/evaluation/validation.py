"""The whole recipe, repeated in outer folds and scored on the samples that it never saw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.estimates import Estimate
from biosift.core.parallel import spread
from biosift.core.settings import Checking
from biosift.core.streams import Stream
from biosift.evaluation.scoring import Performance
from biosift.models.base import Predictor
from biosift.models.linear import Squash
from biosift.outcomes.base import Scores
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import NO_FEATURES
from biosift.stats.intervals import fold_difference
from biosift.stats.ranks import places
from biosift.stats.stability import frequencies
from biosift.study import resampling
from biosift.study.cohort import Cohort

COVARIATES = "covariates"
_FULL_WEIGHT_FEATURES = 5  # A larger signature shares this much prior weight, beside covariates.


def with_covariates(model: str) -> str:
    return f"{model}_with_{COVARIATES}"


class Fold(NamedTuple):
    """By model: what it selected, and the held-out samples' shown, centred and called scores."""

    models: dict[str, tuple[Ints, Floats]]
    seconds: float
    unsettled: set[str]


@dataclass(frozen=True)
class Validation:
    """folds: (samples,) from 0. models: by name, the covariate models included; without sizes."""

    folds: Ints
    models: Mapping[str, Performance]
    frequency: Floats  # (features,) the share of folds in which any model selected it.
    seconds: float  # The median time of one selection.
    unsettled: set[str]

    def gain(self, model: str) -> Estimate:
        """A model's primary metric less that of the covariates alone, or of chance.

        A covariate that is balanced between the classes scores far below chance: what a fold
        takes away, it leaves tilted the other way.
        """
        alone = self.models[COVARIATES]
        metric, chance = alone.outcome.primary, alone.outcome.primary.chance or 0
        baseline = alone.by_fold[metric] if alone.primary.value > chance else chance
        return fold_difference(self.models[model].by_fold[metric] - baseline)


def validate(
    recipe: Recipe, cohort: Cohort, checking: Checking, stream: Stream, groups: Ints | None = None
) -> Validation:
    """The folds depend on the seed and the samples alone, so every recipe meets the same ones.

    `groups` stay together in place of the subjects, which the selector still sees.
    """
    groups = cohort.subjects if groups is None else groups
    run = partial(_cross_validate, recipe, groups, checking.folds)
    permute = partial(_permuted, run, cohort, groups, stream / "permutation")
    validation = run(cohort, stream)
    nulls = spread(permute, range(checking.permutations), "Permuting labels")
    models = {
        name: replace(model, permuted=[null[name] for null in nulls])
        for name, model in validation.models.items()
    }
    return replace(validation, models=models)


def _cross_validate(
    recipe: Recipe, groups: Ints, wanted: int, cohort: Cohort, stream: Stream
) -> Validation:
    grouped, features, outcome = (
        replace(cohort, subjects=groups),
        len(cohort.values),
        cohort.outcome,
    )
    folds = resampling.folds(grouped, (stream / "folds").generator(), wanted)
    run = partial(run_fold, recipe, cohort, folds, stream / "fold")
    title = f"Validating {recipe.selector.name}"
    results, seconds, unsettled = zip(*spread(run, range(folds.max() + 1), title), strict=True)
    models, place = {}, places(folds) - 1
    for name in results[0]:
        selections, columns = zip(*(fold[name] for fold in results), strict=True)
        shown, centred, calls = np.hstack(columns)[:, place]
        scores = Scores(outcome.codes, shown, centred, calls, folds, groups)
        models[name] = Performance(outcome, None, scores, True, selections, features)
    unions = [np.unique(np.concatenate([rows for rows, _ in fold.values()])) for fold in results]
    frequency = frequencies(unions, features)
    return Validation(folds, models, frequency, float(np.median(seconds)), set().union(*unsettled))


def _permuted(
    run: Callable[..., Validation], cohort: Cohort, groups: Ints, stream: Stream, index: int
) -> dict[str, float]:
    outcome = replace(cohort, subjects=groups).shuffled((stream / index).generator()).outcome
    models = run(replace(cohort, outcome=outcome), stream / index).models
    return {name: model.primary.value for name, model in models.items()}


def run_fold(recipe: Recipe, cohort: Cohort, folds: Ints, stream: Stream, fold: int) -> Fold:
    """Learn from the other folds. Held-out labels are never read, and values only scored."""
    held = folds == fold
    start = perf_counter()
    fitted = recipe.fit(cohort.samples(~held), stream / fold)
    seconds = perf_counter() - start
    training, new_values = fitted.prepared.cohort, cohort.values[:, held]
    new_covariates = cohort.covariates[:, held]
    alone, adjusted = {}, {}
    if len(new_covariates):
        none = np.empty((0, training.size)), np.empty((0, held.sum()))
        adjusted[COVARIATES] = NO_FEATURES, _beside_covariates(*none, training, new_covariates)
    for name, signature in fitted.selection.signatures.items():
        rows, seen = fitted.rows(signature), training.features(signature.features).values
        new = fitted.inputs(signature, new_values)
        alone[name] = rows, _score(signature.predictor, seen, new)
        if len(new_covariates):
            both = _beside_covariates(seen, new, training, new_covariates)
            adjusted[with_covariates(name)] = rows, both
    return Fold(alone | adjusted, seconds, fitted.unsettled)


def _score(predictor: Predictor | None, seen: Floats, new: Floats) -> Floats:
    """Less the training samples' mean, raw scores are comparable between folds."""
    if predictor is None:
        return np.full((3, new.shape[1]), np.nan)
    raw = predictor.raw_score(new)
    shown = predictor.link(raw)
    return np.array([shown, raw - predictor.raw_score(seen).mean(), shown > predictor.cutoff])


def _beside_covariates(seen: Floats, new: Floats, training: Cohort, covariates: Floats) -> Floats:
    """A ridge model of the covariates and these features, whatever chose them."""
    from biosift.models.path import fit_ridge

    squash = Squash.learn(seen)
    emphasis = np.ones(len(seen) + len(covariates))
    emphasis[: len(seen)] = np.sqrt(_FULL_WEIGHT_FEATURES / max(len(seen), _FULL_WEIGHT_FEATURES))
    seen = np.vstack([squash.apply(seen), training.covariates])
    model = fit_ridge(seen, training.outcome.loss, emphasis)
    return _score(model, seen, np.vstack([squash.apply(new), covariates]))
