"""The methods and results paragraphs of a report, ready for a manuscript."""

from typing import Any

import pandas as pd

from biosift import __version__
from biosift.core.errors import counted, joined
from biosift.core.estimates import Estimate
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.flow import feature_flow, sample_flow
from biosift.evaluation.scoring import Performance
from biosift.outcomes.base import PROBABILITY, TWO_CLASSES, Outcome
from biosift.results.first_page import difference_name, effect_layout, estimate_of
from biosift.results.references import cite
from biosift.selectors.base import model_title

_NAMED = 5


def methods_text(analysis: Analysis, seed: int) -> str:
    parts = (preparation_text, selector_text, _model_text, validation_text, _probability_text)
    return " ".join(
        [*filter(None, (part(analysis) for part in parts)), f"The random seed was {seed}."]
    )


def preparation_text(analysis: Analysis) -> str:
    design, preparation, gaps = (
        analysis.design,
        analysis.fitted.prepared.preparation,
        analysis.gap_counts,
    )
    aim = design.outcome.phrases.task
    if design.outcome.is_categorical:
        aim = f"to tell apart {joined(design.outcome.names)}"
    sentences = [f"Data were analysed with biosift {__version__} {aim}."]
    for noun, flow in (("sample", sample_flow(analysis)), ("feature", feature_flow(analysis))):
        lost = "; ".join(f"{why}: {count:,}" for why, count in flow.lost.items())
        sentences.append(
            f"Of {counted(flow.read, noun)}, {flow.kept:,} were analysed (left out as {lost})."
            if lost
            else f"All {counted(flow.read, noun)} were used."
        )
    if gaps["zeros"]:
        zero = (
            "Zero or negative values"
            if preparation.scale.not_measured == "non-positive"
            else "Zeros"
        )
        sentences.append(f"{zero} ({gaps['zeros']:,}) were taken as not measured.")
    if preparation.normalise != "none":
        by = (
            f"probabilistic quotient {cite('dieterle')}"
            if preparation.normalise == "pqn"
            else "total"
        )
        sentences.append(f"Each sample was normalised by its {by}.")
    is_halved = analysis.fitted.recipe.preprocessing.impute == "half-minimum"
    low = (
        "half the feature's minimum"
        if is_halved
        else "a value below the feature's minimum, as too low to detect"
    )
    fills = {"the feature's median": gaps["median"], low: gaps["low"]}
    if filled := [f"{counted(count, 'gap')} with {how}" for how, count in fills.items() if count]:
        sentences.append(
            f"Missing values were filled without regard to the outcome: {joined(filled)}."
        )
    sentences.append(
        "No logarithm was taken."
        if preparation.log == "none"
        else f"Intensities were {preparation.log}-transformed."
    )
    return " ".join(sentences)


def _model_text(analysis: Analysis) -> str:
    if not any(own.linear and own.linear.squash for own in analysis.signatures.values()):
        return ""
    return (
        "For the model, each feature was clipped to about three robust standard deviations around "
        "its median, and standardised."
    )


def _probability_text(analysis: Analysis) -> str:
    if not (_has_probabilities(analysis) and len(analysis.selected)):
        return ""
    text = (
        "Probabilities were judged by their calibration slope, Brier score and decision curve "
        f"{cite('vickers')}. "
    )
    if analysis.selector.scale_of(analysis.selector.model_names[0]) == PROBABILITY:
        text += "The final model's log-odds were then rescaled to fit the held-out samples."
    else:
        text += (
            "They came from a logistic regression on the other folds' held-out scores, and for the "
            "final model on those of all folds."
        )
    if aim := analysis.aim:
        text += (
            f" The cut-off was set for a {aim.measure} of {100 * aim.share:g}%, by a further "
            "cross-validation inside each fold, and for the final model on all held-out scores."
        )
    return text


def _has_probabilities(analysis: Analysis) -> bool:
    return bool(analysis.validation) and analysis.design.outcome.kind == TWO_CLASSES


