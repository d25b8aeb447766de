"""The PDF of `select`, with the files of its pictures."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from biosift.core.naming import output
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.charts import held_out_charts, selection_charts
from biosift.evaluation.signature import selected_boxes
from biosift.outcomes.base import TWO_CLASSES
from biosift.render.pdf import Block, Paragraph, Table, pdf
from biosift.results import manuscript, pages, tripod
from biosift.results.base import Result
from biosift.results.first_page import first_page
from biosift.results.pages import Gallery, cell, numbers_table, section
from biosift.results.selection_pictures import (
    MOST_HEAT_ROWS,
    feature_figures,
    flow_picture,
    tiers_picture,
    unit_of,
)
from biosift.results.summaries import model_table
from biosift.results.tsv import tsv
from biosift.selectors.base import Signature, model_title

_MOST_ROWS = 30
_APPARENT = {
    "Accuracy, all features": "apparent_accuracy_full",
    "Accuracy, S+A": "apparent_accuracy_sa",
    "Accuracy, S": "apparent_accuracy_s",
    "R2Y": "apparent_r2y",
    "Q2Y": "apparent_q2y",
    "p of Q2Y": "apparent_q2y_p",
}


def figures_and_report(
    result: Result, analysis: Analysis, signature: pd.DataFrame, characteristics: pd.DataFrame
) -> dict[str, bytes]:
    gallery, singles = Gallery(), result.call.parameters["max_boxplots"]
    boxes = selected_boxes(analysis, max(singles, MOST_HEAT_ROWS))
    held_out = gallery.draw(held_out_charts(analysis))
    charts = [*analysis.details.charts, *selection_charts(analysis)]
    further = gallery.draw(sorted(charts, key=lambda chart: len(chart.categories)))
    if tiers := tiers_picture(analysis):
        further.append(gallery.add("tiers", tiers, "The tier of each feature, by classifier."))
    flow = gallery.add("figures/flow", flow_picture(analysis), "The flow of samples and features.")
    lead, held_out = (held_out[:1], held_out[1:]) if boxes else ([], held_out)
    paired = len(held_out) // 2 * 2  # So that none leaves half a line empty.
    further = [*held_out[paired:], *further]
    methods = manuscript.methods_text(analysis, result.call.parameters["seed"])
    blocks = [
        *section(tripod.COHORT, [flow, *_characteristics(analysis, characteristics)]),
        *section(tripod.PERFORMANCE, [*_performance(analysis), *held_out[:paired]]),
        *section("The selected features", feature_figures(gallery, analysis, boxes, singles)),
        *section("More on the selection", further),
        *section(
            tripod.MODELS,
            [b for pair in analysis.signatures.items() for b in _model(analysis, *pair)],
        ),
        *section("Apparent figures: do not publish these as accuracy", [*_apparent(analysis)]),
        *pages.closing(
            result.notes,
            methods,
            manuscript.results_text(analysis, signature),
        ),
        *tripod.of_development(analysis),
    ]
    values = pd.DataFrame(
        np.array([box.values for box in boxes]).reshape(len(boxes), len(analysis.design.members)),
        pd.Index(analysis.feature_ids(analysis.selected[: len(boxes)]), name="dataMatrix"),
        analysis.design.sample_ids,
    )
    title = f"Signature of {analysis.design.outcome.column}: {analysis.selector.name}"
    report = pdf(title, list(first_page(result, analysis, signature, lead)), blocks)
    return gallery.files() | {"plotted_values.tsv": tsv(values, 10), "report.pdf": report}


def _characteristics(analysis: Analysis, table: pd.DataFrame) -> Iterator[Block]:
    outcome, rows = analysis.design.outcome, table.head(2 * _MOST_ROWS).itertuples()
    cells = [[name, *own, "" if np.isnan(p) else cell(p)] for name, *own, p in rows]
    if not analysis.associations:
        yield Table(["", "All", *outcome.names], [row[:-1] for row in cells])
        return
    yield Table(["", "All", *outcome.names, "p"], cells)
    yield Paragraph(
        f"Figures count samples. p is of a permutation test of that column against the "
        f"{outcome.phrases.noun}; {output('confounders.tsv')} has the strength of each tie.",
        "caption",
    )


def _performance(analysis: Analysis) -> Iterator[Block]:
    if not analysis.validation:
        return
    yield from pages.figures_tables(analysis.performances)
    note = "With 95% intervals. Stability is Nogueira's index: 1 if all folds select the same."
    if analysis.design.outcome.kind == TWO_CLASSES:
        note += " PPV and NPV hold at this study's share of cases, not in a population."
    yield Paragraph(note, "caption")
    yield from pages.confusion_tables(analysis.own_performances)


def _model(analysis: Analysis, name: str, signature: Signature) -> Iterator[Block]:
    if signature.predictor is None:
        return
    outcome, saved = analysis.design.outcome, output("model.json")
    text = outcome.rule(
        float(np.mean(signature.predictor.cutoff)), analysis.selector.scale_of(name)
    )
    if (model := signature.linear) is None:
        text += f" The trees are in {saved}."
    else:
        total = "log-odds" if model.logistic and not outcome.score_shape else "score"
        text += f" The {total} is the intercept plus each weight times its feature's value: "
        text += f"{unit_of(analysis).lower()}{', clipped to its bounds' * bool(model.squash)}."
    if signature.calibration:
        total = "that log-odds" if model and model.logistic else "the score"
        level, slope = signature.calibration
        text += f" The calibrated log-odds of the case is {level:z.3g} + {slope:.3g} times {total}."
    yield Paragraph(f"{model_title(name)}. {text}")
    yield from _weights(analysis, signature)


def _weights(analysis: Analysis, signature: Signature) -> Iterator[Block]:
    if (model := signature.linear) is None:
        return
    names = analysis.design.outcome.names if model.weights.ndim > 1 else ["Weight"]
    best = np.argsort(analysis.fitted.selection.rank[signature.features])[:_MOST_ROWS]
    bounds = (
        {"Lower bound": model.squash.low, "Upper bound": model.squash.high} if model.squash else {}
    )
    numbers = np.vstack([model.weights, *bounds.values()]).T[best]
    labels = analysis.feature_labels(signature.features[best])
    rows = [
        [
            "Intercept",
            *(f"{own:z.4g}" for own in np.atleast_1d(model.intercept)),
            *[""] * len(bounds),
        ]
    ]
    rows += [
        [label, *(f"{n:z.4g}" for n in own)] for label, own in zip(labels, numbers, strict=True)
    ]
    yield Table(["", *names, *bounds], rows)
    if (count := len(signature.features)) > _MOST_ROWS:
        text = f"The best {_MOST_ROWS} of {count:,}. All are in {output('model.json')}."
        yield Paragraph(text, "caption")


def _apparent(analysis: Analysis) -> Iterator[Block]:
    figures = model_table(
        {model_title(n): dict(own) for n, own in analysis.details.figures.items()}
    )
    if columns := {title: name for title, name in _APPARENT.items() if name in figures}:
        yield Paragraph(
            "They come from the samples that chose the features, and can be high on noise."
        )
        yield numbers_table(figures, columns)
