"""The result of `predict`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from biosift import __version__
from biosift.core.charts import Chart
from biosift.core.errors import counted
from biosift.evaluation.new_samples import UNLABELLED
from biosift.evaluation.prediction import Prediction, Scored
from biosift.outcomes.levels import class_name
from biosift.render.pdf import Block, Text, cautions, heading, pdf
from biosift.results import columns, wording
from biosift.results.base import Result
from biosift.results.pages import (
    HELD_OUT_RATES,
    HELD_OUT_SUMMARY,
    chart_outputs,
    closing,
    numbers_table,
)
from biosift.results.selection_charts import roc_chart, roc_series, score_chart
from biosift.results.tsv import tsv


@dataclass(frozen=True)
class PredictionResult(Result):
    prediction: Prediction

    @property
    def sample_metadata(self) -> pd.DataFrame:
        return self._samples[0]

    @cached_property
    def performance(self) -> pd.DataFrame | None:
        """None when the new samples have no labels."""
        if (self.prediction.samples.labels == UNLABELLED).all():
            return None
        rows = {scored.name: self.prediction.figures(scored) for scored in self.prediction.scored}
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
        return table.assign(case=self._classes[1], control=self._classes[0])

    @property
    def finding(self) -> str:
        return " ".join(map(self._sentences, self.prediction.scored))

    def _sentences(self, scored: Scored) -> str:
        control, case = self._classes
        scores = scored.scores[self.prediction.samples.specimens]
        cases = counted((scores > scored.cutoff).sum(), "sample")
        text = (
            f"{scored.name} predicts {wording.the_case(case)} for {cases} and {control} for "
            f"{(scores <= scored.cutoff).sum():,}."
        )
        row: Any = self.prediction.figures(scored)
        if row["verdict"] == "unchecked":
            return text
        known = counted(row["heldout_cases"] + row["heldout_controls"], "new sample")
        return (
            f"{text} On {known} of known class it is {row['verdict'].replace('_', ' ')}: balanced "
            f"accuracy {wording.interval_of(row, 'heldout_balanced_accuracy', '.0%')}, AUC "
            f"{wording.interval_of(row, 'heldout_auc')}."
        )

    @property
    def cautions(self) -> list[str]:
        return [f"Caution: {warning}" for warning in self.prediction.warnings]

    @property
    def notes(self) -> list[str]:
        return [*self.prediction.notes, *self._samples[1]]

    @property
    def _classes(self) -> list[str]:
        return [class_name(self.prediction.model.control), class_name(self.prediction.model.case)]

    @cached_property
    def _samples(self) -> tuple[pd.DataFrame, list[str]]:
        study, added = self.prediction.study, columns.Columns()
        for scored in self.prediction.scored:
            added |= columns.score_columns(
                f"{self.prediction.model.response}_{scored.name}",
                scored.scores,
                (scored.scores > scored.cutoff).astype(float),
                self._classes,
                study.sample_rows,
                len(study.samples.rows),
            )
        return columns.append_columns(study.samples, added)

    def _charts(self) -> Iterator[Chart]:
        prediction, curves = self.prediction, []
        for index, scored in enumerate(prediction.scored, start=1):
            judged = prediction.judged(scored)
            case, scores = prediction.samples.labels[judged] == 1, scored.scores[judged]
            if case.any() and not case.all():
                samples = prediction.study.samples_where(judged)
                caption = (
                    "Colours are the true classes. Samples above the line are predicted as cases."
                )
                # The model's name comes from a file, so it must not become a path.
                yield score_chart(
                    f"scores_{index}",
                    scored.name,
                    scores,
                    case,
                    samples,
                    self._classes,
                    scored.cutoff,
                    caption,
                )
                curves.append(roc_series(scored.name, scores, case))
        if curves:
            yield roc_chart(curves, "From the new samples of known class.")

    def _files(self) -> dict[str, bytes]:
        model = self.prediction.model
        files, pictures = chart_outputs(list(self._charts()))
        blocks: list[Block] = [Text(self.finding, "lead"), *cautions(self.cautions)]
        if self.performance is not None:
            files["performance.tsv"] = tsv(self.performance)
            blocks += [
                heading("Performance on the new samples, with 95% intervals"),
                numbers_table(self.performance, HELD_OUT_SUMMARY),
                numbers_table(self.performance, HELD_OUT_RATES),
            ]
        methods = (
            f"A {model.method} model from biosift {model.biosift_version} was applied with biosift "
            f"{__version__} without refitting; its imputation, transformation and cut-off were "
            "those of the training cohort. Intervals are Wilson's for shares, and score intervals "
            "from Hanley and McNeil's variance for the AUC."
        )
        blocks += [*pictures.values(), *closing(self.notes, methods, ())]
        return files | {
            "sampleMetadata.tsv": tsv(self.sample_metadata),
            "report.pdf": pdf(f"Predictions of {model.response}", blocks),
        }