def results_text(analysis: Analysis, signature: pd.DataFrame) -> str:
    design, count = analysis.design, len(analysis.selected)
    samples, subjects = sample_flow(analysis), design.subjects
    parts = (
        joined(f"{size:,} {name}" for name, size in samples.parts.items())
        * design.outcome.is_categorical
    )
    parts += counted(samples.events, "event") * bool(samples.events)
    of = f" of {counted(subjects.count, 'subject')}" * subjects.repeat
    text = (
        f"In {counted(samples.kept, 'sample')}{of}{f' ({parts})' * bool(parts)}, "
        f"{analysis.selector.name} "
        f"selected {f'{count:,}' if count else 'none'} of "
        f"{counted(feature_flow(analysis).kept, 'feature')}"
    )
    if not count:
        return f"{text}."
    best = "; ".join(
        _described(row, design.outcome) for _, row in signature.head(_NAMED).iterrows()
    )
    text += f"{'. The best-ranked were' if count > _NAMED else ':'} {best}."
    if not analysis.validation:
        return f"{text} The selection was not validated."
    again = analysis.recurring.sum()
    text += (
        f" {'All' if again == count else f'Of the {count:,}, {again:,}'} came back in most folds."
    )
    held = (_held_out(name, own) for name, own in analysis.performances.items() if own.size != 0)
    return " ".join([text, *held])


def _described(row: "pd.Series[Any]", outcome: Outcome) -> str:
    name = "difference" if pd.isna(row["fold_change"]) else "fold_change"
    title = "fold change" if name == "fold_change" else difference_name(outcome)
    effect = estimate_of(row, name)
    numbers = format(effect, effect_layout(effect)).replace(" (", ", 95% interval ").rstrip(")")
    return f"{row['label']} ({title} {numbers}, q = {Estimate(row['q_value']):.2g})"


def _held_out(name: str, model: Performance) -> str:
    figures = [
        f"{metric.in_a_sentence} {own:{metric.decimals}}"
        for metric, own in model.all_figures.items()
        if not (pd.isna(own.value) or metric.name in ("ppv", "npv"))
    ]
    if model.permuted:
        figures.append(f"permutation p {model.permutation_p:.2g}")
    if model.gain:
        figures.append(
            f"gain in {model.outcome.primary.label} over the covariates {model.gain:.2f}"
        )
    verdict = f"was {'' if model.beats_chance else 'not clearly '}better than chance"
    if model.verdict == "confounded":
        verdict += f", but not clearly beyond {joined(model.explained_by)}"
    title = "the model of the covariates alone" if model.size is None else model_title(name)
    return f"On held-out samples, {title} {verdict}: {'; '.join(figures)}."


def selector_text(analysis: Analysis) -> str:
    selector, covariates = analysis.selector, analysis.design.covariates
    text = f"{selector.description().removesuffix('.')} {cite(*selector.references)}."
    if covariates and selector.adjusts_for_covariates:
        text += f" The selection was adjusted for {joined(covariates)}."
    return f"{text} {selector.design_text(analysis.fitted.prepared.cohort)}".strip()


def validation_text(analysis: Analysis) -> str:
    design, validation = analysis.design, analysis.validation
    if not validation:
        return "The selection was not validated on held-out samples."
    models, groups = analysis.own_performances.values(), design.subjects.groups
    grouped = " that kept related samples together" if groups.max() + 1 < len(groups) else ""
    text = (
        "The whole procedure, from preparation to model, was repeated in a stratified "
        f"{validation.fold_count}-fold cross-validation{grouped}. The held-out scores were centred "
        "in each fold and pooled; the 95% intervals allow for the dependence between folds. "
        f"Stability is the index of {cite('nogueira')[1:-1]}."
    )
    if (passes := max(len(model.passes) for model in models)) > 1:
        text += (
            f" The folds were dealt up to {passes} times, and the dealing nearest the mean "
            "is reported."
        )
    if design.covariates:
        text += (
            f" Ridge models of {joined(design.covariates)}, with and without the selected "
            f"features, were compared on the same folds {cite('nadeau')}."
        )
    if permuted := max(len(model.permuted) for model in models):
        text += (
            f" The {design.outcome.primary.label} was compared with up to {permuted} label "
            "permutations of the procedure."
        )
    return text
