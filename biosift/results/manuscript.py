"""The methods paragraph of a report, ready for a manuscript."""

from biosift import __version__
from biosift.core.errors import counted, joined
from biosift.evaluation.analysis import Analysis
from biosift.results.references import cite


def preparation_text(analysis: Analysis) -> str:
    design, prepared = analysis.design, analysis.fitted.prepared
    subjects = f", from {design.subjects.count:,} subjects," if design.subjects.repeat else ""
    source = f" {cite('dieterle')}" if prepared.preparation.normalise == "pqn" else ""
    return (
        f"Data were analysed with biosift {__version__}, "
        f"{'comparing' if design.outcome.is_categorical else 'for'} "
        f"{design.outcome.phrases.description}{subjects} on {len(prepared.usable):,} of "
        f"{counted(len(design.study.values), 'feature')}. The preparation did not use the "
        f"{'classes' if design.outcome.is_categorical else 'outcome'}: "
        f"{analysis.preparation_summary}{source}."
    )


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


def references(analysis: Analysis) -> list[str]:
    keys = ["dieterle"] * (analysis.fitted.prepared.preparation.normalise == "pqn")
    if analysis.validation:
        keys += ["nogueira", "nadeau"] if analysis.design.covariates else ["nogueira"]
    return keys
