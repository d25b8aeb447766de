"""The PDF of `select`, with the files of its pictures."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from biosift.pipeline.model import SavedLinear
from biosift.render.boxplots import MOST_TOGETHER
from biosift.render.canvas import png
from biosift.render.pdf import Block, NewPage, Pictures, Text, cautions, heading, pdf
from biosift.results import manuscript, wording
from biosift.results.pages import (
    HELD_OUT_RATES,
    HELD_OUT_SUMMARY,
    chart_outputs,
    closing,
    numbers_table,
)
from biosift.results.selection_charts import selection_charts
from biosift.results.selection_pictures import (
    box_numbers,
    boxplot_files,
    selected_boxes,
    tiers_picture,
)
from biosift.results.tsv import tsv

if TYPE_CHECKING:
    from biosift.results.selection import SelectionResult

_FIRST_PAGE_FEATURES = 10
_REPORTED_BOXPLOTS = 12
_HELD_OUT = ("roc", "scores_")
_APPARENT = {
    "Accuracy, all features": "apparent_accuracy_full",
    "Accuracy, S+A": "apparent_accuracy_sa",
    "Accuracy, S": "apparent_accuracy_s",
    "R2Y": "apparent_r2y",
    "Q2Y": "apparent_q2y",
    "p of Q2Y": "apparent_q2y_p",
}


def figures_and_report(result: "SelectionResult") -> dict[str, bytes]:
    analysis, singles = result.analysis, result.call.parameters["max_boxplots"]
    boxes = selected_boxes(analysis, max(singles, MOST_TOGETHER))
    charts = [*selection_charts(analysis), *analysis.details.charts]
    files, pictures = chart_outputs(charts, [box_numbers(analysis, boxes)])
    box_files, box_images = boxplot_files(result, boxes, singles)
    shown: list[Block] = []
    if tiers := tiers_picture(analysis):
        files["tiers.png"] = png(tiers)
        shown += [heading("Tiers"), Pictures([tiers])]
    if boxes:
        columns = 3 if len(analysis.design.classes) < 4 else 2
        caption = "Each point is a sample; hollow ones were imputed. Boxes show the quartiles."
        shown += [
            heading("The selected features"),
            Pictures(box_images[:_REPORTED_BOXPLOTS], caption, columns),
        ]

    held_out = [p for name, p in pictures.items() if name.startswith(_HELD_OUT)]
    further: list[Block] = [p for name, p in pictures.items() if not name.startswith(_HELD_OUT)]
    if further:
        further.insert(0, heading("More on the selection"))
    blocks: list[Block] = [
        *_first_page(result),
        NewPage(),
        *_held_out_details(result),
        *held_out,
        *shown,
        *further,
        *_formulas(result),
        *_apparent(result),
        *_confounders(result),
        *_closing(result),
    ]
    values = pd.DataFrame(
        np.array([box.values for box in boxes]).reshape(len(boxes), len(analysis.design.members)),
        pd.Index([box.feature for box in boxes], name="dataMatrix"),
        analysis.design.sample_ids,
    )
    title = f"Signature of {analysis.design.response}: {analysis.selector.name}"
    return (
        files
        | box_files
        | {"plotted_values.tsv": tsv(values, 10), "report.pdf": pdf(title, blocks)}
    )


def _first_page(result: "SelectionResult") -> Iterator[Block]:
    analysis, signature = result.analysis, result.signature
    yield Text(result.finding, "lead")
    yield Text(f"Compared: {analysis.design.describe_classes()}.")
    yield heading("Can I trust it?")
    yield from cautions(result.cautions)
    yield from map(Text, wording.trust_findings(analysis, result.performance))
    if analysis.validation:
        yield numbers_table(
            result.performance, HELD_OUT_SUMMARY | {"Stability": "stability_nogueira"}
        )
    if result.associations and not any(a.is_strong for a in result.associations):
        yield Text("No other column of sampleMetadata is strongly tied to the class.")
    if signature.empty:
        yield heading("What next?")
        yield from map(Text, wording.next_steps(analysis))
        return
    yield heading("What was selected")
    shown = signature.head(_FIRST_PAGE_FEATURES)
    shown = shown.assign(
        closest=["".join(ids[:1]) for ids, _ in result.substitutes[: len(shown)]],
        selected_by=shown["selected_by"].str.replace("|", ", "),
    )
    columns = {"Highest in": "highest_in", "Effect size": "effect_size"}
    if "adjusted_difference" in shown:
        columns["Adjusted difference"] = "adjusted_difference"
    columns |= {"Share of folds": "selection_frequency"} if analysis.validation else {}
    columns |= {"Selected by": "selected_by"} if len(analysis.selector.model_names) > 1 else {}
    yield numbers_table(shown, columns | {"Closest substitute": "closest"})
    measure = "eta squared" if analysis.design.is_screen else "Hedges' g, case minus control"
    yield Text(
        f"The effect size is {measure}, unadjusted, and selection inflates it. signature.tsv lists "
        f"{'all ' + format(len(signature), ',') if len(signature) > len(shown) else 'these'} "
        "features with their substitutes.",
        "caption",
    )


def _held_out_details(result: "SelectionResult") -> Iterator[Block]:
    if result.analysis.validation:
        yield heading("Performance on held-out samples")
        more = {"Lustgarten stability": "stability_lustgarten", "Empty folds": "empty_folds"}
        yield numbers_table(result.performance, HELD_OUT_RATES | more)
        yield Text(
            "PPV and NPV hold at this study's share of cases, not in a population.", "caption"
        )


def _formulas(result: "SelectionResult") -> Iterator[Block]:
    linear = [m for m in result.model.models if m.default and isinstance(m, SavedLinear)]
    if linear:
        yield heading("The fitted models")
    for model in linear:
        kind = "probability" if model.link == "logistic" else "score"
        clipped = " Values are first clipped to the bounds in model.json." if model.bounds else ""
        yield Text(
            f"{model.name}: {model.formula}. A {kind} above {model.cutoff:.3g} predicts "
            f"{result.analysis.design.class_names[1]}.{clipped}"
        )


def _apparent(result: "SelectionResult") -> Iterator[Block]:
    if columns := {title: name for title, name in _APPARENT.items() if name in result.performance}:
        yield heading("Apparent figures: do not publish these as accuracy")
        yield Text("They come from the samples that chose the features, and can be high on noise.")
        yield numbers_table(
            result.performance.loc[list(result.analysis.selector.model_names)], columns
        )


def _confounders(result: "SelectionResult") -> Iterator[Block]:
    if result.associations:
        yield heading("Other columns against the class")
        columns = {"Strength (0 to 1)": "strength", "p": "permutation_p", "Summary": "summary"}
        yield numbers_table(result.confounders.head(15), columns)


def _closing(result: "SelectionResult") -> list[Block]:
    analysis, selector = result.analysis, result.analysis.selector
    method = manuscript.selector_text(analysis)
    seed = f"The random seed was {result.call.parameters['seed']}."
    text = " ".join(
        [manuscript.preparation_text(analysis), method, manuscript.validation_text(analysis), seed]
    )
    return closing(
        result.notes, text, [*selector.references, *manuscript.validation_references(analysis)]
    )
