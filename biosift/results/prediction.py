"""The result of `predict`."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from biosift import __version__
from biosift.core.cautions import Caution
from biosift.core.errors import counted
from biosift.evaluation.charts import prediction_charts
from biosift.evaluation.checks import cautions_about
from biosift.evaluation.prediction import Prediction, Scored
from biosift.outcomes.base import UNLABELLED
from biosift.render.pdf import heading, pdf
from biosift.results import columns, wording
from biosift.results.base import Result
from biosift.results.pages import caution_blocks, chart_outputs, closing, figures_table, opening
from biosift.results.summaries import (
    confusion_table,
    evidence,
    held_out_row,
    model_table,
    unless_empty,
)
from biosift.results.tsv import tsv


@dataclass(frozen=True, repr=False)
class PredictionResult(Result):
    prediction: Prediction

    @property
    def sample_metadata(self) -> pd.DataFrame:
        return self._samples[0]

    @cached_property
    def performance(self) -> pd.DataFrame | None:
        """None when the new samples have no labels. Training samples are only `apparent`."""
        if (self.prediction.samples.labels == UNLABELLED).all():
            return None
        outcome, rows = self.prediction.samples.outcome, {}
        for scored in self.prediction.scored:
            seen = scored.apparent.figures
            rows[scored.name] = {
                **held_out_row(scored.held_out),
                **{f"heldout_{k}": n for k, n in outcome.tally(scored.held_out.scores).items()},
                **{f"apparent_{m.name}": seen[m].value for m in seen if m.chance is not None},
                **evidence(scored.held_out),
            }
        return model_table(rows).assign(**outcome.columns)

    @property
    def headline(self) -> str:
        samples = counted(self.prediction.samples.specimens.sum(), "sample")
        return wording.headline(
            (own.held_out for own in self.prediction.scored), f"{samples} predicted"
        )

    @property
    def finding(self) -> str:
        return " ".join(map(self._sentences, self.prediction.scored))

    def _sentences(self, scored: Scored) -> str:
        outcome, held = self.prediction.samples.outcome, scored.held_out
        scores = scored.scores.take(self.prediction.samples.specimens)
        text = f"{scored.name} predicts {outcome.describe_predictions(scores)}."
        if held.verdict == "unchecked":
            return text
        fate = (
            "confirmed (validated)"
            if held.verdict == "validated"
            else "not confirmed (not validated)"
        )
        known = counted(scored.judged.sum(), "new sample")
        return (
            f"{text} On {known} of known {outcome.phrases.noun} it is {fate}: "
            f"{wording.accuracy_text(held)}."
        )

    @cached_property
    def checks(self) -> list[Caution]:
        return cautions_about(self.prediction)

    @property
    def notes(self) -> list[str]:
        return [*self.prediction.notes, *self._samples[1]]

    @cached_property
    def _samples(self) -> tuple[pd.DataFrame, list[str]]:
        study, outcome, added = (
            self.prediction.study,
            self.prediction.samples.outcome,
            columns.Columns(),
        )
        place = study.sample_rows, len(study.samples.rows)
        for scored in self.prediction.scored:
            added |= columns.score_columns(outcome, scored.name, scored.scores, *place)
        return columns.append_columns(study.samples, added)

    def _files(self) -> dict[str, bytes]:
        model = self.prediction.model
        files, pictures = chart_outputs(list(prediction_charts(self.prediction)))
        blocks = [*opening(self), *caution_blocks(self)]
        if self.performance is not None:
            files["performance.tsv"] = tsv(self.performance)
            models = {scored.name: scored.held_out for scored in self.prediction.scored}
            files |= unless_empty(confusion=confusion_table(models))
            blocks.append(heading("Performance on the new samples, with 95% intervals"))
            leads = {
                metric.chance is not None for metric in self.prediction.samples.outcome.metrics
            }
            blocks += [figures_table(models, {}, lead=lead) for lead in sorted(leads, reverse=True)]
        methods = (
            f"A {model.method} model from biosift {model.biosift_version} was applied with biosift "
            f"{__version__} without refitting; its imputation, transformation and cut-off were "
            "those of the training cohort. Intervals are Wilson's for shares, and score intervals "
            f"for the {self.prediction.samples.outcome.primary.label}."
        )
        blocks += [*pictures.values(), *closing(self.notes, methods, ())]
        return files | {
            "sampleMetadata.tsv": tsv(self.sample_metadata),
            "report.pdf": pdf(f"Predictions of {model.outcome.column}: {model.method}", blocks),
        }
