"""The finding, in plain words."""

from collections.abc import Iterable

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.errors import counted, joined
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.rivals import Rival
from biosift.evaluation.scoring import Performance
from biosift.selectors.base import CLASSIFIERS, model_title

_NAMED_FEATURES = 5
_SURE = 2.6  # Standard errors above chance, for a model that had one pass and no exact test.
_NOTABLE = 0.02  # A difference in the primary metric.
_STEADY = 0.8  # Of the folds, for a feature; and of its features, for a signature.


def headline(models: Iterable[Performance], subject: str) -> str:
    best = max(
        models,
        key=lambda own: (
            own.verdict == "validated",
            own.verdict == "confounded",
            own.size != 0,
            own.primary.value,
        ),
    )
    if best.verdict in ("empty", "unchecked"):
        return f"{'Nothing found' if best.verdict == 'empty' else 'Unchecked'}: {subject}."
    return (
        f"{verdict_word(best)}: {subject}, {best.outcome.primary.label} {best.primary.value:z.2f}."
    )


def verdict_word(performance: Performance) -> str:
    return performance.verdict.replace("_", " ").capitalize()


def finding(analysis: Analysis) -> str:
    """What was found, and whether it held."""
    method, task = analysis.selector.name, analysis.design.outcome.phrases.task
    if not len(analysis.selected):
        return f"{method} found no features {task}. {analysis.details.why_empty}".strip() + _spread(
            analysis
        )
    found = f"{method} selected {counted(len(analysis.selected), 'feature')} {task}"
    if not analysis.validation:
        names = some_names(analysis, analysis.selected)
        return f"{found}: {names}. This selection is unchecked. {analysis.why_unchecked}"
    return f"{found}{_recurrence(analysis)} {_verdict_text(analysis)}{_spread(analysis)}"


def _spread(analysis: Analysis) -> str:
    """The elastic net heeds no covariate, so it is no yardstick for a panel that does."""
    if not (curve := analysis.sizes) or analysis.design.covariates:
        return ""
    own, dense = analysis.performances[analysis.selector.key], curve.dense
    if own.verdict == "confounded" or dense.significance < _SURE:
        return ""
    if dense.primary.value - own.primary.value < _NOTABLE * own.outcome.primary.span or (
        dense.size or 0
    ) <= 2 * (own.size or 0):
        return ""
    net = f"an elastic net of about {counted(dense.size or 0, 'feature')} reached {reached(dense)}"
    if own.verdict == "validated":
        return f" The signal is spread over many features: {net}."
    return f" A signal may be spread over many features: {net}. Run elastic-net to check that."


def some_names(analysis: Analysis, positions: Ints) -> str:
    more = len(positions) - _NAMED_FEATURES
    names = "; ".join(analysis.feature_labels(positions[:_NAMED_FEATURES]))
    return f"{names}; and {more:,} more" if more > 0 else names


def _recurrence(analysis: Analysis) -> str:
    steady, others = (analysis.selected[side] for side in (analysis.recurring, ~analysis.recurring))
    if not len(others):
        return (
            f": {some_names(analysis, steady)}. {'All' if len(steady) > 1 else 'It'} came back "
            "in most folds."
        )
    if not len(steady):
        return (
            f": {some_names(analysis, others)}. None came back in most folds, so expect others in "
            "another cohort."
        )
    return (
        f". Of these, {len(steady):,} came back in most folds: {some_names(analysis, steady)}. The "
        f"other {f'{len(others):,}' if others[1:].size else 'one'} did not, and may not in "
        "another cohort: "
        f"{some_names(analysis, others)}."
    )


