"""Galaxy's door: the JSON file of a filled form becomes a job.

A form's fields carry the names of the options. Its sections and conditionals only arrange them.
"""

import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from biosift.core.errors import InputError, listing
from biosift.core.naming import named, speaking
from biosift.core.settings import NO_SUBJECTS
from biosift.frontends.galaxy_history import TABLES, History, refusal, told
from biosift.frontends.launch import guarded, own_process, run

if TYPE_CHECKING:
    from biosift.study.tables import Metadata, Study

_OPTIONS = {field: name for name, field in TABLES.items()}
_FORM_ONLY = ("choose_by", "study_name")
_DROPDOWNS = {
    "response_position": "response",
    "event_position": "event",
    "subject_position": "subject",
    "covariate_positions": "covariates",
}


def entry_point(job: str, **fixed: str) -> NoReturn:
    """A wrapper's arguments are the form's file, the history's file and the output folder."""
    # Galaxy shows stderr as the error, and matplotlib logs there while it builds its font cache.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    wrapper, *files, out = map(Path, sys.argv)
    files.append(wrapper.parent / "labels" / f"{wrapper.stem}.json")
    form, history, labels = (json.loads(path.read_bytes()) for path in files)
    own_process(lambda: main(job, form | fixed, History(**labels, **history), out))


def main(job: str, form: Mapping[str, Any], history: History, out: str | Path) -> int:
    def work() -> None:
        given = _options(form)
        given |= {
            "threads": os.environ.get("GALAXY_SLOTS", 1),
            "scheduler": os.environ.get("BIOSIFT_SCHEDULER"),
        }
        positions = {name: given.pop(field) for field, name in _DROPDOWNS.items() if field in given}
        history.check_pairing()
        # Only on the form has the user seen which column of this table is at a position.
        if positions and (history.in_workflow or history.listed):
            raise InputError(
                f"{'A workflow' if history.in_workflow else 'A list'} needs columns by name.",
                f"Set {named('choose_by')} to 'By name', as a position may hold another column.",
            )
        print(told(run(job, out, given, partial(_named_columns, positions))))

    with speaking(history):
        return guarded(work, refusal)


def _options(form: Mapping[str, Any]) -> dict[str, Any]:
    given = {_OPTIONS.get(name, name): value for name, value in _fields(form)}
    if "methods" in given:
        given["methods"] = [*(given["methods"] or ()), *given.pop("tuned_methods")]
    return given


def _fields(group: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in group.items():
        if isinstance(value, dict):
            yield from _fields(value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):  # A repeat.
            yield name, list(filter(None, map(_repeated, value)))
        elif name not in _FORM_ONLY:
            yield name, value


def _repeated(entry: Mapping[str, Any]) -> str | None:
    """A repeat's entry is one text, or a method with its options."""
    from biosift.selectors import selector_class
    from biosift.selectors.lists import spell_method

    given = dict(_fields(entry))
    if "level" in given:
        return given["level"]
    return spell_method(selector_class(given.pop("method"))(**given))


def _named_columns(positions: Mapping[str, list[int | None]], study: "Study") -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, chosen in positions.items():
        columns = [_column(study.samples, at, name) for at in chosen or () if at]
        options[name] = columns if name == "covariates" else next(iter(columns), None)
    return options


def _column(samples: "Metadata", position: int, option: str) -> str:
    """A dropdown counts the file's columns from 1, wherever the ids are."""
    header = samples.file_header
    name = header[position - 1] if position <= len(header) else None
    if option == "subject" and name == samples.header[0]:
        return NO_SUBJECTS
    if name not in samples.header[1:] or not name or not name.strip():
        fault = "does not exist" if name is None else "has no name"
        fault = "holds the samples' ids" if name == samples.header[0] else fault
        raise InputError(
            f"Column {position} {fault}.",
            f"As {named(option)}, choose one of: "
            f"{listing(samples.header[1:], most=30) or '(the table has only the id column)'}.",
        )
    return name
