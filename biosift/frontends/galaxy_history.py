"""Galaxy's words for fields and datasets, and what its history has room to show."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from biosift.core.errors import InputError, quote
from biosift.core.naming import Names
from biosift.study.files.choices import Reading

if TYPE_CHECKING:
    from biosift.results.base import Result

TABLES = {
    "data_matrix": "dataMatrix_in",
    "sample_metadata": "sampleMetadata_in",
    "variable_metadata": "variableMetadata_in",
}
_SET_BY_THE_SITE = {
    "threads": "the job's cores",
    "scheduler": "the site's Dask scheduler",
    "out": "job folder",
}
_LINE = 37  # The history shows three lines of this many characters, and keeps 255 in all.
_SECTION_SAID_AGAIN = re.compile(r"( \(under '[^']+'\))(?=.*\1)")
_NOT_THE_STUDY = re.compile(
    r"(meta)?data|matrix|samples?|variables?|features?|model|mapping|\.(tsv|csv|txt|tabular|json)$"
)


@dataclass(frozen=True)
class History(Names):
    """The first three come from wrappers/labels/, and the rest from tools/history.xml."""

    fields: Mapping[str, Mapping[str, Any]]
    outputs: Mapping[str, str]
    collections: Mapping[str, str]
    datasets: Mapping[str, Mapping[str, Any]]
    in_workflow: bool

    def option(self, name: str, value: object = None) -> str:
        if name in _SET_BY_THE_SITE:
            return _SET_BY_THE_SITE[name]
        labels = {declared.name: declared.label for declared in Reading.options()}
        if name in labels and name not in self.fields:
            return f"{quote(labels[name])} in biosift Import"
        field = self.fields.get(TABLES.get(name, name), {"label": name.replace("_", " ")})
        words = quote(field["label"])
        if value is not None:
            words += f" set to {quote(field.get('choices', {}).get(str(value), value))}"
        return f"{words} (under '{field['section']}')" if "section" in field else words

    def output(self, file: str) -> str:
        for pattern, collection in self.collections.items():
            if element := re.fullmatch(pattern, file):
                return f"'{element['designation']}' in the '{collection}' output"
        return f"the '{self.outputs.get(file, Path(file).stem)}' output"

    def source(self, key: str, path: Path) -> str:
        dataset = self.datasets[TABLES.get(key, key)]
        number = "" if dataset["listed"] else f" (data {dataset['number']})"
        return f"{dataset['name']}{number}"

    @property
    def listed(self) -> list[str]:
        """The names of the inputs that are elements of lists."""
        return [dataset["name"] for dataset in self.datasets.values() if dataset["listed"]]

    def check_pairing(self) -> None:
        """Galaxy pairs lists by position. A name may add its table's: liver_dataMatrix.tsv."""
        studies = {
            tuple(re.findall(r"[^\W_]+", _NOT_THE_STUDY.sub("", name.casefold()))): name
            for name in self.listed
        }
        if len(studies) > 1:
            first, second, *_ = map(quote, studies.values())
            raise InputError(
                f"The lists pair {first} with {second}.",
                "Sort each list with 'Sort collection', and give a study one name in all of them.",
            )


def told(result: "Result") -> str:
    """The history shows the first line. The job's details hold the rest."""
    gravest = [f"Caution: {check.short}" for check in result.checks[:1]]
    gist = " ".join([result.headline, *gravest])
    first = [] if result.finding.startswith(gist.rstrip(".")) else [gist]
    return "\n\n".join([*first, str(result)])


def refusal(error: InputError) -> str:
    """The remedy starts in sight, however long the cause."""
    remedy = _SECTION_SAID_AGAIN.sub("", error.remedy)
    room = max(2 * _LINE, 3 * _LINE - len(remedy))
    whole = f"{error.cause} {remedy}".strip()
    if not remedy or len(error.cause) <= room:
        return whole
    clause = re.match(rf"(.{{20,{room}}}?)([:;.] | \()", error.cause)
    gist = f"{clause[1]}." if clause else shorten(error.cause, room, placeholder="...")
    return f"{gist} {remedy}\n\n{whole}"
