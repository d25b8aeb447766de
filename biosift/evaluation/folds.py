"""One pass: the whole recipe in each outer fold, scored on the samples that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.core.parallel import spread
from biosift.core.streams import Stream
from biosift.models.base import Predictor
from biosift.models.linear import Linear, Squash, expit
from biosift.outcomes.base import Scores
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import NO_FEATURES
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort

COVARIATES = "covariates"
_FULL_WEIGHT_FEATURES = 5  # A larger signature shares this much prior weight, beside covariates.


def with_covariates(model: str) -> str:
    return f"{model}_with_{COVARIATES}"


class FoldModel(NamedTuple):
    """centred: (2, held-out samples) raw scores less `centre`, in units of `spread`; as
    measured, and levelled.
    """

    features: Ints
    centred: Floats
    centre: float = np.nan
    spread: float = np.nan
    cutoff: float = np.nan
    is_logistic: bool = False


class Fold(NamedTuple):
    models: dict[str, FoldModel]
    seconds: float
    unsettled: set[str]


class Pass(NamedTuple):
    scores: dict[str, Scores]
    folds: Sequence[Fold]


@dataclass(frozen=True)
class Trial:
    """groups stay in one fold. `level` takes each sample's overall level out of some columns."""

    recipe: Recipe
    cohort: Cohort
    groups: Ints
    fold_count: int
    level: Callable[[Floats, Bools], Floats] | None = None

    def shuffled(self, stream: Stream) -> "Trial":
        """With the outcome permuted among the groups."""
        outcome = replace(self.cohort, subjects=self.groups).shuffled(stream.generator()).outcome
        return replace(self, cohort=replace(self.cohort, outcome=outcome), level=None)

    def run(self, stream: Stream) -> Pass:
        grouped = replace(self.cohort, subjects=self.groups)
        folds = resampling.folds(grouped, (stream / "folds").generator(), self.fold_count)
        work, title = (
            partial(self.run_fold, folds, stream / "fold"),
            f"Validating {self.recipe.selector.name}",
        )
        results = spread(work, range(folds.max() + 1), title)
        models = {name: [fold.models[name] for fold in results] for name in results[0].models}
        return Pass({name: self._pooled(own, folds) for name, own in models.items()}, results)

    def _pooled(self, models: Sequence[FoldModel], folds: Ints) -> Scores:
        """On the folds' mean centre and spread, so that no bolder model outweighs the rest."""
        centred = np.hstack([model.centred for model in models])[:, places(folds) - 1]
        fitted = [model for model in models if not np.isnan(model.centre)] or models
        centre, scale, cutoff = np.mean([(m.centre, m.spread, m.cutoff) for m in fitted], axis=0)
        raw, levelled = centre + scale * centred
        shown = expit(raw) if fitted[0].is_logistic else raw
        codes = self.cohort.outcome.codes
        return Scores(codes, raw, shown, levelled, folds, self.groups, cutoff, centre)

    def run_fold(self, folds: Ints, stream: Stream, fold: int) -> Fold:
        """Learn from the other folds. Held-out labels are never read, and values only scored."""
        held, start = folds == fold, perf_counter()
        fitted = self.recipe.fit(self.cohort.samples(~held), stream / fold)
        seconds, training = perf_counter() - start, fitted.prepared.cohort
        values, covariates = self.cohort.values[:, held], self.cohort.covariates[:, held]
        values = np.hstack([values, self.level(values, held) if self.level else values])
        alone, adjusted, covariates = {}, {}, np.tile(covariates, 2)
        if len(covariates):
            none = np.empty((0, training.size)), values[:0]
            adjusted[COVARIATES] = _beside(NO_FEATURES, *none, training, covariates)
        for name, signature in fitted.selection.signatures.items():
            rows, seen = fitted.rows(signature), training.features(signature.features).values
            new = fitted.inputs(signature, values)
            alone[name] = _score(rows, signature.predictor, seen, new, training.outcome.strata)
            if len(covariates):
                adjusted[with_covariates(name)] = _beside(rows, seen, new, training, covariates)
        return Fold(alone | adjusted, seconds, fitted.unsettled)


def _score(
    rows: Ints, model: Predictor | None, seen: Floats, new: Floats, strata: Ints
) -> FoldModel:
    """The centre is midway between the training classes. Uncentred, a fold with one case more
    would have a model with one case fewer, and noise would score far below chance.
    """
    if model is None:
        return FoldModel(rows, np.zeros((2, new.shape[1] // 2)))
    learned = model.raw_score(seen)
    centre, scale = np.mean(np.bincount(strata, learned) / np.bincount(strata)), learned.std()
    centred = ratio(model.raw_score(new).reshape(2, -1) - centre, scale)
    is_logistic = isinstance(model, Linear) and model.logistic
    return FoldModel(rows, centred, float(centre), scale, model.cutoff, is_logistic)


def _beside(
    rows: Ints, seen: Floats, new: Floats, training: Cohort, covariates: Floats
) -> FoldModel:
    """A ridge model of the covariates and these features, whatever chose them."""
    from biosift.models.path import fit_ridge

    squash = Squash.learn(seen)
    emphasis = np.ones(len(seen) + len(covariates))
    emphasis[: len(seen)] = np.sqrt(_FULL_WEIGHT_FEATURES / max(len(seen), _FULL_WEIGHT_FEATURES))
    seen = np.vstack([squash.apply(seen), training.covariates])
    model = fit_ridge(seen, training.outcome.loss, emphasis)
    return _score(
        rows, model, seen, np.vstack([squash.apply(new), covariates]), training.outcome.strata
    )
