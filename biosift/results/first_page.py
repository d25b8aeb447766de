"""The first page of `select`'s report, which stands alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from biosift.core.errors import counted, joined
from biosift.core.estimates import Estimate
from biosift.core.naming import output
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.flow import feature_flow, sample_flow
from biosift.outcomes.base import MORE_CLASSES, TWO_CLASSES, Outcome
from biosift.render.pdf import Beside, Block, Paragraph, Table, heading
from biosift.results import wording
from biosift.results.base import Result
from biosift.results.pages import cell, opening, verdict_table
from biosift.selectors.base import CLASSIFIERS

_FEATURES = 12
Columns = dict[str, list[str]]


def first_page(
    result: Result, analysis: Analysis, signature: pd.DataFrame, picture: Sequence[Block]
) -> Iterator[Block]:
    yield from opening(result)
    text: list[Block] = [heading("Design"), *map(Paragraph, design_lines(analysis))]
    text += [heading("Can I trust it?"), *map(Paragraph, wording.trust_findings(analysis))]
    if analysis.associations and not any(own.is_strong for own in analysis.associations):
        noun = analysis.design.outcome.phrases.noun
        text.append(Paragraph(f"No other column of sampleMetadata is confounded with the {noun}."))

    yield from [Beside(text, picture)] if picture else text
    if analysis.validation:
        yield verdict_table(analysis.performances)
    if signature.empty:
        yield heading("What next?")
        yield from map(Paragraph, wording.next_steps(analysis))
        return
    yield heading("What was selected")
    yield from _signature(analysis, signature.head(_FEATURES))


def design_lines(analysis: Analysis) -> list[str]:
    design, outcome = analysis.design, analysis.design.outcome
    lines = [
        f"{'Compared' if outcome.is_categorical else 'Studied'}: {outcome.phrases.description}."
    ]
    if design.subjects.repeat:
        lines[0] += f" They come from {counted(design.subjects.count, 'subject')}"
        cells = set(zip(design.subjects.codes.tolist(), outcome.codes.tolist(), strict=True))
        paired = sum(times > 1 for times in Counter(subject for subject, _ in cells).values())
        lines[0] += (
            f", of which {paired:,} are paired." if paired and outcome.is_categorical else "."
        )
    lines[0] += f" Covariates: {joined(design.covariates or ['none'])}."
    lost = [
        f"{counted(count, noun)} ({why})"
        for noun, flow in (("sample", sample_flow(analysis)), ("feature", feature_flow(analysis)))
        for why, count in flow.lost.items()
    ]
    return [
        *lines,
        f"Left out: {joined(lost or ['nothing'])}. Prepared: {analysis.preparation_summary}.",
    ]


def _signature(analysis: Analysis, shown: pd.DataFrame) -> Iterator[Block]:
    outcome, (effect, explanation) = analysis.design.outcome, _effect(analysis, shown)
    columns = {"Feature": [*shown["label"]], "Highest in": [*shown["highest_in"]], **effect}
    columns["q"] = [format(Estimate(max(q, 1e-300)), ".2g") for q in shown["q_value"]]
    if (shown["differs_in"] != "level").any():
        rates = shown.filter(like="detected_in_").itertuples(index=False)
        title = f"Detected in {' / '.join(outcome.names)}"
        columns[title] = ["\xa0/\xa0".join(f"{rate:.0%}" for rate in own) for own in rates]
    optional = {"Pool CV": "pool_cv", "Share of folds": "selection_frequency"}
    for title, name in optional.items():
        if name in shown and shown[name].notna().any():
            columns[title] = [format(Estimate(value), ".0%") for value in shown[name]]
    if "reason" in shown and (shown["reason"] != shown["reason"].iloc[0]).any():
        columns["Why"] = [*shown["reason"]]
    if len(analysis.selector.model_names) > 1:
        choosers = (own.split("|") for own in shown["selected_by"])
        columns["Selected by"] = [", ".join(CLASSIFIERS[name] for name in own) for own in choosers]
    yield Table(list(columns), list(zip(*columns.values(), strict=True)))
    adjusted = analysis.design.covariates and analysis.selector.adjusts_for_covariates
    folds = " A feature that few folds selected may owe its place to chance." * bool(
        analysis.validation and not analysis.recurring.all()
    )
    more = len(analysis.selected) - len(shown)
    yield Paragraph(
        f"{explanation} It is unadjusted, from measured values, and selection inflates it. q is "
        "the "
        "false discovery rate of the feature's own "
        f"test{', beyond the covariates' * bool(adjusted)}. "
        f"{f'The other {more:,} features, and all' if more else 'The'} substitutes are in "
        f"{output('signature.tsv')}.{folds}",
        "caption",
    )


def _effect(analysis: Analysis, shown: pd.DataFrame) -> tuple[Columns, str]:
    """The columns of the effect, and what it is."""
    outcome, base = analysis.design.outcome, analysis.design.sorting.samples.scale.base
    has_interval = outcome.kind != MORE_CLASSES
    interval = " (95% interval)" * has_interval
    versus = (
        " over ".join(outcome.names[::-1]) if has_interval else "the highest class over the lowest"
    )

    def texts(table: pd.DataFrame, name: str) -> list[str]:
        return [_short(estimate_of(row, name)) for _, row in table.iterrows()]

    if shown["fold_change"].notna().any():
        return {f"Fold change{interval}": texts(shown, "fold_change")}, (
            f"The fold change is the ratio of geometric means, {versus}."
        )
    columns = {difference_name(outcome).capitalize() + interval: texts(shown, "difference")}
    if outcome.kind == TWO_CLASSES and base:
        folds = base ** shown.filter(regex="^difference")
        columns[f"Fold change, if the values are log{base}"] = texts(folds, "difference")
    else:
        columns["Effect size"] = list(map(cell, shown["effect_size"]))
    sized = f" The effect size is {outcome.phrases.effect}." * ("Effect size" in columns)
    return columns, f"{outcome.phrases.difference}, on the scale that was analysed.{sized}"


def difference_name(outcome: Outcome) -> str:
    return (
        "difference" if outcome.is_categorical else outcome.phrases.difference.split(",")[0].lower()
    )


def estimate_of(row: "pd.Series[float]", name: str) -> Estimate:
    ends = row[f"{name}_low"], row[f"{name}_high"]
    return Estimate(row[name], None if pd.isna(ends[0]) else ends)


def _short(estimate: Estimate) -> str:
    return format(estimate, effect_layout(estimate)).replace(" ", "\xa0")


def effect_layout(estimate: Estimate) -> str:
    size = abs(estimate.value)
    return (
        ".0f"
        if 100 <= size < 1e7
        else ".1f"
        if 10 <= size < 100
        else ".2f"
        if 0.1 <= size < 10
        else ".2g"
    )
