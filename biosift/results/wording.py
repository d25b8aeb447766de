"""The finding and the cautions, in plain words."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.errors import counted, listing
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.confounding import REPLICATES, Association
from biosift.evaluation.validation import COVARIATES, with_covariates
from biosift.selectors.base import CLASSIFIERS
from biosift.study.design import Design

_NAMED_FEATURES = 5
_FEW_SUBJECTS = 8
_MUCH_WITHIN = 0.3
_TELLING_AUC = 0.6
_STABLE, _UNSTABLE = 0.75, 0.4  # Nogueira's own reading of the index.
_VALIDATION_ONLY = (
    " Only the validation uses these subjects. The selection and its p-values take the samples "
    "as independent, until a subject column is given."
)


def number(value: float, layout: str = ".2f") -> str:
    return "NA" if np.isnan(value) else format(value, layout)


def with_interval(value: float, low: float, high: float, layout: str = ".2f") -> str:
    if np.isnan(value):
        return "NA"
    return f"{value:{layout}} ({low:{layout}} to {high:{layout}})"


def interval_of(row: Any, column: str, layout: str = ".2f") -> str:
    return with_interval(row[column], row[f"{column}_low"], row[f"{column}_high"], layout)


def the_case(name: str) -> str:
    return name if name.casefold() == "case" else f"{name} (the case)"


def joined(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def finding(analysis: Analysis, performance: pd.DataFrame) -> str:
    """What was found, and whether it held."""
    design, method = analysis.design, analysis.selector.name
    if design.is_screen:
        task = f"for the {len(design.classes)} classes of {design.response}"
    else:
        task = f"to tell {the_case(design.class_names[1])} from {design.class_names[0]}"
    if not len(analysis.selected):
        return f"{method} found no features {task}. {analysis.details.why_empty}".strip()
    ids = analysis.feature_ids(analysis.selected[:_NAMED_FEATURES])
    more = len(analysis.selected) - len(ids)
    names = "; ".join(ids) + (f"; and {more:,} more" if more else "")
    found = f"{method} selected {counted(len(analysis.selected), 'feature')} {task}: {names}."
    if not analysis.validation:
        return f"{found} This selection is unchecked. {analysis.why_unchecked}"
    own = performance.loc[list(analysis.selector.model_names)]
    held = own[own["verdict"] == "validated"]
    if held.empty and (adding := _adding_to_covariates(own.index, performance)):
        best = performance.loc[adding].nlargest(1, "heldout_auc").iloc[0]
        return (
            f"{found} The selection is validated only together with {joined(design.covariates)}: "
            "on samples that it had not seen, that model reached an AUC of "
            f"{interval_of(best, 'heldout_auc')}. The features alone, as saved, are not validated."
        )
    if held.empty:
        return f"{found} This selection is not validated: {_shortfall(analysis, own)}"
    which = "" if len(held) == len(own) else f" for {len(held)} of {len(own)} classifiers"
    return (
        f"{found} The selection is validated{which}: on samples that it had not seen, balanced "
        f"accuracy was {_accuracies(held)}, where chance is 50%."
        f"{covariate_proviso(design, held.index, performance)}"
    )


def covariate_proviso(design: Design, models: Iterable[str], performance: pd.DataFrame) -> str:
    """For validated models that the covariates may explain."""
    if not design.covariates or _adding_to_covariates(models, performance):
        return ""
    if performance["heldout_auc"][COVARIATES] < _TELLING_AUC:
        return ""
    return f" But it does not clearly add to {joined(design.covariates)}, which may explain it."


def _adding_to_covariates(models: Iterable[str], performance: pd.DataFrame) -> list[str]:
    verdicts = performance["verdict"]
    return [name for name in map(with_covariates, models) if verdicts.get(name) == "validated"]


def _shortfall(analysis: Analysis, rows: pd.DataFrame) -> str:
    best = rows[rows["size"] > 0].nlargest(1, "heldout_auc").iloc[0]
    area = f"an AUC of {interval_of(best, 'heldout_auc')}"
    p: Any = best["permutation_p"]
    if analysis.design.validated_cohort.subjects_per_class.min() < _FEW_SUBJECTS and np.isnan(p):
        return (
            f"on samples that it had not seen it reached {area}, and with so few subjects even "
            "a perfect result can be chance. Do not report it without an exact test "
            "(--permutations 99) or more samples."
        )
    permuted = "" if np.isnan(p) else f" and a permutation p of {p:.2g}"
    return (
        f"on samples that it had not seen it reached {area}{permuted}, which is not clearly "
        "better than the 0.5 of chance. Do not report it as a finding."
    )


def _accuracies(rows: pd.DataFrame) -> str:
    return joined(
        f"{round(accuracy, 2):.0%}" + (f" with {CLASSIFIERS[last]}" if last in CLASSIFIERS else "")
        for model, accuracy in rows["heldout_balanced_accuracy"].items()
        for last in [str(model).rpartition("_")[2]]
    )


def data_cautions(analysis: Analysis, associations: Sequence[Association]) -> list[str]:
    strong = [association for association in associations if association.is_strong]
    texts = [
        f"Caution: the column {a.column} has {a.summary}. If its samples are replicates of one "
        "subject, give it as the subject column (--subject): until then, a model can recognise "
        "the subject, and the held-out figures are too high. If it marks batches or sites, they "
        "are confounded with the class."
        for a in strong
        if a.kind == REPLICATES
    ]
    if (subjects := analysis.design.subjects).assumption:
        texts.append(f"Caution: {subjects.assumption}{_VALIDATION_ONLY * subjects.is_doubtful}")
    if confounded := [a for a in strong if a.kind != REPLICATES]:
        texts.append(_confounder_warning(confounded, analysis.design.covariates))
    if copies := analysis.copies_of_the_class:
        texts.append(
            f"Caution: {listing(copies, _NAMED_FEATURES)} has just one value in each class, as a "
            "copy of the class would. If it is no measurement, remove it from dataMatrix."
        )
    if patchy := analysis.selected_with_uneven_gaps:
        texts.append(
            f"Caution: values of {listing(patchy, _NAMED_FEATURES)} are missing more often in one "
            "class. The model may recognise that, and not the measured level. Check why they are "
            "missing."
        )
    if hidden := analysis.hidden_by_gaps:
        texts.append(
            f"Caution: this analysis cannot see {counted(len(hidden), 'feature')} measured in one "
            f"class and missing in another ({listing(hidden, _NAMED_FEATURES)}). If missing means "
            "absent, use --impute half-minimum, with any method but anova."
        )
    if len(analysis.selected) and (share := _within_subjects(analysis)) >= _MUCH_WITHIN:
        texts.append(
            f"Caution: {share:.0%} of the AUC's comparisons are within one subject. "
            "For a single sample of a new subject the AUC may be much lower; the balanced accuracy "
            "is not affected."
        )
    fitted = analysis.fitted
    return texts + analysis.selector.cautions(fitted.prepared.cohort, fitted.selection)


def _within_subjects(analysis: Analysis) -> float:
    held = analysis.held_out(analysis.selector.model_names[0])
    return held.share_within_subjects if held else 0.0


def _confounder_warning(strong: Sequence[Association], adjusted: Sequence[str]) -> str:
    described = joined(f"{a.column} ({a.summary})" for a in strong[:_NAMED_FEATURES])
    if len(strong) > _NAMED_FEATURES:
        described = f"{len(strong)} columns, above all {described},"
    verb, them = ("is", "it") if len(strong) == 1 else ("are", "them")
    text = (
        f"Caution: {described} {verb} confounded with the class. A signature may reflect {them} "
        "and not the class, and validation cannot tell the difference."
    )
    # A column that determines the class leaves nothing to adjust.
    if left := [a.column for a in strong if a.column not in adjusted and a.strength < 0.999]:
        text += (
            f" To see what the features add, give {joined(left[:_NAMED_FEATURES])} as covariates."
        )
    return text


def covariate_findings(design: Design, performance: pd.DataFrame) -> list[str]:
    if COVARIATES not in performance.index:
        return []
    alone = interval_of(performance.loc[COVARIATES], "heldout_auc")
    texts = [f"The covariates alone ({joined(design.covariates)}) reach an AUC of {alone}."]
    for model in performance.index[performance["size"] > 0]:
        if with_covariates(model) in performance.index:
            row = performance.loc[with_covariates(model)]
            adds = "adds" if row["verdict"] == "validated" else "does not clearly add"
            gain = interval_of(row, "auc_gain_over_covariates", "+.2f")
            texts.append(f"{model} {adds} to them: the AUC changes by {gain}.")
    return [" ".join(texts)]


def trust_findings(analysis: Analysis, performance: pd.DataFrame) -> list[str]:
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
    own, seen = performance.loc[list(analysis.selector.model_names)], []
    if len(analysis.selected):
        rows = analysis.fitted.prepared.usable[analysis.selected]
        steady = np.count_nonzero(analysis.validation.frequency[rows] >= 0.8)
        selected = counted(len(rows), "selected feature")
        seen.append(f"{steady:,} of the {selected} came back in at least 80% of the repeats.")
        if (own["stability_nogueira"] < _UNSTABLE).all():
            seen.append("The selection is unstable: expect other features in another cohort.")
        elif (own["stability_nogueira"] >= _STABLE).all():
            seen.append("The selection is stable.")
    for model, row in own.iterrows():
        if empty := row["empty_folds"]:
            seen.append(f"{model} selected nothing in {empty} of {folds} repeats, which score 0.5.")
        if not np.isnan(row["permutation_p"]):
            seen.append(f"Against permuted labels, {model} has p = {row['permutation_p']:.3g}.")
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
