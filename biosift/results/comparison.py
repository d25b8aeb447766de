"""The result of `compare`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from biosift.core.cautions import Caution
from biosift.core.errors import joined
from biosift.core.estimates import UNKNOWN
from biosift.core.naming import output
from biosift.evaluation.checks import cautions_about
from biosift.evaluation.comparison import Comparison
from biosift.evaluation.scoring import Performance
from biosift.render.canvas import png
from biosift.render.overlap import draw_overlap
from biosift.render.pdf import Block, NewPage, Paragraph, Pictures, heading, pdf
from biosift.results import columns, manuscript, wording
from biosift.results.base import Result
from biosift.results.pages import (
    STABILITY,
    caution_blocks,
    chart_outputs,
    closing,
    figures_table,
    opening,
)
from biosift.results.references import cite
from biosift.results.summaries import performance_table, quality_table
from biosift.results.tsv import tsv
from biosift.selectors.lists import relabel

_TRADE_OFF: dict[str, Callable[[Performance], Any]] = {"Trade-off": lambda p: p.stability.tradeoff}


@dataclass(frozen=True, repr=False)
class ComparisonResult(Result):
    """Each table is the DataFrame of the file of that name."""

    comparison: Comparison

    @cached_property
    def performance(self) -> pd.DataFrame:
        """`seconds` is the median time of one selection within a fold."""
        comparison, design = self.comparison, self.comparison.design
        table = performance_table(comparison.performances, has_gain=bool(design.covariates))
        seconds = {
            relabel(model, own.selector, label): round(own.validation.seconds, 4)
            for label, own in comparison.analyses.items()
            if own.validation
            for model in own.performances
        }
        return table.assign(seconds=pd.Series(seconds, dtype=float), **design.outcome.columns)

    @property
    def differences(self) -> pd.DataFrame:
        """Each pair of models, the more accurate first, with 95% intervals."""
        measures = "accuracy", self.comparison.design.outcome.primary.name
        names = [name for measure in measures for name in UNKNOWN.columns(f"{measure}_difference")]
        rows = [
            [*pair, *(number for gap in gaps for number in gap.numbers)]
            for pair, gaps in self.comparison.differences.items()
        ]
        return pd.DataFrame(rows, columns=["model", "minus", *names]).set_index("model")

    @property
    def overlap(self) -> pd.DataFrame:
        methods, header = self.comparison.analyses, ["chosen_by_exactly", "methods", "features"]
        rows = [
            ("|".join(compress(methods, own)), sum(own), n) for own, n in self.comparison.overlap
        ]
        return pd.DataFrame(rows, columns=header).set_index(header[0])

    @property
    def variable_metadata(self) -> pd.DataFrame:
        return self._variables[0]

    @property
    def _held(self) -> dict[str, Performance]:
        return {name: p for name, p in self.comparison.ranked.items() if p.verdict == "validated"}

    @property
    def headline(self) -> str:
        best, ranked = next(iter(self._held), ""), self.comparison.ranked
        return (
            f"Validated: {best} is best." if best else "Not validated." if ranked else "Unchecked."
        )

    @property
    def finding(self) -> str:
        outcome, ranked, held = self.comparison.design.outcome, self.comparison.ranked, self._held
        if not ranked:
            why = self.comparison.first.why_unchecked
            return f"The methods' accuracy {outcome.phrases.task} is unchecked. {why}"
        if not held:
            return f"No method clearly beat chance {outcome.phrases.task}. Report none of them."
        name, best = next(iter(held.items()))
        text = (
            f"{name} was the most accurate validated model {outcome.phrases.task}: a held-out "
            f"{outcome.accuracy.label.lower()} of {best.accuracy.value:.0%} with a signature of "
            f"{best.size:,}.{wording.proviso(self.checks)}"
        )
        if 2 * len(held) < len(ranked):
            text += f" Only {len(held)} of {len(ranked)} models held, which can be luck."
        gaps = self.comparison.gaps(name)
        if close := {n: held[n].size or 0 for n in held if n in gaps and gaps[n].low <= 0}:
            text += f" It is not clearly better than {joined(close)}."
            if close[least := min(close, key=close.__getitem__)] < (best.size or 0):
                text += f" Of those, {least} has the smallest signature ({close[least]:,})."
        return text

    @cached_property
    def checks(self) -> list[Caution]:
        return cautions_about(self.comparison)

    @property
    def notes(self) -> list[str]:
        return [*self.comparison.first.data_notes, *self._variables[1]]

    @cached_property
    def _variables(self) -> tuple[pd.DataFrame, list[str]]:
        design, added = self.comparison.design, columns.Columns()
        for label, analysis in self.comparison.analyses.items():
            added |= columns.selection_columns(analysis, label)
        chosen = [column for name, column in added.items() if name.endswith("_sig")]
        added[f"{design.outcome.column}_compare_count"] = np.sum(chosen, axis=0)
        return columns.append_columns(design.study.features, added)

    def _files(self) -> dict[str, bytes]:
        comparison, first = self.comparison, self.comparison.first
        files, pictures = chart_outputs(list(comparison.charts()))
        overlap = draw_overlap(list(comparison.analyses), comparison.overlap)
        methods = map(manuscript.selector_text, comparison.analyses.values())
        paired = f"All methods met the same folds, and were compared fold by fold {cite('nadeau')}."
        text = [manuscript.preparation_text(first), *methods, manuscript.validation_text(first)]
        references = [
            key for own in comparison.analyses.values() for key in own.selector.references
        ]
        references += manuscript.references(first)
        if first.validation:
            text, references = [*text, paired], [*references, "nadeau"]
        models = comparison.ranked | comparison.performances
        blocks: list[Block] = [
            *opening(self),
            Paragraph(f"Prepared: {first.preparation_summary}."),
            *caution_blocks(self),
            heading("Performance on held-out samples"),
            figures_table(models, STABILITY | _TRADE_OFF, lead=True),
            Paragraph(
                "Stability is Nogueira's index. The trade-off is the harmonic mean of accuracy and "
                f"Lustgarten's stability. Times are in {output('performance.tsv')}.",
                "caption",
            ),
            NewPage(),
            *pictures.values(),
            heading("Overlap between the selections"),
            Pictures([overlap], f"From all samples. Every count is in {output('overlap.tsv')}."),
            *closing(self.notes, " ".join(text), references),
        ]
        return files | {
            "performance.tsv": tsv(self.performance),
            "variableMetadata.tsv": tsv(self.variable_metadata),
            "differences.tsv": tsv(self.differences),
            "quality.tsv": tsv(quality_table(comparison.design)),
            "overlap.tsv": tsv(self.overlap),
            "figures/overlap.png": png(overlap),
            "report.pdf": pdf(f"Methods compared on {first.design.outcome.column}", blocks),
        }
