"""The result of `select`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from biosift.evaluation.analysis import Analysis
from biosift.evaluation.confounding import Association
from biosift.pipeline.model import Model, build_model
from biosift.results import columns, summaries, wording
from biosift.results.base import Result
from biosift.results.tsv import tsv


@dataclass(frozen=True)
class SelectionResult(Result):
    """Each table is the DataFrame of the output file of that name."""

    analysis: Analysis
    associations: Sequence[Association]

    @property
    def selected(self) -> list[str]:
        """The selected features' ids, best first."""
        return self.analysis.feature_ids(self.analysis.selected)

    @cached_property
    def performance(self) -> pd.DataFrame:
        apparent = pd.DataFrame.from_dict(dict(self.analysis.details.figures), orient="index")
        table = summaries.performance_table(self.analysis).join(apparent)
        return table.assign(**summaries.class_columns(self.analysis))

    @cached_property
    def signature(self) -> pd.DataFrame:
        return summaries.signature_table(self.analysis, self.substitutes)

    @cached_property
    def substitutes(self) -> list[summaries.Substitutes]:
        """For each selected feature, its closest features' ids and their correlations."""
        return list(summaries.find_substitutes(self.analysis))

    @property
    def variable_metadata(self) -> pd.DataFrame:
        return self._variables[0]

    @property
    def sample_metadata(self) -> pd.DataFrame:
        return self._samples[0]

    @property
    def confounders(self) -> pd.DataFrame:
        return summaries.confounder_table(self.associations)

    @cached_property
    def model(self) -> Model:
        analysis = self.analysis
        alternatives = analysis.details.alternatives
        return build_model(analysis.design, analysis.fitted, alternatives, self.call.parameters)

    @property
    def finding(self) -> str:
        return wording.finding(self.analysis, self.performance)

    @property
    def cautions(self) -> list[str]:
        return [
            *wording.data_cautions(self.analysis, self.associations),
            *wording.covariate_findings(self.analysis.design, self.performance),
        ]

    @property
    def notes(self) -> list[str]:
        analysis = self.analysis
        return [
            f"{analysis.design.response}: {analysis.design.describe_classes()}.",
            *analysis.data_notes,
            *analysis.details.notes,
            *self._variables[1],
            *self._samples[1],
        ]

    @cached_property
    def _variables(self) -> tuple[pd.DataFrame, list[str]]:
        shared = columns.selection_columns(self.analysis, self.analysis.selector.key)
        added = shared | columns.method_columns(self.analysis)
        return columns.append_columns(self.analysis.design.study.features, added)

    @cached_property
    def _samples(self) -> tuple[pd.DataFrame, list[str]]:
        added = columns.held_out_columns(self.analysis)
        return columns.append_columns(self.analysis.design.study.samples, added)

    def _files(self) -> dict[str, bytes]:
        from biosift.results.selection_report import figures_and_report

        return {
            "variableMetadata.tsv": tsv(self.variable_metadata),
            "sampleMetadata.tsv": tsv(self.sample_metadata),
            "signature.tsv": tsv(self.signature),
            "performance.tsv": tsv(self.performance),
            "confounders.tsv": tsv(self.confounders),
            "model.json": self.model.to_json(),
            **figures_and_report(self),
        }
