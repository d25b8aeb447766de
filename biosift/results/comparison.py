"""The result of `compare`: several recipes validated on the same folds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, compress

import numpy as np
import pandas as pd

from biosift.core.charts import Chart, Series, marker_area
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.confounding import Association
from biosift.evaluation.heldout import HeldOut
from biosift.render.canvas import png
from biosift.render.overlap import draw_overlap, intersections
from biosift.render.pdf import Block, NewPage, Pictures, Text, cautions, heading, pdf
from biosift.results import columns, manuscript, summaries, wording
from biosift.results.base import Result
from biosift.results.pages import HELD_OUT_SUMMARY, chart_outputs, closing, numbers_table
from biosift.results.references import cite
from biosift.results.tsv import tsv
from biosift.selectors.lists import relabel
from biosift.stats.intervals import fold_difference

_MEASURES = {"accuracy": "fold_accuracies", "auc": "fold_aucs"}
_ENDS = ("", "_low", "_high")
_OPTIMISM = (
    "The winner's own score is optimistic, because it was picked for that score. Confirm it on "
    "another cohort."
)


@dataclass(frozen=True)
class ComparisonResult(Result):
    """`analyses` are by method label. Each table is the DataFrame of the file of that name."""

    analyses: Mapping[str, Analysis]
    associations: Sequence[Association]

    @cached_property
    def performance(self) -> pd.DataFrame:
        """`seconds` is the median time of one selection within a fold."""
        tables = []
        for label, analysis in self.analyses.items():
            table = summaries.performance_table(analysis)
            table.index = table.index.map(
                {m: relabel(m, analysis.selector, label) for m in table.index}
            )
            seconds = analysis.validation.seconds if analysis.validation else np.nan
            tables.append(table.assign(seconds=round(seconds, 4)))
        joined = pd.concat(tables).assign(**summaries.class_columns(self._first))
        return joined[~joined.index.duplicated()]  # Every method brings the covariates' own row.

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each pair of models, the more accurate first, with 95% intervals."""
        rows = []
        for (first, a), (second, b) in combinations(self._ranked.items(), 2):
            gaps = (fold_difference(getattr(a, f) - getattr(b, f)) for f in _MEASURES.values())
            rows.append([first, second, *(value for gap in gaps for value in gap)])
        names = [f"{measure}_difference{end}" for measure in _MEASURES for end in _ENDS]
        return pd.DataFrame(rows, columns=["model", "minus", *names]).set_index("model")

    @property
    def overlap(self) -> pd.DataFrame:
        rows = [("|".join(compress(self.analyses, own)), sum(own), n) for own, n in self._overlap]
        header = ["chosen_by_exactly", "methods", "features"]
        return pd.DataFrame(rows, columns=header).set_index(header[0])

    @property
    def variable_metadata(self) -> pd.DataFrame:
        return self._variables[0]

    @property
    def finding(self) -> str:
        classes = self._first.design.class_names
        task = f"telling {wording.the_case(classes[1])} from {classes[0]}"
        if not self._ranked:
            return f"The methods' accuracy in {task} is unchecked. {self._first.why_unchecked}"
        verdicts = self.performance["verdict"]
        best = next((name for name in self._ranked if verdicts[name] == "validated"), None)
        if best is None:
            return f"No method did clearly better than chance in {task}. Report none of them."
        row = self.performance.loc[best]
        text = (
            f"{best} was the most accurate validated model in {task}: a held-out balanced accuracy "
            f"of {row['heldout_balanced_accuracy']:.0%} with a signature of {row['size']:,}."
        )
        text += wording.covariate_proviso(self._first.design, [best], self.performance)
        held = sum(verdicts[name] == "validated" for name in self._ranked)
        if 2 * held < len(self._ranked):
            text += f" Only {held} of {len(self._ranked)} models held, which can be luck."
        against = self.differences[self.differences.index == best]
        close = [
            n
            for n in against["minus"][against["accuracy_difference_low"] <= 0]
            if verdicts[n] == "validated"
        ]
        if close:
            text += f" It is not clearly better than {wording.joined(close)}."
            sizes = self.performance["size"][close]
            if sizes.min() < row["size"]:
                text += f" Of those, {sizes.idxmin()} has the smallest signature ({sizes.min():,})."
        return text

    @property
    def cautions(self) -> list[str]:
        of_methods = (
            caution
            for analysis in self.analyses.values()
            for caution in wording.data_cautions(analysis, self.associations)
        )
        return [
            *([_OPTIMISM] if len(self._ranked) > 1 else []),
            *dict.fromkeys(of_methods),
            *wording.covariate_findings(self._first.design, self.performance),
        ]

    @property
    def notes(self) -> list[str]:
        design = self._first.design
        classes = f"{design.response}: {design.describe_classes()}."
        return [classes, *self._first.data_notes, *self._variables[1]]

    @property
    def _first(self) -> Analysis:
        return next(iter(self.analyses.values()))

    @cached_property
    def _ranked(self) -> dict[str, HeldOut]:
        """The methods' own models, most accurate first."""
        models = {
            relabel(model, analysis.selector, label): held
            for label, analysis in self.analyses.items()
            for model in analysis.selector.model_names
            if (held := analysis.held_out(model))
        }
        return dict(
            sorted(models.items(), key=lambda item: -item[1].fold_accuracies.mean().round(12))
        )

    @cached_property
    def _overlap(self) -> list[tuple[tuple[bool, ...], int]]:
        return intersections({label: a.fitted.mask for label, a in self.analyses.items()})

    @cached_property
    def _variables(self) -> tuple[pd.DataFrame, list[str]]:
        design, added = self._first.design, columns.Columns()
        for label, analysis in self.analyses.items():
            added |= columns.selection_columns(analysis, label)
        chosen = [added[f"{design.response}_{label}_sig"] for label in self.analyses]
        added[f"{design.response}_compare_count"] = np.sum(chosen, axis=0)
        return columns.append_columns(design.study.features, added)

    def _charts(self) -> Iterator[Chart]:
        if not self._ranked:
            return
        points, unplaced = [], []
        for name, row in self.performance.loc[list(self._ranked)].iterrows():
            if np.isnan(row["stability_lustgarten"]):
                unplaced.append(str(name))
                continue
            at = [row["stability_lustgarten"]], [row["heldout_balanced_accuracy"]]
            area = [marker_area(row["size"])]
            points.append(Series(f"{name} ({row['size']:,})", *at, "points", sizes=area))
        caption = "Top right is best. Markers grow with the signature's size, given in brackets."
        if unplaced:
            caption += f" Stability is undefined for {wording.joined(unplaced)}."
        if points:
            yield Chart(
                "accuracy_stability", "Accuracy against stability", "Stability (Lustgarten)",
                "Held-out balanced accuracy", points, caption, always_legend=True,
            )  # fmt: skip
        best = next(iter(self._ranked))
        against = self.differences[self.differences.index == best]
        if len(against):
            gap, low, high = (-against[f"accuracy_difference{end}"].to_numpy() for end in _ENDS)
            yield Chart(
                "differences", f"Each model minus {best}", "Model",
                "Difference in balanced accuracy",
                [Series("Difference", range(len(gap)), gap, "points", low=high, high=low)],
                "Paired by fold, with 95% intervals that allow for overlapping training sets. An "
                "interval that crosses 0 shows no clear difference.",
                categories=against["minus"].tolist(), y_mark=0,
            )  # fmt: skip

    def _files(self) -> dict[str, bytes]:
        files, pictures = chart_outputs(list(self._charts()))
        overlap = draw_overlap(list(self.analyses), self._overlap)
        first, selectors = self._first, [analysis.selector for analysis in self.analyses.values()]
        methods = map(manuscript.selector_text, self.analyses.values())
        paired = f"All methods met the same folds, and were compared fold by fold {cite('nadeau')}."
        text = [manuscript.preparation_text(first), *methods, manuscript.validation_text(first)]
        references = [key for selector in selectors for key in selector.references]
        if first.validation:
            text, references = [*text, paired], [*references, "nogueira", "nadeau"]
        order = self.performance.sort_values(
            "heldout_balanced_accuracy", ascending=False, kind="stable"
        )
        more = {"Stability": "stability_nogueira", "Trade-off": "tradeoff", "Time (s)": "seconds"}
        blocks: list[Block] = [
            Text(self.finding, "lead"),
            *cautions(self.cautions),
            heading("Performance on held-out samples"),
            numbers_table(order, HELD_OUT_SUMMARY | more),
            Text(
                "Stability is Nogueira's index. The trade-off is the harmonic mean of accuracy and "
                "Lustgarten's stability. The time is that of one selection.",
                "caption",
            ),
            NewPage(),
            *pictures.values(),
            heading("Overlap between the selections"),
            Pictures([overlap], "From the selections on all samples; overlap.tsv has every count."),
            *closing(self.notes, " ".join(text), references),
        ]
        return files | {
            "performance.tsv": tsv(self.performance),
            "variableMetadata.tsv": tsv(self.variable_metadata),
            "differences.tsv": tsv(self.differences),
            "overlap.tsv": tsv(self.overlap),
            "figures/overlap.png": png(overlap),
            "report.pdf": pdf(f"Methods compared on {first.design.response}", blocks),
        }
