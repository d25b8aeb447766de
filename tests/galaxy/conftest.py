import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from biosift.frontends.galaxy_history import TABLES, History

TOOLS = Path(__file__).parents[2] / "tools"

# These need Galaxy's environment. `make test` runs the second, and `make galaxy-test` the first.
collect_ignore = ["server", "static"]


@pytest.fixture(scope="session")
def history_of():
    """Gives what a tool's job learns of the history, if the datasets have their fields' names."""

    def history(tool, listed=(), in_workflow=False):
        labels = json.loads((TOOLS / "wrappers" / "labels" / f"biosift_{tool}.json").read_bytes())
        datasets = {
            field: {"name": dict(listed).get(field, field), "number": at, "listed": field in listed}
            for at, field in enumerate([*TABLES.values(), "model", "mapping"], 1)
        }
        return History(**labels, datasets=datasets, in_workflow=in_workflow)

    return history


@pytest.fixture(scope="session")
def form_fields():
    """Gives a tool's <param> elements, by following its macros."""

    def params(element, macros):
        yield from element.iter("param")
        for expand in element.iter("expand"):
            yield from params(macros[expand.get("macro")], macros)

    def fields(tool):
        paths = [TOOLS / "macros.xml", TOOLS / "options.xml", TOOLS / f"{tool}.xml"]
        trees = list(map(ElementTree.parse, paths))
        macros = {macro.get("name"): macro for tree in trees for macro in tree.iter("xml")}
        return list(params(trees[-1].find("inputs"), macros))

    return fields
