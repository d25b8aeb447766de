"""Reasons to doubt a selection, or a comparison of several."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from biosift.core.cautions import DOUBT, GRAVE, NOTE, Caution
from biosift.core.errors import joined, listing, quote
from biosift.core.naming import named
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.comparison import Comparison
from biosift.evaluation.folds import COVARIATES, with_covariates
from biosift.evaluation.rivals import LEVEL
from biosift.outcomes.base import CONTINUOUS
from biosift.selectors.base import model_title
from biosift.study.columns import is_technical

_NAMED = 5
_TIME = re.compile(r"time|surv|follow|days|weeks|months|years|^(os|pfs|dfs|rfs)\b", re.I)
_EVENT = re.compile(r"event|censor|dea(d|th)|(vital|os|pfs|dfs|rfs).?status|^status$", re.I)


def subjects(analysis: Analysis) -> Iterable[Caution]:
    return analysis.design.subjects.assumptions


def rivals(analysis: Analysis) -> Iterator[Caution]:
    """What explains the best model that beats chance, and what it adds to the rest."""
    models = analysis.performances
    best = max(
        analysis.rivals,
        key=lambda n: (not models[n].explained_by, models[n].primary.value),
        default="",
    )
    outcome = analysis.design.outcome
    phrase, noun = outcome.primary.phrase, outcome.phrases.noun
    rivals = analysis.rivals.get(best, ())
    is_confounded = any(rival.explains and rival.decides for rival in rivals)
    for rival in rivals:
        sizes = (
            f"Alone, {rival.name} gives {phrase} of {rival.alone:z.2f}; with the signature, "
            f"{rival.together:.2f}."
        )
        if rival.name == LEVEL and rival.explains:
            more = (
                f"The overall concentration follows the {noun}, as it can in urine. Use "
                f"{named('normalise', 'pqn')}."
            )
            yield GRAVE.caution(
                "sample_level", "The samples' overall level explains it.", more, "normalise"
            )
        elif rival.explains and rival.decides:
            more = (
                ""
                if np.isnan(rival.alone)
                else f"{sizes} Drift and batches are for W4M's Batch correction tool."
            )
            yield GRAVE.caution("explained", f"It does not clearly add to {rival.name}.", more)
        elif rival.explains:
            more = f"{sizes} To select for what adds to it, put it in {named('covariates')}."
            yield DOUBT.caution(
                "may_reflect", f"It may only reflect {rival.name}.", more, "covariates"
            )
        elif not (is_confounded or np.isnan(rival.alone)):
            yield NOTE.caution(
                "adds_to", f"It adds to {rival.name}, which is tied to the {noun}.", sizes
            )


def tied_columns(analysis: Analysis) -> Iterator[Caution]:
    """Without a validated model there is nothing to weigh them against."""
    if restating := [a.column for a in analysis.associations if a.restates_class]:
        short = (
            f"The {analysis.design.outcome.phrases.noun} follows from {listing(restating, _NAMED)}."
        )
        yield NOTE.caution("restated_class", short, "Such a column is not taken for a confounder.")
    strong = [a for a in analysis.associations if a.is_strong][:_NAMED]
    if strong and len(analysis.selected) and not analysis.validation:
        described = joined(f"{a.column} ({a.summary})" for a in strong)
        yield (GRAVE if any(is_technical(a.column) for a in strong) else DOUBT).caution(
            "confounder",
            f"The {analysis.design.outcome.phrases.noun} is confounded with "
            f"{listing(a.column for a in strong)}.",
            f"The selection may reflect {described}. Consider {named('covariates')}.",
            "covariates",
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
    texts = [f"The covariates alone ({names}) reach {metric.phrase} of {alone.primary:.2f}."]
    both = {m: p for m in models if (p := models.get(with_covariates(m))) and p.size}
    for model, own in both.items():
        adds = "adds information" if own.verdict == "validated" else "does not clearly add"
        base = "them" if lead > 0 else "chance, which they do not reach"
        texts.append(
            f"{model_title(model)} {adds} to {base}: the {metric.label} changes by {own.gain:+.2f}."
        )
    yield NOTE.caution("covariates", texts[0], " ".join(texts[1:]))


def optimism(comparison: Comparison) -> Iterator[Caution]:
    if len(comparison.ranked) > 1 and comparison.recommended:
        phrase = comparison.design.outcome.primary.phrase
        yield NOTE.caution(
            "optimism",
            "The winner's score is optimistic, as it was picked for it.",
            f"Picked on some samples and measured on the others, the most accurate model has "
            f"{phrase} of {comparison.picked_best:.2f}. Confirm it on another cohort.",
        )


def skipped(comparison: Comparison) -> Iterator[Caution]:
    if comparison.skipped:
        short = f"Left out {joined(map(model_title, comparison.skipped))}."
        yield NOTE.caution(
            "skipped", short, f"Such a method does not take {comparison.design.outcome.kind}."
        )


def unused_events(analysis: Analysis) -> Iterator[Caution]:
    design = analysis.design
    if design.outcome.kind == CONTINUOUS and _TIME.search(design.outcome.column):
        for name in filter(_EVENT.search, design.study.samples.columns):
            yield GRAVE.caution(
                "unused_events",
                f"Every {design.outcome.column} was taken as exact, and {quote(name)} "
                "was not used.",
                f"If some subjects had no event by then, use {named('event', name)}.",
                "event",
            )
