"""Reasons to doubt a selection, or a comparison of several."""

from collections.abc import Iterator

import numpy as np

from biosift.core.cautions import DOUBT, GRAVE, NOTE, Caution
from biosift.core.errors import joined, listing
from biosift.core.naming import named
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.comparison import Comparison
from biosift.evaluation.confounding import REPLICATES
from biosift.evaluation.validation import COVARIATES, with_covariates

_NAMED = 5
_MUCH_WITHIN = 0.3
_TELLING_LEAD = 0.1  # Of the covariates' own primary metric over chance.


def replicates(analysis: Analysis) -> Iterator[Caution]:
    for found in analysis.associations:
        if found.is_strong and found.kind == REPLICATES:
            yield GRAVE.caution(
                "nested_column",
                f"The column {found.column} has {found.summary}.",
                f"If its samples are replicates of one subject, give it as {named('subject')}: "
                "until then, a model can recognise the subject, and the held-out figures are too "
                "high. If it marks batches or sites, they are confounded with the class.",
                "subject",
            )
    yield from analysis.design.subjects.cautions()


def confounders(analysis: Analysis) -> Iterator[Caution]:
    if strong := [a for a in analysis.associations if a.is_strong and a.kind != REPLICATES]:
        described = joined(f"{a.column} ({a.summary})" for a in strong[:_NAMED])
        more = f"A signature may reflect {described}, and validation cannot tell the difference."
        # A column that determines the class leaves nothing to adjust.
        adjusted = analysis.design.covariates
        if left := [a.column for a in strong if a.column not in adjusted and a.strength < 0.999]:
            names = joined(left[:_NAMED])
            more += f" To see what the features add, put {names} in {named('covariates')}."
        short = f"The class is confounded with {listing((a.column for a in strong), _NAMED)}."
        yield GRAVE.caution("confounder", short, more, "covariates")


def within_subjects(analysis: Analysis) -> Iterator[Caution]:
    """In a comparison within a subject, its own level cancels."""
    if analysis.validation and len(analysis.selected):
        scores = next(iter(analysis.performances.values())).scores
        folds = map(scores.take, scores.fold_masks)
        sides = ((f.subjects[f.truth == 0], f.subjects[f.truth != 0]) for f in folds)
        if (share := np.mean([np.equal.outer(*pair).mean() for pair in sides])) >= _MUCH_WITHIN:
            yield DOUBT.caution(
                "within_subjects",
                f"{share:.0%} of the AUC's comparisons are within one subject.",
                "For a single sample of a new subject the AUC may be much lower; the balanced "
                "accuracy is not affected.",
            )


def method(analysis: Analysis) -> Iterator[Caution]:
    fitted, validation = analysis.fitted, analysis.validation
    yield from analysis.selector.cautions(fitted.prepared.cohort, fitted.selection)
    for solver in sorted(fitted.unsettled | (validation.unsettled if validation else set())):
        more = "Its model may be inexact. Outliers or nearly equal features are the usual cause."
        yield DOUBT.caution("no_convergence", f"A fit of {solver} did not converge.", more)


def covariates(subject: Analysis | Comparison) -> Iterator[Caution]:
    models = subject.performances
    if not (alone := models.get(COVARIATES)):
        return
    metric, names = alone.outcome.primary, joined(subject.design.covariates)
    lead = alone.primary.value - (metric.chance or 0)
    texts = [f"The covariates alone ({names}) reach an {metric.label} of {alone.primary:.2f}."]
    both = {m: p for m in models if (p := models.get(with_covariates(m))) and p.size}
    for model, own in both.items():
        adds = "adds" if own.verdict == "validated" else "does not clearly add"
        base = "them" if lead > 0 else "chance, which they do not reach"
        texts.append(f"{model} {adds} to {base}: the {metric.label} changes by {own.gain:+.2f}.")
    held = [own.verdict for model, own in both.items() if models[model].verdict == "validated"]
    if held and "validated" not in held and lead >= _TELLING_LEAD:
        short = f"It does not clearly add to {names}, which may explain it."
        yield GRAVE.caution("explained_by_covariates", short, " ".join(texts))
    else:
        yield NOTE.caution("covariates", texts[0], " ".join(texts[1:]))


def optimism(comparison: Comparison) -> Iterator[Caution]:
    if len(comparison.ranked) > 1:
        short = "The winner's score is optimistic, as it was picked for it."
        yield NOTE.caution("optimism", short, "Confirm it on another cohort.")
