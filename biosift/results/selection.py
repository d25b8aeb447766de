"""The result of `select`."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from biosift.core.cautions import Caution
from biosift.core.errors import counted
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.assay import assay_columns
from biosift.evaluation.checks import cautions_about
from biosift.evaluation.signature import (
    interval_columns,
    measurement_columns,
    selected_by,
    signature_columns,
)
from biosift.pipeline.model import Model, build_model
from biosift.results import columns, summaries, wording
from biosift.results.base import Result
from biosift.results.tsv import tsv


@dataclass(frozen=True, repr=False)
class SelectionResult(Result):
    """Each table is the DataFrame of the output file of that name."""

    analysis: Analysis

    @property
    def selected(self) -> list[str]:
        """The selected features' ids, best first."""
        return self.analysis.feature_ids(self.analysis.selected)

    @cached_property
    def performance(self) -> pd.DataFrame:
        apparent = pd.DataFrame.from_dict(dict(self.analysis.details.figures), orient="index")
        models, design = self.analysis.performances, self.analysis.design
        table = summaries.performance_table(models, has_gain=bool(design.covariates))
        return table.join(apparent).assign(**design.outcome.columns)

    @cached_property
    def signature(self) -> pd.DataFrame:
        analysis = self.analysis
        table = {
            "rank": analysis.fitted.selection.rank[analysis.selected],
            "selected_by": list(map("|".join, selected_by(analysis))),
            **analysis.design.outcome.columns,
            **signature_columns(analysis),
            "substitutes": [
                "|".join(analysis.feature_ids(near)) for near, _ in analysis.substitutes
            ],
            "substitute_correlations": [
                "|".join(f"{r:.2f}" for r in own) for _, own in analysis.substitutes
            ],
            **measurement_columns(analysis),
            **{
                name: own[analysis.selected]
                for name, own in analysis.details.about_selected.items()
            },
            **interval_columns(analysis),
            "label": analysis.feature_labels(analysis.selected),
        }
        return pd.DataFrame(table, pd.Index(self.selected, name="feature"))

    @property
    def variable_metadata(self) -> pd.DataFrame:
        return self._variables[0]

    @property
    def sample_metadata(self) -> pd.DataFrame:
        return self._samples[0]

    @cached_property
    def assay(self) -> pd.DataFrame:
        return pd.DataFrame(assay_columns(self.analysis)).set_index("feature")

    @property
    def sizes(self) -> pd.DataFrame:
        """Empty but for a validated run of Panel."""
        return summaries.size_table(self.analysis)

    @property
    def confusion(self) -> pd.DataFrame:
        return summaries.confusion_table(self.analysis.performances)

    @cached_property
    def characteristics(self) -> pd.DataFrame:
        return summaries.characteristics_table(self.analysis)

    @property
    def flow(self) -> pd.DataFrame:
        return summaries.flow_table(self.analysis)

    @property
    def quality(self) -> pd.DataFrame:
        return summaries.quality_table(self.analysis.design)

    @property
    def confounders(self) -> pd.DataFrame:
        return summaries.confounder_table(self.analysis.associations)

    @cached_property
    def model(self) -> Model:
        analysis = self.analysis
        near = dict(
            zip(analysis.selected.tolist(), (own for own, _ in analysis.substitutes), strict=True)
        )
        cautions = [check.short for check in self.checks if check.weight]
        if not any(
            own.verdict in ("validated", "unchecked") for own in analysis.own_performances.values()
        ):
            cautions.insert(0, self.headline)
        given = (
            {**analysis.signatures, **analysis.details.alternatives},
            near,
            self.call.parameters,
            cautions,
        )
        return build_model(analysis.design, analysis.fitted, *given)

    @property
    def finding(self) -> str:
        return wording.finding(self.analysis)

    @property
    def headline(self) -> str:
        return wording.headline(
            self.analysis.own_performances.values(), counted(len(self.selected), "feature")
        )

    @cached_property
    def checks(self) -> list[Caution]:
        return cautions_about(self.analysis)

    @property
    def notes(self) -> list[str]:
        analysis = self.analysis
        return [
            *analysis.data_notes,
            *analysis.details.notes,
            *self._variables[1],
            *self._samples[1],
        ]

    @cached_property
    def _variables(self) -> tuple[pd.DataFrame, list[str]]:
        shared = columns.selection_columns(self.analysis, self.analysis.selector.key)
        added = (
            shared
            | columns.method_columns(self.analysis)
            | columns.quality_columns(self.analysis.design)
        )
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
            "assay.tsv": tsv(self.assay, 8),
            "performance.tsv": tsv(self.performance),
            "quality.tsv": tsv(self.quality),
            "confounders.tsv": tsv(self.confounders),
            "characteristics.tsv": tsv(self.characteristics),
            "flow.tsv": tsv(self.flow),
            "settings.tsv": tsv(summaries.settings_table(self.call, self.analysis)),
            **summaries.confusion_file(self.analysis.performances),
            **summaries.unless_empty(sizes=self.sizes),
            "model.json": self.model.to_json(),
            **figures_and_report(self, self.analysis, self.signature, self.characteristics),
        }
