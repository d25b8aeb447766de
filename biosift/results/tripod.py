"""Where a report answers the items of TRIPOD+AI (doi:10.1136/bmj-2023-078378)."""

from collections.abc import Sequence

from biosift.core.naming import output
from biosift.evaluation.analysis import Analysis
from biosift.render.pdf import Block, Paragraph, Table, heading
from biosift.results.pages import METHODS, RESULTS

COHORT, PERFORMANCE, MODELS = "The cohort", "Performance on held-out samples", "The fitted models"
NEW_SAMPLES = "Performance on the new samples"

Item = tuple[str, str, str]  # Its numbers, its subject, and where it is answered, if it is.

_AUTHORS = (
    ("1, 2", "title and abstract"),
    ("3a to 3c, 4", "context, intended use, known inequalities and objectives"),
    ("5a, 5b", "source and dates of the data"),
    ("6a to 6c", "setting, eligibility and treatments"),
    ("7", "what was done to the data before biosift"),
    ("8a to 8c", "how the outcome was defined and assessed, by whom, and whether blind"),
    ("9b, 9c", "how the features were measured and identified"),
    ("10", "why the study has this size"),
    ("12d, 23b", "differences between centres"),
    ("14", "fairness"),
    ("17", "ethical approval"),
    ("18a to 18f", "funding, interests, protocol, registration, and the sharing of data and code"),
    ("19", "involvement of patients and the public"),
    ("23a", "performance in subgroups"),
    ("25, 26, 27a to 27c", "interpretation, limits, use in practice and next steps"),
)


def of_development(analysis: Analysis) -> list[Block]:
    is_validated, has_model = bool(analysis.validation), bool(len(analysis.selected))
    items = [
        ("7", "Preparation and quality checks", f"{METHODS}; {output('quality.tsv')}"),
        ("9a", "The candidate features", f"{COHORT}. Add any filter that came before biosift"),
        ("11", "Missing values, and what was left out", f"{METHODS}; {COHORT}"),
        ("12a to 12c", "Use of the data, transformations, model and internal validation", METHODS),
        ("12e", "Measures of performance", METHODS * is_validated),
        ("13", "Uneven classes", "No class is over- or undersampled"),
        ("15", "What the model gives, and its cut-off", MODELS if has_model else "No model"),
        ("20a, 20b", "Flow and characteristics of the participants", COHORT),
        ("21", "Samples and events in each analysis", f"{COHORT}; {RESULTS}"),
        ("22", "The whole model", f"{MODELS}; {output('model.json')}" if has_model else "No model"),
        ("23a", "Performance, with intervals", PERFORMANCE * is_validated),
    ]
    return _appendix(
        items,
        "12f, 12g, 16, 20c and 24 concern a new cohort, for which there is biosift's predict.",
    )


def of_evaluation(*, has_outcomes: bool) -> list[Block]:
    items = [
        ("7, 11", "Preparation and missing values", f"{METHODS}; Notes on the data"),
        ("12e, 12g", "Measures of performance, and how the predictions were made", METHODS),
        (
            "12f, 13, 24",
            "Updating and recalibration",
            f"The model is not refitted. {METHODS} names any alignment",
        ),
        (
            "16, 20c",
            "How the features differ from those of training",
            f"{output('matches.tsv')}; {output('effects.tsv')}" * has_outcomes,
        ),
        ("21, 23a", "Samples, and performance with intervals", NEW_SAMPLES * has_outcomes),
        ("16, 20a to 20c", "the participants, and how they differ from those of training", ""),
    ]
    return _appendix(
        items, "9a, 12a to 12c, 15 and 22 concern the development, and are in its report."
    )


def _appendix(items: Sequence[Item], elsewhere: str) -> list[Block]:
    left = [
        *_AUTHORS,
        *((numbers, subject.lower()) for numbers, subject, where in items if not where),
    ]
    return [
        heading("Appendix: the items of TRIPOD+AI"),
        Paragraph(
            "Journals ask for this checklist (Collins et al. 2024, doi:10.1136/bmj-2023-078378). "
            f"Items {elsewhere}"
        ),
        Table(["Item", "Subject", "Where it is"], [item for item in items if item[2]]),
        Paragraph(
            f"Only the authors can answer: {'; '.join(f'{what} ({n})' for n, what in left)}."
        ),
    ]
