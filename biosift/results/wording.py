"""The finding, in plain words."""

from collections.abc import Iterable

import numpy as np

from biosift.core.cautions import Caution
from biosift.core.errors import counted, joined
from biosift.core.naming import named
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.scoring import Performance
from biosift.selectors.base import CLASSIFIERS

_NAMED_FEATURES = 5
_FEW_SUBJECTS = 8
_STABLE, _UNSTABLE = 0.75, 0.4  # Nogueira's own reading of the index.


def headline(models: Iterable[Performance], subject: str) -> str:
    best = max(
        models, key=lambda own: (own.verdict == "validated", own.size != 0, own.primary.value)
    )
    if best.verdict in ("empty", "unchecked"):
        return f"{'Nothing found' if best.verdict == 'empty' else 'Unchecked'}: {subject}."
    return (
        f"{verdict_word(best)}: {subject}, {best.outcome.primary.label} {best.primary.value:.2f}."
    )


def verdict_word(performance: Performance) -> str:
    return performance.verdict.replace("_", " ").capitalize()


def finding(analysis: Analysis) -> str:
    """What was found, and whether it held."""
    design, method, task = (
        analysis.design,
        analysis.selector.name,
        analysis.design.outcome.phrases.task,
    )
    if not len(analysis.selected):
        return f"{method} found no features {task}. {analysis.details.why_empty}".strip()
    ids = analysis.feature_ids(analysis.selected[:_NAMED_FEATURES])
    more = len(analysis.selected) - len(ids)
    names = "; ".join(ids) + (f"; and {more:,} more" if more else "")
    found = f"{method} selected {counted(len(analysis.selected), 'feature')} {task}: {names}."
    if not analysis.validation:
        return f"{found} This selection is unchecked. {analysis.why_unchecked}"
    own = analysis.own_performances
    if held := {name: model for name, model in own.items() if model.verdict == "validated"}:
        which = "" if len(held) == len(own) else f" for {len(held)} of {len(own)} classifiers"
        accuracies = joined(
            f"{round(model.accuracy.value, 2):.0%}" + (f" with {title}" if title else "")
            for name, model in held.items()
            for title in [CLASSIFIERS.get(name.rpartition("_")[2])]
        )
        metric = design.outcome.accuracy
        return (
            f"{found} The selection is validated{which}: on samples that it had not seen, "
            f"{metric.label.lower()} was {accuracies}, where chance is {metric.chance:.0%}."
        )
    if adding := [p for p in analysis.performances.values() if p.gain and p.verdict == "validated"]:
        return (
            f"{found} The selection is validated only together with {joined(design.covariates)}: "
            f"on samples that it had not seen, that model reached {_reached(_best(adding))}. The "
            "features alone, as saved, are not validated."
        )
    return f"{found} This selection is not validated: {_shortfall(_best(own.values()))}"


def proviso(checks: Iterable[Caution]) -> str:
    """The one caution that the finding itself must carry."""
    return "".join(f" But i{c.short[1:]}" for c in checks if c.code == "explained_by_covariates")


def _best(models: Iterable[Performance]) -> Performance:
    return max((model for model in models if model.size), key=lambda model: model.primary.value)


def _reached(model: Performance) -> str:
    return f"an {model.outcome.primary.label} of {model.primary:.2f}"


def _shortfall(best: Performance) -> str:
    reached = f"on samples that it had not seen it reached {_reached(best)}"
    is_small = best.outcome.subjects_per_stratum(best.scores.subjects).min() < _FEW_SUBJECTS
    if is_small and not best.permuted:
        return (
            f"{reached}, and with so few subjects even a perfect result can be chance. Do not "
            f"report it without an exact test ({named('permutations', 99)}) or more samples."
        )
    permuted = f" and a permutation p of {best.permutation_p:.2g}" if best.permuted else ""
    return (
        f"{reached}{permuted}, which is not clearly better than the "
        f"{best.outcome.primary.chance} of chance. Do not report it as a finding."
    )


def trust_findings(analysis: Analysis) -> list[str]:
    """Stability, empty folds and permutations, for the first page."""
    if not analysis.validation:
        return [
            f"Not yet. {analysis.why_unchecked} An accuracy on the samples that chose the features "
            "can be high on pure noise."
        ]
    folds = analysis.validation.folds.max() + 1
    how = (
        f"The whole selection was repeated {folds} times, each time without some of the samples, "
        "which were then predicted. 'validated' means that the interval of the AUC lies above "
        "0.5, which is chance, or that enough permutations give p <= 0.05."
    )
    own, seen = analysis.own_performances, []
    if len(analysis.selected):
        steady = np.count_nonzero(analysis.frequency[analysis.fitted.mask] >= 0.8)
        selected = counted(len(analysis.selected), "selected feature")
        seen.append(f"{steady:,} of the {selected} came back in at least 80% of the repeats.")
        if all(model.stability.nogueira < _UNSTABLE for model in own.values()):
            seen.append("The selection is unstable: expect other features in another cohort.")
        elif all(model.stability.nogueira >= _STABLE for model in own.values()):
            seen.append("The selection is stable.")
    for name, model in own.items():
        if empty := model.empty_folds:
            seen.append(f"{name} selected nothing in {empty} of {folds} repeats, which score 0.5.")
        if model.permuted:
            seen.append(f"Against permuted labels, {name} has p = {model.permutation_p:.3g}.")
    return [how, " ".join(seen)] if seen else [how]


def next_steps(analysis: Analysis) -> list[str]:
    """For a run that selected nothing."""
    fitted = analysis.fitted
    texts = [
        "Finding nothing does not show that the classes are alike: a study of this size may be "
        "too small for the effect. The simulate tool gives the sample size that an effect needs."
    ]
    if analysis.selector.name != "anova":
        texts.append("For a longer list of weaker candidates, try anova with a threshold of 0.2.")
    best = analysis.feature_ids(np.argsort(fitted.selection.rank)[:_NAMED_FEATURES])
    return [*texts, f"The best-ranked features, which are not findings, are: {'; '.join(best)}."]
