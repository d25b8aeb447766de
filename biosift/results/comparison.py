"""The result of `compare`."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from biosift.core.cautions import Caution
from biosift.core.errors import counted, joined
from biosift.core.estimates import UNKNOWN
from biosift.core.naming import output
from biosift.evaluation.checks import cautions_about
from biosift.evaluation.comparison import Comparison
from biosift.render.overlap import draw_overlap
from biosift.render.pdf import Block, Paragraph, pdf
from biosift.results import columns, manuscript, wording
from biosift.results.base import Result
from biosift.results.first_page import design_lines
from biosift.results.pages import Gallery, closing, figures_tables, opening, section, verdict_table
from biosift.results.references import cite
from biosift.results.summaries import (
    confusion_file,
    performance_table,
    quality_table,
)
from biosift.results.tsv import numbered, tsv
from biosift.selectors.base import model_title
from biosift.selectors.lists import relabel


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
    def headline(self) -> str:
        best, ranked = self.comparison.recommended, self.comparison.ranked
        return (
            f"Validated: use {model_title(best)}."
            if best
            else "Use none."
            if ranked
            else "Unchecked."
        )

    @property
    def finding(self) -> str:
        comparison, name = self.comparison, self.comparison.recommended
        design, ranked, held = comparison.design, comparison.ranked, comparison.contenders
        task = design.outcome.phrases.task
        if not ranked:
            return f"The methods' accuracy {task} is unchecked. {comparison.first.why_unchecked}"
        beyond = f" beyond {joined(design.covariates)}" if design.covariates else ""
        text = (
            f"{len(held)} of {counted(len(ranked), 'model')} held up in cross-validation "
            f"{task}{beyond}."
        )
        confounded = [
            n for n, own in ranked.items() if n not in held and own.beats_chance and own.size
        ]
        if confounded:
            rivals = ranked[confounded[0]].explained_by or design.covariates
            text += (
                f" Confounded, as predicting but not clearly beyond {joined(rivals)}: "
                f"{joined(map(model_title, confounded))}."
            )
        if not name:
            return f"{text}{' Among so many, that can be luck.' * bool(held)} Report none of them."
        best, model = next(iter(held)), ranked[name]
        text += f" The most accurate was {model_title(best)}"
        text += "." if best == name else f", but not clearly more than {model_title(name)}."
        gain = (
            f", which changes the covariates' by {held[name].gain:+.2f}"
            if design.covariates
            else ""
        )
        steady = (
            ""
            if np.isnan(index := model.stability.nogueira)
            else f" and a stability of {index:z.2f}"
        )
        return (
            f"{text} Weighing accuracy, stability and size, use {model_title(name)}:  "
            f"{wording.reached(model)}{gain}, "
            f"with {counted(model.size or 0, 'feature')}{steady}."
        )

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
        gallery = Gallery()
        figures = gallery.draw(comparison.charts())
        overlap = draw_overlap(list(map(model_title, comparison.analyses)), comparison.overlap)
        caption = f"The selections from all samples. Every count is in {output('overlap.tsv')}."
        figures.append(gallery.add("figures/overlap", overlap, caption))
        methods = map(manuscript.selector_text, comparison.analyses.values())
        paired = f"All methods met the same folds, and were compared fold by fold {cite('nadeau')}."
        text = [manuscript.preparation_text(first), *methods, manuscript.validation_text(first)]
        text += [paired] * bool(first.validation)
        models = comparison.ranked | comparison.performances
        first_page: list[Block] = [
            *opening(self),
            *map(Paragraph, design_lines(first)),
            verdict_table(models),
        ]
        times = (
            "With 95% intervals. Stability is Nogueira's index. Times are in "
            f"{output('performance.tsv')}."
        )
        tables = [*figures_tables(models), Paragraph(times, "caption")] * bool(first.validation)
        blocks = [
            *section("The methods side by side", [*figures, *tables]),
            *closing(self.notes, " ".join(text)),
        ]
        return gallery.files() | {
            "performance.tsv": tsv(self.performance),
            "variableMetadata.tsv": tsv(self.variable_metadata),
            "differences.tsv": tsv(numbered(self.differences)),
            "quality.tsv": tsv(quality_table(comparison.design)),
            **confusion_file(comparison.performances),
            "overlap.tsv": tsv(self.overlap),
            "report.pdf": pdf(
                f"Methods compared on {first.design.outcome.column}", first_page, blocks
            ),
        }
