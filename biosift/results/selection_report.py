"""The PDF of `select`, with the files of its pictures."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.naming import output
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.charts import selection_charts
from biosift.evaluation.scoring import Performance
from biosift.evaluation.signature import selected_boxes
from biosift.outcomes.base import TWO_CLASSES
from biosift.pipeline.model import Model
from biosift.pipeline.saved_models import SavedForest, SavedLinear
from biosift.render.boxplots import MOST_TOGETHER
from biosift.render.canvas import png
from biosift.render.pdf import Block, NewPage, Paragraph, Pictures, heading, pdf
from biosift.results import manuscript, wording
from biosift.results.base import Result
from biosift.results.pages import (
    STABILITY,
    caution_blocks,
    chart_outputs,
    closing,
    figures_table,
    numbers_table,
    opening,
)
from biosift.results.selection_pictures import box_numbers, boxplot_files, tiers_picture
from biosift.results.summaries import confounder_table, model_table
from biosift.results.tsv import tsv

_FIRST_PAGE_FEATURES = 12
_REPORTED_BOXPLOTS = 12
_HELD_OUT = ("roc", "scores_", "sizes")
_STEADINESS: dict[str, Callable[[Performance], Any]] = {
    "Lustgarten stability": lambda own: own.stability.lustgarten,
    "Empty folds": lambda own: own.empty_folds,
}
_WHERE_KNOWN = {
    "Why": "reason",
    "q": "q_value",
    "Fold change": "fold_change",
    "Adjusted difference": "adjusted_difference",
    "Pool CV": "pool_cv",
    "Drift": "drift",
}
_APPARENT = {
    "Accuracy, all features": "apparent_accuracy_full",
    "Accuracy, S+A": "apparent_accuracy_sa",
    "Accuracy, S": "apparent_accuracy_s",
    "R2Y": "apparent_r2y",
    "Q2Y": "apparent_q2y",
    "p of Q2Y": "apparent_q2y_p",
}


def figures_and_report(
    result: Result, analysis: Analysis, signature: pd.DataFrame, model: Model
) -> dict[str, bytes]:
    singles = result.call.parameters["max_boxplots"]
    boxes = selected_boxes(analysis, max(singles, MOST_TOGETHER))
    charts = [*selection_charts(analysis), *analysis.details.charts]
    files, pictures = chart_outputs(charts, [box_numbers(analysis, boxes)])
    box_files, box_images = boxplot_files(analysis, boxes, singles)
    shown: list[Block] = []
    if tiers := tiers_picture(analysis):
        files["tiers.png"] = png(tiers)
        shown += [heading("Tiers"), Pictures([tiers])]
    if boxes:
        columns = 3 if len(analysis.design.outcome.names) < 4 else 2
        caption = "Each point is a sample; hollow ones were imputed. Boxes show the quartiles."
        if example := analysis.design.outcome.feature_chart(boxes[0], ""):
            caption = example.caption
        shown += [
            heading("The selected features"),
            Pictures(box_images[:_REPORTED_BOXPLOTS], caption, columns),
        ]

    held_out = [p for name, p in pictures.items() if name.startswith(_HELD_OUT)]
    further: list[Block] = [p for name, p in pictures.items() if not name.startswith(_HELD_OUT)]
    if further:
        further.insert(0, heading("More on the selection"))
    blocks: list[Block] = [
        *_first_page(result, analysis, signature),
        NewPage(),
        *_held_out_details(analysis),
        *held_out,
        *shown,
        *further,
        *_formulas(model),
        *_apparent(analysis),
        *_confounders(analysis),
        *_closing(result, analysis),
    ]
    values = pd.DataFrame(
        np.array([box.values for box in boxes]).reshape(len(boxes), len(analysis.design.members)),
        pd.Index([box.feature for box in boxes], name="dataMatrix"),
        analysis.design.sample_ids,
    )
    title = f"Signature of {analysis.design.outcome.column}: {analysis.selector.name}"
    return (
        files
        | box_files
        | {"plotted_values.tsv": tsv(values, 10), "report.pdf": pdf(title, blocks)}
    )


def _first_page(result: Result, analysis: Analysis, signature: pd.DataFrame) -> Iterator[Block]:
    yield from opening(result)
    yield Paragraph(f"Compared: {analysis.design.outcome.phrases.description}.")
    yield Paragraph(f"Prepared: {analysis.preparation_summary}.")
    yield heading("Can I trust it?")
    yield from caution_blocks(result)
    yield from map(Paragraph, wording.trust_findings(analysis))
    if analysis.validation:
        yield figures_table(analysis.performances, STABILITY, lead=True)
    if analysis.associations and not any(a.is_strong for a in analysis.associations):
        yield Paragraph(
            "No other column of sampleMetadata is confounded with the "
            f"{analysis.design.outcome.phrases.noun}."
        )
    if signature.empty:
        yield heading("What next?")
        yield from map(Paragraph, wording.next_steps(analysis))
        return
    yield heading("What was selected")
    shown = signature.head(_FIRST_PAGE_FEATURES)
    shown = shown.assign(
        closest=[
            "".join(analysis.feature_ids(near[:1]))
            for near, _ in analysis.substitutes[: len(shown)]
        ],
        selected_by=shown["selected_by"].str.replace("|", ", "),
    )
    columns = {"Highest in": "highest_in", "Effect size": "effect_size"}
    if (shown["differs_in"] != "level").any():
        rates = shown.filter(like="detected_in_").itertuples(index=False)
        shown["detected"] = [" / ".join(f"{rate:.0%}" for rate in own) for own in rates]
        columns[f"Detected in {' / '.join(analysis.design.outcome.names)}"] = "detected"
    columns |= {
        title: name
        for title, name in _WHERE_KNOWN.items()
        if name in shown and shown[name].notna().any()
    }
    columns |= {"Share of folds": "selection_frequency"} if analysis.validation else {}
    columns |= {"Selected by": "selected_by"} if len(analysis.selector.model_names) > 1 else {}
    yield numbers_table(shown, columns | {"Closest substitute": "closest"})
    yield Paragraph(
        f"The effect size is {analysis.design.outcome.phrases.effect}, among detected values and "
        "unadjusted. Selection inflates it. "
        f"All features and their substitutes are in {output('signature.tsv')}.",
        "caption",
    )


def _held_out_details(analysis: Analysis) -> Iterator[Block]:
    if analysis.validation:
        yield heading("Performance on held-out samples")
        yield figures_table(analysis.performances, _STEADINESS, lead=False)
        if analysis.design.outcome.kind == TWO_CLASSES:
            note = "PPV and NPV hold at this study's share of cases, not in a population."
            yield Paragraph(note, "caption")


def _formulas(saved: Model) -> Iterator[Block]:
    linear = [m for m in saved.models if m.default and not isinstance(m, SavedForest)]
    if linear:
        yield heading("The fitted models")
    for model in linear:
        formulas, cutoff = (
            ([model.formula], model.cutoff)
            if isinstance(model, SavedLinear)
            else (model.formulas, 0)
        )
        clipped = f" Values are first clipped to the bounds in {output('model.json')}."
        yield from (Paragraph(f"{model.name}: {formula}.") for formula in formulas)
        if text := f"{saved.target.rule(cutoff)}{clipped * bool(model.bounds)}".strip():
            yield Paragraph(text)


def _apparent(analysis: Analysis) -> Iterator[Block]:
    figures = model_table({name: dict(own) for name, own in analysis.details.figures.items()})
    if columns := {title: name for title, name in _APPARENT.items() if name in figures}:
        yield heading("Apparent figures: do not publish these as accuracy")
        yield Paragraph(
            "They come from the samples that chose the features, and can be high on noise."
        )
        yield numbers_table(figures, columns)


def _confounders(analysis: Analysis) -> Iterator[Block]:
    if analysis.associations:
        yield heading(f"Other columns against the {analysis.design.outcome.phrases.noun}")
        columns = {"Strength (0 to 1)": "strength", "p": "permutation_p", "Summary": "summary"}
        yield numbers_table(confounder_table(analysis.associations).head(15), columns)


def _closing(result: Result, analysis: Analysis) -> list[Block]:
    selector = analysis.selector
    method = manuscript.selector_text(analysis)
    seed = f"The random seed was {result.call.parameters['seed']}."
    text = " ".join(
        [manuscript.preparation_text(analysis), method, manuscript.validation_text(analysis), seed]
    )
    return closing(result.notes, text, [*selector.references, *manuscript.references(analysis)])
