"""Galaxy's door: the JSON file of a filled form becomes a job.

A form's fields carry the names of the options. Its sections and conditionals only arrange them.
"""

import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from biosift.core.errors import InputError, listing
from biosift.core.settings import NO_SUBJECTS
from biosift.frontends.launch import guarded, own_process, run

if TYPE_CHECKING:
    from biosift.study.tables import Study

_TABLES = {
    "dataMatrix_in": "data_matrix",
    "sampleMetadata_in": "sample_metadata",
    "variableMetadata_in": "variable_metadata",
}
_FORM_ONLY = ("choose_by", "study_name")
_DROPDOWNS = {
    "response_position": "response",
    "subject_position": "subject",
    "covariate_positions": "covariates",
}


def entry_point(job: str, **fixed: str) -> NoReturn:
    """A wrapper's arguments are the form's file and the output folder."""
    # Galaxy shows stderr as the error, and matplotlib logs there while it builds its font cache.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    form, out = sys.argv[1:]
    own_process(lambda: main(job, json.loads(Path(form).read_bytes()) | fixed, out))


def main(job: str, form: Mapping[str, Any], out: str | Path) -> int:
    def work() -> None:
        resources = {
            "threads": os.environ.get("GALAXY_SLOTS", 1),
            "scheduler": os.environ.get("BIOSIFT_SCHEDULER"),
        }
        given = _options(form)
        positions = {name: given.pop(field) for field, name in _DROPDOWNS.items() if field in given}
        print(run(job, out, given | resources, partial(_named_columns, positions)))

    return guarded(work)


def _options(form: Mapping[str, Any]) -> dict[str, Any]:
    given = {_TABLES.get(name, name): value for name, value in _fields(form)}
    for name in {"case", "control"} & given.keys():
        given[name] = [entry["level"] for entry in given[name] if entry["level"]]
    if "methods" in given:
        given["methods"] = [
            *(given["methods"] or ()),
            *map(_method_text, given.pop("tuned_methods")),
        ]
    return given


def _fields(group: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in group.items():
        if isinstance(value, dict):
            yield from _fields(value)
        elif name not in _FORM_ONLY:
            yield name, value


def _method_text(entry: Mapping[str, Any]) -> str:
    from biosift.selectors import selector_class

    given = dict(_fields(entry))
    from biosift.selectors.lists import spell_method

    return spell_method(selector_class(given.pop("method"))(**given))


def _named_columns(positions: Mapping[str, list[int | None]], study: "Study") -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, chosen in positions.items():
        columns = [_column(study.samples.header, at, name) for at in chosen or () if at]
        options[name] = columns if name == "covariates" else next(iter(columns), None)
    return options


def _column(header: Sequence[str], position: int, option: str) -> str:
    """A dropdown counts from 1, and its first entry is the id column."""
    if (option, position) == ("subject", 1):
        return NO_SUBJECTS
    if not 1 < position <= len(header) or not header[position - 1].strip():
        fault = "does not exist" if position > len(header) else "has no name"
        fault = "holds the samples' ids" if position == 1 else fault
        raise InputError(
            f"Column {position} of sampleMetadata {fault}, so it cannot be the "
            f"{'class' if option == 'response' else option} column. Choose one of: "
            f"{listing(header[1:], most=30) or '(it has only the id column)'}."
        )
    return header[position - 1]
