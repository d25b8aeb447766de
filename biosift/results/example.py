"""The result of `example`."""

from dataclasses import dataclass

from biosift.core.errors import counted
from biosift.results.base import Result
from biosift.results.tsv import tsv
from biosift.study.example import Tables
from biosift.study.files.frames import study_from_frames
from biosift.study.tables import Study

_WHERE = {
    "class": "The class column is 'class'.",
    "severity": "The outcome is the column 'severity'.",
    "time": "The times are in the column 'time', and the events in 'event'.",
}


@dataclass(frozen=True, repr=False)
class ExampleResult(Result):
    tables: Tables

    @property
    def study(self) -> Study:
        return study_from_frames(*vars(self.tables).values())

    @property
    def finding(self) -> str:
        kinds, variables = self.tables.sample_metadata["sampleType"], self.tables.variable_metadata
        markers = variables[variables["truth"] == "marker"]
        columns = self.tables.sample_metadata.columns
        where = _WHERE[columns[1]]
        text = (
            f"Simulated {counted((kinds == 'sample').sum(), 'sample')}, "
            f"{counted((kinds == 'pool').sum(), 'pool')} and {counted(len(variables), 'feature')}. "
            f"{where} The truth is "
            f"{counted(markers['pcgroup'].nunique(), 'marker compound')} with "
            f"{counted(len(markers), 'ion')}; see the column 'truth' of variableMetadata."
        )
        if self.call.parameters["shuffle_labels"]:
            text += " The labels were then shuffled, so nothing differs by class any more."
        return text

    def _files(self) -> dict[str, bytes]:
        return {
            "dataMatrix.tsv": tsv(self.tables.data_matrix, 12),
            "sampleMetadata.tsv": tsv(self.tables.sample_metadata),
            "variableMetadata.tsv": tsv(self.tables.variable_metadata, 8),
        }
