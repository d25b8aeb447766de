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
        f"Data were analysed with biosift {__version__}, comparing "
        f"{design.outcome.phrases.description}{subjects} on {len(prepared.usable):,} of "
        f"{counted(len(design.study.values), 'feature')}. The preparation did not use the "
        f"classes: {analysis.preparation_summary}{source}."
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
    grouped = " that kept each subject's samples together" if design.subjects.repeat else ""
    text = (
        "The whole procedure, from preparation to model, was repeated in a stratified "
        f"{validation.folds.max() + 1}-fold cross-validation{grouped}. Balanced accuracy and AUC "
        "are means over the held-out folds, a fold without a selection counting as 0.5; the 95% "
        "interval of the AUC allows for the dependence between folds. Stability is the index of "
        f"{cite('nogueira')[1:-1]}."
    )
    if design.covariates:
        text += (
            f" Ridge logistic models of {joined(design.covariates)}, with and without the selected "
            f"features, were compared on the same folds {cite('nadeau')}."
        )
    if permuted := next(iter(validation.models.values())).permuted:
        text += f" The AUC was compared with {len(permuted)} label permutations of the procedure."
    return text


def references(analysis: Analysis) -> list[str]:
    keys = ["dieterle"] * (analysis.fitted.prepared.preparation.normalise == "pqn")
    if analysis.validation:
        keys += ["nogueira", "nadeau"] if analysis.design.covariates else ["nogueira"]
    return keys
