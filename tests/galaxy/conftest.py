from pathlib import Path
from xml.etree import ElementTree

import pytest

TOOLS = Path(__file__).parents[2] / "tools"

# These need Galaxy's environment and start a server: `make galaxy-test` runs them.
collect_ignore = ["server"]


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
