"""What each further feature buys: held-out accuracy by the list's length, and with no limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from biosift.core.arrays import Bools, Floats, Ints
from biosift.core.parallel import spread
from biosift.evaluation.folds import FoldModel, Trial, score_fold
from biosift.evaluation.scoring import Performance
from biosift.models.path import fit_path, fit_short_list
from biosift.pipeline.preparation import prepare

_ENOUGH = 10_000  # Samples of a stratum. More would hardly move the curve.
_MIXING, _TOLERANCE = 0.5, 1e-5
_SHARES = np.geomspace(0.9, 0.01, 15)  # Of the penalty that lets no feature in.


@dataclass(frozen=True)
class SizeCurve:
    """lists: of the best feature, the best two, and so on. dense: the elastic net."""

    lists: Sequence[Performance]
    dense: Performance


def size_curve(trial: Trial, folds: Ints, rankings: Sequence[Ints]) -> SizeCurve:
    """On the validation's own folds, with each fold's best rows in their order.

    A fold's elastic net takes the penalty that did best in the other folds, which spares tuning
    it ten times over.
    """
    work = partial(_fold, trial, folds, rankings)
    lists, paths, deviances = zip(*spread(work, range(len(rankings)), "Sizes"), strict=True)
    steps = (np.sum(deviances, axis=0) - deviances).argmin(axis=1)

    def performance(models: Sequence[FoldModel]) -> Performance:
        size = round(np.mean([len(model.features) for model in models]))
        return Performance(trial.cohort.outcome, size, [trial.pooled(models, folds)])

    return SizeCurve(
        list(map(performance, zip(*lists, strict=False))),
        performance([path[step] for path, step in zip(paths, steps, strict=True)]),
    )


def _fold(
    trial: Trial, folds: Ints, rankings: Sequence[Ints], fold: int
) -> tuple[list[FoldModel], list[FoldModel], Floats]:
    kept = (folds == fold) | _enough(trial.cohort.outcome.strata)
    cohort, held = trial.cohort if kept.all() else trial.cohort.samples(kept), folds[kept] == fold
    prepared = prepare(cohort.samples(~held), trial.recipe.preprocessing)
    seen, outcome = prepared.cohort.values, prepared.cohort.outcome
    whole = np.empty((len(seen), len(held)))
    whole[:, ~held] = seen
    whole[:, held] = new = prepared.preparation.apply(cohort.values[:, held], prepared.usable)
    ranking, lists, dense = rankings[fold], [], []
    best = np.searchsorted(prepared.usable, ranking[np.isin(ranking, prepared.usable)])
    for rows in (np.sort(best[: size + 1]) for size in range(len(best))):
        model = fit_short_list(seen[rows], outcome.loss)
        lists.append(score_fold(rows, model, seen[rows], [new[rows]], outcome))
    path = fit_path(seen, outcome.loss, _MIXING, shares=_SHARES, tolerance=_TOLERANCE)
    steps = np.arange(len(_SHARES)).clip(max=len(path.penalties) - 1)
    for used, net in map(partial(path.model, outcome.loss), steps):
        dense.append(score_fold(used, net, seen[used], [new[used]], outcome))
    deviances = path.deviances(whole, cohort.outcome.loss, held, path.penalties[steps])
    return lists, dense, deviances.sum(axis=1)


def _enough(strata: Ints) -> Bools:
    kept = np.zeros(len(strata), dtype=bool)
    for members in map(np.flatnonzero, np.unique(strata)[:, None] == strata):
        kept[members[:: -(-len(members) // _ENOUGH)]] = True
    return kept
