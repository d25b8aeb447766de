"""The result of `predict`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from biosift import __version__
from biosift.core.cautions import Caution
from biosift.core.errors import counted, joined, listing
from biosift.core.naming import named
from biosift.evaluation.charts import prediction_charts
from biosift.evaluation.checks import cautions_about
from biosift.evaluation.counterparts import BY_ION, Match
from biosift.evaluation.prediction import Prediction, Scored
from biosift.evaluation.replication import effect_columns
from biosift.evaluation.stand_ins import Absence
from biosift.outcomes.base import TWO_CLASSES, UNLABELLED
from biosift.render.pdf import Block, Paragraph, pdf
from biosift.results import columns, pages, tripod, wording
from biosift.results.base import Result
from biosift.results.pages import Gallery, numbers_table, section
from biosift.results.summaries import (
    calibration_row,
    confusion_file,
    evidence,
    held_out_row,
    model_table,
    unless_empty,
)
from biosift.results.tsv import tsv
from biosift.selectors.base import model_title

_WAYS = {
    "mapping": "came from the mapping table",
    "name": "matched by name",
    BY_ION: "matched by m/z and retention time",
}
_CHANGES = ("level_corrected", "features_aligned", "absent", "other_scale")
_SHOWN_MATCHES = 30


@dataclass(frozen=True, repr=False)
class PredictionResult(Result):
    prediction: Prediction

    @property
    def sample_metadata(self) -> pd.DataFrame:
        return self._samples[0]

    @cached_property
    def performance(self) -> pd.DataFrame | None:
        """None when the new samples have no labels. Training samples are only `apparent`."""
        if (self.prediction.samples.labels == UNLABELLED).all() or not self.prediction.scored:
            return None
        outcome, rows = self.prediction.samples.outcome, {}
        for scored in self.prediction.scored:
            seen = scored.apparent.figures
            rows[scored.name] = {
                **held_out_row(scored.held_out),
                **{f"heldout_{k}": n for k, n in outcome.tally(scored.held_out.scores).items()},
                **{f"apparent_{m.name}": seen[m].value for m in seen if m.chance is not None},
                **evidence(scored.held_out),
                **calibration_row(scored.held_out),
            }
        return model_table(rows).assign(**outcome.columns)

    @property
    def matches(self) -> pd.DataFrame:
        """For each feature of the models, the one that stood for it."""
        prediction, rows = self.prediction, []
        if measured := prediction.measured:
            stand_ins = measured.stand_ins
            for at, feature in enumerate(stand_ins.features[: prediction.needed]):
                source = stand_ins.features[stand_ins.source[at]].id
                row, how, *distances = (
                    measured.matches[source] if stand_ins.slope[at] else Match(-1, "absent")
                )
                new = prediction.study.feature_ids[row] if row >= 0 else None
                through = (None, np.nan) if source == feature.id else (source, stand_ins.slope[at])
                rows.append(
                    [feature.id, new, "substitute" if through[0] else how, *distances, *through]
                )
        header = ["feature", "new_feature", "matched_by", "ppm", "rt_difference", "probability"]
        return pd.DataFrame(rows, columns=[*header, "substitute", "correlation"]).set_index(
            "feature"
        )

    @property
    def effects(self) -> pd.DataFrame:
        columns = effect_columns(self.prediction)
        return pd.DataFrame(columns).set_index("feature") if columns else pd.DataFrame()

    @property
    def headline(self) -> str:
        if not self.prediction.scored:
            return "Nothing to apply."
        verb = "ranked" if self.prediction.scored[0].scores.is_withheld else "predicted"
        samples = counted(self.prediction.samples.specimens.sum(), "sample")
        return wording.headline(
            (own.held_out for own in self.prediction.scored), f"{samples} {verb}"
        )

    @property
    def finding(self) -> str:
        if not self.prediction.scored:
            known = [saved.name for saved in self.prediction.model.models]
            others = f" Name one of {listing(known)} with {named('models')}." if known else ""
            return f"Nothing to apply: the selection that made this model was empty.{others}"
        return " ".join([*map(self._sentences, self.prediction.scored), *self._ways])

    @property
    def _ways(self) -> list[str]:
        counts = self.matches["matched_by"].value_counts()
        ways = [f"{counts[how]:,} {words}" for how, words in _WAYS.items() if how in counts]
        return [f"Of the features, {joined(ways)}."] if ways else []

    def _sentences(self, scored: Scored) -> str:
        outcome, held = self.prediction.samples.outcome, scored.held_out
        scores = scored.scores.take(self.prediction.samples.specimens)
        text = f"{model_title(scored.name)} predicts {outcome.describe_predictions(scores)}."
        if scores.is_withheld:
            text = (
                f"{model_title(scored.name)} ranks the samples, but gives no predictions on this "
                "scale."
            )
        if scored.absence:
            text += _cost(scored.absence, outcome.kind)
        if held.verdict == "unchecked":
            return text
        fate = (
            "confirmed (validated)"
            if held.verdict == "validated"
            else "not confirmed (not validated)"
        )
        fate += " as a ranking" * scores.is_withheld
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
            if scored.scores.is_withheld and not outcome.score_shape:
                ranks = pd.Series(scored.scores.raw).rank(ascending=False).to_numpy()
                added[f"{outcome.column}_{scored.name}_rank"] = columns.spread_out(
                    ranks, *place, np.nan
                )
        return columns.append_columns(study.samples, added)

    def _files(self) -> dict[str, bytes]:
        model = self.prediction.model
        gallery, files, blocks = Gallery(), dict[str, bytes](), list[Block]()
        figures = gallery.draw(prediction_charts(self.prediction))
        if self.performance is not None:
            files["performance.tsv"] = tsv(self.performance)
            models = {scored.name: scored.held_out for scored in self.prediction.scored}
            files |= confusion_file(models) | unless_empty(effects=self.effects)
            tables = [*pages.figures_tables(models), Paragraph("With 95% intervals.", "caption")]
            blocks += section(
                tripod.NEW_SAMPLES, [*tables, *pages.confusion_tables(models), *figures]
            )
        if len(shown := self.matches[self.matches["matched_by"] != "id"].head(_SHOWN_MATCHES)):
            shown = shown.fillna({"new_feature": "none"}).replace(
                {"matched_by": {BY_ION: "m/z and time"}}
            )
            shown = shown.rename(index={own.id: own.label or own.id for own in model.features})
            titles = {
                "Stood for it": "new_feature",
                "Matched by": "matched_by",
                "ppm": "ppm",
                "Retention time": "rt_difference",
            }
            titles = {title: name for title, name in titles.items() if shown[name].notna().any()}
            blocks += section(
                "The features that were not found by their ids", [numbers_table(shown, titles)]
            )
        methods = (
            f"A {model.method} model from biosift {model.biosift_version} was applied with biosift "
            f"{__version__} without refitting; its imputation, transformation and cut-off were "
            "those of the training cohort. Intervals are Wilson's for shares, and score intervals "
            f"for the {self.prediction.samples.outcome.primary.label}."
        )
        changes = [own.short for own in self.checks if own.code in _CHANGES]
        methods = " ".join([methods, *self._ways, *changes])
        blocks += pages.closing(self.notes, methods)
        blocks += tripod.of_evaluation(has_outcomes=self.performance is not None)
        title = f"Predictions of {model.outcome.column}: {model.method}"
        return (
            files
            | gallery.files()
            | {
                "matches.tsv": tsv(self.matches),
                "sampleMetadata.tsv": tsv(self.sample_metadata),
                "report.pdf": pdf(title, pages.opening(self), blocks),
            }
        )


def _cost(absence: Absence, kind: str) -> str:
    fates = {"replaced by a substitute": len(absence.replaced), "left out": len(absence.dropped)}
    done = joined(
        f"{counted(count, 'absent feature')} {fate}" for fate, count in fates.items() if count
    )
    if np.isnan(absence.before):
        return f" It ran with {done}; this model's file cannot say what that costs."
    figure = "apparent AUC" if kind == TWO_CLASSES else "share of pairs that it orders rightly"
    return (
        f" It ran with {done}, which on the training samples takes the {figure} from about "
        f"{absence.before:.2f} to {absence.after:.2f}."
    )
