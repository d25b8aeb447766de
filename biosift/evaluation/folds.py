"""One pass: the whole recipe in each outer fold, scored on the samples that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.core.parallel import spread
from biosift.core.settings import Aim
from biosift.core.streams import Stream
from biosift.evaluation.cutoffs import cut_for
from biosift.models.base import Predictor
from biosift.models.linear import Linear, Squash, probability
from biosift.outcomes.base import Outcome, Scores
from biosift.pipeline.recipe import Recipe
from biosift.selectors.base import NO_FEATURES
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort

COVARIATES = "covariates"
_INNER_FOLDS = 5
_LARGE = 10_000_000  # Cells. Each fold at work holds several copies of them.


def with_covariates(model: str) -> str:
    return f"{model}_with_{COVARIATES}"


class FoldModel(NamedTuple):
    """centred: (versions, ..., held-out samples) raw scores less `centre`, in units of `spread`; as
    measured, and then levelled if they were. cut: the cut-off for an aim, in the same units.
    """

    features: Ints
    centred: Floats
    centre: float | Floats = np.nan
    spread: float = np.nan
    cutoff: float | Floats = np.nan
    link: Callable[[Floats], Floats] = np.asarray
    cut: float = np.nan


class Fold(NamedTuple):
    """ranking: the best rows in their order, as many as the selector charts."""

    models: dict[str, FoldModel]
    ranking: Ints
    seconds: float
    unsettled: set[str]


class Pass(NamedTuple):
    scores: dict[str, Scores]
    folds: Sequence[Fold]


@dataclass(frozen=True)
class Trial:
    """`level` takes each sample's overall level out of some columns."""

    recipe: Recipe
    cohort: Cohort
    fold_count: int
    level: Callable[[Floats, Bools], Floats] | None = None
    aim: Aim | None = None

    @property
    def in_turn(self) -> bool:
        """Whether folds side by side would take too much memory."""
        return self.cohort.values.size > _LARGE

    def shuffled(self, stream: Stream) -> "Trial":
        return replace(self, cohort=self.cohort.shuffled(stream.generator()), level=None, aim=None)

    def run(self, stream: Stream) -> Pass:
        grouped = self.cohort.grouped
        folds = resampling.folds(grouped, (stream / "folds").generator(), self.fold_count)
        work, title = (
            partial(self.run_fold, folds, stream / "fold"),
            f"Validating {self.recipe.selector.name}",
        )
        results = spread(work, range(folds.max() + 1), title, in_turn=self.in_turn)
        models = {name: [fold.models[name] for fold in results] for name in results[0].models}
        scores = {name: self.pooled(own, folds) for name, own in models.items()}
        for name in self.recipe.selector.model_names:
            scores[name] = replace(scores[name], scale=self.recipe.selector.scale_of(name))
        return Pass(scores, results)

    def pooled(self, models: Sequence[FoldModel], folds: Ints) -> Scores:
        """On the folds' mean centre and spread, so that no bolder model outweighs the rest."""
        centred = np.concatenate([model.centred for model in models], axis=-1)[
            ..., places(folds) - 1
        ]
        fitted = [model for model in models if not np.isnan(model.spread)] or models
        numbers = zip(*((own.centre, own.spread, own.cutoff) for own in fitted), strict=True)
        centre, scale, cutoff = (np.mean(own, axis=0) for own in numbers)
        raw, levelled = (np.expand_dims(centre, -1) + scale * centred)[[0, -1]]
        shown = fitted[0].link(raw)
        codes, groups = self.cohort.outcome.codes, self.cohort.grouped.subjects
        scores = Scores(
            codes, raw, shown, levelled, folds, groups, cutoff, centre, spread=float(scale)
        )
        if np.isnan(cuts := np.array([model.cut for model in models])).any() or np.isnan(scale):
            return scores
        cutoff = fitted[0].link(centre + scale * cuts.mean(keepdims=True))[0]
        return replace(scores, cutoff=cutoff, decided=1.0 * (centred[0] > cuts[folds]))

    def run_fold(self, folds: Ints, stream: Stream, fold: int) -> Fold:
        """Learn from the other folds. Held-out labels are never read, and values only scored."""
        held, start = folds == fold, perf_counter()
        fitted = self.recipe.fit(self.cohort.samples(~held), stream / fold)
        seconds, training = perf_counter() - start, fitted.prepared.cohort
        values, covariates = self.cohort.values[:, held], self.cohort.covariates[:, held]
        versions = [values, self.level(values, held)] if self.level else [values]
        alone, adjusted = {}, {}
        if len(covariates):
            none = np.empty((0, training.size)), [values[:0]]
            adjusted[COVARIATES] = _beside(NO_FEATURES, *none, training, covariates)
        for name, signature in fitted.selection.signatures.items():
            rows, seen = fitted.rows(signature), training.features(signature.features).values
            new = [fitted.inputs(signature, own) for own in versions]
            alone[name] = score_fold(rows, signature.predictor, seen, new, training.outcome)
            if len(covariates):
                adjusted[with_covariates(name)] = _beside(rows, seen, new, training, covariates)
        best = np.argsort(fitted.selection.rank)[: self.recipe.selector.charted_sizes]
        models = alone | adjusted
        if self.aim:  # Scores of the samples that made a model would promise too much.
            inner = Trial(self.recipe, fitted.raw, _INNER_FOLDS).run(stream / fold / "cut").scores
            models = {n: own._replace(cut=cut_for(self.aim, inner[n])) for n, own in models.items()}
        return Fold(models, fitted.prepared.usable[best], seconds, fitted.unsettled)


def score_fold(
    rows: Ints, model: Predictor | None, seen: Floats, new: Sequence[Floats], outcome: Outcome
) -> FoldModel:
    """The centre is midway between the training classes. Uncentred, a fold with one case more
    would have a model with one case fewer, and noise would score far below chance.
    """
    if model is None:
        return FoldModel(rows, np.zeros((len(new), *outcome.score_shape, new[0].shape[1])))
    learned, strata = model.raw_score(seen), outcome.strata
    centre = learned @ (1 / np.bincount(strata)[strata]) / len(np.unique(strata))
    scale = 1 if outcome.has_units else float(np.sqrt(learned.var(axis=-1).mean()))
    centred = ratio(np.array([model.raw_score(own) for own in new]) - centre[..., None], scale)
    link = probability if isinstance(model, Linear) and model.logistic else np.asarray
    return FoldModel(rows, centred, centre, scale, model.cutoff, link)


def _beside(
    rows: Ints, seen: Floats, new: Sequence[Floats], training: Cohort, covariates: Floats
) -> FoldModel:
    """A ridge model of the covariates and these features, whatever chose them."""
    from biosift.models.path import fit_ridge, list_emphasis

    squash = Squash.learn(seen)
    emphasis = np.ones(len(seen) + len(covariates))
    emphasis[: len(seen)] = list_emphasis(len(seen))
    seen = np.vstack([squash.apply(seen), training.covariates])
    model = fit_ridge(seen, training.outcome.loss, emphasis)
    new = [np.vstack([squash.apply(own), covariates]) for own in new]
    return score_fold(rows, model, seen, new, training.outcome)
