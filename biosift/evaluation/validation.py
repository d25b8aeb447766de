"""Validation that spends its effort where the answer is in doubt.

A clear result stops after one pass. A doubtful one gets the folds dealt anew until their mean has
settled, and then, if it lies near chance or the study is small, an exact test.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.parallel import spread
from biosift.core.settings import Checking
from biosift.core.streams import Stream
from biosift.evaluation.folds import Pass, Trial, with_covariates
from biosift.evaluation.scoring import GIVE_UP_AT, Performance
from biosift.stats.stability import frequencies

_CLEAR = 0.2  # How far above chance the interval of a result starts that needs no second pass.
_HOPELESS = 0.5  # Standard errors above chance, below which no pass or test could save it.
_BATCH, _MOST_PASSES, _SETTLED = 5, 20, 0.009  # The standard error of the passes' mean.
_TESTED = (1.2, 2.4)  # The standard errors above chance that the interval cannot decide.
_SMALL = 10  # Groups in a stratum, below which it decides nothing in favour.
_PERMUTATIONS = (10, 19, 39, 59, 79, 99)  # Where the exact test looks whether it may stop.
_ENOUGH = 39  # Permutations, if none did as well.


@dataclass(frozen=True)
class Validation:
    """models: by name, those with covariates included. frequency: (features,) over all folds."""

    models: Mapping[str, Performance]
    frequency: Floats
    fold_count: int
    seconds: float  # The median time of one selection.
    unsettled: set[str]
    trial: Trial
    rankings: Sequence[Sequence[Ints]]  # By pass and fold.


def validate(
    trial: Trial, sizes: Mapping[str, int], checking: Checking, stream: Stream
) -> Validation:
    """`sizes` are the signatures' on all samples. Every recipe meets the same folds."""
    passes, fixed = [trial.run(stream)], checking.fixed_repeats

    def performances() -> dict[str, Performance]:
        return {name: _performance(trial, passes, name, sizes) for name in passes[0].scores}

    while unsure := _short_of_passes(_of(performances(), sizes), fixed):
        more = range(len(passes), fixed or (len(passes) // _BATCH + 1) * _BATCH)
        passes += spread(
            partial(_repeat, _only(trial, unsure), stream),
            more,
            "Repeating the folds",
            in_turn=trial.in_turn,
        )
    models = performances()
    models |= _permute(trial, _of(models, sizes), checking, stream / "permutation")
    folds = [fold for own in passes for fold in own.folds]
    whole = [fold.models.values() for fold in folds if fold.models.keys() == models.keys()]
    unions = [np.unique(np.concatenate([model.features for model in own])) for own in whole]
    return Validation(
        models,
        frequencies(unions, len(trial.cohort.values)),
        len(passes[0].folds),
        float(np.median([fold.seconds for fold in passes[0].folds])),
        set().union(*(fold.unsettled for fold in folds)),
        trial,
        [[fold.ranking for fold in own.folds] for own in passes],
    )


def _performance(
    trial: Trial, passes: Sequence[Pass], name: str, sizes: Mapping[str, int]
) -> Performance:
    own = [each for each in passes if name in each.scores]
    return Performance(
        trial.cohort.outcome,
        sizes.get(name.removesuffix(with_covariates(""))),
        [each.scores[name] for each in own],
        selections=[fold.models[name].features for each in own for fold in each.folds],
        feature_count=len(trial.cohort.values),
    )


def _only(trial: Trial, models: Iterable[str]) -> Trial:
    return replace(trial, recipe=replace(trial.recipe, selector=trial.recipe.selector.only(models)))


def _repeat(trial: Trial, stream: Stream, index: int) -> Pass:
    return trial.run(stream / "pass" / index)


def _of(models: Mapping[str, Performance], names: Iterable[str]) -> dict[str, Performance]:
    return {name: models[name] for name in names}


def _deciding(models: Mapping[str, Performance]) -> Mapping[str, Performance]:
    """Once one of a selector's models surely beats chance, the finding rests on that one."""
    best = max(models, key=lambda name: (bool(models[name].size), models[name].significance))
    is_sure = models[best].significance > _TESTED[0] and not _needs_a_test(models[best])
    return _of(models, [best]) if is_sure else models


def _short_of_passes(models: Mapping[str, Performance], fixed: int) -> list[str]:
    if fixed:
        return [name for name, own in models.items() if len(own.passes) < fixed]
    return [name for name, own in _deciding(models).items() if _needs_passes(own)]


def _needs_passes(model: Performance) -> bool:
    metric = model.outcome.primary
    values = [figures[metric].value for figures in model.pass_figures]
    if len(values) > 1:
        return len(values) < _MOST_PASSES and bool(
            np.std(values, ddof=1) > _SETTLED * metric.span * np.sqrt(len(values))
        )
    is_clear = model.primary.low > (metric.chance or 0) + _CLEAR * metric.span
    return bool(model.size) and not is_clear and model.significance > _HOPELESS


def _needs_a_test(model: Performance) -> bool:
    is_small = model.outcome.subjects_per_stratum(model.scores.subjects).min() < _SMALL
    return bool(model.size) and _TESTED[0] < model.significance < (
        np.inf if is_small else _TESTED[1]
    )


def _permute(
    trial: Trial, models: dict[str, Performance], checking: Checking, stream: Stream
) -> dict[str, Performance]:
    """Unasked, the test stops once it has its answer (Besag and Clifford 1991)."""
    done, asked = 0, checking.permutations
    open_ = (
        [*models] if asked else [n for n, own in _deciding(models).items() if _needs_a_test(own)]
    )
    for total in [asked] if asked else _PERMUTATIONS:
        if not open_:
            break
        nulls = spread(
            partial(_null, _only(trial, open_), stream),
            range(done, total),
            "Permuting labels",
            in_turn=trial.in_turn,
        )
        for name in open_:
            permuted = [*models[name].permuted, *(null[name] for null in nulls)]
            models[name] = replace(models[name], permuted=permuted)
        counts = {name: models[name].as_good for name in open_}
        done, open_ = (
            total,
            [n for n, count in counts.items() if count < GIVE_UP_AT and (count or total < _ENOUGH)],
        )
    return models


def _null(trial: Trial, stream: Stream, index: int) -> dict[str, float]:
    scores = trial.shuffled(stream / index).run(stream / index).scores
    outcome = trial.cohort.outcome
    return {name: outcome.ordering(own, refitted=True).significance for name, own in scores.items()}