def _verdict_text(analysis: Analysis) -> str:
    own = analysis.own_performances
    if held := {name: model for name, model in own.items() if model.verdict == "validated"}:
        name, best = max(held.items(), key=lambda item: item[1].primary.value)
        which = "" if len(own) == 1 else f" for {len(held)} of {len(own)} classifiers"
        title = f"the best, {CLASSIFIERS[name.rpartition('_')[2]]}," if len(own) > 1 else "it"
        added = "".join(_added(rival, best) for rival in analysis.rivals[name] if not rival.decides)
        return (
            f"The selection is validated{which}: it held up in cross-validation. On "
            "samples that it "
            f"had not seen, {title} reached {accuracy_text(best)}.{added}"
        )
    if confounded := [model for model in own.values() if model.verdict == "confounded"]:
        best = best_of(confounded)
        return (
            f"The selection is confounded: it predicts, with {reached(best)}, but not "
            "clearly beyond "
            f"{joined(best.explained_by)}. Do not report it as a marker of the "
            f"{best.outcome.phrases.noun}."
        )
    if adding := [p for p in analysis.performances.values() if p.gain and p.verdict == "validated"]:
        return (
            f"The selection is validated only together with {joined(analysis.design.covariates)}: "
            f"on samples that it had not seen, that model reached {reached(best_of(adding))}. The "
            "features alone, as saved, are not validated."
        )
    best = best_of(own.values())
    permuted = f" and a permutation p of {best.permutation_p:.2g}" if best.permuted else ""
    return (
        "This selection is not validated: on samples that it had not seen it reached "
        f"{reached(best)}"
        f"{permuted}, which is not clearly better than the "
        f"{best.outcome.primary.chance} of chance. "
        "Do not report it as a finding."
    )


def _added(rival: Rival, model: Performance) -> str:
    label, gain = model.outcome.primary.label, max(rival.together - rival.alone, 0)
    verb = "do not clearly add" if rival.explains else f"add {gain:.2f}"
    return f" The features {verb} to the {label} of {rival.alone:.2f} that {rival.name} has alone."


def reached(model: Performance) -> str:
    return f"{model.outcome.primary.phrase} of {model.primary:.2f}"


def accuracy_text(model: Performance) -> str:
    outcome, accuracy = model.outcome, model.outcome.accuracy
    text = reached(model) + f", which is {outcome.grade(model.primary.value)}" * model.beats_chance
    if accuracy != outcome.primary and not model.scores.is_withheld:
        text += (
            f"{',' * model.beats_chance} and {accuracy.phrase} of "
            f"{model.accuracy.value:z{accuracy.layout}}"
        )
    return (
        f"{text}. Against permuted labels, p = {model.permutation_p:.2g}"
        if model.permuted
        else text
    )


def best_of(models: Iterable[Performance]) -> Performance:
    return max((model for model in models if model.size), key=lambda model: model.primary.value)


def trust_findings(analysis: Analysis) -> list[str]:
    """How it was validated, its stability and its empty folds, for the first page."""
    if not analysis.validation:
        return [
            f"Not yet. {analysis.why_unchecked} An accuracy on the samples that chose the features "
            "can be high on pure noise."
        ]
    own, folds = analysis.own_performances, analysis.validation.fold_count
    texts = [
        f"The whole selection was repeated in {folds} folds, each time without some of "
        "the samples, "
        "which were then predicted. That is cross-validation; only a new cohort can confirm it."
    ]
    if (passes := max(len(model.passes) for model in own.values())) > 1:
        texts.append(f"The folds were drawn {passes} times, and the most typical result is shown.")
    if len(analysis.selected):
        steady = np.count_nonzero(analysis.frequency[analysis.fitted.mask] >= _STEADY)
        share = steady / len(analysis.selected)
        word = "stable" if share >= _STEADY else "partly stable" if share >= 0.5 else "not stable"
        texts.append(
            f"The signature is {word}: {steady:,} of {counted(len(analysis.selected), 'feature')} "
            f"came back in at least {_STEADY:.0%} of the folds."
        )
    for name, model in own.items():
        if empty := model.empty_folds:
            texts.append(f"{model_title(name)} selected nothing in {empty} of {folds} folds.")
    return [" ".join(texts)]


def next_steps(analysis: Analysis) -> list[str]:
    """For a run that selected nothing."""
    fitted = analysis.fitted
    texts = [
        "Finding nothing does not show that there is nothing: a study of this size may be "
        "too small for the effect. The simulate tool gives the sample size that an effect needs."
    ]
    if analysis.selector.name != "anova":
        texts.append("For a longer list of weaker candidates, try anova with a threshold of 0.2.")
    best = analysis.feature_labels(np.argsort(fitted.selection.rank)[:_NAMED_FEATURES])
    return [*texts, f"The best-ranked features, which are not findings, are: {'; '.join(best)}."]
