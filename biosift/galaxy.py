"""Galaxy's door: the JSON file of a filled form becomes a job.

A form's fields carry the names of the options. Its sections and conditionals only arrange them.
"""

import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn

from biosift.errors import InputError, listing
from biosift.launch import guarded, own_process, run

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
        print(run(job, out, _options(form) | resources))

    return guarded(work)


def _options(form: Mapping[str, Any]) -> dict[str, Any]:
    given = {_TABLES.get(name, name): value for name, value in _fields(form)}
    for name in {"case", "control"} & given.keys():
        given[name] = [entry["level"] for entry in given[name] if entry["level"]]
    if "methods" in given:
        given["methods"] = [*given["methods"], *map(_method_text, given.pop("tuned_methods"))]
    if "response_position" in given:
        header = _sample_header(given)
        for dropdown, name in _DROPDOWNS.items():
            columns = [_column(header, at, name) for at in given.pop(dropdown, []) if at]
            given[name] = columns if name == "covariates" else next(iter(columns), None)
    return given


def _fields(group: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in group.items():
        if isinstance(value, dict):
            yield from _fields(value)
        elif name not in _FORM_ONLY:
            yield name, value


def _method_text(entry: Mapping[str, Any]) -> str:
    from biosift.selectors import selector_class
    from biosift.selectors.lists import method_text

    given = dict(_fields(entry))
    return method_text(selector_class(given.pop("method"))(**given))


def _sample_header(given: Mapping[str, Any]) -> list[str]:
    from biosift.tables.reading import MATRIX, SAMPLES
    from biosift.tables.sheet import open_sheet

    path = Path(given["sample_metadata"])
    header = open_sheet(path, SAMPLES).header
    if len(header) == 2:  # Only the samples' ids tell a short header from a title here.
        ids = open_sheet(Path(given["data_matrix"]), MATRIX).header
        header = open_sheet(path, SAMPLES, ids).header
    return header


def _column(header: list[str], position: int, option: str) -> str:
    """A dropdown counts from 1, and its first entry is the id column."""
    if not 1 < position <= len(header):
        fault = "holds the samples' ids" if position == 1 else "does not exist"
        raise InputError(
            f"Column {position} of sampleMetadata {fault}, so it cannot be the "
            f"{'class' if option == 'response' else option} column. Choose one of: "
            f"{listing(header[1:], most=30) or '(it has only the id column)'}."
        )
    return header[position - 1]
